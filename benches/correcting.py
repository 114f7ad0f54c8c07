#!/usr/bin/env python3
"""Measure what a correction costs beside the commands that it plays again, and what a turn stores.

usage: benches/correcting.py [PROGRAM]      (default: target/release/woundbook)

Everything is played in memory, by one process for each length of campaign, so no disk comes into the ratio.
"""

import json
import os
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path

from growth import PARTY, PROGRAM, ROUND, TABLE, run

BACK = 200
MOST = 3.0


def played(count: int) -> list[str]:
    return list(islice(cycle(ROUND), count))


def seconds(process: "subprocess.Popen[bytes]", lines: list[str]) -> float:
    """Return how long the program takes to answer all of these lines, which must be few enough for a pipe."""
    assert process.stdin and process.stdout
    began = time.perf_counter()
    process.stdin.write("".join(f"{line}\n" for line in lines).encode())
    process.stdin.flush()
    replies = [process.stdout.readline() for _ in lines]
    taken = time.perf_counter() - began
    assert all(json.loads(reply)["ok"] for reply in replies), lines[0]
    return taken


def correction(length: int) -> bool:
    """Correct a hit so that every later hit on that creature, and every healing, comes out otherwise."""
    command = [str(PROGRAM), "run", "--json", "--seed", "1", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        seconds(process, [*TABLE, "set Ada,ogre1 max-hp=900000 hp=450000"])
        head = len(TABLE) + 1
        while head < length:
            seconds(process, played(BACK))
            head += BACK
        ratios = []
        for _ in range(21):
            commands = seconds(process, played(BACK))
            ratios.append(seconds(process, [f"correct {head + 1} hit Ada,ogre1 7 fire"]) / commands)
            head += BACK + 1
    ratio = statistics.median(ratios)
    print(f"  after {length:>7,} commands: {ratio:.2f}x  at most {MOST:g}x: {'holds' if ratio <= MOST else 'FAILS'}")
    return ratio <= MOST


def stored_by_a_turn(folder: Path, creatures: int) -> int:
    """Return the bytes of the largest entry in a whole round and the start of the next."""
    file = folder / f"crowd-{creatures}"
    run(file, [*PARTY, f"add ogre x{creatures - len(PARTY)}", "fight", *["next"] * (creatures + 1)])
    size = "length(line) + length(dice) + length(events) + length(orders) + length(changes)"
    with closing(sqlite3.connect(file)) as campaign:
        return int(campaign.execute(f"SELECT max({size}) FROM log WHERE line = 'next'").fetchone()[0])


def main() -> int:
    with tempfile.TemporaryDirectory() as name:
        os.environ["WOUNDBOOK_HOME"] = name
        print(f"Correcting an entry {BACK} commands back, beside those commands")
        results = [correction(length) for length in (1_000, 100_000)]
        few, many = (stored_by_a_turn(Path(name), creatures) for creatures in (50, 500))
    results.append(many <= 1.1 * few)
    print(f"A turn stores {few} bytes with 50 creatures and {many} with 500: {'holds' if results[-1] else 'FAILS'}")
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
