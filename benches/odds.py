#!/usr/bin/env python3
"""Times the exact odds beside icepool, and says whether they agree and the target holds.

Usage: python3 benches/odds.py [PATH-TO-WOUNDBOOK]

With no path it builds the release. It installs icepool into a temporary folder.
"""

import json
import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
PEER = "icepool==2.1.3"
SPEED_TARGET = 20.0
TOLERANCE = 1e-9
QUESTIONS = 2_000
REPEATS = 7
TO_HIT, AC, LEVEL = 6, 16, 5

# The damage, its dice as (count, sides), its constant, and a threshold that some totals reach and some do not.
CASES: list[tuple[str, list[tuple[int, int]], int, int]] = [
    ("2d8+4 slashing", [(2, 8)], 4, 19),
    ("2d10+8 piercing + 2d6 fire", [(2, 10), (2, 6)], 8, 19),
    ("8d6 fire", [(8, 6)], 0, 19),
    ("10d6 slashing + 10d8 cold", [(10, 6), (10, 8)], 0, 40),
    ("20d6 slashing + 20d6 fire", [(20, 6), (20, 6)], 0, 70),
]

PEER_PROGRAM = """
import json, sys, time
from icepool import d
to_hit, ac, dice, flat, threshold = json.loads(sys.argv[1])
start = time.process_time()
def damage(times):
    return sum(((count * times) @ d(sides) for count, sides in dice), flat)
hit, crit = damage(1) >= 2 * threshold, damage(2) >= threshold
injured = d(20).map(lambda face: crit if face == 20 else hit if face > 1 and face + to_hit >= ac else False)
chance = float(injured.probability(True))
print(json.dumps([time.process_time() - start, chance]))
"""


def peer(folder: str, dice: list[tuple[int, int]], flat: int, threshold: int) -> tuple[float, float]:
    """CPU seconds of its first call in a new process, with the import left out, and its answer."""
    command = [sys.executable, "-c", PEER_PROGRAM, json.dumps([TO_HIT, AC, dice, flat, threshold])]
    seconds, chance = json.loads(subprocess.check_output(command, env={**os.environ, "PYTHONPATH": folder}))
    return seconds, chance


def ours(program: str, folder: str, damage: str, threshold: int) -> tuple[float, float]:
    """CPU seconds for each question, with start-up, reading and writing included, and our answer."""
    script, replies = Path(folder, "odds.txt"), Path(folder, "replies.jsonl")
    creature = f"add Ada level={LEVEL} con={threshold - LEVEL} hp=1000 ac={AC}\n"
    script.write_text(creature + f"odds Ada attack +{TO_HIT} {damage}\n" * QUESTIONS)
    with replies.open("w") as output:
        command = [program, "run", "--json", str(script)]
        child = subprocess.Popen(command, stdout=output, env={**os.environ, "WOUNDBOOK_HOME": folder})
        _, status, usage = os.wait4(child.pid, 0)
    if status != 0:
        sys.exit(f"{program} refused {damage}")
    chance = json.loads(replies.read_text().splitlines()[-1])["odds"]["injury"]
    return (usage.ru_utime + usage.ru_stime) / QUESTIONS, chance


def release() -> str:
    subprocess.run(["cargo", "build", "--release", "--locked"], cwd=HERE, check=True)
    return str(Path(os.environ.get("CARGO_TARGET_DIR", HERE.parent / "target"), "release", "woundbook"))


def main() -> int:
    program, holds = sys.argv[1] if len(sys.argv) > 1 else release(), True
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([sys.executable, "-m", "pip", "install", "-q", "--target", folder, PEER], check=True)
        print(f"{'Damage':<28}{'icepool':>10}{'Woundbook':>11}{'Ratio':>7}{'Injury':>11}{'Difference':>12}")
        for damage, dice, flat, threshold in CASES:
            runs = [
                (peer(folder, dice, flat, threshold), ours(program, folder, damage, threshold)) for _ in range(REPEATS)
            ]
            slow, fast = (statistics.median(run[side][0] for run in runs) for side in (0, 1))
            (_, theirs), (_, chance) = runs[0]
            difference = abs(theirs - chance)
            holds &= slow / fast >= SPEED_TARGET and difference <= TOLERANCE
            times = f"{slow * 1e6:>7.0f} us{fast * 1e6:>8.0f} us{slow / fast:>7.1f}"
            print(f"{damage:<28}{times}{chance:>11.6f}{difference:>12.0e}")
    print(f"At least {SPEED_TARGET:.0f} times faster and equal within {TOLERANCE}: {'holds' if holds else 'MISSED'}")
    return 0 if holds else 1


if __name__ == "__main__":
    sys.exit(main())
