#!/usr/bin/env python3
"""Imports real files that cannot be kept in this repository, and compares the figures with known ones.

usage: check_samples.py WOUNDBOOK [SAMPLES]

SAMPLES (by default ../shared/samples) holds the files and `expected.json`. If it is not there, nothing is checked.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = dict[str, Any]

ROOT = Path(__file__).resolve().parents[1]
# The ability tables of these blocks are broken in the Markdown itself.
BROKEN = {"Ancient Red Dragon", "Remorhaz", "Will-o'-Wisp"}


def imported(program: str, *files: Path) -> Json:
    with tempfile.TemporaryDirectory() as home:
        command = [program, "import", "--dry-run", "--json", *map(str, files)]
        done = subprocess.run(command, env={**os.environ, "WOUNDBOOK_HOME": home}, stdout=subprocess.PIPE, check=False)
    report: Json = json.loads(done.stdout)
    return report


def wrong_figures(program: str, samples: Path) -> Iterator[str]:
    expected: dict[str, list[Json]] = json.loads((samples / "expected.json").read_text(encoding="utf-8"))
    for file, creatures in expected.items():
        read = {creature["name"]: creature for creature in imported(program, samples / file)["creatures"]}
        for creature in creatures:
            if creature["name"] not in read:
                yield f"{file}: {creature['name']} is not imported"
                continue
            figures = {**read[creature["name"]], **read[creature["name"]]["speed"]}
            for key, value in creature.items():
                if figures.get(key) != value:
                    yield f"{file}: {creature['name']} has {key} {figures.get(key)}, not {value}"


def lost_monsters(program: str, files: list[Path], count: int, may_skip: set[str]) -> Iterator[str]:
    report = imported(program, *files)
    for skipped in report["skipped"]:
        if skipped["name"] not in may_skip:
            yield f"{files[0].name}: {skipped['name']} is skipped: {skipped['reason']}"
    if (seen := len(report["creatures"]) + len(report["skipped"])) != count:
        yield f"{files[0].name}: {seen} monsters are imported or reported, not {count}"


def main() -> int:
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    program = sys.argv[1]
    samples = Path(sys.argv[2]) if len(sys.argv) == 3 else ROOT.parent / "shared" / "samples"
    if not (samples / "expected.json").is_file():
        print(f"No samples in {samples}, so none are checked.")
        return 0
    srd = samples / "srd"
    faults = [
        *wrong_figures(program, samples),
        *lost_monsters(program, [srd / "5.1-monsters.json"], 334, set()),
        *lost_monsters(program, [srd / "5.2-monsters.md", srd / "5.2-animals.md"], 330, BROKEN),
    ]
    print("\n".join(faults) or "Every sample imports with the expected figures.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
