"""How lines pass to and from a child: by its stdin and stdout, or privately."""

import contextlib
import os
import queue
import select
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping
from pathlib import Path
from typing import Any

NAP_SECONDS = 0.001
_CHUNK = 1 << 16
# Beside a private channel, stdin is empty and stdout is discarded, so neither can disturb it.
_NO_STREAMS = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}


class Channel:
    """A way to a child and back. Sending never waits, so a child that does not read holds no one.

    Attributes:
        ends: The options of `Popen` that give the child its ends.
        arguments: For a private channel, the two addresses that the child must be told.
    """

    BROKEN = "It broke its connection to the marker."
    ends: Mapping[str, Any]
    arguments: list[str]

    def started(self) -> None:
        """Let go of the child's ends, now that it has them."""

    def send(self, line: bytes) -> None:
        """Send a line. If the child has ended, reading will show how."""
        raise NotImplementedError

    def read(self, seconds: float) -> bytes | None:
        """Give what arrives in time, which may be nothing, or None if nothing more will."""
        raise NotImplementedError

    def close(self) -> None:
        """Release it, once the child has ended."""
        raise NotImplementedError


class _TwoPipes(Channel):
    def __init__(self) -> None:
        their_input, self._requests = os.pipe()
        self._replies, their_output = os.pipe()
        self._theirs = their_input, their_output

    def started(self) -> None:
        for end in self._theirs:
            os.close(end)


class Pipes(_TwoPipes):
    """Two private pipes, which the child inherits and is told the numbers of."""

    def __init__(self) -> None:
        super().__init__()
        self.ends = {**_NO_STREAMS, "pass_fds": self._theirs}
        self.arguments = [str(end) for end in self._theirs]
        self._unsent = b""
        self._waiting = select.poll()
        self._waiting.register(self._replies, select.POLLIN)
        os.set_blocking(self._requests, False)

    def send(self, line: bytes) -> None:
        self._unsent += line
        self._write()

    def read(self, seconds: float) -> bytes | None:
        if self._unsent:
            self._write()
            seconds = min(seconds, NAP_SECONDS)
        if not self._waiting.poll(1000 * seconds):
            return b""
        return os.read(self._replies, _CHUNK) or None

    def close(self) -> None:
        os.close(self._requests)
        os.close(self._replies)

    def _write(self) -> None:
        try:
            self._unsent = self._unsent[os.write(self._requests, self._unsent) :]
        except BlockingIOError:
            pass
        except BrokenPipeError:
            self._unsent = b""


class Files(Channel):
    """Two files that only grow, from which each side takes only whole lines.

    This is for Windows, where R cannot open an inherited pipe.
    """

    def __init__(self) -> None:
        self._folder = tempfile.TemporaryDirectory(prefix="noughts-", ignore_cleanup_errors=True)
        requests, replies = (Path(self._folder.name, name) for name in ("requests", "replies"))
        self.arguments = [str(requests), str(replies)]
        self.ends = _NO_STREAMS
        replies.touch()
        self._requests, self._replies = requests.open("ab"), replies.open("rb", buffering=0)

    def send(self, line: bytes) -> None:
        self._requests.write(line)
        self._requests.flush()

    def read(self, seconds: float) -> bytes | None:
        deadline = time.monotonic() + seconds
        while not (data := self._replies.read(_CHUNK)) and time.monotonic() < deadline:
            time.sleep(NAP_SECONDS)
        return data

    def close(self) -> None:
        self._requests.close()
        self._replies.close()
        self._folder.cleanup()


class PolledStreams(Pipes):
    """The child's stdin and stdout. A carriage return from it ends a line too."""

    BROKEN = "It closed its output."

    def __init__(self) -> None:
        super().__init__()
        self.ends = {"stdin": self._theirs[0], "stdout": self._theirs[1]}

    def read(self, seconds: float) -> bytes | None:
        data = super().read(seconds)
        return data and data.replace(b"\r", b"\n")


class ThreadedStreams(_TwoPipes):
    """The same for Windows, whose pipes have no timeout. Each has a thread, which closes it."""

    BROKEN = PolledStreams.BROKEN

    def __init__(self) -> None:
        super().__init__()
        self.ends = {"stdin": self._theirs[0], "stdout": self._theirs[1]}
        self._outgoing: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        self._incoming: queue.SimpleQueue[bytes] = queue.SimpleQueue()
        self._wanted: queue.SimpleQueue[bool] = queue.SimpleQueue()
        self._is_reading = False
        for work in (self._write_all, self._read_when_wanted):
            threading.Thread(target=work, daemon=True).start()

    def send(self, line: bytes) -> None:
        self._outgoing.put(line)

    def read(self, seconds: float) -> bytes | None:
        """The thread reads only when asked, so that no line is ever on its way unseen."""
        if not self._is_reading:
            if _can_read(self._replies):
                return os.read(self._replies, _CHUNK).replace(b"\r", b"\n") or None
            if not seconds:
                return b""
            self._is_reading = True
            self._wanted.put(True)
        try:
            data = self._incoming.get(timeout=seconds)
        except queue.Empty:
            return b""
        self._is_reading = False
        return data.replace(b"\r", b"\n") or None

    def close(self) -> None:
        self._outgoing.put(None)
        self._wanted.put(False)

    def _write_all(self) -> None:
        with contextlib.suppress(OSError), open(self._requests, "wb") as pipe:
            for line in iter(self._outgoing.get, None):
                pipe.write(line)
                pipe.flush()

    def _read_when_wanted(self) -> None:
        with open(self._replies, "rb", buffering=0) as pipe:
            while self._wanted.get():
                self._incoming.put(pipe.read(_CHUNK))


def _can_read(pipe: int) -> bool:
    """Tell whether a read would end at once, with data or because the pipe is closed."""
    if sys.platform == "win32":
        import _winapi
        import msvcrt

        try:
            return bool(_winapi.PeekNamedPipe(msvcrt.get_osfhandle(pipe))[0])
        except BrokenPipeError:
            return True
    else:
        return bool(select.select([pipe], [], [], 0)[0])


Private: type[Channel] = Pipes if os.name == "posix" else Files
Streams: type[Channel] = PolledStreams if os.name == "posix" else ThreadedStreams
