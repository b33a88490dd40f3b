"""`python -m ptxio diff` and `scan`. Each returns what it found, or None."""

from collections.abc import Callable
from pathlib import Path

import numpy

from . import _stored
from ._errors import Error
from ._stored import Array


def _first(test: Callable[..., Array], *arrays: Array) -> tuple[list[int], int]:
    """Return the first index that passes the test, and how many do."""
    first, count = 0, 0
    for start, parts in _stored.pieces(*arrays):
        passed = test(*parts)
        if not count:
            first = start + int(passed.argmax())
        count += int(numpy.count_nonzero(passed))
    return _stored.index_at(arrays[0], first) if count else [], count


def _differing(result: Array, reference: Array, rtol: float, atol: float) -> Array:
    # In a narrower type the difference could wrap around or overflow.
    wide = numpy.result_type(result, reference, numpy.longdouble)
    if result.dtype.kind != reference.dtype.kind:
        # NumPy's own common type would round 64-bit integers.
        result = result.astype(wide)
    unequal: Array = (result != reference) & ~(
        numpy.isnan(result) & numpy.isnan(reference)
    )
    if not rtol and not atol:
        return unequal
    with numpy.errstate(invalid="ignore", over="ignore"):
        unequal[unequal] = ~numpy.isclose(
            result[unequal].astype(wide), reference[unequal].astype(wide), rtol, atol
        )
    return unequal


def _diff_files(paths: list[Path], rtol: float, atol: float) -> str | None:
    result, reference = map(_stored.load, paths)
    names = f"{paths[0]} and {paths[1]}"
    if result.shape != reference.shape:
        return f"{names} differ in shape: {result.shape} and {reference.shape}"
    index, count = _first(
        lambda *x: _differing(x[0], x[1], rtol, atol), result, reference
    )
    if not count:
        return None
    return (
        f"{names} differ first at {index}: {result[tuple(index)]!s} and "
        f"{reference[tuple(index)]!s} ({count} of {result.size} elements differ)"
    )


def diff(result: Path, reference: Path, rtol: float, atol: float) -> str | None:
    if not result.is_dir() and not reference.is_dir():
        return _diff_files([result, reference], rtol, atol)
    if not (result.is_dir() and reference.is_dir()):
        raise Error(f"{result} and {reference} must be two files or two folders")
    for name in _stored.names_in(result, reference):
        paths = [result / name, reference / name]
        if missing := [path for path in paths if not path.exists()]:
            return f"{missing[0]} is missing; the steps before it agree"
        if difference := _diff_files(paths, rtol, atol):
            return difference
    return None


def scan(paths: list[Path]) -> str | None:
    for file in (file for path in paths for file in _stored.files_of(path)):
        array = _stored.load(file)
        index, count = _first(lambda part: ~numpy.isfinite(part), array)
        if count:
            return (
                f"{file} has {array[tuple(index)]!s} first at {index} "
                f"({count} of {array.size} elements are not finite)"
            )
    return None
