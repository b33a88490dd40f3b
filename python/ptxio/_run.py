"""Runs a program with `nvptx-run`."""

import os
import subprocess
import sys
from collections.abc import Sequence
from typing import Any

from ._install import launcher
from ._launch import Dimensions, dimensions
from ._server import StrPath


def run(
    args: StrPath | Sequence[StrPath],
    *,
    input: str | bytes | None = None,
    capture_output: bool = False,
    timeout: float | None = None,
    check: bool = False,
    device: str | None = None,
    grid: Dimensions | None = None,
    block: Dimensions | None = None,
    options: Sequence[str] = (),
    **keywords: Any,
) -> subprocess.CompletedProcess[Any]:
    """Run a PTX program and its arguments, as `subprocess.run` runs a native one.

    The launcher is a child process, so a time-out or Ctrl-C ends any kernel.
    `options` are more of the launcher's, such as `["--trace"]`. Other keywords,
    such as `text`, `cwd` and `env`, go to `subprocess.run`.
    """
    program = [args] if isinstance(args, str | os.PathLike) else args
    if not program:
        raise ValueError("args names no program")
    if isinstance(options, str):
        raise TypeError("options is a list of strings")
    if keywords.get("shell") or keywords.get("executable"):
        raise ValueError("shell and executable do not apply to a PTX program")
    command = [launcher(), *options]
    if device is not None:
        command.append(f"--device={device}")
    for name, sizes in ("grid", grid), ("block", block):
        if sizes is not None:
            command.append(f"--{name}={','.join(map(str, dimensions(sizes, name)))}")
    # What this process has printed comes before the program's output.
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
    try:
        process = subprocess.run(
            [*command, "--", *program],
            input=input,
            capture_output=capture_output,
            timeout=timeout,
            **keywords,
        )
    except subprocess.TimeoutExpired as expiry:
        expiry.cmd = args
        raise
    process.args = args
    if check:
        process.check_returncode()
    return process
