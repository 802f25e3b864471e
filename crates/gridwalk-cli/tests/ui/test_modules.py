"""The page's pure modules, each function on its own. They run in the browser, as the page has them."""

import base64
import json
from collections.abc import Callable, Iterator
from typing import Any

import pytest
from browsing import LAPTOP, watched
from playwright.sync_api import Browser
from serving import served

Call = Callable[..., Any]
TABLE = "TABLE"


@pytest.fixture(scope="module")
def call(browser: Browser) -> Iterator[Call]:
    """Calls `module.function`. TABLE stands for the table of settings."""
    script = "async ([module, name, values]) => (await import(`/${module}.js`))[name](...values)"
    with served() as server, watched(browser, LAPTOP, server.origin) as page:
        table = server.call("GET", "planner")["settings"]
        page.goto(server.address)
        yield lambda name, *values: page.evaluate(
            script, [*name.split("."), [table if value == TABLE else value for value in values]]
        )


def file(name: str, text: str = "") -> dict[str, str]:
    return {"name": name, "base64": base64.b64encode(text.encode()).decode()}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("22,5", "22.5"), ("-0,5; 7,25", "-0.5; 7.25"), ("1,5h", "1.5h"), ("22,", "22."), ("1,2,3", "1,2,3")],
)
def test_a_decimal_comma_is_a_point(call: Call, typed: str, meant: str) -> None:
    assert call("work/values.withPoints", typed) == meant


@pytest.mark.parametrize(
    ("text", "unit", "value", "bare"),
    [
        ("45", "min", "45min", "2700"),
        ("7", "%", "7%", "0.07"),
        ("1h", "min", "1h", "1h"),
        ("2", "m", "2", "2"),
    ],
)
def test_a_field_counts_in_its_unit(call: Call, text: str, unit: str, value: str, bare: str) -> None:
    assert call("panels/form.valueOf", text, unit) == value
    assert [call("panels/form.textOf", it, unit) for it in (value, bare)] == [text, text]


def test_values_are_stored_and_typed_again(call: Call) -> None:
    values = {"angle": "0; 90", "speed": "1", "reverse": True}
    stored = call("work/values.stored", TABLE, values | {"open": False, "seed": " "})
    assert stored == {"angle": ["0", "90"], "speed": "1", "reverse": True}
    assert call("work/values.typed", TABLE, stored) == values


def test_a_value_displaces_its_rivals(call: Call) -> None:
    values = {"footprint": "[[1,1]]", "angle": "5", "speed": "1"}
    changes = {"robot-radius": "2", "pattern": "rings"}
    assert call("work/values.withValues", TABLE, values, changes) == changes | {"speed": "1"}
    assert call("work/values.withValues", TABLE, values, {"robot-radius": ""}) == values | {
        "robot-radius": ""
    }


def test_a_resumed_plan_is_in_force_but_for_its_trips(call: Call) -> None:
    job = {"tool_width": 2, "robot_radius": 1, "footprint": [[1, 0]], "trips": 1, "angle": 0, "angles": [90]}
    resume = [{"name": "a.json", "files": [file("a.json", json.dumps({"job": job}))]}]
    in_force = call("work/values.inForce", TABLE, {"resume": resume, "tool-width": "", "speed": "3"})
    assert in_force == {
        "tool-width": "2",
        "footprint": "[[1,0]]",
        "angle": "0; 90",
        "speed": "3",
        "resume": resume,
    }


def test_files_are_sorted_into_data_sets(call: Call) -> None:
    names = "mask.png", "a.DBF", "b.dbf", "a.shp", "room.pgm", "own.toml"
    files = [
        *map(file, names),
        file("keepout.yaml", "image: mask.png"),
        file("m.yaml", "image: '../x/Room.pgm'"),
    ]
    sets = call("work/files.dataSets", files)
    assert [[it["name"] for it in one["files"]] for one in sets] == [
        ["b.dbf"],
        ["a.shp", "a.DBF"],
        ["own.toml"],
        ["keepout.yaml", "mask.png"],
        ["m.yaml", "room.pgm"],
    ]
    assert call("work/files.likelyUses", sets[1:]) == ["map", "machine", "keepout", "none"]
    assert call("work/files.likelyUses", [sets[1], {"name": "zone.gridwalk"}]) == ["none", "map"]


@pytest.mark.parametrize(
    ("names", "has_map", "uses"),
    [
        ("walk.gpx own.toml", False, "map machine"),
        ("walk.gpx", True, "drive"),
        ("log.csv lawn.kml bank.tif", False, "drive map terrain"),
    ],
)
def test_a_track_is_the_map_only_if_there_is_no_other(
    call: Call, names: str, has_map: bool, uses: str
) -> None:
    assert call("work/files.likelyUses", [*map(file, names.split())], has_map) == uses.split()


@pytest.mark.parametrize(("name", "safe"), [("-rf *; Höfe", "rf-Höfe.x"), ("$()", "ground.x")])
def test_a_files_name_needs_no_quotes(call: Call, name: str, safe: str) -> None:
    assert call("work/files.fileName", name, "x") == safe


@pytest.mark.parametrize(("index", "order"), [(-3, "bac"), (1, "abc"), (9, "acb")])
def test_an_area_moves_within_its_order(call: Call, index: int, order: str) -> None:
    assert call("work/areas.movedTo", list("abc"), "b", index) == list(order)


def test_figures_stay_on_their_pixels(call: Call) -> None:
    cells = {"units": "cells", "settings": {}, "shown": {"rows": 10}}
    halves = {"units": "cells", "settings": {"scale": "2"}, "shown": {"rows": 20}}
    metres = {"units": "metres", "settings": {"resolution": "0.1"}, "shown": {"rows": None}}
    figures = [{"kind": "exclusion", "rings": [[[2, 1], [3, 6]]], "heading": None}]
    in_metres = call("work/carry.carried", figures, cells, metres)
    assert in_metres[0]["rings"] == [[[0.2, 0.9], [0.4, 0.9], [0.4, 0.3], [0.2, 0.3]]]
    assert call("work/carry.carried", in_metres, metres, cells) == figures
    assert call("work/carry.carried", figures, cells, halves)[0]["rings"] == [[[4, 2], [7, 13]]]


def test_parcels_are_told_apart_by_a_code_and_a_crop(call: Call) -> None:
    keys = "layer", "size", "code", "farm", "crop"
    rows = ("x", "4.03", "1-0", "77", "Poplar"), ("x", "3.29", "1-1", "78", "Hazel nuts")
    parcels = [
        {"number": number, "name": None, "attributes": list(zip(keys, row, strict=True))}
        for number, row in enumerate(rows, 1)
    ]
    assert call("work/parcels.tellingKeys", json.loads(json.dumps(parcels))) == ["code", "crop"]
    for search, numbers in (("NUTS 1-", [2]), ("#1", [1]), ("", [1, 2]), ("oats", [])):
        found = call("work/parcels.matching", json.loads(json.dumps(parcels)), search)
        assert [it["number"] for it in found] == numbers


def test_a_robot_faces_as_its_job_and_its_last_trip_say(call: Call) -> None:
    corners = [[0, 0, 0, 2], [0, 5, 9, 2, 4]]
    trips = [{"robot": 0, "begins": begins, "corners": corners} for begins in (0, 9)]
    first, second = call("viewer/timeline.facedTrips", {"trips": trips, "facings": [3]})
    assert (first["facing"], second["facing"]) == (3, pytest.approx(1.5708, abs=1e-3))
    parked = call("viewer/timeline.stateAt", first, 2, 1)
    assert (parked["pose"]["facing"], parked["note"]) == (3, "waiting")
    assert 1.6 < call("viewer/timeline.stateAt", first, 4.5, 1)["pose"]["facing"] < 2.9


def test_a_parcel_with_no_name_goes_by_its_number_in_the_file(call: Call) -> None:
    geometry = {"type": "Polygon", "coordinates": [[[0, 0], [1, 0], [1, 1], [0, 0]]]}
    labels = (
        {"type": "work"},
        {"type": "exclusion"},
        {"type": "work", "name": "Hay", "Angle": "5"},
        {"type": "work"},
    )
    shown = {"features": [{"properties": it, "geometry": geometry} for it in labels], "dock": None}
    figures = call("work/geojson.figuresOfMap", shown, ["#18", "#100", "#9"], None)
    assert [it["name"] for it in figures] == ["Parcel 9", "", "Hay", "Parcel 100"]
    assert (figures[2]["properties"], len({it["id"] for it in figures})) == ({"angle": "5"}, 4)
