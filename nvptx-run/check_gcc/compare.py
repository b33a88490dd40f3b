"""What changed between two runs."""

from collections import defaultdict

from causes import cause_of
from report import Run
from results import Result

# In the order of printing. The first two make a change bad.
HEADINGS = (
    "Newly failing",
    "Passed, and are now skipped",
    "Newly passing",
    "Failed, and are now skipped",
    "Failing in another way",
)


def describe(result: Result) -> str:
    return f"{result.outcome} ({cause_of(result)})" if result.failed else result.outcome


def failing_lines(result: Result) -> list[str]:
    return [line for line in result.lines if line.startswith(("FAIL", "UNRESOLVED"))]


def heading_for(old: Result, new: Result) -> str | None:
    if new.failed and not old.failed:
        return HEADINGS[0]
    if new.failed:
        same = describe(old) == describe(new) and failing_lines(old) == failing_lines(
            new
        )
        return None if same else HEADINGS[4]
    if old.outcome == new.outcome:
        return None
    if new.outcome == "pass":
        return HEADINGS[2]
    return HEADINGS[3] if old.failed else HEADINGS[1]


def compare(old: Run, new: Run) -> bool:
    """Prints the changes, and returns whether any is for the worse."""
    changes, shared = defaultdict(list), 0
    for name in filter(old.__contains__, new):
        for test in sorted({*old[name].tests} & {*new[name].tests}):
            before, after = old[name].result(test), new[name].result(test)
            changes[heading_for(before, after)].append(
                f"  {name} {test}: {describe(before)} -> {describe(after)}"
            )
            shared += 1
    for heading in filter(changes.__contains__, HEADINGS):
        print(f"{heading}: {len(changes[heading])}", *changes[heading], "", sep="\n")
    only = [
        sum(len(suite.tests) for suite in run.values()) - shared for run in (old, new)
    ]
    print(
        f"{len(changes[None])} of {shared} tests are unchanged; "
        f"{only[0]} are only in the old run, and {only[1]} only in the new."
    )
    return any(heading in changes for heading in HEADINGS[:2])
