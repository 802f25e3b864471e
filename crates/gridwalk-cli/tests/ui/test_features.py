"""Found rooms, drives, curves, docks, tanks, terrains and parameter files on the planner page."""

import json
import zipfile
from pathlib import Path

import numpy as np
import pytest
import rasterio
import rasterio.shutil
from browsing import Pixels, drawn
from grounds import areas_of, box, degrees, field, figure
from jobs import EXAMPLES, MARKUP, gridwalk
from playwright.sync_api import Browser, ViewportSize, expect
from using import Json, on_both_sizes, planner

pytestmark = on_both_sizes

FLAT = EXAMPLES / "flat.yaml"
LAWN = figure("Lawn", "work", box(0, 0, 8, 6))
ROOM_TAG, MISSED = (0x0F, 0x76, 0x6E), (0xFB, 0xC4, 0xC0)


def count(pixels: Pixels, colour: tuple[int, int, int]) -> int:
    return int((abs(pixels - colour).max(axis=2) < 6).sum())


def legs_of(plan: Json) -> list[Json]:
    return [leg for route in plan["routes"] for leg in route["legs"]]


def test_a_bare_floors_rooms_are_found_tapped_and_dragged(
    browser: Browser, size: ViewportSize, tmp_path: Path
) -> None:
    with planner(browser, size, FLAT) as ui:
        page = ui.page
        ui.set_effort("Fast")
        ui.says()
        ui.tap((0.5, 0.5))
        expect(page.locator("#picked")).to_be_visible()
        bare = count(drawn(page), ROOM_TAG)
        ui.press("Choose on the map")
        assert count(drawn(page), ROOM_TAG) > bare + 100
        ui.tap((0.67, 0.62), (0.58, 0.3))
        ui.press("Done")
        worked = page.locator("#order-rows label:has(:checked)")
        expect(worked).to_have_text(["room 6", "room 3"])
        ui.drag_up("room 3")
        assert areas_of(ui.plan(tmp_path)) == ["room 3", "room 6"]

        ui.tab("Job")
        ui.field("Room by room").check()
        expect(worked).to_have_count(6)
        order = areas_of(ui.plan(tmp_path))
        assert (order[:2], len(order)) == (["room 3", "room 6"], 6)
        ui.tab("Job")
        page.locator("#order-rows").get_by_label("room 5", exact=True).uncheck()
        assert areas_of(ui.plan(tmp_path)) == ["room 3", "room 6", "room 1", "room 2", "room 4"]


def test_a_drive_is_reported_as_by_the_command(browser: Browser, size: ViewportSize, tmp_path: Path) -> None:
    rows = [f"{x},{y}\n" for x, y in (degrees(1, 1), degrees(7, 1), degrees(7, 4), degrees(4, 0.5))]
    (log := tmp_path / f"{MARKUP}.csv").write_text("lon,lat\n" + "".join(rows))
    (far := tmp_path / "far.csv").write_text("lon,lat\n5.801,52.1\n5.802,52.1\n")
    with planner(browser, size, field(tmp_path)) as ui:
        page = ui.page
        ui.says()
        planned = drawn(page)
        ui.drop(far)
        ui.press("Open them")
        expect(page.locator("#drive-status.fault")).to_contain_text("lies off the map")
        ui.tab("Plan")
        ui.choose(page.locator("#open-drive"), log)
        for width in ("0.5", "0.8"):
            ui.tab("Machine")
            ui.field("Tool width").fill(width)
            expected = json.loads(gridwalk("report", ui.save(tmp_path), log, "--json").stdout)
            expect(page.locator("#drive-totals")).to_contain_text(f"Missed{expected['missed_m2']:.1f} m²")
            ui.tab("Plan")
            figures = ui.download(page.get_by_role("button", name="The figures"), tmp_path)
            assert json.loads(figures.read_text()) == expected
        expect(page.locator("#drive-status")).to_contain_text(MARKUP)
        expect(page.locator("#layers").get_by_label("swept twice")).to_be_checked()
        assert count(drawn(page), MISSED) > count(planned, MISSED) + 10_000

        ui.press("Back to the plan")
        ui.says()
        expect(page.locator("#layers").get_by_label("swept twice")).to_have_count(0)
        ui.choose(page.locator("#open-drive"), log)
        expect(page.locator("#drive-totals")).to_be_visible()
        ui.open(EXAMPLES / "office.txt")
        expect(page.locator("#drive-totals")).to_be_hidden()
        expect(page.locator("#open-drive")).to_be_hidden()


def test_an_ab_line_of_more_points_is_a_curve(browser: Browser, size: ViewportSize, tmp_path: Path) -> None:
    with planner(browser, size, field(tmp_path)) as ui:
        ui.says()
        ui.draw("AB line", (0.2, 0.6), (0.5, 0.5), (0.8, 0.6), (0.8, 0.6))
        points = ui.project(tmp_path)["figures"][1]["rings"][0]
        assert (len(points), ui.plan(tmp_path)["job"]["curve"]["points"]) == (3, points)
        saved = json.loads(ui.download(ui.page.locator("#save-ground"), tmp_path).read_text())
        assert saved["gridwalk"][0]["geometry"]["coordinates"] == points

        ui.tap((0.5, 0.5))
        ui.press("Delete corner")
        assert "curve" not in ui.plan(tmp_path)["job"]
        ui.tap((0.8, 0.6))
        expect(ui.page.locator("#remove-corner")).to_be_disabled()
        ui.drag((0.5, 0.6), (0.5, 0.7))
        assert len(ui.plan(tmp_path)["job"]["curve"]["points"]) == 3


def test_a_maps_own_curve_is_offered(browser: Browser, size: ViewportSize, tmp_path: Path) -> None:
    """Those of AgOpenGPS are the edge of a pass."""
    bend = ":".join(f"{x},{y}" for x, y in (degrees(0, 2), degrees(4, 3), degrees(8, 2)))
    folder = tmp_path / "Field"
    gridwalk("cover", field(tmp_path), "--along", bend, "-o", f"agopengps:{folder}")
    flags = "--tool-width", "0.5", "--effort", "fast", "--json"
    expected = json.loads(gridwalk("cover", folder, "--along", "#1", *flags).stdout)["job"]["curve"]
    with planner(browser, size, folder) as ui:
        ui.set_effort("Fast")
        ui.tab("Ground")
        ui.page.get_by_role("button", name="Use the curve").first.click()
        curve = ui.plan(tmp_path)["job"]["curve"]
        assert curve["is_edge"]
        assert np.allclose(curve["points"], expected["points"], rtol=0, atol=1e-7)


def test_a_docks_way_is_drawn_and_driven(browser: Browser, size: ViewportSize, tmp_path: Path) -> None:
    shed = figure("Shed", "dock", [degrees(-1, 3)])
    with planner(browser, size, field(tmp_path, LAWN, shed)) as ui:
        ui.select("Shed")
        ui.press("Draw its way out")
        ui.tap((0.2, 0.35), (0.45, 0.35))
        ui.press("Finish")
        ui.drag((0.45, 0.35), (0.5, 0.45))
        _, dock = ui.project(tmp_path)["figures"]
        way = dock["rings"][0]
        assert (dock["name"], len(way), way[2][1] < way[1][1]) == ("Shed", 3, True)
        first = legs_of(ui.plan(tmp_path))[0]
        assert first["kind"] == "dock"
        assert np.allclose(first["points"][:3], way, rtol=0, atol=1e-7)

        for place in ((0.5, 0.45), (0.2, 0.35)):
            ui.tap(place)
            ui.press("Delete corner")
        assert ui.figures()[1] == "Shedany heading"
        assert ui.plan(tmp_path)["summary"]["swept_m2"] > 40


def test_a_tank_is_refilled(browser: Browser, size: ViewportSize, tmp_path: Path) -> None:
    with planner(browser, size, field(tmp_path)) as ui:
        ui.more("Job")
        ui.field("One load covers").fill("20")
        expect(ui.page.locator("#set-tank-fault")).to_contain_text("with its unit")
        ui.field("One load covers").fill("20,5 m2")
        plan = ui.plan(tmp_path)
        assert (plan["job"]["tank"], len(plan["routes"]) > 2) == (20.5, True)


def test_a_terrain_is_shaded_and_followed(browser: Browser, size: ViewportSize, tmp_path: Path) -> None:
    heights = EXAMPLES / "lawn-heights.tif"
    rasterio.shutil.copy(heights, tmp_path / "bank.asc", driver="AAIGrid")
    with planner(browser, size, EXAMPLES / "lawn.kml") as ui:
        page = ui.page
        ui.set_effort("Fast")
        expect(page.locator("#set-along")).to_be_hidden()
        ui.choose(ui.field("Heights of the ground"), tmp_path / "bank.prj", tmp_path / "bank.asc")
        ui.field("Steepest slope").fill("20")
        ui.press("Contour")
        job = ui.plan(tmp_path)["job"]
        assert (job["max_slope"], "steep" in job, "curve" in job) == (20, True, True)
        ui.tab("Plan")
        shaded = drawn(page)
        page.get_by_label("relief").uncheck()
        assert (drawn(page) - shaded).mean() > 2

        ui.draw("AB line", (0.3, 0.5), (0.7, 0.5), (0.7, 0.5))
        ui.drop(heights)
        ui.press("Open them")
        settings = ui.project(tmp_path)["settings"]
        assert ("along" in settings, settings["terrain"]["name"]) == (False, heights.name)
        assert len(ui.plan(tmp_path)["job"]["along"]) == 2


@pytest.mark.parametrize(
    ("name", "parameters"),
    [("waypoints", "route.param"), ("plan", "route.param"), ("pieces", "route-nav2.yaml")],
)
def test_a_download_holds_its_controllers_parameters(
    browser: Browser, size: ViewportSize, tmp_path: Path, name: str, parameters: str
) -> None:
    project = field(tmp_path, settings={"datum": "5.8,52.1"})
    gridwalk("cover", project, "-o", f"{name}:{tmp_path / 'route'}.{'yaml' if name == 'pieces' else name}")
    with planner(browser, size, project) as ui:
        ui.tab("Export")
        row = ui.page.locator(f"#formats button:has(b:text-is('{name}'))")
        with zipfile.ZipFile(ui.download(row, tmp_path)) as archive:
            settings = [archive.read(parameters).decode(), (tmp_path / parameters).read_text()]
    ours, theirs = ([line for line in text.splitlines() if not line.startswith("#")] for text in settings)
    assert ours == theirs != []
