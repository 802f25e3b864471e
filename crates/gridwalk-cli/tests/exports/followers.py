"""Small robots that drive the exports as their controllers would, each by the parameters that it is given."""

import math
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

from jobs import Point

TICK = 0.05
ACCELERATION = 1.0

Pose = tuple[float, float, float]


def angle_to(heading: float, wanted: float) -> float:
    return math.remainder(wanted - heading, math.tau)


@dataclass
class Robot:
    """Has two driven wheels, and logs its pose and its tool at every tick."""

    x: float
    y: float
    heading: float
    speed: float = 0.0
    tool_on: bool = False
    log: list[tuple[Pose, bool]] = field(default_factory=list)

    def distance(self, point: Point) -> float:
        return math.dist(point, (self.x, self.y))

    def bearing(self, point: Point) -> float:
        return angle_to(self.heading, math.atan2(point[1] - self.y, point[0] - self.x))

    def tick(self, speed: float, turn_rate: float) -> None:
        self.speed += max(-ACCELERATION * TICK, min(ACCELERATION * TICK, speed - self.speed))
        self.heading += turn_rate * TICK
        self.x += self.speed * TICK * math.cos(self.heading)
        self.y += self.speed * TICK * math.sin(self.heading)
        self.log.append(((self.x, self.y, self.heading), self.tool_on))
        assert len(self.log) < 100_000, "it does not arrive"

    def halt(self) -> None:
        while self.speed:
            self.tick(0, 0)

    def spin(self, heading: float, rate: float, tolerance: float) -> None:
        self.halt()
        while abs(angle := angle_to(self.heading, heading)) > tolerance:
            self.tick(0, math.copysign(min(rate, abs(angle) / TICK), angle))

    def pursue(self, poses: list[Pose], server: dict[str, Any]) -> None:
        """Steers for the first pose beyond the lookahead, and turns to the last one's heading."""
        follower, checker = server["FollowPath"], server["general_goal_checker"]
        ahead, goal = [pose[:2] for pose in poses], poses[-1]
        while (left := self.distance(goal[:2])) > checker["xy_goal_tolerance"] or len(ahead) > 20:
            while len(ahead) > 1 and self.distance(ahead[0]) < follower["lookahead_dist"]:
                ahead.pop(0)
            bearing = self.bearing(ahead[0])
            if abs(bearing) > follower["rotate_to_heading_min_angle"]:
                self.tick(0, math.copysign(follower["rotate_to_heading_angular_vel"], bearing))
                continue
            share = min(1, left / follower["approach_velocity_scaling_dist"]) if len(ahead) == 1 else 1
            curvature = 2 * math.sin(bearing) / self.distance(ahead[0])
            self.tick(share * follower["desired_linear_vel"], self.speed * curvature)
        self.spin(goal[2], follower["rotate_to_heading_angular_vel"], checker["yaw_goal_tolerance"])

    def head_for(self, here: Point, there: Point, after: Point | None, parameters: dict[str, float]) -> None:
        """Stops and pivots at a sharp corner. Any other it leaves as soon as it is within the radius."""
        before, beyond = (
            math.atan2(b[1] - a[1], b[0] - a[0]) for a, b in pairwise((here, there, after or here))
        )
        pivots = 0 < parameters["WP_PIVOT_ANGLE"] < math.degrees(abs(angle_to(before, beyond)))
        stops = pivots or after is None
        while (left := self.distance(there)) > (0.02 if stops else parameters["WP_RADIUS"]):
            speed = min(parameters["WP_SPEED"], math.sqrt(ACCELERATION * left) if stops else math.inf)
            # It aims a little way along the line, which brings it back there.
            share = min(1, 1 - (left - 0.3) / math.dist(here, there))
            bearing = self.bearing(
                (here[0] + share * (there[0] - here[0]), here[1] + share * (there[1] - here[1]))
            )
            self.tick(speed * max(0, math.cos(bearing)), max(-2, min(2, 5 * bearing)))
        if pivots and after:
            self.spin(beyond, math.radians(60), 0.05)
