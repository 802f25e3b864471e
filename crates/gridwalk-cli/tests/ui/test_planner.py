"""The planner page in headless Chromium, used as a person would."""

import base64
import io
import json
import math
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import pytest
from browsing import LAPTOP, PHONE, drawn, touch, watched
from jobs import EXAMPLES, MARKUP, Point, gridwalk
from PIL import Image
from playwright.sync_api import Browser, Locator, Page, ViewportSize, expect
from serving import plan_of_command, served


class Planner:
    """Places on the map are shares of its width and height."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.has_fingers = page.viewport_size == PHONE

    def press(self, name: str, within: str = "body") -> None:
        self.page.locator(within).get_by_role("button", name=name, exact=True).click()

    def tab(self, name: str) -> None:
        self.page.get_by_role("tab", name=name).click()

    def field(self, label: str) -> Locator:
        return self.page.get_by_label(label, exact=True).locator("visible=true")

    def pixel(self, place: Point) -> Point:
        box = self.page.locator("#map").bounding_box()
        assert box
        return box["x"] + place[0] * box["width"], box["y"] + place[1] * box["height"]

    def tap(self, *places: Point) -> None:
        for place in places:
            (self.page.touchscreen.tap if self.has_fingers else self.page.mouse.click)(*self.pixel(place))

    def draw(self, tool: str, *places: Point) -> None:
        self.press(tool, "#tools")
        self.tap(*places)

    def drag(self, start: Point, end: Point) -> None:
        if self.has_fingers:
            touch(self.page, [self.pixel(start)], [self.pixel(end)])
            return
        self.page.mouse.move(*self.pixel(start))
        self.page.mouse.down()
        self.page.mouse.move(*self.pixel(end), steps=2)
        self.page.mouse.up()

    def drop(self, *files: Path) -> None:
        script = """files => {
            const dataTransfer = new DataTransfer();
            for (const [name, text] of files) {
                dataTransfer.items.add(new File([Uint8Array.from(atob(text), c => c.charCodeAt())], name));
            }
            document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
        }"""
        self.page.evaluate(script, [(it.name, base64.b64encode(it.read_bytes()).decode()) for it in files])

    def set_effort(self, effort: str) -> None:
        self.tab("Job")
        if not self.field("Effort").count():
            self.page.get_by_text("Search", exact=True).click()
        self.field("Effort").select_option(effort)

    def says(self, words: str = "Planned and checked") -> None:
        expect(self.page.locator("#status")).to_contain_text(words)

    def figures(self) -> list[str]:
        return self.page.locator("#figures button").all_text_contents()

    def download(self, button: Locator, folder: Path) -> Path:
        with self.page.expect_download() as event:
            button.click()
        event.value.save_as(file := folder / event.value.suggested_filename)
        return file

    def plan_and_check_its_command(self, folder: Path) -> dict[str, Any]:
        self.says()
        self.tab("Export")
        stored = self.download(self.page.get_by_role("button", name="The stored plan"), folder)
        plan: dict[str, Any] = json.loads(stored.read_text())
        for button in self.page.locator("#inputs button").all():
            self.download(button, folder)
        assert plan_of_command(self.page.locator("#command").text_content() or "", folder) == plan
        return plan


@contextmanager
def planner(browser: Browser, size: ViewportSize, *arguments: object, tiles: str = "") -> Iterator[Planner]:
    with served(*arguments) as server, watched(browser, size, server.origin, *filter(None, [tiles])) as page:
        page.goto(server.address)
        yield Planner(page)


def start_empty(ui: Planner) -> None:
    ui.field("Latitude").fill("52.1")
    ui.field("Longitude").fill("5.8")
    ui.press("Start drawing")


@pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
def test_from_an_empty_field_to_a_download(browser: Browser, size: ViewportSize, tmp_path: Path) -> None:
    with planner(browser, size) as ui:
        page = ui.page
        start_empty(ui)
        ui.set_effort("fast")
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
        job = ui.plan_and_check_its_command(tmp_path)["job"]
        assert (job["speed"], job["robots"][0]["heading"], len(job["along"])) == (0.7, 90, 2)

        saved = ui.download(page.locator("#save"), tmp_path)
        shown = json.loads(gridwalk("show", saved, "--json").stdout)
        assert ([area["name"] for area in shown["areas"]], shown["warnings"]) == ([MARKUP], [])
        with page.expect_file_chooser() as event:
            ui.press("Open", "header")
        event.value.set_files(saved)
        expect(page.locator("#map-name")).to_have_text("ground.geojson")
        assert ui.figures() == figures
        expect(page.locator("img")).to_have_count(0)


def test_the_keys_alone_draw_move_and_undo(browser: Browser) -> None:
    with planner(browser, LAPTOP) as ui:
        page, keys = ui.page, ui.page.keyboard
        start_empty(ui)
        ui.set_effort("fast")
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
        page.locator("#figures button").press("Enter")
        keys.press("Enter")
        keys.press("Delete")
        ui.says("Draw a work area")
        keys.press("Control+z")
        assert ui.figures() == ["Work area76.2 m²"]


def test_dropped_files_open_or_say_what_they_lack(browser: Browser, tmp_path: Path) -> None:
    files = [Path(shutil.copy(EXAMPLES / name, tmp_path)) for name in ("flat.pgm", "flat.yaml")]
    with planner(browser, LAPTOP, EXAMPLES / "parcels.zip") as ui:
        page = ui.page
        page.get_by_label("Long meadow").check()
        ui.press("Open it")
        expect(page.locator("#figures")).to_contain_text("Long meadow")
        ui.drop(files[1])
        expect(page.locator("#welcome-fault")).to_contain_text("flat.pgm")
        ui.drop(*files)
        expect(page.locator("#map-name")).to_have_text("flat.yaml")
        ui.set_effort("fast")
        ui.tab("Machine")
        expect(page.get_by_role("button", name="Vacuum")).to_have_attribute("aria-pressed", "true")
        (tmp_path / "own.toml").write_text("tool-width = 0.6\nangle = [0]")
        with page.expect_file_chooser() as event:
            ui.press("Load a machine file…")
        event.value.set_files(tmp_path / "own.toml")
        expect(ui.field("Robot radius")).to_have_value("")
        ui.says()
        ui.draw("Zone", (0.1, 0.25), (0.4, 0.25), (0.4, 0.7), (0.1, 0.7), (0.1, 0.7))
        ui.draw("Exclusion", (0.2, 0.4), (0.25, 0.4), (0.25, 0.5), (0.25, 0.5))
        job = ui.plan_and_check_its_command(tmp_path)["job"]
        assert (len(job["zone"]), len(job["keepout"]), job["tool_width"], job["angle"]) == (1, 1, 0.6, 0)


def test_a_search_on_cells_can_be_stopped(browser: Browser, tmp_path: Path) -> None:
    (tmp_path / "hall.txt").write_text("\n".join(["." * 90, ".." + "#...." * 17 + "...", "." * 90] * 20))
    with planner(browser, PHONE, tmp_path / "hall.txt") as ui:
        ui.set_effort("best")
        ui.field("Turn cost").fill("2")
        ui.draw("Start", (0.3, 0.5))
        ui.field("ROW,COL").fill("3,40")
        ui.page.keyboard.press("Enter")
        ui.draw("Exclusion", (0.6, 0.5), (0.7, 0.6))
        ui.says("Looking for a better one")
        ui.press("Stop")
        ui.says("Stopped")
        ui.tab("Export")
        expect(ui.page.locator("#command")).to_contain_text("--start 3,40")
        expect(ui.page.locator("#command")).to_contain_text("--keepout")
        expect(ui.page.locator("#totals")).to_contain_text("Missed0")


def colour_of_tile(x: int, y: int) -> tuple[int, int, int]:
    return 40 * (x % 6), 40 * (y % 6), 99


class Tiles(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        level, x, y = map(int, self.path.strip("/").split("/"))
        self.server.levels.append(level)  # type: ignore[attr-defined]
        Image.new("RGB", (256, 256), colour_of_tile(x, y)).save(png := io.BytesIO(), "png")
        self.send_response(200)
        self.end_headers()
        self.wfile.write(png.getvalue())


def test_a_background_map_lies_in_its_place_once_it_is_asked_for(browser: Browser) -> None:
    levels: list[int] = []
    with ThreadingHTTPServer(("127.0.0.1", 0), Tiles) as tiles:
        vars(tiles)["levels"] = levels
        threading.Thread(target=tiles.serve_forever, daemon=True).start()
        origin = f"http://127.0.0.1:{tiles.server_port}/"
        with planner(browser, LAPTOP, tiles=origin) as ui:
            page = ui.page
            start_empty(ui)
            ui.field("Tiles").select_option(label="Another address")
            ui.field("Address").fill(origin + "{z}/{x}/{y}")
            assert levels == []
            ui.field("Credit").fill(MARKUP)
            page.keyboard.press("Enter")
            expect(page.locator("#credit")).to_have_text(MARKUP)
            page.wait_for_function("""() => performance.getEntriesByType("resource").some(
                ({initiatorType}) => initiatorType === "img")""")
            page.wait_for_timeout(500)
            pixels, across = drawn(page), 2 ** levels[0]
            for place in ((0.1, 0.3), (0.5, 0.5), (0.85, 0.9), (0.35, 0.7), (0.7, 0.25)):
                page.mouse.move(*ui.pixel(place))
                longitude, latitude = map(float, page.inner_text("#pointer").split(","))
                north = math.log(math.tan(math.radians(45 + latitude / 2))) / math.tau
                expected = colour_of_tile(int((longitude / 360 + 0.5) * across), int((0.5 - north) * across))
                row, column = int(place[1] * pixels.shape[0]), int(place[0] * pixels.shape[1])
                assert tuple(pixels[row, column]) == expected
        tiles.shutdown()

        with planner(browser, LAPTOP, "--tiles", origin + "{z}/{x}/{y}", tiles=origin) as ui:
            expect(ui.page.locator("#tiles-address")).to_have_value(origin + "{z}/{x}/{y}")
