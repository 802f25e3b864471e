"""Sends the pieces of a trip in turn, and minds the tool and the controller's parameters."""

from __future__ import annotations

import math
import signal
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from .._errors import BadInput, Error

if TYPE_CHECKING:
    from rclpy.node import Node

    from ._pieces import Piece, Trip, Value

STILL = 0.5
"""The seconds without feedback after which Nav2 is not driving. Two pieces follow closer than that."""
SILENT = 10.0
"""The seconds without feedback after which a piece is given up."""


class Stopped(Error):  # noqa: N818
    """The trip was not driven to its end. The tool is off, and the goal is cancelled."""

    piece: int
    """The number of the piece to go on with."""


class Interrupted(Stopped):
    """By Ctrl-C, a signal to end, or `Sender.stop`."""


class Sender:
    """Drives trips from `node`, which nothing else may spin meanwhile.

    Start ROS with `SignalHandlerOptions.NO`, or Ctrl-C closes the connection before the robot stops.
    """

    def __init__(
        self,
        node: Node,
        *,
        tool_topic: str | None = None,
        controller: str = "FollowPath",
        goal_checker: str = "general_goal_checker",
    ) -> None:
        from ._ros import Connection

        self._ros = Connection(node, tool_topic, self._mind_tool)
        self._controller, self._goal_checker = controller, goal_checker
        self._is_stopping = False
        self._tool_on: bool | None = None
        self._heard = -math.inf
        self._before: dict[str, Value] = {}
        self._now: dict[str, Value] = {}

    def stop(self) -> None:
        """Makes `drive` cancel and raise `Interrupted`. Any thread may call it."""
        self._is_stopping = True

    def drive(self, trip: Trip, *, first: int = 1, progress: Callable[[Piece], object] | None = None) -> None:
        """Sets the controller's parameters, drives from piece `first` on, and puts them back.

        Raises `BadInput` if the controller cannot take them, and `Stopped` if the trip is cut short.
        """
        if not 1 <= first <= len(trip.pieces):
            raise BadInput(f"the first piece must be from 1 to {len(trip.pieces)}")
        self._is_stopping, self._before = False, {}
        piece = trip.pieces[first - 1]
        with _stopped_by_signals(self.stop):
            try:
                self._switch_tool(on=False)
                self._wait_until(self._ros.is_ready)
                if trip.parameters:
                    self._read_parameters(self._named(trip, piece))
                for piece in trip.pieces[first - 1 :]:
                    if progress:
                        progress(piece)
                    self._prepare(trip, piece)
                    self._follow(piece)
            except (Stopped, TimeoutError) as cause:
                stop = cause if isinstance(cause, Stopped) else Stopped("Nav2 does not answer")
                stop.piece = piece.number
                raise stop from None
            finally:
                self._leave()

    def _named(self, trip: Trip, piece: Piece) -> dict[str, Value]:
        """The parameters for `piece`, by their names in this controller server."""
        if not (parameters := trip.parameters):
            return {}
        follower, checker = dict(parameters["FollowPath"]), dict(parameters["general_goal_checker"])
        if piece.spin_horizon:
            follower["max_allowed_time_to_collision_up_to_carrot"] = piece.spin_horizon
        elif piece.reverses or trip.pieces[0].spin_horizon:
            # A long body turns in pieces of their own, and no robot turns while it may back up.
            checker["yaw_goal_tolerance"] = math.pi
        # Humble cannot both turn on the spot and back up.
        if follower.get("use_rotate_to_heading"):
            follower |= {"use_rotate_to_heading": not piece.reverses, "allow_reversing": piece.reverses}
        plugins = (
            (self._controller, follower),
            (self._goal_checker, checker),
            ("progress_checker", parameters["progress_checker"]),
        )
        return {f"{plugin}.{name}": value for plugin, own in plugins for name, value in own.items()}

    def _read_parameters(self, wanted: Mapping[str, Value]) -> None:
        found = self._ros.parameters(wanted)
        for plugin, needed in (self._controller, "lookahead_dist"), (self._goal_checker, "xy_goal_tolerance"):
            if f"{plugin}.{needed}" not in found:
                kind = wanted[f"{plugin}.plugin"]
                raise BadInput(
                    f"Nav2's controller server has no {kind} called {plugin}; start it with the "
                    "parameters beside the pieces, or name your --controller and --goal-checker"
                )
        self._before = {name: value for name, value in found.items() if not name.endswith(".plugin")}
        self._now = dict(self._before)

    def _set_parameters(self, wanted: Mapping[str, Value]) -> None:
        changes = {name: it for name, it in wanted.items() if self._now.get(name, it) != it}
        if not changes:
            return
        # What is switched off goes first, since some switches exclude each other.
        changes = dict(sorted(changes.items(), key=lambda change: change[1] is not False))
        self._now |= changes
        for name, reason in self._ros.set_parameters(changes).items():
            raise BadInput(f"Nav2 refuses {changes[name]} for {name}: {reason}")

    def _prepare(self, trip: Trip, piece: Piece) -> None:
        if piece.wait or not piece.tool_on:
            self._switch_tool(on=False)
        self._set_parameters(self._named(trip, piece))
        end = time.monotonic() + piece.wait
        self._wait_until(lambda: time.monotonic() >= end)

    def _follow(self, piece: Piece) -> None:
        sent = time.monotonic()

        def hear() -> None:
            self._heard = time.monotonic()
            self._switch_tool(on=piece.tool_on and is_under_way and not self._is_stopping)

        is_under_way = True
        goal = self._ros.send(piece, (self._controller, self._goal_checker), hear)
        if goal is None:
            raise Stopped("Nav2 rejects it")
        try:
            self._wait_until(lambda: goal.has_ended() or time.monotonic() > max(sent, self._heard) + SILENT)
        finally:
            is_under_way = False
            if not goal.has_ended():
                self._switch_tool(on=False)
                goal.cancel()
        if not goal.has_ended() or not goal.has_succeeded():
            raise Stopped("Nav2 did not finish it")

    def _wait_until(self, is_done: Callable[[], bool]) -> None:
        while not self._is_stopping:
            if is_done():
                return
            self._ros.spin()
        raise Interrupted("interrupted")

    def _mind_tool(self) -> None:
        if self._is_stopping or time.monotonic() > self._heard + STILL:
            self._switch_tool(on=False)

    def _switch_tool(self, *, on: bool) -> None:
        if on != self._tool_on:
            self._tool_on = on
            self._ros.switch_tool(on=on)

    def _leave(self) -> None:
        self._switch_tool(on=False)
        with suppress(TimeoutError, BadInput):
            self._set_parameters(self._before)
        # The last messages have to leave before the node does.
        end = time.monotonic() + STILL
        while time.monotonic() < end:
            self._ros.spin()


@contextmanager
def _stopped_by_signals(stop: Callable[[], None]) -> Iterator[None]:
    """A `KeyboardInterrupt` could strike between sending a goal and learning how to cancel it."""
    is_main = threading.current_thread() is threading.main_thread()
    kinds = [getattr(signal, name, None) for name in ("SIGINT", "SIGTERM", "SIGHUP") if is_main]
    before = {kind: signal.signal(kind, lambda *_: stop()) for kind in kinds if kind}
    try:
        yield
    finally:
        for kind, handler in before.items():
            signal.signal(kind, handler)
