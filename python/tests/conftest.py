"""The tests run on the installed wheel. .ci/check-python.sh builds it."""

from pathlib import Path

import pytest
from jobs import EXAMPLES


@pytest.fixture(autouse=True)
def _scratch(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    """Each test runs in a folder of its own, with the example maps at hand."""
    (tmp_path / "examples").symlink_to(EXAMPLES)
    monkeypatch.chdir(tmp_path)
