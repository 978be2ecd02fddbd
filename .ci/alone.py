"""Parses each source by itself, as a plain build would: alone.py BUILD

Where sources are joined, one can lean on what another included. Parsing them all takes minutes, so
it takes only the units that use a file which differs from PARSED.
"""

import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from units import read_commands

# A commit at which every source passed. Move it on once a later one has.
PARSED = "e162abcb34d35f61b2a689b1701389ed7cbcda2d"


def changed_units(build: str) -> list[Path]:
    """All of them, if the history does not reach PARSED."""
    units = list(Path(build).rglob("Unity/*.cxx"))
    command = ["git", "diff", "--name-only", "-z", PARSED]
    diff = subprocess.run(command, capture_output=True, text=True, check=False)
    if diff.returncode != 0:
        return units
    changed = {str(Path(name).resolve()) for name in diff.stdout.split("\0") if name}
    unchanged = set()
    for record in subprocess.getoutput(f"ninja -C {shlex.quote(build)} -t deps").split("\n\n"):
        target, *used = record.split("\n")
        if used and changed.isdisjoint(os.path.normpath(line.strip()) for line in used):
            unchanged.add(Path(build) / target.partition(".o: ")[0])
    return [unit for unit in units if unit not in unchanged]


def parse(source: Path, command: str, build: str) -> str:
    """The compiler's complaints; empty if it has none."""
    words = [*shlex.split(command), "-fsyntax-only", str(source)]
    run = subprocess.run(words, cwd=build, capture_output=True, text=True, check=False)
    return "" if run.returncode == 0 else run.stderr or f"{source} failed\n"


def main() -> int:
    build = sys.argv[1]
    os.environ["CCACHE_DISABLE"] = "1"  # It would preprocess each source once more.
    joined = "".join(unit.read_text(encoding="utf-8") for unit in changed_units(build))
    commands = {s: c for s, c in read_commands(build).items() if f'"{s}"' in joined}
    with ThreadPoolExecutor(os.cpu_count() or 1) as pool:
        problems = "".join(pool.map(lambda s: parse(s, commands[s], build), commands))
    print(f"{problems}Parsed {len(commands)} sources alone")
    return int(problems != "")


if __name__ == "__main__":
    sys.exit(main())
