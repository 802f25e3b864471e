//! A plan on cells: its job, routes and summary.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Passing;
use super::robot::{PlacedRobot, validate_fleet};
use super::stored::{Kind, is_default, plain_number, plain_option};
use crate::error::{Error, Result};
use crate::units::Units;
use crate::{Cell, CellSet, Grid, Ground, Heading, limits};

/// Costs on cells are whole thousandths of a move.
pub(crate) const MOVE: u64 = 1000;
/// The letter of a wait as long as a move.
const WAIT: char = '.';

pub(crate) fn in_moves(cost: u64) -> f64 {
    cost as f64 / MOVE as f64
}

pub(crate) fn thousandths(cost: f64) -> u64 {
    (cost * MOVE as f64).round() as u64
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct CellPlan {
    pub job: CellJob,
    pub routes: Vec<CellRoute>,
    /// For robots that keep apart: the order of passing.
    #[serde(default, skip_serializing_if = "is_default")]
    pub passings: Vec<Passing<Cell>>,
    #[serde(default)]
    pub summary: CellSummary,
}

/// All that the check of a route on cells needs beside the map.
#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
pub(crate) struct CellJob {
    pub kind: Kind,
    pub units: Units,
    /// A hash of the map before it is scaled.
    #[serde(skip_serializing_if = "is_default")]
    pub map: Option<String>,
    /// The width of each letter of the map, in cells. Every position counts scaled cells.
    pub scale: u32,
    #[serde(serialize_with = "plain_number")]
    pub turn_cost: f64,
    pub robots: Vec<PlacedRobot<Cell>>,
    /// The most that one trip may cost.
    #[serde(skip_serializing_if = "is_default", serialize_with = "plain_option")]
    pub battery: Option<f64>,
    /// The most trips of each robot. With it, work may be left over.
    #[serde(skip_serializing_if = "is_default")]
    pub trips: Option<u32>,
    /// Whether the routes are timed so that no two robots touch.
    #[serde(skip_serializing_if = "is_default")]
    pub apart: bool,
    #[serde(skip_serializing_if = "is_default")]
    pub keepout: CellSet,
    /// Work outside it is transit.
    #[serde(skip_serializing_if = "is_default")]
    pub zone: Option<CellSet>,
    /// Covered earlier, and now transit.
    #[serde(skip_serializing_if = "is_default")]
    pub done: CellSet,
    /// For `visit`: the number of distinct cells, counting the start and work cells.
    #[serde(skip_serializing_if = "is_default")]
    pub cells: Option<u64>,
    /// For `visit`: the most moves.
    #[serde(skip_serializing_if = "is_default")]
    pub max_moves: Option<u64>,
}

impl Default for CellJob {
    fn default() -> Self {
        Self {
            kind: Kind::Cover,
            units: Units::Cells,
            map: None,
            scale: 1,
            turn_cost: 0.0,
            robots: Vec::new(),
            battery: None,
            trips: None,
            apart: false,
            keepout: CellSet::default(),
            zone: None,
            done: CellSet::default(),
            cells: None,
            max_moves: None,
        }
    }
}

impl CellJob {
    /// Refuses settings that are out of range, whether a caller or a stored plan gave them.
    pub fn validate(&self) -> Result<()> {
        limits::setting_within("turn-cost", self.turn_cost, 0.0..=1000.0)?;
        if (thousandths(self.turn_cost) as f64 - self.turn_cost * MOVE as f64).abs() > 1e-6 {
            return Err(Error::bad_input(
                "a turn cost counts in thousandths; round it to three decimals",
            )
            .about("turn-cost"));
        }
        if (self.kind == Kind::Visit) != self.cells.is_some() {
            return Err(Error::bad_input("a visit, and no other job, takes a count of cells")
                .about("cells"));
        }
        if self.cells == Some(0) {
            return Err(
                Error::bad_input("the start counts as a cell; give 1 or more").about("cells")
            );
        }
        validate_fleet(&self.robots, self.battery, self.trips)
    }

    /// The map as this job sees it: scaled, keep-outs forbidden, and work only where it is asked.
    pub fn ground(&self, map: &Grid) -> Result<Grid> {
        let mut grid = map.scaled(self.scale)?;
        let mut repaint = |set: &CellSet, inside: bool, kind: Ground| {
            for (marked, ground) in set.mask(&grid).into_iter().zip(&mut grid.ground) {
                if marked == inside && *ground != Ground::Forbidden {
                    *ground = kind;
                }
            }
        };
        if let Some(zone) = &self.zone {
            repaint(zone, false, Ground::Transit);
        }
        for (set, kind) in [(&self.done, Ground::Transit), (&self.keepout, Ground::Forbidden)] {
            if !set.is_empty() {
                repaint(set, true, kind);
            }
        }
        Ok(grid)
    }
}

/// One trip of one robot over cells.
#[derive(Clone, Debug, Deserialize, Eq, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(with = "StoredRoute"))]
#[serde(try_from = "StoredRoute", into = "StoredRoute")]
pub struct CellRoute {
    pub(crate) robot: usize,
    pub(crate) start: Cell,
    pub(crate) moves: Vec<Heading>,
    /// By the number of moves before them.
    pub(crate) waits: BTreeMap<usize, u64>,
}

impl CellRoute {
    /// With no waits.
    pub(crate) fn new(robot: usize, start: Cell, moves: Vec<Heading>) -> Self {
        Self { robot, start, moves, waits: BTreeMap::new() }
    }

    /// The robot that drives it, counted from 0.
    pub fn robot(&self) -> usize {
        self.robot
    }

    /// Where it starts.
    pub fn start(&self) -> Cell {
        self.start
    }

    /// Its moves, in order.
    pub fn moves(&self) -> &[Heading] {
        &self.moves
    }

    /// How long it waits after its first `moves` moves. A wait of 1 is as long as a move.
    pub fn wait_after(&self, moves: usize) -> u64 {
        self.waits.get(&moves).copied().unwrap_or(0)
    }

    /// A letter for each move and each wait.
    pub(crate) fn letters(&self) -> impl Iterator<Item = char> + '_ {
        (0..=self.moves.len()).flat_map(|driven| {
            let waits = std::iter::repeat_n(WAIT, self.wait_after(driven) as usize);
            waits.chain(self.moves.get(driven).map(|heading| heading.letter()))
        })
    }

    /// Its quarter turns. A reversal is two.
    pub fn turns(&self) -> u64 {
        Heading::turns_along(&self.moves)
    }

    /// The start, and then the cell after each move.
    pub fn cells(&self) -> impl Iterator<Item = Cell> + '_ {
        let after_each = self.moves.iter().scan(self.start, |cell, &heading| {
            *cell = cell.step(heading);
            Some(*cell)
        });
        std::iter::once(self.start).chain(after_each)
    }
}

/// One trip of one robot over cells.
#[derive(Deserialize, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema), schemars(inline))]
#[serde(rename = "CellRoute")]
struct StoredRoute {
    #[serde(default)]
    robot: usize,
    start: Cell,
    #[cfg_attr(feature = "schema", schemars(regex(pattern = r"^[NESWnesw.\s]*$")))]
    moves: String,
}

impl From<CellRoute> for StoredRoute {
    fn from(route: CellRoute) -> Self {
        Self { robot: route.robot, start: route.start, moves: route.letters().collect() }
    }
}

impl TryFrom<StoredRoute> for CellRoute {
    type Error = Error;

    fn try_from(StoredRoute { robot, start, moves }: StoredRoute) -> Result<Self> {
        limits::MOVES.admit(moves.len() as u64)?;
        let mut route = Self::new(robot, start, Vec::with_capacity(moves.len()));
        for (number, letter) in (1_u64..).zip(moves.chars().filter(|it| !it.is_whitespace())) {
            match Heading::from_letter(letter) {
                Some(heading) => route.moves.push(heading),
                None if letter == WAIT => {
                    *route.waits.entry(route.moves.len()).or_default() += 1;
                    limits::TIMED_MOVES.admit(route.waits.len() as u64)?;
                }
                None => {
                    let message = format!("move {number} is {letter:?}; write N, E, S or W");
                    return Err(Error::bad_input(message));
                }
            }
        }
        Ok(route)
    }
}

/// The figures of a plan on cells, as totals over its routes.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default)]
#[non_exhaustive]
pub struct CellSummary {
    /// Moves from one cell to the next.
    pub moves: u64,
    /// Quarter turns; a reversal is two.
    pub turns: u64,
    /// Moves plus the turn cost for each turn.
    #[serde(serialize_with = "plain_number")]
    pub cost: f64,
    /// In a fleet, the cost of the busiest robot, with its waits.
    #[serde(skip_serializing_if = "is_default", serialize_with = "plain_option")]
    pub makespan: Option<f64>,
    /// No plan for this job has a lower cost or, in a fleet, a lower makespan.
    #[serde(serialize_with = "plain_number")]
    pub lower_bound: f64,
    /// Work cells that the routes enter.
    pub covered: u64,
    /// Work cells within reach that the trips allowed, or the count of a visit, leave out.
    pub missed: u64,
    /// Work cells that no start can reach.
    pub unreachable: u64,
}
