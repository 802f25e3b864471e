"""ISOXML, read by the isoxml package, and an AgOpenGPS folder, read by the format's rules."""

import dataclasses
import math
import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise
from pathlib import Path
from typing import Any

import pytest
import shapely
from isoxml.models.base import v4
from jobs import EXAMPLES, MARKUP, Job, Point, assert_same_line
from xsdata.formats.dataclass.parsers import XmlParser
from xsdata.formats.dataclass.parsers.config import ParserConfig

SPACING = 1.8


@pytest.fixture(scope="module")
def lawn(tmp_path_factory: pytest.TempPathFactory) -> Job:
    flags = "--tool-width 2 --angle 30 --effort fast"
    return Job.run(tmp_path_factory.mktemp("lawn"), "cover", EXAMPLES / "lawn.kml", flags)


def degree_lengths(latitude: float) -> Point:
    """The metres in a degree east and in a degree north, as AgOpenGPS has them."""
    cos = [math.cos(times * math.radians(latitude)) for times in range(7)]
    east = 111412.84 * cos[1] - 93.5 * cos[3] + 0.118 * cos[5]
    return east, 111132.92 - 559.82 * cos[2] + 1.175 * cos[4] - 0.0023 * cos[6]


def assert_within_the_schema(element: Any) -> None:  # noqa: ANN401
    """The classes are generated from the schema and carry its limits, which the parser does not apply."""
    for field in dataclasses.fields(element):
        value, limits = getattr(element, field.name), field.metadata
        if isinstance(value, list):
            assert limits.get("min_occurs", 0) <= len(value) <= limits.get("max_occurs", math.inf)
            for child in value:
                assert_within_the_schema(child)
        elif value is None:
            assert not limits.get("required"), field.name
        elif isinstance(value, str):
            assert limits.get("min_length", 0) <= len(value) <= limits.get("max_length", math.inf)
            assert re.fullmatch(limits.get("pattern", ".*"), value), value
        elif isinstance(value, int | Decimal):
            assert limits.get("min_inclusive", value) <= value <= limits.get("max_inclusive", value)
            assert value == round(value, limits.get("fraction_digits", 20))


def read_field(file: Path) -> Any:  # noqa: ANN401
    strict = ParserConfig(
        fail_on_unknown_properties=True, fail_on_unknown_attributes=True, fail_on_converter_warnings=True
    )
    task_data = XmlParser(strict).from_path(file, v4.Iso11783TaskData)
    assert_within_the_schema(task_data)
    (field,) = task_data.partfields
    return field


def corners(line: Any) -> list[Point]:  # noqa: ANN401
    return [(float(point.east), float(point.north)) for point in line.points]


def test_isoxml_is_valid_and_its_name_stays_text(field: Job, tmp_path: Path) -> None:
    [file] = field.export(tmp_path, "TASKDATA.XML")
    assert read_field(file).designator == MARKUP[:32]


def test_isoxml_holds_the_boundary_the_headland_and_a_lane(lawn: Job, tmp_path: Path) -> None:
    field = read_field(*lawn.export(tmp_path, "TASKDATA.XML"))
    grounds: dict[str, list[shapely.Polygon]] = {"1": [], "6": [], "10": []}
    for polygon in field.polygons:
        outline, *holes = polygon.line_strings
        assert [ring.type.value for ring in polygon.line_strings] == ["1"] + ["2"] * len(holes)
        grounds[polygon.type.value].append(shapely.Polygon(corners(outline), [corners(it) for it in holes]))
    boundary, obstacles, inner = (shapely.union_all(polygons) for polygons in grounds.values())
    [trip] = lawn.trips
    assert boundary.contains(shapely.LineString(trip.points))
    assert boundary.area * math.prod(degree_lengths(trip.points[0][1])) == pytest.approx(field.area, abs=1)
    assert isinstance(boundary, shapely.Polygon)
    assert boundary.union(obstacles).equals(shapely.Polygon(boundary.exterior))
    assert boundary.contains(inner)
    assert inner.area > boundary.area / 3
    assert not any(inner.intersects(shapely.MultiPoint(leg.points)) for leg in trip.legs if leg.kind == "lap")

    [line] = field.guidance_groups[0].guidance_patterns[0].line_strings
    assert (line.width, [point.type.value for point in line.points]) == (SPACING * 1000, ["6", "7"])
    lanes = shapely.MultiPoint([point for leg in trip.legs if leg.kind == "lane" for point in leg.points])
    (a, b), (east, north) = corners(line), degree_lengths(trip.points[0][1])
    assert all(lanes.distance(shapely.Point(end)) < 1e-8 for end in (a, b))
    angle = math.degrees(math.atan2((b[1] - a[1]) * north, (b[0] - a[0]) * east))
    assert angle % 180 == pytest.approx(30, abs=0.5)


def counted_rows(lines: Iterator[str]) -> list[list[str]]:
    return [next(lines).split(",") for _ in range(int(next(lines)))]


def test_a_recorded_path_is_the_route(lawn: Job, tmp_path: Path) -> None:
    [folder] = lawn.export(tmp_path, "agopengps:North")
    about = (folder / "Field.txt").read_text().splitlines()
    first_lat, first_lon = map(float, about[about.index("StartFix") + 1].split(","))

    def degrees(row: list[str]) -> Point:
        latitude = first_lat + float(row[1]) / degree_lengths(first_lat)[1]
        return first_lon + float(row[0]) / degree_lengths(latitude)[0], latitude

    lines = iter((folder / "RecPath.txt").read_text().splitlines())
    assert next(lines) == "$RecPath"
    rows, [trip] = counted_rows(lines), lawn.trips
    assert next(lines, None) is None
    assert_same_line([degrees(row) for row in rows], trip.points, 3e-7)
    for row, following in pairwise(rows):
        east, north, heading = map(float, row[:3])
        here, ahead = (east, north), (float(following[0]), float(following[1]))
        step = math.dist(here, ahead)
        assert step < 1.002
        assert math.dist((east + step * math.sin(heading), north + step * math.cos(heading)), ahead) < 0.003

    lines = iter((folder / "Boundary.txt").read_text().splitlines())
    assert next(lines) == "$Boundary"
    outline, *holes = ([degrees(row) for row in counted_rows(lines)] for flag in lines if flag == "False")
    assert len(holes) == 2
    assert shapely.Polygon(outline, holes).contains(shapely.LineString(trip.points))
