"""The tests run on the installed wheel. .ci/check-python.sh builds it."""

from pathlib import Path

import pytest
from jobs import EXAMPLES
from ros import Nav2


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
