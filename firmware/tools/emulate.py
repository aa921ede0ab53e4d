#!/usr/bin/env python3
"""Runs a node in an emulator, and bridges its second serial port to a gateway on this machine."""

import argparse
import contextlib
import selectors
import signal
import socket
import subprocess
import sys
from pathlib import Path

BUILDS = Path(__file__).resolve().parents[2] / ".firmware"
END, ESCAPE = b"\xc0", b"\xdb"
ESCAPED_END, ESCAPED_ESCAPE = b"\xdb\xdc", b"\xdb\xdd"
STORAGE_SIZE = {"cortex-m3": 8192, "atmega2560": 4096}
LONGEST_DATAGRAM = 2048


def emulator(board: str, image: Path, link: int, count: bool) -> list[str]:
    if board == "atmega2560":
        return [str(BUILDS / "host/simulate-avr"), str(image), "storage.bin", str(link)]
    return [
        *["qemu-system-arm", "-M", "mps2-an385", "-nic", "none", "-display", "none", "-monitor", "none"],
        *["-semihosting", "-kernel", str(image), "-serial", "file:/dev/stdout"],
        *["-chardev", f"socket,id=link,fd={link}", "-serial", "chardev:link"],
        *(["-icount", "shift=0"] if count else []),
    ]


def bridge(serial: socket.socket, gateway: socket.socket) -> None:
    """Turns SLIP frames (RFC 1055) into datagrams and back, until the emulator ends."""
    selector = selectors.DefaultSelector()
    selector.register(serial, selectors.EVENT_READ)
    selector.register(gateway, selectors.EVENT_READ)
    pending = b""
    while True:
        for key, _ in selector.select():
            # To the node, a gateway that is not there yet is only silence.
            with contextlib.suppress(ConnectionRefusedError):
                if key.fileobj is gateway:
                    datagram = gateway.recv(LONGEST_DATAGRAM)
                    serial.sendall(END + datagram.replace(ESCAPE, ESCAPED_ESCAPE).replace(END, ESCAPED_END) + END)
                    continue
                received = serial.recv(LONGEST_DATAGRAM)
                if not received:
                    return
                *frames, pending = (pending + received).split(END)
                pending = pending[: 2 * LONGEST_DATAGRAM]
                for frame in filter(None, frames):
                    gateway.send(frame.replace(ESCAPED_END, END).replace(ESCAPED_ESCAPE, ESCAPE))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("board", choices=["cortex-m3", "atmega2560"])
    parser.add_argument("--image", type=Path, help="by default the board's example with BearSSL")
    parser.add_argument("--state", type=Path, help="a folder for the node's storage; by default under .firmware")
    parser.add_argument("--port", type=int, default=5683, help="the gateway's CoAP or radio port on 127.0.0.1")
    parser.add_argument("--count", action="store_true", help="let QEMU's clock count instructions")
    arguments = parser.parse_args()
    image = (arguments.image or BUILDS / arguments.board / "node-bearssl.elf").resolve()
    if not image.is_file():
        parser.error(f"{image} is missing; scripts/firmware-build makes the examples")
    state = arguments.state or BUILDS / "state" / image.parent.name / image.stem
    state.mkdir(mode=0o700, parents=True, exist_ok=True)
    if not (state / "storage.bin").exists():
        (state / "storage.bin").write_bytes(b"\xff" * STORAGE_SIZE[arguments.board])

    for stop in signal.SIGINT, signal.SIGTERM:
        signal.signal(stop, lambda *_: sys.exit(0))
    serial, far_end = socket.socketpair()
    gateway = socket.socket(type=socket.SOCK_DGRAM)
    gateway.connect(("127.0.0.1", arguments.port))
    command = emulator(arguments.board, image, far_end.fileno(), arguments.count)
    with subprocess.Popen(command, cwd=state, stdin=subprocess.DEVNULL, pass_fds=[far_end.fileno()]) as process:
        try:
            far_end.close()
            bridge(serial, gateway)
        finally:
            process.kill()
    sys.exit("the emulator has stopped")


if __name__ == "__main__":
    main()
