"""
A list of expected failures. Each paragraph starts with "OWNER: cause", and has
a line "SUITE OUTCOME TEST" for each test. "passes SUITE N" gives the fewest
passes that a run of the whole suite may have, since a skipped test is no failure.
"""

import re
from dataclasses import dataclass, field
from pathlib import Path

from errors import HarnessError
from results import FAILURES
from suites import SUITES

# Tests that need one of these two are counted apart.
APART = ("exceptions", "process")
OWNERS = ("compiler", "library", "tools", "test", "simulator", *APART)
# The run's result is undefined, and counts as a failure either way.
CHANCE = "chance"


@dataclass(frozen=True)
class Entry:
    outcome: str
    cause: str

    @property
    def is_apart(self) -> bool:
        return self.cause.partition(":")[0] in APART


@dataclass
class Expected:
    entries: dict[tuple[str, str], Entry] = field(default_factory=dict)
    passes: dict[str, int] = field(default_factory=dict)


def read_expected(file: Path) -> Expected:
    expected, cause = Expected(), ""
    for number, line in enumerate(file.read_text("utf-8-sig").splitlines(), 1):
        match line.split():
            case []:
                cause = ""
            case [first, *_] if first.startswith("#"):
                pass
            case [owner, _, *_] if owner.endswith(":") and owner[:-1] in OWNERS:
                cause = line.strip()
            case ["passes", suite, count] if re.fullmatch("[0-9]+", count):
                expected.passes[suite] = int(count)
            case [suite, how, test] if suite in SUITES and how in (*FAILURES, CHANCE):
                if not cause:
                    raise HarnessError(f"{file}:{number}: {test} is given no cause")
                expected.entries[suite, test] = Entry(how, cause)
            case _:
                raise HarnessError(f"{file}:{number}: cannot read '{line}'")
    return expected
