"""The heights that a plan stores, against those that GDAL reads from the same file."""

import json
import os
import subprocess
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import rasterio
from rasterio.transform import Affine
from rasterio.warp import transform

FIELD = Path(__file__).parents[4] / "examples/field.geojson"
MIDDLE = 9.4136, 52.3178
TILED = {"tiled": True, "blockxsize": 64, "blockysize": 48}


def survey(path: Path, system: str, cell: float, settings: dict[str, Any]) -> Path:
    """Rolling ground round the example field, with no data in the far corner."""
    (x,), (y,) = transform("EPSG:4326", system, MIDDLE[:1], MIDDLE[1:])
    profile = dict(settings)
    turn = profile.pop("turn", 0)
    place = Affine.translation(x, y) * Affine.rotation(turn) * Affine.scale(cell, -cell)
    rows, columns = np.mgrid[:300, :290]
    heights = 100 + 9 * np.sin(columns / 21) + 6 * np.cos(rows / 17) + columns / 10
    scale, kind = profile.pop("scale", 1), profile.pop("dtype", "float32")
    heights = (heights / scale).astype(kind)
    heights[:9, :9] = 32000
    is_point = profile.pop("is_point", False)
    size = {"width": 290, "height": 300, "count": 1, "dtype": kind, "nodata": 32000}
    with rasterio.open(
        path, "w", crs=system, transform=place * Affine.translation(-145, -150), **size, **profile
    ) as file:
        file.write(heights, 1)
        if scale != 1:
            file.scales = (scale,)
        if is_point:
            file.update_tags(AREA_OR_POINT="Point")
    return path


def between_pixels(path: Path, system: str, x: np.ndarray, y: np.ndarray) -> np.ndarray:
    with rasterio.open(path) as file:
        heights = file.read(1) * file.scales[0]
        column, row = (
            np.array(~file.transform * tuple(map(np.array, transform(system, file.crs, x, y)))) - 0.5
        )
    left, top = column.astype(int), row.astype(int)
    shares = [
        heights[top + down, left + across] * (1 - abs(row - top - down)) * (1 - abs(column - left - across))
        for down in (0, 1)
        for across in (0, 1)
    ]
    return np.asarray(sum(shares))


@pytest.mark.parametrize(
    ("name", "system", "cell", "profile"),
    [
        ("strips.tif", "EPSG:25832", 2, {}),
        ("tiles.tif", "EPSG:25832", 2, {**TILED, "compress": "deflate", "predictor": 3}),
        ("big.tif", "EPSG:25833", 2, {**TILED, "bigtiff": "yes", "dtype": "float64", "turn": 20}),
        ("whole.tif", "EPSG:3035", 5, {"dtype": "int16", "compress": "lzw", "predictor": 2, "scale": 0.01}),
        ("points.tif", "EPSG:4326", 3e-5, {"is_point": True, "compress": "packbits", "endianness": "big"}),
        ("grid.asc", "EPSG:25832", 2, {"driver": "AAIGrid"}),
    ],
)
def test_the_heights_are_those_that_gdal_reads(
    tmp_path: Path, name: str, system: str, cell: float, profile: dict[str, Any]
) -> None:
    path = survey(tmp_path / name, system, cell, profile)
    flags = "--tool-width", "12", "--pattern", "edges", "--terrain", str(path), "--json"
    plan = subprocess.run([os.environ["GRIDWALK"], "cover", FIELD, *flags], capture_output=True, check=True)
    terrain = json.loads(plan.stdout)["job"]["terrain"]
    stored = np.array(terrain["heights"], dtype=float).reshape(-1, terrain["columns"]) / 1000
    plane = "+proj=aeqd +lon_0={} +lat_0={} +datum=WGS84".format(*MIDDLE)
    (west,), (south,) = transform("EPSG:4326", plane, *([it] for it in terrain["origin"]))
    rows, columns = np.indices(stored.shape).reshape(2, -1) * terrain["step"]
    assert stored.size > 1000
    assert np.abs(stored.ravel() - between_pixels(path, plane, west + columns, south + rows)).max() < 0.01
