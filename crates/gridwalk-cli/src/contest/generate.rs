//! Seeded inputs by shape. Every one is valid, and the same on every platform.

use super::format::{MOST_CASES, MOST_SIDE, Problem, VISIT_SIDE};

/// The kind of input to write.
#[derive(Clone, Copy, Debug, Eq, PartialEq, clap::ValueEnum)]
pub enum Shape {
    /// Any size; grids have scattered buildings, and about half have a tour
    Random,
    /// No buildings
    Open,
    /// Corridors one block wide, with no loop
    Maze,
    /// The top row, and a tooth down every other column
    Comb,
    /// One corridor that winds inward
    Spiral,
    /// A connected grid with one block walled in, so that there is no tour
    Disconnected,
    /// The largest sizes; grids have a tour, and about a quarter of their blocks are buildings
    Largest,
}

/// Gives `None` for a shape of grid where the problem has no grid.
pub fn input(problem: Problem, shape: Shape, seed: u64) -> Option<String> {
    let mut dice = Dice(seed);
    let (board, side) = (VISIT_SIDE as usize, MOST_SIDE as usize);
    Some(match (problem, shape) {
        (Problem::Tour, _) => {
            let cases: String = (0..MOST_CASES).map(|_| town(shape, &mut dice).text()).collect();
            format!("{MOST_CASES}\n{cases}")
        }
        (Problem::Visit, Shape::Random | Shape::Largest) => {
            let fewer = if shape == Shape::Random { dice.below(board * board) } else { 0 };
            format!("{} {} {}\n", board * board - fewer, dice.below(board), dice.below(board))
        }
        (Problem::Turtle, Shape::Random) => {
            format!("{} {}\n", 1 + dice.below(side), 1 + dice.below(side))
        }
        // The largest board, and the largest two with a barrier.
        (Problem::Turtle, Shape::Largest) => {
            let short = (side - 1) / 2;
            let (h, w) = [(side, side), (short, side), (side, short)][(seed % 3) as usize];
            format!("{h} {w}\n")
        }
        _ => return None,
    })
}

fn town(shape: Shape, dice: &mut Dice) -> Town {
    let most = MOST_SIDE as usize;
    let least = match shape {
        Shape::Largest => most,
        Shape::Disconnected => 3,
        _ => 1,
    };
    let [rows, cols] = [(); 2].map(|()| least + dice.below(most - least + 1));
    match shape {
        Shape::Random => {
            let scattered = Town::scattered(rows, cols, dice.below(40), dice);
            if dice.below(2) == 0 { scattered } else { scattered.connected() }
        }
        Shape::Open => Town::new(rows, cols, |_, _| true),
        Shape::Comb => Town::new(rows, cols, |row, col| row == 0 || col % 2 == 0),
        Shape::Maze => Town::dug(rows, cols, |_| dice.below(4)),
        Shape::Spiral => Town::dug(rows, cols, |heading| heading),
        Shape::Disconnected => {
            let mut town = Town::scattered(rows, cols, 10, dice).connected();
            let island = (1 + dice.below(rows - 1)) * cols + 1 + dice.below(cols - 1);
            for heading in 0..4 {
                if let Some(shore) = town.step(island, heading) {
                    town.free[shore] = false;
                }
            }
            town.free[island] = true;
            town
        }
        Shape::Largest => loop {
            let town = Town::scattered(rows, cols, 25, dice).connected();
            if town.free.iter().filter(|&&free| free).count() > rows * cols / 2 {
                break town;
            }
        },
    }
}

/// The blocks of one case, in reading order.
struct Town {
    cols: usize,
    free: Vec<bool>,
}

impl Town {
    fn new(rows: usize, cols: usize, mut is_free: impl FnMut(usize, usize) -> bool) -> Self {
        let free = (0..rows * cols).map(|at| at == 0 || is_free(at / cols, at % cols)).collect();
        Self { cols, free }
    }

    fn scattered(rows: usize, cols: usize, percent: usize, dice: &mut Dice) -> Self {
        Self::new(rows, cols, |_, _| dice.below(100) >= percent)
    }

    /// Digs two blocks at a time, depth first. `first_try` picks a heading, given the last one, and
    /// the others follow clockwise.
    fn dug(rows: usize, cols: usize, mut first_try: impl FnMut(usize) -> usize) -> Self {
        let mut town = Self::new(rows, cols, |_, _| false);
        let mut trail = vec![(0, 0)];
        while let Some(&(at, last)) = trail.last() {
            let first = first_try(last);
            let way = (first..first + 4).map(|heading| heading % 4).find_map(|heading| {
                let door = town.step(at, heading)?;
                let room = town.step(door, heading).filter(|&room| !town.free[room])?;
                Some((door, room, heading))
            });
            if let Some((door, room, heading)) = way {
                (town.free[door], town.free[room]) = (true, true);
                trail.push((room, heading));
            } else {
                trail.pop();
            }
        }
        town
    }

    /// Builds on every block that the first cannot reach.
    fn connected(self) -> Self {
        let mut free = vec![false; self.free.len()];
        let mut stack = vec![0];
        while let Some(at) = stack.pop() {
            if self.free[at] && !std::mem::replace(&mut free[at], true) {
                stack.extend((0..4).filter_map(|heading| self.step(at, heading)));
            }
        }
        Self { free, ..self }
    }

    /// Headings count clockwise from east.
    fn step(&self, at: usize, heading: usize) -> Option<usize> {
        match heading {
            0 => (at % self.cols < self.cols - 1).then_some(at + 1),
            1 => Some(at + self.cols).filter(|&below| below < self.free.len()),
            2 => (!at.is_multiple_of(self.cols)).then(|| at - 1),
            _ => at.checked_sub(self.cols),
        }
    }

    fn text(&self) -> String {
        let mut text = format!("{} {}\n", self.free.len() / self.cols, self.cols);
        for row in self.free.chunks(self.cols) {
            text.extend(row.iter().map(|&free| if free { '*' } else { '#' }));
            text.push('\n');
        }
        text
    }
}

/// SplitMix64. It is written out so that no upgrade of a dependency changes a problem's test data.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ self.0 >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ mixed >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ mixed >> 31) % bound as u64) as usize
    }
}
