"""The entry point: the list of commands, and errors as one line."""

import errno
import gc
import io
import os
import sys
import warnings
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from noughts.base.errors import NO_ROOM, NoughtsError
from noughts.base.signals import tidy_termination
from noughts.cli import judging, marking, quizzing, reviewing, showing, solving, training
from noughts.cli.options import note


class _Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_flags(super().get_params(ctx))


class _Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _with_bare_flags(super().get_params(ctx))


def _with_bare_flags(parameters: list[Any]) -> list[Any]:
    """Typer's help would show a flag as `--gravity <bool>`, though it takes no value."""
    for parameter in parameters:
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    return parameters


app = typer.Typer(
    cls=_Group, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False
)

# A negative count reaches the check that explains it, instead of passing for an unknown flag.
app.command(cls=_Command, context_settings={"ignore_unknown_options": True})(judging.simulate)
for _command in (
    training.train,
    training.sweep,
    judging.evaluate,
    judging.audit,
    quizzing.quiz,
    judging.tournament,
    judging.compare,
    judging.games_needed,
    solving.solve,
    judging.agents,
    showing.play,
    showing.report,
    reviewing.review,
    marking.mark,
    marking.check,
):
    app.command(cls=_Command)(_command)


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(version("noughts"))
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Simulate tic-tac-toe, train agents, and learn exactly how good they are."""


def main() -> None:
    """Run a command. Bad input prints one line and exits with 2."""
    # Compiling makes many objects, and looking through them for garbage took a tenth of its time.
    gc.freeze()
    gc.set_threshold(200_000)
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="replace")  # as in the files that we write
    try:
        with tidy_termination():
            try:
                app(prog_name="noughts")
            finally:
                sys.stdout.flush()
    except NoughtsError as error:
        note(str(error))
        sys.exit(2)
    except OSError as error:
        # Windows calls a closed pipe an invalid argument.
        closed = errno.EINVAL if os.name == "nt" and not error.filename else errno.EPIPE
        if error.errno not in (closed, errno.EPIPE, *NO_ROOM):
            raise
        # Python would complain again when it flushes.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if error.errno not in (closed, errno.EPIPE):  # a reader such as head may leave early
            note(f"Cannot write the output: {error.strerror}.")
            sys.exit(2)
