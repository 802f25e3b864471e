//! Concentric laps: whole rings, each inside the one before.

use geo::{Area, Coord, LineString, MultiPolygon, Orient, Polygon, orient::Direction};

use super::lap::{LAP_SPACING, Lap};
use super::smoothed::outermost;
use crate::cover::site::route::{Course, StretchKind};
use crate::cover::site::rules::Rules;
use crate::cover::site::space::{FreeSpace, Region};
use crate::geometry::{Vector, bends, from_leftmost, offset, perimeter, rings, simplified_where};
use crate::sorting::SortByNumber;

/// Closer laps leave no tuft in a corner. They close up for square corners, but no sharper ones.
const CLOSEST_SHARE: f64 = 0.85;
/// An inner lap is true to this share of the tool's reach.
const INNER_LAP_TOLERANCE: f64 = 0.01;
/// Smoothing the outermost lap may lose this share of the ground that may be missed.
const EDGE_LOSS: f64 = 0.3;
/// In metres. The outermost lap is not made truer than this.
const FINEST: f64 = 0.001;
/// Reaching into a corner for a tuft takes about one U-turn. It counts double, as it looks odd.
const TUFT_U_TURNS: f64 = 2.0;
/// In squares of the tool's reach. A smaller narrows is a sharp corner, and needs no lap of its own.
const LEAST_NARROWS: f64 = 3.0;

/// The ground that the laps leave for the lanes.
pub(crate) struct Infield {
    pub ground: MultiPolygon,
    /// Where there is no lap: the ground whose outline the first would follow.
    pub bare_edge: Option<MultiPolygon>,
}

impl Infield {
    /// All of a region that has no laps.
    pub fn whole(region: &Region<'_>) -> Self {
        Self { ground: region.target.clone(), bare_edge: Some(outermost(region).0) }
    }
}

/// Up to `count` laps along every edge of `region`.
pub(crate) fn concentric(region: &Region<'_>, count: u32, rules: &Rules) -> (Vec<Lap>, Infield) {
    if count == 0 {
        return (Vec::new(), Infield::whole(region));
    }
    let (space, reach) = (region.space, region.space.machine.tool.reach());
    let (first, mut narrows) = outermost(region);
    narrows.0.retain(|part| part.unsigned_area() > LEAST_NARROWS * reach * reach);
    let depth = EDGE_LOSS * rules.may_miss * region.area / region.perimeter.max(f64::MIN_POSITIVE);
    let loss = depth.max(FINEST).min(space.tolerance());
    let [mut track, narrows] =
        [&first, &narrows].map(|ground| smoothed(space, ground, loss, space.tolerance()));
    let mut laps: Vec<_> = drivable(space, &track, 0).chain(drivable(space, &narrows, 0)).collect();
    for depth in 1..count {
        let next = next_track(space, &track, if depth == 1 { rules.lap_shift } else { 0.0 });
        if next.0.is_empty() {
            break;
        }
        laps.extend(drivable(space, &next, depth));
        track = next;
    }
    let ground = offset(&track, -reach, (INNER_LAP_TOLERANCE * reach).min(FINEST));
    let bare_edge = laps.is_empty().then_some(first);
    (laps, Infield { ground, bare_edge })
}

/// The outlines with fewer corners. A chord may leave `loss` metres of the ground outside it, and
/// cut `gain` metres off an edge where the body clears it.
fn smoothed(space: &FreeSpace, ground: &MultiPolygon, loss: f64, gain: f64) -> MultiPolygon {
    let smooth = |ring: &LineString| {
        let points = from_leftmost(ring);
        let kept = simplified_where(&points, |chord, span, stray| {
            let outside = |at: &Coord| (*at - chord.start).cross(chord.delta().unit());
            chord.start != chord.end
                && stray <= gain.max(loss)
                && points[span].iter().all(|at| outside(at) <= loss)
                && space.can_sweep(chord)
        });
        LineString(kept)
    };
    let polygon = |part: &Polygon| {
        Polygon::new(smooth(part.exterior()), part.interiors().iter().map(smooth).collect())
    };
    ground.orient(Direction::Default).iter().map(polygon).collect()
}

fn drivable<'a>(
    space: &'a FreeSpace,
    ground: &'a MultiPolygon,
    depth: u32,
) -> impl Iterator<Item = Lap> + 'a {
    let whole =
        |ring: &&LineString| ring.0.len() > 2 && ring.lines().all(|line| space.can_sweep(line));
    rings(ground)
        .filter(whole)
        .map(move |ring| Lap::closed(Course::through(ring.0.clone(), StretchKind::Lap), depth))
}

/// The next lap inwards. Where a lap turns by φ, the one inside it leaves a tuft unless they lie
/// within (1 + cos φ/2) / 2 of the spacing. It lies at the share that is quickest, tufts included,
/// less a `shift`.
fn next_track(space: &FreeSpace, track: &MultiPolygon, shift: f64) -> MultiPolygon {
    let tolerance = INNER_LAP_TOLERANCE * space.machine.tool.reach();
    let inside = |share: f64| {
        smoothed(
            space,
            &offset(track, (shift - share) * space.spacing(), tolerance / 2.0),
            tolerance,
            tolerance,
        )
    };
    let widest = inside(LAP_SPACING);
    let mut needs: Vec<f64> = rings(&widest)
        .flat_map(bends)
        .filter(|&turn| turn > 0.0)
        .map(|turn| (1.0 + (turn / 2.0).cos()) / 2.0)
        .collect();
    needs.retain(|&need| need < LAP_SPACING);
    needs.sort_rising(|&it| it);
    let (lap, tuft) =
        (space.machine.drive.driving(perimeter(&widest)), TUFT_U_TURNS * space.machine.u_turn());
    let shares = needs
        .iter()
        .copied()
        .chain([LAP_SPACING])
        .zip(0u32..)
        .filter(|&(share, _)| share >= CLOSEST_SHARE);
    let costs = shares.map(|(share, tufts)| ((lap + tuft * f64::from(tufts)) / share, share));
    match costs.min_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, share)) if share < LAP_SPACING => inside(share),
        _ => widest,
    }
}
