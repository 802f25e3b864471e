"""examples/python/cover_node.py against the stand-in for ROS 2 and Nav2."""

import runpy
import sys

import numpy as np
import pytest
import shapely
from jobs import EXAMPLES
from nav_msgs.msg import OccupancyGrid
from ros import Nav2

PILLAR = shapely.box(0, 3, 0.5, 3.5)
FLOOR = shapely.box(-1, 2, 2, 4.5).difference(PILLAR)


@pytest.fixture(autouse=True)
def _map_server(nav2: Nav2) -> None:
    data = np.zeros((30, 30), np.int8)
    data[10:15, 10:15], data[25:] = 100, -1
    grid = OccupancyGrid(data=data.ravel().tolist())
    grid.info.width, grid.info.height, grid.info.resolution = 30, 30, 0.1
    grid.info.origin.position.x, grid.info.origin.position.y, grid.info.origin.orientation.w = -1, 2, 1
    nav2.map = grid


def run_node(start: str = "-0.5 2.5") -> object:
    """Its exit code."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", f"node --start {start} --tool-width 0.5 --effort fast".split())
        with pytest.raises(SystemExit) as stop:
            runpy.run_path(str(EXAMPLES / "python/cover_node.py"), run_name="__main__")
    return stop.value.code


def test_it_sweeps_the_map_and_keeps_off_the_walls(nav2: Nav2) -> None:
    # From a dock by the wall, so that some pieces have the tool off.
    assert run_node(start="-0.9 2.5") == 0
    assert nav2.goals[0].points[0] == (-0.9, 2.5)
    assert nav2.goals[-1].points[-1] == pytest.approx((-0.9, 2.5), abs=0.08)
    lines = np.array([shapely.LineString(goal.points) for goal in nav2.goals])
    working = [goal.tool_on for goal in nav2.goals]
    assert FLOOR.covers(lines).all()
    assert FLOOR.buffer(-0.25).covers(lines[working]).all()
    swept = shapely.union_all(shapely.buffer(lines[working], 0.25))
    assert FLOOR.buffer(-0.2).difference(swept).area < 0.01 * FLOOR.area
    assert set(working) == {True, False}
    assert {goal.parameters["general_goal_checker.xy_goal_tolerance"] for goal in nav2.goals} == {0.07}
    assert not nav2.tool_on


@pytest.mark.parametrize(("trouble", "code"), [("refusal", 1), ("failure", 1), ("signal", 130)])
def test_trouble_stops_the_robot_and_its_tool(nav2: Nav2, trouble: str, code: int) -> None:
    nav2.trouble, nav2.trouble_on = trouble, 3
    assert run_node() == code
    assert any(goal.tool_on for goal in nav2.goals)
    assert (len(nav2.goals), nav2.tool_on, nav2.cancelled) == (3, False, trouble == "signal")


def test_nothing_moves_without_a_plan(nav2: Nav2, capsys: pytest.CaptureFixture[str]) -> None:
    assert run_node(start="40 40") == 1
    assert (nav2.goals, "start" in capsys.readouterr().out) == ([], True)
