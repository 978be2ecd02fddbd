"""Parses each source by itself, as a plain build would: alone.py BUILD

Where sources are joined, one can lean on what another included.
"""

import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from units import read_commands


def parse(source: Path, command: str, build: str) -> str:
    """The compiler's complaints; empty if it has none."""
    words = [*shlex.split(command), "-fsyntax-only", str(source)]
    run = subprocess.run(words, cwd=build, capture_output=True, text=True, check=False)
    return "" if run.returncode == 0 else run.stderr or f"{source} failed\n"


def main() -> int:
    build = sys.argv[1]
    units = Path(build).rglob("Unity/*.cxx")
    joined = "".join(unit.read_text(encoding="utf-8") for unit in units)
    commands = {s: c for s, c in read_commands(build).items() if f'"{s}"' in joined}
    with ThreadPoolExecutor(os.cpu_count() or 1) as pool:
        problems = "".join(pool.map(lambda s: parse(s, commands[s], build), commands))
    print(f"{problems}Parsed {len(commands)} sources alone")
    return int(problems != "" or not commands)


if __name__ == "__main__":
    sys.exit(main())
