//! The shortest simple drive that sweeps a piece of missed ground, or a good part of it.

use geo::{Centroid, Coord, Line, Polygon};

use crate::cover::site::space::Region;
use crate::geometry::{Vector, distance_to, simplified_where};
use crate::plan::rules::SLACK;

/// In metres. A shorter step's heading would not survive rounding.
pub(super) const SHORTEST: f64 = 0.01;
/// In metres: how much of the side of a piece a simplified patch may leave.
const TOLERANCE: f64 = SLACK / 3.0;
/// The most points of a side that are measured to choose between two.
const SIDE_SAMPLES: usize = 16;
const BISECTIONS: i32 = 8;

/// Its corners, where the tool may be on; one if it is enough to get there. `distance` measures
/// from the passes so far, and `from` gives the nearest point of the route.
pub(super) fn patch(
    region: &Region<'_>,
    piece: &Polygon,
    distance: &impl Fn(Coord) -> f64,
    from: &impl Fn(Coord) -> Option<Coord>,
) -> Option<Vec<Coord>> {
    let (space, reach) = (region.space, region.space.machine.tool.reach());
    let ring = &piece.exterior().0[..piece.exterior().0.len().saturating_sub(1)];
    let farthest = |point: Coord| {
        (0..ring.len())
            .max_by(|&a, &b| (ring[a] - point).norm().total_cmp(&(ring[b] - point).norm()))
    };
    let one = farthest(*ring.first()?)?;
    let other = farthest(ring[one])?;
    let sweeps = |line: Line| {
        space.can_sweep(line) && ring.iter().all(|&at| distance_to(line, at) <= reach + TOLERANCE)
    };

    let (middle, _) = region.nearest_place(piece.centroid()?.0)?;
    if sweeps(Line::new(middle, middle)) {
        // It goes no further from the route than it has to.
        let back = from(middle).map_or(Coord::zero(), |route| route - middle);
        let back = back.unit() * (back.norm() - SHORTEST).max(0.0);
        let reaches = |share: f64| sweeps(Line::new(middle + back * share, middle + back * share));
        let halves = (1..=BISECTIONS).map(|bit| 0.5f64.powi(bit));
        return Some(vec![
            middle
                + back
                    * halves.fold(
                        0.0,
                        |share, more| if reaches(share + more) { share + more } else { share },
                    ),
        ]);
    }
    let way = (ring[other] - ring[one]).unit();
    let ends = [ring[one], ring[other]].map(|end| way.dot(end - middle));
    let through =
        |trim: f64| Line::new(middle + way * (ends[0] + trim), middle + way * (ends[1] - trim));
    let trims = [0.9 * reach, 0.5 * reach, 0.0]
        .into_iter()
        .filter(|trim| ends[1] - ends[0] > 2.0 * trim + SHORTEST);
    if let Some(line) = trims.map(through).find(|&line| sweeps(line)) {
        return Some(vec![line.start, line.end]);
    }

    let side = |from: usize, to: usize| -> Vec<Coord> {
        ring.iter()
            .cycle()
            .skip(from)
            .take((to + ring.len() - from) % ring.len() + 1)
            .copied()
            .collect()
    };
    let remoteness = |side: &[Coord]| {
        let middles = side
            .windows(2)
            .step_by(side.len().div_ceil(SIDE_SAMPLES))
            .map(|pair| (pair[0] + pair[1]) / 2.0);
        middles.map(distance).fold(0.0, f64::max)
    };
    let sides = [side(one, other), side(other, one)];
    along(
        region,
        if remoteness(&sides[0]) >= remoteness(&sides[1]) { &sides[0] } else { &sides[1] },
    )
}

/// A drive that sweeps the longest part of `side` that the body can follow in one go.
fn along(region: &Region<'_>, side: &[Coord]) -> Option<Vec<Coord>> {
    let (space, reach) = (region.space, region.space.machine.tool.reach());
    // Between two points of the side, the nearest places may bend round a corner.
    let filled = side.windows(2).flat_map(|pair| {
        let parts = (2.0 * (pair[1] - pair[0]).norm() / reach).ceil();
        (0..parts as u32).map(move |part| pair[0] + (pair[1] - pair[0]) * (f64::from(part) / parts))
    });
    let pairs =
        filled.chain(side.last().copied()).filter_map(|at| Some((region.nearest_place(at)?.0, at)));
    let pairs: Vec<_> =
        pairs.filter(|&(place, _)| space.can_sweep(Line::new(place, place))).collect();
    let run =
        pairs.chunk_by(|a, b| space.can_sweep(Line::new(a.0, b.0))).max_by_key(|run| run.len())?;
    let places: Vec<_> = run.iter().map(|pair| pair.0).collect();
    let mut corners = simplified_where(&places, |chord, span, _| {
        let is_swept = |&(place, at): &(Coord, Coord)| {
            distance_to(chord, at) <= reach.max((at - place).norm()) + TOLERANCE
        };
        run[span].iter().all(is_swept) && space.can_sweep(chord)
    });
    corners.dedup();
    Some(corners)
}
