"""The package against the command that comes with it: the same plans, files and exit codes."""

import json
import os
import shlex
import signal
import subprocess
import sys
from datetime import timedelta
from pathlib import Path
from typing import Any

import gridwalk
import numpy as np
import pytest
import shapely
from jobs import gridwalk as command

JOBS: list[tuple[str, str, dict[str, Any]]] = [
    (
        "cover office.txt",
        "--start 1,1 --start 8,1 --turn-cost 1.5 --battery 400 --seed 7 --keepout 2,3:4,5 --keepout 1,9",
        {
            "start": np.array([[1, 1], [8, 1]]),
            "turn_cost": np.float32(1.5),
            "battery": 400,
            "seed": np.int64(7),
            "keepout": [((2, 3), (4, 5)), (1, 9)],
        },
    ),
    (
        "visit office.txt",
        "--cells 40 --return --start 8,1 --zone 0,0:19,20",
        {"cells": 40.0, "return_": np.True_, "start": [8, 1], "zone": (0, 0, 19, 20), "max_moves": None},
    ),
    (
        "block office.txt",
        "--from 1,1:5,8 --to 18,40 --to 17,40",
        {"from_": ((1, 1), (5, 8)), "to": [(18, 40), "17,40"], "spaced": False},
    ),
    (
        "cover flat.yaml",
        "--tool-width 0.5 --start -1.5,1 --zone -2.5,0:0,2 --keepout examples/flat-keepout.yaml --ignore-yaw",
        {
            "tool_width": 0.5,
            "start": shapely.Point(-1.5, 1),
            "zone": (-2.5, 0, 0, 2),
            "keepout": Path("examples/flat-keepout.yaml"),
            "ignore_yaw": True,
        },
    ),
    (
        "cover lawn.kml",
        "--tool-width 2 --angle 0 --angle 90 --overlap 5% --battery 90min --open",
        {"tool_width": 2, "angle": (0, 90), "overlap": "5%", "battery": timedelta(minutes=90), "open": True},
    ),
    (
        "cover parcels.zip",
        "--tool-width 24 --area 'Pit field'",
        {"tool_width": 24, "area": "Pit field"},
    ),
]


@pytest.mark.parametrize(("job", "flags", "keywords"), JOBS, ids=[job[0] for job in JOBS])
def test_a_job_gives_the_commands_plan(job: str, flags: str, keywords: dict[str, Any]) -> None:
    task, name = job.split()
    file, run = Path("examples", name), getattr(gridwalk, task)
    printed = command(task, file, *shlex.split(flags), "--effort", "fast", "--json").stdout.strip()
    plan = run(file, effort="fast", **keywords)
    assert plan.to_json() == printed

    reading = {key: keywords[key] for key in keywords.keys() & gridwalk.ReadSettings.__annotations__}
    others = {key: value for key, value in keywords.items() if key not in reading}
    assert run(gridwalk.read(file, **reading), effort="fast", threads=1, **others) == plan
    assert gridwalk.check(file, gridwalk.Plan.from_json(printed)) == plan


@pytest.mark.parametrize(
    ("name", "job", "formats"),
    [
        ("office.txt", {"battery": 400}, "txt csv grid movingai"),
        (
            "lawn.kml",
            {"tool_width": 3},
            "json svg png html path pieces rviz waypoints plan geojson kml gpx isoxml agopengps",
        ),
    ],
)
def test_every_writer_gives_the_commands_files(name: str, job: dict[str, Any], formats: str) -> None:
    file = Path("examples", name)
    gridwalk.cover(file, effort="fast", **job).save("plan.json")
    plan = gridwalk.check(file, "plan.json")
    datum = {"datum": "5.83,52.1"} if "path" in formats else {}
    for folder in "ours", "theirs":
        Path(folder).mkdir()
    outputs = [f"--output={format}:theirs/{format}.out" for format in formats.split()]
    command("check", file, "plan.json", *outputs, *(f"--datum={place}" for place in datum.values()))
    written = [
        path for format in formats.split() for path in plan.save(f"ours/{format}.out", format, **datum)
    ]
    theirs = {
        path.relative_to("theirs"): path.read_bytes() for path in Path("theirs").rglob("*") if path.is_file()
    }
    assert {path.relative_to("ours"): path.read_bytes() for path in written} == theirs


@pytest.mark.parametrize(
    ("name", "keywords"),
    [
        ("office.txt", {"scale": 2, "zone": "0,0:9,9"}),
        ("floor-plan.png", {"resolution": 0.25}),
        ("garden.geojson", {"area": "#2"}),
        ("valetudo.json", {}),
    ],
)
def test_show_gives_the_commands_facts(name: str, keywords: dict[str, Any]) -> None:
    flags = [f"--{keyword}={value}" for keyword, value in keywords.items()]
    shown = gridwalk.show(f"examples/{name}", **keywords)
    assert shown.info == json.loads(command("show", f"examples/{name}", *flags, "--json").stdout)
    assert str(shown) == command("show", f"examples/{name}", *flags).stdout.strip()


@pytest.mark.parametrize(
    ("words", "code", "said"),
    [
        ("--version", 0, f"gridwalk {gridwalk.__version__}"),
        ("visit --board 2x2 --cells 9", 1, "error: "),
        ("cover --bored 2x2", 2, "Usage: gridwalk cover"),
        ("cover --board 2x2 -o absent/plan.json", 4, "make its folder first"),
        ("cover \udcff.txt", 2, "error: "),
    ],
)
def test_the_command_keeps_its_exit_codes(words: str, code: int, said: str) -> None:
    for program in [os.environ["GRIDWALK"]], [sys.executable, "-m", "gridwalk"]:
        done = subprocess.run([*program, *words.split()], capture_output=True, text=True, check=False)
        assert (done.returncode, said in done.stdout + done.stderr) == (code, True)


@pytest.mark.parametrize(("words", "code"), [("cover", 130), ("contest solve tour", -signal.SIGINT)])
def test_ctrl_c_ends_the_command_as_it_does_the_binary(words: str, code: int) -> None:
    os.mkfifo("map.txt")
    # Opening the pipe waits until the command has begun to read it.
    with (
        subprocess.Popen([os.environ["GRIDWALK"], *words.split(), "map.txt"], stderr=subprocess.PIPE) as run,
        Path("map.txt").open("w"),
    ):
        run.send_signal(signal.SIGINT)
        assert b"Traceback" not in run.communicate()[1]
    assert run.returncode == code


def test_the_command_starts_without_numpy() -> None:
    subprocess.run(
        [sys.executable, "-c", "import sys, gridwalk; assert 'numpy' not in sys.modules"], check=True
    )
