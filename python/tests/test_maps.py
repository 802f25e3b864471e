"""Maps from arrays, shapes and files, and their pickles."""

import io
import json
import pickle
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import geopandas
import gridwalk
import numpy as np
import pytest
import shapely
from gridwalk import BadInput, Grid, Site

FREE = np.random.default_rng(0).random((7, 12)) > 0.2
LAYOUTS: dict[str, Callable[[Any], Any]] = {
    "Fortran": np.asfortranarray,
    "strided": lambda array: np.repeat(array, 3, axis=1)[:, ::3],
    "backwards": lambda array: array[::-1, ::-1].copy()[::-1, ::-1],
    "big-endian": lambda array: array.astype(">i4"),
    "lists": lambda array: array.tolist(),
    "masked": np.ma.masked_array,
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_an_array_of_any_layout_gives_the_same_map(layout: str) -> None:
    grid = Grid(LAYOUTS[layout](FREE))
    drawn = "".join("".join(".#"[not free] for free in row) + "\n" for row in FREE)
    assert grid.render("grid") == {"map.txt": drawn.encode()}
    assert np.array_equal(grid.free, FREE)
    data = np.where(FREE, 0, 100)
    assert Site.from_occupancy(LAYOUTS[layout](data), 1).info == Site.from_occupancy(data, 1).info


def test_transit_and_hidden_cells() -> None:
    free = np.ma.masked_array([[1.0, 1.0, 0.0, 7.0]], [[0, 0, 0, 1]])
    grid = Grid(free, transit=[[False, True, True, False]])
    assert grid.render("grid") == {"map.txt": b".~##\n"}
    assert grid.transit.tolist() == [[False, True, False, False]]
    assert Grid(np.array([[2, 0]], np.uint8).view(bool)).transit.tolist() == [[False, False]]


def test_no_python_loop_runs_over_cells() -> None:
    def lines_run(side: int) -> int:
        lines = 0

        def trace(*_: object) -> Any:  # noqa: ANN401
            nonlocal lines
            lines += 1
            return trace

        free, earlier = np.ones((side, side), bool), sys.gettrace()
        sys.settrace(trace)
        try:
            grid = pickle.loads(pickle.dumps(Grid(free)))
            cells = gridwalk.cover(grid, zone=grid.free, effort="fast").routes[0].cells
        finally:
            sys.settrace(earlier)
        assert len(cells) > side * side
        return lines

    assert lines_run(150) < lines_run(4) + 2000


def test_an_occupancy_grid_has_row_0_at_the_bottom() -> None:
    data = np.zeros((8, 16), np.int8)
    data[:2], data[:, 12:] = 100, -1
    assert Site.from_occupancy(data, 0.5, (-1, 2)).info["extent"] == [[-1, 3], [5, 6]]
    flat = Site.from_occupancy(data.ravel().tolist(), 0.5, (0, 0, np.pi / 2), width=16, unknown="free")
    assert flat.info["extent"] == [[-4, 0], [0, 8]]
    with pytest.warns(gridwalk.GridwalkWarning, match="write 100 for occupied"):
        Site.from_occupancy([[0, 1]], 1)


def test_shapes_of_each_sort_give_the_same_ground() -> None:
    corners = [(0, 0), (30, 0), (30, 20), (0, 20)]
    box = shapely.Polygon(corners)
    halves = [shapely.box(0, 0, 15, 20), shapely.box(15, 0, 30, 20)]
    as_array = {"type": "Polygon", "coordinates": np.array([[*corners, (0, 0)]])}
    sorts = box, shapely.force_3d(box, 5), corners, np.array(corners), halves, np.array(halves), as_array
    for work in (*sorts, shapely.GeometryCollection(halves), geopandas.GeoSeries(halves)):
        info = Site(work, transit=shapely.box(30, 0, 35, 4), forbidden=[shapely.box(1, 1, 3, 3)]).info
        assert (info["units"], info["work_m2"], info["transit_m2"]) == ("metres", 596, 20)


def test_a_table_keeps_its_names_roles_and_coordinate_system() -> None:
    file = gridwalk.read("examples/garden.geojson").info
    table = geopandas.read_file("examples/garden.geojson")
    for work in table, table.to_crs(25831), json.loads(table.to_crs(25831).to_json()):
        info = Site(work).info
        assert [area["name"] for area in info["areas"]] == [area["name"] for area in file["areas"]]
        assert (info["work_m2"], info["transit_m2"]) == pytest.approx(
            (file["work_m2"], file["transit_m2"]), 1e-3
        )
        assert info["dock"] == pytest.approx(file["dock"], abs=1e-7)


def test_a_keepout_is_in_the_system_of_its_site_unless_it_has_its_own() -> None:
    field, pond = (
        shapely.box(500_000, 5_800_000, 500_040, 5_800_030),
        shapely.box(500_000, 5_800_000, 500_040, 5_800_010),
    )
    site = Site(field, crs=25832)
    for keepout in pond, geopandas.GeoSeries([pond], crs=25832).to_crs(4326):
        plan = gridwalk.cover(site, tool_width=4, keepout=keepout, effort="fast")
        legs = geopandas.GeoDataFrame.from_features(plan, crs=plan.crs).to_crs(25832)
        assert legs.total_bounds == pytest.approx([500_002, 5_800_012, 500_038, 5_800_028], abs=0.3)


def test_a_mask_is_the_cells_that_are_true() -> None:
    mask = np.zeros((4, 6), bool)
    mask[0, 1:] = True
    (route,) = gridwalk.cover(Grid.board(4, 6), keepout=mask, scale=2, effort="fast").routes
    assert set(map(tuple, route.cells.tolist())) == set(
        map(tuple, np.argwhere(~mask.repeat(2, 0).repeat(2, 1)).tolist())
    )


def test_an_open_file_is_read() -> None:
    assert gridwalk.read(io.BytesIO(b"..#\n...\n")).info["work_cells"] == 5
    with Path("examples/parcels.zip").open("rb") as file:
        assert gridwalk.parcels(file) == gridwalk.parcels("examples/parcels.zip")


@pytest.mark.parametrize(
    ("name", "reading", "job"),
    [
        ("office.txt", {}, {}),
        ("valetudo.json", {"area": "#2"}, {"tool_width": 0.4}),
        ("garden.geojson", {}, {"tool_width": 1.5}),
        ("parcels.zip", {"area": "#2"}, {"tool_width": 24}),
    ],
)
def test_a_map_pickles_without_its_file(name: str, reading: dict[str, Any], job: dict[str, Any]) -> None:
    map = gridwalk.read(shutil.copy(f"examples/{name}", name), **reading)
    Path(name).unlink()
    copy = pickle.loads(pickle.dumps(map))
    assert (type(copy), copy.info, copy.render("svg")) == (type(map), map.info, map.render("svg"))
    assert gridwalk.cover(copy, effort="fast", **job) == gridwalk.cover(map, effort="fast", **job)


SQUARE = shapely.box(0, 0, 9, 9)
REFUSED: list[tuple[Callable[[], object], type[Exception], str]] = [
    (lambda: Grid([1, 1]), BadInput, "free: its shape is"),
    (lambda: Grid([[1], [1, 1]]), BadInput, "free: its rows differ"),
    (lambda: Grid(np.ones((0, 3))), BadInput, "free: the map has no cells"),
    (lambda: Grid([[0, 255]]), BadInput, "free: .* give booleans"),
    (lambda: Grid([[np.nan]]), BadInput, "free: .* give booleans"),
    (lambda: Grid([["."]]), TypeError, "free: give an array of numbers"),
    (lambda: Grid(np.broadcast_to(True, (1 << 33, 1 << 20))), BadInput, "free: .* past the limit"),
    (lambda: Grid([[1, 1]], transit=[[1], [1]]), BadInput, "transit: its shape"),
    (lambda: Grid.board(-1, 4), BadInput, "no cells"),
    (lambda: Site.from_occupancy([0] * 6, 1), BadInput, "width: data is flat"),
    (lambda: Site.from_occupancy([[0.0, 0.9]], 1), BadInput, "data: give whole numbers"),
    (lambda: Site.from_occupancy([[True]], 1), BadInput, "data: give whole numbers"),
    (lambda: Site.from_occupancy([[0, 254]], 1), BadInput, "data: give whole numbers"),
    (lambda: Site.from_occupancy([[0]], 0), BadInput, "resolution"),
    (lambda: Site.from_occupancy([[0]], 1, (np.nan, 0)), BadInput, "no position"),
    (lambda: Site("lawn.kml"), TypeError, "work: give shapes"),
    (lambda: Site([]), BadInput, "work: .* no polygon"),
    (lambda: Site(shapely.Point(1, 1)), BadInput, "work: .* no polygon"),
    (lambda: Site([(0, 0), (9, 0), (9, np.inf)]), BadInput, "not a finite number"),
    (lambda: Site(SQUARE, forbidden={"x": 1}), BadInput, "forbidden: the mapping has no type"),
    (lambda: Site(SQUARE, forbidden=SQUARE), BadInput, "work or forbidden: .* no ground to work"),
    (lambda: Site(shapely.box(11.5, 61.2, 11.501, 61.2005)), BadInput, "crs: .* in degrees"),
    (lambda: Site(shapely.box(5e5, 58e5, 500_100, 5_800_100), crs=4326), BadInput, "degrees|longitude"),
    (lambda: Site(SQUARE, crs="Mars"), BadInput, "Mars"),
    (
        lambda: Site(geopandas.GeoSeries([SQUARE], crs=3857), crs=4326),
        BadInput,
        "work: its coordinate system",
    ),
    (lambda: gridwalk.read("absent.txt"), BadInput, "absent.txt"),
    (lambda: gridwalk.read("examples/parcels.zip"), BadInput, "area: .* 3 parcels"),
    (lambda: gridwalk.read("examples/garden.geojson", area="Moon"), BadInput, "area: .*Moon"),
    (lambda: gridwalk.read(FREE), TypeError, "not ndarray"),
]


@pytest.mark.parametrize(("make", "kind", "message"), REFUSED, ids=[case[2] for case in REFUSED])
def test_bad_input_is_refused_with_its_cause(
    make: Callable[[], object], kind: type[Exception], message: str
) -> None:
    with pytest.raises(kind, match=message):
        make()
