"""The programs, runs and journals that rows share. Each is made when it is first asked for."""

import hashlib
import json
import shutil
from functools import cached_property
from pathlib import Path

from tools import TARGET, Unmeasured, build_crate, build_example, build_reprise, run

SMALL, LARGE = 10_000, 100_000
SAMPLE = 200


class Workbench:
    def __init__(
        self, scratch: Path, binary: Path | None, bare: Path | None, fill: Path | None
    ) -> None:
        self.scratch = scratch
        self._binary = binary
        self._bare = bare
        self._fill = fill

    @cached_property
    def reprise(self) -> Path:
        return self._binary.resolve() if self._binary else build_reprise()

    @cached_property
    def bare(self) -> Path:
        """The program that plays logs in a component with no host around it."""
        return self._bare.resolve() if self._bare else build_example("reprise-sandbox", "bare")

    @cached_property
    def fill(self) -> Path:
        """The program that fills a large journal."""
        return self._fill.resolve() if self._fill else build_example("reprise-journal", "fill")

    @cached_property
    def native_program(self) -> Path:
        """bench/native, which does the jobs that need Rust."""
        return build_crate("native", "reprise-bench")

    def native(self, *job: object, work: int) -> float:
        """The seconds of a job of bench/native, which must do this much work."""
        answer = json.loads(run(self.native_program, *job))
        if answer["work"] != work:
            raise Unmeasured(f"`{job[0]}` counted {answer['work']}, and not {work}")
        return float(answer["seconds"])

    @cached_property
    def sample(self) -> Path:
        """The first 200 runs, in one file."""
        return self._simulate(SAMPLE, self.scratch / "sample.rpl")

    def runs(self, count: int) -> Path:
        """So many runs in one file. It is kept for as long as the sample stays the same."""
        key = hashlib.sha256(self.sample.read_bytes()).hexdigest()[:16]
        file = TARGET / "compare" / f"{count}-{key}.rpl"
        if not file.exists():
            file.parent.mkdir(exist_ok=True)
            for stale in file.parent.glob(f"{count}-*.rpl"):
                stale.unlink()
            self._simulate(count, self.scratch / "runs.rpl").rename(file)
        return file

    def runs_of(self, game: str, count: int) -> Path:
        """The same for a game such as `autobattler@1`. It is simulated each time."""
        return self._simulate(count, self.scratch / "other-runs.rpl", game)

    def journal(self, count: int) -> Path:
        """A journal that `import` has filled with so many runs, after its first open."""
        folder = self.scratch / f"journal-{count}"
        if not folder.exists():
            unfinished = folder.with_suffix(".new")
            run(self.reprise, "--journal", unfinished, "import", self.runs(count), quiet=True)
            run(self.reprise, "--journal", unfinished, "list", "--limit", 1)
            unfinished.rename(folder)
        return folder

    def _simulate(self, count: int, file: Path, game: str = "autobattler") -> Path:
        folder = self.scratch / "simulated"
        reprise = [self.reprise, "--journal", folder]
        run(*reprise, "simulate", game, "--seed", 1, "--runs", count, quiet=True)
        run(*reprise, "export", "--all", "--out", file)
        shutil.rmtree(folder)
        return file
