"""A stand-in for ROS 2 and Nav2's controller server, with a clock of its own. It records what it is told."""

import signal
import sys
from collections.abc import Callable
from dataclasses import dataclass, field
from types import SimpleNamespace as Bag
from typing import Any

import pytest
from jobs import Point
from nav_msgs.msg import Path

SUCCEEDED, ABORTED = 4, 6
STOCK: dict[str, object] = {
    "FollowPath.plugin": "nav2_regulated_pure_pursuit_controller::RegulatedPurePursuitController",
    "FollowPath.desired_linear_vel": 0.5,
    "FollowPath.lookahead_dist": 0.6,
    "FollowPath.use_rotate_to_heading": True,
    "FollowPath.allow_reversing": False,
    "FollowPath.max_allowed_time_to_collision_up_to_carrot": 1.0,
    "general_goal_checker.xy_goal_tolerance": 0.25,
    "general_goal_checker.yaw_goal_tolerance": 0.25,
}


@dataclass
class Future:
    value: Any = None

    def done(self) -> bool:
        return self.value is not None

    def result(self) -> Any:  # noqa: ANN401
        return self.value

    def add_done_callback(self, _: object) -> None:
        pass


@dataclass
class Driven:
    """A goal, and how things stood half-way along it."""

    points: list[Point]
    plugins: tuple[str, str]
    sent_at: float
    feedback: Callable[[object], None]
    accepted: Future = field(default_factory=Future)
    ended: Future = field(default_factory=Future)
    spins: int = 0
    tool_on: bool = False
    parameters: dict[str, object] = field(default_factory=dict)


@dataclass
class Nav2:
    """Takes a goal on the first spin and ends it on the fourth. Goal `trouble_on` meets `trouble`."""

    trouble: str = ""
    trouble_on: int = 0
    parameters: dict[str, object] = field(default_factory=lambda: dict(STOCK))
    goals: list[Driven] = field(default_factory=list)
    cancelled: bool = False
    tool_on: bool = False
    clock: float = 0.0
    driven_at: float = -100.0
    longest_idle_with_tool: float = 0.0
    map: object = None
    listeners: list[Callable[[], None]] = field(default_factory=list)

    def meets(self, trouble: str) -> bool:
        return (self.trouble, self.trouble_on) == (trouble, len(self.goals))

    def spin(self, _node: object, timeout_sec: float) -> None:
        self.clock += timeout_sec
        for listener in self.listeners:
            listener()
        if self.goals and not self.goals[-1].ended.done() and not self.cancelled:
            self.advance(self.goals[-1])
        if self.tool_on:
            self.longest_idle_with_tool = max(self.longest_idle_with_tool, self.clock - self.driven_at)

    def advance(self, goal: Driven) -> None:
        goal.spins += 1
        if self.meets({1: "early signal", 3: "signal"}.get(goal.spins, "none")):
            signal.raise_signal(signal.SIGINT)
        if goal.spins == 1:
            accepted = not self.meets("refusal")
            goal.accepted.value = Bag(
                accepted=accepted, get_result_async=lambda: goal.ended, cancel_goal_async=self.cancel
            )
            goal.ended.value = None if accepted else Bag()
        elif goal.spins < 4:
            self.driven_at = self.clock
            goal.feedback(None)
            goal.tool_on, goal.parameters = self.tool_on, dict(self.parameters)
        elif not self.meets("silence"):
            goal.ended.value = Bag(status=ABORTED if self.meets("failure") else SUCCEEDED)

    def send(self, goal: Bag, feedback_callback: Callable[[object], None]) -> Future:
        assert all(earlier.ended.done() for earlier in self.goals), "the last goal is still under way"
        assert {goal.path.header.frame_id, *(pose.header.frame_id for pose in goal.path.poses)} == {"map"}
        points = [(pose.pose.position.x, pose.pose.position.y) for pose in goal.path.poses]
        plugins = goal.controller_id, goal.goal_checker_id
        self.goals.append(Driven(points, plugins, self.clock, feedback_callback))
        return self.goals[-1].accepted

    def cancel(self) -> Future:
        assert not self.tool_on
        self.cancelled = True
        return Future(Bag())

    def serve(self, service: str, request: Bag) -> Bag:
        if service == "controller_server/list_parameters":
            return Bag(result=Bag(names=list(self.parameters)))
        if service == "controller_server/get_parameters":
            return Bag(values=[self.parameters[name] for name in request.names])
        assert service == "controller_server/set_parameters"
        for name, value in request.parameters:
            assert type(value) is type(self.parameters[name])
            self.parameters[name] = value
            both = "FollowPath.use_rotate_to_heading", "FollowPath.allow_reversing"
            assert not all(map(self.parameters.get, both)), "Humble takes only one of the two"
        result = Bag(successful=self.trouble != "read-only", reason="it is read-only")
        return Bag(results=[result] * len(request.parameters))

    def node(self) -> Bag:
        def client(_kind: object, service: str) -> Bag:
            return Bag(service_is_ready=lambda: True, call_async=lambda it: Future(self.serve(service, it)))

        def subscribe(
            _kind: type, topic: str, listener: Callable[[object], None], qos: dict[str, int]
        ) -> None:
            assert (topic, qos["durability"]) == ("map", 1), "a map that is not latched never comes"
            self.listeners.append(lambda: listener(self.map))

        tool = Bag(publish=lambda message: setattr(self, "tool_on", message.data))
        return Bag(
            create_client=client,
            create_publisher=lambda _kind, _topic, _qos: tool,
            create_subscription=subscribe,
            destroy_subscription=lambda _: self.listeners.clear(),
            get_logger=lambda: Bag(info=print, error=print),
        )

    def install(self, patch: pytest.MonkeyPatch) -> None:
        action, service = Bag(server_is_ready=lambda: True, send_goal_async=self.send), Bag(Request=Bag)
        modules = {
            "rclpy": Bag(
                init=lambda **_: None,
                shutdown=lambda: None,
                spin_once=self.spin,
                create_node=lambda *_, **__: self.node(),
            ),
            "rclpy.action": Bag(ActionClient=lambda _node, _kind, name: {"follow_path": action}[name]),
            "rclpy.node": Bag(Node=Bag),
            "rclpy.parameter": Bag(
                Parameter=lambda name, value: Bag(to_parameter_msg=lambda: (name, value)),
                parameter_value_to_python=lambda value: value,
            ),
            "rclpy.qos": Bag(QoSProfile=dict, DurabilityPolicy=Bag(TRANSIENT_LOCAL=1)),
            "rclpy.signals": Bag(SignalHandlerOptions=Bag(NO=0)),
            "rclpy.utilities": Bag(remove_ros_args=lambda: sys.argv),
            "rcl_interfaces.srv": Bag(GetParameters=service, ListParameters=service, SetParameters=service),
            "action_msgs.msg": Bag(GoalStatus=Bag(STATUS_SUCCEEDED=SUCCEEDED)),
            "nav2_msgs.action": Bag(FollowPath=Bag(Goal=lambda: Bag(path=Path()))),
        }
        for name, module in modules.items():
            patch.setitem(sys.modules, name, module)
        patch.delitem(sys.modules, "gridwalk.nav2._ros", raising=False)
        patch.setattr("time.monotonic", lambda: self.clock)
