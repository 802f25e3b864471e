"""No work is lost: not by saving, opening, a reload, a second tab or a restart."""

import json
import shutil
import zipfile
from pathlib import Path

import pytest
from browsing import LAPTOP
from grounds import box, degrees, field, figure
from jobs import EXAMPLES, ROOT
from playwright.sync_api import Browser, ViewportSize, expect
from serving import served
from using import Planner, on_both_sizes, planner, visiting

COMPAT = ROOT / "compat"
TRIANGLE = (0.3, 0.45), (0.45, 0.45), (0.4, 0.6)


def draw_an_exclusion(ui: Planner) -> None:
    ui.draw("Exclusion", *TRIANGLE)
    ui.press("Finish")


def wait_until_kept(ui: Planner) -> None:
    """The dialog opens only once the server has answered."""
    ui.press("New")
    expect(ui.page.locator("#present-work")).to_contain_text("is kept")
    ui.press("Cancel", "#welcome")


@pytest.mark.parametrize("name", ["field", "floor", "rooms"])
def test_a_project_opens_whole(browser: Browser, name: str, tmp_path: Path) -> None:
    stored = COMPAT / "project-1" / f"{name}.gridwalk"
    with planner(browser, LAPTOP) as ui:
        ui.open(stored)
        ui.plan(tmp_path)
        assert ui.project(tmp_path) == json.loads(stored.read_text())


@on_both_sizes
def test_what_is_drawn_on_a_floor_is_saved(browser: Browser, size: ViewportSize, tmp_path: Path) -> None:
    with planner(browser, size, COMPAT / "maps" / "floor.yaml") as ui:
        ui.set_effort("Fast")
        ui.press("Stripes")
        ui.draw("AB line", (0.3, 0.4), (0.6, 0.5))
        ui.press("Finish")
        ui.draw("Dock", (0.25, 0.4))
        ui.field("Name").fill("Charger")
        ui.draw("Dock", (0.75, 0.55))
        ui.tab("Machine")
        ui.field("Speed").fill("0,45")
        plan, figures, saved = ui.plan(tmp_path), ui.figures(), ui.save(tmp_path)
        assert (plan["job"]["speed"], len(plan["job"]["along"])) == (0.45, 2)
        assert figures[1].startswith("Charger")
    with planner(browser, size, saved) as ui:
        assert (ui.plan(tmp_path), ui.figures()) == (plan, figures)


@on_both_sizes
def test_half_done_work_opens_again(browser: Browser, size: ViewportSize, tmp_path: Path) -> None:
    with planner(browser, size) as ui:
        ui.start_empty()
        draw_an_exclusion(ui)
        ui.draw("Work area", (0.2, 0.2), (0.8, 0.2))
        ui.tab("Machine")
        ui.field("Speed").fill("brisk")
        saved = ui.save(tmp_path)
    with planner(browser, size, saved) as ui:
        ui.says("Draw a work area")
        ui.tap((0.5, 0.9))
        ui.press("Finish")
        ui.says("Speed: write a number")
        assert len(ui.figures()) == 2


def test_the_ground_that_the_first_release_saved_opens(browser: Browser, tmp_path: Path) -> None:
    with planner(browser, LAPTOP, COMPAT / "ground-0.1" / "ground.geojson") as ui:
        ui.shows("ground")
        figures = {it["name"]: it for it in ui.project(tmp_path)["figures"]}
        kinds = ["work", "exclusion", "zone", "line", "start", "dock"]
        assert [it["kind"] for it in figures.values()] == kinds
        assert (figures["Gate"]["heading"], figures["Lawn"]["properties"]["angle"]) == (90, "30")
        assert "Shed" in figures
        ui.open(COMPAT / "ground-0.1" / "no-work-area.geojson")
        ui.shows("no-work-area")
        assert [it["kind"] for it in ui.project(tmp_path)["figures"]] == ["exclusion", "start"]

        ui.open(*(COMPAT / "maps").glob("floor.*"), COMPAT / "ground-0.1" / "keepout.geojson")
        ui.press("Open them")
        expect(ui.page.locator("#figures")).to_contain_text("Rug")


@on_both_sizes
def test_tabs_reloads_and_restarts_lose_nothing(browser: Browser, size: ViewportSize, tmp_path: Path) -> None:
    given, data = field(tmp_path), tmp_path / "data"
    with (
        served(given, data=data) as server,
        visiting(browser, size, server) as first,
        visiting(browser, size, server) as second,
    ):
        for ui, name in ((first, "north"), (second, "south")):
            ui.select("Lawn")
            ui.field("Name").fill(f"{name} lawn")
            ui.page.fill("#map-name", name)
            ui.page.keyboard.press("Enter")
            wait_until_kept(ui)
        first.page.reload()
        expect(first.page.locator("#figures")).to_contain_text("north lawn")
        wait_until_kept(first)
        first.press("New")
        first.start_empty()
        first.shows("New ground")
        wait_until_kept(first)
    assert sorted(it.name.rsplit("-", 1)[0] for it in data.glob("*/work/*")) == [
        "New ground",
        "north",
        "south",
    ]

    with planner(browser, size, data=data) as ui:
        ui.page.get_by_role("button", name="Forget New ground").click()
        ui.press("Delete it")
        expect(ui.page.locator("#recent-rows .row")).to_have_count(2)
        ui.page.locator("#recent-rows button", has_text="south").click()
        expect(ui.page.locator("#figures")).to_contain_text("south lawn")
        wait_until_kept(ui)
    with planner(browser, size, given, data=data) as ui:
        ui.press("Go on with it")
        ui.shows("south")


def test_work_that_cannot_be_kept_says_so(browser: Browser, tmp_path: Path) -> None:
    (tmp_path / "data").write_text("no folder")
    with planner(browser, LAPTOP, field(tmp_path), data=tmp_path / "data") as ui:
        ui.says()
        draw_an_exclusion(ui)
        expect(ui.page.locator("#not-kept")).to_contain_text("Save your work")
        ui.press("New")
        expect(ui.page.locator("#present-work")).to_contain_text("Save it first")


@on_both_sizes
def test_an_own_machine_is_kept_by_name(browser: Browser, size: ViewportSize, tmp_path: Path) -> None:
    with planner(browser, size, COMPAT / "maps" / "field.geojson", data=tmp_path) as ui:
        ui.tab("Machine")
        ui.field("Tool width").fill("0.3")
        expect(ui.field("Name")).to_have_value("My mower")
        ui.field("Name").fill("Daisy")
        ui.field("Speed").fill("0.9")
        ui.tab("Job")
        ui.field("Battery").fill("50")
        ui.tab("Machine")
        ui.press("Tractor")
        ui.press("Daisy")
        ui.open(*(COMPAT / "maps").glob("floor.*"))
        ui.shows("floor")
        expect(ui.field("Tool width")).to_have_value("0.3")
        ui.says()
    assert [it.name for it in tmp_path.glob("*/machines/*")] == ["Daisy.toml"]
    with planner(browser, size, COMPAT / "maps" / "floor.yaml", data=tmp_path) as ui:
        ui.tab("Machine")
        expect(ui.field("Speed")).to_have_value("0.9")
        expect(ui.page.get_by_role("button", name="Daisy")).to_have_attribute("aria-pressed", "true")
        ui.tab("Job")
        expect(ui.field("Battery")).to_have_value("50")


@on_both_sizes
def test_another_reading_keeps_what_is_drawn(browser: Browser, size: ViewportSize, tmp_path: Path) -> None:
    with planner(browser, size, shutil.copy(COMPAT / "maps" / "floor.pgm", tmp_path)) as ui:
        ui.draw("Start", (0.3, 0.5))
        ui.field("ROW,COL").fill("5,10")
        ui.page.keyboard.press("Enter")
        ui.draw("Exclusion", (0.6, 0.5), (0.7, 0.6))
        ui.press("Read the file another way…")
        ui.field("Size of a pixel").fill("0.1")
        ui.press("Open it")
        expect(ui.page.locator("#figures")).to_contain_text("m²")
        start, exclusion = ui.project(tmp_path)["figures"]
        assert (start["rings"], len(exclusion["rings"][0])) == ([[[1.05, 2.05]]], 4)


def test_other_parcels_keep_what_is_drawn(browser: Browser) -> None:
    with planner(browser, LAPTOP, EXAMPLES / "parcels.zip") as ui:
        ui.page.get_by_label("Long meadow").check()
        ui.page.click("#parcels-open")
        ui.select("Long meadow")
        ui.field("Name").fill("Hay")
        draw_an_exclusion(ui)
        ui.press("Choose other parcels…")
        ui.page.get_by_label("Mill acre").check()
        ui.page.click("#parcels-open")
        expect(ui.page.locator("#figures span:not(.faint)")).to_have_text(["Hay", "Exclusion", "Mill acre"])


@on_both_sizes
def test_a_dropped_outline_comes_back(browser: Browser, size: ViewportSize, tmp_path: Path) -> None:
    lawn, dock = figure("Lawn", "work", box(0, 0, 8, 6)), figure("Shed", "dock", [degrees(1, 1)])
    with planner(browser, size, field(tmp_path, lawn, dock)) as ui:
        ui.select("Shed")
        ui.press("Delete")
        ui.draw("Exclusion", *TRIANGLE)
        ui.press("Select")
        ui.press("Undo")
        ui.press("Finish")
        assert [row[:4] for row in ui.figures()] == ["Lawn", "Excl"]
        ui.press("Undo")
        ui.draw("Zone")
        ui.press("Cancel", "#hint")
        ui.press("Redo")
        assert len(ui.figures()) == 2


@on_both_sizes
def test_a_maps_dock_keeps_its_name(browser: Browser, size: ViewportSize) -> None:
    with planner(browser, size, EXAMPLES / "garden.geojson") as ui:
        ui.select("Dock")
        expect(ui.field("Name")).to_have_value("Dock")


@on_both_sizes
def test_a_mission_option_leaves_the_plan(browser: Browser, size: ViewportSize, tmp_path: Path) -> None:
    with planner(browser, size, field(tmp_path)) as ui:
        ui.says()
        ui.more("Export")
        jobs: list[str] = []
        ui.page.on("request", lambda request: jobs.extend([request.url] * request.url.endswith("/plans")))
        relay = ui.field("Tool relay")
        relay.fill("300")
        expect(ui.page.locator("#set-tool-relay-fault")).to_contain_text("255")
        expect(ui.page.locator("#command")).to_be_hidden()
        relay.fill("2")
        with zipfile.ZipFile(ui.download(ui.page.get_by_role("button", name="WPL"), tmp_path)) as archive:
            assert archive.namelist() == ["route.waypoints", "route.param"]
            mission = archive.read("route.waypoints").decode()
        assert ["181", "2"] in [[words[3], words[4][0]] for words in map(str.split, mission.splitlines()[1:])]
        ui.plan(tmp_path)
        assert jobs == []
