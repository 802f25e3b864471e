"""Plan every parcel of a farm portal's file on a Dask cluster.

    python parcels_on_dask.py parcels.zip plans --tool-width 6

Each parcel gives N.json and N.png in the folder. Maps and plans travel as pickles, so the workers
need gridwalk but none of the files. A parcel that fails is reported, and the rest go on.
Exit codes: 0 all are planned, 1 some failed, 2 the file cannot be read.
"""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

import gridwalk
from distributed import Client, as_completed


def plan_all(
    client: Client, file: Path, folder: Path, settings: gridwalk.CoverSettings
) -> list[gridwalk.Parcel]:
    """Plans and saves each parcel, and returns those that failed."""
    jobs, failed = {}, []

    def fail(parcel: gridwalk.Parcel, error: Exception) -> None:
        print(f"{parcel.area} {parcel.name or ''}: failed: {error}", file=sys.stderr)
        failed.append(parcel)

    for parcel in gridwalk.parcels(file):
        try:
            site = gridwalk.read(file, area=parcel.area)
        except gridwalk.BadInput as error:
            fail(parcel, error)
        else:
            jobs[client.submit(gridwalk.cover, site, pure=False, **settings)] = parcel
    for job in as_completed(jobs):
        parcel = jobs.pop(job)
        try:
            plan = job.result()
            plan.save(folder / f"{parcel.number}.json")
            plan.save(folder / f"{parcel.number}.png")
        except Exception as error:  # Also Dask's own, such as a worker that has died.
            fail(parcel, error)
        else:
            print(f"{parcel.area} {parcel.name or ''}: {plan.summary.time_s / 60:.0f} min")
            for warning in plan.warnings:
                print(f"{parcel.area}: warning: {warning}", file=sys.stderr)
    return failed


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("file", type=Path, help="a Shapefile, a GeoPackage, ISOXML or GeoJSON")
    parser.add_argument("folder", type=Path, help="where the plans go")
    parser.add_argument("--tool-width", type=float, required=True, metavar="M")
    parser.add_argument("--turn-radius", type=float, metavar="M")
    parser.add_argument("--speed", type=float, metavar="M/S")
    parser.add_argument("--effort", choices=["fast", "normal", "best"])
    parser.add_argument("--scheduler", metavar="ADDRESS", help="default: two workers on this machine")
    options = parser.parse_args()
    settings: gridwalk.CoverSettings = {
        "tool_width": options.tool_width,
        "turn_radius": options.turn_radius,
        "speed": options.speed,
        "effort": options.effort,
        "threads": 1,  # Dask already runs a job on each core.
    }
    options.folder.mkdir(parents=True, exist_ok=True)
    local = {"n_workers": 2, "threads_per_worker": 1, "dashboard_address": "127.0.0.1:0"}
    with Client(options.scheduler, **({} if options.scheduler else local)) as client:
        try:
            return 1 if plan_all(client, options.file, options.folder, settings) else 0
        except gridwalk.BadInput as error:
            parser.error(str(error))


if __name__ == "__main__":
    sys.exit(main())
