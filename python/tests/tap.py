"""A pytest plugin that prints TAP to descriptor 3, for `make check` to count."""

from collections.abc import Iterator

import pytest

_results: dict[str, tuple[str, str]] = {}


def _note(report: pytest.CollectReport | pytest.TestReport) -> None:
    name = report.nodeid.replace("#", "")
    if report.failed:
        details = "".join(f"\n# {line}" for line in report.longreprtext.splitlines())
        _results[name] = "not ok", details
    elif report.skipped:
        _results[name] = "ok", f" # SKIP {report.longrepr[2].removeprefix('Skipped: ')}"
    elif report.when == "call":
        _results[name] = "ok", ""


pytest_collectreport = pytest_runtest_logreport = _note


def _lines() -> Iterator[str]:
    yield f"1..{len(_results)}"
    for name, (verdict, rest) in _results.items():
        yield f"{verdict} - {name}{rest}"


def pytest_unconfigure() -> None:
    with open(3, "w") as results:
        print(*_lines(), sep="\n", file=results)
