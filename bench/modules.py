"""Games as modules, against the built-in autobattler, a bare component and plain Node."""

import json
import subprocess
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import example_modules
from instructions import MALFORMED
from table import Line
from tools import ROOT, Unmeasured, best, peak_megabytes, run, seconds
from workbench import Workbench

AUTOBATTLER_RUNS = 5_000
CHESS_GAMES = 40
FOOLS_MATE = ["f2f3", "e7e5", "g2g4", "d8h4"]
AFTER_FOOLS_MATE = "rnb1kbnr/pppp1ppp/8/4p3/6Pq/5P2/PPPPP2P/RNBQKBNR w KQkq - 1 3"


@dataclass(frozen=True)
class Module:
    """A module, and `reprise` with it loaded. Its compiled code is cached in the scratch folder."""

    bench: Workbench
    name: str
    file: Path

    @property
    def _env(self) -> dict[str, str]:
        return {"REPRISE_CACHE": str(self.bench.scratch / "cache")}

    def run(self, *arguments: object) -> str:
        return run(self.bench.reprise, *arguments, "--game", self.file, env=self._env)

    def verify(self, logs: Path, *options: object) -> float:
        """The seconds of the whole process, in which every log must pass."""
        verify = [self.bench.reprise, "verify", logs, *options]
        return seconds(*verify, "--game", self.file, env=self._env)

    def peak_megabytes(self, logs: Path) -> float:
        """The most memory that the process takes to verify the logs."""
        verify = [self.bench.reprise, "verify", logs, "--game", self.file]
        return peak_megabytes(self.bench.scratch, *verify, env=self._env)

    def binary_logs(self, records: Iterable[object], stem: str) -> Path:
        """Plays the records of text logs, which fills in their hashes and compiles the module."""
        text = self.bench.scratch / f"{self.name}-{stem}.jsonl"
        text.write_text("".join(json.dumps(record) + "\n" for record in records))
        self.run("export", text, "--out", text.with_suffix(".rpl"))
        return text.with_suffix(".rpl")

    def same_runs(self, native: Path) -> Path:
        """The runs of a built-in game under this module's name, with the same state hashes."""
        records = [json.loads(it) for it in run(self.bench.reprise, "export", native).splitlines()]
        for record in records:
            record.pop("content", None)
            record.pop("head", None)
            if "ruleset" in record:
                record["ruleset"] = self.name
        return self.binary_logs(records, native.stem)

    def fools_mate(self) -> Path:
        rules = {"reprise": 1, "ruleset": self.name, "rules_version": 1}
        header = {**rules, "seed": "0" * 64, "players": ["white", "black"], "setup": {}}
        moves = [{"by": ply % 2, "command": move} for ply, move in enumerate(FOOLS_MATE)]
        seal = {"claim": {"winner": 1, "reason": "checkmate", "fen": AFTER_FOOLS_MATE}}
        return self.binary_logs([header, *moves, seal], "mate")


@contextmanager
def rival(*command: object) -> Iterator[Callable[[], float]]:
    """Starts a program that plays all the chess games for each line of input, and times itself."""
    words = [str(word) for word in command]
    with subprocess.Popen(words, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as it:

        def play() -> float:
            assert it.stdin and it.stdout
            try:
                print(file=it.stdin, flush=True)
                answer = json.loads(it.stdout.readline())
            except (BrokenPipeError, json.JSONDecodeError) as cause:
                raise Unmeasured(f"`{' '.join(words)}` gave no answer") from cause
            if answer["work"] != CHESS_GAMES:
                raise Unmeasured(f"`{words[0]}` passed {answer['work']} of {CHESS_GAMES} games")
            return float(answer["seconds"])

        # The first round waits for the compiler, so that it slows no other program's round.
        play()
        yield play


def ratio(work: str, ours: float, theirs: float, most: float | None = None) -> Line:
    return Line(work, f"{ours:.3g} and {theirs:.3g} s", ours / theirs, most=most)


def two_jobs(game: str, one: float, two: float) -> Line:
    work = f"`verify --jobs 2` against `--jobs 1`, {game}"
    return Line(work, f"{two:.3g} and {one:.3g} s", one / two, least=1.8)


def against_native(module: Module) -> list[Line]:
    runs = module.bench.runs_of("autobattler@1", AUTOBATTLER_RUNS)
    verify = partial(module.verify, module.same_runs(runs), "--jobs")
    built_in = partial(seconds, module.bench.reprise, "verify", runs, "--jobs", 1)
    native, one, two = best(3, built_in, partial(verify, 1), partial(verify, 2))
    work = f"{AUTOBATTLER_RUNS:,} autobattler runs in a module, against the built-in game"
    return [ratio(work, one, native, most=2.5), two_jobs("the autobattler module", one, two)]


def against_bare_and_node(module: Module) -> list[Line]:
    folder = module.bench.scratch / "chess"
    text = folder.with_suffix(".jsonl")
    module.run("simulate", module.name, "--seed", 1, "--runs", CHESS_GAMES, "--out", folder)
    module.run("export", folder, "--out", text)
    verify = partial(module.verify, folder, "--jobs")
    bare = [module.bench.bare, module.file, text]
    rules = example_modules.CHESS_JS / "rules.js"
    with (
        rival(*bare, "defaults") as with_defaults,
        rival(*bare, "host") as with_fuel,
        rival("node", ROOT / "bench/plain_node.js", rules, text) as in_node,
    ):
        one, two, unmetered, metered, node = best(
            3, partial(verify, 1), partial(verify, 2), with_defaults, with_fuel, in_node
        )
    work = f"{CHESS_GAMES} chess.js games in `verify`, against"
    return [
        ratio(f"{work} a bare component with wasmtime's defaults", one, unmetered, most=1.5),
        ratio(f"{work} a bare component with Reprise's settings", one, metered, most=1.5),
        ratio(f"{work} plain Node", one, node),
        two_jobs("the chess.js module", one, two),
    ]


def short_logs(rust: Module, javascript: Module, python: Module) -> list[Line]:
    one_run = rust.bench.runs_of("autobattler@1", 1)
    verifications = {
        "Rust": partial(rust.verify, rust.same_runs(one_run)),
        "JavaScript": partial(javascript.verify, javascript.fools_mate()),
        "Python": partial(python.verify, python.fools_mate()),
    }
    empty = rust.bench.scratch / "empty.rpl"
    empty.touch()
    start_up = partial(seconds, rust.bench.reprise, "verify", empty, status=MALFORMED)
    bare, *times = (it * 1e3 for it in best(20, start_up, *verifications.values()))
    return [
        Line(
            f"`verify` of a short log with a {language} module, less that of an empty file",
            f"{taken:.1f} and {bare:.1f} ms",
            taken - bare,
            "ms",
            most=50,
        )
        for language, taken in zip(verifications, times, strict=True)
    ]


def against_targets(bench: Workbench) -> list[Line]:
    def built(name: str, build: Callable[[Path], None]) -> Module:
        file = bench.scratch / f"{name}.wasm"
        build(file)
        return Module(bench, name, file)

    rust = built("autobattler-module", example_modules.autobattler)
    javascript = built("chess-js", example_modules.chess_js)
    python = built("chess-python", example_modules.chess_python)
    return [
        *against_native(rust),
        *against_bare_and_node(javascript),
        *short_logs(rust, javascript, python),
    ]
