"""The pieces of a trip, and the parameters that they were cut for."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING

import yaml

from .._errors import BadInput

if TYPE_CHECKING:
    from .._plan import Plan

HEAD = re.compile(r"# gridwalk (.+): piece (\d+) of (\d+), tool (on|off)\s")
WAIT = re.compile(r"^\s*# wait (\d+(?:\.\d+)?) s here", re.MULTILINE)
SPIN = re.compile(r"^# turn on the spot, looking (\d+\.\d+) s ahead", re.MULTILINE)
PART_OF_NAME = re.compile(r"(-robot\d+)?(-trip\d+)?-piece\d+$")
FAULTS = (OSError, ValueError, LookupError, TypeError, AttributeError, yaml.YAMLError)

Value = bool | float | str
Parameters = Mapping[str, Mapping[str, Value]]
"""By plugin, then by name."""


@dataclass(frozen=True)
class Piece:
    """One goal for FollowPath."""

    trip: str
    number: int
    total: int
    tool_on: bool
    reverses: bool
    wait: float
    """The seconds before it, in a fleet that keeps apart."""
    spin_horizon: float | None
    """For a turn on the spot, the seconds that the controller looks ahead for collisions."""
    poses: list[tuple[float, float, float, float]]
    """x and y, then z and w of the quaternion."""

    def __str__(self) -> str:
        what = "a turn on the spot" if self.spin_horizon else f"{len(self.poses)} poses"
        wait = f", after a wait of {self.wait:g} s" if self.wait else ""
        return f"piece {self.number} of {self.total}: {what}, tool {'on' if self.tool_on else 'off'}{wait}"


@dataclass(frozen=True)
class Trip:
    """All the pieces of one trip, in order."""

    pieces: list[Piece]
    parameters: Parameters | None
    """For `controller_server`. With `None`, the controller is left as it is."""

    @staticmethod
    def all_of(plan: Plan) -> list[Trip]:
        """The trips of a plan, robot by robot."""
        pieces = (_piece(text.decode()) for text in plan.render("pieces").values())
        parameters = _parameters(plan.parameters("pieces"))
        return [Trip(list(own), parameters) for _, own in groupby(pieces, lambda piece: piece.trip)]

    @staticmethod
    def read(files: Iterable[str | Path], *, with_parameters: bool = True) -> Trip:
        """From the files of `-o pieces:NAME.yaml`, and the `NAME-nav2.yaml` beside them.

        All are read at once, so that a bad file cannot strand the robot half-way.
        """
        paths, pieces = list(map(Path, files)), []
        for path in paths:
            try:
                pieces.append(_piece(path.read_text(encoding="utf-8-sig")))
            except FAULTS as cause:
                raise BadInput(f"{path}: cannot read a piece from it: {cause}") from cause
        if len({(piece.trip, piece.total) for piece in pieces}) != 1:
            raise BadInput("give the pieces of one trip, of one robot and of one plan")
        pieces.sort(key=lambda piece: piece.number)
        total = pieces[0].total
        if len(pieces) != total or any(piece.number != n for n, piece in enumerate(pieces, 1)):
            raise BadInput(f"give each of the trip's {total} pieces once; --first skips driven ones")
        if not with_parameters:
            return Trip(pieces, None)
        beside = paths[0].with_name(PART_OF_NAME.sub("", paths[0].stem) + "-nav2.yaml")
        try:
            return Trip(pieces, _parameters(beside.read_text(encoding="utf-8-sig")))
        except FAULTS as cause:
            way_out = "export the pieces again, or give --own-parameters"
            raise BadInput(f"{beside}: cannot read the parameters: {cause}; {way_out}") from cause


def _piece(text: str) -> Piece:
    head = HEAD.match(text)
    if not head:
        raise ValueError("it has no piece's first line; write pieces with `-o pieces:route.yaml`")
    poses = [entry["pose"] for entry in yaml.safe_load(text)["poses"]]
    pairs = [(pose["position"], pose["orientation"]) for pose in poses]
    numbers = [(float(at["x"]), float(at["y"]), float(q["z"]), float(q["w"])) for at, q in pairs]
    if not numbers:
        raise ValueError("it has no pose")
    spin = SPIN.search(text)
    return Piece(
        trip=head[1],
        number=int(head[2]),
        total=int(head[3]),
        tool_on=head[4] == "on",
        reverses=", reversing" in text,
        wait=sum(map(float, WAIT.findall(text))),
        spin_horizon=float(spin[1]) if spin else None,
        poses=numbers,
    )


def _parameters(text: str) -> Parameters:
    plugins = yaml.safe_load(text)["controller_server"]["ros__parameters"]
    # ROS refuses a whole number for a parameter that is a double.
    return {
        plugin: {name: float(it) if type(it) is int else it for name, it in plugins[plugin].items()}
        for plugin in ("FollowPath", "general_goal_checker", "progress_checker")
    }
