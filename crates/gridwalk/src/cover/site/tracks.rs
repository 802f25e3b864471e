//! What a driven track tells: the ground that is done, the way that the robot faces, and how far
//! it got with an earlier plan.

use std::cell::LazyCell;

use geo::{Coord, Line};

use crate::cover::robot::{Earlier, Handover};
use crate::error::Result;
use crate::geometry::{Clearance, Vector, distance_to, nearest_on};
use crate::plan::{SiteJob, SitePlan};
use crate::site::Frame;
use crate::track::is_jump;
use crate::warning::{WarningKind, Warnings};
use crate::{Position, Site, Track};

/// The share of a track's positions that have to lie on a plan's route, in its order, for the
/// track to be a log of that plan.
const FOLLOWS: f64 = 0.9;
/// Between two positions a robot is taken to drive at most this many times their distance.
const DETOUR: f64 = 3.0;

/// Adds the ground that `track` has swept to `job`, and tells where its robot stands.
pub(super) fn take_over(
    job: &mut SiteJob,
    site: &Site,
    track: &Track,
    warnings: &mut Warnings,
) -> Result<Handover<Position>> {
    let (frame, walls) = (site.frame, LazyCell::new(|| Clearance::new(&site.free, 0.0)));
    let (width, flies, mut jumps) = (job.tool_width, job.flying, Vec::new());
    for stroke in &track.strokes {
        let points: Vec<_> =
            stroke.iter().map(|&[x, y]| Position::new(x, y)).collect::<Result<_>>()?;
        let is_driven = |&from: &Position, &to: &Position| {
            let step = Line::new(frame.to_metres(from), frame.to_metres(to));
            let is_jump = !flies && is_jump(step, width, || &walls);
            jumps.extend(is_jump.then_some(from));
            !is_jump
        };
        for part in points.chunk_by(is_driven) {
            // The overlap is a reserve for steering error, which a measured track already holds.
            job.done.push(job.stroke(job.tool_width, part.to_vec()));
        }
    }
    if let Some(first) = jumps.first() {
        let message = format!(
            "the track jumps through a wall or an obstacle at {first}; the ground in such gaps ({} in all) does not count as done",
            jumps.len()
        );
        warnings.add(WarningKind::Assumed, message);
    }
    let stands = Position::new(track.last[0], track.last[1])?;
    let heading = heading(track, frame).filter(|_| job.needs_heading());
    Ok(Handover { stands, dock: None, end: None, heading })
}

/// In degrees: the way of the robot's last stretch, which is taken to be driven forwards.
fn heading(track: &Track, frame: Frame) -> Option<f64> {
    let metres = |&[x, y]: &[f64; 2]| frame.to_metres(Position(x, y));
    // The last fixes may be another robot's.
    let end = metres(&track.fixes.last().filter(|last| last.at == track.last)?.at);
    let before = track
        .fixes
        .iter()
        .rev()
        .map(|fix| metres(&fix.at))
        .find(|&at| (end - at).norm() > Track::NOISE)?;
    Some((end - before).heading().to_degrees())
}

/// `plan`, with its first robot's routes cut where a `later` track that follows them ends. `None`
/// if no track does.
pub(super) fn driven_part(plan: &SitePlan, later: &[Earlier], frame: Frame) -> Option<SitePlan> {
    let mut steps = Vec::new();
    for (route, legs) in
        plan.routes.iter().enumerate().filter(|(_, it)| it.robot == 0).map(|(n, it)| (n, &it.legs))
    {
        for (leg, points) in legs.iter().map(|it| &it.points).enumerate() {
            steps.extend(points.windows(2).enumerate().map(|(point, ends)| Step {
                line: Line::new(frame.to_metres(ends[0]), frame.to_metres(ends[1])),
                route,
                leg,
                point,
            }));
        }
    }
    let tracks = later
        .iter()
        .filter_map(|work| if let Earlier::Track(track) = work { Some(track) } else { None });
    // A third of the way to the next lane, so that a position belongs to one lane only.
    let tolerance = plan.job.machine().tool.spacing() / 3.0;
    let ends = tracks.filter_map(|track| followed_to(&steps, track, frame, tolerance));
    let (number, end) = ends.max_by_key(|&(number, _)| number)?;

    let (Step { route, leg, point, .. }, mut part) = (steps[number], plan.clone());
    let legs = &mut part.routes[route].legs;
    legs.truncate(leg + 1);
    legs[leg].points.truncate(point + 1);
    legs[leg].points.push(frame.to_position(end));
    let routes = part.routes.into_iter().enumerate();
    part.routes =
        routes.filter(|(number, it)| *number <= route || it.robot != 0).map(|(_, it)| it).collect();
    Some(part)
}

/// A step of a plan, with the numbers of its route, its leg and its first point.
#[derive(Clone, Copy)]
struct Step {
    line: Line,
    route: usize,
    leg: usize,
    point: usize,
}

/// The number of the last of `steps` that `track` gets to, and the place on it, if it follows them.
fn followed_to(
    steps: &[Step],
    track: &Track,
    frame: Frame,
    tolerance: f64,
) -> Option<(usize, Coord)> {
    let all: usize = track.strokes.iter().map(Vec::len).sum();
    let (mut reached, mut strays) =
        (None::<(usize, Coord)>, ((1.0 - FOLLOWS) * all as f64) as usize);
    for stroke in &track.strokes {
        // With the tool off, the robot may have gone any way further along the route.
        let mut latest = None::<Coord>;
        for at in stroke.iter().map(|&[x, y]| frame.to_metres(Position(x, y))) {
            let mut range =
                latest.map_or(f64::INFINITY, |it| DETOUR * (at - it).norm() + Track::NOISE);
            let first = reached.map_or(0, |(number, _)| number);
            let mut ahead = (first..steps.len()).take_while(|&number| {
                let is_in_range = range >= 0.0;
                let from =
                    reached.filter(|_| number == first).map_or(steps[number].line.start, |it| it.1);
                range -= (steps[number].line.end - from).norm();
                is_in_range
            });
            match ahead.find(|&number| distance_to(steps[number].line, at) < tolerance) {
                Some(number) => {
                    (reached, latest) =
                        (Some((number, nearest_on(steps[number].line, at))), Some(at))
                }
                None => strays = strays.checked_sub(1)?,
            }
        }
    }
    reached
}
