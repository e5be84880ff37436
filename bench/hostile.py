"""The hostile client of the fairness benchmark. It ignores `Retry-After`, and comes back if dropped."""

import asyncio
import os
import re
import resource
import socket
import time
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from served import HOST

STATUS_LINE = re.compile(rb"HTTP/1\.1 (\d{3})")
STATUS_BYTES = len("HTTP/1.1 200")
RECONNECT_SECONDS = 1


@dataclass(frozen=True)
class Behaviour:
    """What the client does on each of its connections."""

    name: str
    connections: int
    request: bytes
    # How many copies of the request it sends before it waits for their answers.
    pipelined: int = 1
    # The seconds between an answer and the next request. With None, it sends no other request.
    pause: float | None = None
    # If false, it takes only an answer's status, and leaves the rest with the service.
    reads: bool = True
    # The seconds after which it closes every connection. With None, it outlasts the service.
    leaves_after: float | None = None


async def converse(behaviour: Behaviour, connection: socket.socket, got: Counter[str]) -> None:
    """Returns when the service closes the connection."""
    loop = asyncio.get_running_loop()
    await loop.sock_sendall(connection, behaviour.request * behaviour.pipelined)
    awaited = behaviour.pipelined
    tail = b""
    while chunk := await loop.sock_recv(connection, 1 << 18 if behaviour.reads else STATUS_BYTES):
        text = tail + chunk
        # A status line may be split between two chunks.
        tail = text[1 - STATUS_BYTES :]
        statuses = STATUS_LINE.findall(text)
        got.update(map(bytes.decode, statuses))
        awaited -= len(statuses)
        if not behaviour.reads and statuses == [b"200"]:
            await loop.create_future()
        if awaited <= 0 and behaviour.pause is not None:
            await asyncio.sleep(behaviour.pause)
            await loop.sock_sendall(connection, behaviour.request * behaviour.pipelined)
            awaited = behaviour.pipelined


async def keep_connected(behaviour: Behaviour, port: int, got: Counter[str]) -> None:
    while True:
        with socket.socket() as connection:
            connection.setblocking(False)
            if not behaviour.reads:
                connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            try:
                await asyncio.get_running_loop().sock_connect(connection, (HOST, port))
                await converse(behaviour, connection, got)
                got["closed"] += 1
            except OSError:
                got["closed"] += 1
        await asyncio.sleep(RECONNECT_SECONDS)


def misuse_service(
    behaviour: Behaviour, port: int, service_pid: int, start: float, until: float
) -> Counter[str]:
    """Counts the statuses and closed connections from `start` to `until`, and goes on while the
    service's process exists."""
    # The client stands for another machine, so it should take only the CPU time that is spare.
    os.nice(10)
    _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))

    async def act() -> Counter[str]:
        got: Counter[str] = Counter()
        await asyncio.sleep(start - time.monotonic())
        connections = [
            asyncio.create_task(keep_connected(behaviour, port, got))
            for _ in range(behaviour.connections)
        ]
        await asyncio.sleep(behaviour.leaves_after or until - time.monotonic())
        counted = got.copy()
        while behaviour.leaves_after is None and Path(f"/proc/{service_pid}").exists():
            await asyncio.sleep(0.1)
        for task in connections:
            # Only an error ends a task, such as having too many open files.
            if task.done():
                raise task.exception() or AssertionError()
        return counted

    return asyncio.run(act())
