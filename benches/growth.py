#!/usr/bin/env python3
"""Measure how the cost of a command grows with the campaign, and say whether each target holds.

usage: benches/growth.py [PROGRAM]      (default: target/release/woundbook)

The two sides of each ratio take turns within one run, and the medians are compared. The files go in a
temporary folder under target/, since /tmp is often memory, where a flush costs nothing.
"""

import os
import shutil
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from itertools import cycle, islice
from pathlib import Path

TARGET = Path(__file__).resolve().parent.parent / "target"
PROGRAM = Path(sys.argv[1]).resolve() if len(sys.argv) > 1 else TARGET / "release" / "woundbook"
# The long campaigns are played here, where a flush costs nothing, and measured on the disk.
MEMORY = Path("/dev/shm")
PARTY = [f"add {name} level=5 con=14 hp=60 ac=16" for name in ("Ada", "Bo", "Cy", "Di")]
TABLE = [*PARTY, "add ogre x4", "fight"]
ROUND = ["hit Ada 1d6+3 slashing", "next", "heal Ada 9", "hit ogre1 5 fire", "next", "heal ogre1 5"]

Measure = Callable[[], float]


def run(campaign: Path, lines: list[str]) -> float:
    """Return the seconds that the program takes to open the campaign, carry out the lines and close it."""
    command = [str(PROGRAM), "run", "--json", "--seed", "1", "--campaign", str(campaign), "-"]
    script = "\n".join(lines).encode()
    began = time.perf_counter()
    subprocess.run(command, input=script, stdout=subprocess.DEVNULL, check=True)
    return time.perf_counter() - began


def each(campaign: Path, lines: list[str], count: int) -> float:
    """Return the seconds for one of these lines, without opening and closing."""
    return (run(campaign, list(islice(cycle(lines), count))) - run(campaign, [])) / count


def bare_commit(path: Path, count: int) -> float:
    """Return the seconds for a commit of one row, with the journal and the flushes that a campaign has."""
    with closing(sqlite3.connect(path, isolation_level=None)) as file:
        file.executescript("PRAGMA journal_mode = delete; PRAGMA synchronous = extra; PRAGMA fullfsync = on")
        file.execute("CREATE TABLE IF NOT EXISTS log (id INTEGER PRIMARY KEY, line TEXT)")
        began = time.perf_counter()
        for _ in range(count):
            file.execute("INSERT INTO log (line) VALUES ('hit Ada 5')")
        return (time.perf_counter() - began) / count


def compare(title: str, base: Measure, grown: Measure, most: float, turns: int) -> bool:
    pairs = [(base(), grown()) for _ in range(turns)]
    small, large = (statistics.median(side) * 1000 for side in zip(*pairs, strict=True))
    holds: bool = large / small <= most
    verdict = "holds" if holds else "FAILS"
    print(f"  {title:<34}{small:8.3f} ms{large:9.3f} ms{large / small:7.2f}x  at most {most:g}x: {verdict}", flush=True)
    return holds


def long_campaigns(folder: Path) -> list[bool]:
    print("1,000 commands, and 100,000")
    files = [folder / "short", folder / "long"]
    for file, count in zip(files, (1_000, 100_000), strict=True):
        with tempfile.TemporaryDirectory(dir=MEMORY if MEMORY.is_dir() else folder) as quick:
            played = Path(quick) / file.name
            run(played, [*TABLE, *islice(cycle(ROUND), count - len(TABLE))])
            shutil.copyfile(played, file)
        with file.open("r+b") as copy:
            os.fsync(copy.fileno())
    results = []
    for title, line in (("open and one command", "next"), ("open and undo", "undo"), ("open and log", "log")):
        short, long = (partial(run, file, [line]) for file in files)
        results.append(compare(title, short, long, 1.5, 41))
    print(f"  the long campaign's file: {files[1].stat().st_size / 1e6:.0f} MB")
    return results


def saving(folder: Path) -> list[bool]:
    print("A bare durable SQLite commit, and a saved command")
    run(folder / "saved", TABLE)
    bare = partial(bare_commit, folder / "bare", 1_000)
    cases = (("hits, healing and turns", ROUND), ("undo and redo", ["undo", "redo"]))
    return [compare(title, bare, partial(each, folder / "saved", lines, 1_000), 1.5, 7) for title, lines in cases]


def crowds(folder: Path) -> list[bool]:
    print("50 creatures, and 500")
    files = {count: folder / f"crowd-{count}" for count in (50, 500)}
    for count, file in files.items():
        run(file, [*PARTY, f"add ogre x{count - len(PARTY)}", "fight"])
    few, many = (partial(run, file, ["next"]) for file in files.values())
    results = [compare("open and one command", few, many, 10, 21)]
    for title, lines, count in (
        ("hit and heal one", ["hit Ada 5", "heal Ada 5"], 400),
        ("next", ["next"], 400),
        ("show", ["show"], 100),
        ("a save for everyone, and undo", ["save all dex 15 2d6 fire", "undo"], 40),
        ("end, and roll initiative", ["end", "fight"], 100),
        ("remove all the monsters, and undo", ["remove monsters", "undo"], 20),
    ):
        few, many = (partial(each, file, lines, count) for file in files.values())
        results.append(compare(title, few, many, 10, 7))
    return results


def main() -> int:
    TARGET.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=TARGET) as name:
        os.environ["WOUNDBOOK_HOME"] = name
        results = [holds for part in (saving, crowds, long_campaigns) for holds in part(Path(name))]
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
