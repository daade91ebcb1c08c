"""`program()`: any command as a source for `agent()`."""

from collections.abc import Sequence

from noughts.agents.programs.commands import Program
from noughts.base.checks import suggests_options
from noughts.base.paths import PathLike
from noughts.intake.programs import USUAL_TIMEOUT, checked_program


@suggests_options
def program(
    command: PathLike | Sequence[PathLike],
    *,
    protocol: str = "lines",
    cwd: PathLike | None = None,
    timeout: float = USUAL_TIMEOUT,
) -> Program:
    """Name a program in any language, to be used wherever an agent is taken.

    It is started when a move is first needed, and ended before the call that needed it returns.
    Its rates are sampled, unless `agent()` declares it with `exact=True`. As text, as on the
    command line, write `"program:java Bot"` or `"program:./brain:protocol=gomocup,timeout=1"`.

    Args:
        command: A list of words, or text that is split at spaces outside quotes. No shell is used.
        protocol: With `"lines"` it reads a line for each move, such as `XO./.X./... O b2 b1 a1`:
            the board, the side to move and the moves so far. It prints a line: a cell's name, a
            number that the agent's `convention` explains, or several that are equally good.
            `"gomocup"` is the protocol of that Gomoku tournament.
        cwd: The folder that it runs in. By default, the current one.
        timeout: The seconds allowed for a move. A Gomocup brain is told this, and may use it all.

    Returns:
        A source for `agent()`.

    Examples:
        >>> import sys
        >>> code = "while True: print(input().split()[0].replace('/', '').index('.'))"
        >>> first_free = nt.agent(nt.program([sys.executable, "-c", code]), exact=True)
        >>> nt.evaluate(first_free)["win"].round(3).tolist()
        [0.781, 0.44]
    """
    return checked_program(command, protocol, cwd, timeout)
