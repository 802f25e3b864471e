//! Chooses the lanes' direction, and splits the ground where its shape needs more than one.
//!
//! Lanes cost turns and overlap where they meet an edge, so a direction's cost is a sum over the
//! edges. It is least along one of them.

use std::f64::consts::PI;

use geo::{Area, BooleanOps, Contains, Line, MultiPolygon, Polygon};

use crate::cover::site::lanes::ALIKE;
use crate::cover::site::links::straight::first_crossing;
use crate::cover::site::space::ROUNDING;
use crate::geometry::{Vector, rings, segments, simplified_ring, skew, toward};
use crate::machine::Machine;
use crate::sorting::SortByNumber;

/// A further direction has to save this share of the time of the ground that it is for.
const WORTH_A_DIRECTION: f64 = 0.06;
/// The most times that a piece of ground, and then its parts, are cut.
const MOST_CUTS: u32 = 2;
/// The longest edges whose directions are tried.
const EDGES_AS_DIRECTIONS: usize = 32;
/// The longest edges that are extended into cuts.
const EDGES_AS_CUTS: usize = 12;
/// The largest pieces, which are each judged alone.
const MOST_PIECES: usize = 64;
/// In lane spacings: how truly edges are followed to find the straight ones, and the wavy ones.
const FINE: f64 = 0.02;
const COARSE: f64 = 0.5;
/// A wavy edge gives no direction of its own where a straight one within this many radians has
/// this share of its length. Stripes that miss a straight edge by a little look crooked.
const NEARLY_PARALLEL: f64 = 0.05;
const STRAIGHT_SHARE: f64 = 0.4;
/// The directions that a zone keeps for trial, if they cost at most this share of its time more.
const DIRECTIONS_KEPT: usize = 8;
const WORTH_A_TRIAL: f64 = 0.05;

/// Ground whose lanes have one direction.
pub(super) struct Zone {
    pub ground: MultiPolygon,
    /// The directions worth trying, the best first. There is at least one.
    pub headings: Vec<f64>,
}

/// As few zones as the shape of `ground` needs.
pub(super) fn zones(machine: &Machine, ground: &MultiPolygon) -> Vec<Zone> {
    let common = Shape::new(machine, ground.clone()).best().1;
    let mut pieces: Vec<_> = ground.iter().collect();
    pieces.sort_falling(|it| it.unsigned_area());
    let (mut shapes, mut rest) = (Vec::new(), MultiPolygon::empty());
    for (number, piece) in pieces.into_iter().enumerate() {
        let shape = Shape::new(machine, piece.clone().into());
        let (plain, worth) = (shape.cost(common), WORTH_A_DIRECTION * shape.driving);
        // A scrap of ground saves next to nothing, however large the share.
        let worth = worth.max(2.0 * machine.u_turn());
        let parts = if number < MOST_PIECES { shape.divided(MOST_CUTS, worth) } else { Vec::new() };
        if !parts.is_empty() && plain - parts.iter().map(|part| part.best().0).sum::<f64>() > worth
        {
            shapes.extend(parts);
        } else {
            rest.0.push(piece.clone());
        }
    }
    shapes.extend((!rest.0.is_empty()).then(|| Shape::new(machine, rest)));
    shapes.into_iter().map(Shape::into_zone).collect()
}

struct Shape<'a> {
    machine: &'a Machine,
    ground: MultiPolygon,
    /// The seconds of its lanes without their ends.
    driving: f64,
    /// Of its outlines, the longest first.
    straight: Vec<Line>,
    wavy: Vec<Line>,
}

impl<'a> Shape<'a> {
    fn new(machine: &'a Machine, ground: MultiPolygon) -> Self {
        let spacing = machine.tool.spacing();
        let edges = |tolerance: f64| {
            let simple = |ring| {
                segments(&simplified_ring(ring, tolerance * spacing, |_| true)).collect::<Vec<_>>()
            };
            let mut edges: Vec<_> = rings(&ground).flat_map(simple).collect();
            edges.sort_falling(|it| it.delta().norm());
            edges
        };
        let driving = machine.drive.driving(ground.unsigned_area() / spacing);
        Self { machine, driving, straight: edges(FINE), wavy: edges(COARSE), ground }
    }

    /// About the seconds that lanes along `heading` spend at the edges.
    fn cost(&self, heading: f64) -> f64 {
        let (way, Machine { tool, drive, .. }) = (toward(heading), self.machine);
        let at_edge = |edge: &Line| {
            let (ends, length) =
                (way.cross(edge.delta()).abs() / tool.spacing(), edge.delta().norm());
            // Links run along half of the edge, and lanes overlap a slanting one. Beside a
            // parallel edge, only part of a lane is wasted.
            let (slanting, parallel) = ((length + way.dot(edge.delta()).abs()) / 2.0, length / 4.0);
            drive.turning(ends * PI / 2.0)
                + drive.stopping(ends)
                + drive.driving(parallel + (slanting - parallel) * ends.min(1.0))
        };
        self.wavy.iter().map(at_edge).sum()
    }

    /// Each with its cost, the cheapest first.
    fn directions(&self) -> Vec<(f64, f64)> {
        let straight = &self.straight[..self.straight.len().min(EDGES_AS_DIRECTIONS)];
        let is_own = |wavy: &&Line| {
            !straight.iter().any(|edge| {
                skew(edge.delta().heading(), wavy.delta().heading()) < NEARLY_PARALLEL
                    && edge.delta().norm() > STRAIGHT_SHARE * wavy.delta().norm()
            })
        };
        let mut headings: Vec<f64> = Vec::new();
        for edge in straight.iter().chain(self.wavy.iter().take(EDGES_AS_DIRECTIONS).filter(is_own))
        {
            let heading = edge.delta().heading().rem_euclid(PI);
            if headings.iter().all(|&other| skew(other, heading) > ALIKE) {
                headings.push(heading);
            }
        }
        let mut costs: Vec<_> =
            headings.into_iter().map(|heading| (self.cost(heading), heading)).collect();
        costs.sort_rising(|it| it.0);
        costs
    }

    fn best(&self) -> (f64, f64) {
        self.directions().first().copied().unwrap_or((0.0, 0.0))
    }

    /// Itself, or its parts where each cut saves `worth` seconds.
    fn divided(self, cuts: u32, worth: f64) -> Vec<Self> {
        let ends = self.straight.iter().take(if cuts > 0 { EDGES_AS_CUTS } else { 0 });
        let lines = ends.flat_map(|&edge| [edge, Line::new(edge.end, edge.start)]);
        let halves = lines
            .filter_map(|edge| self.cut_beyond(edge))
            .map(|parts| (parts[0].best().0 + parts[1].best().0, parts));
        match halves.min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((cost, parts)) if self.best().0 - cost > worth => {
                parts.into_iter().flat_map(|part| part.divided(cuts - 1, worth)).collect()
            }
            _ => vec![self],
        }
    }

    /// The two sides of the cut that goes straight on from the end of `edge`, if it parts the ground.
    fn cut_beyond(&self, edge: Line) -> Option<[Self; 2]> {
        let (way, step) = (edge.delta().unit(), self.machine.tool.spacing());
        let inside = Some(edge.end + way * step).filter(|inside| self.ground.contains(inside))?;
        let end = inside + way * (first_crossing(&self.ground, inside, way)? + step / 10.0);
        let (start, aside) = (edge.end - way * step / 10.0, way.left() * ROUNDING);
        let cut = Polygon::new(
            vec![start - aside, end - aside, end + aside, start + aside].into(),
            Vec::new(),
        );
        let parts: [Polygon; 2] = self.ground.difference(&cut).0.try_into().ok()?;
        Some(parts.map(|part| Self::new(self.machine, part.into())))
    }

    fn into_zone(self) -> Zone {
        let (directions, (least, best)) = (self.directions(), self.best());
        let worth = |(cost, _): &(f64, f64)| *cost <= least + WORTH_A_TRIAL * self.driving;
        let others = directions.into_iter().take(DIRECTIONS_KEPT).skip(1).take_while(worth);
        Zone {
            ground: self.ground,
            headings: std::iter::once(best).chain(others.map(|(_, heading)| heading)).collect(),
        }
    }
}
