"""Runs a suite with several runtest processes, which share out its tests."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path

import results
import suites
from compilers import Compiler, Site, tcl
from errors import HarnessError
from suites import Suite

# As the command named it: in a build tree, links lead on to the sources.
HERE = Path(sys.argv[0]).absolute().parent
BOARDS = HERE.parent / "boards"
SECONDS_BETWEEN_REPORTS = 30


@dataclass(frozen=True)
class Plan:
    """All that a run must have in common with the one that it resumes."""

    compiler: str
    board: str
    options: list[str]
    tests: list[str]


@dataclass(frozen=True)
class Job:
    suite: Suite
    compiler: Compiler
    plan: Plan
    folder: Path
    boards: list[Path]
    timeout: int


def record_plan(job: Job) -> None:
    file = job.folder / results.PLAN
    if file.exists() and json.loads(file.read_text()) != asdict(job.plan):
        raise HarnessError(
            f"{job.folder} holds a run of other tests, or with another compiler, "
            "board or options: delete it, or name another folder"
        )
    job.folder.mkdir(parents=True, exist_ok=True)
    file.write_text(json.dumps(asdict(job.plan), indent=1))


def tcl_list(words: list[str] | list[Path]) -> str:
    return f"[list {' '.join(map(tcl, words))}]"


def shared_settings(job: Job, tests: list[str], claims: Path) -> str:
    source = job.compiler.source
    return (
        f"set srcdir {tcl(source / job.suite.root)}\n"
        "set tmpdir [pwd]\n"
        f"set TORTURE_OPTIONS {tcl_list(job.plan.options)}\n"
        f"set tool_timeout {job.timeout}\n"
        f"set test_timeout {job.timeout}\n"
        f"set harness(boards) {tcl_list([BOARDS, *job.boards])}\n"
        f"set harness(claims) {tcl(claims)}\n"
        f"set harness(drivers) {tcl_list([*suites.drivers(job.suite, source, tests)])}\n"
        f"set harness(tests) {tcl_list(tests)}\n"
    )


def command(job: Job, outdir: Path) -> list[str]:
    # Without this, GCC refuses any function that has a clean-up to run.
    variant = "/-mfake-exceptions" if job.suite.tool == "g++" else ""
    return [
        "runtest",
        f"--tool={job.suite.tool}",
        f"--outdir={outdir}",
        f"--target_board={job.plan.board}{variant}",
    ]


def environment(job: Job) -> dict[str, str]:
    # libstdc++ is built with these two on nvptx, and so are its tests in a build tree.
    flags = f"{job.plan.options[-1]} -fno-exceptions -fno-rtti"
    defaults = {"GXX_TESTSUITE_STDS": "26", "CXXFLAGS": flags}
    return defaults | os.environ | {"DEJAGNU": str(HERE / "worker.exp"), "LC_ALL": "C"}


def temporary_folder(stack: ExitStack, parent: Path) -> Path:
    path = Path(tempfile.mkdtemp(prefix="ptxio-", dir=parent))
    stack.callback(shutil.rmtree, path, ignore_errors=True)
    return path


def stop(worker: "subprocess.Popen[bytes]") -> None:
    """Given a signal that it can catch, runtest would record a false failure."""
    if worker.poll() is None:
        os.killpg(worker.pid, signal.SIGKILL)


def start_worker(
    stack: ExitStack, job: Job, site: Site, settings: str
) -> "subprocess.Popen[bytes]":
    home = temporary_folder(stack, site.parent)
    (home / "site.exp").write_text(site.settings + settings)
    (home / "libgomp-test-support.exp").write_text(site.libgomp_support)
    outdir = job.folder / str(len(results.worker_logs(job.folder)) + 1)
    outdir.mkdir(exist_ok=True)
    (outdir / f"{job.suite.tool}.log").touch()
    with open(outdir / "runtest.out", "wb") as output:
        worker = subprocess.Popen(
            command(job, outdir),
            cwd=home,
            env=environment(job),
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
            start_new_session=True,
        )
    stack.enter_context(worker)
    stack.callback(stop, worker)
    return worker


def await_workers(
    job: Job, workers: list["subprocess.Popen[bytes]"], claims: Path, left: int
) -> None:
    began, total = time.monotonic(), len(job.plan.tests)
    for worker in workers:
        while worker.poll() is None:
            try:
                worker.wait(SECONDS_BETWEEN_REPORTS)
            except subprocess.TimeoutExpired:
                reached = total - left + len(os.listdir(claims))
                seconds = time.monotonic() - began
                print(f"{job.suite.name}: {reached} of {total}, {seconds:.0f} s")
    print(f"{job.suite.name}: done in {time.monotonic() - began:.0f} s")


def run(job: Job, jobs: int, retry: bool) -> None:
    """Runs the tests that have no result yet; with retry, those that failed too."""
    record_plan(job)
    known = results.read_suite(job.folder).finished
    tests = [
        test
        for test in job.plan.tests
        if test not in known or (retry and known[test].failed)
    ]
    print(f"{job.suite.name}: {len(tests)} of {len(job.plan.tests)} tests to run")
    if not tests:
        return
    site = job.compiler.site(job.suite)
    with ExitStack() as stack:
        claims = temporary_folder(stack, job.folder)
        settings = shared_settings(job, tests, claims)
        workers = [
            start_worker(stack, job, site, settings)
            for _ in range(min(jobs, len(tests)))
        ]
        await_workers(job, workers, claims, len(tests))
    results.write_summary(job.folder, job.suite.tool)
