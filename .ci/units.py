"""Joins sources into larger translation units.

Most of the time to lint a source goes on other people's headers and templates, which
the sources of one unit share. Sources that define the same name are kept apart.
"""

import json
import re
import shlex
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
        # These change the meaning of what follows them.
        alone = bool(re.search(r"^(#define|using namespace) ", text, re.M)) or source.suffix == ".c"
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


def read_commands(build: str) -> dict[Path, str]:
    """Each source's command, up to its output file. The build may have joined sources itself."""
    entries = json.loads((Path(build) / "compile_commands.json").read_text(encoding="utf-8"))
    commands: dict[Path, str] = {}
    for entry in entries:
        sources = [Path(entry["file"])]
        if sources[0].parent.name == "Unity":
            text = sources[0].read_text(encoding="utf-8")
            sources = [Path(name) for name in re.findall(r'^#include "(.*)"', text, re.M)]
        for source in sources:
            commands[source.resolve()] = str(entry["command"]).rpartition(" -o ")[0]
    generated = Path(build).resolve()
    return {source: line for source, line in commands.items() if generated not in source.parents}
