"""A person against an agent, or against another person."""

from noughts.api.agents import checked_game, seated
from noughts.base.checks import normal_name, one_of
from noughts.base.seeds import generator, resolve_seed
from noughts.game.histories import opening_of
from noughts.game.lines import O, X
from noughts.game.rules import Game
from noughts.simulation.sitting import Sitting


def play(
    opponent: object = "perfect",
    *,
    seat: str = "X",
    game: Game | None = None,
    start: object = None,
    seed: int | None = None,
) -> int | None:
    """Play in the terminal against any agent, or `"human"`, with `hint`, `undo` and `quit`.

    `start` is a board to begin from, or opening moves such as `"b2 a1"`. Returns the winner (1, 2,
    or 0 for a draw), or None if the game was left unfinished.
    """
    table = sitting(opponent, seat=seat, game=game, start=start, seed=seed)
    print(table.begin())
    while table.prompt is not None:
        try:
            line = input(table.prompt)
        except EOFError:
            print()
            line = "quit"
        print(table.respond(line))
    return table.winner


def sitting(
    opponent: object,
    *,
    seat: str = "X",
    game: Game | None = None,
    start: object = None,
    seed: int | None = None,
) -> Sitting:
    """Set up a game that is driven a line at a time."""
    rival = O if one_of(seat, "seat", ("x", "o")) == "x" else X
    rng = generator(resolve_seed(seed), "play")
    if isinstance(opponent, str) and normal_name(opponent) in ("human", "person"):
        game = checked_game(game) or Game()
        return Sitting(game, {}, rng, opening_of(start, game))
    (player,), game = seated([opponent], game)
    return Sitting(game, {rival: player}, rng, opening_of(start, game))
