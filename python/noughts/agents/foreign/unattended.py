"""Running someone's code where nobody types, nobody watches a window, and nobody waits for ever.

Marking's child process loads this file without the package, so it imports nothing from it.
"""

import builtins
import ctypes
import io
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

KEYBOARD = "waits for the keyboard"
WINDOW = "runs a window"

# Code that has caught a refusal this often is in a loop with a bare `except:`.
_PATIENCE = 100
# What each library calls to make a window, or to wait for something to happen in one.
_WINDOW_CALLS = {"_tkinter": ("create",), "pygame.event": ("get", "poll", "pump", "wait")}
_NO_DISPLAY = {
    "SDL_VIDEODRIVER": "dummy",
    "SDL_AUDIODRIVER": "dummy",
    "SDL_NO_SIGNAL_HANDLERS": "1",  # or else pygame would swallow a request to terminate
}
_SECONDS_BETWEEN_STOPS = 0.5


class NeedsAPerson(BaseException):
    """Code waited for a person. Unlike EOFError, it gets past a loop that asks again.

    Its message is KEYBOARD or WINDOW.
    """


class OutOfTime(BaseException):
    """Code was still running at its time limit."""


class _StillOutOfTime(OutOfTime):
    """It is made in the thread that it stops, and so can reach that thread's handlers."""

    def __init__(self) -> None:
        _raise_in_handlers(OutOfTime())


def _raise_in_handlers(error: BaseException) -> None:
    """A bare `except:` catches anything, so raise the error again on the handler's first line."""

    def again(_: object, event: str, __: object) -> Any:
        if event == "line":
            raise error
        return again

    sys.settrace(lambda *_: None)
    frame: Any = sys._getframe()
    while frame.f_code.co_filename == __file__:
        frame = frame.f_back
    while frame and os.path.dirname(frame.f_code.co_filename) != os.path.dirname(__file__):
        frame.f_trace = again
        frame = frame.f_back


def _refusal(what: str) -> Callable[..., Any]:
    times = 0

    def refuse(*_: object, **__: object) -> Any:
        nonlocal times
        times += 1
        if times > _PATIENCE:
            _raise_in_handlers(NeedsAPerson(what))
        raise NeedsAPerson(what)

    return refuse


@contextmanager
def _replaced(owner: object, name: str, value: object) -> Iterator[None]:
    before = getattr(owner, name)
    setattr(owner, name, value)
    try:
        yield
    finally:
        setattr(owner, name, before)


@contextmanager
def no_keyboard() -> Iterator[None]:
    """Make reading the keyboard raise NeedsAPerson."""
    refuse = _refusal(KEYBOARD)
    keyboard: Any = io.StringIO()
    keyboard.readline = refuse
    tracer = sys.gettrace()
    try:
        with _replaced(sys, "stdin", keyboard), _replaced(builtins, "input", refuse):
            yield
    finally:
        sys.settrace(tracer)


@contextmanager
def unattended() -> Iterator[None]:
    """Make the keyboard, tkinter's windows and pygame's events raise NeedsAPerson.

    pygame draws on no screen. Neither library is loaded unless the block imports it.
    """
    real_import = builtins.__import__
    refuse = _refusal(WINDOW)
    waiting = dict(_WINDOW_CALLS)

    def close_windows() -> None:
        for library in [name for name in waiting if name in sys.modules]:
            for call in waiting.pop(library):
                stack.enter_context(_replaced(sys.modules[library], call, refuse))

    def importing(*arguments: Any, **keywords: Any) -> object:
        module = real_import(*arguments, **keywords)
        close_windows()
        return module

    with no_keyboard(), _no_display(), ExitStack() as stack:
        stack.callback(waiting.clear)  # a library may have kept `importing`
        stack.enter_context(_replaced(builtins, "__import__", importing))
        close_windows()
        yield


@contextmanager
def _no_display() -> Iterator[None]:
    before = {name: os.environ[name] for name in _NO_DISPLAY if name in os.environ}
    os.environ.update(_NO_DISPLAY)
    try:
        yield
    finally:
        for name in _NO_DISPLAY:
            os.environ.pop(name, None)
        os.environ.update(before)


@contextmanager
def time_limit(seconds: float) -> Iterator[None]:
    """Raise OutOfTime in the block once the seconds have passed, and again until it ends."""
    thread = ctypes.c_ulong(threading.get_ident())
    ended = threading.Event()
    tracer = sys.gettrace()

    def keep_time(wake: Callable[[], None]) -> None:
        error: type[OutOfTime] = OutOfTime
        wait = seconds
        while not ended.wait(wait):
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(error))
            wake()
            error = _StillOutOfTime
            wait = _SECONDS_BETWEEN_STOPS

    with _waker() as wake:
        timer = threading.Thread(target=keep_time, args=[wake], daemon=True)
        timer.start()
        try:
            yield
        finally:
            ended.set()
            timer.join()
            sys.settrace(tracer)


@contextmanager
def _waker() -> Iterator[Callable[[], None]]:
    """Yield a way to end this thread's wait in a system call, which only a Unix signal can do."""
    thread = threading.current_thread()
    if sys.platform == "win32" or thread is not threading.main_thread():
        yield lambda: None
        return
    before = signal.signal(signal.SIGURG, lambda *_: None)  # by default it is ignored
    try:
        yield lambda: signal.pthread_kill(thread.ident or 0, signal.SIGURG)
    finally:
        signal.signal(signal.SIGURG, before or signal.SIG_DFL)
