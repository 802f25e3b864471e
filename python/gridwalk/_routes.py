"""The parts of a plan, as views of its stored form."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


class Leg:
    """A stretch of a route on a site, with one purpose."""

    def __init__(self, stored: dict[str, Any]) -> None:
        self._stored = stored

    @property
    def kind(self) -> str:
        """One of "lap", "lane", "transit" and "dock"."""
        return str(self._stored["kind"])

    @property
    def tool(self) -> bool:
        """Whether the tool runs."""
        return self.kind in ("lap", "lane")

    @property
    def reverse(self) -> bool:
        """Whether it is driven backwards."""
        return bool(self._stored.get("reverse"))

    @property
    def area(self) -> str | None:
        """The name of the area that it works."""
        return self._stored.get("area")

    @property
    def wait_s(self) -> float:
        """The seconds that the robot waits before it, to keep apart from the others."""
        return float(self._stored.get("wait_s", 0))

    @cached_property
    def points(self) -> NDArray[np.float64]:
        """A row of (x, y) or (longitude, latitude) for each corner, both ends included."""
        from . import _arrays

        return _arrays.points(self._stored["points"])

    def __repr__(self) -> str:
        return f"<gridwalk.Leg: {self.kind} of {len(self._stored['points'])} points>"


class Route:
    """One trip of one robot. It has `legs` on a site, and `moves` and `cells` on a grid."""

    def __init__(self, stored: dict[str, Any], trip: int) -> None:
        self._stored = stored
        self.robot: int = stored["robot"]
        """The robot that drives it, from 0."""
        self.trip = trip
        """Which of that robot's trips it is, from 1."""

    @cached_property
    def legs(self) -> tuple[Leg, ...]:
        """Its legs, each starting where the one before ends."""
        if "legs" not in self._stored:
            raise AttributeError("a route on cells has no legs; use its moves or cells")
        return tuple(map(Leg, self._stored["legs"]))

    @property
    def moves(self) -> str:
        """A letter for each move: N is row - 1, E column + 1, S row + 1 and W column - 1. A dot waits."""
        if "moves" not in self._stored:
            raise AttributeError("a route on a site has no moves or cells; use its legs")
        return str(self._stored["moves"])

    @cached_property
    def cells(self) -> NDArray[np.int64]:
        """A row of (row, column) for the start, and for the cell after each move."""
        from . import _arrays

        return _arrays.walk(moves=self.moves.replace(".", ""), start=self._stored["start"])

    def __repr__(self) -> str:
        unit = "legs" if "legs" in self._stored else "moves"
        return f"<gridwalk.Route: robot {self.robot}, trip {self.trip}, {len(self._stored[unit])} {unit}>"


@dataclass(frozen=True)
class Passing:
    """`robot` stops `at` its place of `time`, until `lets_pass` has got to its own place of `until`."""

    robot: int
    at: tuple[float, float]
    time: float
    lets_pass: int
    until: float


@dataclass(frozen=True)
class AreaSummary:
    """The seconds of work in one named area."""

    name: str
    time_s: float


class Summary(SimpleNamespace):
    """A plan's figures, as totals over its routes. It has those of its kind of plan; `vars` lists them."""

    lower_bound: float
    """Proved: no plan has a lower cost, time or count of blocks or, in a fleet, a lower makespan."""
    makespan: float | None = None
    """In a fleet, the cost or the seconds of the busiest robot, with its waits."""

    # On a site.
    length_m: float
    time_s: float
    swept_m2: float
    missed_m2: float
    """Within reach, but not swept."""
    unreachable_m2: float
    twice_m2: float
    """The tool's width times its way, less the ground swept."""
    climb_deg: float | None = None
    """With a terrain, the steepest climb or descent on the ground."""
    side_slope_deg: float | None = None
    """The same across the way."""
    loads_m2: tuple[float, ...] = ()
    """With a tank, what each route works."""
    areas: tuple[AreaSummary, ...] = ()

    # On cells.
    moves: int
    turns: int
    """Quarter turns; a reversal is two."""
    cost: float
    covered: int
    missed: int
    """Within reach, but left out by `trips` or a visit."""
    unreachable: int

    # Of a barrier.
    blocks: int
