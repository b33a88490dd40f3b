"""GCC's test suites: which of their tests run a program, and who drives them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

C = r"\.c$"
CXX = r"\.(c|cc|C)$"
FORTRAN = r"\.[fF](90|95|03|08)?$"

SAYS_RUN = re.compile(r"dg-do\s+run")
SAYS_ONLY_BUILD = re.compile(r"dg-do\s+(compile|link|assemble|preprocess)")
TARGET_DIRECTIVE = re.compile(r"omp\b.*\btarget|omp_target_", re.IGNORECASE)
# These compare times, or race a kernel against sleep: they measure the load.
TIMED = re.compile(r"timer\.h|gettimeofday|\bsleep \(")


@dataclass(frozen=True)
class Suite:
    name: str
    tool: str
    root: str  # the tests' folder, within GCC's sources
    suffixes: str
    # Each folder of tests, and the one whose drivers run it.
    folders: dict[str, str]

    @property
    def offloads(self) -> bool:
        return self.tool == "libgomp"


def own(*folders: str) -> dict[str, str]:
    return {folder: folder for folder in folders}


def libgomp(language: str, suffixes: str) -> Suite:
    openmp, openacc = f"libgomp.{language}", f"libgomp.oacc-{language}"
    folders = own(openmp, openacc)
    if language != "fortran":
        folders["libgomp.c-c++-common"] = openmp
        folders["libgomp.oacc-c-c++-common"] = openacc
    return Suite(
        f"libgomp-{language}", "libgomp", "libgomp/testsuite", suffixes, folders
    )


C_FOLDERS = own("gcc.c-torture/execute", "gcc.dg", "gcc.target/nvptx")
CXX_FOLDERS = own("g++.dg", "g++.old-deja", "g++.target/nvptx")
FORTRAN_FOLDERS = own("gfortran.dg", "gfortran.fortran-torture/execute")
SUITES = {
    suite.name: suite
    for suite in (
        Suite("gcc", "gcc", "gcc/testsuite", C, C_FOLDERS | {"c-c++-common": "gcc.dg"}),
        Suite(
            "g++", "g++", "gcc/testsuite", CXX, CXX_FOLDERS | {"c-c++-common": "g++.dg"}
        ),
        Suite("gfortran", "gfortran", "gcc/testsuite", FORTRAN, FORTRAN_FOLDERS),
        Suite(
            "libstdc++",
            "libstdc++",
            "libstdc++-v3/testsuite",
            CXX,
            {"": "libstdc++-dg"},
        ),
        libgomp("c", C),
        libgomp("c++", CXX),
        libgomp("fortran", FORTRAN),
    )
}


def is_wanted(suite: Suite, test: str, text: str) -> bool:
    if suite.root == "gcc/testsuite":
        if "/execute/" in test:
            return not re.search(r"/lib/|-lib\.c$", test)
        return bool(SAYS_RUN.search(text))
    if SAYS_ONLY_BUILD.search(text) and not SAYS_RUN.search(text):
        return False
    if not suite.offloads:
        return test.startswith("27_io/") or "dg-require-fileio" in text
    if "oacc" in test:
        return not TIMED.search(text)
    return bool(TARGET_DIRECTIVE.search(text))


def run_tests(suite: Suite, source: Path, path: str, containing: str) -> Iterator[str]:
    """Those whose path and text match the two patterns."""
    root = source / suite.root
    for folder in suite.folders:
        for file in sorted((root / folder).rglob("*")):
            test = str(file.relative_to(root))
            if not (re.search(suite.suffixes, test) and re.search(path, test)):
                continue
            text = file.read_text("latin-1")
            if is_wanted(suite, test, text) and re.search(containing, text, re.M):
                yield test


def drivers(suite: Suite, source: Path, tests: list[str]) -> set[str]:
    """The .exp files in the folders of these tests, and in those above."""
    root = source / suite.root
    places = {
        Path(home, Path(test).relative_to(folder)).parent
        for folder, home in suite.folders.items()
        for test in tests
        if Path(test).is_relative_to(folder)
    }
    places |= {above for place in places for above in place.parents}
    return {
        str(driver.relative_to(root))
        for place in places
        for driver in (root / place).glob("*.exp")
    }
