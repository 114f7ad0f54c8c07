#!/usr/bin/env python3
"""On Linux, build Woundbook for Windows and run it under Wine: the tests in tests/it, and then a served evening.

It needs mingw-w64, Wine, and `npm ci` in tests/browser. Of Rust it needs the target x86_64-pc-windows-gnu, or else
the rust-src component, from which it builds the standard library.
"""

import argparse
import os
import shlex
import subprocess
from pathlib import Path

import release

ROOT = release.ROOT
TARGET = "x86_64-pc-windows-gnu"
BUILDS = ROOT / "target" / "windows"
GCC = "x86_64-w64-mingw32-gcc"
# Rust's standard library takes its random numbers from a library that Windows 10 has and Wine 8 lacks.
PROCESS_PRNG = """
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T length) { return RtlGenRandom(bytes, length); }
"""


def standard_library() -> list[str]:
    """Return the flags with which cargo finds or builds it."""
    if Path(release.output("rustc", "--print", "target-libdir", "--target", TARGET).strip()).is_dir():
        return []
    sources = Path(release.output("rustc", "--print", "sysroot").strip()) / "lib/rustlib/src/rust/library"
    if not sources.is_dir():
        raise SystemExit(f"Rust has nothing for Windows. Run: rustup target add {TARGET}")
    os.environ |= {"RUSTC_BOOTSTRAP": "1", "RUSTFLAGS": f"-L {BUILDS}"}
    for name in ("rsbegin", "rsend"):
        source = sources / "rtstartup" / f"{name}.rs"
        release.output("rustc", "--target", TARGET, "--emit=obj", "-o", BUILDS / f"{name}.o", source)
    return ["-Zbuild-std"]


def prepare_wine() -> None:
    os.environ |= {"WINEPREFIX": str(BUILDS / "wine"), "WINEDEBUG": "-all", "WINEDLLOVERRIDES": "mscoree,mshtml="}
    release.output("wineboot", "--init")
    library = BUILDS / "wine/drive_c/windows/system32/bcryptprimitives.dll"
    if not library.exists():
        subprocess.run([GCC, "-shared", "-o", str(library), "-xc", "-"], input=PROCESS_PRNG, text=True, check=True)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tests", nargs="*", help="run only the tests with these words in their names")
    tests = parser.parse_args().tests
    BUILDS.mkdir(parents=True, exist_ok=True)
    flags = ["--locked", "--target", TARGET, "--target-dir", str(BUILDS), *standard_library()]
    prepare_wine()
    os.environ["CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER"] = "wine"
    failed = subprocess.run(["cargo", "test", *flags, "--test", "it", "--", *tests], cwd=ROOT).returncode

    program = BUILDS / "woundbook"
    built = shlex.quote(str(BUILDS / TARGET / "debug" / "woundbook.exe"))
    program.write_text(f'#!/bin/sh\nWOUNDBOOK_HOME="Z:$WOUNDBOOK_HOME" exec wine {built} "$@"\n')
    program.chmod(0o755)
    evening = ["node", "--test", "tests/browser/evening.test.js"]
    return subprocess.run(evening, cwd=ROOT, env=os.environ | {"WOUNDBOOK": str(program)}).returncode or failed


if __name__ == "__main__":
    raise SystemExit(main())
