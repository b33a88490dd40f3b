"""A run's totals, its failures by cause, and how it departs from a list."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from causes import cause_of
from expected import CHANCE, Expected
from results import SuiteRun

Run = dict[str, SuiteRun]

COLUMNS = (
    "tests",
    "skipped",
    "unbuilt",
    "invalid",
    "apart",
    "valid",
    "passed",
    "warned",
)
EXAMPLES = 3


def tally(name: str, suite: SuiteRun, expected: Expected) -> Counter[str]:
    """Each test is in one of the five columns after the first."""
    counts = Counter(tests=len(suite.tests))
    not_valid = {"skip": "skipped", "build": "unbuilt", "invalid": "invalid"}
    for test in suite.tests:
        outcome = suite.result(test).outcome
        entry = expected.entries.get((name, test))
        if outcome in not_valid:
            counts[not_valid[outcome]] += 1
        elif outcome != "pass" and entry and entry.is_apart:
            counts["apart"] += 1
        else:
            counts["valid"] += 1
            counts["passed"] += outcome == "pass" and not entry
            counts["warned"] += outcome == "diagnose"
    return counts


def print_totals(run: Run, expected: Expected) -> None:
    print(f"{'suite':16}", *(f"{column:>7}" for column in COLUMNS))
    for name, suite in run.items():
        counts = tally(name, suite, expected)
        share = f"{counts['passed'] / counts['valid']:7.1%}" if counts["valid"] else ""
        print(f"{name:16}", *(f"{counts[column]:7}" for column in COLUMNS), share)


def print_causes(run: Run, expected: Expected, every_test: bool) -> None:
    groups = defaultdict(list)
    for name, suite in run.items():
        for test in suite.tests:
            result, entry = suite.result(test), expected.entries.get((name, test))
            if result.failed:
                cause = entry.cause if entry else cause_of(result)
                groups[cause].append(f"{name} {result.outcome} {test}")
    for cause, lines in sorted(groups.items(), key=lambda group: -len(group[1])):
        print(f"# {len(lines)}\n{cause}" if every_test else f"{len(lines)} × {cause}")
        print(*(lines if every_test else lines[:EXAMPLES]), sep="\n", end="\n\n")


def troubles(run: Run) -> Iterator[str]:
    """What makes a run worthless, whatever was expected of it."""
    for name, suite in run.items():
        yield from (f"{name}: {error}" for error in suite.errors)
        if not suite.complete:
            yield f"{name}: the run did not finish; see {name}/*/runtest.out"
        elif all(result.outcome == "skip" for result in suite.finished.values()):
            yield f"{name}: every test was skipped"


def departures(run: Run, expected: Expected, whole: bool) -> Iterator[str]:
    for name, suite in run.items():
        for test in suite.tests:
            outcome = suite.result(test).outcome
            entry = expected.entries.get((name, test))
            wanted = entry.outcome if entry else "pass"
            allowed = ("pass", "run") if wanted == CHANCE else (wanted,)
            if outcome not in (*allowed, "skip"):
                yield f"{name} {test}: {outcome}, where {wanted} was expected"
        passes, fewest = (
            tally(name, suite, expected)["passed"],
            expected.passes.get(name),
        )
        if whole and fewest is None:
            yield f"{name}: the list does not say how many tests pass"
        elif whole and fewest and passes < fewest:
            yield f"{name}: {passes} passed, where {fewest} were expected"
