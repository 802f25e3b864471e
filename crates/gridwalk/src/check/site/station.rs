//! Judges the legs by which a route leaves the station of the map's dock, and enters it.
//!
//! A path that the map gives is taken to be clear, as the machine has driven it. Any other way is
//! straight, and never leaves the ground once it is on it.

use std::ops::Range;

use geo::{Coord, Line, Vector2DOps};

use super::edges::{Beyond, Edges, direction};
use super::spans::Spans;
use super::{SLACK, Scene};
use crate::geometry::{distance_to, segments};
use crate::plan::Station;
use crate::plan::rules::JOINT;
use crate::{LegKind, SiteRoute};

/// The number of a leg, and what is wrong with it.
type Fault = (usize, String);

impl Scene<'_> {
    pub(super) fn is_in_dock(&self, point: Coord) -> bool {
        self.station
            .as_ref()
            .is_some_and(|(station, _)| (point - station.dock).magnitude() <= JOINT)
    }
}

/// The legs of a route that lie between its ways out of the station and into it. `legs` has their
/// points in metres.
pub(super) fn open_legs(
    scene: &Scene<'_>,
    route: &SiteRoute,
    legs: &[Vec<Coord>],
) -> Result<Range<usize>, Fault> {
    let mut open = 0..legs.len();
    let Some((station, walls)) = &scene.station else { return Ok(open) };
    let way = Way { scene, station, walls };
    let is_docking = |&number: &usize| route.legs[number].kind == LegKind::Dock;
    let place = station.position;
    if scene.is_in_dock(legs[0][0]) {
        let outwards = open.clone().take_while(is_docking).map(|number| legs[number].clone());
        open.start =
            way.count(outwards).map_err(|what| (0, format!("leaves the dock {place} {what}")))?;
        if station.outwards.is_some() && scene.job.reverse && !route.legs[0].reverse {
            return Err((0, format!("does not back out of the dock {place}")));
        }
    }
    let last = legs.len() - 1;
    if legs[last].last().is_some_and(|&end| scene.is_in_dock(end)) {
        let turned = |number: usize| legs[number].iter().rev().copied().collect();
        let inwards = open.clone().rev().take_while(is_docking).map(turned);
        open.end -=
            way.count(inwards).map_err(|what| (last, format!("enters the dock {place} {what}")))?;
        if route.legs[last].reverse {
            return Err((last, format!("backs into the dock {place}")));
        }
    }
    Ok(open)
}

struct Way<'a> {
    scene: &'a Scene<'a>,
    station: &'a Station,
    walls: &'a Edges,
}

impl Way<'_> {
    /// How many of these dock legs, each with its points from the dock outwards, are the station's way.
    fn count(&self, legs: impl Iterator<Item = Vec<Coord>>) -> Result<usize, String> {
        const ASTRAY: &str = "by no dock leg along its way";
        let (station, mut legs) = (self.station, legs.peekable());
        let first = legs.peek().and_then(|points| segments(points).next()).ok_or(ASTRAY)?;
        let (mouth, outwards) = (station.mouth(), station.outwards.unwrap_or(direction(first)));
        let axis = [&station.path[..], &[mouth + outwards * station.longest]].concat();
        let is_on_axis = |step: Line| {
            let holds = |part: Line, at: Coord| distance_to(part, at) <= JOINT;
            segments(&axis).any(|part| holds(part, step.start) && holds(part, step.end))
        };
        let own: Vec<_> = legs.take_while(|points| segments(points).all(is_on_axis)).collect();
        let end = *own.last().and_then(|points| points.last()).ok_or(ASTRAY)?;
        let straight = Line::new(mouth, end);
        if distance_to(Line::new(mouth, axis[axis.len() - 1]), end) > JOINT {
            return Err("by only a part of its path".into());
        }
        let standoff = self.scene.standoff() - 2.0 * SLACK;
        let mut steps = own.iter().flat_map(|points| segments(points));
        let fault = steps.find_map(|step| self.scene.keepouts.first_near(step, standoff));
        match fault.or_else(|| self.contact(straight)) {
            Some(point) => Err(format!("too near an obstacle at {}", self.scene.position(point))),
            None => Ok(own.len()),
        }
    }

    /// Where the straight part of the way, which leads outwards, meets a wall.
    fn contact(&self, step: Line) -> Option<Coord> {
        let (length, ahead) = (step.delta().magnitude(), direction(step));
        if !self.scene.walls.enclose(step.end) {
            return Some(step.end);
        }
        if self.station.outwards.is_none() {
            return self.scene.comes_nearer(self.walls, step);
        }
        let on_ground = self.walls.beyond(
            step,
            &Spans::union([(0.0, length)].into_iter()),
            SLACK / 10.0,
            Beyond::Inside,
        );
        let pieces: Vec<_> = on_ground.iter().collect();
        (pieces.len() > 1).then(|| step.start + ahead * pieces[0].1)
    }
}
