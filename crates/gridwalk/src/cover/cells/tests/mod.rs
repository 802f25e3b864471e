//! Whole jobs on cells.

mod fleets;
mod resuming;

use crate::{Cell, CellSummary, Effort, Plan, Robot, Search, Summary};

fn fast() -> Search<'static> {
    Search::new().effort(Effort::Fast).threads(1)
}

fn summary(plan: &Plan) -> &CellSummary {
    let Summary::Cells(summary) = plan.summary() else { panic!("the plan is not on cells") };
    summary
}

fn at(row: u32, col: u32) -> Robot<Cell> {
    Robot::at(Cell::new(row, col))
}
