//! Shortest paths between sets of cells, from one search that starts at all of them (Mehlhorn's
//! method). The paths hold a minimum spanning tree of the sources' distances.

use crate::cover::cells::tour::board::{Board, Side};

/// A path from source `one` to the edge that leaves `at` by `side`, and on to source `other`.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
pub struct Link {
    pub length: u32,
    pub at: u32,
    pub side: u8,
    pub one: u32,
    pub other: u32,
}

#[derive(Clone, Copy)]
struct Nearest {
    source: u32,
    distance: u32,
    back: u8,
}

pub struct Voronoi {
    nearest: Vec<Option<Nearest>>,
    /// Shortest first.
    pub links: Vec<Link>,
}

impl Voronoi {
    /// Lists the links between sources that are `apart`.
    pub fn new(
        board: &Board,
        is_source: impl Fn(usize) -> bool,
        mut apart: impl FnMut(usize, usize) -> bool,
    ) -> Self {
        let mut nearest: Vec<Option<Nearest>> = vec![None; board.cells.len()];
        let mut queue: Vec<u32> =
            (0..board.cells.len() as u32).filter(|&at| is_source(at as usize)).collect();
        for &source in &queue {
            nearest[source as usize] = Some(Nearest { source, distance: 0, back: 0 });
        }
        let (mut links, mut next) = (Vec::new(), 0);
        while let Some(&at) = queue.get(next) {
            next += 1;
            let here = nearest[at as usize].expect("queued cells are reached");
            for (side, over) in board.neighbours(at as usize) {
                match nearest[over] {
                    None => {
                        nearest[over] = Some(Nearest {
                            distance: here.distance + 1,
                            back: side as u8 ^ 2,
                            ..here
                        });
                        queue.push(over as u32);
                    }
                    // Seen from the farther end, or from the later of two equals, each edge comes once.
                    Some(there)
                        if (there.distance, over) < (here.distance, at as usize)
                            && apart(here.source as usize, there.source as usize) =>
                    {
                        let length = here.distance + 1 + there.distance;
                        links.push(Link {
                            length,
                            at,
                            side: side as u8,
                            one: here.source,
                            other: there.source,
                        });
                    }
                    Some(_) => {}
                }
            }
        }
        links.sort_unstable();
        Self { nearest, links }
    }

    /// The side that leads from a place towards its nearest source.
    pub fn back(&self, at: usize) -> Side {
        self.nearest[at].map_or(0, |nearest| nearest.back as Side)
    }
}
