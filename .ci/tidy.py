"""Runs clang-tidy on every tracked source, or on those named: tidy.py BUILD [FILE...]

It lints the joined sources of units.py, and halves a unit that does not compile until it does.
"""

import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from units import make_units, read_commands

ROOT = Path(__file__).resolve().parent.parent


def lint(sources: list[Path], flags: tuple[str, ...]) -> str:
    """What is wrong with these sources; empty if nothing is."""
    with tempfile.NamedTemporaryFile("w", suffix=".cpp", encoding="utf-8") as joined:
        joined.writelines(f'#include "{source}"  // NOLINT\n' for source in sources)
        joined.flush()
        target = joined.name if len(sources) > 1 else str(sources[0])
        command = ["clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", target]
        run = subprocess.run([*command, "--", *flags], capture_output=True, text=True, check=False)
    if len(sources) > 1 and "[clang-diagnostic-error]" in run.stdout:
        half = len(sources) // 2
        print("Halving a unit:", re.findall(r".*clang-diagnostic-error.*", run.stdout)[0])
        return lint(sources[:half], flags) + lint(sources[half:], flags)
    return "" if run.returncode == 0 else run.stdout or run.stderr or f"{target} failed\n"


def main() -> int:
    listing = ["git", "ls-files", "-z", "*.cpp", "*.c"]
    names = sys.argv[2:] or subprocess.check_output(listing, text=True).split("\0")[:-1]
    wanted = {Path(name).resolve() for name in names}
    known = read_commands(sys.argv[1])
    failed = False
    for source in sorted(wanted - known.keys()):
        print(f"{source} is in no target, so it cannot be linted")
        failed = True
    units = make_units({source: known[source] for source in wanted & known.keys()})
    with ThreadPoolExecutor(int(os.environ.get("JOBS", os.cpu_count() or 1))) as pool:
        for problems in pool.map(lambda unit: lint(unit.sources, unit.flags), units):
            print(problems, end="", flush=True)
            failed = failed or problems != ""
    print(f"Linted {len(wanted)} sources in {len(units)} units")
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
