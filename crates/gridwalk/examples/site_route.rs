//! Plans a floor or a field from a file, shows progress, stops at a deadline, and draws the route.
//!
//! `cargo run --release --example site_route -- examples/flat.yaml route.png`

use std::error::Error;
use std::time::{Duration, Instant};
use std::{env, fs};

use gridwalk::write::{Format, Report};
use gridwalk::{Effort, ReadOptions, Search, SiteCover, read};

fn main() -> Result<(), Box<dyn Error>> {
    let [_, source, picture] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("give a map and the name of a PNG to write".into());
    };
    let map = read::map(source, ReadOptions::new())?;
    let site = map.as_site().ok_or("give a ROS map, GeoJSON or KML")?;

    // The library reads no clock and prints nothing, so both come in as callbacks.
    let deadline = Instant::now() + Duration::from_secs(5);
    let is_late = || Instant::now() >= deadline;
    let show = |share: f64| eprint!("\r{:3.0}%", 100.0 * share);
    let search = Search::new().effort(Effort::Best).on_progress(&show).stop_when(&is_late);

    let plan = SiteCover::new(0.3).robot_radius(0.17).speed(0.3).run(site, &search)?;
    eprintln!();
    for warning in map.warnings().iter().chain(plan.warnings()) {
        eprintln!("warning: {warning}");
    }

    let report = Report::new(&map).plan(&plan).title(source);
    print!("{}", report.summary());
    for file in report.render(Format::Png)?.files() {
        fs::write(picture, file.bytes())?;
    }
    Ok(())
}
