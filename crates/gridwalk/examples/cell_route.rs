//! Plans a route over a grid that the program builds, and prints its moves and its proof.
//!
//! `cargo run --release --example cell_route`

use gridwalk::{Cell, CellCover, Error, Grid, Ground, Robot, Search};

fn main() -> Result<(), Error> {
    let is_shelf = |cell: Cell| cell.row() % 3 == 2 && (2..14).contains(&cell.col());
    let store =
        Grid::from_fn(
            11,
            16,
            |cell| {
                if is_shelf(cell) { Ground::Forbidden } else { Ground::Work }
            },
        )?;

    let job = CellCover::new().robot(Robot::at(Cell::new(10, 0))).turn_cost(2.0);
    let plan = job.run(&store, &Search::new())?;

    print!("{store}");
    for route in plan.cell_routes() {
        let letters: String = route.moves().iter().map(|heading| heading.letter()).collect();
        println!("from {}: {letters}", route.start());
    }
    let summary = plan.summary();
    println!("cost {}; no route costs less than {}", summary.objective(), summary.lower_bound());
    Ok(())
}
