"""What runtest must be told about the compiler under test."""

import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

from errors import HarnessError
from suites import Suite

# Without a build tree, nothing has written this for libgomp's tests.
LIBGOMP_SUPPORT = """set offload_plugins nvptx
set offload_targets nvptx-none
set offload_additional_options {}
set offload_additional_lib_paths {}
set cuda_driver_include {}
set cuda_driver_lib {}
set hsa_runtime_lib {}
"""


def tcl(text: object) -> str:
    """One word of Tcl that stands for the text."""
    return re.sub(r"[^\w/.+=-]", lambda odd: f"\\u{ord(odd[0]):04x}", str(text)) or "{}"


def output_of(*command: str | Path) -> str:
    try:
        done = subprocess.run(command, capture_output=True, text=True, check=True)
    except subprocess.CalledProcessError as error:
        raise HarnessError(f"{command[0]} failed: {error.stderr.strip()}") from error
    return done.stdout.strip()


@dataclass(frozen=True)
class Site:
    """Where a worker makes its folder, and the files that go into that."""

    parent: Path
    settings: str
    libgomp_support: str = LIBGOMP_SUPPORT


@dataclass(frozen=True)
class Installed:
    source: Path
    host_gcc: str

    def has(self, suite: Suite) -> bool:
        return (self.source / suite.root).is_dir()

    def site(self, suite: Suite) -> Site:
        if suite.offloads:
            return Site(Path(tempfile.gettempdir()), self.offload_settings())
        target = output_of("nvptx-none-gcc", "-dumpmachine")
        settings = f"set target_triplet nvptx-unknown-none\nset target_alias {target}\n"
        return Site(Path(tempfile.gettempdir()), settings)

    def offload_settings(self) -> str:
        before, _, after = self.host_gcc.rpartition("gcc")
        return (
            f"set target_triplet {output_of(self.host_gcc, '-dumpmachine')}\n"
            f"set GCC_UNDER_TEST {tcl(self.host_gcc)}\n"
            f"set GXX_UNDER_TEST {tcl(f'{before}g++{after}')}\n"
            f"set GFORTRAN_UNDER_TEST {tcl(f'{before}gfortran{after}')}\n"
        )


@dataclass(frozen=True)
class BuildTree:
    """The tests find its compilers by looking upwards from where they run."""

    top: Path

    def variable(self, name: str) -> str:
        makefile = self.top / "Makefile"
        found = re.search(rf"^{name} ?= ?(.*)", makefile.read_text(), re.M)
        if not found:
            raise HarnessError(f"{makefile} is not GCC's: it does not set {name}")
        return found[1]

    @property
    def source(self) -> Path:
        return self.top / self.variable("srcdir")

    def home(self, suite: Suite) -> Path:
        if suite.root == "gcc/testsuite":
            return self.top / "gcc"
        return self.top / self.variable("TARGET_SUBDIR") / suite.root

    def has(self, suite: Suite) -> bool:
        is_for_nvptx = self.variable("target").startswith("nvptx")
        return suite.offloads != is_for_nvptx and self.home(suite).is_dir()

    def site(self, suite: Suite) -> Site:
        home = self.home(suite)
        output_of("make", "-C", home, "site.exp")
        settings = f"source {tcl(home / 'site.exp')}\n"
        if suite.offloads:
            return Site(home, settings, (home / "libgomp-test-support.exp").read_text())
        if home.name != "testsuite":
            home /= "testsuite"
            home.mkdir(exist_ok=True)
        return Site(home, settings)


Compiler = Installed | BuildTree
