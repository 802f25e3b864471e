"""Keywords: their types, their errors and their warnings."""

import inspect
import json
import math
import pickle
import re
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import geopandas
import gridwalk
import numpy as np
import pytest
import shapely
from gridwalk import BadInput, Grid, Site, _settings

BOARD = Grid.board(4, 4)
ROOM = Site(shapely.box(0, 0, 3, 3))
IN_DEGREES = geopandas.GeoSeries([shapely.box(1, 1, 2, 2)], crs=4326)


@pytest.mark.parametrize(
    ("function", "types", "table"),
    [
        (gridwalk.cover, gridwalk.CoverSettings, _settings.COVER),
        (gridwalk.visit, gridwalk.VisitSettings, _settings.VISIT),
        (gridwalk.block, gridwalk.BlockSettings, _settings.BLOCK),
        (gridwalk.check, gridwalk.OutputSettings, _settings.OUTPUT),
        (gridwalk.read, gridwalk.ReadSettings, _settings.READ),
        (gridwalk.show, gridwalk.ShowSettings, _settings.SHOW),
        (gridwalk.report, gridwalk.ReportSettings, _settings.REPORT),
    ],
)
def test_the_types_are_the_librarys_table(
    function: Callable[..., object], types: type, table: _settings.Table
) -> None:
    assert types.__annotations__.keys() == table.keys()
    assert types.__required_keys__ == {keyword for keyword, row in table.items() if row.required}
    for keyword, row in table.items():
        annotation = types.__annotations__[keyword].__forward_arg__
        assert re.findall(r"'(.+?)'", annotation) == row.choices, keyword
        assert annotation.startswith("bool") == (row.kind == "Switch"), keyword
        assert not row.repeats or re.search("Iterable|Places|Areas", annotation), keyword
        assert keyword in inspect.signature(function).parameters
        assert f"\n    {keyword}" in (function.__doc__ or "")


def test_a_type_checker_sees_the_keywords() -> None:
    Path("user.py").write_text(
        "import gridwalk\n"
        "plan = gridwalk.cover(gridwalk.read('a.yaml'), tool_width=0.3, keepout=[(0, 0, 1, 1)])\n"
        "seconds: float = plan.summary.time_s + plan.routes[0].legs[0].points[0, 0]\n"
        "gridwalk.cover('a.yaml', tool_widht=0.3)\n"
        "gridwalk.cover('a.yaml', effort='quick')\n"
        "gridwalk.visit('a.txt')\n"
    )
    said = subprocess.run(
        [sys.executable, "-m", "mypy", "--strict", "user.py"], capture_output=True, text=True, check=False
    )
    assert re.findall(r"user.py:(\d+): error", said.stdout) == ["4", "5", "6"], said.stdout


@pytest.mark.parametrize(
    ("map", "keywords", "kind", "message"),
    [
        (ROOM, {"tool_widht": 1}, TypeError, "'tool_widht'; did you mean 'tool_width'"),
        (ROOM, {}, BadInput, "tool_width"),
        (ROOM, {"tool_width": -1}, BadInput, "^tool_width: "),
        (ROOM, {"tool_width": True}, BadInput, "^tool_width: write a number"),
        (ROOM, {"tool_width": object()}, TypeError, "tool_width cannot be object"),
        (ROOM, {"tool_width": 9}, gridwalk.Impossible, "tool_width"),
        (ROOM, {"tool_width": 1, "turn_cost": 1}, BadInput, "turn_cost is for a map of cells"),
        (ROOM, {"tool_width": 1, "zone": []}, BadInput, "^zone: it is empty"),
        (ROOM, {"tool_width": 1, "zone": np.ones((3, 3), bool)}, BadInput, "^zone: an array"),
        (ROOM, {"tool_width": 1, "resolution": 1}, BadInput, "^resolution: .* give it to read"),
        (ROOM, {"tool_width": 1, "altitude": -1}, BadInput, "^altitude: "),
        (ROOM, {"tool_width": 1, "keepout": IN_DEGREES}, BadInput, "^keepout: it has a coordinate system"),
        (BOARD, {"start": (0.5, 1)}, BadInput, "^start: .* no cell"),
        (BOARD, {"seed": -1}, BadInput, "^seed: write a whole number"),
        (BOARD, {"open": True, "end": (1, 1)}, BadInput, "^open: it cannot stand beside end"),
        (BOARD, {"keepout": shapely.box(0, 0, 1, 1)}, BadInput, "^keepout: a shape"),
        (BOARD, {"keepout": np.ones((2, 2), bool)}, BadInput, "^keepout: the mask has 2x2 cells"),
        (BOARD, {"keepout": np.eye(4, dtype=int)}, BadInput, "^keepout: a mask holds booleans"),
        (BOARD, {"done": [(0, 0), (0, 1)]}, TypeError, "done cannot be .* a Track"),
        (BOARD, {"progress": 1}, TypeError, "progress cannot be int"),
    ],
)
def test_an_error_names_its_keyword(
    map: Grid, keywords: dict[str, Any], kind: type[Exception], message: str
) -> None:
    with pytest.raises(kind, match=message) as caught:
        gridwalk.cover(map, **keywords)
    assert "--" not in str(caught.value)


def test_an_error_says_where_and_pickles() -> None:
    Path("map.txt").write_text("...\n.?.\n")
    with pytest.raises(ValueError, match=r"map\.txt") as in_file:
        gridwalk.read("map.txt")
    with pytest.raises(BadInput) as in_keyword:
        gridwalk.block(BOARD, from_=(9, 9))
    for caught, place in (in_file, (None, Path("map.txt"), 2)), (in_keyword, ("from_", None, None)):
        copy = pickle.loads(pickle.dumps(caught.value))
        assert (type(copy), str(copy)) == (BadInput, str(caught.value))
        assert (copy.keyword, copy.file, copy.line) == place


def test_a_warning_names_its_keyword_and_the_callers_line() -> None:
    with pytest.warns(gridwalk.GridwalkWarning, match="so crs holds only") as heard:
        site = gridwalk.read("examples/lawn.kml", crs=25832)
    assert heard[0].filename == __file__
    (warning,) = pickle.loads(pickle.dumps(site)).warnings
    assert (warning.kind, warning.keywords) == ("Ignored", ("crs",))


ODD = [
    *(0, -1, 1e308, 10**30, math.nan, -math.inf, True, 1j, "", "\0", "1,1:", b"1", Path(), ...),
    *([], [[]], [None], (1,), (1, 2, 3), (math.nan, 1), (1e300, 1e300), [(1, 1)] * 99, [[[1, 2]]], {}, {1}),
    *({"type": "Polygon"}, {"type": "FeatureCollection"}, {"type": "Point", "coordinates": None}),
    *(np.empty((0, 2)), np.ones((2, 2, 2)), np.array(1), shapely.Point(), shapely.Polygon(), BOARD),
]


@pytest.mark.parametrize("keyword", _settings.COVER)
def test_an_odd_value_gives_a_plan_or_a_refusal_that_says_where(keyword: str) -> None:
    vague = []
    for map, job in (BOARD, {}), (ROOM, {"tool_width": 2.5}):
        for value in ODD:
            try:
                gridwalk.cover(map, **{"effort": "fast", **job, keyword: value})
            except (BadInput, TypeError) as error:
                place = getattr(error, "file", None) or getattr(error, "keyword", None)
                if not place and keyword not in str(error):
                    vague.append((value, error))
            except (gridwalk.Impossible, gridwalk.Undecided):
                pass
    assert vague == []


def test_a_footprint_is_pairs_an_array_or_a_polygon() -> None:
    corners = [(0.4, 0.3), (-0.3, 0.3), (-0.3, -0.3), (0.4, -0.3)]
    for footprint in corners, np.array(corners), shapely.Polygon(corners):
        plan = gridwalk.cover(
            ROOM, footprint=footprint, tool_width=0.8, tool_offset=(-0.1, 0), tool_shape="bar", effort="fast"
        )
        job = json.loads(plan.to_json())["job"]
        assert sorted(map(tuple, job["footprint"])) == sorted(corners)
        assert (job["tool_offset"], job["tool_shape"]) == ([-0.1, 0], "bar")


def test_a_machine_file_serves_the_job_and_its_outputs() -> None:
    Path("mower.toml").write_text('tool-width = 2\nspeed = 3\ntool-relay = 4\nunknown = "free"\n')
    with pytest.warns(gridwalk.GridwalkWarning, match="the machine's unknown"):
        plan = gridwalk.cover(ROOM, speed=1, machine=Path("mower.toml"), datum=(9, 52), effort="fast")
    plain = gridwalk.cover(ROOM, tool_width=2, speed=1, effort="fast")
    assert plan == plain
    assert plan.render("waypoints") == plain.render("waypoints", datum=(9, 52), tool_relay=4)
    assert plan.render("csv") == plain.render("csv")
