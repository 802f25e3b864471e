//! The solvers against the checkers, and the checkers against wrong answers.

use rand::RngExt;
use rayon::prelude::*;

use super::*;
use crate::error::Result;
use crate::{Cell, ErrorKind, Grid, Ground, Search};

fn blocks(picture: &str) -> Blocks {
    let mut rows = picture.split_whitespace();
    let mut blocks = Blocks::new(rows.next().unwrap()).unwrap();
    rows.for_each(|row| blocks.push_row(row).unwrap());
    blocks
}

fn assert_tour_is_right(grid: &Grid) -> bool {
    let blocks = blocks(&grid.to_string().replace('.', "*"));
    let moves = tour(&blocks);
    check_tour(&blocks, moves.as_deref()).unwrap_or_else(|fault| panic!("{fault} on\n{grid}"));
    moves.is_some()
}

fn grid(rows: u32, cols: u32, mut is_free: impl FnMut(Cell) -> bool) -> Grid {
    let ground = |cell| match cell == Cell::new(0, 0) || is_free(cell) {
        true => Ground::Work,
        false => Ground::Forbidden,
    };
    Grid::from_fn(rows, cols, ground).unwrap()
}

#[track_caller]
fn assert_rejected(verdict: Result<()>, fault: &str) {
    let error = verdict.unwrap_err();
    assert_eq!((error.kind(), error.to_string().as_str()), (ErrorKind::Rejected, fault));
}

#[test]
fn tour_is_right_on_every_grid_of_three_by_four() {
    for free in (1..1 << 12).step_by(2) {
        assert_tour_is_right(&grid(3, 4, |cell| free >> (cell.row() * 4 + cell.col()) & 1 == 1));
    }
}

#[test]
fn tour_is_right_at_every_width_and_density() {
    let mut rng = Search::new().rng();
    for cols in 1..=200 {
        for walls in [0.0, 0.01, 0.05, 0.25, 0.38] {
            let rows = if cols % 25 == 0 { 200 } else { rng.random_range(1..=30) };
            let scattered = grid(rows, cols, |_| !rng.random_bool(walls));
            assert_tour_is_right(&scattered);
            let reached = scattered.reachable([Cell::new(0, 0)]);
            assert!(assert_tour_is_right(&grid(rows, cols, |cell| reached[scattered.index(cell)])));
        }
    }
}

#[test]
fn bad_rows_are_refused_with_their_cause() {
    let refusal = |row: &[u8]| Blocks::new(row).unwrap_err().to_string();
    assert!(refusal(b"").contains("first block") && refusal(b"#*").contains("first block"));
    assert!(refusal(&[b'*'; 201]).contains("limit of 200"));
    for stray in (0..=u8::MAX).filter(|letter| !b"*#".contains(letter)) {
        for place in [3, 10] {
            let mut row = *b"*#*#*#*#*#*";
            row[place] = stray;
            assert!(refusal(&row).starts_with(&format!("letter {} of row 1", place + 1)));
        }
    }
    assert!(blocks("**").push_row("*").unwrap_err().to_string().contains("equally long"));
    assert!(blocks(&"* ".repeat(200)).push_row("*").unwrap_err().to_string().contains("limit"));
}

#[test]
fn check_tour_names_the_first_fault() {
    let judge =
        |picture, moves: Option<&str>| check_tour(&blocks(picture), moves.map(str::as_bytes));
    judge("*", Some("SENW")).unwrap();
    judge("*# #*", None).unwrap();
    assert_rejected(judge("**", None), "a tour exists, since the free blocks are connected");
    assert_rejected(judge("*", Some("EN")), "move 2, N from cell 0,1, leaves the grid");
    assert_rejected(judge("*#", Some("EE")), "move 2, E from cell 0,1, enters a building");
    let twice = "move 3, S from cell 0,0, enters a cell for the second time";
    assert_rejected(judge("*", Some("SNSN")), twice);
    assert_rejected(judge("*", Some("SEN")), "the tour ends at 0,1, and not at 0,0");
    assert_rejected(judge("**", Some("SENW")), "the tour never enters cell 0,2");
    assert_rejected(judge("*", Some("")), "the tour never enters cell 0,0");
    assert_rejected(judge("*", Some("S?")), "move 2 is '?', not N, E, S or W");
}

#[test]
fn visit_is_right_and_shortest_on_all_inputs() {
    (0..810_000).into_par_iter().for_each(|input| {
        let (n, r, c) = (input / 900 + 1, input / 30 % 30, input % 30);
        let moves = visit(n, r, c).unwrap();
        assert_eq!((check_visit(n, r, c, &moves), moves.len() as u32), (Ok(()), n - 1));
    });
    for (n, r, c) in [(0, 0, 0), (901, 0, 0), (1, 30, 0), (1, 0, 30)] {
        assert_eq!(visit(n, r, c).unwrap_err().kind(), ErrorKind::BadInput);
        assert_eq!(check_visit(n, r, c, "").unwrap_err().kind(), ErrorKind::BadInput);
    }
}

#[test]
fn check_visit_takes_detours_and_names_the_first_fault() {
    check_visit(3, 9, 9, "WEEWWE").unwrap();
    check_visit(2, 0, 0, &"EW".repeat(1000)).unwrap();
    let long = "EW".repeat(1000) + "E";
    assert_rejected(check_visit(2, 0, 0, &long), "2001 moves is past the limit of 2000");
    assert_rejected(check_visit(3, 5, 28, "EE"), "move 2, E from cell 5,29, leaves the board");
    let too_many = "move 3, N from cell 5,5, visits one cell too many";
    assert_rejected(check_visit(2, 5, 5, "SNN"), too_many);
    assert_rejected(check_visit(3, 5, 5, "SN"), "the moves visit 2 of the 3 cells asked for");
}

#[test]
fn turtle_is_right_on_all_sizes() {
    (0..40_000).into_par_iter().for_each(|size| {
        let (h, w) = (size / 200 + 1, size % 200 + 1);
        let answer = turtle(h, w).unwrap();
        assert_eq!(check_turtle(h, w, answer.as_deref()), Ok(()), "{h}×{w}");
        assert!(answer.is_none_or(|blocks| blocks.len() as u32 == h.min(w)), "{h}×{w}");
    });
}

/// Tries every spaced choice of blocks, a column at a time, and keeps the fewest blocks for each
/// pair of the column's blocked cells and its cells that the turtle reaches.
fn fewest_blocks(h: u32, w: u32) -> Option<u32> {
    let mut fewest = std::collections::BTreeMap::from([((0_u32, 1_u32), 0)]);
    for col in 0..w {
        let ends = u32::from(col == 0) | u32::from(col == w - 1) << (h - 1);
        for ((before, entries), count) in std::mem::take(&mut fewest) {
            let barred = ends | before | before << 1 | before >> 1;
            for blocked in (0..1 << h).filter(|blocked| blocked & (blocked << 1 | barred) == 0) {
                let reached = (0..h).fold(entries & !blocked, |at, _| at | (at << 1 & !blocked));
                let best = fewest.entry((blocked, reached % (1 << h))).or_insert(u32::MAX);
                *best = (count + blocked.count_ones()).min(*best);
            }
        }
    }
    fewest.into_iter().filter(|((_, reached), _)| reached >> (h - 1) == 0).map(|(_, n)| n).min()
}

#[test]
fn turtle_agrees_with_exhaustive_search() {
    for (h, w) in (1..=9).flat_map(|h| (1..=20).map(move |w| (h, w))) {
        let fewest = fewest_blocks(h, w);
        for (h, w) in [(h, w), (w, h)] {
            assert_eq!(turtle(h, w).unwrap().map(|blocks| blocks.len() as u32), fewest, "{h}×{w}");
            assert_eq!(check_turtle(h, w, None).is_ok(), fewest.is_none(), "{h}×{w}");
        }
    }
}

#[test]
fn check_turtle_names_the_first_fault() {
    let judge = |cells: &[(u32, u32)]| {
        check_turtle(2, 7, Some(&cells.iter().map(|&(r, c)| Cell::new(r, c)).collect::<Vec<_>>()))
    };
    judge(&[(0, 1), (1, 3), (0, 5)]).unwrap();
    assert_rejected(judge(&[(0, 2), (1, 1)]), "block 1,1 touches block 0,2");
    assert_rejected(judge(&[(1, 6)]), "block 1,6 is on an end of the turtle's way");
    assert_rejected(judge(&[(2, 0)]), "block 2,0 is off the board");
    assert_rejected(judge(&[(0, 2)]), "the turtle reaches 1,6 by the moves \"ESEEEEE\"");
}
