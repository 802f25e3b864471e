"""The planner page in headless Chromium, used as a person would."""

import base64
import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pytest
from browsing import LAPTOP, PHONE, touch, watched
from jobs import Point
from playwright.sync_api import Browser, Locator, Page, ViewportSize, expect
from serving import Server, plan_of_command, served

on_both_sizes = pytest.mark.parametrize("size", [LAPTOP, PHONE], ids=["laptop", "phone"])
Json = dict[str, Any]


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
        self.drag_pixels(self.pixel(start), self.pixel(end))

    def drag_pixels(self, start: Point, end: Point) -> None:
        if self.has_fingers:
            touch(self.page, [start], [end])
            return
        self.page.mouse.move(*start)
        self.page.mouse.down()
        self.page.mouse.move(*end, steps=2)
        self.page.mouse.up()

    def drag_up(self, area: str) -> None:
        grip = self.page.get_by_role("button", name=f"Move {area}")
        grip.focus()
        place = grip.bounding_box()
        assert place
        x, y = place["x"] + place["width"] / 2, place["y"] + place["height"] / 2
        self.drag_pixels((x, y), (x, y - place["height"]))

    def drop(self, *files: Path) -> None:
        script = """files => {
            const dataTransfer = new DataTransfer();
            for (const [name, text] of files) {
                dataTransfer.items.add(new File([Uint8Array.from(atob(text), c => c.charCodeAt())], name));
            }
            document.body.dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
        }"""
        self.page.evaluate(script, [(it.name, base64.b64encode(it.read_bytes()).decode()) for it in files])

    def choose(self, button: Locator, *files: Path) -> None:
        with self.page.expect_file_chooser() as event:
            button.click()
        event.value.set_files(files)

    def open(self, *files: Path) -> None:
        self.page.wait_for_selector("#welcome[open], #hint-text:not(:empty)")
        if not self.page.locator("#welcome").is_visible():
            self.press("Open", "header")
        self.choose(self.page.locator("#choose"), *files)

    def start_empty(self) -> None:
        self.field("Latitude").fill("52.1")
        self.field("Longitude").fill("5.8")
        self.press("Start drawing")

    def more(self, tab: str) -> None:
        self.tab(tab)
        for closed in self.page.locator("details:not([open]) > summary:visible").all():
            closed.click()

    def set_effort(self, effort: str) -> None:
        self.more("Job")
        self.press(effort, "#set-effort")

    def says(self, words: str = "Planned and checked") -> None:
        expect(self.page.locator("#status")).to_contain_text(words)

    def shows(self, name: str) -> None:
        expect(self.page.locator("#map-name")).to_have_value(name)

    def figures(self) -> list[str]:
        return self.page.locator("#figures button").all_text_contents()

    def select(self, figure: str) -> None:
        self.tab("Ground")
        self.page.locator("#figures button", has_text=re.compile(f"^{figure}")).click()

    def download(self, button: Locator, folder: Path) -> Path:
        with self.page.expect_download() as event:
            button.click()
        event.value.save_as(file := folder / event.value.suggested_filename)
        return file

    def save(self, folder: Path) -> Path:
        return self.download(self.page.locator("#save"), folder)

    def project(self, folder: Path) -> Json:
        project: Json = json.loads(self.save(folder).read_text())
        return project

    def plan(self, folder: Path) -> Json:
        """The plan on the page, once the offered command has given the same."""
        self.says()
        self.tab("Export")
        stored = self.download(self.page.get_by_role("button", name="The stored plan"), folder)
        plan: Json = json.loads(stored.read_text())
        stored.unlink()
        self.download(self.page.locator("#save-project"), folder)
        assert plan_of_command(self.page.locator("#command").text_content() or "", folder) == plan
        return plan


@contextmanager
def visiting(browser: Browser, size: ViewportSize, server: Server, *others: str) -> Iterator[Planner]:
    with watched(browser, size, server.origin, *others) as page:
        page.goto(server.address)
        yield Planner(page)


@contextmanager
def planner(
    browser: Browser, size: ViewportSize, *arguments: object, data: Path | None = None, tiles: str = ""
) -> Iterator[Planner]:
    with (
        served(*arguments, data=data) as server,
        visiting(browser, size, server, *filter(None, [tiles])) as ui,
    ):
        yield ui
