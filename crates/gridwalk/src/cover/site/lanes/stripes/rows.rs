//! Evenly spaced rows across some ground, and the lanes on each.
//!
//! A row sweeps the band of half a spacing to each side. Its lanes are the shadows that the ground
//! in that band throws on it, so they sweep all of the ground with no help from their turns.
//! Time is O(k log k) for k meetings of a band with an edge.

use std::f64::consts::PI;

use geo::{Coord, CoordsIter, Line, MultiPolygon};

use crate::cover::site::space::{ROUNDING, Region};
use crate::geometry::{Vector, edges, toward};
use crate::sorting::SortByNumber;

/// In metres. Ground that reaches no further into a band needs no lane there.
const GRAZE: f64 = 5.0 * ROUNDING;
/// In metres. A shorter lane's direction would not survive rounding.
const SHORTEST: f64 = 0.02;
/// In lane spacings: the longest gap that any lane drives on over.
const GAP_SPACINGS: f64 = 10.0;
/// Long lanes drive over a longer gap, up to this share of their lengths.
const GAP_SHARE: f64 = 0.5;

/// Where the rows lie.
#[derive(Clone, Copy, Debug)]
pub(crate) struct RowGrid {
    /// Even rows are driven this way, and odd ones back.
    pub heading: f64,
    /// A point of row 0.
    pub anchor: Coord,
    pub spacing: f64,
}

/// From where to where along a row.
pub(crate) type Span = (f64, f64);

impl RowGrid {
    /// The least and the greatest distance of `ground` to the left of the origin, along `heading`.
    pub fn extent(ground: &MultiPolygon, heading: f64) -> Span {
        let sides = ground.exterior_coords_iter().map(|at| toward(heading).cross(at));
        sides.fold((f64::INFINITY, f64::NEG_INFINITY), |(low, high), side| {
            (low.min(side), high.max(side))
        })
    }

    /// With row 0 at the distance `side` to the left of the origin.
    pub fn at(heading: f64, side: f64, spacing: f64) -> Self {
        Self { heading, anchor: toward(heading).left() * side, spacing }
    }

    /// The same rows, each driven the other way.
    pub fn reversed(self) -> Self {
        Self { heading: self.heading + PI, ..self }
    }

    /// In metres along the rows, and in rows across them.
    fn local(&self, point: Coord) -> Coord {
        let (way, from) = (toward(self.heading), point - self.anchor);
        Coord { x: way.dot(from), y: way.cross(from) / self.spacing }
    }

    pub fn line(&self, row: i64, (from, to): Span) -> Line {
        let way = toward(self.heading);
        let origin = self.anchor + way.left() * (row as f64 * self.spacing);
        Line::new(origin + way * from, origin + way * to)
    }
}

pub(crate) struct Rows {
    pub grid: RowGrid,
    /// The number of the first.
    pub first: i64,
    /// Of each row, in order along it.
    pub lanes: Vec<Vec<Span>>,
}

impl Rows {
    /// The lanes that sweep `ground`, as far as the body can drive them.
    pub fn new(region: &Region<'_>, ground: &MultiPolygon, grid: RowGrid) -> Self {
        let rows = ground
            .0
            .iter()
            .flat_map(|part| &part.exterior().0)
            .map(|&at| grid.local(at).y.round() as i64);
        let (first, last) = (rows.clone().min().unwrap_or(0), rows.max().unwrap_or(0));
        let mut rows = Self { grid, first, lanes: vec![Vec::new(); (last - first + 1) as usize] };
        let (reach, space) = (region.space.machine.tool.reach(), region.space);
        let places = std::cell::LazyCell::new(|| rows.inside(&region.places));
        let mut all = Vec::new();
        for (number, shadows) in rows.shadows(ground, reach).into_iter().enumerate() {
            let can_sweep = |span: Span| space.can_sweep(grid.line(first + number as i64, span));
            let mut lanes: Vec<Span> = Vec::new();
            for shadow in shadows {
                let parts =
                    if can_sweep(shadow) { vec![shadow] } else { within(shadow, &places[number]) };
                for lane in parts.into_iter().filter(|&lane| can_sweep(lane)) {
                    let is_near = |last: &Span| {
                        let beside = GAP_SHARE * (last.1 - last.0 + lane.1 - lane.0);
                        lane.0 - last.1 < beside.max(GAP_SPACINGS * grid.spacing)
                    };
                    match lanes
                        .last_mut()
                        .filter(|last| is_near(last) && can_sweep((last.1, lane.0)))
                    {
                        Some(last) => last.1 = last.1.max(lane.1),
                        None => lanes.push(lane),
                    }
                }
            }
            all.push(lanes);
        }
        rows.lanes = all;
        rows
    }

    /// The stretches of each row itself that lie on `ground`.
    fn inside(&self, ground: &MultiPolygon) -> Vec<Vec<Span>> {
        let lift = Coord { x: 0.0, y: self.first as f64 };
        let local = |edge: Line| {
            Line::new(self.grid.local(edge.start) - lift, self.grid.local(edge.end) - lift)
        };
        let rows = crate::geometry::crossings(edges(ground).map(local), self.lanes.len());
        rows.into_iter()
            .map(|xs| xs.chunks_exact(2).map(|pair| (pair[0], pair[1])).collect())
            .collect()
    }

    /// For each row, the shortest lanes from which a round tool sweeps the band's part of `ground`.
    /// Each also runs from edge to edge of the ground on the row itself.
    fn shadows(&self, ground: &MultiPolygon, reach: f64) -> Vec<Vec<Span>> {
        let (grid, half) = (self.grid, 0.5 - GRAZE / self.grid.spacing);
        // Each piece of ground as its shadow, and the lane that it needs, which may be inverted.
        let mut pieces: Vec<Vec<(Span, Span)>> = self
            .inside(ground)
            .into_iter()
            .map(|row| row.into_iter().map(|span| (span, span)).collect())
            .collect();
        for edge in edges(ground) {
            let (a, b) = (grid.local(edge.start), grid.local(edge.end));
            let (low, high) = if a.y <= b.y { (a, b) } else { (b, a) };
            for row in (low.y - half).ceil() as i64..=(high.y + half).floor() as i64 {
                let clipped = |end: Coord| {
                    let y = end.y.clamp(row as f64 - half, row as f64 + half);
                    let x = if y == end.y {
                        end.x
                    } else {
                        low.x + (high.x - low.x) * (y - low.y) / (high.y - low.y)
                    };
                    let aside = (y - row as f64).abs() * grid.spacing + GRAZE;
                    (x, (reach * reach - aside * aside).max(0.0).sqrt())
                };
                let [(x, spare), (other_x, other_spare)] = [low, high].map(clipped);
                let lane = (
                    (x + spare).min(other_x + other_spare),
                    (x - spare).max(other_x - other_spare),
                );
                if let Some(pieces) = pieces.get_mut((row - self.first) as usize) {
                    pieces.push(((x.min(other_x), x.max(other_x)), lane));
                }
            }
        }
        pieces.into_iter().map(united).collect()
    }

    /// About the seconds that its lanes and their turns take.
    pub fn seconds(&self, region: &Region<'_>) -> f64 {
        let drive = region.space.machine.drive;
        let lane = |&(from, to): &Span| drive.driving(to - from) + 2.0 * drive.corner(PI / 2.0);
        let link = |pair: &[Vec<Span>]| {
            let beside = |a: &Span| {
                pair[1].iter().find(|b| overlap(*a, **b) > 0.0).map(|b| (b.0 - a.0, b.1 - a.1))
            };
            let steps = pair[0].iter().filter_map(beside);
            steps
                .map(|(left, right)| {
                    (left.hypot(self.grid.spacing) + right.hypot(self.grid.spacing)) / 2.0
                })
                .sum::<f64>()
        };
        self.lanes.iter().flatten().map(lane).sum::<f64>()
            + drive.driving(self.lanes.windows(2).map(link).sum())
    }
}

/// Negative where they lie apart.
pub(crate) fn overlap(a: Span, b: Span) -> f64 {
    a.1.min(b.1) - a.0.max(b.0)
}

/// One lane for each run of pieces whose shadows touch.
fn united(mut pieces: Vec<(Span, Span)>) -> Vec<Span> {
    pieces.sort_rising(|it| it.0.0);
    pieces.dedup_by(|(shadow, lane), (kept_shadow, kept_lane)| {
        let touches = shadow.0 <= kept_shadow.1 + GRAZE;
        if touches {
            kept_shadow.1 = kept_shadow.1.max(shadow.1);
            *kept_lane = (kept_lane.0.min(lane.0), kept_lane.1.max(lane.1));
        }
        touches
    });
    let long_enough = |(from, to): Span| match to - from < SHORTEST {
        true => (from.midpoint(to) - SHORTEST / 2.0, from.midpoint(to) + SHORTEST / 2.0),
        false => (from, to),
    };
    pieces.into_iter().map(|(_, lane)| long_enough(lane)).collect()
}

/// The parts of `lane` that lie well within `places`.
fn within(lane: Span, places: &[Span]) -> Vec<Span> {
    let parts =
        places.iter().map(|place| (lane.0.max(place.0 + GRAZE), lane.1.min(place.1 - GRAZE)));
    parts.filter(|part| part.1 - part.0 >= SHORTEST).collect()
}
