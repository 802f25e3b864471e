"""The report on a drive."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from . import _native
from ._errors import warn
from ._maps import Site, _source, prepare
from ._output import Report
from ._settings import REPORT, admit, takes
from ._values import Track

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import File, ReportSettings


@dataclass(frozen=True, kw_only=True)
class SweptGround:
    """How some work ground has fared. The tool counts at its whole width."""

    work_m2: float
    swept_m2: float
    missed_m2: float
    twice_m2: float
    time_s: float | None = None
    """The time spent there, if the tracks have times."""


@dataclass(frozen=True, kw_only=True)
class SweptArea(SweptGround):
    """The same of a room, a lawn or a parcel."""

    name: str


@dataclass(frozen=True, kw_only=True)
class DriveSummary(SweptGround):
    """The figures of a drive, over all the work ground."""

    length_m: float
    working_s: float | None = None
    areas: tuple[SweptArea, ...]


class DriveReport:
    """What some tracks have swept. `report` makes one."""

    def __init__(self, drive: _native.Drive, output: Report) -> None:
        figures = json.loads(drive.to_json())
        self.summary = DriveSummary(**figures | {"areas": tuple(SweptArea(**it) for it in figures["areas"])})
        self.warnings = warn(drive.warnings())
        self._output = output

    def save(self, path: File, format: str | None = None) -> list[Path]:
        """Writes a picture, the page, the figures as JSON, or the missed ground as GeoJSON."""
        return self._output.save(path, format, {})

    def render(self, format: str) -> dict[str, bytes]:
        """As `save`, but returns the file's name and bytes."""
        return self._output.render(format, {})

    def _repr_svg_(self) -> str:
        return self._output.svg()

    def __str__(self) -> str:
        return self._output.summary()


@takes(REPORT)
def report(
    map: Site | File | BinaryIO,
    tracks: Track | File | Iterable[Track | File],
    **settings: Unpack[ReportSettings],
) -> DriveReport:
    """What a machine has swept on `tracks`, which are arrays, or files of CSV, GPX or Valetudo.

    It needs `tool_width`, and raises `BadInput` for a track that lies off the map.
    """
    site, given = prepare("report", REPORT, map, admit("report", REPORT, settings))
    natives, files = [], [*site._origin.files, *given.files()]
    for track in [tracks] if isinstance(tracks, Track | str | os.PathLike) else tracks:
        if isinstance(track, Track):
            natives.append(_native.Track(track._points, track._times))
        else:
            source, _, own = _source(track)
            natives.append(_native.Track.read(source))
            files.extend(own)
    drive = given.report(site._map, natives)
    return DriveReport(drive, Report(site._map, site._origin.name, tuple(files), drive))
