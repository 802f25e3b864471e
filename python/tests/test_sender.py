"""The command `gridwalk-nav2` against the stand-in for ROS 2 and Nav2."""

import math
import sys
from pathlib import Path

import gridwalk
import pytest
import yaml
from gridwalk.nav2.__main__ import main
from jobs import EXAMPLES, Point
from ros import STOCK, Nav2

HORIZON = "FollowPath.max_allowed_time_to_collision_up_to_carrot"


@pytest.fixture(scope="module")
def pieces(tmp_path_factory: pytest.TempPathFactory) -> list[Path]:
    """Of a long body."""
    plan = gridwalk.cover(
        EXAMPLES / "flat.yaml",
        tool_width=0.3,
        footprint=[(0.3, 0.15), (-0.1, 0.15), (-0.1, -0.15), (0.3, -0.15)],
        speed=0.3,
        start=(-1.5, 1),
        zone="2.8,-0.5:5,0.8",
        effort="fast",
    )
    *pieces, parameters = plan.save(tmp_path_factory.mktemp("pieces") / "a.yaml", "pieces")
    assert parameters.name == "a-nav2.yaml"
    assert parameters.read_text() == plan.parameters("pieces")
    return pieces


def send(*arguments: object) -> object:
    """The command's exit code."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(sys, "argv", ["gridwalk-nav2", *map(str, arguments)])
        try:
            return main()
        except SystemExit as stop:
            return stop.code


def points(file: Path) -> list[Point]:
    places = (pose["pose"]["position"] for pose in yaml.safe_load(file.read_text())["poses"])
    return [(place["x"], place["y"]) for place in places]


def first_working(pieces: list[Path]) -> int:
    return next(number for number, file in enumerate(pieces, 1) if "tool on" in file.read_text())


def edited(pieces: list[Path], index: int, old: str, new: str) -> list[Path]:
    """Copies of the files in the test's folder, with one piece changed."""
    for file in pieces[0].parent.iterdir():
        text = file.read_text()
        Path(file.name).write_text(text.replace(old, new) if file == pieces[index] else text)
    return [Path(file.name) for file in pieces]


def test_pieces_go_in_order_with_the_tool_switched(nav2: Nav2, pieces: list[Path]) -> None:
    assert send(*reversed(pieces), "--tool-topic", "brush") == 0
    assert [goal.points for goal in nav2.goals] == list(map(points, pieces))
    assert [goal.tool_on for goal in nav2.goals] == ["tool on" in file.read_text() for file in pieces]
    assert {goal.tool_on for goal in nav2.goals} == {True, False}
    assert not nav2.tool_on


def test_the_parameters_hold_while_it_drives_and_are_put_back(nav2: Nav2, pieces: list[Path]) -> None:
    assert send(*pieces) == 0
    for goal in nav2.goals:
        assert goal.parameters["FollowPath.desired_linear_vel"] == 0.3
        assert goal.parameters["general_goal_checker.xy_goal_tolerance"] == 0.05
        turning = goal.parameters[HORIZON], goal.parameters["general_goal_checker.yaw_goal_tolerance"]
        assert turning == ((0.15, 0.05) if len(goal.points) == 1 else (1.0, math.pi))
    assert {goal.parameters[HORIZON] for goal in nav2.goals} == {0.15, 1.0}
    assert nav2.parameters == STOCK


def test_a_robot_that_spins_backs_up_only_where_a_piece_does(nav2: Nav2, pieces: list[Path]) -> None:
    assert send(*edited(pieces, 1, "tool off\n-", "tool off, reversing\n-")) == 0
    backing = [goal.parameters["FollowPath.allow_reversing"] for goal in nav2.goals]
    assert backing == [index == 1 for index in range(len(pieces))]


def test_the_controller_and_the_goal_checker_can_be_named(nav2: Nav2, pieces: list[Path]) -> None:
    renamed = {"FollowPath": "Pursuit", "general_goal_checker": "exact"}
    nav2.parameters = {
        f"{renamed[name.split('.')[0]]}.{name.split('.')[1]}": it for name, it in STOCK.items()
    }
    assert send(*pieces) == 2
    assert nav2.goals == []
    assert send(*pieces, "--controller", "Pursuit", "--goal-checker", "exact") == 0
    assert {goal.plugins for goal in nav2.goals} == {("Pursuit", "exact")}
    assert nav2.goals[0].parameters["exact.xy_goal_tolerance"] == 0.05


def test_nothing_moves_if_the_parameters_are_refused_unless_it_has_its_own(
    nav2: Nav2, pieces: list[Path]
) -> None:
    nav2.trouble = "read-only"
    assert (send(*pieces), nav2.goals) == (2, [])
    assert send(*pieces, "--own-parameters") == 0
    assert all(goal.parameters == STOCK for goal in nav2.goals)


def test_first_skips_the_driven_pieces(nav2: Nav2, pieces: list[Path]) -> None:
    assert send(*pieces, "--first", 3) == 0
    assert [goal.points for goal in nav2.goals] == list(map(points, pieces[2:]))


@pytest.mark.parametrize(
    ("trouble", "code", "cancels"),
    [
        ("refusal", 1, False),
        ("failure", 1, False),
        ("silence", 1, True),
        ("signal", 130, True),
        ("early signal", 130, True),
    ],
)
def test_trouble_stops_the_robot_and_its_tool(
    nav2: Nav2, pieces: list[Path], capsys: pytest.CaptureFixture[str], trouble: str, code: int, cancels: bool
) -> None:
    nav2.trouble, nav2.trouble_on = trouble, first_working(pieces) + 1
    assert send(*pieces, "--tool-topic", "brush") == code
    assert (len(nav2.goals), nav2.tool_on, nav2.cancelled) == (nav2.trouble_on, False, cancels)
    assert 0 < nav2.longest_idle_with_tool < 0.6
    assert f"--first {nav2.trouble_on}" in capsys.readouterr().err
    assert nav2.parameters == STOCK


def test_nothing_moves_unless_the_files_are_one_whole_trip(nav2: Nav2, pieces: list[Path]) -> None:
    other_trip = edited(pieces, 0, "gridwalk route", "gridwalk trip 2")[0]
    for first in ([], [pieces[1]], [other_trip], [EXAMPLES / "flat.yaml"], ["absent.yaml"]):
        assert send(*first, *pieces[1:]) == 2
    assert send(*pieces, "--first", len(pieces) + 1) == 2
    copies = edited(pieces, 0, "", "")
    Path("a-nav2.yaml").write_text("controller_server: []")
    assert send(*copies) == 2
    assert nav2.goals == []


def test_a_dry_run_needs_no_ros(pieces: list[Path], capsys: pytest.CaptureFixture[str]) -> None:
    assert send(*pieces, "--dry-run") == 0
    assert len(capsys.readouterr().out.splitlines()) == len(pieces)


def test_a_wait_comes_before_its_piece_with_the_tool_off(nav2: Nav2, pieces: list[Path]) -> None:
    index = first_working(pieces)
    assert send(*edited(pieces, index, "poses:\n", "poses:\n# wait 3 s here\n"), "--tool-topic", "brush") == 0
    assert nav2.goals[index].sent_at - nav2.goals[index - 1].sent_at == pytest.approx(3.1, abs=0.05)
    assert nav2.longest_idle_with_tool < 0.1
