//! Shares a hall between two scrubbers with batteries, stores the plan, and checks it again.
//!
//! `cargo run --release --example fleet`

use gridwalk::{Area, Error, Map, Plan, Position, Robot, Search, Site, SiteCover, check};

fn main() -> Result<(), Error> {
    let hall = Area::rectangle(Position::new(0.0, 0.0)?, Position::new(30.0, 18.0)?);
    let stage = Area::rectangle(Position::new(11.0, 13.0)?, Position::new(19.0, 18.0)?);
    let site = Site::from_areas(&[hall], &[], &[stage])?;

    let plan = SiteCover::new(0.6)
        .robot(Robot::at(Position::new(1.0, 1.0)?))
        .robot(Robot::at(Position::new(29.0, 1.0)?))
        .battery(10.0 * 60.0)
        .run(&site, &Search::new())?;

    for trip in plan.site_routes() {
        let working = trip.legs().iter().filter(|leg| leg.kind().is_working());
        println!("robot {}: a trip of {} laps and lanes", trip.robot(), working.count());
    }

    // A stored plan holds its job, so the map is all that a later check needs.
    let stored = plan.to_json();
    let checked = check(&Map::from(site), &Plan::from_json(&stored)?)?;
    println!("the busier robot drives for {:.0} s", checked.summary().objective());
    Ok(())
}
