"""GeoJSON and KML, read by GDAL; GPX, read by gpxpy; and CSV."""

import csv
import json
from itertools import groupby
from pathlib import Path
from xml.etree import ElementTree

import gpxpy
import pyogrio.raw
import pytest
import shapely
from jobs import MARKUP, Job, Point, gridwalk

KML = "{http://www.opengis.net/kml/2.2}"


def read_layer(file: Path, layer: int, *columns: str) -> list[tuple[object, ...]]:
    """Each feature's corners, and then its values in these columns."""
    about, _, shapes, values = pyogrio.raw.read(file, layer=layer)
    assert about["crs"] in ("EPSG:4326", "EPSG:4979")
    by_name = dict(zip(about["fields"], values, strict=True))
    corners = [[(x, y) for x, y in shapely.get_coordinates(shapely.from_wkb(shape))] for shape in shapes]
    return list(zip(corners, *(by_name[column] for column in columns), strict=True))


def test_geojson_has_a_line_for_each_leg(field: Job, tmp_path: Path) -> None:
    [file] = field.export(tmp_path, "a.geojson")
    legs = [(leg.points, it.robot, it.number, leg.kind, leg.tool_on) for it in field.trips for leg in it.legs]
    assert read_layer(file, 0, "robot", "trip", "leg", "tool") == legs
    collection = json.loads(file.read_text())
    assert "crs" not in collection
    assert MARKUP in collection["name"]


def test_kml_has_a_folder_for_each_trip(field: Job, tmp_path: Path) -> None:
    [file] = field.export(tmp_path, "a.kml")
    assert len(pyogrio.list_layers(file)) == len(field.trips)
    for layer, trip in enumerate(field.trips):
        assert read_layer(file, layer, "Name") == [(leg.points, leg.kind) for leg in trip.legs]
    root = ElementTree.parse(file).getroot()
    assert MARKUP in root.findtext(f"{KML}Document/{KML}name", "")
    styles = {f"#{style.get('id')}" for style in root.iter(f"{KML}Style")}
    assert {used.text for used in root.iter(f"{KML}styleUrl")} <= styles
    tools = [value.text for value in root.iterfind(f".//{KML}Data[@name='tool']/{KML}value")]
    assert tools == [str(int(leg.tool_on)) for trip in field.trips for leg in trip.legs]


def test_gpx_has_a_track_for_each_trip(field: Job, tmp_path: Path) -> None:
    [file] = field.export(tmp_path, "a.gpx")
    root = ElementTree.parse(file).getroot()
    assert root.tag == "{http://www.topografix.com/GPX/1/1}gpx"
    assert root.attrib == {"version": "1.1", "creator": "gridwalk"}
    gpx = gpxpy.parse(file.read_text())
    assert MARKUP in (gpx.name or "")
    for track, trip in zip(gpx.tracks, field.trips, strict=True):
        written = [[((it.longitude, it.latitude), it.type) for it in part.points] for part in track.segments]
        assert written == [[(point, leg.kind) for point in leg.points] for leg in trip.legs]


def assert_csv_lists_every_corner(job: Job, folder: Path, axes: list[str]) -> None:
    [file] = job.export(folder, "a.csv")
    head, *rows = csv.reader(file.read_text().splitlines())
    assert head == ["robot", "trip", *axes, "leg", "tool"] + ["time_s"] * ("apart" in job.plan["job"])
    written: list[tuple[int, int, Point, str, bool]] = [
        (int(robot), int(trip), (float(x), float(y)), leg, tool == "1")
        for robot, trip, x, y, leg, tool, *_ in rows
    ]
    planned = [
        (trip.robot, trip.number, point, leg.kind, leg.tool_on)
        for trip in job.trips
        for leg in trip.legs
        for point in leg.points
    ]
    # The end of a wait repeats its row.
    assert [row for row, _ in groupby(written)] == [row for row, _ in groupby(planned)]


@pytest.mark.parametrize("name", ["a.csv", "a.gpx"])
def test_a_route_reads_back_as_a_driven_track(field: Job, tmp_path: Path, name: str) -> None:
    [file] = field.export(tmp_path, name)
    rest = gridwalk("cover", field.map, "--tool-width", 0.4, "--effort", "fast", "--done", file, "--json")
    strokes = [stroke["points"] for stroke in json.loads(rest.stdout)["job"]["done"]]
    worked = shapely.MultiLineString([line for trip in field.trips for line in trip.working_lines])
    assert shapely.MultiLineString(strokes).length == pytest.approx(worked.length, rel=1e-3)


def test_csv_of_a_field(field: Job, tmp_path: Path) -> None:
    assert_csv_lists_every_corner(field, tmp_path, ["lon", "lat"])


def test_csv_of_a_floor(floor: Job, tmp_path: Path) -> None:
    assert_csv_lists_every_corner(floor, tmp_path, ["x", "y"])
