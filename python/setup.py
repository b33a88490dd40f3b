"""Builds the rest of ptxio with its own Makefile, and puts it in the package.

A copy of this folder alone gives only the Python code, which then looks for an
installed libptxio.
"""

import contextlib
import os
import shlex
import shutil
import subprocess
import sysconfig
import tempfile
from collections.abc import Iterator
from pathlib import Path

from setuptools import setup
from setuptools.command.build_py import build_py
from setuptools.command.sdist import sdist
from setuptools.errors import ExecError

TOP = Path(__file__).resolve().parent.parent
CC = shlex.split(os.environ.get("CC") or "cc")

# Every part finds the others beside itself, and must not fall back on another's.
PREFIX = "nonexistent"
# These name the prefix, or are of no use where nothing looks for them.
LEFT_OUT = "lib/pkgconfig", "share/bash-completion", "share/doc", "share/man"

# For each of configure's libraries, the Debian packages and their archives.
ARCHIVES = {
    "FFI": {"libffi-dev": "libffi_pic.a"},
    "UNPACK": {"libzstd-dev": "libzstd.a", "liblz4-dev": "liblz4.a"},
}

# NVRTC looks for CUDA's headers beside itself, and three packages have them.
CUDA_PARTS = "nvrtc", "cccl", "crt", "runtime"
REQUIREMENTS = ["numpy", *(f"nvidia-cuda-{part}>=13,<14" for part in CUDA_PARTS)]


def need(packages: dict[str, str]) -> None:
    """Look for programs, each given with its Debian package."""
    if missing := [program for program in packages if not shutil.which(program)]:
        raise ExecError(
            f"building ptxio needs {', '.join(missing)} "
            f"(Debian: {' '.join(packages[program] for program in missing)})"
        )


def run(folder: Path, *command: str, stdin: str = "") -> None:
    # An outer make's options are not meant for this build.
    environment = os.environ | {"MAKEFLAGS": ""}
    done = subprocess.run(command, cwd=folder, env=environment, input=stdin.encode())
    if done.returncode:
        raise ExecError(f"{command[0]} failed, for the reason above")


def make(tree: Path, *arguments: str) -> None:
    # Some installers unpack without dates, which would call for the Autotools.
    no_autotools = "ACLOCAL=:", "AUTOCONF=:", "AUTOMAKE=:"
    jobs = f"-j{len(os.sched_getaffinity(0))}"
    run(tree, "make", "-s", jobs, *no_autotools, *arguments)


def not_sources(folder: str, names: list[str]) -> list[str]:
    """Pick out what is hidden, build trees and virtual environments."""
    marks = "config.status", "pyvenv.cfg"
    return [
        name
        for name in names
        if name.startswith(".")
        or any(os.path.exists(os.path.join(folder, name, mark)) for mark in marks)
    ]


@contextlib.contextmanager
def configured(*options: str) -> Iterator[Path]:
    """Configure a copy of the sources, which may hold a build of the user's."""
    need({CC[0]: "gcc", "make": "make", "pkg-config": "pkg-config"})
    with tempfile.TemporaryDirectory() as scratch:
        tree = Path(scratch, "ptxio")
        shutil.copytree(TOP, tree, symlinks=True, ignore=not_sources)
        if (TOP / ".git").exists() or not (TOP / "configure").exists():
            need({name: name for name in ("autoconf", "automake")})
            run(tree, "autoreconf", "--force", "--install")
        run(
            tree,
            "./configure",
            "-q",
            "--disable-dependency-tracking",
            "DOXYGEN=no",
            *options,
        )
        if (TOP / "config.status").exists():
            make(tree, "clean")
        yield tree


def notice_of(package: str) -> Path:
    return Path("/usr/share/doc", package, "copyright")


def path_of(archive: str) -> Path:
    command = [*CC, f"-print-file-name={archive}"]
    return Path(subprocess.run(command, capture_output=True, text=True).stdout.strip())


def static_libraries() -> dict[str, dict[str, str]]:
    """Those of ARCHIVES that are here. The others are linked as usual."""
    need({CC[0]: "gcc"})
    return {
        library: archives
        for library, archives in ARCHIVES.items()
        if all(
            path_of(archive).is_absolute() and notice_of(package).exists()
            for package, archive in archives.items()
        )
    }


def install(prefix: Path) -> None:
    static = static_libraries()
    options = [f"--prefix=/{PREFIX}", f"--libdir=/{PREFIX}/lib"]
    options.append(f"CFLAGS={os.environ.get('CFLAGS', '-O2')}")
    for library, archives in static.items():
        flags = " ".join(f"-l:{archive}" for archive in archives.values())
        options += f"{library}_LIBS={flags}", f"{library}_CFLAGS= "
    # What ptxio-cc links gets libffi from libptxio.a.
    variables = ["HOST_LIBS=-pthread $(LIBS)"] if "FFI" in static else []
    with configured(*options) as tree:
        # Unlike `install`, these do not build the examples.
        make(tree, "install-exec", "install-data", f"DESTDIR={tree}", *variables)
        shutil.move(tree / PREFIX, prefix)
    if "FFI" in static:
        script = f"open libptxio.a\naddlib {path_of('libffi_pic.a')}\nsave\nend\n"
        run(prefix / "lib", "ar", "-M", stdin=script)
    for archives in static.values():
        for package in archives:
            name = f"COPYING.{package.removesuffix('-dev')}"
            shutil.copyfile(notice_of(package), prefix / name)


def fit_for_a_wheel(prefix: Path) -> None:
    for folder in LEFT_OUT:
        shutil.rmtree(prefix / folder)
    # A wheel has no symbolic links, and a copy would be loaded as a second library.
    for link in filter(Path.is_symlink, list(prefix.rglob("*.so"))):
        script = f"INPUT({link.readlink()})\n"
        link.unlink()
        link.write_text(script)


class BuildWithPrefix(build_py):
    def run(self) -> None:
        super().run()
        prefix = Path("." if self.editable_mode else self.build_lib, "ptxio/_prefix")
        shutil.rmtree(prefix, ignore_errors=True)
        install(prefix)
        fit_for_a_wheel(prefix)
        self.mkpath(self.build_lib)
        self.copy_file("ptxio.pth", self.build_lib)


class ReleaseAsSdist(sdist):
    """An sdist is what `make dist` packs, and its metadata."""

    def make_release_tree(self, base_dir: str, files: list[str]) -> None:
        shutil.rmtree(base_dir, ignore_errors=True)
        with configured() as tree:
            make(tree, "distdir", "distdir=release")
            shutil.move(tree / "release", base_dir)
        self.distribution.metadata.write_pkg_info(base_dir)


if (TOP / "include/ptxio/host.h").exists() and (TOP / "configure.ac").exists():
    commands = [
        f"{command} = ptxio._commands:{command.replace('-', '_')}"
        for command in ("nvptx-run", "ptxio-cc", "ptxio-check-gcc", "ptxio-sim")
    ]
    setup(
        cmdclass={"build_py": BuildWithPrefix, "sdist": ReleaseAsSdist},
        entry_points={"console_scripts": commands},
        install_requires=REQUIREMENTS,
        options={"bdist_wheel": {"plat_name": sysconfig.get_platform()}},
    )
else:
    setup(entry_points={}, install_requires=[])
