//! Plans as tables. No field holds a user's text, so none needs quoting.

use std::fmt::Write;

use crate::Site;
use crate::plan::{BarrierPlan, CellPlan, SitePlan, in_moves, thousandths};
use crate::units::Units;
use crate::write::timed_route::leg_name;
use crate::write::trips;
use crate::write::words::decimal;

/// A row for the start of each trip, one for each move, and one for the end of each wait.
pub(in crate::write) fn of_cell_routes(plan: &CellPlan) -> String {
    let (is_timed, turn_cost) = (plan.job.apart, thousandths(plan.job.turn_cost));
    let mut table = format!("robot,trip,row,col{}\n", if is_timed { ",time" } else { "" });
    let mut begins = 0;
    for (trip, route) in trips::of_cells(plan) {
        begins = if trip.number == 1 { 0 } else { begins };
        for stay in route.stays(turn_cost) {
            for waited in std::iter::once(0).chain(Some(stay.wait).filter(|&wait| wait > 0)) {
                // Formats in place: a large map has millions of rows. A string takes any write.
                let _ = write!(table, "{},{},{}", trip.robot, trip.number, stay.cell);
                if is_timed {
                    let _ = write!(table, ",{}", in_moves(begins + stay.arrives + waited));
                }
                table.push('\n');
            }
        }
        begins += route.elapsed(turn_cost);
    }
    table
}

/// A row for each corner of each leg. Where legs meet there are two, so that the tool's state
/// holds at both ends of every stretch, and a wait lies between them.
pub(in crate::write) fn of_site_routes(site: &Site, plan: &SitePlan) -> String {
    let axes = if plan.job.units == Units::Degrees { "lon,lat" } else { "x,y" };
    let gear = if plan.job.reverse { ",gear" } else { "" };
    let time = if plan.job.apart { ",time_s" } else { "" };
    let mut table = format!("robot,trip,{axes},leg,tool{gear}{time}\n");
    for (trip, route, timeline) in trips::with_timelines(site, plan) {
        let (mut ahead, mut now) = (timeline.waypoints.iter().skip(1).peekable(), 0.0);
        for (number, leg) in route.legs.iter().enumerate() {
            let (kind, tool) = (leg_name(leg.kind), u8::from(leg.kind.is_working()));
            let gear = super::gear(plan, leg).map(|it| format!(",{it}")).unwrap_or_default();
            now += leg.wait_s;
            for &point in &leg.points {
                table += &format!("{},{},{point},{kind},{tool}{gear}", trip.robot, trip.number);
                if plan.job.apart {
                    let at = site.frame.to_metres(point);
                    let reached = ahead.next_if(|next| (next.leg, next.at) == (number, at));
                    now = reached.map_or(now, |waypoint| waypoint.time);
                    table += &format!(",{}", decimal(timeline.begins + now, 3));
                }
                table.push('\n');
            }
        }
    }
    table
}

pub(in crate::write) fn of_barrier(plan: &BarrierPlan) -> String {
    plan.blocked.iter().fold("row,col\n".into(), |table, block| table + &format!("{block}\n"))
}
