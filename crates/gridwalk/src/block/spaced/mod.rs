//! The fewest blocks of which no two touch, by branch and bound over chains of blocks and walls.
//!
//! A barrier holds a closed chain that winds between the sides. The shortest chain in which no block
//! touches the one before it is a lower bound (see [`chain`]), and most often it is the answer. Where
//! it is not, the search tightens the rules or splits the case, and takes the lowest bound first.
//!
//! Guarantee: exact, given the steps. Complexity: a case takes O(cells), and there may be
//! exponentially many.

mod budget;
mod case;
mod chain;
mod gates;
mod reach;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use budget::{Budget, OutOfEffort};
use case::Case;
use chain::{Chain, ChainSearch, Rules};
use gates::Gates;
use reach::Flood;

use super::board::{Board, FROM, TO};
use super::pieces::{self, SidePiece};
use crate::Search;
use crate::error::{Error, Result};

/// The cases with no chain after which a dive gives up.
const DEAD_ENDS: usize = 6;
/// Charged for each case, however small, which also bounds the memory that open cases take.
const STEPS_A_CASE: usize = 2000;
/// How many pieces of each side are compared, to find the pair that is hardest to part.
const PIECES_COMPARED: usize = 4;

/// The best barrier found and a lower bound, which is `known_bound` at least.
pub(super) fn fewest(
    board: &mut Board,
    known_bound: usize,
    search: &Search<'_>,
) -> Result<(Vec<usize>, usize)> {
    reach::keep_useful_cells(board)?;
    pieces::join_through_walls(board);
    let pieces = [FROM, TO]
        .map(|side| pieces::of_side(board, side).into_iter().take(PIECES_COMPARED).collect());
    let cells = board.flags.len();
    let mut solver = Solver {
        board,
        pieces,
        budget: Budget::new(search, cells),
        chains: ChainSearch::new(cells),
        flood: Flood::new(cells),
        best: None,
    };
    match (solver.lower_bound(known_bound), solver.best) {
        (bound, Some(best)) => {
            let bound = bound.unwrap_or(best.len());
            Ok((best, bound))
        }
        (None, None) => Err(Error::impossible(
            "no spaced barrier exists: a complete search shows that every chain of blocks and walls between the sides has two blocks that touch",
        )),
        (Some(bound), None) => Err(Error::undecided(format!(
            "the search ended with no spaced barrier and no proof that there is none; one would need {bound} blocks or more; give it more effort or time"
        ))),
    }
}

struct Solver<'a> {
    board: &'a mut Board,
    /// The largest of `from`, and of `to`.
    pieces: [Vec<SidePiece>; 2],
    budget: Budget<'a>,
    chains: ChainSearch,
    flood: Flood,
    best: Option<Vec<usize>>,
}

impl Solver<'_> {
    /// Searches, and returns the least bound of the cases that are left open when the effort is spent.
    fn lower_bound(&mut self, bound: usize) -> Option<usize> {
        // Of cases with one bound the newest comes first, since it is nearest to a barrier.
        let mut open = BTreeMap::from([((bound, Reverse(0)), Case { bound, ..Case::default() })]);
        let (mut made, mut taken) = (0_u64, 0_u64);
        while let Some((_, case)) = open.pop_first().filter(|(_, case)| case.bound < self.to_beat())
        {
            let Ok(parts) = self.split(&case, Rules::Relaxed) else { return Some(case.bound) };
            let promising = parts.last().cloned();
            for part in parts {
                made += 1;
                open.insert((part.bound, Reverse(made)), part);
            }
            taken += 1;
            if let Some(case) = promising.filter(|_| taken.is_power_of_two()) {
                // If the effort runs out here, the next split reports it.
                self.dive(case).ok();
            }
        }
        None
    }

    fn to_beat(&self) -> usize {
        self.best.as_ref().map_or(usize::MAX, Vec::len)
    }

    /// Looks for a good barrier depth first. It proves nothing, so its cases are thrown away.
    fn dive(&mut self, case: Case) -> Result<(), OutOfEffort> {
        let (mut stack, to_beat, mut dead_ends) = (vec![case], self.to_beat(), 0);
        while let Some(case) =
            stack.pop().filter(|_| dead_ends < DEAD_ENDS && self.to_beat() == to_beat)
        {
            let parts = self.split(&case, Rules::Greedy)?;
            dead_ends += usize::from(parts.is_empty());
            stack.extend(parts);
        }
        Ok(())
    }

    /// Settles a case, or returns cases that hold all of its barriers, the most promising last.
    fn split(&mut self, case: &Case, rules: Rules) -> Result<Vec<Case>, OutOfEffort> {
        let saved = case.impose(self.board);
        let parts = self.split_on_board(case, rules);
        saved.iter().for_each(|&(at, flags)| self.board.flags[at] = flags);
        self.budget.spend(STEPS_A_CASE + saved.len()).and(parts)
    }

    fn split_on_board(&mut self, case: &Case, rules: Rules) -> Result<Vec<Case>, OutOfEffort> {
        let (gates, range) = match &case.gates {
            Some(gates) => gates.clone(),
            None => {
                let Some(gates) = self.hardest_gates(case)? else { return Ok(Vec::new()) };
                let range = 0..gates.all.len();
                (Rc::new(gates), range)
            }
        };
        let too_long = self.too_long(case);
        let found = self.chains.shortest(
            self.board,
            &gates,
            range.clone(),
            rules,
            too_long,
            &mut self.budget,
        )?;
        let Some(Chain { length, blocks, first_gate, last_gate }) = found else {
            return Ok(Vec::new());
        };

        let mut seen = BTreeSet::new();
        let distinct: Vec<_> = blocks.iter().copied().filter(|&at| seen.insert(at)).collect();
        let touching = self.board.touching_pair(&distinct);
        if touching.is_none() && self.leak(case, &distinct)?.is_none() {
            return Ok(Vec::new());
        }
        let bound = case.bound.max(case.placed_count + length);
        let within =
            |range| Case { bound, gates: Some((Rc::clone(&gates), range)), ..case.clone() };
        if rules == Rules::Relaxed && self.chains.learn(self.board, &blocks) {
            return Ok(vec![within(range)]);
        }
        if first_gate != last_gate {
            let middle = first_gate.midpoint(last_gate) + 1;
            let mut halves = vec![within(range.start..middle), within(middle..range.end)];
            halves.rotate_left(usize::from(last_gate < middle));
            return Ok(halves);
        }
        Ok(match touching {
            // Chains through other gates would otherwise be searched on both sides of each ban.
            Some(_) if range.len() > 1 => {
                let parts =
                    [range.start..last_gate, last_gate + 1..range.end, last_gate..last_gate + 1];
                parts.into_iter().filter(|part| !part.is_empty()).map(within).collect()
            }
            Some(pair) => pair.map(|at| within(range.clone()).banning(at)).into(),
            None => Case { bound, gates: None, ..case.clone() }.by_first_left_out(&distinct),
        })
    }

    /// The gates between the two pieces that need the longest chain, which gives the best bound.
    /// There are none if the case is settled: its blocks are a barrier, or no better one has them.
    fn hardest_gates(&mut self, case: &Case) -> Result<Option<Gates>, OutOfEffort> {
        let Some(any_ends) = self.leak(case, &[])? else { return Ok(None) };
        let (board, too_long) = (&*self.board, self.too_long(case));
        let mut leaks = Vec::new();
        for (from, to) in
            self.pieces[0].iter().flat_map(|from| self.pieces[1].iter().map(move |to| (from, to)))
        {
            leaks.extend(self.flood.path(board, &from.edge, &to.edge, &[]));
            self.budget.spend(self.flood.steps())?;
        }
        if leaks.len() < 2 {
            self.budget.spend(2 * board.flags.len())?;
            return Ok(Some(Gates::between(board, leaks.pop().unwrap_or(any_ends))));
        }
        let (mut hardest, mut longest) = (None, 0);
        for ends in leaks {
            self.budget.spend(2 * board.flags.len())?;
            let gates = Gates::between(board, ends);
            let range = 0..gates.all.len();
            match self.chains.shortest(
                board,
                &gates,
                range,
                Rules::Relaxed,
                too_long,
                &mut self.budget,
            )? {
                None => return Ok(None),
                Some(chain) if chain.length >= longest => {
                    (hardest, longest) = (Some(gates), chain.length)
                }
                Some(_) => {}
            }
        }
        Ok(hardest)
    }

    /// The length from which a chain would not improve on the best barrier.
    fn too_long(&self, case: &Case) -> usize {
        self.to_beat().saturating_sub(case.placed_count)
    }

    /// The ends of a path that gets past `blocks` and the case's own. With none, they are a barrier.
    fn leak(&mut self, case: &Case, blocks: &[usize]) -> Result<Option<[usize; 2]>, OutOfEffort> {
        let ends = self.flood.leak(self.board, blocks);
        if ends.is_none() && case.placed_count + blocks.len() < self.to_beat() {
            self.best = Some([case.placed(), blocks].concat());
        }
        self.budget.spend(self.flood.steps()).map(|()| ends)
    }
}
