"""Checks the layout that docs/architecture.md describes.

Each crate may use only the crates below it, no two modules outside a game import each other, and
nothing is shared through `#[doc(hidden)]`.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

GAMES = {"autobattler", "fleet", "tactics", "xiangqi"}

# What each crate may use directly. Whatever those may use is allowed too, except for the games.
ALLOWED: dict[str, set[str]] = {
    "engine": set(),
    **{game: {"engine"} for game in GAMES},
    "core": {"engine", *GAMES},
    "journal": {"engine"},
    "sandbox": {"engine"},
    "verifier": {"core"},
    "wasm": {"verifier"},
    "viewer": {"verifier"},
    "service": {"journal", "verifier"},
    "server": {"service", "viewer"},
    "nats": {"journal", "verifier"},
    "cli": {"server", "nats", "sandbox"},
}

# Other people's crates that only some of ours may use.
RESERVED = {
    "sled": {"journal"},
    "wasmtime": {"sandbox"},
    "async-nats": {"nats"},
    **{name: {"server"} for name in ["aide", "axum", "http", "hyper", "tower-http", "ureq"]},
    "tokio": {"cli", "nats", "server"},
}

Module = tuple[str, ...]


def short_name(package: str) -> str:
    return package.removeprefix("reprise-")


def may_use(crate: str) -> set[str]:
    below = (may_use(other) - GAMES for other in ALLOWED[crate])
    return ALLOWED[crate].union(*below)


def dependency_faults(crate: str, dependencies: list[dict[str, object]]) -> Iterator[str]:
    """Tests and benchmarks may use anything, so their dependencies are not looked at."""
    for dependency in dependencies:
        name = str(dependency["name"])
        if dependency["kind"] == "dev":
            continue
        if name.startswith("reprise") and short_name(name) not in may_use(crate):
            yield f"{crate} may not use {name}"
        if crate not in RESERVED.get(name, {crate}):
            yield f"{crate} may not use {name}"
        has_games = dependency["uses_default_features"] or dependency["features"]
        if name == "reprise-core" and has_games and crate != "cli":
            yield f"{crate} must use reprise-core without its games"


def expand(tree: str) -> list[str]:
    """Turns `a::{b, c::{d, e}}` into `a::b`, `a::c::d` and `a::c::e`."""
    while group := re.search(r"([\w:]*)\{([^{}]*)\}", tree):
        paths = (group[1] + item.strip() for item in group[2].split(",") if item.strip())
        tree = tree[: group.start()] + ",".join(paths) + tree[group.end() :]
    return [path.split(" as ")[0].strip() for path in tree.split(",")]


class Crate:
    """The modules of one crate, each as its path from the crate's root."""

    def __init__(self, folder: Path) -> None:
        self.code: dict[Module, str] = {}
        for file in folder.rglob("*.rs"):
            parts = file.relative_to(folder).with_suffix("").parts
            if parts[-1] not in ("main", "tests"):
                code = file.read_text().split("#[cfg(test)]\nmod tests {")[0]
                module = parts[:-1] if parts[-1] in ("lib", "mod") else parts
                self.code[module] = re.sub(r"//.*", "", code)

    def uses(self, module: Module) -> list[str]:
        trees = re.findall(r"\buse ([^;]+);", self.code[module])
        return [path for tree in trees for path in expand(tree)]

    def resolve(self, module: Module, path: str) -> Module | None:
        """The module that defines what `path` names, following any re-exports."""
        words = path.split("::")
        if words[0] not in ("crate", "self", "super") and (*module, words[0]) not in self.code:
            return None
        for word in words:
            if word in ("crate", "super"):
                module = () if word == "crate" else module[:-1]
            elif (*module, word) in self.code:
                module = (*module, word)
            elif word != "self":
                exports = (use for use in self.uses(module) if use.endswith(f"::{word}"))
                export = next(exports, None)
                return self.resolve(module, export) if export else module
        return module

    def imports(self) -> Iterator[tuple[Module, Module]]:
        """Pairs of sibling modules of which the first imports the second, children included."""
        for module, code in self.code.items():
            inline = re.findall(r"\b(?:crate|super)(?:::\w+)+(?![\w:])", code)
            for path in self.uses(module) + inline:
                target = self.resolve(module, path) or module
                for depth, (ours, theirs) in enumerate(zip(module, target, strict=False), 1):
                    if ours != theirs:
                        yield module[:depth], target[:depth]
                        break


def source_faults(crate: str, folder: Path) -> Iterator[str]:
    for file in folder.rglob("*.rs"):
        if "#[doc(hidden)]" in file.read_text():
            yield f"{file} shares code through #[doc(hidden)]"
    imports = set() if crate in GAMES else set(Crate(folder).imports())
    for one, other in sorted(imports):
        if one < other and (other, one) in imports:
            yield f"in {crate}, {'::'.join(one)} and {'::'.join(other)} import each other"


def faults() -> Iterator[str]:
    command = ["cargo", "metadata", "--format-version=1", "--no-deps"]
    for package in json.loads(subprocess.check_output(command))["packages"]:
        crate = short_name(package["name"])
        if crate not in ALLOWED:
            yield f"{crate} is a new crate: add it here and to docs/architecture.md"
            continue
        yield from dependency_faults(crate, package["dependencies"])
        yield from source_faults(crate, Path(package["manifest_path"]).parent / "src")


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or None)
