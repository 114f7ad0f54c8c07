#!/usr/bin/env python3
"""Build the site: Woundbook as static files, which any plain host can serve from any folder.

It needs Rust's wasm32-unknown-unknown target, clang and llvm-ar. It installs wasm-bindgen under target/tools.
"""

import argparse
import base64
import gzip
import hashlib
import json
import os
import shutil
import string
import subprocess
import tempfile
import tomllib
from pathlib import Path

import release

ROOT = release.ROOT
TARGET = "wasm32-unknown-unknown"
STATIC = ROOT / "src" / "wasm" / "static"
# A folder of its own, since the toolchain may be another than the one that builds the program.
BUILDS = ROOT / "target" / "wasm"
TOOLS = ROOT / "target" / "tools"
# As much as the installed program's threads have, and as much again, since frames are larger here.
STACK = 4 << 20
# Parts of SQLite that its browser build has by default, and that no campaign uses.
UNUSED_SQLITE = "BYTECODE_VTAB DBPAGE_VTAB DBSTAT_VTAB FTS5 MATH_FUNCTIONS PREUPDATE_HOOK RTREE SESSION STMTVTAB"


def check_tools() -> None:
    if not Path(release.output("rustc", "--print", "target-libdir", "--target", TARGET).strip()).is_dir():
        raise SystemExit(f"Rust lacks the target for browsers. Run: rustup target add {TARGET}")
    if not shutil.which(os.environ.get("CC_wasm32_unknown_unknown", "clang")):
        raise SystemExit("SQLite is built for browsers with clang. Install clang and llvm.")


def bindgen() -> str:
    """Return wasm-bindgen, which must be of the same version as the library in Cargo.lock."""
    packages = tomllib.loads((ROOT / "Cargo.lock").read_text(encoding="utf-8"))["package"]
    version = next(it["version"] for it in packages if it["name"] == "wasm-bindgen")
    for folder in (None, TOOLS / "bin"):
        found = shutil.which("wasm-bindgen", path=folder)
        if found and release.output(found, "--version").split()[1] == version:
            return found
    # It runs for seconds, and optimising it would take minutes.
    which = ("wasm-bindgen-cli", "--version", version, "--bin", "wasm-bindgen")
    quickly = ("--debug", "--config", "profile.dev.debug=false")
    release.output("cargo", "install", *quickly, "--force", "--root", TOOLS, *which)
    return str(TOOLS / "bin" / "wasm-bindgen")


def compile_program() -> Path:
    """Return a folder with the program and the script that loads it."""
    check_tools()
    unused = (f"-USQLITE_ENABLE_{part}" for part in UNUSED_SQLITE.split())
    os.environ["SQLITE_WASM_RS_FLAGS"] = " ".join(("-DSQLITE_OMIT_JSON", *unused))
    build = ("--lib", "--crate-type", "cdylib", "--target", TARGET, "--profile", "site", "--target-dir", str(BUILDS))
    release.output("cargo", "rustc", "--locked", *build, "--", "-C", f"link-arg=-zstack-size={STACK}")
    bound = BUILDS / "bound"
    flags = ("--target", "web", "--no-typescript", "--remove-name-section", "--remove-producers-section")
    release.output(bindgen(), *flags, "--out-dir", bound, BUILDS / TARGET / "site" / "woundbook.wasm")
    return bound


def files_in(folder: Path) -> dict[str, bytes]:
    files = sorted(file for file in folder.rglob("*") if file.is_file())
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in files}


def assemble(program: Path, out: Path) -> None:
    """Write the site. All but three files are in a folder that is named after their contents."""
    assets = {f"assets/{name}": data for name, data in files_in(ROOT / "src" / "web" / "assets").items()}
    files = files_in(STATIC) | files_in(program) | assets
    digest = hashlib.sha256()
    for name, data in files.items():
        digest.update(name.encode() + hashlib.sha256(data).digest())
    version = digest.hexdigest()[:12]

    # What the page will ask for arrives while the program starts.
    kinds = {".js": 'rel="modulepreload"', ".css": 'rel="preload" as="style"'}
    early = [name for name in files if Path(name).suffix in kinds]
    early = [name for name in early if name not in ("check.js", "offline.js", "worker.js", "woundbook.js")]
    preloads = "\n".join(f'<link {kinds[Path(name).suffix]} href="{version}/{name}">' for name in early)
    page = string.Template(files.pop("index.html").decode()).substitute(version=version, preloads=preloads).encode()
    top = {
        "index.html": page,
        "offline.js": files.pop("offline.js"),
        "version.json": json.dumps({"version": version}).encode(),
    }
    # Not as HTML, which some hosts rename or add to.
    files["page.txt"] = page
    hashes = {name: "sha256-" + base64.b64encode(hashlib.sha256(it).digest()).decode() for name, it in files.items()}
    files["files.json"] = json.dumps(hashes, indent=1).encode()

    if out.exists() and any(out.iterdir()) and not (out / "version.json").is_file():
        raise SystemExit(f"{out} holds something else than the site. Name a new folder.")
    shutil.rmtree(out, ignore_errors=True)
    for name, data in (top | {f"{version}/{name}": data for name, data in files.items()}).items():
        (out / name).parent.mkdir(parents=True, exist_ok=True)
        (out / name).write_bytes(data)
    release.add_licences(out, release.metadata(TARGET))


def gzipped(site: Path) -> int:
    """Return the bytes of all the site's files, each compressed as a host usually does."""
    return sum(len(gzip.compress(data, 6)) for data in files_in(site).values())


def archive(site: Path, out: Path) -> Path:
    version = tomllib.loads((ROOT / "Cargo.toml").read_text(encoding="utf-8"))["package"]["version"]
    with tempfile.TemporaryDirectory() as stage:
        return release.pack(Path(shutil.copytree(site, Path(stage) / f"woundbook-{version}-site")), "zip", out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "target" / "site", help="default: target/site")
    parser.add_argument("--archive", action="store_true", help="also pack it, in target/dist")
    parser.add_argument("--no-compile", action="store_true", help="use the last build, if only scripts have changed")
    parser.add_argument("--at-most", type=float, metavar="MB", help="fail if it is larger, gzipped")
    arguments = parser.parse_args()
    try:
        assemble(BUILDS / "bound" if arguments.no_compile else compile_program(), arguments.out)
    except subprocess.CalledProcessError as error:
        raise SystemExit(f"{error.cmd[0]} failed, so the site was not built.") from None
    megabytes = gzipped(arguments.out) / 1e6
    print(f"{arguments.out}: {megabytes:.2f} MB gzipped")
    if arguments.at_most is not None and megabytes > arguments.at_most:
        raise SystemExit(f"That is over {arguments.at_most:g} MB. Make the program smaller.")
    if arguments.archive:
        print(archive(arguments.out, ROOT / "target" / "dist"))


if __name__ == "__main__":
    main()
