"""Imports all that a run can need, because a built module has no files to import from."""

import ast
import importlib
import importlib.util
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib.machinery import PathFinder
from pathlib import Path, PurePosixPath
from types import ModuleType
from typing import NoReturn

from reprise_game.guest import faults

# What the standard library imports only on first use, such as heapq in `Counter.most_common`.
STANDARD_MODULES = [
    "_pylong",
    "_strptime",
    "annotationlib",
    "bisect",
    "copy",
    "copyreg",
    "heapq",
    "numbers",
    "unicodedata",
    "warnings",
    "weakref",
    "encodings.ascii",
    "encodings.cp1252",
    "encodings.latin_1",
    "encodings.unicode_escape",
    "encodings.utf_8_sig",
    "encodings.utf_16",
    "encodings.utf_16_be",
    "encodings.utf_16_le",
    "encodings.utf_32",
]


def load_standard_modules() -> None:
    # The C version of datetime reads the clock directly. The Python version asks `time`.
    sys.modules["_datetime"] = None  # type: ignore[assignment]
    for name in STANDARD_MODULES:
        importlib.import_module(name)


def load_rules(file: str) -> ModuleType:
    """`file` is relative to the game's folder."""
    path = PurePosixPath(file)
    if path.parent.parts:
        module = importlib.import_module(".".join(path.with_suffix("").parts))
    else:
        module = load_script(path)
    load_lazy_imports()
    return module


def load_script(path: PurePosixPath) -> ModuleType:
    """Loads by path, since a name such as `queue.py` or `rules.v2.py` cannot be imported."""
    is_name_free = path.stem.isidentifier() and path.stem not in sys.stdlib_module_names
    name = path.stem if is_name_free else "__rules__"
    spec = importlib.util.spec_from_file_location(name, f"{faults.GAME_FOLDER}{path}")
    assert spec and spec.loader, "the builder accepts only .py files"
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def load_lazy_imports() -> None:
    """Runs the import statements inside the functions of the game's own files."""
    done: set[str] = set()
    while pending := {file: module for file, module in own_modules() if file not in done}:
        done.update(pending)
        for file, module in pending.items():
            for statement in lazy_imports(Path(file).read_bytes()):
                code = compile(ast.Module([statement], []), file, "exec")
                # A function that no run calls may import anything, such as the game's graphics.
                with suppress(ImportError):
                    exec(code, {"__name__": module.__name__, "__package__": module.__package__})


def own_modules() -> Iterator[tuple[str, ModuleType]]:
    for module in list(sys.modules.values()):
        file = getattr(module, "__file__", None)
        if isinstance(file, str) and file.startswith(faults.GAME_FOLDER):
            yield file, module


def lazy_imports(source: bytes) -> Iterator[ast.stmt]:
    for function in ast.walk(ast.parse(source)):
        if isinstance(function, ast.FunctionDef | ast.AsyncFunctionDef):
            nodes = ast.walk(function)
            yield from (node for node in nodes if isinstance(node, ast.Import | ast.ImportFrom))


class NoFiles:
    """Takes the place of the finder that searches `sys.path`."""

    @staticmethod
    def find_spec(name: str, path: object, target: object = None) -> NoReturn:
        faults.fail(
            f"{name} is not in the module. Install it, and put `import {name}` at the top of the "
            "rules. It was imported"
        )


def seal() -> None:
    sys.meta_path[sys.meta_path.index(PathFinder)] = NoFiles
    sys.path_importer_cache.clear()
