"""`python -m ptxio show`: draws arrays with Matplotlib."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy

from . import _stored
from ._errors import Error, NotInstalledError
from ._stored import Array

MOST_PANELS, MOST_COLUMNS, MOST_PIXELS = 12, 4, 1000
NOT_FINITE = "#00ff00"


@dataclass(frozen=True)
class Panel:
    """A line or a plane of an array, perhaps less that of a reference."""

    title: str
    array: Array
    reference: Array | None


def _spread(count: int) -> list[int]:
    return [round(at) for at in numpy.linspace(0, count - 1, min(count, MOST_PANELS))]


def _panels_of(file: Path, other: Path | None, only_last: bool) -> list[Panel]:
    array = _stored.load(file)
    reference = _stored.load(other) if other else None
    if reference is not None and reference.shape != array.shape:
        raise Error(f"{file} is {array.shape}, but {other} is {reference.shape}")
    if not array.size:
        raise Error(f"{file} has no elements")
    steps = array.shape[:-2]
    count = math.prod(steps)
    panels = []
    for place in [count - 1] if only_last else _spread(count):
        index = tuple(int(i) for i in numpy.unravel_index(place, steps))
        panels.append(
            Panel(
                f"{file.name}{list(index) if index else ''}",
                numpy.atleast_1d(array[index]),
                None if reference is None else numpy.atleast_1d(reference[index]),
            )
        )
    return panels


def _choose_panels(paths: list[Path], reference: Path | None) -> list[Panel]:
    files = [file for path in paths for file in _stored.files_of(path)]
    return [
        panel
        for file in (files[i] for i in _spread(len(files)))
        for panel in _panels_of(
            file,
            reference / file.name if reference and reference.is_dir() else reference,
            only_last=len(files) > 1,
        )
    ]


def _values(panel: Panel, window: tuple[slice, ...]) -> Array:
    # A double would round a small difference of 64-bit integers away.
    least = numpy.longdouble if panel.array.dtype.kind in "iu" else float
    values: Array = numpy.array(
        panel.array[window], numpy.promote_types(panel.array.dtype, least)
    )
    if panel.reference is not None:
        reference = panel.reference[window]
        values = numpy.where(values == reference, 0, values - reference)
        _stored.forget(panel.reference)
    _stored.forget(panel.array)
    return (numpy.abs(values) if numpy.iscomplexobj(values) else values).astype(float)


def _extremes(values: Array, steps: list[int]) -> Array:
    """Keep each cell's value that is furthest from 0, so that one wrong one shows."""
    low = high = values
    for axis, step in enumerate(steps):
        starts = numpy.arange(0, values.shape[axis], step)
        low = numpy.minimum.reduceat(low, starts, axis)
        high = numpy.maximum.reduceat(high, starts, axis)
    return numpy.where(-low > high, low, high)


def _shrink(panel: Panel) -> Array:
    if numpy.isfortran(panel.array):
        turned = None if panel.reference is None else panel.reference.T
        return _shrink(Panel("", panel.array.T, turned)).T
    shape = panel.array.shape
    steps = [math.ceil(size / MOST_PIXELS) for size in shape]
    band = steps[0] * max(1, _stored.PIECE // (steps[0] * math.prod(shape[1:])))
    return numpy.concatenate(
        [
            _extremes(_values(panel, (slice(start, start + band),)), steps)
            for start in range(0, shape[0], band)
        ]
    )


def _range_of(pictures: list[Array], is_difference: bool) -> tuple[float, float]:
    finite = numpy.concatenate([each[numpy.isfinite(each)] for each in pictures])
    low, high = (finite.min(), finite.max()) if finite.size else (0, 0)
    if is_difference:
        high = max(-low, high) or 1
        low = -high
    return float(low), float(high)


def _draw(pyplot: Any, panels: list[Panel]) -> Any:
    with numpy.errstate(invalid="ignore", over="ignore"):
        pictures = list(map(_shrink, panels))
    is_difference = panels[0].reference is not None
    low, high = _range_of(pictures, is_difference)
    colours = pyplot.get_cmap("RdBu_r" if is_difference else "inferno")
    columns = min(len(panels), MOST_COLUMNS)
    rows = math.ceil(len(panels) / columns)
    figure = pyplot.figure(figsize=(1 + 3 * columns, 3 * rows), layout="constrained")
    image = None
    for i, (panel, picture) in enumerate(zip(panels, pictures, strict=True)):
        axes, shape = figure.add_subplot(rows, columns, i + 1), panel.array.shape
        axes.set_title(panel.title.replace("$", r"\$"))
        if picture.ndim == 1:
            places = numpy.arange(len(picture)) * math.ceil(shape[0] / MOST_PIXELS)
            axes.plot(places, picture, marker="." if len(picture) < 100 else "")
            for place in places[~numpy.isfinite(picture)]:
                axes.axvline(place, color=NOT_FINITE)
            continue
        image = axes.imshow(
            picture,
            colours.with_extremes(bad=NOT_FINITE),
            vmin=low,
            vmax=high,
            extent=(-0.5, shape[1] - 0.5, shape[0] - 0.5, -0.5),
            aspect="equal" if max(shape) <= 4 * min(shape) else "auto",
            interpolation="nearest" if max(picture.shape) < 200 else "antialiased",
        )
    if image:
        figure.colorbar(image, ax=figure.axes)
    return figure


def show(paths: list[Path], reference: Path | None, output: Path | None) -> None:
    try:
        from matplotlib import pyplot
    except ImportError:
        raise NotInstalledError("show needs `pip install matplotlib`") from None
    if output:
        pyplot.switch_backend("agg")
    elif pyplot.get_backend() == "agg":
        raise Error("there is no display to show it on: give -o FILE.png")
    figure = _draw(pyplot, _choose_panels(paths, reference))
    if not output:
        pyplot.show()
        return
    try:
        figure.savefig(output, dpi=100 if len(figure.axes) > 2 else 150)
    except (OSError, ValueError) as failure:
        raise Error(f"cannot write {output}: {failure}") from None
