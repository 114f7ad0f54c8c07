#!/usr/bin/env python3
"""Install Woundbook in each way that users do, and run the browser table with the sources out of reach.

usage: scripts/check_install.py             from Git, from the packaged crate, and from an archive
       scripts/check_install.py ARCHIVE...  from these release archives only

It checks the last commit. Builds are unoptimised and share target/, so that only Woundbook itself is compiled.
"""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import urllib.request
from pathlib import Path

import release

ROOT = release.ROOT
PROGRAM = "woundbook.exe" if os.name == "nt" else "woundbook"
LEGAL = ("LICENSE-MIT", "LICENSE-APACHE", "ATTRIBUTION.md")


def require(holds: object, fault: str) -> None:
    if not holds:
        raise SystemExit(f"Failed: {fault}")


def fetch(address: str, line: str | None = None) -> str:
    headers = {"Authorization": "Bearer check", "Content-Type": "application/json"}
    request = urllib.request.Request(address, json.dumps({"line": line}).encode() if line else None, headers)
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(request, timeout=30) as answer:
        return str(answer.read().decode(errors="replace"))


def serves_the_table(program: Path) -> None:
    command = [str(program), "serve", "--no-open", "--port", "0", "--token", "check"]
    with tempfile.TemporaryDirectory() as home:
        environment = {**os.environ, "WOUNDBOOK_HOME": home}
        with subprocess.Popen(command, cwd=home, env=environment, stdout=subprocess.PIPE, text=True) as server:
            try:
                assert server.stdout
                site = next(found[0] for line in server.stdout for found in re.finditer(r"http://[\d.:]+", line))
                require(json.loads(fetch(f"{site}/api/commands", "add wight"))["ok"], "the bestiary has no wight")
                page = fetch(f"{site}/")
                assets = re.findall(r'<(?:link|script)[^>]* (?:href|src)="(/[^"]+)"', page)
                require("Wight" in page and assets, "the table's page is not whole")
                for asset in assets:
                    require(fetch(site + asset), f"{asset} is empty")
            finally:
                server.terminate()
    print(f"{program} serves the table.", flush=True)


def holds_files(folder: Path, *names: str) -> None:
    for name in names:
        require((folder / name).is_file() and (folder / name).stat().st_size, f"{folder.name} lacks {name}")


def install(root: Path, *source: str | Path) -> Path:
    release.output("cargo", "install", "--locked", "--debug", "--target-dir", ROOT / "target", "--root", root, *source)
    return root / "bin" / PROGRAM


def unpack(archive: Path, into: Path) -> Path:
    shutil.unpack_archive(archive, into, "zip" if archive.suffix == ".zip" else "gztar")
    return next(into.iterdir())


def from_git(scratch: Path) -> None:
    serves_the_table(install(scratch / "from-git", "--git", (scratch / "clone").as_uri(), "woundbook"))


def from_crate(scratch: Path) -> Path:
    manifest = scratch / "clone" / "Cargo.toml"
    release.output("cargo", "package", "--locked", "--no-verify", "--manifest-path", manifest, "--target-dir", scratch)
    sources = unpack(next((scratch / "package").glob("*.crate")), scratch / "crate")
    holds_files(sources, "README.md", *LEGAL)
    program = install(scratch / "from-crate", "--path", sources)
    shutil.rmtree(sources)
    serves_the_table(program)
    return program


def from_archive(archive: Path, scratch: Path) -> None:
    folder = unpack(archive, scratch / f"unpacked-{archive.name}")
    completions = (f"completions/{name}" for name in release.COMPLETIONS.values())
    holds_files(folder, *LEGAL, "THIRD-PARTY-LICENSES.txt", "docs/install.md", "man/woundbook.1", *completions)
    serves_the_table(folder / PROGRAM)


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        scratch, archives = Path(name), [Path(archive) for archive in sys.argv[1:]]
        if not archives:
            release.output("git", "clone", "--quiet", ROOT, scratch / "clone")
            from_git(scratch)
            archives = [release.build(from_crate(scratch), scratch)]
        for archive in archives:
            from_archive(archive, scratch)


if __name__ == "__main__":
    main()
