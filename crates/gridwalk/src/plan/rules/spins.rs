//! The rules of reach for a shaped machine that turns on the spot. They start from its turning
//! places: where it can turn right round with the margin to spare.

use geo::orient::Direction;
use geo::{Coord, Line, LineString, MultiPolygon, Orient, Polygon};
use rstar::RTree;
use rstar::primitives::GeomWithData;

use crate::Side;
use crate::geometry::{Vector, edges, rings};
use crate::machine::Machine;

/// A corner of the turning places that turns by this many radians points into a gap.
const SHARPEST_BEND: f64 = 0.35;
/// How many of the nearest such corners each one is paired with.
const NEAREST: usize = 48;
/// Two corners face each other if each points at the other within an angle of this cosine.
const FACING: f64 = 0.7;
/// In swings: the length of wall that a body is given to close up to it, or to get away.
const APPROACH: f64 = 3.0;

/// A corner of the turning places that points into a gap too narrow to turn in.
#[derive(Clone, Copy)]
pub(crate) struct Tip {
    pub at: Coord,
    /// A unit vector.
    pub outwards: Coord,
    /// The number of its polygon.
    pub area: usize,
}

pub(crate) fn tips(places: &MultiPolygon) -> Vec<Tip> {
    let mut tips = Vec::new();
    for (area, part) in places.iter().enumerate() {
        for ring in rings(&part.orient(Direction::Default).into()) {
            let onward = ring.lines().skip(1).chain(ring.lines().take(1));
            for (before, after) in ring.lines().zip(onward) {
                let (a, b) = (before.delta().unit(), after.delta().unit());
                if a.cross(b).atan2(a.dot(b)) > SHARPEST_BEND {
                    tips.push(Tip { at: before.end, outwards: (a - b).unit(), area });
                }
            }
        }
    }
    tips
}

/// The pairs of `tips` that face each other across a door or along an aisle. A pair is a passage
/// if the body can drive straight from each to the other.
pub(crate) fn facing_pairs(tips: &[Tip]) -> Vec<[Tip; 2]> {
    let entries =
        tips.iter().enumerate().map(|(number, tip)| GeomWithData::new(tip.at.into(), number));
    let index: RTree<GeomWithData<[f64; 2], usize>> = RTree::bulk_load(entries.collect());
    let faces = |from: Tip, to: Tip| from.outwards.dot((to.at - from.at).unit()) > FACING;
    let mut pairs = Vec::new();
    for (one, &tip) in tips.iter().enumerate() {
        let near = index.nearest_neighbor_iter(tip.at.into()).take(NEAREST).map(|entry| entry.data);
        let facing = near.filter(|&other| faces(tip, tips[other]) && faces(tips[other], tip));
        pairs.extend(
            facing.filter(|&other| other != one).map(|other| [one.min(other), one.max(other)]),
        );
    }
    pairs.sort_unstable();
    pairs.dedup();
    pairs.into_iter().map(|pair| pair.map(|number| tips[number])).collect()
}

/// Where the tool's centre can be between the turning `places` and each long straight wall, with
/// this `side` to the wall. It keeps half a `margin` more than they do.
pub(crate) fn wall_strips(
    places: &MultiPolygon,
    machine: &Machine,
    side: Side,
    margin: f64,
) -> Vec<Polygon> {
    let Machine { footprint, tool, .. } = *machine;
    let depth = footprint.swing() - footprint.beside(side) + tool.towards(side) - margin / 2.0;
    let approach = APPROACH * footprint.swing().max(tool.lever());
    let strip = |edge: Line| {
        let along = edge.delta().unit();
        let (start, end) = (edge.start + along * approach, edge.end - along * approach);
        let outwards = -along.left() * depth;
        Polygon::new(LineString(vec![start, start + outwards, end + outwards, end]), Vec::new())
    };
    let is_long = |edge: &Line| depth > 0.0 && edge.delta().norm() > 2.0 * approach;
    edges(&places.orient(Direction::Default)).filter(is_long).map(strip).collect()
}

/// Where the tool's centre can be in a passage between two places, driven either way.
pub(crate) fn passage_strips(passage: Line, machine: &Machine) -> [Polygon; 2] {
    let aside = passage.delta().unit().left() * machine.tool.offset.y;
    [aside, -aside]
        .map(|aside| super::hairline(Line::new(passage.start + aside, passage.end + aside)))
}
