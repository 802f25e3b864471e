#!/usr/bin/env python3
"""Send the pieces of one trip to Nav2's FollowPath action, in turn.

    gridwalk cover map.yaml --tool-width 0.3 -o pieces:route.yaml
    python3 send_pieces.py route-piece*.yaml

Run it where ROS 2 is sourced and Nav2 is active, with the robot at the route's start.
Exit codes: 0 done, 1 Nav2 gave up, 2 bad input, 130 interrupted.
"""

from __future__ import annotations

import argparse
import re
import signal
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import yaml

HEAD = re.compile(r"# gridwalk (.+): piece (\d+) of (\d+), tool (on|off)\s")
WAIT = re.compile(r"^\s*# wait (\d+(?:\.\d+)?) s here", re.MULTILINE)


class InputError(Exception):
    """The files are not the pieces of one trip."""


@dataclass(frozen=True)
class Piece:
    trip: str
    number: int
    total: int
    tool_on: bool
    wait: float
    """The seconds before it, in a fleet that keeps apart."""
    poses: list[tuple[float, float, float, float]]
    """x and y, then z and w of the quaternion."""


def read_piece(file: Path) -> Piece:
    try:
        text = file.read_text(encoding="utf-8-sig")
        poses = [entry["pose"] for entry in yaml.safe_load(text)["poses"]]
        pairs = [(pose["position"], pose["orientation"]) for pose in poses]
        numbers = [(float(at["x"]), float(at["y"]), float(q["z"]), float(q["w"])) for at, q in pairs]
    except (OSError, ValueError, LookupError, TypeError, yaml.YAMLError) as cause:
        raise InputError(f"{file}: cannot read a path from it: {cause}") from cause
    head = HEAD.match(text)
    if not head or not numbers:
        raise InputError(f"{file}: not a piece; write pieces with `-o pieces:route.yaml`")
    wait = sum(map(float, WAIT.findall(text)))
    return Piece(head[1], int(head[2]), int(head[3]), head[4] == "on", wait, numbers)


def read_trip(files: list[Path]) -> list[Piece]:
    """All pieces are read first, so that a bad file cannot strand the robot half-way."""
    pieces = sorted(map(read_piece, files), key=lambda piece: piece.number)
    if len({(piece.trip, piece.total) for piece in pieces}) > 1:
        raise InputError("the files mix trips, robots or plans; give the pieces of one trip")
    total = pieces[0].total
    if len(pieces) != total or any(piece.number != n for n, piece in enumerate(pieces, 1)):
        raise InputError(f"give each of the trip's {total} pieces once; --first skips driven ones")
    return pieces


class Nav2:
    """The connection to ROS, which is imported only here so that --dry-run works without it."""

    def __init__(self, namespace: str, tool_topic: str | None) -> None:
        import rclpy
        from nav2_simple_commander.robot_navigator import BasicNavigator
        from rclpy.qos import DurabilityPolicy, QoSProfile
        from rclpy.signals import SignalHandlerOptions
        from std_msgs.msg import Bool

        # ROS's own handler would close the connection before the robot can be stopped.
        rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
        self.shutdown = rclpy.shutdown
        self.navigator = BasicNavigator(namespace=namespace)
        latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self.tool = tool_topic and self.navigator.create_publisher(Bool, tool_topic, latched)

    def switch_tool(self, *, on: bool) -> None:
        from std_msgs.msg import Bool

        if self.tool:
            self.tool.publish(Bool(data=on))

    def follow(self, piece: Piece) -> bool:
        """Whether the robot reached the end of the piece."""
        from geometry_msgs.msg import PoseStamped
        from nav2_simple_commander.robot_navigator import TaskResult
        from nav_msgs.msg import Path as PathMessage

        path = PathMessage()
        path.header.frame_id = "map"
        for x, y, z, w in piece.poses:
            stamped = PoseStamped()
            stamped.header.frame_id = "map"
            stamped.pose.position.x, stamped.pose.position.y = x, y
            stamped.pose.orientation.z, stamped.pose.orientation.w = z, w
            path.poses.append(stamped)
        if not self.navigator.followPath(path):
            return False
        try:
            # Only now, since `followPath` waits for as long as Nav2 is down.
            self.switch_tool(on=piece.tool_on)
            while not self.navigator.isTaskComplete():
                pass  # Each call spins the node for a tenth of a second.
        except KeyboardInterrupt:
            self.switch_tool(on=False)
            self.navigator.cancelTask()
            raise
        return bool(self.navigator.getResult() == TaskResult.SUCCEEDED)

    def close(self) -> None:
        self.switch_tool(on=False)
        if self.tool:
            time.sleep(0.5)  # The message has to leave before the node does.
        self.shutdown()


def describe(piece: Piece) -> str:
    tool = "on" if piece.tool_on else "off"
    wait = f", after a wait of {piece.wait:g} s" if piece.wait else ""
    return f"piece {piece.number} of {piece.total}: {len(piece.poses)} poses, tool {tool}{wait}"


def drive(nav2: Nav2, pieces: list[Piece]) -> int:
    for piece in pieces:
        try:
            print(describe(piece), flush=True)
            if piece.wait:
                nav2.switch_tool(on=False)
                time.sleep(piece.wait)
            if nav2.follow(piece):
                continue
            what, code = "Nav2 did not finish", 1
        except KeyboardInterrupt:
            what, code = "interrupted on", 130
        print(f"{what} piece {piece.number}; go on with --first {piece.number}", file=sys.stderr)
        return code
    return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="all the pieces of one trip")
    parser.add_argument("--first", type=int, default=1, metavar="N", help="begin with this piece")
    parser.add_argument("--tool-topic", metavar="NAME", help="publish the tool's state as std_msgs/Bool")
    parser.add_argument("--namespace", default="", help="the robot's ROS namespace")
    parser.add_argument("--dry-run", action="store_true", help="list the pieces; needs no ROS")
    options = parser.parse_args()
    try:
        pieces = read_trip(options.files)
    except InputError as fault:
        parser.error(str(fault))
    if not 1 <= options.first <= len(pieces):
        parser.error(f"--first must be from 1 to {len(pieces)}")
    pieces = pieces[options.first - 1 :]
    if options.dry_run:
        print("\n".join(map(describe, pieces)))
        return 0
    try:
        nav2 = Nav2(options.namespace, options.tool_topic)
    except ImportError as cause:
        parser.error(f"{cause}; source ROS 2 and install nav2_simple_commander, or use --dry-run")
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        return drive(nav2, pieces)
    finally:
        nav2.close()


if __name__ == "__main__":
    sys.exit(main())
