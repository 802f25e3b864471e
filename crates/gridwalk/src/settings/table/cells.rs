//! The settings of jobs on cells.

use super::{COUNT, LARGE_COUNT};
use crate::settings::setting::Step;
use crate::settings::{Kind, Setting, Suits, Task};
use crate::{Block, Map, Visit};

const OWN: Setting = Setting { suits: Suits::Cells, ..Setting::BLANK };
const ROW: Setting = Setting { heading: "Cells", ..OWN };

pub(super) const CELLS: &[Setting] = &[
    Setting {
        name: "scale",
        kind: COUNT,
        placeholder: "N",
        help: "Each letter of the map is NxN cells, which positions then count",
        default: "1",
        steps: &[
            Step::Cells(|job, given| Ok(job.scale(given.count()?))),
            Step::Visit(|job, given| Ok(job.scale(given.count()?))),
            Step::Block(|job, given| Ok(job.scale(given.count()?))),
            Step::Show(|map, given| match map {
                Map::Cells(grid) => Ok(grid.scaled(given.count()?)?.into()),
                site => Ok(site),
            }),
        ],
        ..ROW
    },
    Setting {
        name: "turn-cost",
        kind: Kind::Number,
        placeholder: "C",
        help: "What a quarter turn costs, in moves. At 0, fewer turns break ties",
        default: "0",
        steps: &[
            Step::Cells(|job, given| Ok(job.turn_cost(given.number()?))),
            Step::Visit(|job, given| Ok(job.turn_cost(given.number()?))),
        ],
        ..ROW
    },
];

pub(super) const VISIT: &[Setting] = &[
    Setting {
        name: "cells",
        kind: LARGE_COUNT,
        placeholder: "N",
        help: "How many distinct cells to visit, the start included",
        required: true,
        steps: &[Step::Named(&[Task::Visit])],
        ..OWN
    },
    Setting {
        name: "start",
        kind: Kind::Place,
        placeholder: "ROW,COL",
        help: "Where the walk starts",
        default: "the first cell of the largest region",
        steps: &[Step::Visit(|job, given| Ok(job.start(given.cell()?)))],
        ..OWN
    },
    Setting {
        name: "max-moves",
        kind: LARGE_COUNT,
        placeholder: "M",
        help: "The most moves that the walk may take",
        steps: &[Step::Visit(|job, given| Ok(job.max_moves(given.count()?)))],
        ..OWN
    },
    Setting {
        name: "return",
        help: "End at the start",
        default: "anywhere",
        steps: &[Step::Visit(|job, given| given.switch(job, Visit::returning))],
        ..OWN
    },
];

const SIDE: Setting = Setting { kind: Kind::Corners, placeholder: "CELLS", repeats: true, ..OWN };

pub(super) const BLOCK: &[Setting] = &[
    Setting {
        name: "from",
        help: "One side: a cell ROW,COL, or the free cells of a rectangle R0,C0:R1,C1. Repeats",
        default: "the top-left cell",
        steps: &[Step::Block(|job, all| all.fold(job, |job, one| Ok(job.from(&one.cells()?))))],
        ..SIDE
    },
    Setting {
        name: "to",
        help: "The other side",
        default: "the bottom-right cell",
        steps: &[Step::Block(|job, all| all.fold(job, |job, one| Ok(job.to(&one.cells()?))))],
        ..SIDE
    },
    Setting {
        name: "monotone",
        help: "Paths go only right and down",
        steps: &[Step::Block(|job, given| given.switch(job, Block::monotone))],
        ..OWN
    },
    Setting {
        name: "spaced",
        help: "No two new blocks share a side or a corner",
        steps: &[Step::Block(|job, given| given.switch(job, Block::spaced))],
        ..OWN
    },
];
