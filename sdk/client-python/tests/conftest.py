"""The tests run against the binary that REPRISE names, with both the blocking and the async client."""

import asyncio
import inspect
import json
import os
import subprocess
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack
from typing import Any, cast

import pytest
from helpers import KEY, Connect
from proxy import Proxy

from reprise_client import AsyncClient, Client

os.environ["no_proxy"] = "127.0.0.1"


@pytest.fixture(scope="session")
def url(tmp_path_factory: pytest.TempPathFactory) -> Iterator[str]:
    folder = tmp_path_factory.mktemp("service")
    command = [os.environ["REPRISE"], "serve", "--listen", "127.0.0.1:0", "--json"]
    command += ["--log-level", "error", "--journal", "journal", "--head-file", "head"]
    environment = {**os.environ, "REPRISE_TOKEN": KEY}
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.PIPE) as service:
        assert service.stdout
        yield json.loads(service.stdout.readline())["url"]
        service.terminate()


@pytest.fixture(scope="session")
def admin(url: str) -> Iterator[Client]:
    """A client that goes past the proxy."""
    with Client(url, KEY) as client:
        yield client


@pytest.fixture
def proxy(url: str) -> Iterator[Proxy]:
    with Proxy(url) as proxy:
        yield proxy


class Blocking:
    """Gives an `AsyncClient` the methods of a `Client`, so that each test covers both."""

    def __init__(self, client: AsyncClient, runner: asyncio.Runner) -> None:
        self._client = client
        self._runner = runner

    def __getattr__(self, name: str) -> Any:
        async def collect(items: AsyncIterator[object]) -> list[object]:
            return [item async for item in items]

        def method(*arguments: object, **named: object) -> object:
            result = getattr(self._client, name)(*arguments, **named)
            if isinstance(result, AsyncClient):
                return Blocking(result, self._runner)
            return self._runner.run(collect(result) if inspect.isasyncgen(result) else result)

        return method


@pytest.fixture(params=["blocking", "async"])
def connect(request: pytest.FixtureRequest, proxy: Proxy) -> Iterator[Connect]:
    """Makes clients, which by default go through the proxy with the admin's key."""
    with ExitStack() as stack:
        runner = stack.enter_context(asyncio.Runner())

        def connect(url: str = proxy.url, token: str = KEY, **options: Any) -> Client:
            if request.param == "blocking":
                return stack.enter_context(Client(url, token, **options))
            client = AsyncClient(url, token, **options)
            stack.callback(lambda: runner.run(client.aclose()))
            return cast(Client, Blocking(client, runner))

        yield connect


@pytest.fixture
def client(connect: Connect) -> Client:
    return connect()
