"""A ROS 2 node that takes /map, plans a route, and drives it through Nav2's FollowPath action.

    python3 cover_node.py --start -1.5 1 --tool-width 0.3 --robot-radius 0.17

Run it where ROS 2 is sourced and Nav2 is active, with the robot at the start. The tool's state is
published on `tool` as a std_msgs/Bool.
Exit codes: 0 done, 1 no plan or Nav2 gave up, 2 bad flags, 130 interrupted.
"""

from __future__ import annotations

import argparse
import math
import signal
import sys
import time

import gridwalk
import rclpy
import yaml
from nav2_simple_commander.robot_navigator import BasicNavigator, TaskResult
from nav_msgs.msg import OccupancyGrid, Path
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions
from rclpy.utilities import remove_ros_args
from rosidl_runtime_py import set_message_fields
from std_msgs.msg import Bool

# The map server sends its map once, and keeps it for those who come later.
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def site_of(grid: OccupancyGrid) -> gridwalk.Site:
    corner, turn = grid.info.origin.position, grid.info.origin.orientation
    origin = corner.x, corner.y, 2 * math.atan2(turn.z, turn.w)
    return gridwalk.Site.from_occupancy(grid.data, grid.info.resolution, origin, width=grid.info.width)


def pieces_of(plan: gridwalk.Plan) -> list[tuple[Path, bool]]:
    """Paths that never near themselves, where a controller would jump ahead, each with the tool's state."""
    pieces = []
    for text in plan.render("pieces").values():
        path = Path()
        set_message_fields(path, yaml.safe_load(text))
        pieces.append((path, text.splitlines()[0].endswith(b"tool on")))
    return pieces


class CoverNode:
    def __init__(self) -> None:
        self.node = BasicNavigator("gridwalk_cover")
        self.tool = self.node.create_publisher(Bool, "tool", LATCHED)

    def wait_for_map(self) -> OccupancyGrid:
        grids: list[OccupancyGrid] = []
        subscription = self.node.create_subscription(OccupancyGrid, "map", grids.append, LATCHED)
        while not grids:
            rclpy.spin_once(self.node, timeout_sec=0.1)
        self.node.destroy_subscription(subscription)
        return grids[-1]

    def follow(self, path: Path, tool_on: bool) -> bool:
        """Whether the robot reached the path's end."""
        if not self.node.followPath(path):
            return False
        try:
            self.tool.publish(Bool(data=tool_on))
            while not self.node.isTaskComplete():
                pass  # That call spins the node.
        except KeyboardInterrupt:
            self.node.cancelTask()
            raise
        return bool(self.node.getResult() == TaskResult.SUCCEEDED)

    def run(self, settings: gridwalk.CoverSettings) -> int:
        log = self.node.get_logger()
        try:
            log.info("waiting for the map")
            plan = gridwalk.cover(site_of(self.wait_for_map()), **settings)
            log.info(str(plan))
            pieces = pieces_of(plan)
            for number, piece in enumerate(pieces, 1):
                if not self.follow(*piece):
                    log.error(f"Nav2 did not finish piece {number} of {len(pieces)}")
                    return 1
        except gridwalk.Error as error:
            log.error(str(error))
            return 1
        except KeyboardInterrupt:
            return 130
        finally:
            self.tool.publish(Bool(data=False))
        return 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--start", type=float, nargs=2, required=True, metavar=("X", "Y"))
    parser.add_argument("--tool-width", type=float, required=True, metavar="M")
    parser.add_argument("--robot-radius", type=float, metavar="M", help="at least that of Nav2's costmaps")
    parser.add_argument("--clearance", type=float, metavar="M", help="at least the error of position")
    parser.add_argument("--effort", choices=["fast", "normal", "best"])
    settings: gridwalk.CoverSettings = vars(parser.parse_args(remove_ros_args()[1:]))  # type: ignore[assignment]
    # Ctrl-C and SIGTERM have to leave the node alive, so that it can stop the robot.
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    code = CoverNode().run(settings)
    time.sleep(0.5)  # For the tool's last message to leave.
    rclpy.shutdown()
    return code


if __name__ == "__main__":
    sys.exit(main())
