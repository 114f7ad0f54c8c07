#!/usr/bin/env python3
"""Measure what an empty `woundbook run` costs beside that of an earlier build, and what the first spell adds.

usage: benches/startup.py OLDER [PROGRAM]      (default: target/release/woundbook)

OLDER is a release build of commit 32cbb68, from before there were spells.
"""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

MOST = 1.5
PAIRS = 301
FIRST_SPELL = "add Mira level=5 class=wizard\ncast Mira mage-armor\n"


def seconds(program: Path, script: Path) -> float:
    """Return the CPU time of one whole process, which other work on the machine disturbs less than the clock."""
    with subprocess.Popen([program, "run", script], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode != 0:
        sys.exit(f"{program} failed on {script.name}.")
    return usage.ru_utime + usage.ru_stime


def main() -> int:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    usual = Path(__file__).resolve().parent.parent / "target" / "release" / "woundbook"
    older, program = Path(sys.argv[1]).resolve(), Path(sys.argv[2]).resolve() if len(sys.argv) == 3 else usual
    with tempfile.TemporaryDirectory() as name:
        os.environ["WOUNDBOOK_HOME"] = name
        empty, spell = Path(name, "empty.txt"), Path(name, "spell.txt")
        empty.write_text("")
        spell.write_text(FIRST_SPELL)
        turns = [(seconds(older, empty), seconds(program, empty), seconds(program, spell)) for _ in range(PAIRS)]
    before, now, casting = (statistics.median(times) for times in zip(*turns, strict=True))
    ratio = now / before
    print(f"An empty run: {now * 1000:.2f} ms beside {before * 1000:.2f} ms")
    print(f"  {ratio:.2f}x  at most {MOST:g}x: {'holds' if ratio <= MOST else 'FAILS'}")
    print(f"Adding a wizard and casting one spell: {casting * 1000:.2f} ms")
    return 0 if ratio <= MOST else 1


if __name__ == "__main__":
    sys.exit(main())
