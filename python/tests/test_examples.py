"""The examples, the manual's page, and what is shipped."""

import doctest
import json
import os
import posixpath
import re
import runpy
import subprocess
import sys
import tarfile
from pathlib import Path

import geopandas
import gridwalk
import pytest
import shapely
from jobs import EXAMPLES, ROOT


def test_the_manuals_code_runs() -> None:
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs/python.md").read_text(), re.DOTALL)
    assert len(blocks) > 5
    exec(compile("\n".join(blocks), "docs/python.md", "exec"), {})
    assert doctest.testmod(gridwalk) == (0, 2)


def test_from_a_parcel_to_a_picture() -> None:
    cells = runpy.run_path(str(EXAMPLES / "python/parcel_to_picture.py"))
    assert Path("parcel.png").read_bytes().startswith(b"\x89PNG")
    assert not cells["legs"].intersects(cells["wet"]).any()
    assert gridwalk.check("examples/parcels.zip", "parcel.json").summary.swept_m2 > 10_000


def test_one_parcel_that_fails_on_dask_does_not_stop_the_rest() -> None:
    sizes = {"North": 60, "Too narrow": 3, "Too long": 200_000, "South": 40}
    grounds = [
        shapely.box(5e5, 58e5 + 100 * n, 5e5 + size, 58e5 + 100 * n + 30)
        for n, size in enumerate(sizes.values())
    ]
    geopandas.GeoDataFrame({"name": list(sizes)}, geometry=grounds, crs=25832).to_file("farm.gpkg")
    words = [EXAMPLES / "python/parcels_on_dask.py", "farm.gpkg", "plans", "--tool-width=6", "--effort=fast"]
    done = subprocess.run([sys.executable, *words], capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert sorted(re.findall(r"#\d (.*?): failed", done.stderr)) == ["Too long", "Too narrow"], done.stderr
    assert sorted(file.name for file in Path("plans").iterdir()) == ["1.json", "1.png", "4.json", "4.png"]
    here = gridwalk.cover("farm.gpkg", area="#4", tool_width=6, effort="fast")
    assert json.loads(Path("plans/4.json").read_text()) == json.loads(here.to_json())


@pytest.fixture
def dist() -> Path:
    return Path(os.environ["GRIDWALK_DIST"])


def test_one_wheel_serves_every_python_from_3_10(dist: Path) -> None:
    (wheel,) = dist.glob("*.whl")
    assert "-cp310-abi3-" in wheel.name


def test_the_sdist_holds_every_file_that_the_build_embeds(dist: Path) -> None:
    (sdist,) = dist.glob("*.tar.gz")
    with tarfile.open(sdist) as archive:
        names = {name.split("/", 1)[1] for name in archive.getnames()}
    needed = {"pyproject.toml", "Cargo.lock", "README.md", "LICENSE", "python/gridwalk/py.typed"}
    files = [*ROOT.glob("crates/*/src/**/*.*"), *EXAMPLES.glob("machines/*")]
    needed |= {file.relative_to(ROOT).as_posix() for file in files if "__pycache__" not in file.parts}
    for source in ROOT.glob("crates/*/src/**/*.rs"):
        name = source.relative_to(ROOT)
        embedded = re.findall(r'include_(?:str|bytes)!\(\s*"(.+?)"', source.read_text())
        needed |= {posixpath.normpath(name.parent / file) for file in embedded}
    assert needed - names == set()
