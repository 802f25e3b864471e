"""Small maps and projects, which are planned quickly."""

import json
from pathlib import Path
from typing import Any

import numpy as np
from jobs import Point

MACHINE = {"tool-width": "0.5", "effort": "fast"}


def degrees(east: float, north: float) -> Point:
    """Of a place in metres from 52.1° north, 5.8° east."""
    return round(5.8 + east / 68_525, 8), round(52.1 + north / 111_269, 8)


def box(left: float, bottom: float, right: float, top: float) -> list[Point]:
    return [degrees(left, bottom), degrees(right, bottom), degrees(right, top), degrees(left, top)]


def figure(name: str, kind: str, corners: list[Point], **properties: str) -> dict[str, Any]:
    return {"id": name.lower(), "kind": kind, "name": name, "rings": [corners], "properties": properties}


def field(folder: Path, *figures: dict[str, Any], settings: dict[str, Any] | None = None) -> Path:
    """A project, by default of one lawn of 8 m by 6 m."""
    project = {
        "gridwalk-project": 1,
        "name": "lawn",
        "units": "degrees",
        "figures": figures or [figure("Lawn", "work", box(0, 0, 8, 6))],
        "machine": "Trundler",
        "settings": MACHINE | (settings or {}),
    }
    (file := folder / "given.gridwalk").write_text(json.dumps(project))
    return file


def areas_of(plan: dict[str, Any]) -> list[str]:
    """In the order in which they are worked."""
    legs = [leg for route in plan["routes"] for leg in route["legs"]]
    return list(dict.fromkeys(leg["area"] for leg in legs if "area" in leg))


def lane_angle(plan: dict[str, Any], area: str) -> float:
    """Of the longest step in an area's lanes, from 0 to 180."""
    legs = [leg for route in plan["routes"] for leg in route["legs"]]
    lanes = [leg["points"] for leg in legs if leg["kind"] == "lane" and leg.get("area") == area]
    steps = np.concatenate([np.diff(points, axis=0) for points in lanes]) * (68_525, 111_269)
    east, north = steps[np.hypot(*steps.T).argmax()]
    return float(np.degrees(np.arctan2(north, east)) % 180)
