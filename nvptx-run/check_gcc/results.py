"""Reads the logs of a run, and gives each test one outcome."""

import json
import re
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

from errors import HarnessError
from suites import SUITES

PLAN = "plan.json"
MARKER = re.compile(r"^ptxio-check-gcc: (?:test (.*)|end)\n", re.M)
RESULT = re.compile(r"^(?:X?PASS|[XK]?FAIL|UNRESOLVED|UNSUPPORTED|UNTESTED): .*", re.M)
ERROR = re.compile(r"^ERROR: .*", re.M)
# A program may print "ERROR: " too, but runtest's lines name a file.
ERROR_OF_A_TEST = re.compile(r"^ERROR: (?:tcl error|\S*/\S+).*", re.M)
EXECUTION = re.compile(r" (execution|output pattern)\b")
NO_EXECUTABLE = re.compile(
    r"^UNRESOLVED: .*( compilation failed to produce executable| execution, )"
    r"|^FAIL: .* compilation, ",
    re.M,
)
NOT_LOADED = re.compile(
    r"JIT compilation|cuLink(AddData|Complete)|^nvptx-run: .*:\d+: ", re.M
)
REFUSED = re.compile(r"^NVIDIA's tools refuse [^:]*: (.*)", re.M)

FAILURES = ("build", "invalid", "run", "diagnose")


@dataclass(frozen=True)
class Result:
    """
    The outcome is one of:

      pass      it ran, and every check held
      skip      GCC's directives leave it out, or mark it to fail
      build     there was no executable
      invalid   the driver refused its PTX, and so did ptxas or nvlink
      run       the run failed
      diagnose  it ran well, but the compiler's messages or dumps were wrong
    """

    outcome: str
    lines: tuple[str, ...]  # as in a .sum file
    log: str  # of a failure
    errors: tuple[str, ...] = ()  # runtest's own

    @property
    def failed(self) -> bool:
        return self.outcome in FAILURES


@dataclass(frozen=True)
class SuiteRun:
    tests: list[str]
    finished: dict[str, Result]
    errors: list[str]
    complete: bool

    def result(self, test: str) -> Result:
        """A driver passes over some tests without a word."""
        return self.finished.get(test, Result("skip", (), ""))


def outcome_of(lines: list[str], log: str) -> str:
    failures = [line for line in lines if line.startswith(("FAIL", "UNRESOLVED"))]
    runs = [line for line in lines if EXECUTION.search(line)]
    if any(line in failures for line in runs):
        if "FAIL: " in log and NO_EXECUTABLE.search("\n".join(failures)):
            return "build"
        return "invalid" if NOT_LOADED.search(log) and REFUSED.search(log) else "run"
    if not any(line.startswith("FAIL") for line in failures):
        ran = any(line.startswith(("PASS", "XPASS")) for line in runs)
        return "pass" if ran else "skip"
    return "diagnose" if runs else "build"


def judge(log: str) -> Result:
    lines = RESULT.findall(log)
    outcome = outcome_of(lines, log)
    errors = tuple(ERROR_OF_A_TEST.findall(log))
    return Result(outcome, tuple(lines), log if outcome in FAILURES else "", errors)


def split_log(log: str) -> tuple[dict[str, str], str | None, str]:
    """Each test's part, the test that was cut short, and the text of no test."""
    first, *parts = MARKER.split(log)
    texts: dict[str | None, str] = defaultdict(str, {None: first})
    for name, text in zip(parts[::2], parts[1::2]):
        texts[name] += text
    last = parts[-2] if parts else None
    whole = {name: text for name, text in texts.items() if name and name != last}
    return whole, last, texts[None]


def worker_logs(folder: Path) -> list[Path]:
    return sorted(folder.glob("[0-9]*/*.log"), key=lambda log: int(log.parent.name))


def read_suite(folder: Path) -> SuiteRun:
    """Where a test ran twice, the later result counts."""
    finished: dict[str, Result] = {}
    cut_short, rest = set(), ""
    for file in worker_logs(folder):
        texts, last, rest = split_log(file.read_text(errors="replace"))
        finished |= {name: judge(text) for name, text in texts.items()}
        cut_short.add(last)
    errors = ERROR.findall(rest)
    errors += [error for result in finished.values() for error in result.errors]
    complete = "runtest completed at" in rest and cut_short <= {None, *finished}
    tests = json.loads((folder / PLAN).read_text())["tests"]
    return SuiteRun(tests, finished, errors, complete)


def read_run(folder: Path) -> dict[str, SuiteRun]:
    names = [name for name in SUITES if (folder / name / PLAN).exists()]
    if not names:
        raise HarnessError(f"{folder} holds no run")
    return {name: read_suite(folder / name) for name in names}


def write_summary(folder: Path, tool: str) -> None:
    """One .sum file for the suite, as GCC's own scripts compare them."""
    finished = read_suite(folder).finished
    lines = [line for test in sorted(finished) for line in finished[test].lines]
    (folder / f"{tool}.sum").write_text("".join(f"{line}\n" for line in lines))
