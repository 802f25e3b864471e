"""Pages at a laptop's and a phone's size, their pixels, and fingers on them."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np
from jobs import Point
from numpy.typing import NDArray
from PIL import Image
from playwright.sync_api import Browser, Page, ViewportSize

LAPTOP, PHONE = ViewportSize(width=1200, height=800), ViewportSize(width=360, height=740)
Pixels = NDArray[np.int_]


@contextmanager
def watched(browser: Browser, size: ViewportSize, *servers: str) -> Iterator[Page]:
    """Fails on any console message, error or dialog, and on a request to any but these servers."""
    page = browser.new_page(viewport=size, has_touch=size == PHONE, offline=not servers)
    complaints: list[str] = []
    requests: list[str] = []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(error.message))
    page.on("dialog", lambda dialog: complaints.append(dialog.message))
    page.on("request", lambda request: requests.append(request.url))
    try:
        yield page
        assert complaints == []
        assert [url for url in requests if not url.startswith(("data:", "blob:", page.url, *servers))] == []
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    finally:
        page.close()


def decoded(png: bytes) -> Pixels:
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGB"), dtype=int)


def drawn(page: Page, canvas: str = "#map") -> Pixels:
    """The map once it has been drawn."""
    page.evaluate("new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))")
    return decoded(page.locator(canvas).screenshot())


def centre_of(pixels: Pixels, colour: tuple[int, int, int]) -> Point:
    """Of the topmost mark in this colour."""
    rows, columns = np.nonzero((pixels == colour).all(axis=2))
    near = np.hypot(rows - rows[0], columns - columns[0]) < 18
    return float(columns[near].mean()) + 0.5, float(rows[near].mean()) + 0.5


def touch(page: Page, *moments: list[Point]) -> None:
    """Puts fingers down at the first moment's pixels, moves them through the others, and lifts them."""
    session = page.context.new_cdp_session(page)
    kinds = ["touchStart", *["touchMove"] * (len(moments) - 1), "touchEnd"]
    for kind, pixels in zip(kinds, [*moments, []], strict=True):
        fingers = [{"x": x, "y": y, "id": finger} for finger, (x, y) in enumerate(pixels)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
