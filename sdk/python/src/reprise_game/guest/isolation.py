"""Silences output, and turns each use of the clock, a file, the network or entropy into a fault.

The sandbox is what denies these. Without this file they would end as a trap that names no line.
"""

import io
import linecache
import logging
import os
import posix
import random
import sys
import threading
import time
import warnings
from types import BuiltinFunctionType, FrameType, ModuleType
from typing import Any

from reprise_game.guest import faults

CLOCK = "a module has no clock"
ENTROPY = "a module has no entropy, and only the random module is seeded"
FILES = "a module has no files once it is built"
NETWORK = "a module has no network"
PROCESSES = "a module has no threads or processes"

CLOCK_FUNCTIONS = [
    "clock_gettime",
    "clock_gettime_ns",
    "monotonic",
    "monotonic_ns",
    "perf_counter",
    "perf_counter_ns",
    "process_time",
    "process_time_ns",
    "sleep",
    "time",
    "time_ns",
]

# These read the clock unless they are given a time, as the argument at this index.
TIME_ARGUMENTS = {"asctime": 0, "ctime": 0, "gmtime": 0, "localtime": 0, "strftime": 1}

# The functions of `posix` that ask nothing of the system.
PURE_POSIX_FUNCTIONS = {"cpu_count", "fspath", "getpid", "putenv", "strerror", "unsetenv"}

# By the first part of an audit event's name, what Python is about to use.
AUDITED = {"open": FILES, "socket": NETWORK, "subprocess": PROCESSES}


class Guard:
    """Replaces a built-in function. Like one, it does not become a method when a class holds it."""

    def __init__(self, module: ModuleType, name: str, reason: str) -> None:
        self.function = getattr(module, name)
        self.__name__ = name
        self.label = f"{module.__name__}.{name}"
        self.reason = reason

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        if not self.is_allowed(arguments):
            faults.fail(f"{self.reason}, but {self.label} was called")
        return self.function(*arguments, **options)

    def is_allowed(self, arguments: tuple[object, ...]) -> bool:
        index = TIME_ARGUMENTS.get(self.__name__)
        if index is not None and len(arguments) > index and arguments[index] is not None:
            return True
        if faults.is_built:
            return False
        # During the build the rules may read their data, and a library may note the time.
        return self.reason == FILES or not is_game_being_imported()


def is_game_being_imported() -> bool:
    frame: FrameType | None = sys._getframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return frame is not None and frame.f_code.co_filename.startswith(faults.GAME_FOLDER)


class Discard(io.RawIOBase):
    def writable(self) -> bool:
        return True

    def write(self, data: Any) -> int:
        return len(data)


def do_nothing(*arguments: object, **options: object) -> None:
    pass


def install() -> None:
    """Runs before the rules are imported, so that `from time import time` gets a guard too."""
    silence = io.TextIOWrapper(io.BufferedWriter(Discard()), "utf-8", errors="replace")
    for name in ["stdout", "stderr", "__stdout__", "__stderr__"]:
        setattr(sys, name, silence)
    replace(logging.Logger, "_log", do_nothing)
    replace(warnings, "showwarning", do_nothing)
    replace(threading.Thread, "start", lambda _: faults.fail(f"{PROCESSES}, but one was started"))

    for name in [*CLOCK_FUNCTIONS, *TIME_ARGUMENTS]:
        replace(time, name, Guard(time, name, CLOCK))
    for name, function in list(vars(os).items()):
        is_from_posix = isinstance(function, BuiltinFunctionType) and hasattr(posix, name)
        if is_from_posix and name not in PURE_POSIX_FUNCTIONS:
            reason = {"urandom": ENTROPY, "times": CLOCK, "_exit": PROCESSES}.get(name, FILES)
            replace(os, name, Guard(os, name, reason))
    replace(random, "_urandom", os.urandom)


def replace(owner: object, name: str, value: object) -> None:
    """`setattr`, but only for a name that exists, so that a newer Python cannot slip past."""
    getattr(owner, name)
    setattr(owner, name, value)


def audit(event: str, arguments: tuple[object, ...]) -> None:
    if reason := AUDITED.get(event.partition(".")[0]):
        call = f"open({arguments[0]!r})" if event == "open" else event.removesuffix(".__new__")
        faults.fail(f"{reason}, but {call} was called")
    if event == "builtins.input":
        faults.fail("a module has no terminal, but input was called")


def seal() -> None:
    os.environ.clear()
    # `traceback.print_exc` would look for the source files.
    replace(linecache, "updatecache", lambda *_: [])
    replace(linecache, "checkcache", do_nothing)
    sys.addaudithook(audit)
