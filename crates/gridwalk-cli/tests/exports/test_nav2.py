"""Paths, pieces and RViz waypoints, read by PyYAML and by ROS's own message classes."""

import io
import math
from itertools import groupby, pairwise
from pathlib import Path

import genpy.message
import numpy as np
import pytest
import shapely
import yaml
from jobs import Job, Point, assert_same_line
from nav_msgs.msg import Path as PathMessage

TOLERANCE = 0.02
PIXEL = 0.05


def read_path(file: Path) -> list[Point]:
    """The poses of a valid message, which are dense and each face the next."""
    message = PathMessage()
    genpy.message.fill_message_args(message, [yaml.load(file.read_text(), yaml.CSafeLoader)])
    message.serialize(io.BytesIO())
    assert {message.header.frame_id, *(pose.header.frame_id for pose in message.poses)} == {"map"}
    points = [(pose.pose.position.x, pose.pose.position.y) for pose in message.poses]
    for stamped, (here, ahead) in zip(message.poses, pairwise(points), strict=False):
        turn = stamped.pose.orientation
        assert (turn.x, turn.y, math.hypot(turn.z, turn.w)) == pytest.approx((0, 0, 1), abs=1e-5)
        assert math.dist(here, ahead) <= PIXEL + 2e-4
        assert_faces(here, 2 * math.atan2(turn.z, turn.w), ahead)
    return points


def assert_faces(here: Point, heading: float, ahead: Point) -> None:
    step = math.dist(here, ahead)
    assert math.dist((here[0] + step * math.cos(heading), here[1] + step * math.sin(heading)), ahead) < 1e-3


def test_each_trip_is_a_path_of_its_own(floor: Job, tmp_path: Path) -> None:
    for file, trip in zip(floor.export(tmp_path, "route.yaml"), floor.trips, strict=True):
        assert_same_line(read_path(file), trip.points, TOLERANCE)
        if len(floor.trips) > 1:
            assert file.name == f"route-robot{trip.robot}-trip{trip.number}.yaml"


def test_pieces_make_up_each_trip_and_never_cross(floor: Job, tmp_path: Path) -> None:
    parameters, *files = floor.export(tmp_path, "pieces:route.yaml")
    server = yaml.safe_load(parameters.read_text())["controller_server"]["ros__parameters"]
    tolerance = server["general_goal_checker"]["xy_goal_tolerance"]
    by_trip = [list(group) for _, group in groupby(files, lambda file: file.name.split("-piece")[0])]
    for own, trip in zip(by_trip, floor.trips, strict=True):
        pieces = [read_path(file) for file in own]
        assert all(shapely.LineString(piece).is_simple and piece[0] != piece[-1] for piece in pieces)
        steps = [np.diff(piece, axis=0) for piece in pieces]
        assert all(((own[1:] * own[:-1]).sum(axis=1) > 0).all() for own in steps)
        # Each goal lies past its corner, where the next piece starts.
        corners = [piece[0] for piece in pieces[1:]] + [trip.points[-1]]
        assert all(math.dist(it[-1], at) <= tolerance + 2e-4 for it, at in zip(pieces, corners, strict=True))
        pieces = [it[: it.index(at) + 1] for it, at in zip(pieces, corners, strict=True)]
        assert_same_line([point for piece in pieces for point in piece], trip.points, TOLERANCE)
        states = [file.read_text().splitlines()[0].endswith("tool on") for file in own]
        worked = shapely.MultiLineString([piece for piece, on in zip(pieces, states, strict=True) if on])
        assert worked.length == pytest.approx(shapely.MultiLineString(trip.working_lines).length, abs=0.05)


def test_rviz_waypoints_are_the_corners_with_w_first(floor: Job, tmp_path: Path) -> None:
    for file, trip in zip(floor.export(tmp_path, "rviz:route.yaml"), floor.trips, strict=True):
        waypoints = yaml.safe_load(file.read_text())["waypoints"]
        assert list(waypoints) == [f"waypoint{index}" for index in range(len(waypoints))]
        points = [(x, y) for x, y, _ in (waypoint["pose"] for waypoint in waypoints.values())]
        assert set(points) <= set(trip.points)
        assert_same_line(points, trip.points, TOLERANCE)
        for waypoint, (here, ahead) in zip(waypoints.values(), pairwise(points), strict=False):
            w, x, y, z = waypoint["orientation"]
            assert x == y == 0
            assert_faces(here, 2 * math.atan2(z, w), ahead)
