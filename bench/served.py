"""A `reprise serve` process, and a small HTTP client for it."""

import asyncio
import json
import os
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tools import Unmeasured, clean_environment

HOST = "127.0.0.1"
BACKEND_KEY = "the-key-of-a-benchmark"
# A request that takes longer than this many seconds has failed.
PATIENCE = 5
SETUP = {"faction": "order", "leader": "high_cleric"}


class Failed(Exception):
    """A request got no answer, or the wrong one."""


@dataclass(frozen=True)
class Service:
    process: subprocess.Popen[bytes]
    port: int

    def peak_megabytes(self) -> float:
        """The peak resident set so far. It is 0 once the process has ended."""
        lines = Path(f"/proc/{self.process.pid}/status").read_text().splitlines()
        return sum(int(line.split()[1]) for line in lines if line.startswith("VmHWM")) * 1024 / 1e6

    def cpu_seconds(self) -> float:
        """The time in user and kernel mode: fields 14 and 15 in proc_pid_stat(5)."""
        from_third = Path(f"/proc/{self.process.pid}/stat").read_text().rpartition(")")[2].split()
        return (int(from_third[11]) + int(from_third[12])) / os.sysconf("SC_CLK_TCK")

    def terminate(self, patience: float) -> float | None:
        """Sends SIGTERM, and gives the seconds until a successful exit, if one comes in time."""
        start = time.monotonic()
        self.process.terminate()
        try:
            status = self.process.wait(patience)
        except subprocess.TimeoutExpired:
            return None
        return time.monotonic() - start if status == 0 else None


@contextmanager
def serving(
    reprise: Path,
    journal: Path,
    *options: object,
    variables: Mapping[str, str] | None = None,
    under: Sequence[str] = (),
) -> Iterator[Service]:
    """`under` is a program that runs the service, such as valgrind."""
    serve = ["--journal", journal, "serve", "--listen", f"{HOST}:0", "--json", *options]
    command = [*under, *map(str, [reprise, *serve])]
    env = {**clean_environment(), "REPRISE_TOKEN": BACKEND_KEY, **(variables or {})}
    log = journal.with_suffix(".log")
    with (
        log.open("wb") as errors,
        subprocess.Popen(command, stdout=subprocess.PIPE, stderr=errors, env=env) as process,
    ):
        try:
            started = process.stdout.readline() if process.stdout else b""
            if not started:
                raise Unmeasured(f"the service did not start:\n{log.read_text()[-2000:]}")
            yield Service(process, int(json.loads(started)["url"].rpartition(":")[2]))
        finally:
            process.kill()


def request_head(method: str, path: str, token: str | None, length: int = 0) -> bytes:
    lines = [f"{method} {path} HTTP/1.1", f"host: {HOST}", f"content-length: {length}"]
    if token:
        lines.append(f"authorization: Bearer {token}")
    return "\r\n".join([*lines, "", ""]).encode()


class Client:
    """Sends one request at a time on one connection, and never retries."""

    def __init__(self, port: int, patience: float = PATIENCE) -> None:
        self.port = port
        self.patience = patience
        self.streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None

    def disconnect(self) -> None:
        """The next request opens a new connection."""
        if self.streams:
            self.streams[1].close()
        self.streams = None

    async def get(self, path: str, token: str | None) -> bytes:
        return await self.send(request_head("GET", path, token))

    async def post(self, path: str, token: str, *records: object) -> Any:
        """Sends a line of JSON for each record, and reads the answer as JSON."""
        body = "\n".join(map(json.dumps, records)).encode()
        return json.loads(await self.send(request_head("POST", path, token, len(body)) + body))

    async def open_run(self, player: str, custody: str, token: str = BACKEND_KEY) -> Any:
        """Opens an autobattler run."""
        run = {"ruleset": "autobattler", "custody": custody, "players": [player], "setup": SETUP}
        return await self.post("/v1/runs", token, run)

    async def send(self, request: bytes) -> bytes:
        try:
            async with asyncio.timeout(self.patience):
                self.streams = self.streams or await asyncio.open_connection(HOST, self.port)
                reader, writer = self.streams
                writer.write(request)
                head = (await reader.readuntil(b"\r\n\r\n")).decode()
                length = head.partition("content-length: ")[2].partition("\r")[0]
                body = await reader.readexactly(int(length))
        except (OSError, EOFError) as cause:
            self.disconnect()
            raise Failed("timeout" if isinstance(cause, TimeoutError) else "closed") from cause
        if "connection: close" in head:
            self.disconnect()
        status = head.split()[1]
        if not status.startswith("2"):
            raise Failed(status)
        return body
