//! How a walk uses one cell, and what that costs.
//!
//! A walk is held as the number of times, 0 to 2, that it drives each edge. A cell's four counts
//! decide its fewest turns, so a walk's cost is a sum of table lookups, one for each cell.

use std::sync::LazyLock;

/// A side of a cell, numbered as [`Heading`](crate::Heading) is. `side ^ 2` is the opposite one.
pub type Side = usize;

/// One pass more (`side`) or fewer (`side + 4`) over an edge.
pub type Step = usize;

pub fn side_and_change(step: Step) -> (Side, i32) {
    (step & 3, 1 - (step as i32 >> 1 & 2))
}

/// The sides whose bits are set.
pub fn sides(mask: impl Into<u32>) -> impl Iterator<Item = usize> {
    let rests = std::iter::successors(Some(mask.into()), |rest| Some(rest & rest.wrapping_sub(1)));
    rests.take_while(|&rest| rest != 0).map(|rest| rest.trailing_zeros() as usize)
}

/// Stands in for a side where the walk starts or ends.
pub const STUB: Side = 4;

/// The price of a state that no walk may have. A few of them still add up within an `i32`.
pub const ILLEGAL: i32 = 1 << 28;

/// Below this price of a turn, in thousandths, moves come first and turns mostly break ties.
pub const CHEAP_TURN: i32 = 250;

/// What a cell is to the walk.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Role {
    Work,
    Transit,
    /// The start of a closed walk.
    Home,
    /// A fixed end of a walk that is not closed.
    End,
    /// The work cell where an open walk ends for now.
    Loose,
    /// In a tile: belongs to a neighbour, and may be followed but not changed.
    Frozen,
    /// In a tile: the border, beyond which everything counts as connected.
    Rim,
    Wall,
}

/// Two bits for each side (a count, or 3 for a wall), three for the role, one for a junction.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub struct State(pub u16);

const WALL_SIDE: u16 = 3;
const JUNCTION: u16 = 1 << 11;
pub const STATES: usize = 1 << 12;

impl State {
    pub const WALL: Self = Self((Role::Wall as u16) << 8 | 0xff);

    /// A cell that is not driven yet.
    pub fn unused(role: Role, open: [bool; 4]) -> Self {
        let walls = (0..4).map(|side| if open[side] { 0 } else { WALL_SIDE << (2 * side) });
        Self((role as u16) << 8 | walls.sum::<u16>())
    }

    pub fn index(self) -> usize {
        self.0 as usize % STATES
    }

    pub fn role(self) -> Role {
        use Role::{End, Frozen, Home, Loose, Rim, Transit, Wall, Work};
        [Work, Transit, Home, End, Loose, Frozen, Rim, Wall][(self.0 >> 8 & 7) as usize]
    }

    pub fn with_role(self, role: Role) -> Self {
        Self(self.0 & !(7 << 8) | (role as u16) << 8)
    }

    pub fn is_open(self, side: Side) -> bool {
        self.0 >> (2 * side) & 3 != WALL_SIDE
    }

    /// The four counts, with walls as 0.
    fn counts(self) -> u16 {
        let walls = self.0 & self.0 >> 1 & 0x55;
        self.0 & 0xff & !(walls * 3)
    }

    pub fn uses(self, side: Side) -> i32 {
        i32::from(self.counts() >> (2 * side) & 3)
    }

    /// One bit for each side that is driven.
    pub fn used_sides(self) -> u32 {
        let used = u32::from(self.0 ^ self.0 >> 1) & 0x55;
        let pairs = (used | used >> 1) & 0x33;
        (pairs | pairs >> 2) & 0xf
    }

    pub fn degree(self) -> i32 {
        (0..4).map(|side| self.uses(side)).sum()
    }

    /// Whether the walk enters the cell, or has to.
    pub fn is_active(self) -> bool {
        self.used_sides() != 0
            || matches!(self.role(), Role::Work | Role::Home | Role::End | Role::Loose)
    }

    /// The count must stay within 0 to 2. A change undoes a junction.
    pub fn plus(self, side: Side, change: i32) -> Self {
        Self((self.0 & !JUNCTION).wrapping_add_signed((change << (2 * side)) as i16))
    }

    pub fn allows(self, side: Side, change: i32) -> bool {
        self.is_open(side) && (0..=2).contains(&(self.uses(side) + change))
    }

    /// Whether the walk goes straight through both ways. That alone does not connect the two lines;
    /// in every other state, a pairing with the fewest turns connects all that the cell holds.
    pub fn is_crossing(self) -> bool {
        matches!(self.0 & (JUNCTION | 0xff), 0x55 | 0x66 | 0x99 | 0xaa)
    }

    /// Connects the lines of a crossing, at the price of two turns.
    pub fn joined(self) -> Self {
        if self.is_crossing() { Self(self.0 | JUNCTION) } else { self }
    }

    pub fn without_junction(self) -> Self {
        Self(self.0 & !JUNCTION)
    }

    /// The pairing with the fewest turns, or `None` if no walk may leave the cell so.
    pub fn passes(self) -> Option<Passes> {
        static PAIRINGS: LazyLock<Vec<Option<Passes>>> =
            LazyLock::new(|| (0..3 * 81).map(pair_up).collect());
        let stubs = match self.role() {
            Role::Work | Role::Home if self.used_sides() == 0 => return None,
            Role::Home => 2,
            Role::End | Role::Loose => 1,
            _ => 0,
        };
        PAIRINGS[(0..4).rev().fold(stubs, |code, side| 3 * code + self.uses(side) as usize)]
    }

    /// Turns of the best pairing, or `None` for an illegal state.
    pub fn turns(self) -> Option<i32> {
        let junction = if self.0 & JUNCTION == 0 { 0 } else { 2 };
        Some(self.passes()?.iter().map(turns).sum::<i32>() + junction)
    }
}

/// The passes through one cell, each a pair of sides. Six bits a pass.
#[derive(Clone, Copy, Debug, Default)]
pub struct Passes(u32);

impl Passes {
    pub fn with(self, [a, b]: [Side; 2]) -> Self {
        Self(self.0 << 6 | (a as u32 + 1) << 3 | (b as u32 + 1))
    }

    pub fn iter(self) -> impl Iterator<Item = [Side; 2]> + Clone {
        let rests = std::iter::successors(Some(self.0), |rest| Some(rest >> 6));
        rests
            .take_while(|&rest| rest != 0)
            .map(|rest| [rest >> 3, rest].map(|s| (s & 7) as Side - 1))
    }

    /// Removes a pass that has `side`, and returns its other side.
    pub fn take(&mut self, side: Side) -> Option<Side> {
        let (number, [a, b]) =
            self.iter().enumerate().find(|(_, pass)| pass[0] == side || pass[1] == side)?;
        let below = (1 << (6 * number)) - 1;
        self.0 = self.0 & below | self.0 >> 6 & !below;
        Some(a + b - side)
    }
}

/// In by one side and out by the other. Starting and ending turn nothing.
pub fn turns([a, b]: [Side; 2]) -> i32 {
    if a == STUB || b == STUB { 0 } else { [2, 1, 0, 1][a ^ b] }
}

/// `code` holds the four counts and the stubs as digits in base 3.
fn pair_up(code: usize) -> Option<Passes> {
    fn search(left: [usize; 5], so_far: Passes, best: &mut Option<((i32, u32), Passes)>) {
        let Some(a) = left.iter().position(|&count| count > 0) else {
            // Of equal pairings, the one with the most different passes connects the most sides.
            let links = so_far
                .iter()
                .filter(|[a, b]| a != b)
                .fold(0_u32, |seen, [a, b]| seen | 1 << (5 * a + b));
            let rank = (so_far.iter().map(turns).sum(), links.count_zeros());
            if best.is_none_or(|(least, _)| rank < least) {
                *best = Some((rank, so_far));
            }
            return;
        };
        for b in (a..=STUB).filter(|&b| a != STUB && left[b] > usize::from(a == b)) {
            let mut rest = left;
            rest[a] -= 1;
            rest[b] -= 1;
            search(rest, so_far.with([a, b]), best);
        }
    }
    let mut best = None;
    search([1, 3, 9, 27, 81].map(|unit| code / unit % 3), Passes::default(), &mut best);
    best.map(|(_, passes)| passes)
}

/// The price of every state, for some price of a move and of a turn.
pub struct Prices {
    table: Box<[i32; STATES]>,
    pub step: i32,
    pub turn: i32,
}

impl Prices {
    /// `step` must be even, since each end of an edge pays half.
    pub fn new(step: i32, turn: i32) -> Self {
        static SHAPES: LazyLock<Vec<Option<(i32, i32)>>> = LazyLock::new(|| {
            (0..STATES as u16)
                .map(|code| Some((State(code).degree(), State(code).turns()?)))
                .collect()
        });
        let price = |code: usize| {
            SHAPES[code].map_or(ILLEGAL, |(degree, turns)| degree * step / 2 + turns * turn)
        };
        Self { table: Box::new(std::array::from_fn(price)), step, turn }
    }

    /// In thousandths of a move.
    pub fn with_turn(turn: i32) -> Self {
        Self::new(crate::plan::MOVE as i32, turn)
    }

    /// With a price of a turn that orders changes nearly as (cost, turns) does.
    pub fn guiding(turn_cost: i32) -> Self {
        Self::with_turn(turn_cost.max(20))
    }

    pub fn of(&self, state: State) -> i32 {
        self.table[state.index()]
    }
}
