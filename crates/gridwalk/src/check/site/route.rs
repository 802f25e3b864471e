//! Follows one route: its ends, its joints, the body's clearance, the tool's place and its time.

use std::ops::Range;

use geo::{Coord, Line, Vector2DOps};

use super::body::Body;
use super::edges::{Edges, direction};
use super::{SLACK, Scene, station, steering, tool};
use crate::check::trips::Terms;
use crate::error::{Error, Result};
use crate::machine::Segment;
use crate::plan::Timeline;
use crate::plan::rules::{self, JOINT};
use crate::{LegKind, Position, SiteRoute};

/// What is wrong, in words that follow the name of a leg or a route.
pub(super) type Verdict = std::result::Result<(), String>;

pub(super) fn drive(
    scene: &Scene<'_>,
    route: &SiteRoute,
    timeline: &Timeline,
    terms: &Terms<Position>,
) -> Result<()> {
    let fault = |what: String| Error::rejected(format!("{} {what}", terms.name));
    let leg_fault = |index: usize, what: String| {
        Error::rejected(format!("leg {} of {} {what}", index + 1, terms.name))
    };
    let legs = route.legs.iter().map(|leg| scene.line(&leg.points));
    let legs = legs.collect::<Result<Vec<_>>>()?;
    if let Some(index) = legs.iter().position(Vec::is_empty) {
        return Err(leg_fault(index, "has no point".into()));
    }
    let mut here = *legs.iter().flatten().next().ok_or_else(|| fault("has no leg".into()))?;
    if apart(here, scene.metres(terms.start)?) > JOINT {
        return Err(fault(format!("starts at {}, not at {}", scene.position(here), terms.start)));
    }
    if !scene.is_in_dock(here) && !scene.walls.enclose(here) && scene.walls.distance(here) > SLACK {
        return Err(fault(format!("starts at {}, which is not on free ground", terms.start)));
    }

    if scene.keepouts.enclose(here) {
        return Err(fault(format!("starts at {}, which is in a keep-out", terms.start)));
    }

    // A robot with nothing to do may stay in a dock that is too near a wall.
    let idle = route.legs.iter().all(|leg| !leg.kind.is_working())
        && legs.iter().flatten().all(|&point| apart(point, here) <= SLACK);
    let open = if idle { Ok(0..0) } else { station::open_legs(scene, route, &legs) };
    let open = open.map_err(|(index, what)| leg_fault(index, what))?;
    for (index, (leg, points)) in route.legs.iter().zip(&legs).enumerate().filter(|_| !idle) {
        let judge = |verdict: Verdict| verdict.map_err(|what| leg_fault(index, what));
        if apart(here, points[0]) > JOINT {
            let (start, end) = (leg.points[0], scene.position(here));
            return Err(leg_fault(
                index,
                format!("starts at {start}, but the leg before ends at {end}"),
            ));
        }
        if leg.kind == LegKind::Dock {
            if open.contains(&index) {
                let enters = index + 1 == open.end && terms.end.is_some();
                judge(dock(scene, points, index == open.start, enters))?;
            }
        } else {
            judge(keeps_clear(scene, Line::new(here, points[0])))?;
            for step in steps(points) {
                scene.walls.admit_effort()?;
                scene.keepouts.admit_effort()?;
                judge(keeps_clear(scene, step))?;
            }
        }
        if leg.kind.is_working() {
            let goes_on = index.checked_sub(1).filter(|&last| route.legs[last].kind.is_working());
            judge(tool::judge(scene, goes_on.map(|last| &legs[last][..]), points)?)?;
        }
        here = points[points.len() - 1];
    }
    if let Some(end) = terms.end
        && apart(here, scene.metres(end)?) > JOINT
    {
        return Err(fault(format!("ends at {}, not at {end}", scene.position(here))));
    }

    if let Some((index, what)) = steering::fault(scene, route, timeline, terms.heading) {
        return Err(leg_fault(index, what));
    }
    if let Some(body) = &scene.body
        && let Some((index, what)) = contact(scene, body, timeline, open, terms.heading)?
    {
        return Err(leg_fault(index, what));
    }
    terms.budget.map_or(Ok(()), |charge| lasts(scene, timeline, charge).map_err(fault))
}

fn lasts(scene: &Scene<'_>, timeline: &Timeline, charge: f64) -> Verdict {
    let job = scene.job;
    let seconds = timeline.seconds() + if job.has_later_rules() { timeline.waits } else { 0.0 };
    if seconds <= rules::longest_trip(job.less_reserve(charge)) {
        return Ok(());
    }
    let reserve = match job.reserve {
        0.0 => String::new(),
        share => format!(", of which {:.1} s are its reserve", share * charge),
    };
    Err(format!("takes {seconds:.1} s, but its battery holds {charge} s{reserve}"))
}

fn apart(a: Coord, b: Coord) -> f64 {
    (a - b).magnitude()
}

/// The segments of a line. A single point is one segment of no length.
pub(super) fn steps(points: &[Coord]) -> impl Iterator<Item = Line> + '_ {
    let alone = points.first().filter(|_| points.len() == 1).map(|&point| Line::new(point, point));
    points.windows(2).map(|pair| Line::new(pair[0], pair[1])).chain(alone)
}

fn keeps_clear(scene: &Scene<'_>, step: Line) -> Verdict {
    let standoff = scene.standoff();
    let near = scene.walls.first_near(step, standoff - SLACK);
    match near.or_else(|| scene.keepouts.first_near(step, standoff - 2.0 * SLACK)) {
        Some(point) => Err(format!(
            "comes too near an obstacle at {}; the robot's centre has to stay {standoff:.3} m away",
            scene.position(point)
        )),
        None => Ok(()),
    }
}

/// The number of the first leg on which the outline comes too near an edge, and where. Legs that
/// are not `open` are the way of a station.
fn contact(
    scene: &Scene<'_>,
    body: &Body,
    timeline: &Timeline,
    open: Range<usize>,
    first_heading: Option<f64>,
) -> Result<Option<(usize, String)>> {
    let mut facing = first_heading.map(f64::to_radians);
    let first =
        timeline.waypoints.iter().skip(1).take_while(|point| point.leg < open.start).count();
    for (number, pair) in timeline.waypoints.windows(2).enumerate() {
        scene.walls.admit_effort()?;
        let (step, gear) = (Line::new(pair[0].at, pair[1].at), pair[1].gear);
        let heading = Segment::along(step, gear).from.heading;
        let turn = facing.replace(heading).map(|before| (before, heading));
        let is_station = !open.contains(&pair[1].leg);
        if is_station && (number == 0 || pair[0].kind == LegKind::Dock) {
            continue;
        }
        let near = |line: Line| scene.edges_near(line, body.range());
        let fits_at = |at: Coord| {
            let nudge = direction(step) * (SLACK / 10.0);
            body.clears_step(Line::new(at, at + nudge), gear, &near(Line::new(at, at)), 0.0)
        };
        // A body that overhangs the edge in its dock can only be driven straight out, or in.
        let terminal = if number == first { step.start } else { step.end };
        let is_docking = is_station || pair[1].kind == LegKind::Dock && !fits_at(terminal);
        let around = near(Line::new(step.start, step.start));
        let (from, to) = (scene.position(step.start), scene.position(step.end));
        let fault = if !(is_docking && number == first)
            && turn.is_some_and(|(before, after)| {
                !body.clears_turn(step.start, before, after, &around)
            }) {
            format!("swings the body into an obstacle as it turns at {from}")
        } else if !is_docking && !body.clears_step(step, gear, &near(step), 0.0) {
            format!("takes the body's outline too near an obstacle between {from} and {to}")
        } else {
            continue;
        };
        return Ok(Some((pair[1].leg, fault)));
    }
    Ok(None)
}

/// A dock leg that may leave the route's start, or enter its fixed end.
fn dock(scene: &Scene<'_>, points: &[Coord], leaves: bool, enters: bool) -> Verdict {
    let &[first, last] = points else {
        return Err(format!(
            "is a dock leg of {} points; it has to be one straight step",
            points.len()
        ));
    };
    let (out, back) = (Line::new(first, last), Line::new(last, first));
    match (leaves, enters) {
        (true, true) => undocks(scene, out).or_else(|_| undocks(scene, back)),
        (true, false) => undocks(scene, out),
        (false, true) => undocks(scene, back),
        (false, false) => {
            Err("is a dock leg, which may only leave the route's start or enter its fixed end"
                .into())
        }
    }
}

/// `step` leads from the terminal to open ground.
fn undocks(scene: &Scene<'_>, step: Line) -> Verdict {
    let (room, length) = (scene.walls.distance(step.start), apart(step.start, step.end));
    let longest = rules::longest_dock_leg(scene.room_to_spin());
    if room > scene.room_to_spin() + SLACK {
        return Err(format!(
            "is a dock leg, but {} is not too near a wall; make it a transit",
            scene.position(step.start)
        ));
    }
    if length > longest + SLACK {
        return Err(format!("is a dock leg of {length:.2} m; it may be {longest:.2} m long"));
    }
    if let Some(point) = scene.comes_nearer(&scene.walls, step) {
        return Err(format!(
            "is a dock leg that goes towards or through a wall at {}",
            scene.position(point)
        ));
    }
    if !scene.walls.enclose(step.end) {
        return Err(format!("is a dock leg to {}, off the free ground", scene.position(step.end)));
    }
    keeps_clear(scene, Line::new(step.end, step.end))
}

impl Scene<'_> {
    /// Where `step` comes nearer to `walls` than it begins, and than the standoff.
    pub(super) fn comes_nearer(&self, walls: &Edges, step: Line) -> Option<Coord> {
        // A terminal may lie on the very edge, so the first millimetres are forgiven.
        let forgiven = direction(step) * apart(step.start, step.end).min(5.0 * SLACK);
        let least = (walls.distance(step.start).min(self.standoff()) - SLACK).max(1e-6);
        walls.first_near(Line::new(step.start + forgiven, step.end), least)
    }
}
