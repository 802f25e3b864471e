//! Concentric laps: whole rings, each inside the one before.

use geo::{Area, Coord, Line, LineString, MultiPolygon, Orient, Polygon, orient::Direction};

use crate::cover::site::layout::outermost;
use crate::cover::site::space::{FreeSpace, Region};
use crate::geometry::{
    EdgeIndex, Vector, from_leftmost, offset, perimeter, rings, segments, simplified_where,
};

/// Laps lie at most this share of the spacing apart, so that simplifying them opens no gap.
const WIDEST_SHARE: f64 = 0.98;
/// Closer laps leave no tuft in a corner. They close up for square corners, but no sharper ones.
const CLOSEST_SHARE: f64 = 0.85;
/// An inner lap is true to this share of the tool's reach.
const ROUGHNESS: f64 = 0.01;
/// Smoothing the outermost lap may lose this share of the ground that may be missed.
const EDGE_LOSS: f64 = 0.3;
/// In metres. The outermost lap is not made truer than this.
const FINEST: f64 = 0.001;
/// Reaching into a corner for a tuft takes about one U-turn. It counts double, as it looks odd.
const TUFT_U_TURNS: f64 = 2.0;
/// In squares of the tool's reach. A smaller narrows is a sharp corner, and needs no lap of its own.
const LEAST_NARROWS: f64 = 3.0;

/// A closed line with its ground on the left. Its last point is its first.
pub(super) type Ring = Vec<Coord>;

pub(super) struct Laps {
    /// Each holds rings that lie side by side, the outermost first, and the number of that one's lap.
    pub nests: Vec<(u32, Vec<Ring>)>,
    /// The ground that they leave for the lanes.
    pub inner: MultiPolygon,
    /// The ground whose outline the first lap follows, or would follow.
    pub outermost: MultiPolygon,
}

impl Laps {
    /// Up to `count` laps along every edge of `region`, of which this share may be missed.
    pub fn new(region: &Region<'_>, count: u32, may_miss: f64) -> Self {
        let (space, reach) = (region.space, region.space.machine.tool.reach());
        let (first, mut narrows) = outermost(region);
        if count == 0 {
            return Self { nests: Vec::new(), inner: region.target.clone(), outermost: first };
        }
        narrows.0.retain(|part| part.unsigned_area() > LEAST_NARROWS * reach * reach);
        let depth = EDGE_LOSS * may_miss * region.area / region.perimeter.max(f64::MIN_POSITIVE);
        let (loss, gain) = (depth.max(FINEST).min(space.tolerance()), space.tolerance());
        let mut track = smoothed(space, &first, (loss, gain));
        let narrows = smoothed(space, &narrows, (loss, gain));
        let mut nests: Vec<_> = drivable(space, &track).map(|ring| (0, vec![ring])).collect();
        let mut open: Vec<usize> = (0..nests.len()).collect();
        nests.extend(drivable(space, &narrows).map(|ring| (0, vec![ring])));
        for number in 1..count {
            let next = next_track(space, &track);
            if next.0.is_empty() {
                break;
            }
            open = nest(&mut nests, &open, drivable(space, &next).collect(), number);
            track = next;
        }
        let inner = offset(&track, -reach, (ROUGHNESS * reach).min(FINEST));
        Self { nests, inner, outermost: first }
    }
}

/// The outlines with fewer corners. A chord may leave `loss` metres of the ground outside it, and
/// cut `gain` metres off an edge where the body clears it.
fn smoothed(space: &FreeSpace, ground: &MultiPolygon, (loss, gain): (f64, f64)) -> MultiPolygon {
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

fn drivable<'a>(space: &'a FreeSpace, ground: &'a MultiPolygon) -> impl Iterator<Item = Ring> + 'a {
    let whole =
        |ring: &&LineString| ring.0.len() > 2 && ring.lines().all(|line| space.can_sweep(line));
    rings(ground).filter(whole).map(|ring| ring.0.clone())
}

/// The next lap inwards. Where a lap turns by φ, the one inside it leaves a tuft unless they lie
/// within (1 + cos φ/2) / 2 of the spacing. It lies at the share that is quickest, tufts included.
fn next_track(space: &FreeSpace, track: &MultiPolygon) -> MultiPolygon {
    let tolerance = ROUGHNESS * space.machine.tool.reach();
    let inside = |share: f64| {
        smoothed(
            space,
            &offset(track, -share * space.spacing(), tolerance / 2.0),
            (tolerance, tolerance),
        )
    };
    let widest = inside(WIDEST_SHARE);
    let mut needs: Vec<f64> =
        rings(&widest).flat_map(left_turns).map(|turn| (1.0 + (turn / 2.0).cos()) / 2.0).collect();
    needs.retain(|&need| need < WIDEST_SHARE);
    needs.sort_by(f64::total_cmp);
    let (lap, tuft) =
        (space.machine.drive.driving(perimeter(&widest)), TUFT_U_TURNS * space.machine.u_turn());
    let shares = needs
        .iter()
        .copied()
        .chain([WIDEST_SHARE])
        .zip(0u32..)
        .filter(|&(share, _)| share >= CLOSEST_SHARE);
    let costs = shares.map(|(share, tufts)| ((lap + tuft * f64::from(tufts)) / share, share));
    match costs.min_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, share)) if share < WIDEST_SHARE => inside(share),
        _ => widest,
    }
}

fn left_turns(ring: &LineString) -> impl Iterator<Item = f64> + '_ {
    let steps = || ring.lines().map(|line| line.delta());
    let turns = steps()
        .zip(steps().skip(1).chain(steps().take(1)))
        .map(|(a, b)| a.cross(b).atan2(a.dot(b)));
    turns.filter(|&turn| turn > 0.0)
}

/// Adds each of the `rings` of lap `number` to the nest of the `open` ring beside it, the longest
/// first, or begins a nest with it. Returns the nests that have grown.
fn nest(
    nests: &mut Vec<(u32, Vec<Ring>)>,
    open: &[usize],
    mut rings: Vec<Ring>,
    number: u32,
) -> Vec<usize> {
    let length = |ring: &Ring| segments(ring).map(|line| line.delta().norm()).sum::<f64>();
    rings.sort_by_cached_key(|ring| std::cmp::Reverse(length(ring).to_bits()));
    let innermost = |&nest: &usize| -> Vec<(Line, usize)> {
        nests[nest]
            .1
            .last()
            .into_iter()
            .flat_map(|ring| segments(ring))
            .map(|line| (line, nest))
            .collect()
    };
    let beside = EdgeIndex::new(open.iter().flat_map(innermost));
    let mut add = |ring: Ring| {
        let is_free =
            |&nest: &usize| nests[nest].0 as usize + nests[nest].1.len() == number as usize;
        let nest =
            beside.nearest(ring[0]).map(|(_, nest)| nest).filter(is_free).unwrap_or_else(|| {
                nests.push((number, Vec::new()));
                nests.len() - 1
            });
        nests[nest].1.push(ring);
        nest
    };
    rings.into_iter().map(&mut add).collect()
}
