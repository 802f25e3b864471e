"""Both exports with default settings, driven by the followers beside this file."""

import json
import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pytest
import shapely
import yaml
from followers import TICK, Pose, Robot
from jobs import Job, Point

# At longitude and latitude 0.
METRES_A_DEGREE = np.array([111_319.49, 110_574.28])
LAWN = (
    shapely.Polygon([(0, 0), (8, 0), (8.5, 6), (0, 5.5)])
    - shapely.box(2, 2, 3.5, 3)
    - shapely.Point(6, 3.5).buffer(0.6, 3)
)
DISC = shapely.Point(0, 0).buffer(0.25)
OBLONG = shapely.box(-0.2, -0.25, 0.5, 0.25)
TOOL = 0.5
STOCK_NAV2 = {"lookahead_dist": 0.6, "xy_goal_tolerance": 0.25, "yaw_goal_tolerance": 0.25}
STOCK_ROVER = {"WP_RADIUS": 2.0, "WP_PIVOT_ANGLE": 0.0}


@dataclass
class Outcome:
    touches: bool
    swept: float
    """The share of the planned ground."""
    time: float
    """Over the promised one."""


def plan(folder: Path, body: shapely.Polygon) -> Job:
    drawn = shapely.geometry.mapping(shapely.transform(LAWN, lambda points: points / METRES_A_DEGREE))
    (folder / "lawn.geojson").write_text(json.dumps(drawn))
    shape = "" if body is DISC else "--footprint " + json.dumps(body.exterior.coords[:-1]).replace(" ", "")
    flags = f"--tool-width {TOOL} {shape} --start 0.00001,0.00001 --effort fast"
    (folder / "out").mkdir()
    return Job.run(folder, "cover", folder / "lawn.geojson", flags)


def judge(robot: Robot, job: Job, body: shapely.Polygon) -> Outcome:
    x, y, heading = np.array([pose for pose, _ in robot.log]).T[:, :, None]
    ahead, aside = np.array(body.exterior.coords).T
    cos, sin = np.cos(heading), np.sin(heading)
    bodies = shapely.polygons(
        np.stack([x + cos * ahead - sin * aside, y + sin * ahead + cos * aside], axis=-1)
    )
    worked = shapely.points([pose[:2] for pose, tool_on in robot.log[::3] if tool_on])
    planned = shapely.MultiLineString([line * METRES_A_DEGREE for line in job.trips[0].working_lines])
    ground = planned.buffer(TOOL / 2)
    missed = ground - shapely.union_all(shapely.buffer(worked, TOOL / 2))
    time = len(robot.log) * TICK / job.plan["summary"]["time_s"]
    shapely.prepare(LAWN)
    return Outcome(not np.all(LAWN.contains(bodies)), 1 - missed.area / ground.area, time)


def poses_of(text: str) -> list[Pose]:
    poses = [entry["pose"] for entry in yaml.load(text, yaml.CSafeLoader)["poses"]]
    pairs = ((pose["position"], pose["orientation"]) for pose in poses)
    return [(at["x"], at["y"], 2 * math.atan2(turn["z"], turn["w"])) for at, turn in pairs]


def drive_pieces(files: list[Path], overrides: dict[str, float]) -> Robot:
    parameters, *pieces = (file.read_text() for file in files)
    server = yaml.safe_load(parameters)["controller_server"]["ros__parameters"]
    robot = Robot(*poses_of(pieces[0])[0])
    for piece in pieces:
        robot.tool_on = piece.splitlines()[0].endswith("tool on")
        robot.pursue(poses_of(piece), {name: own | overrides for name, own in server.items()})
    return robot


def drive_mission(files: list[Path], overrides: dict[str, float]) -> Robot:
    rows = (row.split(",") for row in files[0].read_text().splitlines() if not row.startswith("#"))
    parameters = {name: float(value) for name, value in rows} | overrides
    stops: list[tuple[Point, bool]] = []
    tool_on = False
    for row in np.loadtxt(files[1], skiprows=2):
        tool_on = bool(row[5]) if row[3] == 181 else tool_on
        stops += [(tuple(row[[9, 8]] * METRES_A_DEGREE), tool_on)] if row[3] == 16 else []
    places = [at for at, _ in stops]
    robot = Robot(*places[0], 0)
    robot.spin(robot.bearing(places[1]), 1, 0.05)
    for here, (there, robot.tool_on), after in zip(places, stops[1:], [*places[2:], None], strict=False):
        robot.head_for(here, there, after, parameters)
    return robot


@pytest.mark.parametrize("body", [DISC, OBLONG], ids=["disc", "oblong"])
def test_pieces_are_driven_cleanly_with_their_parameters(tmp_path: Path, body: shapely.Polygon) -> None:
    job = plan(tmp_path, body)
    files = job.export(tmp_path / "out", "pieces:route.yaml", "--datum", "0,0")
    driven = judge(drive_pieces(files, {}), job, body)
    assert (driven.touches, driven.swept > 0.97, 0.6 < driven.time < 1.1) == (False, True, True), driven
    stock = judge(drive_pieces(files, STOCK_NAV2), job, body)
    assert stock.touches or 1 - stock.swept > 2 * (1 - driven.swept), (stock, driven)


@pytest.mark.parametrize("body", [DISC, OBLONG], ids=["disc", "oblong"])
def test_a_mission_is_driven_cleanly_with_its_parameters_and_only_with_them(
    tmp_path: Path, body: shapely.Polygon
) -> None:
    job = plan(tmp_path, body)
    files = job.export(tmp_path / "out", "mow.waypoints", "--tool-relay", 0)
    driven = judge(drive_mission(files, {}), job, body)
    assert (driven.touches, driven.swept > 0.985, 0.6 < driven.time < 1.1) == (False, True, True), driven
    stock = judge(drive_mission(files, STOCK_ROVER), job, body)
    assert stock.touches or stock.swept < 0.9
