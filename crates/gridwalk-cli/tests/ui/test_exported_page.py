"""The exported page and the SVG picture in headless Chromium."""

import json
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pytest
from browsing import LAPTOP, PHONE, centre_of, decoded, drawn, touch, watched
from jobs import EXAMPLES, MARKUP, Job, Point, gridwalk
from playwright.sync_api import Browser, Page, expect

START_MARK, BLOCK, TOOL_ON = (0x0B, 0x8A, 0x3E), (0xDC, 0x26, 0x26), (0xE0, 0xA4, 0x00)
TOOL_FILL = (0xF5, 0xE0, 0x8C)


@pytest.fixture
def page(browser: Browser) -> Iterator[Page]:
    with watched(browser, LAPTOP) as page:
        yield page


@pytest.fixture(params=[LAPTOP, PHONE], ids=["laptop", "phone"])
def either(browser: Browser, request: pytest.FixtureRequest) -> Iterator[Page]:
    with watched(browser, request.param) as page:
        yield page


@pytest.fixture
def phone(browser: Browser) -> Iterator[Page]:
    with watched(browser, PHONE) as page:
        yield page


def click_the_start(page: Page) -> list[float]:
    page.mouse.click(*centre_of(drawn(page), START_MARK))
    assert page.inner_text("#pointer") == page.inner_text("#picked")
    return [float(number) for number in page.inner_text("#picked").split(",")]


def seconds(clock: str) -> int:
    hours, minutes, whole = map(int, clock.split(":"))
    return 3600 * hours + 60 * minutes + whole


def clock(page: Page) -> list[int]:
    """The time now, and at the end."""
    return [seconds(part) for part in page.inner_text("#clock").split(" of ")]


def show(page: Page, job: Job, folder: Path) -> None:
    page.goto(job.export(folder, "a.html")[0].as_uri())


def test_a_click_names_its_cell_after_any_pan_and_zoom(page: Page, office: Job, tmp_path: Path) -> None:
    show(page, office, tmp_path)
    assert f"{office.plan['summary']['moves']} moves" in page.inner_text("#summary")
    x, y = centre_of(drawn(page), START_MARK)
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 200, y - 100)
    page.mouse.up()
    page.mouse.wheel(0, -300)
    page.locator("#fit").press("ArrowLeft")
    page.wait_for_timeout(400)
    moved = drawn(page)
    assert centre_of(moved, START_MARK) == pytest.approx((x + 260, y - 100), abs=2)
    assert click_the_start(page) == [8, 1]
    page.click("#zoom-out")
    assert (drawn(page) != moved).any()
    page.click("#fit")
    page.mouse.click(2, 2)
    expect(page.locator("#picked")).to_be_hidden()
    assert centre_of(drawn(page), START_MARK) == (x, y)


def test_a_click_on_a_floor_gives_metres(page: Page, floor: Job, tmp_path: Path) -> None:
    show(page, floor, tmp_path)
    starts = [pytest.approx(robot["start"], abs=0.03) for robot in floor.plan["job"]["robots"]]
    assert click_the_start(page) in starts
    trips = len(floor.trips) if len(starts) > 1 else 0
    expect(page.get_by_role("checkbox", name=", trip")).to_have_count(trips)


def test_a_click_on_a_field_gives_degrees(page: Page, field: Job, tmp_path: Path) -> None:
    show(page, field, tmp_path)
    assert click_the_start(page) == pytest.approx(field.plan["job"]["robots"][0]["start"], abs=1e-6)
    assert MARKUP in page.inner_text("h1")
    assert MARKUP in page.title()
    expect(page.locator("img")).to_have_count(0)


def test_playing_and_scrubbing_move_along_the_route(page: Page, floor: Job, tmp_path: Path) -> None:
    show(page, floor, tmp_path)
    summary = floor.plan["summary"]
    # The clock leaves out the time to set out and to come to rest, as it does the charging.
    job, last = floor.plan["job"], max(trip.number for trip in floor.trips)
    total, stops = summary.get("makespan", summary["time_s"]), last * job["speed"] / job["acceleration"]
    assert clock(page)[1] == pytest.approx(total - stops, abs=1.5)
    whole = drawn(page)
    page.click("#play")
    expect(page.locator("#play")).to_have_text("Pause")
    expect(page.locator("#clock")).not_to_contain_text("0:00:00 of")
    darkness = []
    for share in ("10", "50", "90"):
        page.fill("#scrub", share)
        darkness.append((255 - drawn(page)).sum())
    expect(page.locator("#play")).to_have_text("Play")
    assert darkness[0] < darkness[1] < darkness[2]
    page.press("#scrub", "ArrowLeft")
    assert page.input_value("#scrub") == "89"
    page.fill("#scrub", "100")
    assert (drawn(page) == whole).all()


def test_a_robot_stands_still_through_its_wait(page: Page, tmp_path: Path) -> None:
    (tmp_path / "hall.txt").write_text("..\n..\n")
    routes = [{"start": [0, 0], "moves": "E" + "." * 17 + "SWN"}]
    plan = {"format": 1, "job": {"kind": "cover", "apart": True}, "routes": routes}
    (tmp_path / "plan.json").write_text(json.dumps(plan))
    (tmp_path / "out").mkdir()
    show(page, Job(tmp_path / "hall.txt", tmp_path / "plan.json"), tmp_path / "out")
    views = []
    for share in ("10", "80", "90"):
        page.fill("#scrub", share)
        views.append(drawn(page))
    assert (views[0] == views[1]).all()
    assert (views[1] != views[2]).any()


@pytest.mark.parametrize("share", ["100", "99"])
def test_each_layer_can_be_hidden(page: Page, field: Job, tmp_path: Path, share: str) -> None:
    show(page, field, tmp_path)
    page.fill("#scrub", share)
    whole = drawn(page)
    for label in ("transit ground", "swept", "lap", "lane", "transit, tool off", "start"):
        page.get_by_label(label, exact=True).uncheck()
        # More than a faded line's worth, so that the trail of a playing route has to go too.
        assert abs(drawn(page) - whole).max() > (20 if "ground" in label or label == "swept" else 80), label
        page.get_by_label(label, exact=True).check()
    assert (drawn(page) == whole).all()


def test_a_phone_has_a_long_slider_and_marks_a_shaky_tap(phone: Page, office: Job, tmp_path: Path) -> None:
    show(phone, office, tmp_path)
    assert phone.locator("#scrub").evaluate("slider => slider.clientWidth") > 300
    bare = drawn(phone)
    x, y = centre_of(bare, START_MARK)
    touch(phone, [(x, y)], [(x + 6, y + 5)])
    expect(phone.locator("#picked")).to_have_text("8,1")
    expect(phone.locator("#picked")).to_be_in_viewport(ratio=1)
    near = np.s_[int(y) - 20 : int(y) + 20, int(x) : int(x) + 20]
    assert (drawn(phone)[near] != bare[near]).any()
    phone.mouse.click(x + 100, y, button="right")
    expect(phone.locator("#picked")).to_have_text("8,1")


def test_each_trip_has_a_box_and_a_time_and_hidden_ones_are_skipped(either: Page, tmp_path: Path) -> None:
    page = either
    (tmp_path / "hall.txt").write_text(("." * 17 + "\n") * 17)
    job = Job.run(tmp_path, "cover", tmp_path / "hall.txt", "--start 8,8 --battery 34 --effort fast")
    costs = [len(route["moves"]) for route in job.plan["routes"]]
    assert len(costs) > 10
    (tmp_path / "page").mkdir()
    show(page, job, tmp_path / "page")
    assert page.locator(".nested .time").all_inner_texts() == [f"cost {cost}" for cost in costs]
    whole = drawn(page)
    page.get_by_label("all trips").uncheck()
    for number in (2, 11):
        page.locator(".nested input").nth(number - 1).check()
    page.fill("#scrub", "0")
    expect(page.locator("#clock")).to_have_text(f"cost 0 of {costs[1] + costs[10]}")

    page.goto("about:blank")
    page.go_back()
    assert page.locator("#layers input:not(:checked)").count() == 0
    assert page.input_value("#scrub") == "100"
    assert (drawn(page) == whole).all()


def room_plan(folder: Path, flags: str, *routes: list[Point]) -> Job:
    """Each robot drives one lane, with a bar 1 m behind its axle, and takes 8 s for a quarter turn."""
    (folder / "room.pgm").write_text("P2 10 10 255 " + "254 " * 100)
    machine = "--resolution 1 --tool-width 1 --tool-shape bar --tool-offset -1,0 --speed 1 --turn-time 8"
    job = Job.run(
        folder, "cover", folder / "room.pgm", f"{machine} --acceleration 0 {flags} --open --effort fast"
    )
    plan = job.plan
    plan["job"]["trips"], plan["job"]["battery"], plan["summary"] = 1, 100, {}
    for route, points in zip(plan["routes"], routes, strict=True):
        route["legs"] = [{"kind": "lane", "points": points}]
    job.file.write_text(json.dumps(plan))
    (folder / "page").mkdir()
    return job


def bar_at(page: Page, share: float) -> list[float]:
    page.fill("#scrub", f"{100 * share:g}")
    rows, columns = np.nonzero((drawn(page) == TOOL_ON).all(axis=2))
    page.mouse.move(columns.mean(), rows.mean())
    return [float(it) for it in page.inner_text("#pointer").split(",")]


def test_a_robot_keeps_the_plans_clock_and_stands_to_turn(page: Page, tmp_path: Path) -> None:
    show(page, room_plan(tmp_path, "--start 2,2", [(2, 2), (8, 2), (8, 8)]), tmp_path / "page")
    assert clock(page) == [20, 20]
    for time, bar in ((3, (4, 2)), (6, (7, 2)), (10, (7.29, 1.29)), (14, (8, 1)), (17, (8, 4))):
        assert bar_at(page, time / 20) == pytest.approx(bar, abs=0.06)

    page.clock.install()
    page.clock.pause_at(2**32)
    page.fill("#scrub", "0")
    page.select_option("#pace", label="1×")  # noqa: RUF001
    page.click("#play")
    page.clock.fast_forward(7000)
    assert clock(page) == [7, 20]


def test_a_robot_stands_to_turn_from_its_heading(either: Page, tmp_path: Path) -> None:
    show(either, room_plan(tmp_path, "--start 2,2 --heading 90", [(2, 2), (6, 2)]), tmp_path / "page")
    assert clock(either) == [12, 12]
    for time, bar in ((4, (1.29, 1.29)), (8, (1, 2)), (10, (3, 2))):
        assert bar_at(either, time / 12) == pytest.approx(bar, abs=0.08)


def test_robots_that_keep_apart_all_wait_for_the_longest_first_turn(page: Page, tmp_path: Path) -> None:
    flags = "--start 2,2 --heading 90 --start 2,7 --heading 0"
    show(page, room_plan(tmp_path, flags, [(2, 2), (6, 2)], [(2, 7), (8, 7)]), tmp_path / "page")
    assert page.locator("#layers .time").all_inner_texts() == ["0:00:12", "0:00:14"]


def test_a_drives_page_plays_it_and_names_its_rooms(either: Page, tmp_path: Path) -> None:
    (log := tmp_path / "log.csv").write_text("t,x,y\n0,-1.5,1\n10,0,1.8\n30,2,1.8\n")
    report = tmp_path / "drive.html"
    gridwalk("report", EXAMPLES / "flat.yaml", log, "--tool-width", "0.3", "--rooms", "-o", report)
    either.goto(report.as_uri())
    assert clock(either) == [30, 30]
    expect(either.locator("#summary li", has_text="room ")).to_have_count(6)
    items = json.loads(either.locator("#scene").text_content() or "")["items"]
    tags = [it["shape"]["text"] for it in items if it["shape"]["kind"] == "tag"]
    assert tags == [f"room {number}" for number in range(1, 7)]


def test_the_view_follows_a_round_robot_whose_tool_shows(either: Page, tmp_path: Path) -> None:
    page = either
    (tmp_path / "room.pgm").write_text("P2 10 10 255 " + "254 " * 100)
    flags = "--resolution 1 --tool-width 1 --start 2,2 --effort fast"
    (tmp_path / "page").mkdir()
    show(page, Job.run(tmp_path, "cover", tmp_path / "room.pgm", flags), tmp_path / "page")
    page.locator("#scrub").click()
    for key in "+++":
        page.keyboard.press(key)
    page.keyboard.press(" ")
    expect(page.locator("#play")).to_have_text("Pause")
    page.click("#follow")
    for share in ("30", "60"):
        page.fill("#scrub", share)
        pixels = drawn(page)
        rows, columns = np.nonzero(abs(pixels - TOOL_FILL).max(axis=2) < 14)
        assert len(rows) > 0.025 * min(pixels.shape[:2]) ** 2
        assert (rows.mean() / pixels.shape[0], columns.mean() / pixels.shape[1]) == pytest.approx(
            (0.5, 0.5), abs=0.31
        )


def test_a_barrier_shows_its_blocks_sides_and_proof(page: Page, barrier: Job, tmp_path: Path) -> None:
    show(page, barrier, tmp_path)
    expect(page.locator("#player")).to_be_hidden()
    assert {"from", "to", "block", "path of the proof"} <= set(page.locator("label").all_inner_texts())
    page.mouse.click(*centre_of(drawn(page), BLOCK))
    assert page.inner_text("#picked") in {f"{row},{col}" for row, col in barrier.plan["blocked"]}


def test_a_map_too_large_for_lines_hides_each_robot_alone(page: Page, tmp_path: Path) -> None:
    starts = "--start", "0,0", "--start", "0,1099"
    gridwalk("cover", "--board", "60x1100", *starts, "--effort", "fast", "-o", tmp_path / "a.html")
    page.goto((tmp_path / "a.html").as_uri())

    def bare_share() -> float:
        pixels = drawn(page)
        middle = pixels.shape[0] // 2
        return float((pixels[middle - 15 : middle + 15, 60:-60] == 255).all(axis=2).mean())

    assert bare_share() < 0.01
    page.get_by_label("robot 0").uncheck()
    assert bare_share() == pytest.approx(0.5, abs=0.15)
    page.get_by_label("robot 1").uncheck()
    assert bare_share() > 0.99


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
    touch(page, [(x, y), (x + 50, y)], [(x, y), (x + 250, y)])
    page.wait_for_timeout(600)
    assert (drawn(page) == START_MARK).all(axis=2).sum() < 2 * (fitted == START_MARK).all(axis=2).sum()
    cell = 0.94 * fitted.shape[0] / 300 * 5
    page.mouse.click(x + 20 * cell, y)
    assert [int(number) for number in page.inner_text("#picked").split(",")] == pytest.approx(
        [150, 170], abs=1
    )
