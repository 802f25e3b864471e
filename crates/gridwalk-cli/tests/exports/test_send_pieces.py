"""scripts/send_pieces.py against a stand-in for ROS 2 and Nav2, which records what it is told."""

import runpy
import signal
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from types import SimpleNamespace

import pytest
import yaml
from jobs import EXAMPLES, ROOT, Point, gridwalk
from nav_msgs.msg import Path as PathMessage
from std_msgs.msg import Bool


@dataclass
class Robot:
    """Drives each path in two polls. On path number `trouble_on` it meets its `trouble`."""

    trouble: str = ""
    trouble_on: int = 0
    tool_on: bool = False
    polls_left: int = 0
    cancelled: bool = False
    paths: list[list[Point]] = field(default_factory=list)
    tool_while_driving: list[bool] = field(default_factory=list)

    def meets(self, trouble: str) -> bool:
        return (self.trouble, self.trouble_on) == (trouble, len(self.paths))

    def publish(self, message: Bool) -> None:
        self.tool_on = message.data

    def follow(self, path: PathMessage) -> bool:
        assert self.polls_left == 0, "a path was sent before the last one was done"
        assert {path.header.frame_id, *(pose.header.frame_id for pose in path.poses)} == {"map"}
        self.paths.append([(pose.pose.position.x, pose.pose.position.y) for pose in path.poses])
        self.polls_left = 2
        return not self.meets("refusal")

    def poll(self) -> bool:
        if self.meets("signal"):
            signal.raise_signal(signal.SIGTERM)
        self.polls_left -= 1
        if self.polls_left == 1:
            self.tool_while_driving.append(self.tool_on)
        return self.polls_left == 0

    def cancel(self) -> None:
        self.cancelled = True


@pytest.fixture
def robot(monkeypatch: pytest.MonkeyPatch) -> Iterator[Robot]:
    robot = Robot()
    navigator = SimpleNamespace(
        create_publisher=lambda _type, _topic, _qos: robot,
        followPath=robot.follow,
        isTaskComplete=robot.poll,
        getResult=lambda: "failed" if robot.meets("failure") else "succeeded",
        cancelTask=robot.cancel,
    )
    modules = {
        "rclpy": SimpleNamespace(init=lambda signal_handler_options: None, shutdown=lambda: None),
        "rclpy.qos": SimpleNamespace(QoSProfile=dict, DurabilityPolicy=SimpleNamespace(TRANSIENT_LOCAL=1)),
        "rclpy.signals": SimpleNamespace(SignalHandlerOptions=SimpleNamespace(NO=0)),
        "nav2_simple_commander.robot_navigator": SimpleNamespace(
            BasicNavigator=lambda namespace: navigator, TaskResult=SimpleNamespace(SUCCEEDED="succeeded")
        ),
    }
    for name, module in modules.items():
        monkeypatch.setitem(sys.modules, name, module)
    handler = signal.getsignal(signal.SIGTERM)
    yield robot
    signal.signal(signal.SIGTERM, handler)


@pytest.fixture(scope="module")
def pieces(tmp_path_factory: pytest.TempPathFactory) -> list[Path]:
    folder = tmp_path_factory.mktemp("pieces")
    flags = "--tool-width", 0.3, "--start", "-1.5,1", "--zone", "2.8,-0.5:5,0.8", "--effort", "fast"
    gridwalk("cover", EXAMPLES / "flat.yaml", *flags, "-o", f"pieces:{folder / 'a.yaml'}")
    return sorted(folder.iterdir())


def send(*arguments: object) -> object:
    """The script's exit code."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", ["send_pieces.py", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            runpy.run_path(str(ROOT / "scripts/send_pieces.py"), run_name="__main__")
    return stop.value.code


def points(file: Path) -> list[Point]:
    places = (pose["pose"]["position"] for pose in yaml.safe_load(file.read_text())["poses"])
    return [(place["x"], place["y"]) for place in places]


def test_pieces_go_in_order_with_the_tool_switched(robot: Robot, pieces: list[Path]) -> None:
    assert send(*reversed(pieces), "--tool-topic", "brush") == 0
    assert robot.paths == list(map(points, pieces))
    assert robot.tool_while_driving == ["tool on" in file.read_text() for file in pieces]
    assert set(robot.tool_while_driving) == {True, False}
    assert not robot.tool_on


def test_first_skips_the_driven_pieces(robot: Robot, pieces: list[Path]) -> None:
    assert send(*pieces, "--first", 3) == 0
    assert robot.paths == list(map(points, pieces[2:]))


@pytest.mark.parametrize(("trouble", "code"), [("refusal", 1), ("failure", 1), ("signal", 130)])
def test_trouble_stops_the_robot_and_its_tool(
    robot: Robot, pieces: list[Path], capsys: pytest.CaptureFixture[str], trouble: str, code: int
) -> None:
    working = next(number for number, file in enumerate(pieces, 1) if "tool on" in file.read_text())
    robot.trouble, robot.trouble_on = trouble, working
    assert send(*pieces, "--tool-topic", "brush") == code
    assert (len(robot.paths), robot.tool_on, robot.cancelled) == (working, False, trouble == "signal")
    assert f"--first {working}" in capsys.readouterr().err


def test_nothing_moves_unless_the_files_are_one_whole_trip(
    robot: Robot, pieces: list[Path], tmp_path: Path
) -> None:
    other_trip = tmp_path / "other.yaml"
    other_trip.write_text(pieces[0].read_text().replace("gridwalk route", "gridwalk trip 2"))
    for first in ([], [pieces[1]], [other_trip], [EXAMPLES / "flat.yaml"], [tmp_path / "absent.yaml"]):
        assert send(*first, *pieces[1:]) == 2
    assert send(*pieces, "--first", len(pieces) + 1) == 2
    assert robot.paths == []


def test_a_dry_run_needs_no_ros(pieces: list[Path], capsys: pytest.CaptureFixture[str]) -> None:
    assert send(*pieces, "--dry-run") == 0
    assert len(capsys.readouterr().out.splitlines()) == len(pieces)


def test_a_wait_comes_before_its_piece_with_the_tool_off(
    robot: Robot, pieces: list[Path], tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    working = next(number for number, file in enumerate(pieces, 1) if "tool on" in file.read_text())
    waiting = tmp_path / "waiting.yaml"
    waiting.write_text(pieces[working].read_text().replace("poses:\n", "poses:\n# wait 3 s here\n"))
    sleeps = []
    monkeypatch.setattr(
        "time.sleep", lambda seconds: sleeps.append((seconds, len(robot.paths), robot.tool_on))
    )
    assert send(*pieces[:working], waiting, *pieces[working + 1 :], "--tool-topic", "brush") == 0
    assert sleeps[0] == (3, working, False)
