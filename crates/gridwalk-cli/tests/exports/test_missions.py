"""Missions, read by pymavlink and by a JSON parser."""

import json
from pathlib import Path

import pytest
import shapely
from jobs import EXAMPLES, Job, Point, Trip, assert_same_line, gridwalk
from pymavlink import mavwp

# About two centimetres.
TOLERANCE = 3e-7
WAYPOINT, SET_RELAY, RELAY = 16, 181, 2

# A command, its first two parameters, and its longitude and latitude.
Item = tuple[int, float, float, Point]


def read_waypoints(file: Path) -> tuple[Point, list[Item]]:
    head, *lines = file.read_text().splitlines()
    assert head == "QGC WPL 110"
    rows = [line.split("\t") for line in lines]
    assert {len(row) for row in rows} == {12}
    assert [int(row[0]) for row in rows] == list(range(len(rows)))
    loader = mavwp.MAVWPLoader()
    assert loader.load(str(file)) == len(rows)
    home, *items = loader.wpoints
    assert (home.current, home.frame, home.command) == (1, 0, WAYPOINT)
    assert {(item.current, item.frame, item.autocontinue, item.z) for item in items} == {(0, 3, 1, 0)}
    return (home.y, home.x), [(it.command, it.param1, it.param2, (it.y, it.x)) for it in items]


def read_plan(file: Path) -> tuple[Point, list[Item]]:
    plan = json.loads(file.read_text())
    mission = plan.pop("mission")
    assert plan == {
        "fileType": "Plan",
        "version": 1,
        "groundStation": "gridwalk",
        "geoFence": {"version": 2, "circles": [], "polygons": []},
        "rallyPoints": {"version": 2, "points": []},
    }
    assert (mission["version"], mission["vehicleType"], mission["cruiseSpeed"]) == (2, 10, 0.5)
    assert {"firmwareType", "hoverSpeed", "globalPlanAltitudeMode"} <= set(mission)
    items = []
    for number, item in enumerate(mission["items"], 1):
        assert (item["type"], item["autoContinue"], item["doJumpId"]) == ("SimpleItem", True, number)
        assert item["frame"] == (3 if item["command"] == WAYPOINT else 2)
        first, second, _, _, lat, lon, _ = item["params"]
        items.append((item["command"], first, second, (lon, lat)))
    lat, lon, _ = mission["plannedHomePosition"]
    return (lon, lat), items


def missions(field: Job, folder: Path, extension: str, *flags: object) -> list[tuple[Trip, list[Item]]]:
    read = read_plan if extension == "plan" else read_waypoints
    found = []
    for file, trip in zip(field.export(folder, f"a.{extension}", *flags), field.trips, strict=True):
        home, items = read(file)
        assert home == pytest.approx(field.plan["job"]["robots"][trip.robot]["dock"], abs=1e-8)
        assert_same_line([at for command, _, _, at in items if command == WAYPOINT], trip.points, TOLERANCE)
        found.append((trip, items))
    return found


@pytest.mark.parametrize("extension", ["waypoints", "plan"])
def test_a_plain_mission_holds_only_corners(field: Job, tmp_path: Path, extension: str) -> None:
    for trip, items in missions(field, tmp_path, extension):
        assert {item[0] for item in items} == {WAYPOINT}
        assert len(items) <= len(trip.points) - len(trip.legs) + 1


@pytest.mark.parametrize("extension", ["waypoints", "plan"])
def test_the_relay_is_on_just_where_the_tool_works(field: Job, tmp_path: Path, extension: str) -> None:
    for trip, items in missions(field, tmp_path, extension, "--tool-relay", RELAY):
        assert items[0][:3] == (SET_RELAY, RELAY, 0)
        assert items[-1][0] == WAYPOINT
        worked: list[list[Point]] = []
        on, here = False, trip.points[0]
        for command, relay, state, at in items[1:]:
            if command == SET_RELAY:
                assert (relay, state) == (RELAY, not on)
                on = not on
                worked += [[here]] if on else []
            else:
                here = at
                if on:
                    worked[-1].append(at)
        assert not on
        for written, planned in zip(worked, trip.working_lines, strict=True):
            assert_same_line(written, planned, TOLERANCE)


@pytest.mark.parametrize(("tool_width", "warns"), [(1.0, False), (0.1, True)])
def test_a_long_mission_gets_a_warning(tmp_path: Path, tool_width: float, warns: bool) -> None:
    file = tmp_path / "a.waypoints"
    flags = "--tool-width", tool_width, "--effort", "fast", "-o", file
    result = gridwalk("cover", EXAMPLES / "garden.geojson", *flags)
    items = len(file.read_text().splitlines()) - 1
    assert (items > 300) == warns
    assert (f"has {items} items" in result.stderr) == warns


def test_the_fence_holds_the_route_in_both_formats(field: Job, tmp_path: Path) -> None:
    files = field.export(tmp_path, "a.waypoints", "--mission-fence", "-o", tmp_path / "b.plan")
    loader = mavwp.MAVWPLoader()
    loader.load(str(tmp_path / "a-fence.waypoints"))
    items = loader.wpoints
    rings: list[list[Point]] = []
    while items:
        ring, items = items[: int(items[0].param1)], items[int(items[0].param1) :]
        assert {item.command for item in ring} == {5002 if rings else 5001}
        rings.append([(item.y, item.x) for item in ring])
    ground = shapely.Polygon(rings[0], rings[1:])
    assert all(ground.contains(shapely.LineString(trip.points)) for trip in field.trips)
    polygons = json.loads(files[-1].read_text())["geoFence"]["polygons"]
    assert [[(lon, lat) for lat, lon in polygon["polygon"]] for polygon in polygons] == rings
    assert not any(shapely.LinearRing(ring).is_ccw for ring in rings)
