#!/usr/bin/env python3
"""Build the release archive for this system: the program, its manual, licences, completions and man pages."""

import argparse
import hashlib
import json
import shutil
import subprocess
import tempfile
from collections import defaultdict
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
COMPLETIONS = {
    "bash": "woundbook.bash",
    "zsh": "_woundbook",
    "fish": "woundbook.fish",
    "powershell": "_woundbook.ps1",
    "elvish": "woundbook.elv",
}
NOTICES = ("LICEN", "COPYING", "COPYRIGHT", "NOTICE", "UNLICENSE")

Package = dict[str, Any]


def output(*command: str | Path) -> str:
    return subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout


def dependencies(metadata: dict[str, Any]) -> list[Package]:
    """Return the packages that go into the program, leaving out those that only build or test it."""
    needs = {node["id"]: node["deps"] for node in metadata["resolve"]["nodes"]}
    found: set[str] = set()
    waiting = [metadata["resolve"]["root"]]
    while waiting:
        for need in needs[waiting.pop()]:
            if need["pkg"] not in found and any(kind["kind"] is None for kind in need["dep_kinds"]):
                found.add(need["pkg"])
                waiting.append(need["pkg"])
    return sorted((it for it in metadata["packages"] if it["id"] in found), key=lambda it: it["name"])


def licences(packages: list[Package]) -> str:
    """Return a list of the packages, and then each licence text once."""
    lines = ["Woundbook contains these libraries, and SQLite, which is in the public domain.", ""]
    users = defaultdict(list)
    for package in packages:
        name = f"{package['name']} {package['version']}"
        if not package["license"]:
            raise SystemExit(f"{name} names no licence. Find out whether it may be shipped.")
        lines.append(f"{name}: {package['license']}. Source: {package['repository'] or 'its published package'}")
        files = sorted(Path(package["manifest_path"]).parent.iterdir())
        texts = [file for file in files if file.is_file() and file.name.upper().startswith(NOTICES)]
        for file in texts:
            users[file.read_text(encoding="utf-8", errors="replace").strip()].append(name)
        if not texts:
            authors = ", ".join(package["authors"]) or "its authors"
            lines.append(f"  It has no licence file of its own, so the standard text applies. Copyright {authors}.")
    for text, names in users.items():
        lines += ["", "=" * 80, ", ".join(names), "=" * 80, "", text]
    return "\n".join(lines) + "\n"


def metadata(system: str) -> dict[str, Any]:
    return dict(json.loads(output("cargo", "metadata", "--locked", "--format-version=1", "--filter-platform", system)))


def add_licences(folder: Path, packages: dict[str, Any]) -> None:
    for name in ("ATTRIBUTION.md", "LICENSE-MIT", "LICENSE-APACHE"):
        shutil.copy2(ROOT / name, folder)
    (folder / "THIRD-PARTY-LICENSES.txt").write_text(licences(dependencies(packages)), encoding="utf-8")


def fill(folder: Path, program: Path, packages: dict[str, Any]) -> None:
    shutil.copytree(ROOT / "docs", folder / "docs")
    for file in (program, ROOT / "README.md", ROOT / "CONTRIBUTING.md"):
        shutil.copy2(file, folder)
    add_licences(folder, packages)
    (folder / "completions").mkdir()
    for shell, name in COMPLETIONS.items():
        (folder / "completions" / name).write_bytes(output(program, "completions", shell).encode())
    output(program, "man", folder / "man")


def pack(folder: Path, kind: str, out: Path) -> Path:
    """Return the folder's archive, which has its SHA-256 sum beside it."""
    archive = Path(shutil.make_archive(str(out.resolve() / folder.name), kind, folder.parent, folder.name))
    digest = hashlib.sha256(archive.read_bytes()).hexdigest()
    Path(f"{archive}.sha256").write_bytes(f"{digest}  {archive.name}\n".encode())
    return archive


def build(program: Path | None, out: Path, target: str | None = None) -> Path:
    system = target or output("rustc", "--print", "host-tuple").strip()
    packages, windows = metadata(system), "windows" in system
    if program is None:
        output("cargo", "build", "--release", "--locked", *(("--target", target) if target else ()))
        builds = Path(packages["target_directory"]) / (target or "")
        program = builds / "release" / ("woundbook.exe" if windows else "woundbook")
    name = "-".join([*output(program.resolve(), "--version").split(), system])
    with tempfile.TemporaryDirectory() as stage:
        fill(Path(stage) / name, program.resolve(), packages)
        return pack(Path(stage) / name, "zip" if windows else "gztar", out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", type=Path, help="pack this build instead of making one")
    parser.add_argument("--target", help="another Rust target that this system can run")
    parser.add_argument("--out", type=Path, default=ROOT / "target" / "dist", help="default: target/dist")
    arguments = parser.parse_args()
    print(build(arguments.program, arguments.out, arguments.target))
