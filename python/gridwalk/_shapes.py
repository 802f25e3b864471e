"""Shapes as GeoJSON, so that the library reads them by the rules of a file."""

from __future__ import annotations

import json
import numbers
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, TypeVar

from . import _native
from ._errors import BadInput, bad

T = TypeVar("T")


def is_shape(value: object) -> bool:
    # `hasattr` on the value itself would build the whole of its GeoJSON.
    return isinstance(value, Mapping) or "__geo_interface__" in dir(value)


def is_point(value: object) -> bool:
    """Whether it is a flat sequence of numbers."""
    return isinstance(value, list | tuple) and bool(value) and all(isinstance(n, numbers.Real) for n in value)


def geojson(shape: object) -> Mapping[str, Any]:
    return shape if isinstance(shape, Mapping) else shape.__geo_interface__  # type: ignore[attr-defined]


def system_name(crs: object) -> str:
    """The text for an EPSG code or a pyproj CRS. Text stays as it is."""
    if hasattr(crs, "to_epsg") and hasattr(crs, "to_wkt"):
        crs = crs.to_epsg() or crs.to_wkt()
    if not isinstance(crs, str | numbers.Integral):
        raise TypeError(f"crs: give a name such as 'EPSG:25832', not {type(crs).__name__}")
    name = str(crs).strip()
    if not name:
        raise bad("crs", "it is empty; give a name such as 'EPSG:25832', or None for metres")
    code = name.upper().removeprefix("EPSG:")
    return f"EPSG:{code}" if code.isdigit() else name


class Drawing:
    """Features that are gathered from shapes, and the coordinate system that they share."""

    def __init__(self, crs: object = None) -> None:
        self.system = None if crs is None else system_name(crs)
        self.features: list[dict[str, Any]] = []
        self._keywords: dict[str, None] = {}

    def add(self, keyword: str, shapes: object, role: str | None = None) -> None:
        """Adds a shape, an outline as a sequence of corners, or several of those."""
        self._keywords[keyword] = None
        if is_shape(shapes):
            content = geojson(shapes)
            self._adopt(keyword, getattr(shapes, "crs", None) or _named_in(content))
            self.features.extend(_features(keyword, content, role))
            return
        if isinstance(shapes, str | bytes) or not isinstance(shapes, Iterable):
            kind = type(shapes).__name__
            raise TypeError(f"{keyword}: give shapes with a __geo_interface__, or corners, not {kind}")
        parts = [part.tolist() if hasattr(part, "tolist") and not is_shape(part) else part for part in shapes]
        if parts and all(map(is_point, parts)):
            parts = [{"type": "Polygon", "coordinates": [[*parts, parts[0]]]}]
        for part in parts:
            self.add(keyword, part, role)

    def _adopt(self, keyword: str, crs: object) -> None:
        name = self.system if crs is None else system_name(crs)
        if self.system not in (None, name):
            raise bad(keyword, f"its coordinate system is not {self.system}; convert all to one with to_crs")
        self.system = name

    def read(self, reader: Callable[[_native.Source], T], *, in_metres: bool) -> T:
        """Hands the drawing to `reader`. An error names its keywords, since there is no file."""
        name = " or ".join(self._keywords)
        keyword = name if name in self._keywords else None
        collection = {"type": "FeatureCollection", "crs": self.system, "features": self.features}
        try:
            data = json.dumps(collection, allow_nan=False, default=_listed).encode()
        except ValueError:
            raise BadInput(f"{name}: a coordinate is not a finite number; mend it", keyword) from None
        try:
            return reader(_native.Source(name, data, in_metres))
        except BadInput as error:
            fault = str(error).removeprefix(f"{name}: ").removeprefix("line 1: ")
            raise BadInput(f"{name}: {fault.replace('the file', 'the drawing')}", keyword) from None


def _named_in(content: Mapping[str, Any]) -> str | None:
    """The system that GeoJSON of before RFC 7946 names."""
    crs = content.get("crs")
    name = crs.get("properties", {}).get("name") if isinstance(crs, Mapping) else crs
    if crs and not isinstance(name, str):
        raise bad("crs", "the shape's own has no name; drop it from the shape, and give it as crs")
    return name and str(name).replace("urn:ogc:def:crs:EPSG::", "EPSG:")


def _features(keyword: str, content: Mapping[str, Any], role: str | None) -> Iterator[dict[str, Any]]:
    if "type" not in content:
        raise bad(keyword, "the mapping has no type; give a GeoJSON geometry, Feature or FeatureCollection")
    if content["type"] == "FeatureCollection":
        for feature in content.get("features") or ():
            if not is_shape(feature):
                raise bad(keyword, f"a feature is {type(feature).__name__}; give a GeoJSON Feature")
            yield from _features(keyword, geojson(feature), role)
        return
    feature = content if content["type"] == "Feature" else {"geometry": content}
    given = feature.get("properties") or {}
    properties = {str(key): str(value) for key, value in given.items() if value is not None}
    if role:
        # In capitals, it stands beside a `role` of the feature's own. The stricter one wins.
        properties["ROLE"] = role
    yield {"type": "Feature", "properties": properties, "geometry": feature.get("geometry")}


def _listed(value: object) -> object:
    """What `json` cannot write by itself."""
    if is_shape(value):
        return dict(geojson(value))
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"a shape holds a {type(value).__name__}; give numbers as its coordinates")
