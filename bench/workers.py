"""Verification by NATS workers, with the broker, the workers and the batch on this machine."""

import socket
import subprocess
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

from table import Line
from tools import Unmeasured, best, clean_environment, need, seconds
from workbench import SMALL, Workbench


@contextmanager
def started(
    ready: str, *command: object, variables: Mapping[str, str] | None = None
) -> Iterator[None]:
    """A process that has printed `ready`, and is stopped afterwards."""
    words = [str(word) for word in command]
    env = {**clean_environment(), **(variables or {})}
    with subprocess.Popen(
        words, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=env
    ) as process:
        try:
            if not any(ready.encode() in line for line in process.stdout or []):
                raise Unmeasured(f"`{' '.join(words)}` did not start")
            yield
        finally:
            process.terminate()


@contextmanager
def broker(store: Path) -> Iterator[list[str]]:
    """Runs a broker, and gives the option that names it."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    command = [need("nats-server"), "-js", "-a", "127.0.0.1", "-p", port, "-sd", store]
    with started("Server is ready", *command):
        yield ["--nats", f"nats://127.0.0.1:{port}"]


def rates(bench: Workbench) -> list[Line]:
    verify = partial(seconds, bench.reprise, "verify", bench.runs(SMALL), "--jobs", 1)
    lines = []
    with ExitStack() as running:
        nats = running.enter_context(broker(bench.scratch / "nats"))
        for name in ["One worker", "Two workers"]:
            worker = [bench.reprise, "worker", "--jobs", 1, "--log-level", "off", *nats]
            running.enter_context(started("verifying", *worker))
            spread, local = best(3, partial(verify, *nats), verify)
            measured = f"{SMALL / spread:,.0f} and {SMALL / local:,.0f} runs a second"
            lines.append(Line(f"{name} against `verify --jobs 1`", measured, local / spread))
    return lines
