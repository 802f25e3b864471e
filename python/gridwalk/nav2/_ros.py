"""All that the sender says to ROS 2. Importing it needs ROS."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING

import rclpy
from action_msgs.msg import GoalStatus
from geometry_msgs.msg import PoseStamped
from nav2_msgs.action import FollowPath
from rcl_interfaces.srv import GetParameters, ListParameters, SetParameters
from rclpy.action import ActionClient
from rclpy.parameter import Parameter, parameter_value_to_python
from rclpy.qos import DurabilityPolicy, QoSProfile
from std_msgs.msg import Bool

if TYPE_CHECKING:
    from rclpy.node import Node
    from rclpy.task import Future

    from ._pieces import Piece, Value

PATIENCE = 10.0
"""The seconds after which a server that has not answered is taken to be gone."""


class Connection:
    """A server that does not answer raises `TimeoutError`."""

    def __init__(self, node: Node, tool_topic: str | None, after_spin: Callable[[], None]) -> None:
        self._node, self._after_spin = node, after_spin
        self._action = ActionClient(node, FollowPath, "follow_path")
        services = {"list": ListParameters, "get": GetParameters, "set": SetParameters}
        self._clients = {
            verb: node.create_client(kind, f"controller_server/{verb}_parameters")
            for verb, kind in services.items()
        }
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self._tool = tool_topic and node.create_publisher(Bool, tool_topic, latched)

    def is_ready(self) -> bool:
        clients = self._clients.values()
        return bool(self._action.server_is_ready()) and all(it.service_is_ready() for it in clients)

    def spin(self) -> None:
        rclpy.spin_once(self._node, timeout_sec=0.02)
        self._after_spin()

    def answered(self, future: Future) -> Future:
        deadline = time.monotonic() + PATIENCE
        while not future.done():
            if time.monotonic() > deadline:
                raise TimeoutError
            self.spin()
        return future

    def switch_tool(self, *, on: bool) -> None:
        if self._tool:
            self._tool.publish(Bool(data=on))

    def parameters(self, names: Iterable[str]) -> dict[str, Value]:
        """Those that the controller server has. Asked for any other, it would answer for none."""
        listing = self.answered(self._clients["list"].call_async(ListParameters.Request())).result()
        known = [name for name in names if name in listing.result.names]
        reply = self.answered(self._clients["get"].call_async(GetParameters.Request(names=known))).result()
        return dict(zip(known, map(parameter_value_to_python, reply.values), strict=False))

    def set_parameters(self, values: Mapping[str, Value]) -> dict[str, str]:
        """Sets them in order, and returns why any was refused."""
        messages = [Parameter(name, value=value).to_parameter_msg() for name, value in values.items()]
        future = self._clients["set"].call_async(SetParameters.Request(parameters=messages))
        results = zip(values, self.answered(future).result().results, strict=True)
        return {name: result.reason for name, result in results if not result.successful}

    def send(self, piece: Piece, plugins: tuple[str, str], on_feedback: Callable[[], None]) -> Goal | None:
        """`plugins` names the controller and the goal checker. Returns `None` if Nav2 rejects it."""
        goal = FollowPath.Goal()
        goal.controller_id, goal.goal_checker_id = plugins
        goal.path.header.frame_id = "map"
        for x, y, z, w in piece.poses:
            stamped = PoseStamped()
            stamped.header.frame_id = "map"
            stamped.pose.position.x, stamped.pose.position.y = x, y
            stamped.pose.orientation.z, stamped.pose.orientation.w = z, w
            goal.path.poses.append(stamped)
        future = self._action.send_goal_async(goal, feedback_callback=lambda _: on_feedback())
        # Nav2 may yet take a goal that it is late to answer.
        try:
            self.answered(future)
        except TimeoutError:
            future.add_done_callback(lambda late: late.result().cancel_goal_async())
            raise
        return Goal(self, future) if future.result().accepted else None


class Goal:
    """A piece that Nav2 has taken."""

    def __init__(self, connection: Connection, accepted: Future) -> None:
        self._connection, self._handle = connection, accepted.result()
        self._result = self._handle.get_result_async()

    def has_ended(self) -> bool:
        return bool(self._result.done())

    def has_succeeded(self) -> bool:
        return bool(self._result.result().status == GoalStatus.STATUS_SUCCEEDED)

    def cancel(self) -> None:
        self._connection.answered(self._handle.cancel_goal_async())
