"""Runs the binary that $GRIDWALK names, and gives its plans in a form to compare exports with."""

import json
import os
import subprocess
from collections import Counter
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import shapely

ROOT = Path(__file__).resolve().parents[4]
EXAMPLES = ROOT / "examples"
MARKUP = "<img src=x onerror=alert(1)>&\"'{{script}}]]>"

Point = tuple[float, float]


def gridwalk(*arguments: object) -> subprocess.CompletedProcess[str]:
    command = [os.environ["GRIDWALK"], *map(str, arguments)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert result.returncode == 0, result.stderr
    return result


@dataclass(frozen=True)
class Leg:
    kind: str
    points: list[Point]

    @property
    def tool_on(self) -> bool:
        return self.kind in ("lap", "lane")


@dataclass(frozen=True)
class Trip:
    robot: int
    number: int
    legs: list[Leg]

    @property
    def points(self) -> list[Point]:
        return [point for leg in self.legs for point in leg.points]

    @property
    def working_lines(self) -> list[list[Point]]:
        """The unbroken stretches that are driven with the tool on."""
        runs = groupby(self.legs, lambda leg: leg.tool_on)
        return [[point for leg in legs for point in leg.points] for on, legs in runs if on]


@dataclass(frozen=True)
class Job:
    """A map and a stored plan for it."""

    map: Path
    file: Path

    @staticmethod
    def run(folder: Path, command: str, map_file: Path, flags: str) -> "Job":
        gridwalk(command, map_file, *flags.split(), "-o", folder / "plan.json")
        return Job(map_file, folder / "plan.json")

    @property
    def plan(self) -> Any:  # noqa: ANN401
        return json.loads(self.file.read_text())

    @property
    def trips(self) -> list[Trip]:
        """Of a plan on a site, robot by robot."""
        driven = Counter[int]()
        trips = []
        for route in sorted(self.plan["routes"], key=lambda route: route["robot"]):
            driven[route["robot"]] += 1
            legs = [Leg(leg["kind"], [(x, y) for x, y in leg["points"]]) for leg in route["legs"]]
            trips.append(Trip(route["robot"], driven[route["robot"]], legs))
        return trips

    def export(self, folder: Path, name: str, *flags: object) -> list[Path]:
        """The files that `-o name` writes into an empty folder, in the order of their names."""
        prefix, _, file = name.rpartition(":")
        gridwalk("check", self.map, self.file, "-o", f"{prefix}:{folder / file}".lstrip(":"), *flags)
        return sorted(folder.iterdir())


def assert_same_line(written: list[Point], planned: list[Point], tolerance: float) -> None:
    """Both lines pass the same places in the same order."""
    lines = [shapely.LineString(points) for points in (written, planned)]
    shares = np.linspace(0, 1, 400)
    ours, theirs = (shapely.line_interpolate_point(line, shares, normalized=True) for line in lines)
    assert shapely.distance(ours, theirs).max() <= tolerance
