"""The page and the SVG picture in headless Chromium. $CHROMIUM names a browser off the PATH."""

import io
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pytest
from jobs import EXAMPLES, MARKUP, Job, gridwalk
from numpy.typing import NDArray
from PIL import Image
from playwright.sync_api import Browser, Page, expect, sync_playwright

START_MARK, BLOCK = (0x0B, 0x8A, 0x3E), (0xDC, 0x26, 0x26)
Pixels = NDArray[np.int_]


@pytest.fixture(scope="module")
def browser() -> Iterator[Browser]:
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=flags)


@pytest.fixture
def page(browser: Browser) -> Iterator[Page]:
    """Fails its test on any console message, error, dialog or request beyond the file itself."""
    page = browser.new_page(viewport={"width": 1200, "height": 800}, offline=True)
    complaints: list[str] = []
    requests: list[str] = []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error.message))
    page.on("dialog", lambda dialog: complaints.append(dialog.message))
    page.on("request", lambda request: requests.append(request.url))
    yield page
    assert complaints == []
    assert [url for url in requests if not url.startswith("data:")] == [page.url]
    page.close()


def decoded(png: bytes) -> Pixels:
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), dtype=int)


def drawn(page: Page) -> Pixels:
    """The map once it has been drawn. Its top left corner is the window's."""
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return decoded(page.locator("#map").screenshot())


def centre_of(pixels: Pixels, colour: tuple[int, int, int]) -> tuple[float, float]:
    """Of the topmost mark in this colour."""
    rows, columns = np.nonzero((pixels == colour).all(axis=2))
    near = np.hypot(rows - rows[0], columns - columns[0]) < 18
    return float(columns[near].mean()) + 0.5, float(rows[near].mean()) + 0.5


def click_the_start(page: Page) -> list[float]:
    page.mouse.click(*centre_of(drawn(page), START_MARK))
    assert page.inner_text("#pointer") == page.inner_text("#picked")
    return [float(number) for number in page.inner_text("#picked").split(",")]


def show(page: Page, job: Job, folder: Path) -> None:
    page.goto(job.export(folder, "a.html")[0].as_uri())


def test_a_click_names_its_cell_after_any_pan_and_zoom(page: Page, office: Job, tmp_path: Path) -> None:
    show(page, office, tmp_path)
    assert f"{office.plan['summary']['moves']} moves" in page.inner_text("#summary")
    assert click_the_start(page) == [8, 1]
    fitted = drawn(page)
    x, y = centre_of(fitted, START_MARK)
    page.mouse.down()
    page.mouse.move(x + 200, y - 100)
    page.mouse.up()
    page.mouse.wheel(0, -300)
    page.locator("#map").press("ArrowLeft")
    moved = drawn(page)
    assert centre_of(moved, START_MARK) == pytest.approx((x + 260, y - 100), abs=2)
    assert click_the_start(page) == [8, 1]
    page.click("#zoom-out")
    assert (drawn(page) != moved).any()
    page.click("#fit")
    assert centre_of(drawn(page), START_MARK) == (x, y)


def test_a_click_on_a_floor_gives_metres(page: Page, floor: Job, tmp_path: Path) -> None:
    show(page, floor, tmp_path)
    starts = [pytest.approx(robot["start"], abs=0.03) for robot in floor.plan["job"]["robots"]]
    assert click_the_start(page) in starts
    expect(page.get_by_role("checkbox", name="robot")).to_have_count(len(starts) if len(starts) > 1 else 0)


def test_a_click_on_a_field_gives_degrees(page: Page, field: Job, tmp_path: Path) -> None:
    show(page, field, tmp_path)
    assert click_the_start(page) == pytest.approx(field.plan["job"]["robots"][0]["start"], abs=1e-6)
    assert MARKUP in page.inner_text("h1")
    assert MARKUP in page.title()
    expect(page.locator("img")).to_have_count(0)


def test_playing_and_scrubbing_move_along_the_route(page: Page, floor: Job, tmp_path: Path) -> None:
    show(page, floor, tmp_path)
    summary = floor.plan["summary"]
    hours, minutes, seconds = map(int, page.inner_text("#clock").split(" of ")[1].split(":"))
    whole_time = summary.get("makespan", summary["time_s"])
    assert 3600 * hours + 60 * minutes + seconds == pytest.approx(whole_time, abs=1.5)
    whole = drawn(page)
    page.click("#play")
    expect(page.locator("#play")).to_have_text("Pause")
    expect(page.locator("#clock")).not_to_contain_text("0:00:00 of")
    darkness = []
    for share in ("0.1", "0.5", "0.9"):
        page.fill("#scrub", share)
        darkness.append((255 - drawn(page)).sum())
    expect(page.locator("#play")).to_have_text("Play")
    assert darkness[0] < darkness[1] < darkness[2]
    page.fill("#scrub", "1")
    assert (drawn(page) == whole).all()


def test_each_layer_can_be_hidden(page: Page, field: Job, tmp_path: Path) -> None:
    show(page, field, tmp_path)
    whole = drawn(page)
    for label in ("transit ground", "swept", "lap", "lane", "transit, tool off", "start"):
        page.get_by_label(label, exact=True).uncheck()
        assert (drawn(page) != whole).any(), label
        page.get_by_label(label, exact=True).check()
    assert (drawn(page) == whole).all()


def test_a_barrier_shows_its_blocks_sides_and_proof(page: Page, barrier: Job, tmp_path: Path) -> None:
    show(page, barrier, tmp_path)
    expect(page.locator("#player")).to_be_hidden()
    assert {"from", "to", "block", "path of the proof"} <= set(page.locator("label").all_inner_texts())
    page.mouse.click(*centre_of(drawn(page), BLOCK))
    assert page.inner_text("#picked") in {f"{row},{col}" for row, col in barrier.plan["blocked"]}


def test_a_map_too_large_for_lines_is_drawn_as_an_image(page: Page, tmp_path: Path) -> None:
    gridwalk("cover", "--board", "300x2100", "--effort", "fast", "-o", tmp_path / "a.html")
    page.goto((tmp_path / "a.html").as_uri())
    middle = np.s_[340:400, 100:800]
    assert not (drawn(page)[middle] == 255).all(axis=2).any()
    page.get_by_label("first to last").uncheck()
    assert (drawn(page)[middle] == 255).mean() > 0.99


@pytest.mark.parametrize(
    "job", [("cover", "office.txt"), ("cover", "flat.yaml", "--tool-width", "0.3"), ("show", "lawn.kml")]
)
def test_svg_and_png_show_the_same_picture(page: Page, tmp_path: Path, job: tuple[str, ...]) -> None:
    svg, png = tmp_path / "a.svg", tmp_path / "a.png"
    gridwalk(job[0], EXAMPLES / job[1], *job[2:], "-o", svg, "-o", png)
    ours = decoded(png.read_bytes())
    page.set_viewport_size({"width": ours.shape[1], "height": ours.shape[0]})
    page.goto(svg.as_uri())
    # Letters and the edges of lines are smoothed in other ways.
    assert (abs(decoded(page.screenshot()) - ours).max(axis=2) > 80).mean() < 0.01


def test_two_fingers_zoom_a_heavy_scene(page: Page, tmp_path: Path) -> None:
    """A heavy scene is only stretched while the view moves, and drawn afresh when it rests."""
    walls = np.random.default_rng(1).choice(["#", "."], (300, 300), p=[0.1, 0.9])
    walls[150, :] = "."
    (tmp_path / "map.txt").write_text("\n".join(map("".join, walls)))
    flags = "--start", "150,150", "--effort", "fast", "-o", tmp_path / "a.html"
    gridwalk("cover", tmp_path / "map.txt", *flags)
    page.goto((tmp_path / "a.html").as_uri())
    fitted = drawn(page)
    x, y = centre_of(fitted, START_MARK)
    touch = page.context.new_cdp_session(page)
    for kind, gaps in (("touchStart", [0, 50]), ("touchMove", [0, 250]), ("touchEnd", [])):
        fingers = [{"x": x + gap, "y": y, "id": finger} for finger, gap in enumerate(gaps)]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    page.wait_for_timeout(600)
    assert (drawn(page) == START_MARK).all(axis=2).sum() < 2 * (fitted == START_MARK).all(axis=2).sum()
    cell = 0.94 * fitted.shape[0] / 300 * 5
    page.mouse.click(x + 20 * cell, y)
    assert [int(number) for number in page.inner_text("#picked").split(",")] == pytest.approx(
        [150, 170], abs=1
    )
