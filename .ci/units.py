"""Joins sources into larger translation units: units.py BUILD prints them as CMake.

Most of the time to compile or lint a source goes on other people's headers and templates, which
the sources of one unit share. Sources that define the same name are kept apart.
"""

import json
import re
import shlex
import sys
from dataclasses import dataclass, field
from pathlib import Path

MOST_IN_A_UNIT = 24
# What a line that starts in the first column declares.
DECLARED = re.compile(
    r"^(?:(?:struct|class|enum class|using|namespace(?= \w+ =)) (\w+)"
    r"|(?!TEST|namespace|template)[A-Za-z\[][^(={;\n]*[ &*](\w+)(?:\(|\[.*\] =| =|\{))",
    re.MULTILINE,
)


@dataclass
class Unit:
    target: str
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
        target = re.findall(r"CMakeFiles/([^/]+)\.dir/", command.split(" -o ")[1])[0]
        alike = (u for u in units if (u.target, u.flags) == (target, flags))
        fitting = (u for u in alike if not u.closed and not u.names & names)
        unit = None if alone else next(fitting, None)
        if unit is None:
            unit = Unit(target, flags)
            units.append(unit)
        unit.sources.append(source)
        unit.names |= names
        unit.closed = alone or len(unit.sources) == MOST_IN_A_UNIT
    return sorted(units, key=lambda unit: -len(unit.sources))


def read_commands(build: str) -> dict[Path, str]:
    entries = json.loads((Path(build) / "compile_commands.json").read_text(encoding="utf-8"))
    commands = {Path(entry["file"]).resolve(): str(entry["command"]) for entry in entries}
    generated = Path(build).resolve()
    return {source: line for source, line in commands.items() if generated not in source.parents}


def main() -> None:
    for number, unit in enumerate(make_units(read_commands(sys.argv[1]))):
        if len(unit.sources) == 1:
            continue
        sources = " ".join(f"[[{source}]]" for source in unit.sources)
        print(f"""if(TARGET {unit.target})
  set_target_properties({unit.target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
  set_source_files_properties({sources} TARGET_DIRECTORY {unit.target}
                              PROPERTIES UNITY_GROUP {number})
endif()""")


if __name__ == "__main__":
    main()
