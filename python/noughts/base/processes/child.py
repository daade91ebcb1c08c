"""A child process that is watched for time and memory, and leaves nothing behind."""

import contextlib
import math
import os
import signal
import subprocess
import threading
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import CancelledError
from pathlib import Path

import psutil

from noughts.base import limits
from noughts.base.processes.channels import Channel
from noughts.base.processes.leash import START, Leash
from noughts.base.processes.stopped import StoppedError

POLL_SECONDS = 0.1
# Looking for new descendants reads the whole table of processes, so it is done less often,
# and less often still for a child that has run for long.
POLLS_A_SEARCH = 10
STDERR_KEPT = 2000
# Waiting for a core is not a child's fault, so its clock slows on a busy machine, down to this.
SLOWEST_CLOCK = 0.2
_BUSY = (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)


class Child:
    """Exchanges lines over a channel, which it closes in the end.

    Attributes:
        clock: The seconds for which it has kept us waiting.
        received: What has been read from the channel, and not yet given out as a line.
    """

    def __init__(
        self,
        command: Sequence[str],
        channel: Channel,
        folder: Path,
        environment: Mapping[str, str],
        *,
        megabytes: float = math.inf,
        cancel: threading.Event | None = None,
    ) -> None:
        self.megabytes = megabytes
        self.cancel = cancel
        self.clock = 0.0
        self.received = bytearray()
        self._stderr = b""
        self._channel = channel
        try:
            self._process = subprocess.Popen(
                command,
                cwd=folder,
                env=environment,
                **{"stderr": subprocess.PIPE, **channel.ends},
                **START,
            )
        except OSError:
            channel.close()
            raise
        finally:
            channel.started()
        self._leash = Leash(self._process.pid)
        self._root = psutil.Process(self._process.pid)
        self._family = {self._root}
        self._polled = time.monotonic()
        self._polls = 0
        self._cpu = 0.0
        self._was_too_large = False
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    @property
    def stderr(self) -> str:
        """The end of what it has written there."""
        return self._stderr.decode(errors="replace").replace("\r\n", "\n")

    @property
    def processes(self) -> int:
        """The number of processes that it is known to have, with itself."""
        return len(self._family)

    def find_descendants(self) -> None:
        """Look now for processes that it has started. Waiting for it looks only now and then."""
        with contextlib.suppress(psutil.Error):
            self._family.update(self._root.children(recursive=True))

    @property
    def cpu_seconds(self) -> float:
        """The CPU time of the processes that it is known to have, and of those that they reaped."""
        total = 0.0
        for member in self._family:
            with contextlib.suppress(psutil.Error):
                total += sum(member.cpu_times()[:4])
        return total

    def wait(self, seconds: float) -> int | None:
        """Give its exit status, if it ends in time."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            return self._process.wait(max(0.0, seconds))
        return None

    def send(self, line: str) -> None:
        """Send a line."""
        self._channel.send(line.encode() + b"\n")

    def receive(self, seconds: float) -> bytes:
        """Wait for a line, or raise StoppedError."""
        left, since = seconds, time.monotonic()
        while (end := self.received.find(b"\n")) < 0:
            if left <= 0:
                raise StoppedError("timeout", f"It was still running after {seconds:.3g} s.")
            if len(self.received) > limits.LINE_BYTES:
                raise StoppedError("crash", "It sent more than 1 MB without ending a line.")
            if not self._read():
                raise self._crash()
            if (now := time.monotonic()) - self._polled >= POLL_SECONDS:
                left -= (now - since) * self._poll(now)
                since = now
        self.clock += seconds - left + time.monotonic() - since
        line = bytes(self.received[:end])
        del self.received[: end + 1]
        return line

    def unread(self) -> bytes:
        """Give what has arrived and has not been given out, without waiting or taking it."""
        self.received += self._channel.read(0) or b""
        return bytes(self.received)

    def close(self, grace: float = 0) -> None:
        """Kill it, its process group, and any descendant that has left the group.

        It first has `grace` seconds in which to end by itself.
        """
        try:
            self.find_descendants()
            with contextlib.suppress(subprocess.TimeoutExpired):
                self._process.wait(grace)
        finally:
            self._kill()

    def _kill(self) -> None:
        self._leash.pull()
        for member in self._family:
            with contextlib.suppress(psutil.Error):
                member.kill()
        self._process.wait()
        self._channel.close()

    def _listen(self) -> None:
        """Keep the end of its stderr, which must never fill up."""
        if self._process.stderr is None:  # the channel carries it
            return
        with self._process.stderr as stream:
            while data := os.read(stream.fileno(), 1 << 16):
                self._stderr = (self._stderr + data)[-STDERR_KEPT:]

    def _read(self) -> bool:
        """Take what has arrived. False means that nothing more will."""
        if self.cancel is not None and self.cancel.is_set():
            raise CancelledError
        data = self._channel.read(POLL_SECONDS)
        # A process that it started may hold the channel open after its death.
        if data == b"" and self._process.poll() is not None:
            data = self._channel.read(POLL_SECONDS) or None
        self.received += data or b""
        return data is not None

    def _poll(self, now: float) -> float:
        """Check its memory, and give the share of the latest period that counts against it."""
        self._polls += 1
        is_young = self._polls < POLLS_A_SEARCH**2
        if self._polls % (POLLS_A_SEARCH if is_young else POLLS_A_SEARCH**2) == 1:
            self.find_descendants()
        memory, cpu, wants_core = 0, 0.0, False
        for member in list(self._family):
            try:
                with member.oneshot():
                    memory += member.memory_info().rss
                    cpu += sum(member.cpu_times()[:2])
                    wants_core |= psutil.POSIX and member.status() in _BUSY
            except psutil.Error:
                self._family.discard(member)
        self._check_memory(memory)
        share = (cpu - self._cpu) / (now - self._polled)
        # A status is that of the first thread, which in Java sleeps while the others work.
        wants_core |= share > 0
        # Windows says that even a sleeper is running, so there the machine's load has to tell.
        wants_core |= psutil.WINDOWS and psutil.cpu_percent() > 90
        self._polled, self._cpu = now, cpu
        return min(1.0, max(SLOWEST_CLOCK, share)) if wants_core else 1.0

    def _check_memory(self, memory: int) -> None:
        """One look is no evidence, as a process that is starting shows its parent's memory."""
        is_too_large = memory > self.megabytes * 1e6
        if is_too_large and self._was_too_large:
            raise StoppedError("out of memory", f"It used more than {self.megabytes:,.0f} MB.")
        self._was_too_large = is_too_large

    def _crash(self) -> StoppedError:
        try:
            code = self._process.wait(1)
        except subprocess.TimeoutExpired:
            return StoppedError("crash", self._channel.BROKEN)
        how = f"exit status {code}" if code >= 0 else f"the signal '{signal.strsignal(-code)}'"
        self._listener.join(POLL_SECONDS)
        return StoppedError("crash", f"The program ended with {how}.", self.stderr)
