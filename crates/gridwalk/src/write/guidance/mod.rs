//! What a tractor's terminal steers by: the boundary, the headland, an AB line or a curve for
//! each direction of lanes, and the laps. A terminal repeats a lane by itself, and knows no order or turns.

pub(super) mod agopengps;
pub(super) mod isoxml;

use geo::{Coord, Line, MultiPolygon};

use super::placed::Placed;
use crate::error::Result;
use crate::geometry::{
    EdgeIndex, Vector, distance_to, edges, line_length, meeting, offset, segments, simplified, skew,
};
use crate::machine::Machine;
use crate::plan::ChosenArea;
use crate::sorting::SortByNumber;
use crate::warning::{Warning, WarningKind, Warnings};
use crate::{Leg, LegKind};

/// Lanes within this angle of each other run in one direction.
const SAME_DIRECTION: f64 = 0.5_f64.to_radians();
/// The shortest lane, in spacings. A shorter working step is a turn or a patch.
const SHORTEST_LANE: f64 = 2.0;
/// A direction with less than this share of the lanes' length gets no line.
const LEAST_SHARE: f64 = 0.02;
/// A lane lies on a copy of its AB line when it is within this share of a spacing.
const ON_A_COPY: f64 = 0.05;
/// The user hears of it when more than this share of the lanes' length does not.
const STRAY_SHARE: f64 = 0.1;
/// Lanes at less than this share of the spacing have closed up.
const CLOSED_UP: f64 = 0.9995;
/// In radians: two legs of laps that differ by more are sides of one corner.
const CORNER: f64 = 0.6;
/// In spacings or radii. A shorter leg of a lap is a patch.
const SHORTEST_LAP: f64 = 5.0;
/// A terminal's list holds no more.
const MOST_LAPS: usize = 40;
/// How true the headland's arcs are, in metres.
const HEADLAND_SAG: f64 = 0.02;

/// All in the site's metres.
struct Guidance {
    /// The work ground.
    boundary: MultiPolygon,
    /// The width of the laps.
    headland: f64,
    /// The longest lane of each direction, the longest first.
    lines: Vec<Line>,
    /// The longest lane, where the lanes are curved.
    curve: Option<Vec<Coord>>,
    laps: Vec<Vec<Coord>>,
    /// Between the lanes as they are laid.
    spacing: f64,
    warnings: Warnings,
}

impl Guidance {
    fn of(placed: Placed<'_>) -> Result<Self> {
        let job = &placed.plan.job;
        let (spacing, boundary) = (job.machine().tool.spacing(), job.ground(placed.site)?.work);
        let mut lanes: Vec<Line> = Vec::new();
        for route in placed.routes() {
            let steps = route.stretches().filter(|(_, to)| to.kind == LegKind::Lane);
            lanes.extend(steps.map(|(from, to)| Line::new(from.at, to.at)));
        }
        lanes.retain(|lane| lane.delta().norm() >= SHORTEST_LANE * spacing);
        let curve = job.curve.as_ref().and_then(|_| {
            legs(placed, LegKind::Lane).max_by(|a, b| line_length(a).total_cmp(&line_length(b)))
        });
        lanes.retain(|_| curve.is_none());
        let spacing = true_spacing(&lanes, spacing);
        let (lines, stray_share) = ab_lines(lanes, spacing);
        let mut warnings = Warnings::default();
        if lines.is_empty() && curve.is_none() {
            let message = "the plan has no straight lanes, so there is no AB line; choose the `pattern` stripes";
            warnings.push(Warning::new(WarningKind::Export, message).naming("pattern"));
        } else if stray_share > STRAY_SHARE {
            let message = format!(
                "{:.0}% of the lanes lie between the lines that a terminal repeats; plan `along` an AB line to make them agree",
                100.0 * stray_share
            );
            warnings.push(Warning::new(WarningKind::Export, message).naming("along"));
        }
        let headland = headland_width(placed, &boundary);
        Ok(Self { boundary, headland, lines, curve, laps: laps(placed), spacing, warnings })
    }

    /// `ground` without its headland, or for a negative `side`, an obstacle with its own. Empty
    /// where the plan has no laps.
    fn past_headland(&self, ground: &MultiPolygon, side: f64) -> MultiPolygon {
        match self.headland {
            0.0 => MultiPolygon::empty(),
            width => offset(ground, -side * width, HEADLAND_SAG),
        }
    }
}

fn legs(Placed { site, plan, .. }: Placed<'_>, kind: LegKind) -> impl Iterator<Item = Vec<Coord>> {
    let legs = plan.routes.iter().flat_map(|route| &route.legs).filter(move |leg| leg.kind == kind);
    legs.map(|leg| leg.points.iter().map(|&point| site.frame.to_metres(point)).collect())
}

/// In driving order, each joined across the corners at which the tool is lifted.
fn laps(placed: Placed<'_>) -> Vec<Vec<Coord>> {
    let Machine { tool, drive, .. } = placed.plan.job.machine();
    let corner = 2.0 * (drive.radius + tool.lever());
    let mut laps: Vec<Vec<Coord>> = Vec::new();
    for leg in legs(placed, LegKind::Lap).filter(|leg| leg.len() > 1) {
        let goes_on = |lap: &&mut Vec<Coord>| {
            let (end, last) = (lap[lap.len() - 1], lap[lap.len() - 2]);
            let turns = (end - last).unit().dot((leg[1] - leg[0]).unit()) < CORNER.cos();
            turns && (leg[0] - end).norm() < corner && (lap[0] - end).norm() > corner
        };
        let Some(lap) = laps.last_mut().filter(goes_on) else {
            laps.push(leg);
            continue;
        };
        // The two sides overlap there, so the line goes by the point where they meet.
        let apex =
            meeting(Line::new(lap[lap.len() - 2], lap[lap.len() - 1]), Line::new(leg[0], leg[1]));
        let ends = [lap[lap.len() - 1], leg[0]];
        lap.pop();
        lap.extend(apex.map_or(ends.to_vec(), |apex| vec![apex]));
        lap.extend(&leg[1..]);
    }
    laps.retain(|lap| line_length(lap) > SHORTEST_LAP * tool.spacing().max(drive.radius));
    laps.truncate(MOST_LAPS);
    laps.iter().map(|lap| simplified(lap, HEADLAND_SAG, |chord| chord.start != chord.end)).collect()
}

/// The usual gap between `lanes`, where they close up evenly to fit the ground; else `spacing`.
fn true_spacing(lanes: &[Line], spacing: f64) -> f64 {
    let longest = lanes.iter().max_by(|a, b| a.delta().norm().total_cmp(&b.delta().norm()));
    let Some(way) = longest.map(|lane| lane.delta().unit()) else { return spacing };
    let parallel =
        lanes.iter().filter(|it| skew(it.delta().heading(), way.heading()) <= SAME_DIRECTION);
    let mut rows: Vec<_> = parallel.map(|lane| way.cross(lane.start)).collect();
    rows.sort_rising(|&it| it);
    rows.dedup_by(|a, b| *a - *b < ON_A_COPY * spacing);
    let mean = (rows[rows.len() - 1] - rows[0]) / (rows.len() - 1) as f64;
    let is_even =
        rows.windows(2).all(|pair| (pair[1] - pair[0] - mean).abs() < ON_A_COPY * spacing);
    if is_even && mean < CLOSED_UP * spacing { mean } else { spacing }
}

/// The width of the laps that the plan drives, which may be more than its job asks for. A lap's
/// longest step runs along an edge, so its distance from there gives the lap's number.
fn headland_width(Placed { site, plan, .. }: Placed<'_>, boundary: &MultiPolygon) -> f64 {
    let machine = plan.job.machine();
    let (standoff, spacing) = (machine.footprint.standoff(), machine.tool.spacing());
    let edges = EdgeIndex::new(edges(boundary).map(|edge| (edge, ())));
    let depth = |lap: &Leg| {
        let points: Vec<_> = lap.points.iter().map(|&point| site.frame.to_metres(point)).collect();
        let longest =
            segments(&points).max_by(|a, b| a.delta().norm().total_cmp(&b.delta().norm()))?;
        // A link from one lap to another may be the longest step, but its ends are on laps.
        let ends = [longest.start, longest.end].into_iter().filter(|end| end.norm().is_finite());
        ends.filter_map(|end| Some(distance_to(edges.nearest(end)?.0, end))).reduce(f64::min)
    };
    let laps =
        plan.routes.iter().flat_map(|route| &route.legs).filter(|leg| leg.kind == LegKind::Lap);
    let deepest = laps.filter_map(depth).reduce(f64::max);
    deepest.map_or(0.0, |depth| {
        standoff + (((depth - standoff) / spacing).round().max(0.0) + 0.5) * spacing
    })
}

/// The longest lane of each direction, and the share of the lanes' length that is on no copy of one.
fn ab_lines(mut lanes: Vec<Line>, spacing: f64) -> (Vec<Line>, f64) {
    /// Rings have a direction for each side, which would take quadratic time to tell apart.
    const MOST_DIRECTIONS: usize = 64;
    let length = |lanes: &[Line]| lanes.iter().map(|lane| lane.delta().norm()).sum::<f64>();
    lanes.sort_falling(|it| it.delta().norm());
    let (all, mut on_copies, mut lines) = (length(&lanes), 0.0, Vec::new());
    for _ in 0..MOST_DIRECTIONS {
        let Some(&line) = lanes.first() else { break };
        let is_parallel =
            |lane: &Line| skew(lane.delta().heading(), line.delta().heading()) <= SAME_DIRECTION;
        let mut parallel: Vec<Line>;
        (parallel, lanes) = lanes.into_iter().partition(is_parallel);
        if lines.is_empty() || length(&parallel) >= LEAST_SHARE * all {
            lines.push(line);
            parallel.retain(|lane| {
                let copies = line.delta().unit().cross(lane.start - line.start) / spacing;
                (copies - copies.round()).abs() <= ON_A_COPY
            });
            on_copies += length(&parallel);
        }
    }
    (lines, 1.0 - on_copies / all)
}

/// Radians clockwise from north, from 0 to 2π.
fn bearing(step: Coord) -> f64 {
    step.x.atan2(step.y).rem_euclid(std::f64::consts::TAU)
}

/// Such as `AB 57 deg`, in letters that every terminal has.
fn name_of(line: Line) -> String {
    format!("AB {:.0} deg", bearing(line.delta()).to_degrees())
}

/// The name of the parcels that are worked, on one line. The title stands in where they have none.
fn field_name(Placed { site, plan, .. }: Placed<'_>, title: &str) -> String {
    let stem =
        std::path::Path::new(title).file_stem().and_then(|stem| stem.to_str()).unwrap_or("Field");
    // An area with no name of its own goes by its number.
    let of_choice =
        |area: &ChosenArea| match (area.name.starts_with('#'), area.which.split_once('=')) {
            (false, _) => area.name.clone(),
            (true, Some((_, value))) => value.trim().to_owned(),
            (true, None) => format!("{} {stem}", area.name),
        };
    let mut names: Vec<_> = plan.job.areas.iter().map(of_choice).collect();
    names.dedup();
    let name = match site.areas() {
        _ if !names.is_empty() => &names.join(" + "),
        [only] => only.name().unwrap_or(stem),
        _ => stem,
    };
    super::words::printable(name)
}
