"""The keywords' types, for type checkers and editors. A test holds them to the library's table."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias, TypedDict

if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping, Sequence
    from datetime import timedelta
    from os import PathLike

    from numpy.typing import NDArray

    from ._plan import Plan
    from ._values import Track

    class HasGeoInterface(Protocol):
        @property
        def __geo_interface__(self) -> Mapping[str, Any]: ...

    class HasEpsgCode(Protocol):
        def to_epsg(self) -> int | None: ...

    File: TypeAlias = str | PathLike[str]
    Shape: TypeAlias = HasGeoInterface | Mapping[str, Any]
    Crs: TypeAlias = str | int | HasEpsgCode
    Place: TypeAlias = str | Sequence[float] | NDArray[Any] | Shape
    Places: TypeAlias = Place | Iterable[Place]
    Cells: TypeAlias = Place | tuple[Place, Place]
    Area: TypeAlias = Cells | File
    Areas: TypeAlias = Area | Iterable[Area]
    Shapes: TypeAlias = Shape | Iterable[Place] | Iterable[Iterable[Place]]
    Time: TypeAlias = float | str | timedelta
    Work: TypeAlias = Plan | Track | File


class ReadSettings(TypedDict, total=False):
    """The keywords of `read`."""

    crs: Crs | None
    resolution: float | None
    min_wall: float | None
    unknown: Literal["free", "forbidden"] | None
    ignore_yaw: bool | None
    area: Places | None


class OutputSettings(TypedDict, total=False):
    """The keywords of `Plan.save`, `Plan.render` and `check`."""

    datum: Place | None
    tool_relay: int | None
    tool_servo: int | None
    servo_off: int | None
    servo_on: int | None
    mission_speed: bool | None
    mission_hold: int | None
    mission_items: int | None
    mission_fence: bool | None
    altitude: float | None
    photo_every: float | None


class ShowSettings(ReadSettings, total=False):
    """The keywords of `show`."""

    scale: int | None
    zone: Areas | None
    rooms: bool | None


class _JobSettings(TypedDict, total=False):
    effort: Literal["fast", "normal", "best"] | None
    seed: int | None
    threads: int | None
    time_limit: Time | None
    scale: int | None


class _RouteSettings(_JobSettings, total=False):
    turn_cost: float | None
    keepout: Areas | None
    zone: Areas | None
    done: Work | Iterable[Work] | None


class _MachineSettings(TypedDict, total=False):
    machine: File | None
    tool_width: float | None
    robot_radius: float | None
    footprint: Places | None
    tool_offset: Place | None
    tool_shape: Literal["round", "bar"] | None
    clearance: float | None
    overhang: float | None
    dock_radius: float | None
    overlap: float | str | None
    speed: float | None
    acceleration: float | None
    turn_time: float | None
    turn_radius: float | None
    work_radius: float | None
    reverse: bool | None


class ReportSettings(_MachineSettings, ReadSettings, total=False):
    """The keywords of `report`."""

    keepout: Areas | None
    zone: Areas | None
    rooms: bool | None


class CoverSettings(_RouteSettings, _MachineSettings, ReadSettings, OutputSettings, total=False):
    """The keywords of `cover`."""

    start: Places | None
    heading: float | Iterable[float] | None
    dock: Places | None
    end: Places | None
    open: bool | None
    battery: Time | None
    battery_left: Time | Iterable[Time] | None
    reserve: float | str | None
    tank: str | None
    trips: int | None
    apart: bool | None
    untimed: bool | None
    pattern: Literal["stripes", "rings", "fastest", "edges"] | None
    sweep: float | str | None
    edge_laps: int | None
    corners: Literal["square", "round"] | None
    laps: Literal["first", "last"] | None
    edge_side: Literal["left", "right"] | None
    angle: float | Iterable[float] | None
    along: Places | str | None
    vary: int | None
    transit_clearance: float | None
    terrain: File | None
    max_slope: float | None
    camera: Place | str | None
    front_overlap: float | str | None
    rooms: bool | None
    resume: Plan | File | None


class _VisitCount(TypedDict):
    cells: int


class VisitSettings(_VisitCount, _RouteSettings, total=False):
    """The keywords of `visit`."""

    start: Place | None
    max_moves: int | None
    return_: bool | None


class BlockSettings(_JobSettings, total=False):
    """The keywords of `block`."""

    from_: Cells | Iterable[Cells] | None
    to: Cells | Iterable[Cells] | None
    monotone: bool | None
    spaced: bool | None
