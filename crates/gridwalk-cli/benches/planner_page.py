#!/usr/bin/env python3
"""Times the planner page in headless Chromium: from an edit to its route, and the frames of a pan.

Usage: target/ci/venv/bin/python crates/gridwalk-cli/benches/planner_page.py BINARY
`.ci/check-ui.sh` installs that Python and the browser. Give it a release build.
"""

import json
import math
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

EXAMPLES = Path(__file__).resolve().parents[3] / "examples"
EDITS, FRAMES, HECTARES = 5, 180, 200

# From the key that moves the selected figure, to the frame after the one that shows the new route.
TIME_AN_EDIT = """async () => {
    const frame = () => new Promise(requestAnimationFrame);
    const began = performance.now();
    const key = "ArrowLeft";
    document.body.dispatchEvent(new KeyboardEvent("keydown", {key, shiftKey: true, bubbles: true}));
    while (document.getElementById("results").dataset.phase === "planning") await frame();
    await frame();
    await frame();
    return performance.now() - began;
}"""
# One small step of a pan in every frame.
TIME_A_PAN = """async frames => {
    const [map, times] = [document.getElementById("map"), []];
    for (let frame = 0; frame <= frames; frame++) {
        const key = ["ArrowLeft", "ArrowUp", "ArrowRight", "ArrowDown"][Math.floor(frame / 45) % 4];
        map.dispatchEvent(new KeyboardEvent("keydown", {key, altKey: true, bubbles: true}));
        await new Promise(requestAnimationFrame);
        times.push(performance.now());
    }
    return times.slice(1).map((time, index) => time - times[index]);
}"""


@contextmanager
def planned(browser: Browser, binary: str, map_file: Path, effort: str) -> Iterator[Page]:
    """The page, with the example machine that it picks, once its search is over."""
    command = [binary, "ui", str(map_file), "--no-browser"]
    with (
        # The user's own machines and work stay out of it.
        tempfile.TemporaryDirectory() as data,
        subprocess.Popen(
            command,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            text=True,
            env=os.environ | {"XDG_DATA_HOME": data},
        ) as server,
    ):
        try:
            assert server.stdout
            page = browser.new_page(viewport={"width": 1366, "height": 768})
            page.goto(server.stdout.readline().strip())
            page.get_by_role("tab", name="Job").click()
            page.click("#job-more summary")
            page.locator("#set-effort").get_by_role("button", name=effort).click()
            page.get_by_role("tab", name="Ground").click()
            wait_for_the_plan(page)
            yield page
            page.close()
        finally:
            server.terminate()


def wait_for_the_plan(page: Page) -> None:
    page.wait_for_selector("[data-phase=done], [data-phase=failed]", timeout=600_000)
    if page.get_attribute("#results", "data-phase") == "failed":
        sys.exit(page.inner_text("#status"))


def large_field() -> object:
    """An oval with two ponds, at 52° north."""

    def oval(east: float, north: float, area: float) -> list[tuple[float, float]]:
        radius, turns = math.sqrt(area / math.pi), [math.tau * (step % 24) / 24 for step in range(25)]
        metres = [(east + 1.25 * radius * math.cos(it), north + 0.8 * radius * math.sin(it)) for it in turns]
        return [(9 + x / 68_678, 52 + y / 111_267) for x, y in metres]

    rings = [oval(0, 0, (HECTARES + 5) * 1e4), oval(300, 100, 1e4), oval(-400, -200, 1e4)]
    return {"type": "Polygon", "coordinates": rings}


def time_edits(browser: Browser, binary: str, example: str) -> None:
    times = []
    with planned(browser, binary, EXAMPLES / example, "normal") as page:
        page.locator("#figures button").last.click()
        for _ in range(EDITS):
            times.append(page.evaluate(TIME_AN_EDIT))
            wait_for_the_plan(page)
    print(f"{example}, edit to route: median {statistics.median(times):.0f} ms, longest {max(times):.0f} ms")


def time_pans(browser: Browser, binary: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        (field := Path(folder) / "field.geojson").write_text(json.dumps(large_field()))
        with planned(browser, binary, field, "fast") as page:
            size = page.locator("#figures .faint").first.inner_text()
            for view, zooms in (("whole", 0), ("close", 6)):
                for _ in range(zooms):
                    page.keyboard.press("+")
                page.wait_for_timeout(1000)
                times = sorted(page.evaluate(TIME_A_PAN, FRAMES))
                print(
                    f"{size}, {view}, frames of a pan: median {statistics.median(times):.0f} ms, "
                    f"95% within {times[int(0.95 * FRAMES)]:.0f} ms, longest {times[-1]:.0f} ms"
                )


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=flags)
        for example in ("garden.geojson", "field.geojson"):
            time_edits(browser, sys.argv[1], example)
        time_pans(browser, sys.argv[1])


if __name__ == "__main__":
    main()
