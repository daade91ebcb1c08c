"""Gymnasium environments. Importing this file imports Gymnasium, so `make_env` does it late."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.random import Generator

from noughts.agents.base import Agent
from noughts.analysis.examination import ready_to_play
from noughts.analysis.trial import Trial
from noughts.base.compiled import Array, bare_kernel
from noughts.base.errors import NoughtsError, shown, warn
from noughts.base.seeds import child_seed, resolve_seed
from noughts.bridges.observations import Spaces
from noughts.game.marks import DRAW, PLAYING, O, X
from noughts.game.notation import board_texts
from noughts.game.rules import Game
from noughts.simulation.episodes import episodes_of

Info = dict[str, Any]
Seeds = int | Sequence[int | None] | Array | None


@dataclass(frozen=True)
class Setup:
    """What `make_env` was asked for, already checked."""

    game: Game
    opponent: Agent
    seats: tuple[int, ...]
    spaces: Spaces
    on_illegal: str
    seed: int


class _Games:
    """What one environment and a vector of them share."""

    def __init__(self, setup: Setup, count: int) -> None:
        spaces, self.game, self._on_illegal = setup.spaces, setup.game, setup.on_illegal
        self.convention, self._spaces = spaces.convention.mapping(), spaces
        trial = Trial(setup.game, None, 0)
        opponents = {seat: ready_to_play(setup.opponent, 3 - seat, trial) for seat in setup.seats}
        self._episodes = episodes_of(setup.game, opponents, count, spaces.actions, spaces.observe)
        self._masks = self._episodes.masks()
        self._first, self._first_seed = spaces.convention.first_cell, setup.seed
        self._begun, self._opponent = False, setup.opponent.name

    def __repr__(self) -> str:
        count = len(self._episodes.seats)
        games = f"{count:,} games of " * (count > 1)
        return f"<environment for {games}{self.game} against {self._opponent}>"

    def _single_spaces(self) -> tuple[gymnasium.Space[Any], gymnasium.Space[Any]]:
        spaces, count = self._spaces, self._spaces.n_actions
        observations = gymnasium.spaces.Box(spaces.low, spaces.high, spaces.shape, np.float32)
        return observations, gymnasium.spaces.Discrete(count, start=self._first)

    def _seed(self, given: int | None) -> int | None:
        """The first `reset()` takes the seed of `make_env` if it has none of its own."""
        first, self._begun = not self._begun, True
        return self._first_seed if first and given is None else given

    def _begin(self, rng: Generator) -> Array:
        """Begin a new game in place of each finished one. Gives the observations."""
        self._episodes.restart(rng)
        self._masks = self._episodes.masks()
        return self._episodes.observe()

    def _play(self, given: object, rng: Generator) -> tuple[Array, Array, Array]:
        """Take a step. Gives the rewards, and masks of the ended games and the illegal moves."""
        actions, episodes = self._checked(given), self._episodes
        rewards = np.empty(len(actions))
        ended = np.empty(len(actions), np.bool_)
        illegal = np.empty(len(actions), np.bool_)
        if _find_illegal(self._masks, actions, illegal):
            self._object(actions, int(illegal.argmax()))
        episodes.step(actions, rng)
        _find_rewards_and_ends(episodes.results, episodes.seats, rewards, ended)
        return rewards, ended, illegal

    def _checked(self, given: object) -> Array:
        actions, results = np.asarray(given).ravel(), self._episodes.results
        if results[0] != PLAYING:
            raise NoughtsError("No game is in progress. Call reset() first.")
        if actions.dtype.kind not in "iu" or len(actions) != len(results):
            wanted = "one whole number" if len(results) == 1 else f"{len(results)} whole numbers"
            raise NoughtsError(f"step() takes {wanted}, not {shown(given)}.")
        return actions.astype(np.int64, copy=False) - self._first

    def _object(self, actions: Array, row: int) -> None:
        """Refuse what is no action at all, and treat an illegal move as `on_illegal` says."""
        count, first = self._spaces.n_actions, self._first
        for wrong in actions[(actions < 0) | (actions >= count)][:1]:
            raise NoughtsError(f"Actions are {first} to {count - 1 + first}, not {wrong + first}.")
        if self._on_illegal == "forfeit":
            return
        problem = f"Action {actions[row] + first} is illegal on {self._texts()[row]}"
        if self._on_illegal == "raise":
            raise NoughtsError(f"{problem}: choose among those in action_mask.")
        self._on_illegal = "forfeit"
        warn(
            f"{problem} and loses the game, as any later one will. Choose among those in "
            f"action_mask, or pass on_illegal='forfeit' if this is meant."
        )

    def _texts(self) -> list[str]:
        return list(board_texts(self._episodes.boards, self.game.cols))


class Env(_Games, gymnasium.Env[Array, Any]):
    """One game at a time against an agent. `make_env` describes it."""

    def __init__(self, setup: Setup, render_mode: str | None = "ansi") -> None:
        super().__init__(setup, 1)
        self.render_mode = render_mode
        self.observation_space, self.action_space = self._single_spaces()
        self.action_space.seed(child_seed(setup.seed, "actions"))
        self.spec = EnvSpec("Noughts-v0", entry_point=partial(_copy, setup))

    metadata = {"render_modes": ["ansi"], "render_fps": 1}  # noqa: RUF012

    def reset(self, *, seed: int | None = None, options: Info | None = None) -> tuple[Array, Info]:
        """Begin a game. Gives the observation and `info`."""
        super().reset(seed=self._seed(seed))
        self._episodes.results[:] = DRAW
        return self._begin(self.np_random)[0], self._info(False)

    def step(self, action: Any) -> tuple[Array, float, bool, bool, Info]:
        """Move, and let the opponent reply. A game is never truncated."""
        rewards, ended, illegal = self._play(action, self.np_random)
        self._masks = self._episodes.masks() & ~ended
        info = self._info(bool(illegal[0]))
        return self._episodes.observe()[0], float(rewards[0]), bool(ended[0]), False, info

    def action_masks(self) -> Array:
        """Mask the legal actions."""
        return np.array(self._masks[0])

    def render(self) -> Any:
        """Give the board as text, with a line for each row."""
        return self._texts()[0].replace("/", "\n")

    def _info(self, illegal: bool) -> Info:
        # The mask is int8 since that is what `action_space.sample(mask)` takes.
        mask, seat = self.action_masks().view(np.int8), int(self._episodes.seats[0])
        return {"action_mask": mask, "seat": seat, "illegal": illegal}


def _copy(setup: Setup, render_mode: str | None = "ansi") -> Env:
    """Make an environment from a spec. With the original's seed, all would play the same games."""
    return Env(replace(setup, seed=resolve_seed(None)), render_mode)


class Envs(_Games, VectorEnv[Array, Array, Array]):
    """Many games side by side. One that ends is replaced by a new one in the same step."""

    metadata = {"render_modes": ["ansi"], "autoreset_mode": AutoresetMode.SAME_STEP}  # noqa: RUF012
    render_mode = "ansi"

    def __init__(self, setup: Setup, count: int) -> None:
        super().__init__(setup, count)
        self.num_envs = count
        # Once glibc has freed a block this large, it keeps smaller ones for reuse. Otherwise each
        # step of a large batch gets its arrays from the system, which takes longer than the step.
        np.empty(min(32 * count * math.prod(setup.spaces.shape), 30_000_000), np.uint8)
        self.single_observation_space, self.single_action_space = self._single_spaces()
        self.observation_space = batch_space(self.single_observation_space, count)
        self.action_space = batch_space(self.single_action_space, count)
        self.action_space.seed(child_seed(setup.seed, "actions"))

    def reset(self, *, seed: Seeds = None, options: Info | None = None) -> tuple[Array, Info]:
        """Begin every game, or those in `options["reset_mask"]`. Gives the observations and `info`.

        The games share one generator, so a list of seeds fixes them together, not one by one.
        """
        chosen = self._chosen((options or {}).get("reset_mask"))
        super().reset(seed=self._seed(self._one_seed(seed)))
        self._episodes.results[chosen] = DRAW
        return self._begin(self.np_random), self._info(np.zeros(self.num_envs, np.bool_))

    def step(self, actions: Array) -> tuple[Array, Array, Array, Array, Info]:
        """Move in every game. Where one ends, `final_obs` and `final_info` in `info` are its."""
        rewards, ended, illegal = self._play(actions, self.np_random)
        endings = self._endings(ended, illegal)
        observations = self._begin(self.np_random)
        truncated = np.zeros(self.num_envs, np.bool_)
        return observations, rewards, ended, truncated, self._info(illegal) | endings

    def action_masks(self) -> Array:
        """Mask the legal actions, with a row for each game."""
        return self._masks.copy()

    def render(self) -> Any:
        """Give each board as text, with a line for each row."""
        return tuple(text.replace("/", "\n") for text in self._texts())

    def _info(self, illegal: Array) -> Info:
        masks, seats = self.action_masks().view(np.int8), self._episodes.seats.copy()
        return {"action_mask": masks, "seat": seats, "illegal": illegal}

    def _endings(self, ended: Array, illegal: Array) -> Info:
        """Each value has the mask of the games that have it, as Gymnasium's wrappers expect."""
        rows = ended.nonzero()[0]
        boards = np.zeros((self.num_envs, *self._spaces.shape), np.float32)
        _scatter(self._episodes.observe(rows).ravel(), rows, boards.reshape(self.num_envs, -1))
        mask = ended.copy()
        info = {
            "action_mask": np.zeros(self._masks.shape, np.int8),
            "seat": self._episodes.seats * ended.view(np.int8),
            "illegal": illegal.copy(),
            "_action_mask": mask,
            "_seat": mask,
            "_illegal": mask,
        }
        return {"final_obs": boards, "final_info": info, "_final_obs": mask, "_final_info": mask}

    def _chosen(self, given: object) -> Array:
        mask = np.ones(self.num_envs, np.bool_) if given is None else np.asarray(given)
        if mask.dtype != np.bool_ or mask.shape != (self.num_envs,):
            raise NoughtsError(
                f"reset_mask must be {self.num_envs} truth values, not {shown(given)}."
            )
        return mask

    def _one_seed(self, given: Seeds) -> int | None:
        if not isinstance(given, Sequence | np.ndarray):
            return None if given is None else resolve_seed(given)
        if len(given) != self.num_envs:
            raise NoughtsError(f"Give one seed or {self.num_envs}, not {len(given)}.")
        seeds = [resolve_seed(seed) for seed in given if seed is not None]
        return child_seed(*seeds) if seeds else None


@bare_kernel
def _find_illegal(masks: Array, actions: Array, illegal: Array) -> int:
    count = 0
    for row, action in enumerate(actions):
        illegal[row] = not (0 <= action < masks.shape[1] and masks[row, action])
        count += illegal[row]
    return count


@bare_kernel
def _find_rewards_and_ends(results: Array, seats: Array, rewards: Array, ended: Array) -> None:
    for row in range(len(results)):
        ended[row] = results[row] != PLAYING
        rewards[row] = int(results[row] == seats[row]) - int(results[row] == X + O - seats[row])


@bare_kernel
def _scatter(numbers: Array, rows: Array, table: Array) -> None:
    """Do `table[rows] = numbers`, which NumPy does slowly for short rows."""
    width = table.shape[1]
    for at, row in enumerate(rows):
        for column in range(width):
            table[np.uint32(row), column] = numbers[np.uint32(at * width + column)]
