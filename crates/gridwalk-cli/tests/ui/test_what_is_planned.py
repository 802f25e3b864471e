"""What the page shows is what it plans, and what its command plans."""

import json
from pathlib import Path

import pytest
from browsing import LAPTOP, drawn
from grounds import areas_of, box, degrees, field, figure, lane_angle
from jobs import EXAMPLES, ROOT, gridwalk
from playwright.sync_api import Browser, ViewportSize, expect
from using import on_both_sizes, planner

FLOOR = ROOT / "compat" / "maps" / "floor.yaml"
WEST, EAST = figure("West", "work", box(0, 0, 6, 6)), figure("East", "work", box(6, 0, 12, 6))


@on_both_sizes
def test_picked_parcels_are_dragged_into_order(browser: Browser, size: ViewportSize, tmp_path: Path) -> None:
    with planner(browser, size, EXAMPLES / "parcels.zip") as ui:
        rows = ui.page.locator("#parcel-rows")
        ui.field("Search the parcels").fill("wheat")
        expect(rows.locator("label")).to_have_text(["#2Pit field · 412-08 · Wheat2.65 ha"])
        drawn(ui.page, "#parcel-map")
        ui.page.click("#parcel-map")
        ui.field("Search the parcels").fill("maize")
        expect(rows).to_contain_text("No parcel has those words")
        expect(rows.get_by_label("Pit field")).to_be_checked()
        ui.field("Search the parcels").fill("")
        rows.get_by_label("Long meadow").check()
        ui.page.get_by_role("button", name="Open 2 parcels, 3.4").click()
        ui.draw("Path", (0.3, 0.3), (0.6, 0.3), (0.6, 0.85), (0.3, 0.85))
        ui.press("Finish")
        ui.tab("Machine")
        ui.press("Vacuum")
        ui.field("Tool width").fill("6")
        ui.set_effort("Fast")
        ui.drag_up("Long meadow")
        assert areas_of(ui.plan(tmp_path)) == ["Long meadow", "Pit field"]
        tasks = ui.download(ui.page.get_by_role("button", name="TASKDATA"), tmp_path).read_text()
        assert "Pit field" in tasks
        assert "Mill acre" not in tasks


@on_both_sizes
def test_rooms_are_tapped_in_their_order(browser: Browser, size: ViewportSize, tmp_path: Path) -> None:
    with planner(browser, size, EXAMPLES / "valetudo.json") as ui:
        ui.set_effort("Fast")
        ui.says()
        ui.tap((0.7, 0.28), (0.35, 0.28))
        expect(ui.page.locator("#order-rows label:has(:checked)")).to_have_text(["Kitchen", "Living room"])
        ui.page.locator("#order-rows").get_by_label("Hall", exact=True).check()
        ui.page.get_by_role("button", name="Move Hall").press("ArrowUp")
        assert areas_of(ui.plan(tmp_path)) == ["Kitchen", "Hall", "Living room"]


@on_both_sizes
def test_a_resumed_plan_brings_its_machine(browser: Browser, size: ViewportSize, tmp_path: Path) -> None:
    earlier = tmp_path / "route.json"
    flags = "--tool-width 0.25 --speed 0.7 --reverse --battery 40s --trips 1 --effort fast"
    gridwalk("cover", FLOOR, *flags.split(), "-o", earlier)
    expected = json.loads(gridwalk("cover", FLOOR, "--resume", earlier, "--effort", "fast", "--json").stdout)
    with planner(browser, size, FLOOR) as ui:
        ui.set_effort("Fast")
        ui.choose(ui.field("Go on with a plan"), earlier)
        ui.tab("Machine")
        expect(ui.field("Speed")).to_have_attribute("placeholder", "0.7")
        assert ui.plan(tmp_path) == expected
        ui.more("Machine")
        ui.field("It may reverse").uncheck()
        assert "reverse" not in ui.plan(tmp_path)["job"]
        ui.tab("Job")
        ui.press("Remove route.json")
        job = ui.plan(tmp_path)["job"]
        assert (job["speed"], job["battery"], "done" in job) == (0.7, 40, False)


@on_both_sizes
def test_each_area_has_its_own_lanes(browser: Browser, size: ViewportSize, tmp_path: Path) -> None:
    with planner(browser, size, field(tmp_path, WEST, EAST)) as ui:
        for name, angle in (("West", "22,5"), ("East", "100")):
            ui.select(name)
            ui.field("Lanes' angle").fill(angle)
        for laps in ("-1", "2.5"):
            ui.field("Laps of its edge").fill("2")
            ui.field("Laps of its edge").fill(laps)
            expect(ui.page.locator("#figure-laps-fault")).to_contain_text("whole number")
        assert ui.project(tmp_path)["figures"][1]["properties"] == {"angle": "100"}
        plan = ui.plan(tmp_path)
        assert [lane_angle(plan, name) for name in ("West", "East")] == pytest.approx([22.5, 100], abs=0.2)

        ui.draw("Zone", (0.15, 0.35), (0.45, 0.35), (0.45, 0.65), (0.15, 0.65))
        ui.press("Finish")
        ui.field("Lanes' angle").fill("60")
        assert lane_angle(ui.plan(tmp_path), "Zone 1") == pytest.approx(60, abs=0.2)


@on_both_sizes
def test_a_figures_kind_beats_its_name(browser: Browser, size: ViewportSize, tmp_path: Path) -> None:
    bed = figure("Obstacle", "exclusion", box(6, 0, 12, 6), role="keep-out", active="false")
    with planner(browser, size, field(tmp_path, WEST, bed)) as ui:
        before = ui.plan(tmp_path)["summary"]["swept_m2"]
        ui.select("Obstacle")
        ui.field("Kind").select_option("work")
        assert ui.plan(tmp_path)["summary"]["swept_m2"] == pytest.approx(2 * before, rel=0.1)


@on_both_sizes
def test_loaded_and_drawn_keepouts_both_count(browser: Browser, size: ViewportSize, tmp_path: Path) -> None:
    square = {"type": "Polygon", "coordinates": [[[0, 0], [0.3, 0], [0.3, 0.3], [0, 0.3], [0, 0]]]}
    (loaded := tmp_path / "keepout.geojson").write_text(json.dumps(square))
    with planner(browser, size, FLOOR) as ui:
        ui.set_effort("Fast")
        ui.choose(ui.field("Keep-outs from files"), loaded)
        ui.draw("Exclusion", (0.7, 0.45), (0.75, 0.45), (0.75, 0.5), (0.75, 0.5))
        loaded.unlink()
        assert len(ui.plan(tmp_path)["job"]["keepout"]) == 2


@on_both_sizes
def test_all_of_a_machine_file_is_shown(browser: Browser, size: ViewportSize, tmp_path: Path) -> None:
    (empty := tmp_path / "empty.toml").write_text("# nothing yet")
    (own := tmp_path / "own.toml").write_text(
        f"tool-width = 0.6\nangle = [0]\nbattery = 2700\ndock = {list(degrees(2, 2))}\nscale = 2"
    )
    with planner(browser, size, field(tmp_path)) as ui:
        ui.says()
        ui.tab("Machine")
        ui.choose(ui.page.locator("#load-machine"), empty)
        expect(ui.page.locator("#machine-fault")).to_contain_text("holds no setting")
        expect(ui.field("Tool width")).to_have_value("0.5")
        ui.choose(ui.page.locator("#load-machine"), own)
        expect(ui.page.locator("#notice")).to_contain_text("Cells to a letter")
        ui.tab("Job")
        expect(ui.field("Battery")).to_have_value("45")
        job = ui.plan(tmp_path)["job"]
        assert (job["tool_width"], job["angle"], job["robots"][0]["dock"]) == (0.6, 0, list(degrees(2, 2)))
        assert ui.figures()[1].startswith("Dock")


@on_both_sizes
def test_the_job_is_set_in_an_owners_terms(browser: Browser, size: ViewportSize, tmp_path: Path) -> None:
    with planner(browser, size, field(tmp_path)) as ui:
        ui.says()
        ui.tab("Job")
        labels = ["Pattern", "Angle of the lanes", "Laps of the edge", "Battery"]
        expect(ui.page.locator("#job-tab label:visible")).to_have_text(labels)
        ui.field("Angle of the lanes, as a slider").fill("30")
        ui.field("Battery").fill("7,5")
        job = ui.plan(tmp_path)["job"]
        assert (job["angle"], job["battery"]) == (30, 450)
        ui.tab("Job")
        ui.press("Rings")
        expect(ui.field("Angle of the lanes")).to_have_count(0)
        ui.tab("Machine")
        ui.press("Mower")
        ui.press("Round", "#machine-body > .field")
        ui.field("Radius").fill("0.3")
        job = ui.plan(tmp_path)["job"]
        assert (job["robot_radius"], job["pattern"], "footprint" in job) == (0.3, "rings", False)
        helps = " ".join(ui.page.locator("aside .help").all_text_contents())
        assert [word for word in ("--", "`", "POS") if word in helps] == []


@pytest.mark.parametrize("kind", ["docking_station", "dockpoints"])
def test_a_docks_way_is_driven_as_on_its_map(browser: Browser, kind: str, tmp_path: Path) -> None:
    lawn, way = box(0, 0, 8, 6), [degrees(4, -0.5), degrees(5, 2)]
    geometries = {
        "work": {"type": "Polygon", "coordinates": [[*lawn, lawn[0]]]},
        kind: {"type": "LineString", "coordinates": way if kind == "docking_station" else way[::-1]},
    }
    features = [{"properties": {"type": role}, "geometry": it} for role, it in geometries.items()]
    (garden := tmp_path / "garden.geojson").write_text(json.dumps({"features": features}))
    flags = "--machine", EXAMPLES / "machines" / "mower.toml", "--effort", "fast", "--json"
    expected = json.loads(gridwalk("cover", garden, *flags).stdout)
    with planner(browser, LAPTOP, garden) as ui:
        ui.set_effort("Fast")
        assert ui.plan(tmp_path)["routes"] == expected["routes"]
        ui.select("Dock")
        expect(ui.field("Heading")).to_have_count(0)


@on_both_sizes
def test_a_robot_with_a_start_returns_to_its_maps_charger(
    browser: Browser, size: ViewportSize, tmp_path: Path
) -> None:
    with planner(browser, size, EXAMPLES / "valetudo.json") as ui:
        ui.set_effort("Fast")
        charger = ui.plan(tmp_path)["job"]["robots"][0]["dock"]
        ui.draw("Start", (0.7, 0.28))
        legs = ui.plan(tmp_path)["routes"][-1]["legs"]
        assert legs[0]["points"][0] != charger == legs[-1]["points"][-1]


@on_both_sizes
def test_the_command_runs_with_a_relay_on_a_floor(
    browser: Browser, size: ViewportSize, tmp_path: Path
) -> None:
    with planner(browser, size, FLOOR) as ui:
        ui.set_effort("Fast")
        ui.more("Export")
        ui.field("Origin on the globe").fill("5.8,52.1")
        ui.field("Tool relay").fill("1")
        expect(ui.page.get_by_role("button", name="WPL")).to_be_visible()
        placed = ui.plan(tmp_path)
        ui.field("Origin on the globe").fill("")
        expect(ui.page.get_by_role("button", name="WPL")).to_have_count(0)
        assert ui.plan(tmp_path) == placed


def test_a_margin_has_a_field_only_where_it_counts(browser: Browser, tmp_path: Path) -> None:
    starts = figure("A", "start", [degrees(1, 1)]), figure("B", "start", [degrees(5, 5)])
    with planner(browser, LAPTOP, field(tmp_path, WEST, *starts)) as ui:
        assert ui.plan(tmp_path)["job"]["apart"]
        ui.more("Machine")
        ui.field("Tool overhang").fill("0,1")
        expect(ui.field("Radius of the dock")).to_have_count(0)
        ui.more("Job")
        expect(ui.field("Reserve")).to_have_count(0)
        ui.field("Battery").fill("30")
        ui.field("Reserve").fill("20")
        ui.field("Routes may cross").check()
        job = ui.plan(tmp_path)["job"]
        assert (job["overhang"], job["reserve"], "apart" in job) == (0.1, 0.2, False)
