"""The commands that pip puts on PATH. Each becomes the wheel's program."""

import os
import signal
import sys
from functools import partial
from pathlib import Path

from ._install import WHEEL_PREFIX


def _original_environment() -> dict[bytes, bytes]:
    """In the C locale, Python adds LC_CTYPE to its own environment."""
    try:
        entries = Path("/proc/self/environ").read_bytes().split(b"\0")
    except OSError:
        return dict(os.environb)
    parts = (entry.partition(b"=") for entry in entries)
    return {name: value for name, equals, value in parts if name and equals}


def _become(command: str) -> None:
    # Python ignores these, and so would the program.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    program = str(WHEEL_PREFIX / "bin" / command)
    try:
        os.execve(program, [program, *sys.argv[1:]], _original_environment())
    except OSError as failure:
        print(f"{command}: cannot run {program}: {failure.strerror}", file=sys.stderr)
        sys.exit(127)


nvptx_run = partial(_become, "nvptx-run")
ptxio_cc = partial(_become, "ptxio-cc")
ptxio_check_gcc = partial(_become, "ptxio-check-gcc")
ptxio_sim = partial(_become, "ptxio-sim")
