//! The speed of the `tour` solver on a 200×200 grid, from its letters to its moves.

use std::hint::black_box;
use std::time::Instant;

use gridwalk::contest::{Blocks, tour};
use rand::{RngExt, SeedableRng};

const SIDE: usize = 200;
const RUNS: usize = 2001;

fn letters(is_free: impl Fn(usize, usize) -> bool) -> Vec<String> {
    let letter = |row, col| if is_free(row, col) { '*' } else { '#' };
    (0..SIDE).map(|row| (0..SIDE).map(|col| letter(row, col)).collect()).collect()
}

/// Buildings on a quarter of the blocks, and on those that they cut off.
fn quarter_blocked() -> Vec<String> {
    let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(1);
    let mut reached = vec![[None; SIDE]; SIDE];
    let mut stack = vec![(0_usize, 0_usize)];
    while let Some((row, col)) = stack.pop() {
        if row < SIDE && col < SIDE && reached[row][col].is_none() {
            let is_free = row + col < 4 || rng.random_bool(0.75);
            reached[row][col] = Some(is_free);
            if is_free {
                let (above, left) = (row.wrapping_sub(1), col.wrapping_sub(1));
                stack.extend([(above, col), (row + 1, col), (row, left), (row, col + 1)]);
            }
        }
    }
    letters(|row, col| reached[row][col] == Some(true))
}

fn solve(rows: &[String]) -> Vec<u8> {
    let mut blocks = Blocks::new(&rows[0]).expect("the first block is free");
    rows[1..].iter().for_each(|row| blocks.push_row(row).expect("the rows are alike"));
    tour(&blocks).expect("the free blocks are connected")
}

fn main() {
    // One corridor up and down the grid is the flood's worst case: it gains one run a step.
    let serpentine = letters(|row, col| col % 2 == 0 || row == [SIDE - 1, 0][col / 2 % 2]);
    println!("| Case | Fastest | Median |\n|---|--:|--:|");
    for (name, rows) in [
        ("tour/open", letters(|_, _| true)),
        ("tour/quarter_blocked", quarter_blocked()),
        ("tour/serpentine", serpentine),
    ] {
        let timed = |_| {
            let start = Instant::now();
            black_box(solve(black_box(&rows)));
            start.elapsed()
        };
        let mut times: Vec<_> = (0..RUNS).map(timed).collect();
        times.sort_unstable();
        println!("| {name} | {:.1?} | {:.1?} |", times[0], times[RUNS / 2]);
    }
}
