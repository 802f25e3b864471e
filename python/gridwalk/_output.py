"""Pictures and exports, of a map or a plan."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING

from . import _native
from ._errors import bad, warn
from ._settings import OUTPUT, admit, give

if TYPE_CHECKING:
    from ._keywords import File


@dataclass(frozen=True)
class Report:
    """What is to be written."""

    map: _native.Map
    title: str
    inputs: tuple[Path, ...]
    """The files that no output may replace."""
    plan: _native.Plan | _native.Drive | None = None
    defaults: Mapping[str, str] = field(default_factory=dict)
    """The keywords for outputs that the job was given."""

    def save(self, path: File, format: str | None, keywords: Mapping[str, object]) -> list[Path]:
        output = self._output(format, path, admit("save", OUTPUT, keywords))
        paths, stale = output.save(path, self.inputs)
        warn([("Stale", stale, [])] if stale else [])
        return paths

    def render(self, format: str, keywords: Mapping[str, object]) -> dict[str, bytes]:
        output = self._output(format, "", admit("render", OUTPUT, keywords))
        return dict(output.files("route" if self.plan else "map"))

    def parameters(self, format: str, keywords: Mapping[str, object]) -> str:
        text = self._output(format, "", admit("parameters", OUTPUT, keywords)).parameters()
        if text is None:
            raise bad("format", f"{format} has no parameters; give pieces, waypoints or plan")
        return text

    def svg(self) -> str:
        (picture,) = self.render("svg", {}).values()
        return picture.decode()

    def summary(self) -> str:
        return _native.Output.summary(self.map, self.plan).rstrip("\n")

    def _output(self, format: str | None, path: File, keywords: Mapping[str, object]) -> _native.Output:
        settings = _native.Settings("check", self.title)
        give(settings, OUTPUT, {**self.defaults, **keywords})
        output = _native.Output(self.map, self.plan, settings, self.title, format, path)
        for keyword in settings.given():
            if keyword in keywords and OUTPUT[keyword].for_missions and not output.is_mission():
                raise bad(keyword, "it is for a mission; write a .waypoints or a .plan file")
        warn(output.warnings())
        return output
