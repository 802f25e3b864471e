//! The kinds of annealing run, for each cost of a turn.
//!
//! Temperatures and prices count thousandths of a move, and pairs run from first to last. They were
//! tuned on maps of rooms, aisles, mazes, caves and scattered walls.

use super::chains::{ChainSettings, THOROUGH};
use super::cooling::Cooling;
use super::edit::RepairLimits;
use crate::cover::cells::tour::board::CHEAP_TURN;

/// A turn is priced at no less than this, so that it still breaks ties.
const LEAST_TURN: i32 = 50;
/// The walk hardly changes below this share of a turn's price, nor ever below this temperature.
const FROZEN_SHARE: f64 = 0.4;
const HOTTEST_FROZEN: f64 = 420.0;

#[derive(Clone, Copy)]
pub struct Schedules {
    /// In thousandths of a move.
    pub turn_cost: i32,
}

impl Schedules {
    /// Whether turns are so cheap that they mostly break ties.
    pub fn moves_first(self) -> bool {
        self.turn_cost < CHEAP_TURN
    }

    /// Long chains that can change how rooms and aisles connect.
    pub fn hot(self) -> Cooling {
        const CHAINS: ChainSettings = ChainSettings { reach: 5000.0, focus: 0.3, ..THOROUGH };
        if self.moves_first() {
            const TEMPERATURE: [f64; 2] = [800.0, 250.0];
            /// Cheap turns are priced up, since chains that turn for free seldom close.
            const LEAST_TURNS: [f64; 2] = [600.0, 150.0];
            let turn = LEAST_TURNS.map(|least| self.turn().max(least));
            return Cooling { temperature: TEMPERATURE, turn, chains: CHAINS };
        }
        /// For both the temperature and the price of a turn.
        const LEAST_AT_FIRST: f64 = 1000.0;
        const LAST_OVER_FROZEN: f64 = 1.15;
        let first = self.turn().max(LEAST_AT_FIRST);
        let temperature = [first, LAST_OVER_FROZEN * self.frozen()];
        Cooling { temperature, turn: [first, self.turn()], chains: CHAINS }
    }

    /// Shorter chains that keep long lanes.
    pub fn warm(self) -> Cooling {
        const CHAINS: ChainSettings = ChainSettings { reach: 100.0, ..THOROUGH };
        if self.moves_first() {
            const TEMPERATURE: [f64; 2] = [250.0, 100.0];
            const FAINTEST_TURN: i32 = 10;
            let turn = [f64::from(self.turn_cost.max(FAINTEST_TURN)); 2];
            let chains = ChainSettings { focus: 0.7, ..CHAINS };
            return Cooling { temperature: TEMPERATURE, turn, chains };
        }
        const FIRST_OVER_TURN: f64 = 0.65;
        let temperature = [FIRST_OVER_TURN * self.turn(), self.frozen()];
        Cooling { temperature, turn: [self.turn(); 2], chains: CHAINS }
    }

    /// As the warm run, but where turns are dear, the walk may fall apart until it ends:
    /// long chains then pass untested, and the pieces are cheap to join.
    pub fn loose(self) -> Cooling {
        const CHAINS: ChainSettings =
            ChainSettings { reach: 1000.0, longest: 1 << 16, repair: None, ..THOROUGH };
        const LAST_OVER_FROZEN: f64 = 1.5;
        let warm = self.warm();
        if self.moves_first() {
            return warm;
        }
        let temperature = [warm.temperature[0], LAST_OVER_FROZEN * self.frozen()];
        Cooling { temperature, chains: CHAINS, ..warm }
    }

    /// The last run, which cools through the freezing point.
    pub fn polish(self) -> Cooling {
        const OVER_FROZEN_WITH_CHEAP_TURNS: [f64; 2] = [3.0, 0.7];
        const OVER_FROZEN: [f64; 2] = [1.5, 0.7];
        let factors = if self.moves_first() { OVER_FROZEN_WITH_CHEAP_TURNS } else { OVER_FROZEN };
        let chains = ChainSettings { reach: 15.0, ..THOROUGH };
        let temperature = factors.map(|factor| factor * self.frozen());
        Cooling { temperature, turn: [self.turn(); 2], chains }
    }

    /// The same where the chains are guided, which lets long ones close.
    pub fn guided_polish(self) -> Cooling {
        const WARMER: f64 = 1.17;
        let polish = self.polish();
        let chains = ChainSettings { reach: 100.0, ..polish.chains };
        Cooling { temperature: polish.temperature.map(|heat| WARMER * heat), chains, ..polish }
    }

    /// The one run of fast effort: cold, with short chains and few repairs.
    pub fn quench(self) -> Cooling {
        /// For both the temperature and the price of a turn.
        const LEAST: f64 = 100.0;
        let chains = ChainSettings {
            reach: 20.0,
            longest: 200,
            repair: Some(RepairLimits { cells: 200, repairs: 3 }),
            focus: if self.moves_first() { 0.9 } else { 0.2 },
        };
        let (temperature, turn) = (self.frozen().max(LEAST), self.turn().max(LEAST));
        Cooling { temperature: [temperature; 2], turn: [turn; 2], chains }
    }

    fn turn(self) -> f64 {
        f64::from(self.turn_cost.max(LEAST_TURN))
    }

    /// The temperature at which the walk hardly changes any more.
    fn frozen(self) -> f64 {
        (FROZEN_SHARE * self.turn()).min(HOTTEST_FROZEN)
    }
}
