//! Quality, time and memory of every job on generated maps, as a Markdown table.
//!
//! `cargo bench --bench routes -- WORD` runs the cases whose name holds WORD. Each case runs in a
//! process of its own, on one thread unless its name says otherwise.

mod maps;

use std::process::Command;
use std::time::Instant;

use gridwalk::Effort::{self, Best, Fast, Normal};
use gridwalk::{
    Block, Cell, CellCover, CellSet, Error, Grid, Pattern, Plan, Position, Robot, Search,
    SiteCover, Summary, ToolShape, Visit,
};

type Job = Box<dyn FnOnce() -> Result<Plan, Error>>;
/// A name, and what makes the map and returns the job to time.
type Case = (String, Box<dyn Fn() -> Job>);

fn case<M: 'static>(
    name: String,
    (effort, threads): (Effort, usize),
    map: impl Fn() -> M + 'static,
    run: impl Fn(&M, &Search<'_>) -> Result<Plan, Error> + Copy + 'static,
) -> Case {
    let prepare = move || -> Job {
        let map = map();
        Box::new(move || run(&map, &Search::new().effort(effort).threads(threads)))
    };
    let threads = if threads > 1 { format!(", {threads} threads") } else { String::new() };
    (format!("{name}, {effort:?}{threads}").to_lowercase(), Box::new(prepare))
}

fn tours() -> Vec<Case> {
    let tour = |name: &str, map: fn(u32) -> Grid, side: u32, turn_cost: f64, search| {
        let name = format!("{name} {side}×{side}, turn cost {turn_cost}");
        case(
            name,
            search,
            move || map(side),
            move |grid, search| CellCover::new().turn_cost(turn_cost).run(grid, search),
        )
    };
    let mut cases = Vec::new();
    for (turn_cost, effort) in [(0.0, Fast), (0.0, Normal), (2.0, Normal), (2.0, Best)] {
        cases.push(tour("rooms", maps::rooms, 64, turn_cost, (effort, 1)));
        cases.push(tour("aisles", maps::aisles, 100, turn_cost, (effort, 1)));
        cases.push(tour("caves", maps::caves, 256, turn_cost, (effort, 1)));
    }
    cases.push(tour("caves", maps::caves, 256, 2.0, (Normal, 2)));
    for (side, turn_cost, effort) in
        [(1024, 0.0, Normal), (1024, 2.0, Normal), (1296, 0.0, Fast), (4096, 0.0, Fast)]
    {
        cases.push(tour("scattered", maps::scattered, side, turn_cost, (effort, 1)));
    }
    cases
}

/// Each at a usual size, and at ten times the cells.
fn other_cell_jobs() -> Vec<Case> {
    let mut cases = Vec::new();
    for side in [96, 304] {
        let (name, rooms) =
            (|job: &str| format!("{job}, rooms {side}×{side}"), move || maps::rooms(side));
        let inside = move |eighths: u32| Cell::new(side * eighths / 64 * 8 + 1, side / 16 * 8 + 1);
        cases.push(case(name("visit half"), (Normal, 1), rooms, move |grid, search| {
            Visit::new(u64::from(side * side / 3)).run(grid, search)
        }));
        cases.push(case(name("fleet of 8"), (Normal, 1), rooms, move |grid, search| {
            (0..8)
                .fold(CellCover::new().turn_cost(0.5), |job, robot| {
                    job.robot(Robot::at(inside(robot)))
                })
                .run(grid, search)
        }));
        cases.push(case(name("battery 2000"), (Normal, 1), rooms, move |grid, search| {
            CellCover::new().robot(Robot::at(inside(4))).battery(2000.0).run(grid, search)
        }));
    }
    for side in [700, 2214] {
        let band = move |row: u32| CellSet::rectangle(Cell::new(row, 0), Cell::new(row + 2, side));
        cases.push(case(
            format!("block, scattered {side}×{side}"),
            (Normal, 1),
            move || maps::scattered(side),
            move |grid, search| Block::new().from(&band(0)).to(&band(side - 3)).run(grid, search),
        ));
    }
    cases
}

fn sites() -> Vec<Case> {
    let mut cases = Vec::new();
    for (count, effort) in [(3, Fast), (3, Normal), (3, Best), (10, Normal)] {
        let name = format!("site of {} offices, tool 0.35 m", count * count);
        cases.push(case(
            name,
            (effort, 1),
            move || maps::offices(count),
            |site, search| SiteCover::new(0.35).run(site, search),
        ));
    }
    for across in [200.0, 630.0] {
        let name = format!("site of a field {across} m across, tool 1.5 m");
        cases.push(case(
            name,
            (Normal, 1),
            move || maps::field(across),
            |site, search| SiteCover::new(1.5).run(site, search),
        ));
        cases.push(case(
            format!("stripes on a field {across} m across, tool 1.5 m"),
            (Normal, 1),
            move || maps::field(across),
            |site, search| SiteCover::new(1.5).pattern(Pattern::Stripes).run(site, search),
        ));
    }
    cases
}

/// Each at a usual size, and at ten times the area.
fn steered_sites() -> Vec<Case> {
    let tractor = || SiteCover::new(3.0).turn_radius(6.0).speed(2.0).pattern(Pattern::Stripes);
    let scrubber = || SiteCover::new(0.5).turn_radius(0.5).reverse(true).clearance(0.08);
    let fields = [300.0, 950.0].map(|across| {
        let name = format!("steered on a field {across} m across, tool 3 m, radius 6 m");
        case(
            name,
            (Normal, 1),
            move || maps::field(across),
            move |site, search| tractor().run(site, search),
        )
    });
    let floors = [2, 6].map(|count| {
        let name = format!(
            "steered in {} offices, tool 0.5 m, radius 0.5 m, reversing, clearance 0.08 m",
            count * count
        );
        case(
            name,
            (Normal, 1),
            move || maps::offices(count),
            move |site, search| scrubber().run(site, search),
        )
    });
    fields.into_iter().chain(floors).collect()
}

/// Each at a usual size, and at ten times the area.
fn shaped_sites() -> Vec<Case> {
    let barred = |width: f64, [front, back]: [f64; 2], ahead: f64| {
        let side = width / 2.0;
        let corners = [[front, side], [front, -side], [-back, -side], [-back, side]];
        SiteCover::new(width).footprint(&corners).tool_offset(ahead, 0.0).tool_shape(ToolShape::Bar)
    };
    let floors = [2, 6].map(|count| {
        case(
            format!("shaped in {} offices, body 0.7×0.5 m", count * count),
            (Normal, 1),
            move || maps::offices(count),
            move |site, search| barred(0.5, [0.45, 0.25], 0.25).run(site, search),
        )
    });
    let tractor = move || barred(3.0, [3.2, 2.4], -1.9).turn_radius(6.0).speed(2.0);
    let fields = [300.0, 950.0].map(|across| {
        case(
            format!("shaped on a field {across} m across, body 5.6×3 m, radius 6 m"),
            (Normal, 1),
            move || maps::field(across),
            move |site, search| tractor().pattern(Pattern::Stripes).run(site, search),
        )
    });
    floors.into_iter().chain(fields).collect()
}

/// Each untimed, and then kept apart.
fn timed_fleets() -> Vec<Case> {
    let mut cases = Vec::new();
    for (timing, apart) in [("untimed", false), ("apart", true)] {
        let name = format!("20 robots {timing}, rooms 96×96");
        let robots = || (0..20).map(|it| Robot::at(Cell::new(it / 5 * 24 + 4, it % 5 * 16 + 12)));
        let job = move || CellCover::new().turn_cost(0.5).apart(apart);
        cases.push(case(
            name,
            (Normal, 1),
            || maps::rooms(96),
            move |grid, search| robots().fold(job(), CellCover::robot).run(grid, search),
        ));
        let name = format!("20 robots {timing}, 100 offices, tool 0.35 m");
        cases.push(case(
            name,
            (Normal, 1),
            || maps::offices(10),
            move |site, search| {
                let job = (0..20).try_fold(SiteCover::new(0.35).apart(apart), |job, robot| {
                    let (column, row) = (f64::from(robot % 5 * 2), f64::from(robot / 5 * 3));
                    Position::new(5.2 * column + 1.0, 4.2 * row + 2.0)
                        .map(|at| job.robot(Robot::at(at)))
                });
                job?.run(site, search)
            },
        ));
    }
    cases
}

/// Where Linux tells it.
fn peak_mebibytes() -> Option<u64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    Some(line.trim().strip_suffix(" kB")?.parse::<u64>().ok()? / 1024)
}

fn measure(name: &str, job: Job) -> Result<(), Error> {
    let clock = Instant::now();
    let plan = job()?;
    let (seconds, summary) = (clock.elapsed().as_secs_f64(), plan.summary());
    let size = match summary {
        Summary::Cells(cells) => format!("{} cells", cells.covered),
        Summary::Site(site) => format!("{:.0} m²", site.swept_m2),
        _ => String::new(),
    };
    let (result, bound) = (summary.objective(), summary.lower_bound());
    let memory = peak_mebibytes().map_or(String::new(), |peak| peak.to_string());
    println!(
        "| {name} | {size} | {result:.0} | {:.2}% | {seconds:.2} | {memory} |",
        100.0 * (result / bound - 1.0)
    );
    Ok(())
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let cases =
        [tours(), other_cell_jobs(), sites(), steered_sites(), shaped_sites(), timed_fleets()]
            .into_iter()
            .flatten();
    let words: Vec<String> = std::env::args().skip(1).filter(|word| word != "--bench").collect();
    if let [flag, wanted] = &words[..]
        && flag == "--only"
    {
        return Ok(cases
            .filter(|(name, _)| name == wanted)
            .try_for_each(|(name, prepare)| measure(&name, prepare()))?);
    }
    println!(
        "| Case | Covered | Result | Over the bound | Seconds | MiB |\n|---|--:|--:|--:|--:|--:|"
    );
    for (name, _) in cases.filter(|(name, _)| words.iter().all(|word| name.contains(word))) {
        if !Command::new(std::env::current_exe()?).args(["--only", &name]).status()?.success() {
            return Err(format!("{name} failed").into());
        }
    }
    Ok(())
}
