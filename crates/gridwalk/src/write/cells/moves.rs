//! A cell route as one line of `N`, `E`, `S` and `W`, with `.` for a wait, in a file for each trip.

use crate::plan::CellPlan;
use crate::write::{File, Output, trips};

pub(in crate::write) fn render(plan: &CellPlan) -> Output {
    Output::of(trips::of_cells(plan).into_iter().map(|(trip, route)| {
        File::new(trip.suffix(), route.letters().chain(['\n']).collect::<String>())
    }))
}
