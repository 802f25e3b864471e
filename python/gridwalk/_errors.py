"""Exceptions and warnings."""

from __future__ import annotations

import inspect
import warnings
from collections.abc import Iterable
from pathlib import Path

Notice = tuple[str, str, list[str]]


class Error(Exception):
    """The base of gridwalk's exceptions. Its text gives the cause and the way out.

    `keyword`, `file` and `line` say where the fault is, and are None where that is not known.
    """

    def __init__(
        self, message: str, keyword: str | None = None, file: Path | None = None, line: int | None = None
    ) -> None:
        super().__init__(message)
        self.keyword, self.file, self.line = keyword, file, line


class BadInput(Error, ValueError):  # noqa: N818
    """A file, an array, a shape or a setting is malformed, or past a limit."""


class Impossible(Error):  # noqa: N818
    """The job is proved to have no plan."""


class Undecided(Error):  # noqa: N818
    """The search found neither a plan nor a proof that there is none. Try more effort."""


class Rejected(Error):  # noqa: N818
    """A stored plan fails its check."""


class Unwritten(Error, OSError):  # noqa: N818
    """An output could not be written."""


class Bug(Error):  # noqa: N818
    """gridwalk's own plan failed its check, or its own code did."""


class GridwalkWarning(UserWarning):
    """Something was assumed, repaired, ignored or left out.

    `kind` is one of Assumed, Repaired, Ignored, LeftOut, NothingToDo, NearEdge, Stale and Export;
    later releases may add more. `keywords` are those that its text names.
    """

    def __init__(self, message: str, kind: str = "", keywords: Iterable[str] = ()) -> None:
        super().__init__(message)
        self.kind, self.keywords = kind, tuple(keywords)


def bad(keyword: str, fault: str) -> BadInput:
    return BadInput(f"{keyword}: {fault}", keyword)


def warn(notices: Iterable[Notice]) -> tuple[GridwalkWarning, ...]:
    """Issues each warning at the first line outside this package, and returns them all."""
    level, frame = 1, inspect.currentframe()
    while frame and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    issued = tuple(GridwalkWarning(message, kind, keywords) for kind, message, keywords in notices)
    for warning in issued:
        warnings.warn(warning, stacklevel=level)
    return issued
