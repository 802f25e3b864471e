"""Keywords, which all come from the library's table of settings."""

from __future__ import annotations

import difflib
import inspect
import os
import textwrap
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, TypeVar

from . import _native
from ._errors import bad
from ._shapes import Drawing, is_shape
from ._values import OF_RECTANGLES, Track, each, is_mask, text

F = TypeVar("F", bound=Callable[..., object])
Table = Mapping[str, _native.Setting]


def _table(task: str) -> Table:
    return {row.keyword: row for row in _native.table(task)}


COVER, SHOW, OUTPUT, REPORT = map(_table, ("cover", "show", "check", "report"))
# These two write no mission.
VISIT, BLOCK = (
    {k: row for k, row in _table(task).items() if not row.for_missions} for task in ("visit", "block")
)
READ = {keyword: row for keyword, row in SHOW.items() if keyword not in ("scale", "zone", "rooms")}


def takes(table: Table) -> Callable[[F], F]:
    """Puts the keywords of `table` in a function's signature and docstring, for help and completion."""

    def describe(function: F) -> F:
        signature = inspect.signature(function)
        *own, _ = signature.parameters.values()
        lines = [inspect.cleandoc(function.__doc__ or ""), "", "Keywords:"]
        for keyword, row in table.items():
            default = inspect.Parameter.empty if row.required else None
            own.append(inspect.Parameter(keyword, inspect.Parameter.KEYWORD_ONLY, default=default))
            lines.append(textwrap.fill(_help(row), 100, initial_indent=" " * 4, subsequent_indent=" " * 8))
        function.__doc__ = "\n".join(lines)
        function.__signature__ = signature.replace(parameters=own)  # type: ignore[attr-defined]
        return function

    return describe


def _help(row: _native.Setting) -> str:
    choices = f" ({', '.join(map(repr, row.choices))})" if row.choices else ""
    repeats = " A list repeats it." if row.repeats else ""
    default = f" Default: {row.default}." if row.default else ""
    return f"{row.keyword}{choices}: {row.help.removesuffix('. Repeats')}.{repeats}{default}"


def admit(function: str, table: Table, keywords: Mapping[str, object]) -> dict[str, Any]:
    """The keywords that have a value. It refuses them as Python would, if they were spelled out."""
    for keyword in keywords:
        if keyword not in table:
            near = difflib.get_close_matches(keyword, table, 1)
            hint = f"; did you mean {near[0]!r}?" if near else ""
            raise TypeError(f"{function}() got an unexpected keyword argument {keyword!r}{hint}")
    given = {keyword: value for keyword, value in keywords.items() if value is not None}
    for keyword, row in table.items():
        if row.required and keyword not in given:
            raise TypeError(f"{function}() needs the keyword argument {keyword!r}")
    return given


def as_text(table: Table, keywords: Mapping[str, object]) -> dict[str, str | list[str]]:
    """Those of the keywords that `table` has, in a form that can be kept and given again."""
    kept: dict[str, str | list[str]] = {}
    for keyword in table.keys() & keywords.keys():
        row = table[keyword]
        texts = [text(row, one) for one in each(row, keywords[keyword])]
        kept[keyword] = texts if row.repeats else texts[0]
    return kept


def give(settings: _native.Settings, table: Table, keywords: Mapping[str, object]) -> None:
    """Sets all but the pieces of ground, whose meaning depends on the map."""
    for keyword, value in keywords.items():
        if table[keyword].kind not in OF_RECTANGLES:
            for one in each(table[keyword], value):
                _give_one(settings, table[keyword], one)


def give_ground(
    settings: _native.Settings,
    table: Table,
    keywords: Mapping[str, object],
    units: Callable[[], str],
    crs: object,
) -> None:
    """Sets what `give` left. `units` gives the map's, and `crs` holds for a shape that names none."""
    for keyword, value in keywords.items():
        row = table[keyword]
        for one in each(row, value) if row.kind in OF_RECTANGLES else ():
            if is_mask(one):
                _give_mask(settings, row, one, units())
            elif is_shape(one):
                _give_shape(settings, row, one, units(), crs)
            else:
                _give_one(settings, row, one)


def _give_one(settings: _native.Settings, row: _native.Setting, value: object) -> None:
    if isinstance(value, os.PathLike):
        settings.set_file(row.name, value)
    elif isinstance(value, Track):
        settings.set_track(row.name, _native.Track(value._points, value._times))
    elif isinstance(plan := getattr(value, "_plan", None), _native.Plan):
        settings.set_plan(row.name, plan)
    else:
        settings.set_text(row.name, text(row, value))


def _give_mask(settings: _native.Settings, row: _native.Setting, mask: Any, units: str) -> None:  # noqa: ANN401
    from . import _arrays

    if units != "cells":
        raise bad(row.keyword, "an array has no place on a site; give a shape, a rectangle or a file")
    settings.set_mask(row.name, _arrays.grid(~_arrays.truths(row.keyword, mask)))


def _give_shape(
    settings: _native.Settings, row: _native.Setting, shape: object, units: str, crs: object
) -> None:
    if units == "cells":
        raise bad(row.keyword, "a shape has no place on cells; give an array of booleans, or a rectangle")
    drawing = Drawing(crs if getattr(shape, "crs", None) is None else None)
    drawing.add(row.keyword, shape)
    if drawing.system and units == "metres":
        raise bad(row.keyword, "it has a coordinate system, but the map is in metres; give the Site its crs")
    if drawing.features:
        drawing.read(partial(settings.set_area, row.name), in_metres=units == "metres")
    elif row.name == "zone":
        raise bad(row.keyword, "it is empty, which leaves no work; give None for all")
