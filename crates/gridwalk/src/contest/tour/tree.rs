//! A spanning tree of the runs of free blocks, by a flood fill that takes a whole row at a time.

use std::array::from_fn;

use crate::contest::blocks::Row;

const EMPTY: Row = [0; 4];

/// Row `r` of the result marks the links between rows `r − 1` and `r`, so the first and the last are
/// empty. Gives `None` if the flood leaves a free block dry.
pub(super) fn links(free: &[Row]) -> Option<Vec<Row>> {
    let mut dry = free.to_vec();
    let mut links = vec![EMPTY; free.len() + 1];
    flood(&mut dry[0], [1, 0, 0, 0]);
    let mut changed = vec![0_usize];
    while let Some(row) = changed.pop() {
        let wet: Row = from_fn(|i| free[row][i] & !dry[row][i]);
        for next in [row.wrapping_sub(1), row + 1] {
            let Some(dry) = dry.get_mut(next) else { continue };
            let seeds: Row = from_fn(|i| wet[i] & dry[i]);
            if !is_empty(seeds) {
                let (first_seeds, links) = (flood(dry, seeds), &mut links[row.max(next)]);
                *links = from_fn(|i| links[i] | first_seeds[i]);
                changed.push(next);
            }
        }
    }
    dry.into_iter().all(is_empty).then_some(links)
}

fn is_empty([a, b, c, d]: Row) -> bool {
    a | b | c | d == 0
}

/// Takes each run that holds a seed out of `dry`, and returns the first seed of each.
#[inline(always)]
fn flood(dry: &mut Row, seeds: Row) -> Row {
    // Adding the seeds sends a carry from each run's first seed to its east end.
    let (mut first_seeds, mut carry) = (EMPTY, false);
    for i in 0..4 {
        let sum;
        (sum, carry) = dry[i].carrying_add(seeds[i], carry);
        first_seeds[i] = seeds[i] & !sum;
        dry[i] &= sum & !seeds[i];
    }
    // No carry runs west, so the flood spreads that way in steps that double.
    let mut from_east = 0;
    for i in (0..4).rev() {
        let mut wet = first_seeds[i] | (from_east & dry[i]);
        let mut open = dry[i];
        if open != 0 {
            for step in [1, 2, 4, 8, 16, 32] {
                wet |= open & (wet >> step);
                open &= open >> step;
            }
        }
        dry[i] &= !wet;
        from_east = wet << 63;
    }
    first_seeds
}
