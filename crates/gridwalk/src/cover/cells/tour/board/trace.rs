//! Turns a connected board into the walk that it stands for, by Hierholzer's method. O(cells).

use super::Board;
use super::state::{Passes, STATES, STUB, Side, State, turns};
use crate::Heading;
use crate::sets::Sets;

pub fn trace(board: &Board, start: usize) -> Vec<Heading> {
    let mut known: Vec<Option<Passes>> = vec![None; STATES];
    let pairing = |&state: &State| {
        *known[state.index()].get_or_insert_with(|| state.passes().unwrap_or_default())
    };
    let mut passes: Vec<Passes> = board.cells.iter().map(pairing).collect();
    merge_trails(board, &mut passes);

    // Trails that share an edge are spliced there, which costs no turn.
    let (mut walk, mut stack, mut at) = (Vec::new(), Vec::<Heading>::new(), start);
    loop {
        let entry = stack.last().map_or(STUB, |heading| heading.opposite() as Side);
        match passes[at].take(entry) {
            Some(STUB) => {}
            Some(side) => {
                stack.push(Heading::ALL[side]);
                at = board.next(at, side);
            }
            None => {
                let Some(heading) = stack.pop() else { break };
                walk.push(heading);
                at = board.next(at, entry);
            }
        }
    }
    walk.reverse();
    walk
}

/// Pairs sides anew, cheapest first, wherever a cell holds trails that share no edge.
fn merge_trails(board: &Board, passes: &mut [Passes]) {
    // Edge 0 lies in the wall, so it can stand for both stubs.
    let edge = |at: usize, side: Side| match side {
        STUB => 0,
        1 | 2 => 2 * at + side % 2,
        _ => 2 * board.next(at, side) + side % 2,
    };
    let mut trails = Sets::new(2 * passes.len());
    let mut meetings = Vec::new();
    for (at, here) in passes.iter().enumerate() {
        for [a, b] in here.iter() {
            trails.unite(edge(at, a), edge(at, b));
        }
        if here.iter().nth(1).is_some() {
            meetings.push(at);
        }
    }
    for affordable in 0..=2 {
        meetings.retain(|&at| {
            loop {
                let all = passes[at].iter().enumerate();
                let pairs = all
                    .clone()
                    .flat_map(|one| all.clone().take(one.0).map(move |other| (one, other)));
                let cheapest = pairs
                    .filter(|((_, one), (_, other))| {
                        !trails.same(edge(at, one[0]), edge(at, other[0]))
                    })
                    .flat_map(|((i, [a, b]), (j, [c, d]))| {
                        let before = turns([a, b]) + turns([c, d]);
                        [[[a, c], [b, d]], [[a, d], [b, c]]]
                            .map(|new| (turns(new[0]) + turns(new[1]) - before, i, j, new))
                    })
                    .min();
                let Some((extra, i, j, new)) = cheapest else { return false };
                if extra > affordable && affordable < 2 {
                    return true;
                }
                trails.unite(edge(at, new[0][0]), edge(at, new[0][1]));
                let kept = all.filter(|&(k, _)| k != i && k != j).map(|(_, pass)| pass);
                passes[at] = kept.chain(new).fold(Passes::default(), Passes::with);
            }
        });
    }
}
