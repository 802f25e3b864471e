"""Drives a plan through Nav2's FollowPath action. Only a `Sender` needs ROS 2."""

from ._pieces import Piece, Trip
from ._sender import Interrupted, Sender, Stopped

__all__ = ["Interrupted", "Piece", "Sender", "Stopped", "Trip"]
