"""Maps: cells and sites, from files, arrays and shapes."""

from __future__ import annotations

import json
import operator
import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO, Literal

from . import _native
from ._errors import GridwalkWarning, bad, warn
from ._output import Report
from ._settings import READ, SHOW, Table, admit, as_text, give, give_ground, takes
from ._shapes import Drawing

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray
    from typing_extensions import Unpack

    from ._keywords import Crs, File, ReadSettings, Shapes, ShowSettings

# No floor is so small, in metres, and hardly a field is so large in degrees.
SMALLEST_SITE = 0.1
# The other keywords of `read` also choose ground on a map that has been read.
ONLY_FOR_READING = READ.keys() - {"area", "crs"}


@dataclass(frozen=True)
class Origin:
    """Where a map came from, as far as that matters to its jobs and outputs."""

    name: str = "the map"
    files: tuple[Path, ...] = ()
    keywords: Mapping[str, str | list[str]] = field(default_factory=dict)
    """Those of `read`, which hold for the map's jobs too."""
    crs: str | None = None
    """The system of its shapes."""


class Map:
    """What grids and sites share. A map never changes, and it pickles whole, without its file."""

    _map: _native.Map
    _origin = Origin()
    warnings: tuple[GridwalkWarning, ...] = ()
    """What its reader had to assume or repair."""

    @property
    def info(self) -> dict[str, Any]:
        """Its size, regions and areas, as `gridwalk show --json` gives them."""
        info: dict[str, Any] = json.loads(self._report().map.overview())
        return info | {"warnings": list(map(str, self.warnings))}

    def save(self, path: File, format: str | None = None) -> list[Path]:
        """Draws it as png, svg or html, or writes a grid as text. Returns the paths written."""
        return self._report().save(path, format, {})

    def render(self, format: str) -> dict[str, bytes]:
        """As `save`, but returns each file's name and bytes."""
        return self._report().render(format, {})

    def __str__(self) -> str:
        return self._report().summary()

    def _repr_svg_(self) -> str:
        return self._report().svg()

    def _report(self) -> Report:
        shown = self._map
        if areas := self._origin.keywords.get("area"):
            settings = _native.Settings("show", self._origin.name)
            give(settings, SHOW, {"area": areas})
            shown = settings.shown(shown)
        return Report(shown, self._origin.name, self._origin.files)


class Grid(Map):
    """A map of square cells. A position is (row, column), from (0, 0) at the top left.

    `free` is a 2-D array that is true, or 1, where a robot may be. Where `transit` is true as well,
    it may cross but need not work.
    """

    _units = "cells"

    def __init__(self, free: ArrayLike, transit: ArrayLike | None = None) -> None:
        from . import _arrays

        crossed = None if transit is None else _arrays.truths("transit", transit)
        self._map = _arrays.grid(_arrays.truths("free", free), crossed)

    @staticmethod
    def board(rows: int, cols: int) -> Grid:
        """An empty board, all of it work."""
        rows, cols = (min(max(operator.index(side), 0), sys.maxsize) for side in (rows, cols))
        _native.Map.admit_shape(rows, cols)
        grid = Grid.__new__(Grid)
        grid._map = _native.Map.from_cells(rows, cols, b"\1" * (rows * cols))
        return grid

    @property
    def shape(self) -> tuple[int, int]:
        """Its rows and columns."""
        return self._map.shape() or (0, 0)

    @property
    def free(self) -> NDArray[np.bool_]:
        """A new array that is true on work and transit cells."""
        from . import _arrays

        return _arrays.cells_of(self._map).astype(bool)

    @property
    def transit(self) -> NDArray[np.bool_]:
        """A new array that is true on transit cells."""
        from . import _arrays

        transit: NDArray[np.bool_] = _arrays.cells_of(self._map) == _arrays.TRANSIT
        return transit

    def __repr__(self) -> str:
        return "<gridwalk.Grid of {} by {} cells>".format(*self.shape)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_map": (*self.shape, self._map.cells())}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _map=_native.Map.from_cells(*state["_map"]))


class Site(Map):
    """A floor or a field, as exact polygons.

    `work` has to be covered, `transit` may be crossed, and `forbidden` is never entered. Each is
    anything with a `__geo_interface__`, a GeoJSON mapping, an outline's corners, or a list of those.
    Features' properties give names and roles, as in a GeoJSON file.

    `crs` is the shapes' coordinate system, unless they carry one as a GeoDataFrame does. With one,
    positions and plans are (longitude, latitude). Without, all is (x, y) in metres.
    """

    def __init__(
        self,
        work: Shapes,
        transit: Shapes | None = None,
        forbidden: Shapes | None = None,
        crs: Crs | None = None,
    ) -> None:
        drawing = Drawing(crs)
        drawing.add("work", work)
        if transit is not None:
            drawing.add("transit", transit, "navigation")
        if forbidden is not None:
            drawing.add("forbidden", forbidden, "exclusion")
        reader = _native.Settings("show", Origin.name).read
        self._map = drawing.read(reader, in_metres=drawing.system is None)
        self._origin = Origin(crs=drawing.system)
        if drawing.system is None and max(self.info["size_m"]) < SMALLEST_SITE:
            raise bad("crs", "the ground is under 10 cm across; if it is in degrees, give 'EPSG:4326'")
        self.warnings = warn(self._map.warnings())

    @staticmethod
    def from_occupancy(
        data: ArrayLike,
        resolution: float,
        origin: Sequence[float] = (0, 0, 0),
        *,
        width: int | None = None,
        unknown: Literal["free", "forbidden"] = "forbidden",
    ) -> Site:
        """A floor from a `nav_msgs/OccupancyGrid`.

        `data` has row 0 at the bottom, and is 2-D, or flat with a `width`. 0 to 25 is free, and -1 is
        unexplored, which counts as `unknown` says. `resolution` is the metres in a pixel. `origin`
        holds x, y and the yaw in radians of the first pixel's outer corner.
        """
        from . import _arrays

        if unknown not in ("free", "forbidden"):
            raise bad("unknown", "write one of free, forbidden")
        if len(origin) not in (2, 3):
            raise bad("origin", "give (x, y, yaw)")
        pixels, pose = _arrays.occupancy(data, width), [*origin, 0][:3]
        site = Site.__new__(Site)
        site._map = _native.Map.from_occupancy(
            pixels.tobytes(), pixels.shape[1], resolution, pose, unknown == "free"
        )
        return site

    @cached_property
    def _units(self) -> str:
        return str(json.loads(self._map.overview())["units"])

    def __repr__(self) -> str:
        return f"<gridwalk.Site in {self._units}, {self.info['work_m2']} m² of work>"

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_map": self._map.snapshot()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _map=_native.Map.from_snapshot(state["_map"]))


def _wrap(native: _native.Map, origin: Origin, warnings: tuple[GridwalkWarning, ...]) -> Site | Grid:
    map = Grid.__new__(Grid) if native.shape() else Site.__new__(Site)
    map._map, map._origin, map.warnings = native, origin, warnings
    return map


def _source(file: object) -> tuple[_native.Source, str, tuple[Path, ...]]:
    """What to read, its name for people, and its path if it has one."""
    if isinstance(file, str | os.PathLike):
        path = Path(file)
        return (
            _native.Source(file),
            path.absolute().name.encode(errors="replace").decode(),
            (path.absolute(),),
        )
    if not hasattr(file, "read"):
        kind = type(file).__name__
        raise TypeError(
            f"give a Site, a Grid, a path or an open file as the map, not {kind}; see Site and Grid"
        )
    data, name = file.read(), Path(str(getattr(file, "name", Origin.name))).name
    return _native.Source(name, data.encode() if isinstance(data, str) else data), name, ()


def _admit_late(keyword: str, value: object, earlier: object) -> None:
    """A keyword for reading cannot change a map that is made. With no `value`, a machine file gave it."""
    way_out = "give it to read, or give the file as the map"
    if value is None:
        warn([("Ignored", f"the machine's {keyword} says how a file is read; {way_out}", [keyword])])
    elif value != earlier:
        raise bad(keyword, f"it says how a file is read; {way_out}")


def prepare(
    task: str, table: Table, map: object, keywords: dict[str, Any]
) -> tuple[Site | Grid, _native.Settings]:
    """The map, which is read if it is a file, and the settings of a task on it."""
    reading = as_text(READ, keywords)
    keywords = keywords | reading
    if isinstance(map, Site | Grid):
        earlier = {keyword: value for keyword, value in map._origin.keywords.items() if keyword in table}
        if "resume" in keywords:
            earlier.pop("area", None)
        keywords = earlier | keywords
        settings = _native.Settings(task, map._origin.name)
        give(settings, table, keywords)
        for keyword in settings.given():
            if keyword in ONLY_FOR_READING:
                _admit_late(keyword, keywords.get(keyword), earlier.get(keyword))
    else:
        source, name, files = _source(map)
        settings = _native.Settings(task, name)
        give(settings, table, keywords)
        native = settings.read(source)
        map = _wrap(native, Origin(name, files, reading), warn(native.warnings()))
    give_ground(settings, table, keywords, lambda: map._units, keywords.get("crs", map._origin.crs))
    return map, settings


@takes(READ)
def read(file: File | BinaryIO, **settings: Unpack[ReadSettings]) -> Site | Grid:
    """Reads a map in any format of the command, from a file, an archive, a folder or an open file.

    The keywords hold for every job on the map. A file of several parcels needs `area`.
    """
    map, given = prepare("show", READ, file, admit("read", READ, settings))
    if "area" in given.given():
        given.shown(map._map)  # An area that the map lacks is refused now, and not by a job.
    return map


@takes(SHOW)
def show(map: Site | Grid | File | BinaryIO, **settings: Unpack[ShowSettings]) -> Site | Grid:
    """The map as a job with these keywords would see it: scaled, or with only some ground as work.

    Print the result, draw it with `save`, or read its `info`.
    """
    map, given = prepare("show", SHOW, map, admit("show", SHOW, settings))
    origin = Origin(map._origin.name, map._origin.files, crs=map._origin.crs)
    return _wrap(given.shown(map._map), origin, map.warnings)


@dataclass(frozen=True)
class Parcel:
    """A parcel of a file, or a named area of a map. `read(file, area=parcel.area)` reads it."""

    number: int
    """Its place in the file, from 1."""
    name: str | None
    work_m2: float
    attributes: dict[str, str]

    @property
    def area(self) -> str:
        """The value of the keyword `area` that chooses it."""
        return f"#{self.number}"


def parcels(file: File | BinaryIO, *, crs: Crs | None = None) -> list[Parcel]:
    """Lists the parcels of a file, or the areas of any other map. `crs` overrides the file's own system."""
    source, name, _ = _source(file)
    settings = _native.Settings("show", name)
    give(settings, READ, {} if crs is None else {"crs": crs})
    overview, notices = settings.contents(source)
    warn(notices)
    return [
        Parcel(it["number"], it["name"], it["work_m2"], it["attributes"])
        for it in json.loads(overview)["areas"]
    ]
