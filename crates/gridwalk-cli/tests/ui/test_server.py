"""The routes of `gridwalk ui`, as a program calls them."""

import base64
import io
import json
import os
import subprocess
import zipfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pytest
from grounds import box, field, figure
from jobs import EXAMPLES, gridwalk
from serving import Server, plan_of_command, served

JOB = {"tool-width": 0.6, "start": [[-1.5, 1]], "effort": "fast"}


@pytest.fixture(scope="module")
def server() -> Iterator[Server]:
    with served(EXAMPLES / "flat.yaml") as server:
        yield server


def upload(server: Server, files: dict[str, bytes]) -> object:
    sent = [{"name": name, "base64": base64.b64encode(content).decode()} for name, content in files.items()]
    return server.call("POST", "files", {"files": sent})


def test_a_job_gives_the_plan_and_the_exports_of_its_command(server: Server, tmp_path: Path) -> None:
    mask = {name: (EXAMPLES / name).read_bytes() for name in ("flat-keepout.png", "flat-keepout.yaml")}
    zone = {"type": "Polygon", "coordinates": [[[-3, -2], [2, -2], [2, 4], [-3, 4], [-3, -2]]]}
    body = JOB | {"zone": zone, "keepout": [[[0, 2], [0.3, 2.3]], upload(server, mask)], "battery": "2 min"}
    job = server.call("POST", "jobs", body | {"open": False, "seed": None})["id"]
    plan = server.finished(job)["plan"]
    (tmp_path / "zone.geojson").write_text(json.dumps(zone))
    command = f"""gridwalk cover '{EXAMPLES}/flat.yaml' --tool-width 0.6 --start -1.5,1 --effort fast \\
        --zone zone.geojson --keepout 0,2:0.3,2.3 --keepout '{EXAMPLES}/flat-keepout.yaml' --battery 2min"""
    assert plan_of_command(command + " -o route.json -o route.yaml", tmp_path) == plan
    archive = zipfile.ZipFile(io.BytesIO(server.send("GET", f"jobs/{job}/exports/path")[1]))
    written = {file.name: file.read_bytes() for file in tmp_path.glob("route-*.yaml")}
    assert len(written) > 1
    assert {name: archive.read(name) for name in archive.namelist()} == written
    assert server.call("GET", f"jobs/{job}/exports/waypoints", status=400)["message"]


@pytest.mark.parametrize(
    ("setting", "value"),
    [("tool-width", -1), ("tool-width", [1, 2]), ("speed", {}), ("start", [1]), ("scale", 2), ("colour", 1)],
)
def test_a_bad_setting_is_named(server: Server, setting: str, value: object) -> None:
    assert server.call("POST", "jobs", JOB | {setting: value}, 400)["setting"] == setting


def test_only_its_own_token_and_host_are_let_in(server: Server) -> None:
    for given in ("", "Bearer ", "Bearer " + "x" * 32):
        assert server.send("GET", "planner", Authorization=given)[0] == 401
    for host, status in (("planner.example", 403), ("127.0.0.1.example", 403), ("localhost:9", 200)):
        assert server.send("GET", "planner", Host=host)[0] == status


def test_no_setting_opens_a_path(server: Server, tmp_path: Path) -> None:
    """Reading the pipe would never end."""
    os.mkfifo(pipe := tmp_path / "pipe.json")
    names = [setting["name"] for setting in server.call("GET", "planner")["settings"]]
    assert {"done", "resume", "keepout", "machine"} <= set(names)
    for name in ("map", *names):
        for value in (str(pipe), [str(pipe)], {"file": str(pipe)}):
            assert server.call("POST", "jobs", JOB | {name: value}, 400)["setting"] == name
    assert server.call("POST", "machine", {"text": f"resume = '{pipe}'"}, 400)["setting"] == "resume"


def test_no_sent_file_leads_to_the_disk(server: Server) -> None:
    yaml = (EXAMPLES / "flat.yaml").read_text().replace("flat.pgm", str(EXAMPLES / "flat.pgm"))
    kml = f"<kml><NetworkLink><Link><href>{EXAMPLES / 'lawn.kml'}</href></Link></NetworkLink></kml>"
    with zipfile.ZipFile(kmz := io.BytesIO(), "w") as archive:
        archive.writestr("doc.kml", kml)
    for name, content, words in (
        (str(EXAMPLES / "flat.yaml"), yaml.encode(), "flat.pgm"),
        ("links.kmz", kmz.getvalue(), "not followed"),
    ):
        assert words in server.call("POST", "show", {"map": upload(server, {name: content})}, 400)["message"]


def test_a_large_body_is_refused_unread(server: Server) -> None:
    assert server.send("POST", "jobs", **{"Content-Length": str(17 << 20)})[0] == 413


def test_jobs_are_limited_and_keep_their_plans_when_ended() -> None:
    with served(EXAMPLES / "office.txt") as server:
        slow = {"scale": 4, "turn-cost": 2, "effort": "best"}
        jobs = [server.call("POST", "jobs", slow)["id"] for _ in range(4)]
        server.call("POST", "jobs", slow, 429)
        server.call("GET", f"jobs/{jobs[0]}/exports/json", status=409)
        for job in jobs:
            server.call("DELETE", f"jobs/{job}")
        assert [server.finished(job)["plan"]["summary"]["missed"] for job in jobs] == [0] * 4
        assert not server.call("GET", f"jobs/{jobs[0]}/view")["repeatable"]
        for _ in range(13):
            server.call("POST", "jobs", {"start": [0, 0]}, 400)
        server.call("GET", f"jobs/{jobs[0]}", status=404)
        server.call("GET", f"jobs/{jobs[1]}")


def test_an_abandoned_job_frees_its_place() -> None:
    with served(EXAMPLES / "office.txt") as server:
        for _ in range(6):
            job = server.call("POST", "jobs", {"scale": 4, "turn-cost": 2, "effort": "best"})["id"]
            assert server.call("DELETE", f"jobs/{job}?abandon")["state"] == "failed"
            server.call("GET", f"jobs/{job}/exports/json", status=422)


def test_a_project_on_the_command_line_is_the_job_unless_the_body_overrides_it(tmp_path: Path) -> None:
    with served(field(tmp_path, settings={"speed": "2", "clearance": "0.2"})) as server:
        job = server.finished(server.call("POST", "jobs", {"speed": 3})["id"])["plan"]["job"]
    assert (job["speed"], job["clearance"]) == (3, 0.2)


def test_no_kept_name_leads_out_of_its_folder(tmp_path: Path) -> None:
    outside = field(tmp_path)
    with served(data=tmp_path) as server:
        server.call("POST", "kept/machines", {"name": "../../out", "text": "speed = 1"})
        server.call("POST", "kept/open", {"id": "../../given"}, 400)
        server.call("DELETE", "kept/work", {"id": str(outside.with_suffix(""))})
    found = [str(it.relative_to(tmp_path)) for it in tmp_path.rglob("*") if it.is_file()]
    assert sorted(found) == ["given.gridwalk", "gridwalk/machines/______out.toml"]
    assert (tmp_path / "gridwalk").stat().st_mode & 0o077 == 0


def test_lanes_cannot_follow_both_a_line_and_the_slope(server: Server, tmp_path: Path) -> None:
    figures = figure("Lawn", "work", box(0, 0, 8, 6)), figure("AB", "line", box(1, 1, 5, 5)[:3])
    project = json.loads(field(tmp_path, *figures, settings={"along": "fall"}).read_text())
    refusal = server.call("POST", "plans", {"project": project}, 400)
    assert (refusal["setting"], "drawn AB line" in refusal["message"]) == ("along", True)


@pytest.mark.parametrize("tracks", [None, [], ["log.csv"], [{"name": "log.csv", "files": []}]])
def test_a_report_needs_tracks_that_are_sent(server: Server, tmp_path: Path, tracks: object) -> None:
    project = json.loads(field(tmp_path).read_text())
    assert server.send("POST", "report", {"project": project, "tracks": tracks})[0] == 400


def test_a_folder_is_copied_into_a_project_with_its_edge_lines(tmp_path: Path) -> None:
    """AgOpenGPS drives half a spacing beside its lines."""
    flags = "--tool-width", "1", "--effort", "fast"
    gridwalk("cover", field(tmp_path), *flags, "--angle", "0", "-o", f"agopengps:{tmp_path / 'Field'}")
    along = json.loads(gridwalk("cover", tmp_path / "Field", *flags, "--along", "#1", "--json").stdout)
    with served(tmp_path / "Field") as server:
        line = server.call("POST", "show", {"map": server.call("GET", "map")})["ab_lines"][0]
    assert line["is_edge"]
    figures = figure("Lawn", "work", box(0, 0, 8, 6)), figure("AB", "line", line["points"], marks="edge")
    ours = json.loads(gridwalk("cover", field(tmp_path, *figures), *flags, "--json").stdout)
    assert np.allclose(ours["job"]["along"], along["job"]["along"], rtol=0, atol=1e-7)


@pytest.mark.parametrize("name", ["garden.geojson", "lawn.kml"])
def test_a_fields_features_are_the_same_ground(tmp_path: Path, name: str) -> None:
    with served(EXAMPLES / name) as server:
        features = server.call("POST", "show", {})["features"]
    (copy := tmp_path / "a.geojson").write_text(json.dumps({"features": features}))
    ours, theirs = (json.loads(gridwalk("show", file, "--json").stdout) for file in (copy, EXAMPLES / name))
    assert ours["work_m2"] == theirs["work_m2"]
    assert [area["name"] for area in ours["areas"]] == [area["name"] for area in theirs["areas"]]


def test_what_cannot_be_served_is_refused_at_the_start(server: Server) -> None:
    taken = server.origin.rstrip("/").rsplit(":")[-1]
    for flags, words in (("absent.kml", "absent.kml"), (f"--port {taken}", taken), ("--tiles a.png", "{z}")):
        command = [os.environ["GRIDWALK"], "ui", "--no-browser", *flags.split()]
        result = subprocess.run(command, capture_output=True, text=True, check=False)
        assert (result.returncode, result.stdout) == (2, "")
        assert words in result.stderr
