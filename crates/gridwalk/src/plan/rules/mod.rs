//! The rules that a plan on a site has to keep. The check judges by them, and the planner and its
//! bounds derive their own margins from them.

pub(crate) mod spins;

use geo::{
    ConvexHull, Coord, Distance, Euclidean, Line, LineString, MultiPolygon, Orient, Point, Polygon,
    orient::Direction,
};

use crate::error::Result;
use crate::geometry::{Vector, rings};
use crate::limits::Limit;
// A machine's own moves depend on these rules, so they are defined with it.
pub(crate) use crate::machine::{SHAPED_ARC_STEP, SLACK, wobble};

/// The share of the work ground within reach that has to be swept, unless the job gives another.
pub(crate) const SHARE_TO_SWEEP: f64 = 0.99;
/// A job that sweeps all its ground may leave slivers up to this width, in metres.
pub(crate) const WIDEST_SLIVER: f64 = 0.005;
/// The metres by which the ends of two legs, or a route and its terminal, may differ.
pub(crate) const JOINT: f64 = 0.01;
/// In radians. Within this of a half turn, rounding decides which way round it goes.
pub(crate) const HALF_TURN_DOUBT: f64 = 0.01;

/// The longest dock leg of a body that needs `room` metres round it: enough to leave a 30° corner.
pub(crate) fn longest_dock_leg(room: f64) -> f64 {
    4.0 * room
}

/// The share of a battery, and the seconds, that a trip may overrun: rounding its points changes
/// its turns a little.
pub(crate) const BATTERY_SLACK_SHARE: f64 = 0.0005;
const BATTERY_SLACK_SECONDS: f64 = 0.1;

/// The most seconds that a trip may take on this budget.
pub(crate) fn longest_trip(budget: f64) -> f64 {
    budget * (1.0 + BATTERY_SLACK_SHARE) + BATTERY_SLACK_SECONDS
}

/// The most square metres that a trip may work on this tank. Rounding moves its points a little.
pub(crate) fn fullest_load(tank: f64) -> f64 {
    tank * (1.0 + BATTERY_SLACK_SHARE)
}

/// Refuses outlines that would take too long to offset by `distance`: offset edges cross those
/// of the corners near them, and each crossing costs time.
pub(crate) fn admit_crowding(ground: &MultiPolygon, distance: f64) -> Result<()> {
    const CROWDING: Limit = Limit::new(
        500_000_000,
        "pairs of corners within a robot's or a tool's width of each other",
        "simplify the outlines, or use a coarser map",
    );
    /// An offset swings round each corner, so sharp corners cross far more often than shallow ones.
    /// The cost goes by the square of the radians turned in one place, at about 60 bytes each.
    const JAGGEDNESS: Limit = Limit::new(
        7_000_000,
        "crossings that jagged edges give when they are moved in by a robot's or a tool's width",
        "smooth the outlines, or use a coarser map",
    );
    /// Below this many radians in one place the cost is linear, as along a floor's noisy walls.
    const JAGGED: f64 = 300.0;
    let square = |at: Coord| [at.x, at.y].map(|v| (v / distance / 2.0).floor() as i64);
    let mut corners = Vec::new();
    for ring in rings(ground) {
        for (before, after) in ring.lines().zip(ring.lines().skip(1).chain(ring.lines())) {
            let (from, to) = (before.delta(), after.delta());
            corners.push((square(after.start), from.cross(to).atan2(from.dot(to)).abs()));
        }
    }
    corners.sort_unstable_by_key(|&(square, _)| square);
    let places = || corners.chunk_by(|a, b| a.0 == b.0);
    CROWDING.admit(places().map(|run| (run.len() as u64).pow(2)).sum())?;
    let turning = places().map(|run| run.iter().map(|&(_, turn)| turn).sum::<f64>());
    JAGGEDNESS
        .admit(turning.filter(|&turn| turn > JAGGED).map(|turn| turn * turn).sum::<f64>() as u64)
}

/// Over any stretch, a steered machine's heading changes by at most this many times its length
/// over the turning radius, and by one kink more: the radians that sampling an arc may leave.
pub(crate) const STRETCH_TURN: f64 = 1.02;
pub(crate) const KINK: f64 = 0.2;

/// The most radians that a steered machine may turn at the point between two steps of these
/// lengths. A step of no length stands for the heading at the start.
pub(crate) fn sharpest_turn(before: f64, after: f64, radius: f64) -> f64 {
    const POINT_TURN: f64 = 1.05;
    /// The metres by which rounding may move the ends of two steps sideways, in all.
    const ROUNDED: f64 = 0.0005;
    let shorter = if before > 0.0 { before.min(after) } else { after };
    POINT_TURN * before.midpoint(after) / radius + ROUNDED / shorter
}

/// A line as a polygon.
pub(crate) fn hairline(line: Line) -> Polygon {
    let aside = line.delta().unit().left() * (SLACK / 4.0);
    let corners = [line.start - aside, line.end - aside, line.end + aside, line.start + aside];
    Polygon::new(LineString::from(corners.to_vec()), Vec::new())
}

/// The union of polygons that wind either way.
pub(crate) fn united(mut parts: Vec<Polygon>) -> MultiPolygon {
    parts.iter_mut().for_each(|part| *part = part.orient(Direction::Default));
    geo::unary_union(&parts)
}

/// Whether two of these centres of turning circles lie three radii apart. A machine can then
/// change from a left circle to a right one there, and so turn round to any heading.
pub(crate) fn is_roomy(centres: &Polygon, radius: f64) -> bool {
    let hull = centres.convex_hull();
    let corners = &hull.exterior().0;
    corners.iter().any(|a| corners.iter().any(|b| (a.x - b.x).hypot(a.y - b.y) >= 3.0 * radius))
}

/// The number of the turning area that always counts for a start: the nearest roomy one, or the
/// nearest if none is roomy. Each area is given by the centres of its circles.
pub(crate) fn home_area(areas: &MultiPolygon, radius: f64, start: Coord) -> Option<usize> {
    let rank = |centres| (!is_roomy(centres, radius), Euclidean.distance(&Point(start), centres));
    let ranked = areas.iter().map(rank).enumerate();
    ranked.min_by(|(_, a), (_, b)| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1))).map(|(area, _)| area)
}
