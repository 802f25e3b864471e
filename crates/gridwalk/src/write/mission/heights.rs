//! The waypoints that keep a flight at its height over the terrain.

use geo::{Coord, Line};

use crate::error::Result;
use crate::geometry::{Vector, simplified_where};
use crate::plan::Waypoint;
use crate::write::placed::Placed;

/// The share of its height by which a flight may stray. With the errors of the grid and of rounded
/// corners, it keeps within a tenth.
const LEEWAY: f64 = 0.06;

/// `stops` with as few more between them as keep a flight at this `altitude`.
pub(super) fn over_terrain(
    placed: Placed<'_>,
    stops: Vec<Waypoint>,
    altitude: Option<f64>,
) -> Result<Vec<Waypoint>> {
    let Some((terrain, altitude)) = placed.plan.job.terrain.as_ref().zip(altitude) else {
        return Ok(stops);
    };
    let (relief, mut all) = (terrain.on(placed.site.frame), vec![stops[0]]);
    for pair in stops.windows(2) {
        let (line, mut next) = (Line::new(pair[0].at, pair[1].at), pair[1]);
        let profile = relief.profile(line)?;
        let is_near = |chord: Line, at: &Coord| {
            (chord.start.y + chord.slope() * (at.x - chord.start.x) - at.y).abs()
                <= LEEWAY * altitude
        };
        let kept = simplified_where(&profile, |chord, span, _| {
            profile[span].iter().all(|at| is_near(chord, at))
        });
        for point in &kept[1..kept.len() - 1] {
            // A wait comes before the first part of its step.
            let wait = std::mem::take(&mut next.wait);
            all.push(Waypoint { at: line.start + line.delta().unit() * point.x, wait, ..next });
        }
        all.push(next);
    }
    Ok(all)
}

/// The metres by which the ground at a point lies above that at `home`.
pub(super) fn rise(placed: Placed<'_>, home: Coord, at: Coord) -> f64 {
    let relief = placed.plan.job.terrain.as_ref().map(|terrain| terrain.on(placed.site.frame));
    let rise = relief.and_then(|relief| Some(relief.height(at)? - relief.height(home)?));
    rise.unwrap_or(0.0)
}
