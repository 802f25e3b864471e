//! Divides the ground that the laps leave into rooms, each with one direction for its lanes.
//!
//! Lanes end wherever they meet the edge of their room, and each end costs a turn. Their number is
//! a sum over the edges, so the best directions minimise a Potts energy on a coarse lattice. Boykov,
//! Veksler and Zabih's expansion moves solve that nearly, by one minimum cut a direction.

use geo::{Coord, CoordsIter};
use rayon::prelude::*;

use super::directions::EdgeDirections;
use super::min_cut::Choice;
use crate::cover::site::coverage::Scanlines;
use crate::cover::site::space::Region;
use crate::geometry::{Axes, Vector, toward};

const NONE: u32 = u32::MAX;
/// The most squares of the lattice, open or not.
const SQUARES: f64 = 4e6;
/// A square is open if this share of it is missed.
const OPEN: f32 = 0.15;
/// The cost of lanes that end square on one side of a square, and what a seam costs besides.
const END: f64 = 100.0;
const SEAM: f64 = 20.0;
/// Lanes that meet an edge askew overlap its lap and look odd, which costs up to half of this.
const ASKEW: f64 = 40.0;

pub(crate) struct Rooms {
    axes: Axes,
    columns: usize,
    /// The room of each square.
    owners: Vec<u32>,
    /// The largest first.
    pub(super) rooms: Vec<Room>,
}

pub(super) struct Room {
    pub heading: f64,
    /// The centres of its squares.
    pub centres: Vec<Coord>,
}

impl Rooms {
    /// On a lattice of about this number of `squares`. With an `angle` all lanes take it. `band` is
    /// how far from the walls the missed ground begins.
    pub fn new(
        region: &Region<'_>,
        directions: &EdgeDirections,
        scanlines: &Scanlines,
        angle: Option<f64>,
        band: f64,
        squares: f64,
    ) -> Self {
        let side = (region.space.spacing() / 2.0).max((scanlines.missed() / squares).sqrt());
        let frame =
            |side: f64| Axes::around(region.target.coords_iter(), directions.common[0], side);
        let size = frame(side).size;
        let side = side.max((size.x * size.y / SQUARES).sqrt()).max(scanlines.pitch());
        let axes = frame(3.0 * side).with_unit(side);
        let columns = axes.size.x as usize + 1;
        let owners = vec![NONE; columns * (axes.size.y as usize + 1)];
        let mut rooms = Self { axes, columns, owners, rooms: Vec::new() };

        let mut labels = rooms.open_squares(region, scanlines);
        let areas = rooms.connected(&labels);
        let solve = |area: &Vec<usize>| match angle {
            Some(angle) => (vec![angle], vec![0; area.len()]),
            None => Labelling::new(&rooms, area, directions, band + 2.0 * side).solve(),
        };
        let mut headings = Vec::new();
        for (area, (choices, chosen)) in
            areas.iter().zip(areas.par_iter().map(solve).collect::<Vec<_>>())
        {
            for (&square, choice) in area.iter().zip(chosen) {
                labels[square] = (headings.len() + choice) as u32;
            }
            headings.extend(choices);
        }
        let mut parts = rooms.connected(&labels);
        parts.sort_by_cached_key(|part| std::cmp::Reverse(part.len()));
        for (number, part) in (0..).zip(parts) {
            for &square in &part {
                rooms.owners[square] = number;
                // Squares too little missed to be open go to a room beside them.
                for beside in rooms.beside(square) {
                    rooms.owners[beside] = match labels[beside] {
                        NONE => rooms.owners[beside].min(number),
                        _ => rooms.owners[beside],
                    };
                }
            }
            let centres = part.iter().map(|&square| rooms.centre(square)).collect();
            rooms.rooms.push(Room { heading: headings[labels[part[0]] as usize], centres });
        }
        rooms
    }

    pub(super) fn side(&self) -> f64 {
        self.axes.unit
    }

    pub(super) fn owns(&self, room: usize, point: Coord) -> bool {
        self.square(point).is_some_and(|square| self.owners[square] as usize == room)
    }

    fn square(&self, point: Coord) -> Option<usize> {
        let Coord { x, y } = self.axes.local(point);
        ((0.0..self.axes.size.x).contains(&x) && (0.0..self.axes.size.y).contains(&y))
            .then(|| y as usize * self.columns + x as usize)
    }

    fn centre(&self, square: usize) -> Coord {
        self.axes.world((square % self.columns) as f64 + 0.5, (square / self.columns) as f64 + 0.5)
    }

    /// Right, above, left and below an open square, which is never on the lattice's border.
    fn beside(&self, square: usize) -> [usize; 4] {
        [square + 1, square + self.columns, square - 1, square - self.columns]
    }

    /// 0 for each open square, else `NONE`.
    fn open_squares(&self, region: &Region<'_>, scanlines: &Scanlines) -> Vec<u32> {
        let mut missed = vec![0f32; self.owners.len()];
        for gap in scanlines.gaps() {
            let length = gap.delta().norm();
            let parts = (4.0 * length / self.side()).ceil();
            let share = length * scanlines.pitch() / parts / self.side().powi(2);
            let points =
                (0..parts as usize).map(|at| gap.start + gap.delta() * ((at as f64 + 0.5) / parts));
            points.filter_map(|point| self.square(point)).for_each(|at| missed[at] += share as f32);
        }
        // Without laps the missed ground runs up to the walls, and a thin one must still part rooms.
        let is_open = |square: usize| missed[square] >= OPEN && region.holds(self.centre(square));
        (0..missed.len()).map(|square| if is_open(square) { 0 } else { NONE }).collect()
    }

    /// The connected sets of squares with one label, each in order.
    fn connected(&self, labels: &[u32]) -> Vec<Vec<usize>> {
        let mut seen: Vec<_> = labels.iter().map(|&label| label == NONE).collect();
        let mut sets = Vec::new();
        for first in 0..labels.len() {
            if std::mem::replace(&mut seen[first], true) {
                continue;
            }
            let (mut set, mut next) = (vec![first], 0);
            while let Some(&square) = set.get(next) {
                next += 1;
                set.extend(self.beside(square).into_iter().filter(|&beside| {
                    labels[beside] == labels[first] && !std::mem::replace(&mut seen[beside], true)
                }));
            }
            set.sort_unstable();
            sets.push(set);
        }
        sets
    }
}

/// The choice of a direction for each square of one connected area.
struct Labelling {
    squares: usize,
    headings: Vec<f64>,
    /// For each heading, the cost of a seam across the lattice's x and across its y.
    seams: Vec<[i32; 2]>,
    /// Squares on the area's edge, with the cost there of each heading.
    edges: Vec<(usize, Vec<i32>)>,
    /// Squares side by side, and the axis along which they lie.
    pairs: Vec<(usize, usize, usize)>,
}

impl Labelling {
    fn new(rooms: &Rooms, area: &[usize], directions: &EdgeDirections, within: f64) -> Self {
        let axes = [0, 1]
            .map(|axis| (rooms.centre(rooms.beside(area[0])[axis]) - rooms.centre(area[0])).unit());
        let (mut pairs, mut sides, mut votes) = (Vec::new(), Vec::new(), Vec::new());
        for (at, &square) in area.iter().enumerate() {
            for (side, beside) in rooms.beside(square).into_iter().enumerate() {
                match area.binary_search(&beside) {
                    Ok(other) => pairs.extend((side < 2).then_some((at, other, side))),
                    Err(_) => {
                        let wall = directions.wall(rooms.centre(square), within);
                        votes.extend(wall.map(|wall| directions.vote(wall)));
                        // A slanting wall shows more sides of squares than it is long.
                        let along = wall.map_or(axes[1 - side % 2], |wall| wall.delta().unit());
                        sides.push((
                            at,
                            along / (along.dot(axes[0]).abs() + along.dot(axes[1]).abs()),
                        ));
                    }
                }
            }
        }
        let headings = directions.choices(votes);
        let ways: Vec<_> = headings.iter().map(|&heading| toward(heading)).collect();
        let ends = |along: Coord| {
            let cost =
                |way: &Coord| way.cross(along).abs() * (END + ASKEW * way.dot(along.unit()).abs());
            ways.iter().map(|way| cost(way) as i32).collect()
        };
        let seam = |way: &Coord| axes.map(|axis| (END * way.dot(axis).abs() + SEAM) as i32);
        Self {
            squares: area.len(),
            seams: ways.iter().map(seam).collect(),
            edges: sides.into_iter().map(|(at, along)| (at, ends(along))).collect(),
            headings,
            pairs,
        }
    }

    /// The headings, and the number of the one that each square takes.
    fn solve(self) -> (Vec<f64>, Vec<usize>) {
        let count = self.headings.len();
        let alone = |&label: &usize| {
            self.edges.iter().map(|(_, costs)| i64::from(costs[label])).sum::<i64>()
        };
        let best = (0..count).min_by_key(alone).unwrap_or(0);
        let (mut labels, mut settled) = (vec![best; self.squares], 1);
        for label in (best + 1..best + 2 * count).map(|label| label % count) {
            if settled == count {
                break;
            }
            settled = if self.expand(&mut labels, label) { 1 } else { settled + 1 };
        }
        (self.headings, labels)
    }

    /// Gives `label` to the set of squares that gains most by it, and tells whether there was one.
    fn expand(&self, labels: &mut [usize], label: usize) -> bool {
        let mut choice = Choice::new(self.squares);
        for (at, costs) in &self.edges {
            choice.add_single(*at, costs[label] - costs[labels[*at]]);
        }
        for &(a, b, axis) in &self.pairs {
            let seam = |one: usize, other: usize| {
                if one == other { 0 } else { self.seams[one][axis] + self.seams[other][axis] }
            };
            let (one, other) = (labels[a], labels[b]);
            choice.add_pair((a, b), seam(one, other), seam(label, other), seam(one, label));
        }
        let switching = labels.iter_mut().zip(choice.solve()).filter(|&(_, switches)| switches);
        switching.map(|(old, _)| std::mem::replace(old, label)).filter(|&old| old != label).count()
            > 0
    }
}
