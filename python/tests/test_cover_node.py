"""examples/python/cover_node.py against the stand-in for ROS 2 and Nav2, with a map server added."""

import runpy
import sys
from collections.abc import Callable
from types import SimpleNamespace

import numpy as np
import pytest
import shapely
from genpy.message import fill_message_args
from jobs import EXAMPLES
from nav_msgs.msg import OccupancyGrid
from test_send_pieces import Robot, robot  # noqa: F401

PILLAR = shapely.box(0, 3, 0.5, 3.5)
FLOOR = shapely.box(-1, 2, 2, 4.5).difference(PILLAR)


@pytest.fixture
def nav2(robot: Robot, monkeypatch: pytest.MonkeyPatch) -> Robot:  # noqa: F811
    data = np.zeros((30, 30), np.int8)
    data[10:15, 10:15], data[25:] = 100, -1
    grid = OccupancyGrid(data=data.ravel().tolist())
    grid.info.width, grid.info.height, grid.info.resolution = 30, 30, 0.1
    grid.info.origin.position.x, grid.info.origin.position.y, grid.info.origin.orientation.w = -1, 2, 1
    listeners: dict[str, Callable[[OccupancyGrid], None]] = {}

    def subscribe(
        kind: type, topic: str, listener: Callable[[OccupancyGrid], None], qos: dict[str, int]
    ) -> str:
        assert (kind, qos["durability"]) == (OccupancyGrid, 1), "a map that is not latched never comes"
        listeners[topic] = listener
        return topic

    node = sys.modules["nav2_simple_commander.robot_navigator"].BasicNavigator("")
    node.create_subscription, node.destroy_subscription = subscribe, listeners.pop
    node.get_logger = lambda: SimpleNamespace(info=print, error=print)
    sys.modules["rclpy"].spin_once = lambda _node, timeout_sec: listeners["map"](grid)
    fill = SimpleNamespace(set_message_fields=lambda message, values: fill_message_args(message, [values]))
    monkeypatch.setitem(sys.modules, "rosidl_runtime_py", fill)
    monkeypatch.setitem(sys.modules, "rclpy.utilities", SimpleNamespace(remove_ros_args=lambda: sys.argv))
    return robot


def run_node(start: str = "-0.5 2.5") -> object:
    """Its exit code."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", f"node --start {start} --tool-width 0.5 --effort fast".split())
        with pytest.raises(SystemExit) as stop:
            runpy.run_path(str(EXAMPLES / "python/cover_node.py"), run_name="__main__")
    return stop.value.code


def test_it_sweeps_the_map_and_keeps_off_the_walls(nav2: Robot) -> None:
    # From a dock by the wall, so that some pieces have the tool off.
    assert run_node(start="-0.9 2.5") == 0
    assert nav2.paths[0][0] == nav2.paths[-1][-1] == (-0.9, 2.5)
    assert [path[-1] for path in nav2.paths[:-1]] == [path[0] for path in nav2.paths[1:]]
    lines = np.array([shapely.LineString(path) for path in nav2.paths])
    assert FLOOR.covers(lines).all()
    assert FLOOR.buffer(-0.245).covers(lines[nav2.tool_while_driving]).all()
    swept = shapely.union_all(shapely.buffer(lines[nav2.tool_while_driving], 0.25))
    assert FLOOR.buffer(-0.1).difference(swept).area < 0.01 * FLOOR.area
    assert set(nav2.tool_while_driving) == {True, False}
    assert not nav2.tool_on


@pytest.mark.parametrize(("trouble", "code"), [("refusal", 1), ("failure", 1), ("signal", 130)])
def test_trouble_stops_the_robot_and_its_tool(nav2: Robot, trouble: str, code: int) -> None:
    nav2.trouble, nav2.trouble_on = trouble, 3
    assert run_node() == code
    assert True in nav2.tool_while_driving
    assert (len(nav2.paths), nav2.tool_on, nav2.cancelled) == (3, False, trouble == "signal")


def test_nothing_moves_without_a_plan(nav2: Robot, capsys: pytest.CaptureFixture[str]) -> None:
    assert run_node(start="40 40") == 1
    assert (nav2.paths, "start" in capsys.readouterr().out) == ([], True)
