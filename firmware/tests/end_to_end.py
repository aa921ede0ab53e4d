"""Every port against the real gateway. The scenarios mostly wait, so they run side by side."""

import functools
import hashlib
import sys
import tempfile
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from rig import BUILDS, NON_CONFIRMABLE, RESET, ROOT, Gateway, Network, Program, eventually, message_type, serve

# Under the examples' 16 readings between confirmable ones, so that losing those puts a node out of the window.
WINDOW = 12
RESERVATION = 1024
BAD_REQUEST = 0x80
ZEP_HEADER, SECURED_DATA, LEVEL_AT, ENC_MIC_32 = 32, 0x49, 9, 5
ACCEPTED, UNVERIFIED, HANDED_OVER = (f"status {status} " for status in (19, 17, 24))


def example(board: str, library: str, folder: Path, network: Network) -> Program:
    program = "roost-node-oscore" if library == "oscore" else "roost-node"
    command: list[object] = [BUILDS / "host" / program, f"coap://localhost:{network.port}", folder / "state"]
    if board != "posix":
        command = [sys.executable, ROOT / "firmware/tools/emulate.py", board, "--port", network.port]
        command += ["--image", BUILDS / board / f"node-{library}.elf", "--state", folder]
    return Program(command, folder / f"boot-{len(list(folder.glob('*.log')))}.log")


def probe(library: str, state: Path, network: Network, *options: str, max_datagram: int = 0) -> Program:
    command = [BUILDS / "host/tests/probe_node", library, f"coap://127.0.0.1:{network.port}", state, max_datagram]
    return Program([*command, *options], state.with_suffix(".log"))


def enroll(gateway: Gateway, node: Program) -> str:
    identity = node.identity()
    gateway.call("/devices", {"identity": identity})
    node.expect("paired")
    for reading in gateway.readings(identity, count=2):
        assert [(record["n"], record["u"], record["v"]) for record in reading["records"]] == [("temp", "Cel", 21.5)]
    return identity


def enrolls_and_publishes(board: str, library: str, gateway: Gateway, folder: Path) -> None:
    network = Network(gateway)
    with example(board, library, folder, network) as node:
        enroll(gateway, node)
    assert any(message_type(datagram) == NON_CONFIRMABLE and b"\xb1s" in datagram[:6] for datagram in network.up)


def survives_a_reboot_a_reset_and_loss_and_obeys(board: str, library: str, gateway: Gateway, folder: Path) -> None:
    network = Network(gateway)
    with example(board, library, folder, network) as node:
        node.expect("refused 403")
        assert gateway.call(f"/devices/{node.identity()}")["state"] == "pending"
        identity = enroll(gateway, node)

        network.loses = lambda datagram, _: message_type(datagram) == NON_CONFIRMABLE
        eventually("a Reset", lambda: any(message_type(datagram) == RESET for datagram in network.down))
        network.loses = lambda *_: False
        node.expect(r"refused 0\npaired")
        gateway.readings(identity, above=gateway.last_number(identity), count=3)

    # Three of every ten in each direction, counted from here, so that both lose their first.
    network = Network(gateway)
    network.loses = lambda _, earlier: earlier % 10 in (0, 4, 7)
    with example(board, library, folder, network) as node:
        assert node.identity() == identity
        gateway.readings(identity, above=RESERVATION, count=3)
        assert gateway.command(identity, {"name": "valve", "value": 40})["state"] == "done"
        gateway.readings(identity, above=gateway.last_number(identity), count=3)
        assert node.output().count("valve 40\n") == 1
    assert network.lost_up >= 0.27 * len(network.up) and network.lost_down >= 0.27 * len(network.down)


def keeps_secrets_through_a_revocation_a_reboot_and_loss(
    board: str, library: str, gateway: Gateway, folder: Path
) -> None:
    first = Network(gateway)
    with example(board, library, folder, first) as node:
        node.expect("refused 400")
        assert gateway.call(f"/devices/{node.identity()}")["state"] == "pending"
        identity = enroll(gateway, node)
        assert {reading["protection"] for reading in gateway.readings(identity)} == {"oscore"}

        gateway.call(f"/devices/{identity}/revoke", {})
        node.expect(r"(?s)paired.*refused 401\n")
        gateway.call("/devices", {"identity": identity})
        node.expect(r"(?s)refused 401.*secured\npaired")
        gateway.readings(identity, count=len(gateway.readings(identity)) + 2)

    second = Network(gateway)
    second.loses = lambda _, earlier: earlier % 10 in (0, 4, 7)
    with example(board, library, folder, second) as node:
        node.expect("secured\npaired")
        assert gateway.command(identity, {"name": "valve", "value": 40})["state"] == "done"
        gateway.readings(identity, count=len(gateway.readings(identity)) + 2)
        assert node.output().count("valve 40\n") == 1
    # EDHOC's errors are in the clear, and what they say is the gateway's choice.
    heard = [datagram for datagram in [*first.up, *first.down, *second.up, *second.down] if datagram[1] != BAD_REQUEST]
    secrets = [b"temperature", b"cCel\x02", b"valve", identity.encode(), bytes.fromhex(identity)]
    leaks = [datagram for datagram in heard if any(secret in datagram for secret in secrets)]
    assert not leaks, leaks


def blocks_pass_through_the_channel_signed_or_bare(gateway: Gateway, folder: Path) -> None:
    for library, options, protection in [("bearssl", ["sign="], "signature"), ("psa", [], "oscore")]:
        network = Network(gateway)
        trust = f"gateway={gateway.p256}"
        with probe(library, folder / library, network, "oscore=", trust, *options, max_datagram=112) as node:
            gateway.call("/devices", {"identity": node.identity()})
            node.expect(ACCEPTED)
            [reading] = gateway.readings(node.identity())
        assert max(map(len, network.up)) <= 112 and UNVERIFIED not in node.output()
        assert reading["protection"] == protection and len(reading["records"]) == 5


def negotiates_a_link_and_keeps_it_through_a_reboot(board: str, library: str, gateway: Gateway, folder: Path) -> None:
    network = Network(gateway, radio=True)
    with example(board, library, folder, network) as node:
        node.expect("link refused")
        identity = node.identity()
        assert gateway.call(f"/devices/{identity}")["state"] == "pending"
        gateway.call("/devices", {"identity": identity})
        node.expect("linked\npaired")
        readings = gateway.readings(identity, count=40)
    assert [(record["n"], record["v"]) for record in readings[-1]["records"]] == [("temp", 21.5)]
    assert readings[-1]["protection"] == "signature"
    secured = [datagram[ZEP_HEADER:] for datagram in network.up if datagram[ZEP_HEADER] == SECURED_DATA]
    assert {frame[LEVEL_AT] for frame in secured} == {ENC_MIC_32} and max(map(len, secured)) <= 127
    # Only if most readings took one frame each are there this few, the registration's included.
    assert len(secured) < 2 * len(gateway.readings(identity))

    network = Network(gateway, radio=True)
    with example(board, library, folder, network) as node:
        gateway.readings(identity, above=gateway.last_number(identity) + RESERVATION // 2)
        assert gateway.command(identity, {"name": "valve", "value": 40})["state"] == "done"
    assert {datagram[ZEP_HEADER] for datagram in network.up} == {SECURED_DATA}


def every_level_and_exchange_of_the_link_carries_a_pack(gateway: Gateway, folder: Path) -> None:
    for bit, level in enumerate([0, 4, 1, 5, 2, 6, 3, 7]):
        library, exchange = ["bearssl", "sodium", "psa"][bit % 3], 1 + bit % 2
        network = Network(gateway, radio=True)
        options = [f"radio={1 << bit:02x}{exchange:02x}", *["other=6c6f742037"] * (bit > 5)]
        with probe(library, folder / str(level), network, *options, "label=") as node:
            node.process.wait()
            gateway.call("/devices", {"identity": node.identity()})
        with probe(library, folder / str(level), network, *options) as node:
            node.expect(ACCEPTED)
            assert len(gateway.readings(node.identity())[0]["records"]) == 5
        secured = {datagram[ZEP_HEADER + LEVEL_AT] for datagram in network.up if datagram[ZEP_HEADER] == SECURED_DATA}
        assert secured == {level} - {0} and UNVERIFIED not in node.output()


def a_kit_registers_in_blocks_and_sends_every_kind_of_value(gateway: Gateway, folder: Path) -> None:
    libraries = ["bearssl", "sodium", "psa"]
    network = Network(gateway)
    keys = []
    for member in range(64):
        with probe(libraries[member % 3], folder / str(member), network, "label=") as node:
            node.process.wait()
            keys.append(bytes.fromhex(node.expect(r"key (\w+)\n")[1]))
    gateway.call("/kits", {"identity": hashlib.sha256(b"".join(sorted(keys))).hexdigest()[:32]})
    for member, limit in enumerate([1152, 200, 96]):
        network = Network(gateway)
        started = time.time()
        kit = f"kit={b''.join(keys).hex()}"
        with probe(libraries[member], folder / str(member), network, kit, max_datagram=limit) as node:
            node.expect(ACCEPTED)
            [reading] = gateway.readings(node.identity())
        assert max(map(len, network.up)) <= limit and UNVERIFIED not in node.output()
        assert reading["topic"].endswith("/all/kinds")
        assert all(started - 120 <= record.pop("t") <= time.time() + 120 for record in reading["records"])
        assert reading["records"] == [
            {"n": "all/kinds", "u": "Cel", "v": 21.5},
            {"n": "count", "v": -70000},
            {"n": "battery", "u": "V", "v": 3.301},
            {"n": "open", "vb": True},
            {"n": "room", "vs": 'Kü"che'},
        ], reading


def a_node_given_another_gateways_identity_still_publishes(gateway: Gateway, folder: Path) -> None:
    with probe("sodium", folder / "node", Network(gateway), f"gateway={gateway.p256}", "other=6c6f742037") as node:
        gateway.call("/devices", {"identity": node.identity()})
        node.expect(f"(?s){UNVERIFIED}.*{ACCEPTED}")
        gateway.readings(node.identity())


def a_node_reports_a_failure_and_follows_a_handover(gateway: Gateway, folder: Path) -> None:
    new_way = Network(gateway)
    with probe("psa", folder / "node", Network(gateway), f"gateway={gateway.p256}") as node:
        identity = node.identity()
        gateway.call("/devices", {"identity": identity})
        command = gateway.command(identity, {"name": "heat", "value": 0.1})
        assert (command["state"], command["result"]) == ("failed", "jammed")
        node.expect("command heat 0.1\n")
        handover: dict[str, object] = {"gatewayIdentity": gateway.p256, "address": f"coap://localhost:{new_way.port}"}
        assert gateway.command(identity, handover, "handover")["state"] == "done"
        node.expect(f"(?s){HANDED_OVER}.*status 16 ")
        assert new_way.down


def the_posix_port_refuses_what_it_cannot_use(gateway: Gateway, folder: Path) -> None:
    def refusal(address: str, state: Path) -> str:
        with Program([BUILDS / "host/roost-node", address, state], folder / "refused.log") as node:
            return node.expect(r"cannot use .*: (.*)\n")[1]

    network = Network(gateway)
    address = f"coap://localhost:{network.port}"
    for bad in ["localhost", "coap://", "coap://localhost:0", "coap://localhost:65536", f"{address}/rd"]:
        assert refusal(bad, folder / "state") == "Invalid argument", bad
    notes = folder / "notes"
    notes.write_text("mine")
    assert refusal(address, notes) == "File exists" and notes.read_text() == "mine"
    with example("posix", "sodium", folder, network) as node:
        node.identity()
        assert (folder / "state").stat().st_mode & 0o777 == 0o600
        assert refusal(address, folder / "state") == "Resource temporarily unavailable"


Scenario = Callable[[Gateway, Path], None]
SCENARIOS: dict[str, Scenario] = {
    f"{board} with {library} {scenario.__name__}": functools.partial(scenario, board, library)
    for board, library, scenario in [
        ("atmega2560", "bearssl", enrolls_and_publishes),
        ("cortex-m3", "bearssl", survives_a_reboot_a_reset_and_loss_and_obeys),
        ("posix", "sodium", survives_a_reboot_a_reset_and_loss_and_obeys),
        ("cortex-m3", "oscore", keeps_secrets_through_a_revocation_a_reboot_and_loss),
        ("posix", "oscore", keeps_secrets_through_a_revocation_a_reboot_and_loss),
        ("cortex-m3", "radio", negotiates_a_link_and_keeps_it_through_a_reboot),
        ("cortex-m3", "sodium", enrolls_and_publishes),
        ("cortex-m3", "psa", enrolls_and_publishes),
    ]
} | {
    scenario.__name__: scenario
    for scenario in [
        blocks_pass_through_the_channel_signed_or_bare,
        every_level_and_exchange_of_the_link_carries_a_pack,
        a_kit_registers_in_blocks_and_sends_every_kind_of_value,
        a_node_given_another_gateways_identity_still_publishes,
        a_node_reports_a_failure_and_follows_a_handover,
        the_posix_port_refuses_what_it_cannot_use,
    ]
}


def passes(gateway: Gateway, name: str) -> bool:
    started = time.monotonic()
    with tempfile.TemporaryDirectory() as folder:
        try:
            SCENARIOS[name](gateway, Path(folder))
        except (AssertionError, OSError):
            logs = "".join(
                f"--- {log.name}\n{log.read_text()[-1000:]}" for log in sorted(Path(folder).glob("*.log"))[:4]
            )
            print(f"FAILED {name}\n{traceback.format_exc()}{logs}", flush=True)
            return False
    print(f"passed {name.replace('_', ' ')} ({time.monotonic() - started:.0f} s)", flush=True)
    return True


def main() -> int:
    """Any arguments choose the scenarios whose names hold one of them."""
    chosen = [name for name in SCENARIOS if any(word in name for word in sys.argv[1:] or [""])]
    with (
        tempfile.TemporaryDirectory() as folder,
        serve(Path(folder), "--challenge", "--window", str(WINDOW), "--radio-min-level", "none") as gateway,
        ThreadPoolExecutor(len(SCENARIOS)) as pool,
    ):
        return 0 if chosen and all(list(pool.map(functools.partial(passes, gateway), chosen))) else 1


if __name__ == "__main__":
    sys.exit(main())
