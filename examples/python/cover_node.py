"""A ROS 2 node that takes /map, plans a route, and drives it through Nav2's FollowPath action.

    python3 cover_node.py --start -1.5 1 --tool-width 0.3 --robot-radius 0.17

Run it where ROS 2 is sourced and Nav2 is active, with the robot at the start. The tool's state is
published on `tool` as a std_msgs/Bool.
Exit codes: 0 done, 1 no plan or Nav2 gave up, 2 bad flags, 130 interrupted.
"""

from __future__ import annotations

import argparse
import math
import sys

import gridwalk
import rclpy
from gridwalk.nav2 import Interrupted, Sender, Trip
from nav_msgs.msg import OccupancyGrid
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile
from rclpy.signals import SignalHandlerOptions
from rclpy.utilities import remove_ros_args

# The map server sends its map once, and keeps it for those who come later.
LATCHED = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)


def site_of(grid: OccupancyGrid) -> gridwalk.Site:
    corner, turn = grid.info.origin.position, grid.info.origin.orientation
    origin = corner.x, corner.y, 2 * math.atan2(turn.z, turn.w)
    return gridwalk.Site.from_occupancy(grid.data, grid.info.resolution, origin, width=grid.info.width)


def wait_for_map(node: Node) -> OccupancyGrid:
    grids: list[OccupancyGrid] = []
    subscription = node.create_subscription(OccupancyGrid, "map", grids.append, LATCHED)
    while not grids:
        rclpy.spin_once(node, timeout_sec=0.1)
    node.destroy_subscription(subscription)
    return grids[-1]


def run(node: Node, settings: gridwalk.CoverSettings) -> int:
    log = node.get_logger()
    try:
        log.info("waiting for the map")
        plan = gridwalk.cover(site_of(wait_for_map(node)), **settings)
        log.info(str(plan))
        (trip,) = Trip.all_of(plan)
        Sender(node, tool_topic="tool").drive(trip)
    except (Interrupted, KeyboardInterrupt):
        return 130
    except gridwalk.Error as error:
        log.error(str(error))
        return 1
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
    code = run(rclpy.create_node("gridwalk_cover"), settings)
    rclpy.shutdown()
    return code


if __name__ == "__main__":
    sys.exit(main())
