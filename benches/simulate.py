#!/usr/bin/env python3
"""Times the simulator beside dnd-combat-simulator, and says whether its targets hold.

Usage: python3 benches/simulate.py [PATH-TO-WOUNDBOOK] [--older PATH]

With no path it builds the release. With --older, an earlier build takes its turn too, and this one must be
no slower. It needs Node.js, npm and two idle cores.
"""

import argparse
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
PEER = "dnd-combat-simulator"
PEER_VERSION = "0.3.15"
RUNS = 400_000
PEER_FIGHTS = 60_000
REPEATS = 9
SPEED_TARGET = 4.0
FEATURES_RUNS = 50_000
FEATURES_TARGET = 1.5
THREAD_TARGET = 1.8


@dataclass
class Timing:
    """One whole process, start-up included."""

    cpu: float
    wall: float
    output: bytes


def timed(command: list[str]) -> Timing:
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as child:
        assert child.stdout is not None
        output = child.stdout.read()
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{' '.join(command)} failed:\n{output.decode()}")
    return Timing(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, output)


def built() -> str:
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=HERE, check=True)
    return str(Path(os.environ.get("CARGO_TARGET_DIR", HERE.parent / "target")) / "release" / "woundbook")


def verdict(name: str, ratios: list[float], target: float) -> bool:
    ratio = statistics.median(ratios)
    holds = ratio >= target
    spread = f"{min(ratios):.2f} to {max(ratios):.2f}"
    print(f"{name}: {ratio:.2f} times ({spread}); target {target}: {'holds' if holds else 'MISSED'}")
    return holds


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("program", nargs="?")
    parser.add_argument("--older", metavar="PATH")
    given = parser.parse_args()
    program = given.program or built()

    def simulate(binary: str, threads: int, *more: str, fight: str = "ogres", runs: int = RUNS) -> Timing:
        flags = ["--json", "--seed", "1", "--runs", str(runs), "--threads", str(threads)]
        return timed([binary, "simulate", *flags, *more, str(HERE / f"{fight}.txt")])

    def ours(threads: int, *more: str) -> Timing:
        return simulate(program, threads, "--no-baseline", *more)

    peer, one, two, focused, compared, older_one, older_compared = [], [], [], [], [], [], []
    peer_trolls, trolls = [], []
    with tempfile.TemporaryDirectory() as folder:
        install = ["npm", "install", "--silent", "--ignore-scripts", "--prefix", folder, f"{PEER}@{PEER_VERSION}"]
        subprocess.run(install, check=True)
        library = str(Path(folder) / "node_modules" / PEER)
        play_peer = ["node", str(HERE / "simulate_peer.cjs"), library, str(PEER_FIGHTS)]
        # In turns, so that a busy moment falls on both.
        for _ in range(REPEATS):
            peer_trolls.append(json.loads(timed([*play_peer, "trolls"]).output))
            trolls.append(simulate(program, 1, "--no-baseline", fight="trolls", runs=FEATURES_RUNS))
            peer.append(json.loads(timed([*play_peer, "ogres"]).output))
            one.append(ours(1))
            two.append(ours(2))
            focused.append(ours(1, "--monster-targeting", "focus"))
            compared.append(simulate(program, 1))
            if given.older:
                older_one.append(simulate(given.older, 1, "--no-baseline"))
                older_compared.append(simulate(given.older, 1))

    print(f"{PEER} {PEER_VERSION}: {statistics.median(it['rate'] for it in peer):,.0f} fights per CPU-second")

    def beside_peer(name: str, timings: list[Timing]) -> list[float]:
        rates = [json.loads(it.output)["fights"] / it.cpu for it in timings]
        print(f"woundbook, {name}: {statistics.median(rates):,.0f} fights per CPU-second")
        return [rate / theirs["rate"] for rate, theirs in zip(rates, peer, strict=True)]

    holds = [verdict("  beside the peer", beside_peer("usual tactics", one), SPEED_TARGET)]
    # More characters fall this way, and the peer has no rules for the fallen.
    print(f"  beside the peer: {statistics.median(beside_peer('monsters focus too', focused)):.2f} times")
    # What users run: each fight is also played under the rules that it is compared with.
    print(f"  beside the peer: {statistics.median(beside_peer('the default command', compared)):.2f} times")
    if given.older:
        for name, old, new in [("usual tactics", older_one, one), ("the default command", older_compared, compared)]:
            faster = [was.cpu / now.cpu for was, now in zip(old, new, strict=True)]
            holds.append(verdict(f"{name} beside the older build", faster, 1.0))
    print(f"{PEER}, trolls: {statistics.median(it['rate'] for it in peer_trolls):,.0f} fights per CPU-second")
    rates = [json.loads(it.output)["fights"] / it.cpu for it in trolls]
    print(f"woundbook, trolls, with features and spells: {statistics.median(rates):,.0f} fights per CPU-second")
    beside = [rate / theirs["rate"] for rate, theirs in zip(rates, peer_trolls, strict=True)]
    holds.append(verdict("  beside the peer", beside, FEATURES_TARGET))
    sooner = [alone.wall / paired.wall for alone, paired in zip(one, two, strict=True)]
    holds.append(verdict("two threads beside one", sooner, THREAD_TARGET))
    print(f"  two threads kept {statistics.median(it.cpu / it.wall for it in two):.2f} cores busy")
    same = len({it.output for it in one + two}) == 1
    print(f"the same bytes on one thread and two: {'yes' if same else 'NO'}")
    won = json.loads(focused[0].output)["encounters"][0]["won"]
    print(f"the party wins {won:.1%} here, and {peer[0]['won']:.1%} with the peer's rules")
    return 0 if same and all(holds) else 1


if __name__ == "__main__":
    sys.exit(main())
