"""Rooms, and reports on drives."""

import json
from pathlib import Path

import gridwalk
import numpy as np
import pytest
import shapely


def bare_floor() -> gridwalk.Site:
    """8 m by 4 m, with a door in its middle wall. A polygon would be an area, which is not divided."""
    pixels = np.zeros((80, 160), dtype=int)
    pixels[:62, 79:81] = 100
    return gridwalk.Site.from_occupancy(pixels, 0.05)


def test_a_report_agrees_with_shapely_room_by_room() -> None:
    line = shapely.LineString([(1, 1), (3, 1.3), (3, 3.5), (7, 3.6), (6, 1)])
    track = gridwalk.Track(line.coords, times=[0, 10, 20, 30, 45])
    drive = gridwalk.report(bare_floor(), track, tool_width=0.4, rooms=True)
    assert (drive.summary.time_s, drive.summary.length_m) == (45, round(line.length, 2))
    rooms = gridwalk.show(bare_floor(), rooms=True).info["areas"]
    assert [room.name for room in drive.summary.areas] == ["room 1", "room 2"]
    for room, found in zip(drive.summary.areas, rooms, strict=True):
        swept = shapely.geometry.shape(found["geometry"]) & line.buffer(0.2)
        assert room.swept_m2 == pytest.approx(swept.area, abs=0.02)
    missed = shapely.from_geojson(drive.render("geojson").popitem()[1])
    assert missed.area == pytest.approx(drive.summary.missed_m2, rel=0.02)


def test_the_missed_ground_of_a_log_is_planned_as_a_zone() -> None:
    machine: gridwalk.ReportSettings = {"tool_width": 1}
    plan = gridwalk.cover("examples/lawn.kml", effort="fast", battery=300, trips=1, **machine)
    plan.save("log.gpx")
    drive = gridwalk.report("examples/lawn.kml", [Path("log.gpx")], **machine)
    assert 1 < drive.summary.swept_m2 / plan.summary.swept_m2 < 1.12
    assert json.loads(drive.save("report.json")[0].read_text())["swept_m2"] == drive.summary.swept_m2
    rest = gridwalk.cover("examples/lawn.kml", zone=drive.save("missed.geojson"), effort="fast", **machine)
    assert 0.85 < rest.summary.swept_m2 / drive.summary.missed_m2 <= 1
    with pytest.raises(gridwalk.BadInput, match="an input"):
        drive.save("log.gpx", "json")
