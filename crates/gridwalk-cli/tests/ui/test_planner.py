"""Drawing, opening, searching and the background map of the planner page."""

import io
import json
import math
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from browsing import LAPTOP, PHONE, drawn
from grounds import box, field, figure
from jobs import EXAMPLES, MARKUP, gridwalk
from PIL import Image
from playwright.sync_api import Browser, ViewportSize, expect
from using import Planner, on_both_sizes, planner


@on_both_sizes
def test_from_an_empty_field_to_a_download(browser: Browser, size: ViewportSize, tmp_path: Path) -> None:
    with planner(browser, size) as ui:
        page = ui.page
        ui.start_empty()
        ui.set_effort("Fast")
        for _ in range(3):
            ui.press("Zoom in")
        ui.draw("Work area", (0.2, 0.3), (0.8, 0.3), (0.8, 0.8), (0.2, 0.8), (0.2, 0.3))
        ui.field("Name").fill(MARKUP)
        ui.says()
        rectangle, time = ui.figures(), page.locator("#totals dd").first.inner_text()
        assert rectangle[0].startswith(MARKUP)

        ui.drag((0.8, 0.8), (0.6, 0.8))
        expect(page.locator("#totals .before").first).to_have_text(f"was {time}")
        reshaped = ui.figures()
        areas = [float(row[0].removeprefix(MARKUP).split()[0]) for row in (rectangle, reshaped)]
        assert areas[1] == pytest.approx(areas[0] * 5 / 6, rel=0.02)
        ui.press("Undo")
        assert ui.figures() == rectangle
        ui.press("Redo")

        ui.draw("Exclusion", (0.3, 0.45), (0.5, 0.45), (0.4, 0.65))
        ui.press("Finish")
        ui.draw("AB line", (0.25, 0.7), (0.6, 0.4))
        ui.press("Finish")
        ui.draw("Start", (0.4, 0.5))
        expect(page.locator("#callout")).to_contain_text("not on free ground")
        ui.press("Move it there")
        ui.says()
        ui.drag((0.4, 0.45), (0.3, 0.37))
        ui.field("Heading").fill("90")
        ui.draw("Dock", (0.7, 0.4))
        ui.press("Delete")

        ui.tab("Machine")
        ui.field("Speed").fill("fast")
        expect(page.locator("#set-speed-fault")).to_contain_text("Write a number")
        ui.field("Speed").fill("0.7")
        figures = ui.figures()
        page.reload()
        ui.says()
        assert ui.figures() == figures
        job = ui.plan(tmp_path)["job"]
        assert (job["speed"], job["robots"][0]["heading"], len(job["along"])) == (0.7, 90, 2)

        saved = ui.download(page.locator("#save-ground"), tmp_path)
        shown = json.loads(gridwalk("show", saved, "--json").stdout)
        assert ([area["name"] for area in shown["areas"]], shown["warnings"]) == ([MARKUP], [])
        ui.open(saved)
        ui.shows("ground")
        assert ui.figures() == figures
        expect(page.locator("img")).to_have_count(0)


def test_the_keys_alone_draw_move_and_undo(browser: Browser) -> None:
    with planner(browser, LAPTOP) as ui:
        page, keys = ui.page, ui.page.keyboard
        ui.start_empty()
        ui.set_effort("Fast")
        page.locator("#tools").get_by_role("button", name="Work area").press("Enter")
        for key in ("Enter", "ArrowRight", "ArrowRight", "Enter", "ArrowUp", "Enter", "Enter"):
            keys.press(key)
        ui.says()
        assert ui.field("LON,LAT").input_value() == "5.80000000,52.10000000"
        keys.press("Shift+ArrowUp")
        assert ui.field("LON,LAT").input_value().startswith("5.80000000,52.10000")
        assert ui.field("LON,LAT").input_value() != "5.80000000,52.10000000"
        # A thousandth of a degree is 68.5 m to the east and 111.3 m to the north here.
        for corner, position in enumerate(("5.8,52.1", "5.8002,52.1", "5.8002,52.1001"), 1):
            ui.field("Corner").fill(str(corner))
            ui.field("LON,LAT").fill(position)
            keys.press("Enter")
        assert ui.figures() == ["Work area76.2 m²"]
        page.locator("#add-corner").press("Backspace")
        page.locator("#figures button").press("Backspace")
        assert ui.figures() == ["Work area76.2 m²"]
        keys.press("Enter")
        keys.press("Enter")
        keys.press("Delete")
        ui.says("Draw a work area")
        keys.press("Control+z")
        assert ui.figures() == ["Work area76.2 m²"]


@on_both_sizes
def test_dropped_files_open_or_say_what_they_lack(
    browser: Browser, size: ViewportSize, tmp_path: Path
) -> None:
    image, floor = (Path(shutil.copy(EXAMPLES / name, tmp_path)) for name in ("flat.pgm", "flat.yaml"))
    with planner(browser, size, field(tmp_path)) as ui:
        page = ui.page
        ui.says()
        ui.drop(floor)
        expect(page.locator("#welcome-fault")).to_contain_text("flat.pgm")
        ui.drop(*EXAMPLES.glob("flat-keepout.*"), image, floor, EXAMPLES / "lawn.kml")
        uses = [ui.field(name).input_value() for name in ("flat-keepout.yaml", "flat.yaml", "lawn.kml")]
        assert uses == ["keepout", "map", "none"]
        ui.field("lawn.kml").select_option("map")
        ui.press("Open them")
        expect(page.locator("#uses .fault")).to_contain_text("Only one")
        ui.field("lawn.kml").select_option("none")
        ui.press("Open them")
        ui.shows("flat")
        ui.set_effort("Fast")
        assert ui.plan(tmp_path)["job"]["keepout"]


@on_both_sizes
def test_a_search_can_be_stopped(browser: Browser, size: ViewportSize, tmp_path: Path) -> None:
    (tmp_path / "hall.txt").write_text("\n".join(["." * 90, ".." + "#...." * 17 + "...", "." * 90] * 20))
    with planner(browser, size, tmp_path / "hall.txt") as ui:
        page = ui.page
        ui.set_effort("Best")
        ui.field("Cost of a turn").fill("2")
        ui.draw("Start", (0.3, 0.5))
        ui.field("ROW,COL").fill("3,40")
        page.keyboard.press("Enter")
        ui.draw("Exclusion", (0.6, 0.5), (0.7, 0.6))
        ui.says("Looking for a better one")
        page.select_option("#pace", index=0)
        page.click("#play")
        press = "stop => { stop.click(); return document.getElementById('status').textContent; }"
        assert page.locator("#stop").evaluate(press).startswith("Stopping")
        ui.says("Stopped")
        expect(page.locator("#play")).to_have_text("Pause")
        expect(page.locator("#totals")).to_contain_text("Missed0")
        ui.tab("Export")
        stored = ui.download(page.get_by_role("button", name="The stored plan"), tmp_path)
        assert json.loads(stored.read_text())["job"]["robots"][0]["start"] == [3, 40]


def test_a_finger_draws_a_small_bed_in_a_corner(browser: Browser, tmp_path: Path) -> None:
    with planner(browser, PHONE, field(tmp_path)) as ui:
        page = ui.page
        page.set_viewport_size({"width": 320, "height": 640})
        ui.says()
        ui.tap((0.6, 0.02))
        expect(page.locator("#readout button")).to_be_in_viewport(ratio=1)
        ui.draw("Exclusion")
        x, y = ui.pixel((0.03, 0.03))
        for right, down in ((0, 0), (14, 0), (14, 14), (0, 14)):
            page.touchscreen.tap(x + right, y + down)
        ui.press("Finish")
        assert len(ui.project(tmp_path)["figures"][1]["rings"][0]) == 4


@on_both_sizes
def test_nothing_moves_under_the_pointer(browser: Browser, size: ViewportSize, tmp_path: Path) -> None:
    lawn, bed = figure("Lawn", "work", box(0, 0, 8, 6)), figure("Bed", "exclusion", box(3, 2, 5, 4))
    with planner(browser, size, field(tmp_path, lawn, bed)) as ui:
        page = ui.page
        ui.says()
        row = page.locator("#figures button").first
        row.focus()
        place = row.bounding_box()
        row.click()
        assert row.bounding_box() == place
        ui.tap((0.5, 0.5))
        expect(page.locator("#hint-text")).to_contain_text("Bed")
        ui.select("Lawn")
        ui.press("Add a corner")
        page.locator("#remove-corner").dblclick()
        assert [len(it["rings"][0]) for it in ui.project(tmp_path)["figures"]] == [4, 4]


@on_both_sizes
def test_a_long_error_stands_whole(browser: Browser, size: ViewportSize, tmp_path: Path) -> None:
    with planner(browser, size, field(tmp_path, settings={"battery": "1s"})) as ui:
        ui.page.wait_for_selector("[data-phase=failed]")
        status = ui.page.locator("#status")
        status.evaluate("it => it.append(' and so on'.repeat(30))")
        assert status.evaluate("it => it.scrollHeight <= it.clientHeight")


def colour_of_tile(x: int, y: int) -> tuple[int, int, int]:
    return 40 * (x % 6), 40 * (y % 6), 99


@contextmanager
def tile_server(levels: list[int], deepest: list[int]) -> Iterator[str]:
    """It notes the levels that it is asked for, and has tiles down to the last of `deepest`."""

    class Tiles(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            level, x, y = map(int, self.path.strip("/").split("/"))
            levels.append(level)
            Image.new("RGB", (256, 256), colour_of_tile(x, y)).save(png := io.BytesIO(), "png")
            self.send_response(200)
            self.end_headers()
            # With a status of 404 the browser would log an error.
            self.wfile.write(png.getvalue() if level <= deepest[-1] else b"none")

    with ThreadingHTTPServer(("127.0.0.1", 0), Tiles) as tiles:
        threading.Thread(target=tiles.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{tiles.server_port}/"
        finally:
            tiles.shutdown()


def wait_for_tiles(ui: Planner) -> None:
    assert any(drawn(ui.page)[5, 5, 2] == colour_of_tile(0, 0)[2] for _ in range(200))


def test_a_background_map_lies_in_its_place_once_it_is_asked_for(browser: Browser, tmp_path: Path) -> None:
    levels: list[int] = []
    with tile_server(levels, [20]) as origin:
        with planner(browser, LAPTOP, tiles=origin) as ui:
            page = ui.page
            ui.start_empty()
            ui.field("Tiles").select_option(label="Another address")
            ui.field("Address").fill(origin + "{z}/{x}/{y}")
            assert levels == []
            ui.field("Credit").fill(MARKUP)
            page.keyboard.press("Enter")
            expect(page.locator("#credit")).to_have_text(MARKUP)
            wait_for_tiles(ui)
            page.wait_for_timeout(500)
            pixels, across = drawn(page), 2 ** levels[0]
            for place in ((0.1, 0.3), (0.5, 0.5), (0.85, 0.9), (0.35, 0.7), (0.7, 0.25)):
                page.mouse.move(*ui.pixel(place))
                longitude, latitude = map(float, page.inner_text("#pointer").split(","))
                north = math.log(math.tan(math.radians(45 + latitude / 2))) / math.tau
                expected = colour_of_tile(int((longitude / 360 + 0.5) * across), int((0.5 - north) * across))
                row, column = int(place[1] * pixels.shape[0]), int(place[0] * pixels.shape[1])
                assert tuple(pixels[row, column]) == expected
            saved = ui.save(tmp_path)

        levels.clear()
        with planner(browser, LAPTOP, saved, tiles=origin) as ui:
            expect(ui.field("Address")).to_have_value(origin + "{z}/{x}/{y}")
            drawn(ui.page)
            assert levels == []
            ui.press("Load tiles from this address")
            wait_for_tiles(ui)


@on_both_sizes
def test_failed_tiles_are_asked_for_again_and_shallow_ones_stretched(
    browser: Browser, size: ViewportSize
) -> None:
    deepest = [-1]
    with (
        tile_server([], deepest) as origin,
        planner(browser, size, "--tiles", origin + "{z}/{x}/{y}", tiles=origin) as ui,
    ):
        ui.page.clock.install()
        ui.start_empty()
        expect(ui.page.locator("#credit")).to_contain_text("does not load")
        deepest.append(8)
        ui.page.clock.fast_forward(11_000)
        ui.press("Zoom in")
        wait_for_tiles(ui)
        expect(ui.page.locator("#credit")).to_contain_text("Tiles from")
