"""How lines pass between the marker and a child. Neither way uses the child's stdin or stdout."""

import contextlib
import os
import select
import tempfile
import time
from pathlib import Path

NAP_SECONDS = 0.001


class Pipes:
    """Two private pipes, which the child inherits and is told the numbers of."""

    def __init__(self) -> None:
        (their_input, self._requests), (self._replies, their_output) = os.pipe(), os.pipe()
        self.inherited: tuple[int, ...] = their_input, their_output
        self.arguments = [str(end) for end in self.inherited]

    def started(self) -> None:
        """Let go of the child's ends, now that it has them."""
        for end in self.inherited:
            os.close(end)

    def send(self, line: bytes) -> None:
        """Send a line that is short enough to fit in the pipe."""
        with contextlib.suppress(BrokenPipeError):  # reading will show how it ended
            os.write(self._requests, line)

    def read(self, seconds: float) -> bytes | None:
        """Give what arrives in time, which may be nothing, or None if nothing more will."""
        waiting = select.poll()
        waiting.register(self._replies, select.POLLIN)
        return (os.read(self._replies, 1 << 16) or None) if waiting.poll(1000 * seconds) else b""

    def close(self) -> None:
        """Release the pipes."""
        os.close(self._requests)
        os.close(self._replies)


class Files:
    """A numbered file for each request, and one that the child appends its replies to.

    This is for Windows, where R cannot open an inherited pipe.
    """

    inherited: tuple[int, ...] = ()

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="noughts-", ignore_cleanup_errors=True)
        self.arguments = [os.path.join(self._folder.name, name) for name in ("request", "replies")]
        Path(self.arguments[1]).touch()
        self._replies, self._sent = Path(self.arguments[1]).open("rb", buffering=0), 0  # noqa: SIM115

    def started(self) -> None:
        """Do nothing: the child inherits nothing."""

    def send(self, line: bytes) -> None:
        """Make the next request appear, whole."""
        self._sent += 1
        draft = Path(self.arguments[0])
        draft.write_bytes(line)
        draft.rename(f"{draft}{self._sent}")

    def read(self, seconds: float) -> bytes | None:
        """Give what arrives in time, which may be nothing."""
        deadline = time.monotonic() + seconds
        while not (data := self._replies.read(1 << 16)) and time.monotonic() < deadline:
            time.sleep(NAP_SECONDS)
        return data

    def close(self) -> None:
        """Remove the files."""
        self._replies.close()
        self._folder.cleanup()


Channel: type[Pipes | Files] = Pipes if os.name == "posix" else Files
