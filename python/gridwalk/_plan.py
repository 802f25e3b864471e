"""What a job returns."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _native
from ._errors import BadInput, GridwalkWarning, warn
from ._output import Report
from ._routes import AreaSummary, Passing, Route, Summary
from ._settings import OUTPUT, takes

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray
    from typing_extensions import Unpack

    from ._keywords import File, OutputSettings
    from ._maps import Grid, Site


class Plan:
    """Routes or a barrier, with their figures. A job makes one, and `from_json` opens a stored one.

    It never changes. It pickles with its map, and draws itself in a notebook.
    """

    _plan: _native.Plan
    _inputs: tuple[Path, ...] = ()
    _outputs: Mapping[str, str] = {}
    map: Site | Grid | None = None
    """The map that it was checked on. A stored plan has none until it has passed `check`."""
    warnings: tuple[GridwalkWarning, ...] = ()
    """What its job or its check warned of."""

    def __init__(self) -> None:
        raise TypeError("a Plan comes from a job, from Plan.from_json or from Plan.load")

    @staticmethod
    def _of(plan: _native.Plan) -> Plan:
        self = Plan.__new__(Plan)
        self._plan, self.warnings = plan, warn(plan.warnings())
        return self

    @staticmethod
    def _checked(plan: _native.Plan, map: Site | Grid, settings: _native.Settings) -> Plan:
        self = Plan._of(plan)
        self.map, self._outputs = map, dict(settings.of_outputs())
        self._inputs = (*map._origin.files, *(file.absolute() for file in settings.files()))
        return self

    @staticmethod
    def from_json(text: str) -> Plan:
        """Opens a stored plan, edited or not. Only `check` says whether it is right."""
        return Plan._of(_native.Plan.from_json(text))

    @staticmethod
    def load(path: File) -> Plan:
        """As `from_json`, from a file."""
        return Plan._of(_native.Plan.read(_native.Source(path)))

    def to_json(self) -> str:
        """The plan as it is stored, which the command and every later release can open."""
        return self._plan.to_json()

    @cached_property
    def _stored(self) -> dict[str, Any]:
        stored: dict[str, Any] = json.loads(self.to_json())
        return stored

    @property
    def summary(self) -> Summary:
        """Its figures."""
        summary = Summary(**self._stored["summary"])
        if "areas" in vars(summary):
            summary.areas = tuple(AreaSummary(it["name"], it["time_s"]) for it in vars(summary)["areas"])
        if "loads_m2" in vars(summary):
            summary.loads_m2 = tuple(summary.loads_m2)
        return summary

    @cached_property
    def routes(self) -> tuple[Route, ...]:
        """A route for each trip, each robot's in driving order. A barrier has none."""
        routes, trips = [], Counter[int]()
        for stored in self._stored.get("routes", ()):
            trips[stored["robot"]] += 1
            routes.append(Route(stored, trips[stored["robot"]]))
        return tuple(routes)

    @cached_property
    def passings(self) -> tuple[Passing, ...]:
        """The order of passing of robots that keep `apart`. Other plans have none."""
        return tuple(Passing(**{**it, "at": tuple(it["at"])}) for it in self._stored.get("passings", ()))

    @cached_property
    def blocked(self) -> NDArray[np.int64]:
        """A row of (row, column) for each cell that a barrier blocks. Other plans have none."""
        from . import _arrays

        return _arrays.cells(self._stored.get("blocked", []))

    @property
    def crs(self) -> str | None:
        """The system of its positions: "EPSG:4326" for degrees, and None for metres or cells."""
        return "EPSG:4326" if self._stored["job"]["units"] == "degrees" else None

    @property
    def __geo_interface__(self) -> dict[str, Any]:
        """A FeatureCollection with a line for each leg on a site."""
        if self._stored["job"]["units"] == "cells":
            raise AttributeError("a plan on cells has no __geo_interface__; use its routes' cells")
        features = [
            {
                "type": "Feature",
                "geometry": {"type": "LineString", "coordinates": leg.points.tolist()},
                "properties": {
                    "robot": route.robot,
                    "trip": route.trip,
                    "leg": leg.kind,
                    "tool": leg.tool,
                    "reverse": leg.reverse,
                    "area": leg.area,
                },
            }
            for route in self.routes
            for leg in route.legs
            if len(leg.points) > 1
        ]
        return {"type": "FeatureCollection", "features": features}

    @takes(OUTPUT)
    def save(self, path: File, format: str | None = None, **settings: Unpack[OutputSettings]) -> list[Path]:
        """Writes it as the command's `-o` does, and returns the paths: some formats take several files.

        The extension picks the format, or `format` names one. The keywords override the job's.
        """
        return self._report().save(path, format, settings)

    @takes(OUTPUT)
    def render(self, format: str, **settings: Unpack[OutputSettings]) -> dict[str, bytes]:
        """As `save`, but returns each file's name and bytes, in driving order, without the `parameters`."""
        return self._report().render(format, settings)

    @takes(OUTPUT)
    def parameters(self, format: str, **settings: Unpack[OutputSettings]) -> str:
        """The controller's parameters that `save` writes beside pieces or a mission."""
        return self._report().parameters(format, settings)

    def _report(self) -> Report:
        if self.map is None:
            raise BadInput("a stored plan has no map to be written on; pass it through check first")
        return Report(self.map._map, self.map._origin.name, self._inputs, self._plan, self._outputs)

    def _repr_svg_(self) -> str | None:
        return None if self.map is None else self._report().svg()

    def __str__(self) -> str:
        return repr(self) if self.map is None else self._report().summary()

    def __repr__(self) -> str:
        figures = ", ".join(
            f"{key}={value}" for key, value in self._stored["summary"].items() if key != "areas"
        )
        return f"<gridwalk.Plan: {figures}>"

    def __eq__(self, other: object) -> bool:
        return self.to_json() == other.to_json() if isinstance(other, Plan) else NotImplemented

    def __hash__(self) -> int:
        return hash(self.to_json())

    def __getstate__(self) -> dict[str, Any]:
        kept = {name: getattr(self, name) for name in ("map", "warnings", "_inputs", "_outputs")}
        return kept | {"_plan": self.to_json()}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, _plan=_native.Plan.from_json(state["_plan"]))
