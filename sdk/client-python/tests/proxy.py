"""A proxy on loopback that serves the service under a path prefix, and fails as it is told."""

import json
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, field
from email.message import Message
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread
from time import monotonic, sleep
from typing import Literal, NamedTuple, Self, TypeAlias

PREFIX = "/games/reprise"


@dataclass
class Answer:
    """An answer of the proxy's own. The service never gets the request."""

    status: int
    body: bytes = b"<html>"
    headers: dict[str, str] = field(default_factory=dict)


def problem(status: int, code: str, retry_after: str = "0") -> Answer:
    body = json.dumps({"status": status, "code": code, "detail": "from the proxy"}).encode()
    headers = {"Content-Type": "application/problem+json", "Retry-After": retry_after}
    return Answer(status, body, headers)


# With each of the words, the service carries the request out, and its answer goes astray.
Fault: TypeAlias = Answer | Literal["drop", "cut", "hang", "trickle"]


class Request(NamedTuple):
    path: str
    headers: Message
    body: bytes
    time: float


class Proxy(ThreadingHTTPServer):
    def __init__(self, service_url: str) -> None:
        super().__init__(("127.0.0.1", 0), Handler)
        self.service = service_url.removeprefix("http://")
        self.url = f"http://127.0.0.1:{self.server_port}{PREFIX}/"
        # Each request takes the first of these, until none is left.
        self.faults: list[Fault] = []
        self.requests: list[Request] = []
        self.after_service: Callable[[], object] = lambda: None

    def __enter__(self) -> Self:
        Thread(target=self.serve_forever, args=[0.01]).start()
        return self

    def __exit__(self, *_: object) -> None:
        self.shutdown()
        self.server_close()


class Handler(BaseHTTPRequestHandler):
    server: Proxy

    def answer(self) -> None:
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(Request(self.path, self.headers, body, monotonic()))
        fault = self.server.faults.pop(0) if self.server.faults else None
        answer = fault if isinstance(fault, Answer) else self.ask_service(body)
        if fault == "hang":
            self.rfile.read()
        if fault in ("hang", "drop"):
            return
        self.send_response(answer.status)
        for name, value in {**answer.headers, "Content-Length": str(len(answer.body))}.items():
            self.send_header(name, value)
        self.end_headers()
        if fault == "trickle":
            with suppress(ConnectionError):
                for byte in answer.body:
                    self.wfile.write(bytes([byte]))
                    sleep(0.05)
        else:
            self.wfile.write(answer.body[:-5] if fault == "cut" else answer.body)

    do_GET = do_POST = do_DELETE = answer

    def ask_service(self, body: bytes) -> Answer:
        assert self.path.startswith(f"{PREFIX}/")
        with closing(HTTPConnection(self.server.service)) as service:
            path = self.path.removeprefix(PREFIX)
            service.request(self.command, path, body, dict(self.headers.items()))
            response = service.getresponse()
            names = ["Content-Type", "Content-Encoding", "Retry-After"]
            headers = {name: response.headers[name] for name in names if name in response.headers}
            answer = Answer(response.status, response.read(), headers)
        self.server.after_service()
        return answer

    def log_message(self, format: str, *arguments: object) -> None:
        pass
