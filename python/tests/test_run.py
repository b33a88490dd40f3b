"""ptxio.run."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
from support import BUILD, python

import ptxio

CAT = BUILD / "examples" / "cat.ptx"
PROBE = BUILD / "tests" / "nvptx-run" / "probe.ptx"


def test_bytes_go_in_and_come_out() -> None:
    data = bytes(range(256)) * 2000
    process = ptxio.run([CAT], input=data, capture_output=True, check=True)
    assert (process.args, process.stdout, process.stderr) == ([CAT], data, b"")


def test_names_are_never_options_or_shell_words() -> None:
    Path("a folder").mkdir()
    shutil.copy(CAT, "a folder/--help")
    Path("a folder/$(x) *").write_text("é\n", "utf-8")
    process = ptxio.run(
        ["--help", "$(x) *"], cwd="a folder", capture_output=True, encoding="utf-8"
    )
    assert process.stdout == "é\n"


def test_the_status_comes_back() -> None:
    assert ptxio.run([PROBE, "return", "7"]).returncode == 7
    with pytest.raises(subprocess.CalledProcessError) as failure:
        ptxio.run("missing", capture_output=True, check=True)
    assert (failure.value.returncode, failure.value.cmd) == (127, "missing")
    assert b"missing" in failure.value.stderr


def test_a_time_out_ends_a_kernel_that_never_does() -> None:
    with pytest.raises(subprocess.TimeoutExpired) as expiry:
        ptxio.run([PROBE, "hang"], capture_output=True, timeout=0.3)
    assert expiry.value.cmd == [PROBE, "hang"]


def test_the_launcher_gets_the_device_the_shape_and_options() -> None:
    process = ptxio.run(
        [PROBE, "print"],
        device=os.environ["PTXIO_DEVICE"],
        grid=2,
        block=(3, 2),
        options=["--stats"],
        env=os.environ | {"PTXIO_DEVICE": "none"},
        capture_output=True,
        text=True,
    )
    assert process.stdout == "12\n" * 12
    assert "messages: " in process.stderr


def test_earlier_output_comes_first() -> None:
    script = "import ptxio, sys; print('first'); ptxio.run([sys.argv[1], 'print'])"
    assert python(script, PROBE).stdout == "first\n12\n"


def test_what_cannot_apply_is_refused() -> None:
    with pytest.raises(ValueError, match="no program"):
        ptxio.run([])
    with pytest.raises(ValueError, match="shell"):
        ptxio.run([CAT], shell=True)
