//! Cuts routes into pieces that can change side by side, and joins them again.
//!
//! One stretch between two pieces stays as it is, so that no turn depends on both.

use geo::Coord;
use rand::RngExt;

use super::window::Beyond;
use crate::cover::site::route::{Polyline, StretchKind};
use crate::machine::Drive;
use crate::search::Rng;

/// The stretches from the start of one piece to the next.
const PIECE: usize = 64;

/// What is polished.
pub(crate) enum Route {
    /// With fixed ends, and the most seconds that it may take.
    Trip(Polyline, f64),
    /// It ends where it starts, and may move as a whole.
    Loop(Polyline),
}

/// A part of a route, with fixed ends.
#[derive(Clone)]
pub(super) struct Piece {
    pub route: usize,
    pub path: Polyline,
    before: Option<Coord>,
    /// The stretch that stays, and where it leads.
    after: Option<(StretchKind, Coord)>,
    /// The seconds that it may still gain.
    pub slack: f64,
}

impl Route {
    pub fn path(&self) -> &Polyline {
        match self {
            Self::Trip(path, _) | Self::Loop(path) => path,
        }
    }

    pub fn path_mut(&mut self) -> &mut Polyline {
        match self {
            Self::Trip(path, _) | Self::Loop(path) => path,
        }
    }

    /// Cut at random places. The route has this `number`.
    pub(super) fn pieces(&self, number: usize, drive: Drive, rng: &mut Rng) -> Vec<Piece> {
        let (path, count) = (self.path(), self.path().kinds.len());
        let (first, last, slack) = match self {
            Self::Trip(_, budget) => (0, count, budget - path.seconds(drive)),
            Self::Loop(_) => {
                let first = rng.random_range(0..count as u32) as usize;
                (first, first + count - 1, f64::INFINITY)
            }
        };
        let is_loop = matches!(self, Self::Loop(_));
        let wrapped = |at: usize| if is_loop { at % count } else { at };
        let mut starts = vec![first];
        if last - first > PIECE {
            starts
                .extend((first + rng.random_range(2..PIECE as u32) as usize..last).step_by(PIECE));
        }
        let ends = starts[1..].iter().map(|next| next - 1).chain([last]);
        let piece = |(&from, to): (&usize, usize)| Piece {
            route: number,
            path: Polyline {
                points: (from..=to).map(|at| path.points[wrapped(at)]).collect(),
                kinds: (from..to).map(|at| path.kinds[wrapped(at)]).collect(),
            },
            before: (is_loop || from > 0).then(|| path.points[(from + count - 1) % count]),
            after: (is_loop || to < count)
                .then(|| (path.kinds[wrapped(to)], path.points[wrapped(to + 1)])),
            slack: slack.max(0.0) / starts.len() as f64,
        };
        starts.iter().zip(ends).map(piece).collect()
    }
}

impl Piece {
    /// The corners before its point `first` and after its point `last`.
    pub fn beyond(&self, first: usize, last: usize) -> Beyond {
        let point = |at: usize| self.path.points.get(at).copied();
        [
            point(first.wrapping_sub(1)).or(self.before),
            point(last + 1).or(self.after.map(|it| it.1)),
        ]
    }

    /// The fewest stretches that it may be left with. A loop needs two beside the one that stays.
    pub fn fewest_stretches(&self) -> usize {
        1 + usize::from(self.after.is_some_and(|(_, end)| end == self.path.points[0]))
    }
}

/// The route that `pieces` are all of.
pub(super) fn joined(pieces: &[Piece]) -> Polyline {
    let mut path = Polyline::at(pieces[0].path.points[0]);
    for piece in pieces {
        path.extend(&piece.path);
        piece.after.into_iter().for_each(|(kind, end)| path.push(end, kind));
    }
    path
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;

    use super::*;
    use crate::geometry::toward;

    #[test]
    fn pieces_know_their_neighbours_and_join_to_the_route_again() {
        let rng = &mut Rng::seed_from_u64(1);
        for count in 3..200 {
            let corner = |number: usize| toward((number % count) as f64 / count as f64);
            let kind = |number: usize| {
                [StretchKind::Lap, StretchKind::Link, StretchKind::Lane][number % 3]
            };
            let path = Polyline {
                points: (0..=count).map(corner).collect(),
                kinds: (0..count).map(kind).collect(),
            };
            let stretches: Vec<_> = path.stretches().collect();
            for route in [Route::Trip(path.clone(), 100.0), Route::Loop(path)] {
                let pieces = route.pieces(0, Drive::new(1.0, 1.0), rng);
                let whole = joined(&pieces);
                let mut again: Vec<_> = whole.stretches().collect();
                let first = again.iter().position(|&stretch| stretch == stretches[0]).unwrap();
                assert!(first == 0 || matches!(route, Route::Loop(_)));
                again.rotate_left(first);
                assert_eq!(again, stretches);
                for [piece, next] in pieces.array_windows() {
                    assert_eq!(
                        piece.beyond(0, piece.path.kinds.len())[1],
                        Some(next.path.points[0])
                    );
                    assert_eq!(next.beyond(0, 0)[0], Some(piece.path.end()));
                }
            }
        }
    }
}
