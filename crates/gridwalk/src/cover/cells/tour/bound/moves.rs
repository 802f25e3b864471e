//! A proved lower bound on the moves of a walk.
//!
//! Within one block, list the n required cells in the order of their first visits. That makes n
//! links if the walk comes back to the block's head, and n − 1 if not. Links of one move form a
//! 2-matching, so all but m of them take two moves or more. What links take beyond two moves is at
//! least what the links of a minimum spanning tree do, and a closed walk has one link more, which
//! is no shorter than the tree's longest. The colours of the board fix the parity of the total.

use crate::cover::cells::tour::board::{Board, Role};
use crate::cover::cells::tour::graph::{Blocks, NO_BLOCK, Voronoi};
use crate::sets::Sets;

/// `None` if `go_on` cut it short. The board has its ends marked and at least one move to make.
/// The matching starts from the edges that `hint` drives.
pub fn by_matching(
    board: &Board,
    hint: &Board,
    start: usize,
    end: Option<usize>,
    go_on: impl Fn(u64) -> bool,
) -> Option<u64> {
    let blocks = Blocks::of(board, start);
    let count = blocks.heads.len();
    let far = far_links(board, &blocks);
    let matched = |ends: &[usize]| {
        let mut sizes = vec![0_u64; count];
        let (matched, is_maximum) = blocks.two_matching(hint, ends, &go_on);
        for (at, side) in matched {
            sizes[blocks.between(at as usize, board.next(at as usize, side.into()))] += 1;
        }
        is_maximum.then_some(sizes)
    };
    let head = |block: usize| blocks.vertex(blocks.heads[block] as usize, block);
    let cells = |block: usize| u64::from(blocks.sizes[block].1);
    let closed = |block: usize, matched: u64| match (cells(block), matched) {
        (1, _) => 0,
        (2, 1) => 2,
        (cells, _) => {
            (2 * cells - matched + far[block].total + far[block].longest).next_multiple_of(2)
        }
    };
    let open = |block: usize, matched: u64| 2 * (cells(block) - 1) - matched + far[block].total;

    let Some(end) = end else {
        // The walk need not come back through the blocks on one path from the start.
        let (round, through) = (matched(&[])?, matched(&(0..count).map(head).collect::<Vec<_>>())?);
        let mut saved = vec![0_i64; count];
        for block in 0..count {
            let above = Some(blocks.block_of[blocks.heads[block] as usize])
                .filter(|&above| above != NO_BLOCK);
            let here = closed(block, round[block]) as i64 - open(block, through[block]) as i64;
            saved[block] = above.map_or(0, |above| saved[above as usize]) + here;
        }
        let all_closed: u64 = (0..count).map(|block| closed(block, round[block])).sum();
        return Some(all_closed - saved.into_iter().fold(0, i64::max) as u64);
    };
    let ends: Vec<usize> =
        blocks.path_from(end).flat_map(|(block, exit)| [head(block), exit]).collect();
    let matched = matched(&ends)?;
    let mut moves: Vec<u64> = (0..count).map(|block| closed(block, matched[block])).collect();
    for (block, exit) in blocks.path_from(end) {
        let odd = board.is_dark(exit) != board.is_dark(blocks.heads[block] as usize);
        let least = open(block, matched[block]);
        moves[block] = least + u64::from((least % 2 == 1) != odd);
    }
    Some(moves.into_iter().sum())
}

/// A walk changes colour with every move. O(cells).
pub fn by_colour(board: &Board, start: usize, end: Option<usize>) -> u64 {
    let like_start = |at: usize| board.is_dark(at) == board.is_dark(start);
    let (mut same, mut other) = (0_u64, 0);
    for at in (0..board.cells.len()).filter(|&at| board.cells[at].is_active()) {
        *(if like_start(at) { &mut same } else { &mut other }) += 1;
    }
    let least = (2 * (same - u64::from(end != Some(start)))).max((2 * other).saturating_sub(1));
    least + end.map_or(0, |end| u64::from((least % 2 == 0) != like_start(end)))
}

/// What the links of a block's minimum spanning tree take beyond two moves each.
#[derive(Clone, Copy, Default)]
struct Far {
    total: u64,
    longest: u64,
}

fn far_links(board: &Board, blocks: &Blocks) -> Vec<Far> {
    let mut far = vec![Far::default(); blocks.heads.len()];
    if board.count(Role::Transit) == 0 {
        return far;
    }
    let mut tree = Sets::new(board.cells.len());
    for at in (0..board.cells.len()).filter(|&at| blocks.required[at]) {
        for (_, over) in board.neighbours(at).filter(|&(_, over)| blocks.required[over]) {
            tree.unite(at, over);
        }
    }
    for link in Voronoi::new(board, |at| blocks.required[at], |a, b| !tree.same(a, b)).links {
        if tree.unite(link.one as usize, link.other as usize) {
            let block = &mut far
                [blocks.between(link.at as usize, board.next(link.at as usize, link.side.into()))];
            block.longest = u64::from(link.length - 2);
            block.total += block.longest;
        }
    }
    far
}
