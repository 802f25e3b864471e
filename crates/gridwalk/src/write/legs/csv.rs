//! Plans as tables. No field holds a user's text, so none needs quoting.

use std::fmt::Write;

use crate::plan::{BarrierPlan, CellPlan, SitePlan};
use crate::units::Units;
use crate::write::timed_route::leg_name;
use crate::write::trips;

/// A row for the start of each trip, and one for each move.
pub(in crate::write) fn of_cell_routes(plan: &CellPlan) -> String {
    let mut table = String::from("robot,trip,row,col\n");
    for (trip, route) in trips::of_cells(plan) {
        for cell in route.cells() {
            // Formats in place: a large map has millions of rows. A string takes any write.
            let _ = writeln!(table, "{},{},{cell}", trip.robot, trip.number);
        }
    }
    table
}

/// A row for each corner of each leg. Where legs meet there are two, so that the tool's state
/// holds at both ends of every stretch.
pub(in crate::write) fn of_site_routes(plan: &SitePlan) -> String {
    let axes = if plan.job.units == Units::Degrees { "lon,lat" } else { "x,y" };
    let last = if plan.job.reverse { ",gear" } else { "" };
    let mut table = format!("robot,trip,{axes},leg,tool{last}\n");
    for (trip, route) in trips::of_site(plan) {
        for leg in &route.legs {
            let (kind, tool) = (leg_name(leg.kind), u8::from(leg.kind.is_working()));
            let gear = super::gear(plan, leg).map(|it| format!(",{it}")).unwrap_or_default();
            for point in &leg.points {
                table += &format!("{},{},{point},{kind},{tool}{gear}\n", trip.robot, trip.number);
            }
        }
    }
    table
}

pub(in crate::write) fn of_barrier(plan: &BarrierPlan) -> String {
    plan.blocked.iter().fold("row,col\n".into(), |table, block| table + &format!("{block}\n"))
}
