"""What a plan gives: routes, figures, pickles and files."""

import json
import pickle
import shutil
from pathlib import Path

import geopandas
import gridwalk
import numpy as np
import pytest
import shapely
from gridwalk import BadInput, Grid, Plan, Site
from jobs import gridwalk as command

ROOM = Site({"type": "Feature", "properties": {"name": "Hall"}, "geometry": shapely.box(0, 0, 6, 4)})
FIELD = Site(shapely.box(11.5, 61.2, 11.5005, 61.2002), crs="EPSG:4326")


def test_the_cells_of_a_route_follow_its_moves() -> None:
    plan = gridwalk.cover(Grid.board(6, 6), start=[(0, 0), (5, 5)], battery=14, effort="fast")
    steps = {"N": (-1, 0), "E": (0, 1), "S": (1, 0), "W": (0, -1)}
    for route in plan.routes:
        assert tuple(route.cells[0]) == [(0, 0), (5, 5)][route.robot]
        assert list(map(tuple, np.diff(route.cells, axis=0))) == [steps[move] for move in route.moves]
        assert not hasattr(route, "legs")
    names = [f"route-robot{route.robot}-trip{route.trip}.txt" for route in plan.routes]
    assert names == list(plan.render("txt"))
    assert plan.summary.moves == sum(len(route.moves) for route in plan.routes) > plan.summary.makespan


def test_robots_that_keep_apart_have_waits_and_an_order_of_passing() -> None:
    ends = [(0, 0), (0, 8)]
    plan = gridwalk.cover(
        Grid([[1] * 9, [0, 1, 0, 0, 0, 0, 0, 0, 0]]), start=ends, end=ends[::-1], apart=True
    )
    assert any("." in route.moves for route in plan.routes)
    assert sum(len(route.cells) - 1 for route in plan.routes) == plan.summary.moves
    assert {(rule.robot, rule.lets_pass) for rule in plan.passings} == {(0, 1), (1, 0)}
    assert all(rule.until <= rule.time for rule in plan.passings)


def test_a_barrier_has_cells_and_no_routes() -> None:
    plan = gridwalk.block(Grid([[1, 1, 1]]))
    assert (plan.blocked.tolist(), plan.routes, plan.summary.blocks) == ([[0, 1]], (), 1)


def test_the_legs_add_up_to_the_summary() -> None:
    plan = gridwalk.cover(ROOM, tool_width=1, effort="fast")
    legs = plan.routes[0].legs
    length = sum(np.hypot(*np.diff(leg.points, axis=0).T).sum() for leg in legs)
    assert length == pytest.approx(plan.summary.length_m, abs=0.01)
    assert {leg.area for leg in legs if leg.tool} == {area.name for area in plan.summary.areas} == {"Hall"}
    assert (plan.crs, plan.summary.makespan, hasattr(plan.summary, "moves")) == (None, None, False)
    assert not legs[0].points.flags.writeable


def test_every_figure_of_the_stored_format_has_a_type() -> None:
    definitions = json.loads(command("schema").stdout)["$defs"]
    summaries = (definitions[f"{kind}Summary"]["properties"] for kind in ("Cell", "Site", "Barrier"))
    assert set().union(*summaries) == gridwalk.Summary.__annotations__.keys()


def test_only_a_plan_with_a_tank_has_loads() -> None:
    plain, tanked = (gridwalk.cover(ROOM, tool_width=1, effort="fast", tank=it) for it in (None, "12m2"))
    assert (plain.summary.loads_m2, plain.summary.climb_deg) == ((), None)
    assert len(tanked.summary.loads_m2) == len(tanked.routes) > 1
    assert max(tanked.summary.loads_m2) <= 12


def test_geopandas_gets_what_the_geojson_export_holds() -> None:
    plan = gridwalk.cover(FIELD, tool_width=4, effort="fast")
    (file,) = plan.save("route.geojson")
    ours, theirs = geopandas.GeoDataFrame.from_features(plan, crs=plan.crs), geopandas.read_file(file)
    assert ours.crs == theirs.crs
    for column in "robot", "trip", "leg", "tool", "geometry":
        assert list(ours[column]) == list(theirs[column])


def test_a_plan_pickles_with_its_map_and_its_jobs_outputs() -> None:
    plan = gridwalk.cover(FIELD, tool_width=4, altitude=30, effort="fast")
    copy = pickle.loads(pickle.dumps(plan))
    assert (copy, hash(copy)) == (plan, hash(plan))
    assert (
        copy.render("waypoints")
        == plan.render("waypoints", altitude=30)
        != plan.render("waypoints", altitude=9)
    )
    assert "<svg" in copy._repr_svg_()


def test_a_stored_plan_is_written_only_after_its_check() -> None:
    board = Grid.board(2, 2)
    stored = json.loads(gridwalk.cover(board).to_json())
    plan = Plan.from_json(json.dumps(stored))
    assert plan._repr_svg_() is None
    with pytest.raises(BadInput, match="check"):
        plan.save("route.png")
    assert gridwalk.check(board, plan).save("route.png") == [Path("route.png")]
    stored["routes"][0]["moves"] = "EW"
    with pytest.raises(gridwalk.Rejected):
        gridwalk.check(board, Plan.from_json(json.dumps(stored)))


def test_earlier_work_is_a_plan_or_a_track() -> None:
    board = Grid.board(4, 4)
    first = gridwalk.cover(board, battery=14, trips=1)
    assert gridwalk.cover(board, resume=first).summary.covered == first.summary.missed > 0
    track = gridwalk.Track([(0, 0), (0, 1), (0, 2), (0, 3)], tool=[1, 1, 1, 0])
    rest = gridwalk.cover(board, done=track)
    assert (rest.summary.covered, rest.routes[0].cells[0].tolist()) == (13, [0, 3])


def test_saving_sets_old_parts_aside_and_spares_the_inputs() -> None:
    board = Grid.board(4, 4)
    assert len(gridwalk.cover(board, battery=14).save("moves.txt")) > 1
    with pytest.warns(gridwalk.GridwalkWarning, match="stale"):
        gridwalk.cover(board).save("moves.txt")
    assert list(Path().glob("moves*.txt")) == [Path("moves.txt")]

    plan = gridwalk.cover(shutil.copy("examples/office.txt", "office.txt"), effort="fast")
    with pytest.raises(BadInput, match="is an input"):
        plan.save("office.txt")
    with pytest.raises(OSError, match="make its folder first"):
        plan.save("absent/route.png")
    with pytest.raises(BadInput, match="give format as one of json"):
        plan.save("route.doc")
    with pytest.raises(BadInput, match="tool_relay: it is for a mission"):
        plan.save("route.png", tool_relay=1)
