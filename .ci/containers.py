"""Starts the Compose file's containers as plain processes on loopback, and loses the leader.

Each has the command, variables and health check that the Dockerfile and the Compose file give it.
Only paths and addresses are changed.

Usage: containers.py PATH_OF_REPRISE COMPOSE_AS_JSON
"""

import contextlib
import json
import re
import socket
import subprocess
import sys
import tempfile
import time
import urllib.request
from pathlib import Path

REPRISE = sys.argv[1]
COMPOSE = json.loads(Path(sys.argv[2]).read_text())
DOCKERFILE = (Path(__file__).parent.parent / "Dockerfile").read_text()
SERVICES = ["one", "two"]


def instruction(pattern):
    """The JSON array that ends a line of the Dockerfile."""
    return json.loads(re.search(rf"^{pattern} (\[.*\])$", DOCKERFILE, re.MULTILINE)[1])


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as server:
        return server.getsockname()[1]


PORTS = {name: free_port() for name in [*SERVICES, "nats"]}


def localize(text, name):
    """Turns a container's volumes and addresses into this machine's."""
    for volume in COMPOSE["services"][name]["volumes"]:
        folder = WORK / volume["source"]
        folder.mkdir(mode=0o700, exist_ok=True)
        text = text.replace(volume["target"], str(folder))
    text = text.replace("//nats:4222", f"//127.0.0.1:{PORTS['nats']}")
    text = re.sub(r"0\.0\.0\.0:\d+", f"127.0.0.1:{PORTS[name]}", text)
    return text.replace("127.0.0.1/7377", f"127.0.0.1/{PORTS[name]}")


def spawn(command, variables=None):
    process = CLEANUP.enter_context(subprocess.Popen(command, env=variables, cwd=WORK))
    CLEANUP.callback(process.kill)
    return process


def start_nats():
    config = localize(COMPOSE["configs"]["nats"]["content"], "nats")
    # Debian 12's server is older than this setting.
    if "v2.9." in subprocess.check_output(["nats-server", "-v"], text=True):
        config = config.replace(", sync_interval: always", "")
    (WORK / "nats.conf").write_text(config)
    spawn(["nats-server", "--config", "nats.conf"])
    until("NATS", lambda: socket.create_connection(("127.0.0.1", PORTS["nats"])).close() or True)


def start(name):
    variables = dict(re.findall(r"^ENV (\w+)=(.*)$", DOCKERFILE, re.MULTILINE))
    variables |= COMPOSE["services"][name]["environment"]
    variables = {key: localize(value, name) for key, value in variables.items()}
    assert instruction("ENTRYPOINT") == ["reprise"]
    return spawn([REPRISE, *instruction("CMD")], variables)


def is_healthy(name):
    command = [localize(word, name) for word in instruction("HEALTHCHECK .* CMD")]
    return subprocess.run(command, stderr=subprocess.DEVNULL, check=False).returncode == 0


def call(name, path, body=None):
    key = COMPOSE["services"][name]["environment"]["REPRISE_TOKEN"]
    request = urllib.request.Request(
        f"http://127.0.0.1:{PORTS[name]}{path}",
        data=body and json.dumps(body).encode(),
        headers={"Authorization": f"Bearer {key}"},
    )
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
    with opener.open(request, timeout=30) as answer:
        return answer.read().decode()


def until(what, attempt):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError):
            if result := attempt():
                return result
        time.sleep(0.2)
    sys.exit(f"gave up waiting for {what}")


with contextlib.ExitStack() as CLEANUP:
    WORK = Path(CLEANUP.enter_context(tempfile.TemporaryDirectory()))
    start_nats()
    assert not is_healthy("one")
    processes = {name: start(name) for name in SERVICES}
    until("both services", lambda: all(map(is_healthy, SERVICES)))
    [leader] = [name for name in SERVICES if "\nreprise_leader 1" in call(name, "/metrics")]
    [standby] = [name for name in SERVICES if name != leader]

    terms = {"ruleset": "xiangqi", "custody": "refereed", "players": ["ann", "bo"]}
    run = json.loads(call(standby, "/v1/runs", terms))["run"]
    processes[leader].kill()
    processes[leader].wait()
    found = until("the standby to lead", lambda: call(standby, f"/v1/runs/{run}"))
    assert json.loads(found)["status"] == "open", found
    start(leader)
    until("the old leader to follow", lambda: is_healthy(leader))
