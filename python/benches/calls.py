"""Times the installed package against the command, and a grid of 16 million cells in and out.

    python python/benches/calls.py target/release/gridwalk

Both should be release builds. It exits with 1 if a call takes over 5% more time than the command.
"""

from __future__ import annotations

import argparse
import pickle
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

import gridwalk
import numpy as np

T = TypeVar("T")
EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
MOST_OVERHEAD = 0.05
JOBS: dict[str, gridwalk.CoverSettings] = {
    "office.txt": {"turn_cost": 2},
    "flat.yaml": {"tool_width": 0.3, "start": "-1.5,1"},
    "lawn.kml": {"tool_width": 0.4},
    "field.geojson": {"tool_width": 3, "turn_radius": 6},
}


def timed(work: Callable[[], T]) -> tuple[T, float]:
    began = time.perf_counter()
    return work(), time.perf_counter() - began


def call(file: Path, settings: gridwalk.CoverSettings) -> str:
    return gridwalk.cover(file, **settings).to_json()


def output_of(words: list[str]) -> str:
    return subprocess.run(words, capture_output=True, encoding="utf-8", check=True).stdout


def calls_against(binary: Path, runs: int) -> bool:
    """Prints the best of several runs of each job, taken in turn. Returns whether all keep to the limit."""
    print(f"{'map':16}{'command':>10}{'call':>10}{'more':>8}")
    is_within = True
    for name, settings in JOBS.items():
        flags = [f"--{keyword.replace('_', '-')}={value}" for keyword, value in settings.items()]
        words = [str(binary), "cover", str(EXAMPLES / name), "--json", *flags]
        of_command = of_call = float("inf")
        for _ in range(runs):
            printed, seconds = timed(partial(output_of, words))
            of_command = min(of_command, seconds)
            plan, seconds = timed(partial(call, EXAMPLES / name, settings))
            of_call = min(of_call, seconds)
            if plan != printed.strip():
                sys.exit(f"{name}: the plans differ; build both from one commit")
        more = of_call / of_command - 1
        is_within &= more <= MOST_OVERHEAD
        print(f"{name:16}{of_command:9.3f}s{of_call:9.3f}s{more:+8.1%}")
    return is_within


def large_grid(side: int) -> None:
    """Prints the time of each step from an array with pillars to the cells of its route."""

    def step(name: str, work: Callable[[], T]) -> T:
        result, seconds = timed(work)
        print(f"{name:26}{seconds:9.3f}s")
        return result

    free = np.ones((side, side), bool)
    free.reshape(side // 100, 100, side // 100, 100)[:, 40:50, :, 40:50] = False
    print(f"\n{side} by {side} cells")
    grid = step("Grid(free)", lambda: gridwalk.Grid(free))
    step("Grid(free.T)", lambda: gridwalk.Grid(free.T))
    back = step("grid.free", lambda: grid.free)
    step("pickle and unpickle", lambda: pickle.loads(pickle.dumps(grid)))
    plan = step('cover(effort="fast")', lambda: gridwalk.cover(grid, effort="fast"))
    cells = step("plan.routes[0].cells", lambda: plan.routes[0].cells)
    entered = np.zeros_like(free)
    entered[cells[:, 0], cells[:, 1]] = True
    if not (np.array_equal(back, free) and np.array_equal(entered, free)):
        sys.exit("the cells that came out are not those that went in")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("binary", type=Path, help="the gridwalk that cargo builds, which starts no Python")
    parser.add_argument("--runs", type=int, default=5, help="of each job; default: 5")
    parser.add_argument(
        "--side", type=int, default=4000, help="of the grid, in whole hundreds; default: 4000"
    )
    options = parser.parse_args()
    warnings.simplefilter("ignore", gridwalk.GridwalkWarning)
    is_within = calls_against(options.binary, options.runs) if options.runs else True
    large_grid(options.side)
    return 0 if is_within else 1


if __name__ == "__main__":
    sys.exit(main())
