"""Running a sweep, and resuming one."""

import hashlib
import itertools
import json
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from noughts.agents.chooser import STYLES, Chooser
from noughts.analysis import matches
from noughts.analysis.trial import trial_of
from noughts.base import limits
from noughts.base.checks import listed, whole
from noughts.base.errors import NoughtsError, shown
from noughts.base.frames import TEXT
from noughts.base.paths import writable_file
from noughts.base.progress import progress
from noughts.base.records import noted
from noughts.base.workers import HERE, Workers
from noughts.files.fingerprints import fingerprint
from noughts.files.saving import load, save
from noughts.game.forms import as_fields
from noughts.game.marks import seats_of
from noughts.game.rules import Game
from noughts.intake.seating import seated
from noughts.intake.trainers import Trainer
from noughts.intake.written import without_options
from noughts.learning.keras.evaluator import Evaluator
from noughts.simulation.games import naming_the_game


@dataclass(frozen=True)
class Run:
    """One training, and the rates against random of the agent that it gives."""

    trainer: Trainer
    game: Game
    seed: int
    settings: dict[str, Any]

    @property
    def file_name(self) -> str:
        """Name the run by what it trains, so that another sweep can reuse it."""
        name = self.trainer.name
        fields = {"learner": name, "game": as_fields(self.game), "seed": self.seed}
        text = json.dumps(fields | {"settings": self.settings}, sort_keys=True)
        digest = hashlib.sha256((text + self._files + self.trainer.code).encode()).hexdigest()
        return f"{re.sub(r'[^a-zA-Z0-9_]', '_', name)}-{self.seed}-{digest[:16]}.noughts"

    @cached_property
    def _files(self) -> str:
        """Stand for the agents' files that the settings name, so that an edit is a new run."""
        texts = [one for value in self.settings.values() for one in listed(value)]
        paths = [Path(without_options(one)).expanduser() for one in texts if isinstance(one, str)]
        return "".join(fingerprint(path) for path in paths if os.path.isfile(path))

    def __call__(self) -> tuple[str, pd.DataFrame]:
        trained = self.trainer.train(self.game, self.seed, self.settings)
        if not isinstance(trained, Evaluator):
            return self.file_name, self._rates(trained)
        rates = [self._rates(Chooser(trained, style=style)) for style in STYLES]
        first = next(iter(trained.metrics.to_dict("records")), {})
        scores = {key: first.get(key) for key in ("accuracy", "accuracy_low", "accuracy_high")}
        return self.file_name, pd.concat(rates, ignore_index=True).assign(**scores)

    def _rates(self, source: object) -> pd.DataFrame:
        (player, rival), game = seated([source, "random"], self.game)
        trial = trial_of(game, None, self.seed)
        rates = matches.evaluate(player, rival, trial, HERE, seats_of("both"), warns=True)
        return noted(naming_the_game(rates, game))


def swept(runs: list[Run], workers: Workers, folder: Path | None) -> pd.DataFrame:
    """Give the rates of every run. Those that are saved in `folder` are not trained again."""
    named = {run.file_name: run for run in runs}
    files = {} if folder is None else {name: writable_file(folder / name) for name in named}
    done = {name: load(file) for name, file in files.items() if file.exists()}
    waiting = [run for name, run in named.items() if name not in done]
    with progress("Sweeping", len(waiting)) as advance:
        for name, rates in workers.map(Run.__call__, waiting, in_order=False):
            done[name] = rates
            if folder is not None:
                save(rates, files[name])
            advance(1)
    results = [done[run.file_name] for run in runs]
    return noted(naming_the_game(_labelled(runs, results), runs[0].game))


def _labelled(runs: list[Run], results: list[pd.DataFrame]) -> pd.DataFrame:
    rates = pd.concat(results, ignore_index=True)
    labels = pd.DataFrame({"learner": runs[0].trainer.name, "seed": [run.seed for run in runs]})
    for key in runs[0].settings:
        column = f"{key}_setting" if key in rates else key
        labels[column] = _setting_column([run.settings[key] for run in runs])
    labels = labels.loc[labels.index.repeat([len(one) for one in results])]
    if "forfeit" in rates and not rates["forfeit"].any():  # only a user's own agent can
        rates = rates.drop(columns="forfeit")
    return pd.concat([labels.reset_index(drop=True), rates], axis=1)


def _setting_column(values: list[Any]) -> pd.Series:
    """Give numbers if each value is one, alone or in a list as one layer is, and otherwise text."""
    plain = [one[0] if isinstance(one, list) and len(one) == 1 else one for one in values]
    kinds = {type(one) for one in plain if one is not None}
    if kinds <= {int, float} or (kinds == {bool} and None not in plain):
        return pd.Series(plain, dtype=float if None in plain else None)
    words = [one if isinstance(one, str | None) else json.dumps(one) for one in values]
    return pd.Series(words, dtype=TEXT)


def runs_of(trainer: Trainer, game: Game, seeds: Any, settings: object) -> list[Run]:
    """List a run for every seed and combination of settings."""
    if not isinstance(settings, Mapping | None) or {"seed", "game"} & set(settings or {}):
        raise NoughtsError(
            f"settings must map options other than seed and game to values, not {shown(settings)}."
        )
    try:
        grid = json.loads(
            json.dumps({k: listed(v) for k, v in (settings or {}).items()}, default=_plain)
        )
    except TypeError:
        raise NoughtsError("A sweep's settings must be numbers, text or lists of them.") from None
    count = len(seeds) if isinstance(seeds, range) else len(listed(seeds))
    for values in grid.values():
        count *= len(values)
    whole(count, "The number of runs in a sweep", most=limits.SWEEP_RUNS)
    return [
        Run(trainer, game, whole(seed, "seed", least=0), dict(zip(grid, values, strict=True)))
        for values in itertools.product(*grid.values())
        for seed in listed(seeds)
    ]


def _plain(value: Any) -> object:
    if not hasattr(value, "tolist"):
        raise TypeError
    return value.tolist()
