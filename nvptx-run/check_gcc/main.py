"""Run GCC's test suites for nvptx, sort the failures, and compare two runs."""

import argparse
import io
import os
import re
import shutil
import signal
import sys
from pathlib import Path

import report
from compare import compare
from compilers import BuildTree, Compiler, Installed
from errors import HarnessError
from expected import Expected, read_expected
from results import read_run
from run import Job, Plan, run
from suites import SUITES, Suite, run_tests


def count(text: str) -> int:
    if int(text) < 1:
        raise ValueError
    return int(text)


def folder(text: str) -> Path:
    return Path(text).absolute()


def regex(text: str) -> str:
    try:
        return re.compile(text).pattern
    except re.error as error:
        raise argparse.ArgumentTypeError(f"'{text}': {error}") from error


def add_run(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("results", type=folder, help="where the results go; a run there is resumed")
    where = parser.add_mutually_exclusive_group(required=True).add_argument
    where("--build-tree", type=folder, metavar="DIR", help="test this build of GCC")
    where("--source", type=folder, metavar="DIR", help="test the GCC on PATH, "
          "with the tests in these sources")  # fmt: skip
    add("--host-gcc", metavar="COMMAND", help="with --source: the gcc that offloads")
    add("--suite", action="append", choices=SUITES, help="default: all that apply")
    add("--board", default="ptxio-sim", help="ptxio-sim, ptxio-gpu or stock-sim")
    add("--boards-dir", action="append", type=folder, default=[], metavar="DIR")
    add("--level", action="append", metavar="N", help="as in -ON; default: 2")
    add("--tests", type=regex, default="", metavar="REGEX", help="only these paths")
    add("--containing", type=regex, default="", metavar="REGEX", help="only such text")
    add("--sample", type=count, default=1, metavar="N", help="only every Nth test")
    add("--jobs", type=count, default=len(os.sched_getaffinity(0)), metavar="N")
    add("--timeout", type=count, default=300, metavar="SECONDS")
    add("--retry", action="store_true", help="run the failed tests again")
    parser.set_defaults(action=run_suites)


def add_report(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("results", type=folder)
    add("--expected", type=Path, metavar="FILE", help="fail unless just these fail")
    add("--whole", action="store_true", help="hold the passes against that list too")
    add("--all", action="store_true", help="name every test, in that list's form")
    parser.set_defaults(action=report_run)


def add_compare(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("old", type=folder)
    parser.add_argument("new", type=folder)
    parser.set_defaults(action=compare_runs)


def chosen_suites(given: argparse.Namespace, compiler: Compiler) -> list[Suite]:
    for name in given.suite or ():
        if not compiler.has(SUITES[name]):
            raise HarnessError(
                f"{given.build_tree or given.source} has no suite {name}"
            )
    if given.suite:
        return [SUITES[name] for name in given.suite]
    can_offload = given.build_tree or given.host_gcc
    return [
        suite
        for suite in SUITES.values()
        if compiler.has(suite) and (can_offload or not suite.offloads)
    ]


def plan_job(given: argparse.Namespace, compiler: Compiler, suite: Suite) -> Job:
    tests = list(run_tests(suite, compiler.source, given.tests, given.containing))
    options = [f"-O{level}" for level in given.level or ["2"]]
    plan = Plan(str(compiler), given.board, options, tests[:: given.sample])
    home = given.results / suite.name
    return Job(suite, compiler, plan, home, given.boards_dir, given.timeout)


def run_suites(given: argparse.Namespace) -> bool:
    compiler: Compiler = (
        BuildTree(given.build_tree)
        if given.build_tree
        else Installed(given.source, given.host_gcc or "gcc")
    )
    if re.search(r"[^\w/.+,=@:~-]", str(compiler.source)):
        raise HarnessError(f"DejaGnu cannot work in a folder named '{compiler.source}'")
    if not shutil.which("runtest"):
        raise HarnessError("runtest is missing (Debian: dejagnu)")
    jobs = [
        plan_job(given, compiler, suite) for suite in chosen_suites(given, compiler)
    ]
    if not any(job.plan.tests for job in jobs):
        raise HarnessError(f"no test in {compiler.source} matches")
    for job in jobs:
        if job.plan.tests:
            run(job, given.jobs, given.retry)
    finished = read_run(given.results)
    report.print_totals(finished, Expected())
    return complain(list(report.troubles(finished)))


def complain(complaints: list[str]) -> bool:
    for complaint in complaints:
        print(complaint, file=sys.stderr)
    return not complaints


def report_run(given: argparse.Namespace) -> bool:
    finished = read_run(given.results)
    expected = read_expected(given.expected) if given.expected else Expected()
    report.print_causes(finished, expected, given.all)
    report.print_totals(finished, expected)
    complaints = list(report.troubles(finished))
    if given.expected:
        complaints += report.departures(finished, expected, given.whole)
        if not complaints:
            print("All results are as expected.")
    return complain(complaints)


def compare_runs(given: argparse.Namespace) -> bool:
    old, new = read_run(given.old), read_run(given.new)
    for path, finished in ((given.old, old), (given.new, new)):
        if not all(suite.complete for suite in finished.values()):
            raise HarnessError(f"the run in {path} did not finish")
    return not compare(old, new)


def main() -> int:
    parser = argparse.ArgumentParser(prog="ptxio-check-gcc", description=__doc__)
    commands = parser.add_subparsers(required=True, metavar="COMMAND").add_parser
    add_run(commands("run", help="run suites with runtest, in parallel"))
    add_report(commands("report", help="give the totals, and the failures by cause"))
    add_compare(commands("compare", help="show what changed between two runs"))
    given = parser.parse_args()
    assert isinstance(sys.stdout, io.TextIOWrapper)
    sys.stdout.reconfigure(line_buffering=True, errors="replace")
    # Like an interrupt, this must stop the workers.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return 0 if given.action(given) else 1
    except BrokenPipeError:
        sys.stdout = None
        return 128 + signal.SIGPIPE
    except (HarnessError, OSError) as error:
        print(f"ptxio-check-gcc: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("ptxio-check-gcc: interrupted; the same command resumes", file=sys.stderr)
        return 130


if __name__ == "__main__":
    sys.exit(main())
