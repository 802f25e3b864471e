//! From a timed way to the legs that a plan stores. A wait or a detour ends a leg.

use geo::Coord;

use super::{SECOND, SiteCourse};
use crate::cover::apart::course::Course;
use crate::cover::apart::intervals::{Timed, Way};
use crate::machine::Gear;
use crate::{Leg, LegKind, SiteRoute};

pub(super) fn routes<'a>(course: &SiteCourse<'a>, way: &Way<SiteCourse<'a>>) -> Vec<SiteRoute> {
    let mut station = course.start().station;
    let trips = way.moves.split(|timed| timed.by.draws.is_none()).zip(&course.trips);
    let route = |(moves, &planned): (&[Timed<SiteCourse<'a>>], &&SiteRoute)| {
        let first = station;
        station = moves.last().map_or(first, |timed| timed.by.to.station) + 1;
        if moves.iter().all(|timed| timed.wait == 0 && timed.by.path.is_empty()) {
            return planned.clone();
        }
        SiteRoute { robot: planned.robot, legs: legs(course, planned, first, moves) }
    };
    trips.map(route).collect()
}

/// Of a trip that begins at this `station`.
fn legs<'a>(
    course: &SiteCourse<'a>,
    planned: &SiteRoute,
    mut station: usize,
    moves: &[Timed<SiteCourse<'a>>],
) -> Vec<Leg> {
    let position = |at: Coord| course.frame.to_position(at);
    let (mut legs, mut here) = (Vec::<Leg>::new(), position(course.stations[station].at));
    // The planned leg that the latest step was part of.
    let mut source = None;
    for Timed { wait, by } in moves {
        let from = course.stations[std::mem::replace(&mut station, by.to.station)];
        let own = from.onward.filter(|_| by.path.is_empty() && !by.holds.is_empty());
        let (mut wait_s, leg) = ((wait / SECOND) as f64, own.map(|step| step.leg));
        for segment in own.iter().map(|step| &step.segment).chain(&by.path) {
            let (end, reverse) = (position(segment.end().at), segment.gear == Gear::Reverse);
            let goes_on = wait_s == 0.0 && source == leg;
            match legs.last_mut().filter(|last| goes_on && last.reverse == reverse) {
                Some(last) => {
                    if own.is_some() && !from.is_corner {
                        last.points.pop();
                    }
                    last.points.push(end);
                }
                None => legs.push(Leg {
                    reverse,
                    area: leg.and_then(|leg| planned.legs[leg].area.clone()),
                    wait_s: std::mem::take(&mut wait_s),
                    ..Leg::new(own.map_or(LegKind::Transit, |step| step.kind), vec![here, end])
                }),
            }
            (here, source) = (end, leg);
        }
    }
    legs
}
