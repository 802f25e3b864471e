"""Missions, read by pymavlink and by a JSON parser."""

import json
import math
from pathlib import Path

import pytest
import shapely
from jobs import EXAMPLES, Job, Point, Trip, gridwalk
from pymavlink import mavparm, mavwp

# In degrees: about a millimetre, and the longest step that a mission leaves out.
ROUNDING, SHORT_STEP = 2e-8, 1.5e-6
WAYPOINT, DELAY, SET_SPEED, SET_RELAY, RELAY = 16, 93, 178, 181, 2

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
    assert {(item.current, item.autocontinue, item.z) for item in items} == {(0, 1, 0)}
    assert all(item.frame == (3 if item.command in (WAYPOINT, SET_RELAY) else 2) for item in items)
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


def assert_near(written: list[Point], planned: list[Point]) -> None:
    assert shapely.hausdorff_distance(shapely.LineString(written), shapely.LineString(planned)) < SHORT_STEP


def missions(field: Job, folder: Path, extension: str, *flags: object) -> list[tuple[Trip, list[Item]]]:
    read = read_plan if extension == "plan" else read_waypoints
    found = []
    files = field.export(folder, f"a.{extension}", *flags)
    files.remove(folder / "a.param")
    for file, trip in zip(files, field.trips, strict=True):
        home, (speed, *items) = read(file)
        assert speed[:3] == (SET_SPEED, 1, 0.5)
        assert home == pytest.approx(field.plan["job"]["robots"][trip.robot]["dock"], abs=1e-8)
        waypoints, corners = [at for command, _, _, at in items if command == WAYPOINT], iter(trip.points)
        assert all(any(math.dist(at, corner) < ROUNDING for corner in corners) for at in waypoints)
        assert_near(waypoints, trip.points)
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
        assert items[-1][0] in (WAYPOINT, DELAY)
        worked: list[list[Point]] = []
        on, here = False, trip.points[0]
        for command, relay, state, at in items[1:]:
            if command == SET_RELAY:
                assert (relay, state) == (RELAY, not on)
                on = not on
                worked += [[here]] if on else []
            elif command == WAYPOINT:
                here = at
                if on:
                    worked[-1].append(at)
        assert not on
        for written, planned in zip(worked, trip.working_lines, strict=True):
            assert_near(written, planned)


def test_a_long_mission_comes_in_parts_that_make_up_the_whole(tmp_path: Path) -> None:
    job = Job.run(tmp_path, "cover", EXAMPLES / "lawn.kml", "--tool-width 0.5 --effort fast")
    gridwalk("check", job.map, job.file, "--tool-relay", RELAY, "-o", tmp_path / "whole.waypoints")
    gridwalk(
        "check",
        job.map,
        job.file,
        "--tool-relay",
        RELAY,
        "--mission-items",
        40,
        "-o",
        tmp_path / "a.waypoints",
    )
    parts = [read_waypoints(file)[1] for file in sorted(tmp_path.glob("a-part*.waypoints"))]
    assert len(parts) > 2
    assert all(35 <= len(part) < 40 for part in parts[:-1])

    def driven(items: list[Item]) -> list[tuple[Point, float]]:
        """Each waypoint, with the relay's state on the way there. The relay has to be off at the end."""
        state, stops = math.nan, []
        for command, _, second, at in items:
            state = second if command == SET_RELAY else state
            stops += [(at, state)] if command == WAYPOINT else []
        assert state == 0
        return stops

    assert [stop for part in parts for stop in driven(part)] == driven(
        read_waypoints(tmp_path / "whole.waypoints")[1]
    )


def test_the_parameters_load_and_switch_the_fence_on_only_with_one(field: Job, tmp_path: Path) -> None:
    for flags in ([], ["--mission-fence"]):
        field.export(tmp_path, "a.waypoints", *flags)
        parameters = mavparm.MAVParmDict()
        assert parameters.load(str(tmp_path / "a.param"))
        assert (parameters["WP_SPEED"], parameters["WP_PIVOT_ANGLE"]) == (0.5, 10)
        fence = [parameters.get(f"FENCE_{name}") for name in ("ENABLE", "TYPE", "ACTION")]
        assert fence == ([1, 4, 2] if flags else [None] * 3)


def test_the_fence_holds_the_route_in_both_formats(field: Job, tmp_path: Path) -> None:
    files = field.export(tmp_path, "a.waypoints", "--mission-fence", "-o", tmp_path / "b.plan")
    loader = mavwp.MAVWPLoader()
    loader.load(str(tmp_path / "a-fence.waypoints"))
    circles = [(it.y, it.x, it.param1) for it in loader.wpoints if it.command == 5004]
    items = loader.wpoints[: loader.count() - len(circles)]
    rings: list[list[Point]] = []
    while items:
        ring, items = items[: int(items[0].param1)], items[int(items[0].param1) :]
        assert {item.command for item in ring} == {5002 if rings else 5001}
        rings.append([(item.y, item.x) for item in ring])
    ground = shapely.Polygon(rings[0], rings[1:])
    assert all(ground.contains(shapely.LineString(trip.points)) for trip in field.trips)
    fence = json.loads(next(file for file in files if file.suffix == ".plan").read_text())["geoFence"]
    polygons = fence["polygons"]
    assert [(*it["circle"]["center"][::-1], it["circle"]["radius"]) for it in fence["circles"]] == circles
    assert [[(lon, lat) for lat, lon in polygon["polygon"]] for polygon in polygons] == rings
    assert not any(shapely.LinearRing(ring).is_ccw for ring in rings)
