"""Coverage route planning for vacuums, mowers, scrubbers and tractors.

Get a map from `read`, `Site` or `Grid`, and pass it to `cover`, `visit` or `block`. Each
returns a `Plan` that has passed its check.

>>> import gridwalk
>>> gridwalk.cover(gridwalk.Grid.board(4, 6)).summary.moves
24
"""

from . import _native
from ._drive import DriveReport, DriveSummary, SweptArea, SweptGround, report
from ._errors import BadInput, Bug, Error, GridwalkWarning, Impossible, Rejected, Undecided, Unwritten
from ._jobs import block, check, cover, visit
from ._keywords import (
    BlockSettings,
    CoverSettings,
    OutputSettings,
    ReadSettings,
    ReportSettings,
    ShowSettings,
    VisitSettings,
)
from ._maps import Grid, Parcel, Site, parcels, read, show
from ._plan import Plan
from ._routes import AreaSummary, Leg, Passing, Route, Summary
from ._values import Track

__version__ = _native.VERSION
__all__ = [
    "AreaSummary",
    "BadInput",
    "BlockSettings",
    "Bug",
    "CoverSettings",
    "DriveReport",
    "DriveSummary",
    "Error",
    "Grid",
    "GridwalkWarning",
    "Impossible",
    "Leg",
    "OutputSettings",
    "Parcel",
    "Passing",
    "Plan",
    "ReadSettings",
    "Rejected",
    "ReportSettings",
    "Route",
    "ShowSettings",
    "Site",
    "Summary",
    "SweptArea",
    "SweptGround",
    "Track",
    "Undecided",
    "Unwritten",
    "VisitSettings",
    "block",
    "check",
    "cover",
    "parcels",
    "read",
    "report",
    "show",
    "visit",
]

# Tracebacks and pickles then give the public names.
for _name in __all__:
    globals()[_name].__module__ = __name__
