"""Send the pieces of one trip to Nav2's FollowPath action, in turn.

    gridwalk cover map.yaml --tool-width 0.3 -o pieces:route.yaml
    gridwalk-nav2 route-piece*.yaml

Run it where ROS 2 is sourced and Nav2 is active, with the robot at the route's start.
Exit codes: 0 done, 1 Nav2 gave up, 2 bad input, 130 interrupted.
"""

from __future__ import annotations

import argparse
import sys

from .._errors import BadInput
from . import Interrupted, Sender, Stopped, Trip


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "gridwalk-nav2", description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("files", nargs="+", metavar="FILE", help="all the pieces of one trip")
    add("--first", type=int, default=1, metavar="N", help="begin with this piece")
    add("--tool-topic", metavar="NAME", help="publish the tool's state as std_msgs/Bool")
    add("--namespace", default="", help="the robot's ROS namespace")
    add("--controller", default="FollowPath", metavar="NAME", help="default: %(default)s")
    add("--goal-checker", default="general_goal_checker", metavar="NAME", help="default: %(default)s")
    add("--own-parameters", action="store_true", help="leave the controller's parameters as they are")
    add("--dry-run", action="store_true", help="list the pieces; needs no ROS")
    return parser


def _drive(trip: Trip, options: argparse.Namespace) -> int:
    import rclpy
    from rclpy.signals import SignalHandlerOptions

    rclpy.init(args=[], signal_handler_options=SignalHandlerOptions.NO)
    try:
        sender = Sender(
            rclpy.create_node("gridwalk_sender", namespace=options.namespace),
            tool_topic=options.tool_topic,
            controller=options.controller,
            goal_checker=options.goal_checker,
        )
        print("waiting for Nav2's controller server", flush=True)
        sender.drive(trip, first=options.first, progress=lambda piece: print(piece, flush=True))
    except Stopped as stop:
        print(f"piece {stop.piece}: {stop}; go on with --first {stop.piece}", file=sys.stderr)
        return 130 if isinstance(stop, Interrupted) else 1
    finally:
        rclpy.shutdown()
    return 0


def main() -> int:
    """Runs the command line, and returns its exit code."""
    parser = _parser()
    options = parser.parse_args()
    try:
        trip = Trip.read(options.files, with_parameters=not options.own_parameters)
        if options.dry_run:
            print("\n".join(str(piece) for piece in trip.pieces if piece.number >= options.first))
            return 0
        return _drive(trip, options)
    except BadInput as fault:
        parser.error(str(fault))
    except ImportError as cause:
        parser.error(f"{cause}; source ROS 2 with Nav2, or use --dry-run")
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    sys.exit(main())
