"""Reports the game's bugs, with their places in its source."""

import re
import sys
import traceback
from collections.abc import Iterable
from types import CodeType, FrameType
from typing import NoReturn

from wit_world.imports import host

from reprise_game.definition import DefinitionError
from reprise_game.encoding import EncodingError
from reprise_game.game import Refusal

# Where the build mounts the SDK, and the folder of the game's own files.
SDK_FOLDER = "/0/"
GAME_FOLDER = "/1/"
MAX_FRAMES = 12

is_built = False


class Fault(BaseException):
    """A broken rule of the SDK, before the module is built and `host.fail` can be called."""


def fail(message: str) -> NoReturn:
    """Ends the run from inside the rules' call. No `except` can catch it, as it does not return."""
    if is_built:
        host.fail(with_frames(message, traceback.walk_stack(sys._getframe())))
    raise Fault(message)


def fail_with(error: BaseException) -> NoReturn:
    # The report may need more stack than the error has left.
    sys.setrecursionlimit(sys.getrecursionlimit() + 100)
    host.fail(explain(error))
    raise error


def explain(error: BaseException) -> str:
    if isinstance(error, Refusal):
        message = f"only start and apply may refuse, but {error.code!r} was refused"
    elif isinstance(error, Fault | DefinitionError | EncodingError):
        message = str(error)
    elif isinstance(error, SyntaxError) and error.filename:
        place = f"{short_path(error.filename)}:{error.lineno}"
        return f"{type(error).__name__}: {error.msg} at {place}"
    elif isinstance(error, SyntaxError) and "null bytes" in str(error):
        message = "a source file has null bytes, as UTF-16 does; save it as UTF-8"
    else:
        message = f"{type(error).__name__}: {error}".removesuffix(": ")
    return with_frames(message, reversed(list(traceback.walk_tb(error.__traceback__))))


def with_frames(message: str, frames: Iterable[tuple[FrameType, int]]) -> str:
    """Adds the innermost line of the game's own files, and then the calls from the innermost."""
    calls = [
        (frame.f_code, line)
        for frame, line in frames
        if not frame.f_code.co_filename.startswith((SDK_FOLDER, "<frozen importlib"))
    ]
    for code, line in calls:
        if code.co_filename.startswith(GAME_FOLDER):
            message += f" at {short_path(code.co_filename)}:{line}"
            break
    lines = [f"  in {code.co_name} ({short_path(code.co_filename)}:{line})" for code, line in calls]
    if len(lines) > MAX_FRAMES:
        lines[MAX_FRAMES:] = [f"  and {len(lines) - MAX_FRAMES} more"]
    return "\n".join([message, *lines] if len(lines) > 1 else [message])


def short_path(file: str) -> str:
    return re.sub(r"^/(\d+|python)/", "", file)


def on_exception_handled(code: CodeType, offset: int, error: BaseException) -> None:
    """Running out of stack or memory is never the player's fault, so the rules may not catch it."""
    if isinstance(error, RecursionError | MemoryError):
        fail_with(error)


def seal() -> None:
    global is_built
    is_built = True
    monitoring = sys.monitoring
    event = monitoring.events.EXCEPTION_HANDLED
    monitoring.use_tool_id(monitoring.DEBUGGER_ID, "reprise")
    monitoring.register_callback(monitoring.DEBUGGER_ID, event, on_exception_handled)
    monitoring.set_events(monitoring.DEBUGGER_ID, event)
