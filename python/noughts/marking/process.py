"""A child process that is watched for time and memory, and leaves nothing behind."""

import contextlib
import os
import selectors
import signal
import subprocess
import threading
import time
from concurrent.futures import CancelledError
from pathlib import Path

import psutil

POLL_SECONDS = 0.1
LONGEST_LINE = 1 << 20
STDERR_KEPT = 2000
# Waiting for a core is not a child's fault, so its clock slows on a busy machine, down to this.
SLOWEST_CLOCK = 0.2
# Kills a process group when its input closes, which happens even if the marker is killed.
_WATCHDOG = ["/bin/sh", "-c", 'read _; kill -s KILL -- "-$0"']


class StoppedError(Exception):
    """The child can answer no more. `kind` is `timeout`, `out of memory` or `crash`."""

    def __init__(self, kind: str, message: str, detail: str = "") -> None:
        super().__init__(message)
        self.kind, self.detail = kind, detail


class Child:
    """Exchanges lines over two private pipes, whose numbers end the child's command.

    Its stdin is empty and its stdout is discarded, so neither can disturb the exchange.
    """

    def __init__(
        self, command: list[str], home: Path, megabytes: float, cancel: threading.Event
    ) -> None:
        self.megabytes, self.cancel = megabytes, cancel
        self.clock = 0.0  # seconds for which it has kept the marker waiting
        self._received, self._stderr = bytearray(), b""
        (their_input, self._requests), (self._replies, their_output) = os.pipe(), os.pipe()
        self._errors, their_errors = os.pipe()
        try:
            self._process = subprocess.Popen(
                [*command, str(their_input), str(their_output)],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=their_errors,
                pass_fds=(their_input, their_output),
                cwd=home,
                env=_environment(home),
                start_new_session=True,
            )
        finally:
            for end in (their_input, their_output, their_errors):
                os.close(end)
        self._watchdog = subprocess.Popen(
            [*_WATCHDOG, str(self._process.pid)],
            stdin=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            start_new_session=True,
        )
        self._root = psutil.Process(self._process.pid)
        self._family = {self._root}
        self._polled, self._cpu = time.monotonic(), 0.0
        self._selector = selectors.DefaultSelector()
        for end in (self._replies, self._errors):
            self._selector.register(end, selectors.EVENT_READ)

    def send(self, line: str) -> None:
        """Send a line that is short enough to fit in the pipe."""
        with contextlib.suppress(BrokenPipeError):  # receive() will say how it ended
            os.write(self._requests, line.encode() + b"\n")

    def receive(self, seconds: float) -> bytes:
        """Wait for a line, or raise StoppedError."""
        left, since = seconds, time.monotonic()
        while (end := self._received.find(b"\n")) < 0:
            if left <= 0:
                raise StoppedError("timeout", f"It was still running after {seconds:.3g} s.")
            if len(self._received) > LONGEST_LINE or not self._read():
                raise self._crash()
            if (now := time.monotonic()) - self._polled >= POLL_SECONDS:
                left -= (now - since) * self._poll(now)
                since = now
        self.clock += seconds - left + time.monotonic() - since
        line = bytes(self._received[:end])
        del self._received[: end + 1]
        return line

    def close(self) -> None:
        """Kill it, its process group, and any descendant that has left the group."""
        self._find_family()
        self._watchdog.communicate()
        for member in self._family:
            with contextlib.suppress(psutil.Error):
                member.kill()
        self._process.wait()
        self._selector.close()
        for end in (self._requests, self._replies, self._errors):
            os.close(end)

    def _read(self) -> bool:
        """Take what has arrived. False means that nothing more will."""
        if self.cancel.is_set():
            raise CancelledError
        ready = [key.fd for key, _ in self._selector.select(POLL_SECONDS)]
        if self._errors in ready:
            data = os.read(self._errors, 1 << 16)
            self._stderr = (self._stderr + data)[-STDERR_KEPT:]
            if not data:
                self._selector.unregister(self._errors)
        if self._replies in ready:
            data = os.read(self._replies, 1 << 16)
            self._received += data
            return bool(data)
        # A process that it started may hold the pipe open after its death.
        return bool(ready) or self._process.poll() is None

    def _poll(self, now: float) -> float:
        """Check its memory, and give the share of the latest period that counts against it."""
        self._find_family()
        memory, cpu, wants_core = 0, 0.0, False
        for member in list(self._family):
            try:
                memory += member.memory_info().rss
                cpu += sum(member.cpu_times()[:2])
                wants_core |= member.status() in (psutil.STATUS_RUNNING, psutil.STATUS_DISK_SLEEP)
            except psutil.Error:
                self._family.discard(member)
        if memory > self.megabytes * 1e6:
            raise StoppedError("out of memory", f"It used more than {self.megabytes:,.0f} MB.")
        share = (cpu - self._cpu) / (now - self._polled)
        self._polled, self._cpu = now, cpu
        return min(1.0, max(SLOWEST_CLOCK, share)) if wants_core else 1.0

    def _find_family(self) -> None:
        with contextlib.suppress(psutil.Error):
            self._family.update(self._root.children(recursive=True))

    def _crash(self) -> StoppedError:
        try:
            code = self._process.wait(1)
        except subprocess.TimeoutExpired:
            return StoppedError("crash", "It broke its connection to the marker.")
        how = f"exit status {code}" if code >= 0 else f"the signal '{signal.strsignal(-code)}'"
        detail = self._stderr.decode(errors="replace")
        return StoppedError("crash", f"The program ended with {how}.", detail)


def kill_strays(home: Path) -> None:
    """Kill what still runs in a submission's private folder: daemons that lost their parent."""
    for process in psutil.process_iter():
        with contextlib.suppress(psutil.Error, OSError):
            if Path(process.cwd()).is_relative_to(home):
                process.kill()


def _environment(home: Path) -> dict[str, str]:
    threads = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS")
    return {
        **os.environ,
        **dict.fromkeys(threads, "1"),
        "TMPDIR": str(home),  # a killed R cannot remove its own temporary files
        "PYTHONHASHSEED": "0",  # so that the order of a set of names repeats
        "MPLBACKEND": "Agg",
        "NO_COLOR": "1",
        "R_TESTS": "",  # R CMD check sets it to a file that R would fail to find
    }
