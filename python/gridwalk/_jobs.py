"""The jobs. Each lets other threads run, and ends at once on Ctrl-C."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, BinaryIO

from ._maps import Grid, Site, prepare
from ._plan import Plan
from ._settings import BLOCK, COVER, OUTPUT, VISIT, Table, admit, takes

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._keywords import BlockSettings, CoverSettings, File, OutputSettings, VisitSettings

Progress = Callable[[float], object]
Stop = Callable[[], object]


@takes(COVER)
def cover(
    map: Site | Grid | File | BinaryIO,
    *,
    progress: Progress | None = None,
    stop: Stop | None = None,
    **settings: Unpack[CoverSettings],
) -> Plan:
    """Plans routes over all the work ground of a map or a map's file. A site needs `tool_width`.

    `progress` hears the share done, which rises from 0 to 1. Once `stop` returns true, the job
    returns its best plan so far. Both are called on the caller's thread, and what they raise comes
    out of this call.

    Raises `BadInput`, `Impossible` or `Undecided`.
    """
    return _plan("cover", COVER, map, settings, progress, stop)


@takes(VISIT)
def visit(
    map: Site | Grid | File | BinaryIO,
    *,
    progress: Progress | None = None,
    stop: Stop | None = None,
    **settings: Unpack[VisitSettings],
) -> Plan:
    """Plans a walk over an exact number of `cells` of a grid. Callbacks and errors are those of `cover`."""
    return _plan("visit", VISIT, map, settings, progress, stop)


@takes(BLOCK)
def block(
    map: Site | Grid | File | BinaryIO,
    *,
    progress: Progress | None = None,
    stop: Stop | None = None,
    **settings: Unpack[BlockSettings],
) -> Plan:
    """Finds the fewest blocks that part two sides of a grid. Callbacks and errors are those of `cover`."""
    return _plan("block", BLOCK, map, settings, progress, stop)


@takes(OUTPUT)
def check(map: Site | Grid | File | BinaryIO, plan: Plan | File, **settings: Unpack[OutputSettings]) -> Plan:
    """Replays a plan, edited or not, and returns it with its map and with its figures counted afresh.

    A map's file is read as the plan says. The keywords hold for the result's outputs.

    Raises `Rejected`, which names the plan's first fault, or `BadInput`.
    """
    keywords = admit("check", OUTPUT, settings)
    stored = plan if isinstance(plan, Plan) else Plan.load(plan)
    # A job that resumes a plan reads its map in just that way.
    map, given = prepare("cover", COVER, map, {**stored._outputs, **keywords, "resume": stored})
    return Plan._checked(stored._plan.check(map._map), map, given)


def _plan(
    task: str,
    table: Table,
    map: object,
    keywords: Mapping[str, object],
    progress: Progress | None,
    stop: Stop | None,
) -> Plan:
    for name, callback in ("progress", progress), ("stop", stop):
        if callback is not None and not callable(callback):
            raise TypeError(f"{name} cannot be {type(callback).__name__}; give a function")
    reported = -1.0

    def report(share: float) -> None:
        nonlocal reported
        if progress is not None and share > reported:
            reported = share
            progress(share)

    def poll(share: float) -> object:
        report(share)
        return stop is not None and stop()

    ground, settings = prepare(task, table, map, admit(task, table, keywords))
    plan = settings.run(ground._map, poll)
    report(1.0)
    return Plan._checked(plan, ground, settings)
