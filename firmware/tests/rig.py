"""A real gateway, node processes, and a network between them that can lose datagrams. All of it is on loopback."""

import contextlib
import json
import os
import re
import secrets
import selectors
import socket
import subprocess
import threading
import time
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self, TypeVar

ROOT = Path(__file__).resolve().parents[2]
BUILDS = ROOT / ".firmware"
LOOPBACK = "127.0.0.1"
# Only a failure waits this long.
PATIENCE_S = 300
NON_CONFIRMABLE, RESET = 1, 3

T = TypeVar("T")


def eventually(what: str, probe: Callable[[], T | None]) -> T:
    deadline = time.monotonic() + PATIENCE_S
    while not (result := probe()):
        if time.monotonic() > deadline:
            raise AssertionError(f"never saw {what}")
        time.sleep(0.25)
    return result


def message_type(datagram: bytes) -> int:
    return datagram[0] >> 4 & 3


class Program:
    def __init__(self, command: Sequence[object], log: Path, environment: dict[str, str] | None = None) -> None:
        self.log = log
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                [str(word) for word in command], stdout=output, stderr=output, env=environment
            )

    def output(self) -> str:
        return self.log.read_text(errors="replace")

    def expect(self, pattern: str) -> re.Match[str]:
        def search() -> re.Match[str] | None:
            ended = self.process.poll() is not None
            match = re.search(pattern, self.output())
            assert match or not ended, f"{self.log.name} ended without {pattern!r}"
            return match

        return eventually(f"{pattern!r} in {self.log.name}", search)

    def identity(self) -> str:
        return self.expect(r"identity ([0-9a-f]{32})")[1]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """No node handles the signal, so to a node this is a power cut."""
        self.process.terminate()
        self.process.wait()


class Gateway:
    def __init__(self, program: Program, token: str) -> None:
        self.token = token
        self.port = int(program.expect(r"coap://127.0.0.1:(\d+)")[1])
        self.radio_port = int(program.expect(r"ZEP on UDP port (\d+)")[1])
        self.url = program.expect(r"http://127.0.0.1:\d+")[0]
        self.ed25519 = program.expect(r"([0-9a-f]{32}) \(Ed25519")[1]
        self.p256 = program.expect(r"([0-9a-f]{32}) \(P-256")[1]

    def call(self, path: str, body: dict[str, object] | None = None) -> Any:
        request = urllib.request.Request(
            f"{self.url}/api/v1{path}",
            data=None if body is None else json.dumps(body).encode(),
            headers={"Authorization": f"Bearer {self.token}", "Content-Type": "application/json"},
        )
        opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with opener.open(request, timeout=PATIENCE_S) as response:
            return json.load(response)

    def readings(self, identity: str, above: int = 0, count: int = 1) -> list[Any]:
        """Waits until there are `count` readings with higher numbers, and returns all of those. Bare ones have none."""

        def probe() -> list[Any] | None:
            items: list[Any] = []
            cursor = ""
            while True:
                page = self.call(f"/devices/{identity}/readings?limit=1000{cursor}")
                items += [item for item in page["items"] if not above or (item["sequence"] or 0) > above]
                if not page["next"] or not page["items"]:
                    return items if len(items) >= count else None
                cursor = f"&after={page['next']}"

        return eventually(f"{count} readings above number {above}", probe)

    def last_number(self, identity: str) -> int:
        return int(self.call(f"/devices/{identity}")["sequence"])

    def command(self, identity: str, body: dict[str, object], route: str = "commands") -> Any:
        """Queues a command, and returns it when it has a receipt."""
        path = f"/devices/{identity}/commands/{self.call(f'/devices/{identity}/{route}', body)['id']}"
        eventually(f"a receipt for {body}", lambda: self.call(path)["finishedAt"])
        return self.call(path)


@contextlib.contextmanager
def serve(folder: Path, *flags: str) -> Iterator[Gateway]:
    token = secrets.token_hex(24)
    environment = {name: value for name, value in os.environ.items() if not name.startswith("ROOST_")}
    environment |= {"ROOST_ADMIN_TOKEN": token, "JAVA_OPTS": "-XX:TieredStopAtLevel=1"}
    command = [ROOT / "roost", "serve", "--data", folder / "data", "--bind", LOOPBACK, *flags]
    environment |= {f"ROOST_{listener}_PORT": "0" for listener in ("COAP", "COAPS", "HTTP", "RADIO")}
    with Program(command, folder / "gateway.log", environment) as program:
        yield Gateway(program, token)


class Network:
    """Relays one node's datagrams. `loses` is given each one, and how many came before it in its direction."""

    def __init__(self, gateway: Gateway, radio: bool = False) -> None:
        self.loses: Callable[[bytes, int], bool] = lambda *_: False
        self.up: list[bytes] = []
        self.down: list[bytes] = []
        self.lost_up = self.lost_down = 0
        self._near = socket.socket(type=socket.SOCK_DGRAM)
        self._near.bind((LOOPBACK, 0))
        self._far = socket.socket(type=socket.SOCK_DGRAM)
        self._far.connect((LOOPBACK, gateway.radio_port if radio else gateway.port))
        self.port: int = self._near.getsockname()[1]
        threading.Thread(target=self._relay, daemon=True).start()

    def _relay(self) -> None:
        selector = selectors.DefaultSelector()
        selector.register(self._near, selectors.EVENT_READ)
        selector.register(self._far, selectors.EVENT_READ)
        node = (LOOPBACK, 0)
        while True:
            for key, _ in selector.select():
                if key.fileobj is self._near:
                    datagram, node = self._near.recvfrom(2048)
                    if self.loses(datagram, len(self.up)):
                        self.lost_up += 1
                    else:
                        self._far.send(datagram)
                    self.up.append(datagram)
                else:
                    datagram = self._far.recv(2048)
                    if self.loses(datagram, len(self.down)):
                        self.lost_down += 1
                    else:
                        self._near.sendto(datagram, node)
                    self.down.append(datagram)
