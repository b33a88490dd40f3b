"""python -m ptxio."""

import os
import subprocess
import sys
from pathlib import Path

import numpy
import pytest
from support import python

from ptxio import __main__, _stored

PLANE = numpy.arange(12.0).reshape(3, 4)


@pytest.fixture
def look(monkeypatch, capfd):
    monkeypatch.setattr(_stored, "PIECE", 5)

    def run(*words):
        monkeypatch.setattr(sys, "argv", ["ptxio", *words])
        return __main__.main(), "".join(capfd.readouterr()).strip()

    return run


def changed(array, *places):
    copy = array.copy()
    for index, value in places:
        copy[index] = value
    return copy


@pytest.mark.parametrize(("kind", "order"), [("f8", "C"), (">f4", "F"), ("u1", "F")])
def test_diff_names_the_first_difference(look, kind, order):
    numpy.save("a", changed(PLANE, ((1, 3), 9), ((2, 0), 8.5)))
    numpy.save("b", PLANE.astype(kind, order))
    status, text = look("diff", "a.npy", "b.npy")
    assert status == 1
    assert text.startswith("a.npy and b.npy differ first at [1, 3]: 9.0 and 7")
    assert text.endswith("(2 of 12 elements differ)")
    assert look("diff", "a.npy", "b.npy", "--atol=1", "--rtol=0.15") == (0, "")


def test_diff_is_exact_for_large_integers_and_takes_nans_as_equal(look):
    numpy.save("a", numpy.uint64([2**63, 0]))
    numpy.save("b", numpy.uint64([2**63 + 2, 1]))
    assert "at [0]" in look("diff", "a.npy", "b.npy", "--atol=1")[1]
    numpy.save("a", numpy.int64([2**53 + 1]))
    for kind in "u8", "f8", "c16":
        numpy.save("b", numpy.array([2**53], kind))
        assert "at [0]" in look("diff", "a.npy", "b.npy")[1]
    numpy.save("a", [numpy.nan, numpy.inf])
    assert look("diff", "a.npy", "a.npy", "--rtol=0.1") == (0, "")
    numpy.save("b", 1.0)
    assert "differ in shape: (2,) and ()" in look("diff", "a.npy", "b.npy")[1]


def test_folders_go_by_their_steps(look):
    for folder in "a", "b":
        os.mkdir(folder)
        for step in 8, 9, 10:
            wrong = numpy.inf if folder == "a" and step > 8 else 0
            numpy.save(f"{folder}/u{step}", changed(PLANE, ((2, 1), wrong)))
    assert look("diff", "a", "b")[1].startswith("a/u9.npy and b/u9.npy differ")
    assert look("scan", "b", "a") == (
        1,
        "a/u9.npy has inf first at [2, 1] (1 of 12 elements are not finite)",
    )
    assert look("scan", "b") == (0, "")
    os.unlink("b/u8.npy")
    assert look("diff", "a", "b")[1].startswith("b/u8.npy is missing")


def test_bad_files_are_named(look):
    numpy.save("whole", PLANE)
    numpy.save("words", ["a"])
    Path("short.npy").write_bytes(Path("whole.npy").read_bytes()[:-1])
    Path("text.npy").write_text("1,2,3,4,5,6")
    os.mkdir("folder")
    for name in "missing.npy", "words.npy", "short.npy", "text.npy", "folder":
        status, text = look("scan", name)
        assert status == 2 and text.startswith("ptxio: ") and name in text


def test_show_keeps_one_bad_element_of_a_large_array_visible(look):
    pyplot = pytest.importorskip("matplotlib.pyplot")
    steps = numpy.zeros((2, 3001, 40))
    numpy.save("good", steps)
    numpy.save("bad", changed(steps, ((0, 1501, 7), numpy.nan), ((1, 9, 9), -3)))
    assert look("show", "bad.npy", "--minus", "good.npy", "-o", "x.png") == (0, "")
    first, second, _ = pyplot.gcf().axes
    assert (first.get_title(), second.get_title()) == ("bad.npy[0]", "bad.npy[1]")
    assert numpy.ma.count_masked(first.images[0].get_array()) == 1
    assert second.images[0].get_array().min() == -3
    assert Path("x.png").read_bytes().startswith(b"\x89PNG")
    large = numpy.full((3, 4), 2**62)
    numpy.save("good", large)
    numpy.save("bad", changed(large, ((1, 2), 2**62 - 1)))
    assert look("show", "bad.npy", "--minus", "good.npy", "-o", "x.png") == (0, "")
    assert pyplot.gcf().axes[0].images[0].get_array().min() == -1


def test_memory_does_not_grow_with_a_file():
    size = 1 << 26
    numpy.lib.format.open_memmap("large.npy", "w+", "f4", (size,))[-1] = numpy.nan
    script = """
        import pathlib, resource, sys, ptxio._inspect as inspect
        status = pathlib.Path("/proc/self/status")
        peak = lambda: int(status.read_text().split("VmHWM:")[1].split()[0])
        before = peak()
        print(inspect.scan([pathlib.Path("large.npy")]), peak() - before, sep="|")
    """
    found, kib = python(script).stdout.split("|")
    assert f"first at [{size - 1}]" in found
    assert int(kib) * 1024 < size


def test_it_is_a_command():
    numpy.save("a", PLANE)
    command = [sys.executable, "-m", "ptxio", "diff", "a.npy", "a.npy"]
    assert subprocess.run(command).returncode == 0
