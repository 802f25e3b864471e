"""Arrays in and out. It is imported when first needed, so that the command starts without numpy."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native
from ._errors import BadInput, bad, warn

# A cell's byte, as the extension module has it. Forbidden is 0.
WORK, TRANSIT = 1, 2
UNKNOWN, OCCUPIED = -1, 100


def _numbers(keyword: str, values: ArrayLike) -> NDArray[Any]:
    try:
        array = np.asanyarray(values)
    except ValueError as cause:
        raise bad(keyword, "its rows differ in length; give a rectangular array") from cause
    if array.dtype.kind not in "biuf":
        raise TypeError(f"{keyword}: give an array of numbers, not of {array.dtype}")
    return array


def _admit_raster(keyword: str, array: NDArray[Any]) -> None:
    if array.ndim != 2:
        raise bad(keyword, f"its shape is {array.shape}; give an array of rows and columns")
    try:
        _native.Map.admit_shape(*array.shape)
    except BadInput as cause:
        raise bad(keyword, str(cause)) from None


def truths(keyword: str, values: ArrayLike) -> NDArray[np.bool_]:
    """A 2-D array as booleans. What a masked array hides is false."""
    array = _numbers(keyword, values)
    _admit_raster(keyword, array)
    array = np.asarray(np.ma.filled(array, 0))
    if array.dtype.kind != "b" and not ((array == 0) | (array == 1)).all():
        # 255 is free in an image, and 0 in an occupancy grid.
        raise bad(keyword, "it holds more than 0 and 1; give booleans, such as array == 0 or array > 127")
    return np.asarray(array != 0)


def grid(free: NDArray[np.bool_], transit: NDArray[np.bool_] | None = None) -> _native.Map:
    cells = free.astype(np.uint8)
    if transit is not None:
        if transit.shape != free.shape:
            raise bad("transit", f"its shape is {transit.shape}; give that of free, {free.shape}")
        cells[free & transit] = TRANSIT
    rows, cols = cells.shape
    return _native.Map.from_cells(rows, cols, cells.tobytes())


def cells_of(grid: _native.Map) -> NDArray[np.uint8]:
    return np.frombuffer(grid.cells(), np.uint8).reshape(grid.shape() or ())


def occupancy(data: ArrayLike, width: int | None) -> NDArray[np.int8]:
    """The rows of an occupancy grid. What a masked array hides is unknown."""
    array = _numbers("data", data)
    if array.ndim == 1:
        if width is None or width < 1 or array.size % width:
            raise bad("width", f"data is flat, with {array.size} pixels; give how many make a row")
        array = array.reshape(-1, width)
    _admit_raster("data", array)
    if width not in (None, array.shape[1]):
        raise bad("width", f"data has {array.shape[1]} columns; leave it out")
    shown = np.asarray(np.ma.filled(array, 0))
    # Booleans, probabilities and greys would all pass for free ground.
    if array.dtype.kind not in "iu" or shown.min() < UNKNOWN or shown.max() > OCCUPIED:
        raise bad("data", "give whole numbers from 0 for free to 100 for occupied, and -1 for unknown")
    if shown.max() == 1:
        warn([("Assumed", "data holds nothing above 1, which is free; write 100 for occupied", ["data"])])
    pixels = shown.astype(np.int8)
    pixels[np.ma.getmaskarray(array)] = UNKNOWN
    return pixels


def track(points: ArrayLike, tool: ArrayLike) -> list[tuple[list[float], bool]]:
    places, is_on = _numbers("points", points), _numbers("tool", tool)
    if places.ndim != 2 or places.shape[1] != 2:
        raise bad("points", f"its shape is {places.shape}; give a row of two numbers for each point")
    if is_on.shape not in ((), places.shape[:1]):
        raise bad("tool", f"its shape is {is_on.shape}; give one truth value, or one for each point")
    return list(zip(places.tolist(), np.broadcast_to(is_on != 0, len(places)).tolist(), strict=True))


def _frozen(array: NDArray[Any]) -> NDArray[Any]:
    """A plan cannot change, so neither may the arrays that it hands out."""
    array.flags.writeable = False
    return array


def points(pairs: list[list[float]]) -> NDArray[np.float64]:
    return _frozen(np.array(pairs, np.float64).reshape(-1, 2))


def cells(pairs: list[list[int]]) -> NDArray[np.int64]:
    return _frozen(np.array(pairs, np.int64).reshape(-1, 2))


def walk(start: list[int], moves: str) -> NDArray[np.int64]:
    """The start, and then the cell after each move."""
    steps = np.zeros((128, 2), np.int8)
    steps[list(b"NESW")] = (-1, 0), (0, 1), (1, 0), (0, -1)
    path = np.empty((len(moves) + 1, 2), np.int64)
    path[0], path[1:] = start, steps[np.frombuffer(moves.encode(), np.uint8)]
    return _frozen(np.cumsum(path, axis=0, out=path))
