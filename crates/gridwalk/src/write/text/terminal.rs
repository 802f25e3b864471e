//! A cell map and its plan in box-drawing characters, two columns to a cell.

use crate::plan::CellPlan;
use crate::write::cells::board::{Board, Tile};
use crate::write::content::Content;
use crate::write::trips;
use crate::{Cell, CellRoute, End, Heading};

/// Indexed by the sides that a route crosses: north 1, east 2, south 4, west 8.
const JOINTS: [char; 16] =
    [' ', '╵', '╶', '╰', '╷', '│', '╭', '├', '╴', '╯', '─', '┴', '╮', '┤', '┬', '┼'];
/// The same, for cells that are entered twice.
const HEAVY_JOINTS: [char; 16] =
    [' ', '╹', '╺', '┗', '╻', '┃', '┏', '┣', '╸', '┛', '━', '┻', '┓', '┫', '┳', '╋'];
const ARROWS: [char; 4] = ['↑', '→', '↓', '←'];
/// The fewest moves from one sign on a route to the next.
const SIGN_GAP: usize = 7;

/// `None` for a site, and for a drawing that does not fit with its key.
pub(in crate::write) fn draw(content: Content<'_>, columns: usize, rows: usize) -> Option<String> {
    let (grid, scale) = match content {
        Content::Grid(grid) => (grid, 1),
        Content::CellRoutes(grid, plan) => (grid, plan.job.scale),
        Content::Barrier(grid, plan) => (grid, plan.job.scale),
        Content::Site(_) | Content::SiteRoutes(..) | Content::Drive(..) => return None,
    };
    let [width, height] = [grid.cols(), grid.rows()].map(|side| u64::from(side) * u64::from(scale));
    if width > columns as u64 / 2 || height > rows as u64 {
        return None;
    }
    let drawing = match content {
        Content::CellRoutes(_, plan) => {
            Drawing::on(Board::of_routes(grid, plan).ok()?).with_routes(plan)
        }
        Content::Barrier(_, plan) => {
            let mut drawing = Drawing::on(Board::of_barrier(grid, plan).ok()?);
            for path in &plan.paths {
                drawing.trace(&path.0);
                drawing.explain("── path of the proof");
            }
            drawing
        }
        _ => Drawing::on(Board::of_map(grid)),
    };
    let text = drawing.into_text(columns);
    let fits = text.lines().all(|line| line.chars().count() <= columns);
    (fits && text.lines().count() <= rows).then_some(text)
}

struct Drawing {
    board: Board,
    /// For each cell, the sides that a route crosses.
    sides: Vec<u8>,
    signs: Vec<Option<char>>,
    key: Vec<&'static str>,
}

impl Drawing {
    fn on(board: Board) -> Self {
        let cells = board.tiles.len();
        Self { board, sides: vec![0; cells], signs: vec![None; cells], key: Vec::new() }
    }

    fn with_routes(mut self, plan: &CellPlan) -> Self {
        let trips = trips::of_cells(plan);
        trips.iter().for_each(|(_, route)| self.trace(route));
        for (trip, route) in trips {
            let (number, meaning) = match trip.in_fleet() {
                true => (trip.robot, "0-9 robot"),
                false => (trip.number, "1-9 trip"),
            };
            let digit = char::from_digit(number as u32, 36).filter(|_| !trip.is_alone());
            self.signpost(route, digit);
            if digit.is_some() {
                self.explain(meaning);
            }
            let end = plan.job.robots.get(trip.robot).map(|placed| placed.end);
            if trip.number == trip.of && end != Some(End::Dock) {
                self.mark(route.cells().last().unwrap_or(route.start), "E end");
            }
        }
        for placed in &plan.job.robots {
            if placed.dock != placed.start {
                self.mark(placed.dock, "D dock");
            }
            self.mark(placed.start, "S start");
        }
        self
    }

    fn trace(&mut self, route: &CellRoute) {
        for (cell, &heading) in route.cells().zip(&route.moves) {
            for (cell, side) in [(cell, heading), (cell.step(heading), heading.opposite())] {
                if let Some(at) = self.board.index(cell) {
                    self.sides[at] |= 1 << side as u8;
                }
            }
        }
    }

    /// Puts arrows, and `digit` in turn with them, on cells that the route passes straight through.
    fn signpost(&mut self, route: &CellRoute, digit: Option<char>) {
        let (mut due, mut placed) = (1, 0);
        for (driven, (cell, &heading)) in route.cells().zip(&route.moves).enumerate() {
            let Some(at) = self.board.index(cell) else { continue };
            let straight = 1 << heading as u8 | 1 << heading.opposite() as u8;
            if driven >= due && self.sides[at] == straight && self.board.tiles[at] == Tile::Work {
                let arrow = ARROWS[heading as usize];
                self.signs[at] = Some(digit.filter(|_| placed % 2 == 1).unwrap_or(arrow));
                due = driven + if digit.is_some() { SIGN_GAP / 2 } else { SIGN_GAP };
                placed += 1;
            }
        }
    }

    /// `entry` opens with the sign.
    fn mark(&mut self, cell: Cell, entry: &'static str) {
        if let Some(at) = self.board.index(cell) {
            self.signs[at] = entry.chars().next();
            self.explain(entry);
        }
    }

    fn explain(&mut self, entry: &'static str) {
        if !self.key.contains(&entry) {
            self.key.push(entry);
        }
    }

    fn into_text(mut self, columns: usize) -> String {
        let mut text = String::new();
        for at in 0..self.board.tiles.len() {
            text.extend(self.letters(at));
            if (at + 1) % self.board.cols as usize == 0 {
                text.truncate(text.trim_end_matches(' ').len());
                text.push('\n');
            }
        }
        let mut lines: Vec<String> = Vec::new();
        for entry in self.key {
            match lines.last_mut() {
                Some(line) if line.chars().count() + 3 + entry.chars().count() <= columns => {
                    *line += &format!("   {entry}");
                }
                _ => lines.push(entry.into()),
            }
        }
        lines.iter().fold(text, |text, line| text + line + "\n")
    }

    fn letters(&mut self, at: usize) -> [char; 2] {
        let (tile, sides) = (self.board.tiles[at], usize::from(self.sides[at]));
        let onward = match self.board.tiles.get(at..at + 2) {
            _ if sides & 1 << Heading::East as u8 == 0 => ' ',
            Some([Tile::Twice, Tile::Twice]) => '━',
            _ => '─',
        };
        if let Some(sign) = self.signs[at] {
            return [sign, onward];
        }
        let (letters, entry) = match tile {
            Tile::Wall => return ['█', '█'],
            Tile::Keepout => (['▒', '▒'], "▒ keep-out"),
            Tile::Block => (['X', onward], "X block"),
            Tile::From => (['F', onward], "F from"),
            Tile::To => (['T', onward], "T to"),
            Tile::Twice => ([HEAVY_JOINTS[sides], onward], "━ entered twice"),
            _ if sides > 0 => return [JOINTS[sides], onward],
            Tile::Work | Tile::NearSide | Tile::FarSide => return ['·', ' '],
            Tile::Transit | Tile::OutsideZone => (['~', ' '], "~ transit"),
            Tile::Done => (['=', ' '], "= done"),
            Tile::LeftOut => (['!', ' '], "! left out"),
            Tile::Unreachable => (['?', ' '], "? unreachable"),
        };
        self.explain(entry);
        letters
    }
}
