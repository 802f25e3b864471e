"""Python's values in the forms that the library's settings take, which is mostly text."""

from __future__ import annotations

import numbers
import os
from collections.abc import Iterable
from datetime import timedelta
from typing import TYPE_CHECKING, Any

from ._errors import bad
from ._shapes import geojson, is_point, is_shape, system_name

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

    from ._native import Setting

# The kinds of setting whose one value may be a sequence of numbers, or two corners.
OF_POINTS = ("Place", "Corners", "Area", "Text")
OF_RECTANGLES = ("Corners", "Area")
# The kinds that take any text for a file's name, and what else they take.
OF_FILES = {
    "Machine": "a path",
    "Terrain": "a path",
    "Plan": "a Plan or a path",
    "Work": "a Plan, a Track or a path",
}


class Track:
    """Where a robot has really driven, for `report` and the keyword `done`.

    `points` has a row for each position, in driving order and in the map's own coordinates.
    `tool` says whether the tool was on: for all of them, or for each. `times` has the seconds of
    each, from any origin.
    """

    def __init__(
        self, points: ArrayLike, tool: ArrayLike = True, times: Iterable[float] | None = None
    ) -> None:
        from . import _arrays

        self._points = _arrays.track(points, tool)
        self._times = None if times is None else list(map(float, times))


def is_mask(value: object) -> bool:
    return getattr(getattr(value, "dtype", None), "kind", None) == "b" and getattr(value, "ndim", 0) == 2


def _may_be_a_mask(value: Any) -> bool:  # noqa: ANN401
    """Whether it is an array of numbers that would be misread as positions or rectangles."""
    if getattr(value, "ndim", 0) != 2 or is_shape(value) or not value.size:
        return False
    return value.shape[1] not in (2, 4) or bool(((value == 0) | (value == 1)).all(axis=None))


def _plain(value: object) -> object:
    """An array as lists, and a number of numpy's as Python's."""
    return value.tolist() if hasattr(value, "tolist") and not is_shape(value) else value


def _is_many(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | bytes) and not is_shape(value)


def each(row: Setting, value: object) -> list[object]:
    """The values that one keyword stands for. A list repeats it, where it may be repeated."""
    if not row.repeats or is_mask(value):
        return [value]
    if row.kind in OF_RECTANGLES and _may_be_a_mask(value):
        raise bad(row.keyword, "a mask holds booleans; give such as array > 0, or a list of positions")
    value = _plain(value)
    if not (isinstance(value, Iterable) and _is_many(value)):
        return [value]
    items = [item if is_mask(item) else _plain(item) for item in value]
    if row.kind in OF_POINTS and is_point(items):
        return [items]
    if (
        row.kind in OF_RECTANGLES
        and isinstance(value, tuple)
        and len(items) == 2
        and all(map(is_point, items))
    ):
        return [items]
    # Elsewhere none means the default. Here that would be everything.
    if not items and row.name in ("zone", "area"):
        raise bad(row.keyword, "it is empty, which leaves no work; give None for all")
    return items


def text(row: Setting, value: object) -> str:
    """One value, as a user would type it after the flag."""
    if row.kind == "Crs":
        return system_name(value)
    value = _plain(value)
    if isinstance(value, str):
        return value
    if isinstance(value, timedelta):
        return f"{value.total_seconds():f}s"
    if row.kind in OF_FILES or isinstance(value, bytes | os.PathLike):
        raise _misfit(row, value)
    if is_shape(value):
        value = _corners(row, value)
    if not (isinstance(value, Iterable) and _is_many(value)):
        return _number(row, value)
    items = [_plain(item) for item in value]
    if row.kind in (*OF_RECTANGLES, "Line") and is_point(items) and len(items) == 4:
        items = [items[:2], items[2:]]
    if is_point(items):
        return ",".join(_number(row, item) for item in items)
    places = [text(row, item) for item in items]
    return ":".join(places) if row.kind in (*OF_RECTANGLES, "Line") else f"[[{'],['.join(places)}]]"


def _number(row: Setting, value: object) -> str:
    if isinstance(value, numbers.Integral):
        return str(value)
    if not isinstance(value, numbers.Real):
        raise _misfit(row, value)
    return repr(float(value)).removesuffix(".0")


def _corners(row: Setting, shape: object) -> object:
    """A point's position, a line's points or a polygon's outline, without heights."""
    geometry = geojson(shape)
    match geometry.get("type"), geometry.get("coordinates"):
        case "Point", [x, y, *_]:
            return x, y
        case ("LineString", [*corners]) | ("Polygon", [[*corners, _], *_]):
            return [corner[:2] for corner in corners]
    raise _misfit(row, shape)


def _misfit(row: Setting, value: object) -> TypeError:
    wanted = f"; give {OF_FILES[row.kind]}" if row.kind in OF_FILES else ""
    return TypeError(f"{row.keyword} cannot be {type(value).__name__}{wanted}")
