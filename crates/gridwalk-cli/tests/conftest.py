"""The plans that the tests export, and the browser. Each is made once."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest
from jobs import EXAMPLES, MARKUP, Job
from playwright.sync_api import Browser, expect, sync_playwright

FLOOR_JOBS = {
    "one route": "--start -1.5,1",
    "a fleet on batteries": "--start -1.5,1 --start 3.5,0 --battery 5min",
}
FIELD_JOBS = {
    "an open route": "--open",
    "trips": "--battery 12min",
}


@pytest.fixture(scope="session", params=FLOOR_JOBS)
def floor(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Job:
    flags = f"--tool-width 0.3 --effort fast {FLOOR_JOBS[request.param]}"
    return Job.run(tmp_path_factory.mktemp("floor"), "cover", EXAMPLES / "flat.yaml", flags)


@pytest.fixture(scope="session", params=FIELD_JOBS)
def field(request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory) -> Job:
    """Its map has a name that would be markup if it were not escaped."""
    folder = tmp_path_factory.mktemp("field")
    garden = Path(shutil.copy(EXAMPLES / "garden.geojson", folder / f"{MARKUP}.geojson"))
    return Job.run(folder, "cover", garden, f"--tool-width 0.4 --effort fast {FIELD_JOBS[request.param]}")


@pytest.fixture(scope="session")
def office(tmp_path_factory: pytest.TempPathFactory) -> Job:
    return Job.run(tmp_path_factory.mktemp("office"), "cover", EXAMPLES / "office.txt", "--start 8,1")


@pytest.fixture(scope="session")
def barrier(tmp_path_factory: pytest.TempPathFactory) -> Job:
    flags = "--from 1,1:6,9 --to 16,32:18,40"
    return Job.run(tmp_path_factory.mktemp("barrier"), "block", EXAMPLES / "office.txt", flags)


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    """$CHROMIUM names a browser off the PATH."""
    program = os.environ.get("CHROMIUM") or shutil.which("chromium")
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-sync"]
    # Some waits are for a plan, on a machine that may be busy.
    expect.set_options(timeout=60_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=flags)
