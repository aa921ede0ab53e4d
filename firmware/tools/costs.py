#!/usr/bin/env python3
"""Measures the builds of scripts/firmware-build, and holds them to the budgets and to the tables in docs/firmware.md."""

import argparse
import functools
import re
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILDS = ROOT / ".firmware"
MANUAL = ROOT / "docs/firmware.md"
START, END = "<!-- Made by firmware/tools/costs.py --write -->\n", "<!-- End of what is made -->"

FLASH_BUDGET, RAM_BUDGET, CHANNEL_FLASH_BUDGET = 8192, 512, 8192
# A toolchain's point release may move a figure this far before the manual counts as wrong.
TOLERANCE = 0.05
# What newlib's memmove, memset, memcmp and strlen push at most.
STRING_FUNCTION_FRAME = 16
TIMEOUT_S = 600
OPERATIONS = ["generate", "sign", "verify"]
BOARDS = {"cortex-m3": ("Cortex-M3", "arm-none-eabi-", "instructions"), "atmega2560": ("ATmega2560", "avr-", "cycles")}
LIBRARIES = {"bearssl": "BearSSL, P-256", "sodium": "libsodium, Ed25519", "psa": "Mbed TLS (PSA), P-256"}
ROWS = [("cortex-m3", "bearssl"), ("cortex-m3", "sodium"), ("cortex-m3", "psa"), ("atmega2560", "bearssl")]
# By image: the row's name, and Roost's own code.
PARTS = {
    "oscore": ("EDHOC and OSCORE", "libroost_oscore.a"),
    "radio": ("The radio link", "CMakeFiles/roost_link.dir/src/link/*.obj"),
}
PAPERS = [
    "| *CC2538 (Cortex-M3)* [1] | micro-ecc, P-256, fast | 6,605 | | | | 0.489 s | 0.537 s | 0.595 s |",
    "| *CC2538 (Cortex-M3)* [1] | TweetNaCl, Ed25519 | 6,776 | | | | 3.518 s | 3.532 s | 7.047 s |",
    "| *STM32F091 (Cortex-M0, 48 MHz)* [2] | Mbed TLS, P-256 | | | | | | 0.459 s | |",
    "| *ATmega2560* [2] | NaCl, Ed25519 | 17 to 29 kB | | | | | 23.2 M cycles | |",
    "| *ATmega2560* [2] | Relic, sect233k1, fast | 29 kB | 3,675 | | | | 1.736 s (27.8 M cycles) | |",
]


def sizes(board: str, pattern: str) -> tuple[int, int]:
    """Flash and static RAM."""
    files = sorted((BUILDS / board).glob(pattern))
    listing = subprocess.check_output([BOARDS[board][1] + "size", "--totals", *files], text=True)
    text, data, bss = map(int, listing.splitlines()[-1].split()[:3])
    return text + data, data + bss


def run(board: str, library: str, expected: list[str]) -> dict[str, int]:
    figures: dict[str, int] = {}
    with tempfile.TemporaryDirectory() as state:
        command = [sys.executable, str(Path(__file__).with_name("emulate.py")), board, "--count", "--state", state]
        command += ["--image", str(BUILDS / board / f"costs-{library}.elf")]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as emulator:
            assert emulator.stdout
            watchdog = threading.Timer(TIMEOUT_S, emulator.terminate)
            watchdog.start()
            for line in emulator.stdout:
                if match := re.fullmatch(r"(\w+) (\d+)\n", line):
                    figures[match[1]] = max(int(match[2]), figures.get(match[1], 0))
                if "node" in figures:
                    break
            watchdog.cancel()
            emulator.terminate()
    if figures.keys() != {*expected, "stack", "heap", "node"}:
        sys.exit(f"{board} with {library} gave only {figures}")
    return figures


def deepest_stack() -> int:
    """Over every path in GCC's call graph, up to where a path leaves for the board or the cryptography."""
    graph = "".join(file.read_text() for file in (BUILDS / "cortex-m3/CMakeFiles/roost.dir").rglob("*.ci"))
    frames = {
        name: int(size) for name, size in re.findall(r'title: "([^"]+)" label: "[^"]*?(\d+) bytes \(static', graph)
    }
    calls = re.findall(r'sourcename: "([^"]+)" targetname: "([^"]+)"', graph)
    assert "roost_poll" in frames and "(dynamic" not in graph

    @functools.cache
    def depth(function: str) -> int:
        if function not in frames:
            assert function == "__indirect_call" or function.startswith(("mem", "str")), function
            return 0 if function == "__indirect_call" else STRING_FUNCTION_FRAME
        return frames[function] + max((depth(callee) for caller, callee in calls if caller == function), default=0)

    return max(map(depth, frames))


def optional_parts() -> list[str]:
    if (flash := sizes("cortex-m3", "libroost_oscore.a")[0]) > CHANNEL_FLASH_BUDGET:
        sys.exit(f"over budget: {flash} bytes of flash for the channel")
    columns = "Roost's flash | Cryptography's flash | State | Peak stack | Whole example's flash"
    lines = [f"| Added on the Cortex-M3 | {columns} | A handshake | A reading |", "|---" * 8 + "|"]
    for image, (name, code) in PARTS.items():
        figures = run("cortex-m3", image, [*OPERATIONS, "setup", "protect", "state", *["rsa"] * (image == "radio")])
        flash, static_ram = sizes("cortex-m3", code)
        assert static_ram == 0
        library = sizes("cortex-m3", f"alone-{image}.elf")[0] - sizes("cortex-m3", "alone-bearssl.elf")[0]
        cells = [flash, library, figures["state"], figures["stack"], sizes("cortex-m3", f"node-{image}.elf")[0]]
        rsa = f"; {figures['rsa'] / 1e6:.1f} M with RSA" if "rsa" in figures else ""
        work = f"{figures['setup'] / 1e6:.1f} M instructions{rsa} | {figures['protect'] / 1e3:.0f} k instructions"
        lines.append(f"| {name} | {' | '.join(f'{cell:,}' for cell in cells)} | {work} |")
    return lines


def make_tables() -> str:
    measured = {row: run(*row, OPERATIONS) for row in ROWS}
    flash, static_ram = sizes("cortex-m3", "libroost.a")
    node, stack = measured["cortex-m3", "bearssl"]["node"], deepest_stack()
    if flash > FLASH_BUDGET or static_ram > 0 or node + stack > RAM_BUDGET:
        sys.exit(f"over budget: {flash} bytes of flash; RAM: {static_ram} static, {node} node, {stack} stack")
    avr_flash, _ = sizes("atmega2560", "libroost.a")
    linked, avr_linked = (sizes(board, "alone-roost.elf")[0] for board in BOARDS)
    lines = [
        "| Roost alone, in bytes | Cortex-M3 | Its budget | ATmega2560 |",
        "|---|---|---|---|",
        f"| Flash, every function | {flash:,} | {FLASH_BUDGET:,} | {avr_flash:,} |",
        f"| With the C library's string functions and the compiler's helpers | {linked:,} | | {avr_linked:,} |",
        f"| The node's state | {node} | | {measured['atmega2560', 'bearssl']['node']} |",
        f"| State and deepest stack | {node + stack} | {RAM_BUDGET} | |",
        "",
        "| Board | Library | Its flash | Peak stack | Other RAM | Whole example's flash | Make a key | Sign | Verify |",
        "|---|---|---|---|---|---|---|---|---|",
    ]
    for (board, library), figures in measured.items():
        name, _, unit = BOARDS[board]
        library_flash, library_ram = sizes(board, f"alone-{library}.elf")
        cells = [library_flash, figures["stack"], library_ram + figures["heap"], sizes(board, f"node-{library}.elf")[0]]
        row = [name, LIBRARIES[library], *(f"{cell:,}" for cell in cells)]
        row += [f"{figures[operation] / 1e6:.1f} M {unit}" for operation in OPERATIONS]
        lines.append(f"| {' | '.join(row)} |")
    return "\n".join([*lines, *PAPERS, "", *optional_parts(), ""])


def agree(first: str, second: str) -> bool:
    number = re.compile(r"\d[\d,]*(?:\.\d+)?")
    values = ([float(text.replace(",", "")) for text in number.findall(table)] for table in (first, second))
    return number.sub("", first) == number.sub("", second) and all(
        abs(one - other) <= TOLERANCE * one + 0.11 for one, other in zip(*values, strict=True)
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--write", action="store_true", help="put the new figures into the manual")
    write = parser.parse_args().write
    tables = make_tables()
    print(tables)
    before, rest = MANUAL.read_text().split(START)
    documented, after = rest.split(END)
    if write:
        MANUAL.write_text(before + START + tables + END + after)
    elif not agree(tables, documented):
        sys.exit("docs/firmware.md has other figures; run firmware/tools/costs.py --write")


if __name__ == "__main__":
    main()
