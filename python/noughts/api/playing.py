"""A person against an agent, or against another person."""

from noughts.api.agents import AgentLike
from noughts.base.checks import normal_name, one_of
from noughts.base.seeds import generator, resolve_seed
from noughts.game.histories import opening_of
from noughts.game.marks import O, X
from noughts.game.parsing import BoardLike
from noughts.game.rules import Game, GameLike, checked_game
from noughts.intake.seating import seated
from noughts.simulation.interactive import InteractiveGame


def play(
    opponent: AgentLike = "perfect",
    *,
    seat: str = "X",
    game: GameLike | None = None,
    start: BoardLike | None = None,
    seed: int | None = None,
) -> int | None:
    """Play in the terminal. At each prompt, type a cell such as `b2`, `hint`, `undo` or `quit`.

    Under gravity, type a column: `d` or `4`.

    Args:
        opponent: Anything that `agent()` takes, or `"human"` for a second person.
        seat: `"X"` to move first, or `"O"`.
        game: The rules, if the opponent does not tell and they are not those of 3x3.
        start: A board to begin from, or opening moves such as `"b2 a1"` or `"4453"`.
        seed: Repeats the opponent's random choices.

    Returns:
        The winner (1 for X, 2 for O or 0 for a draw), or None if the game was left unfinished.

    Examples:
        >>> winner = nt.play("one_step", seat="O")
        3 in a row wins. Type a cell from a1 to c3 or 1 to 9, or hint, undo or quit.
        ...
        O to move: ...
    """
    table = interactive_game(opponent, seat=seat, game=game, start=start, seed=seed)
    print(table.begin())
    while table.prompt is not None:
        try:
            line = input(table.prompt)
        except EOFError:
            print()
            line = "quit"
        print(table.respond(line))
    return table.winner


def interactive_game(
    opponent: AgentLike,
    *,
    seat: str = "X",
    game: GameLike | None = None,
    start: BoardLike | None = None,
    seed: int | None = None,
) -> InteractiveGame:
    """Set up a game that is driven a line at a time."""
    rival = O if one_of(seat, "seat", ("x", "o")) == "x" else X
    rng = generator(resolve_seed(seed), "play")
    if isinstance(opponent, str) and normal_name(opponent) in ("human", "person"):
        game = checked_game(game) or Game()
        return InteractiveGame(game, {}, rng, opening_of(start, game))
    (player,), game = seated([opponent], game)
    return InteractiveGame(game, {rival: player}, rng, opening_of(start, game))
