"""The tests run on the installed wheel. .ci/check-python.sh builds it."""

import signal
from pathlib import Path

import pytest
from jobs import EXAMPLES
from ros import Nav2

# A shell's background job ignores Ctrl-C, and so would every command that a test starts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(autouse=True)
def _scratch(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """Each test runs in a folder of its own, with the example maps at hand."""
    (tmp_path / "examples").symlink_to(EXAMPLES)
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def nav2(monkeypatch: pytest.MonkeyPatch) -> Nav2:
    nav2 = Nav2()
    nav2.install(monkeypatch)
    return nav2
