"""Runs clang-tidy on every tracked source, or on those named: tidy.py BUILD [FILE...]

Most of clang-tidy's time goes on other people's headers, so sources with the same flags are joined
into one translation unit. Sources that define the same name are kept apart, and a unit that still
does not compile is halved until it does.
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
MOST_IN_A_UNIT = 24
# What a line that starts in the first column declares.
DECLARED = re.compile(
    r"^(?:(?:struct|class|enum class|using|namespace(?= \w+ =)) (\w+)"
    r"|(?!TEST|namespace|template)[A-Za-z\[][^(={;\n]*[ &*](\w+)(?:\(|\[.*\] =| =|\{))",
    re.MULTILINE,
)


@dataclass
class Unit:
    flags: tuple[str, ...]
    sources: list[Path] = field(default_factory=list)
    names: set[str] = field(default_factory=set)
    closed: bool = False


def flags_of(command: str) -> tuple[str, ...]:
    """The flags that bear on parsing, without GCC's precompiled header."""
    words = shlex.split(command)[1:]
    flags: list[str] = []
    for before, word in zip([""] + words, words):
        if word == "-isystem" or before == "-isystem" or word.startswith(("-I", "-D", "-std=")):
            flags.append(word)
    return (*flags, "-fPIC")


def make_units(commands: dict[Path, str]) -> list[Unit]:
    units: list[Unit] = []
    for source, command in sorted(commands.items()):
        text = source.read_text(encoding="utf-8")
        names = {first or second for first, second in DECLARED.findall(text)}
        # These change the meaning of the headers that follow them.
        alone = re.search(r"^#define ", text, re.MULTILINE) is not None or source.suffix == ".c"
        flags = flags_of(command)
        fitting = (u for u in units if u.flags == flags and not u.closed and not u.names & names)
        unit = None if alone else next(fitting, None)
        if unit is None:
            unit = Unit(flags)
            units.append(unit)
        unit.sources.append(source)
        unit.names |= names
        unit.closed = alone or len(unit.sources) == MOST_IN_A_UNIT
    return sorted(units, key=lambda unit: -len(unit.sources))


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
    entries = json.loads((Path(sys.argv[1]) / "compile_commands.json").read_text(encoding="utf-8"))
    known = {Path(entry["file"]).resolve(): str(entry["command"]) for entry in entries}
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
