//! Anneals the inner corners of one window against the ground that it answers for.

use geo::Line;
use rand::RngExt;

use super::moves::nudged;
use super::window::{Beyond, Window};
use crate::cover::site::coverage::Exposed;
use crate::cover::site::route::StretchKind;
use crate::cover::site::space::FreeSpace;
use crate::geometry::Vector;
use crate::search::Rng;

/// No new stretch is shorter, in metres: its heading would not survive rounding.
const SHORTEST: f64 = 0.01;
/// An owner would pay a little for a tidy route, and a real robot slows for every corner. So a
/// corner costs this share of a U-turn, and a way between strips this share more.
const CORNER: f64 = 0.06;
const CONNECTING: f64 = 0.2;

/// A window, and what it costs.
#[derive(Clone, Copy)]
pub(super) struct Priced {
    pub window: Window,
    pub seconds: f64,
    /// The square metres of the exposed ground that it misses.
    pub missed: f64,
    /// In seconds, with the surcharges and the ground missed.
    pub cost: f64,
}

pub(super) struct Fit<'a> {
    pub space: &'a FreeSpace,
    pub exposed: &'a Exposed,
    pub beyond: Beyond,
    /// In seconds a square metre.
    pub price: f64,
}

impl Fit<'_> {
    /// A window whose `missed` square metres are known already.
    pub fn known(&self, window: Window, missed: f64) -> Priced {
        let machine = &self.space.machine;
        let (mut metres, mut connecting) = (0.0, 0.0);
        for (at, kind) in window.kinds().iter().enumerate() {
            let length = window.line(at).delta().norm();
            metres += length;
            if matches!(kind, StretchKind::Link | StretchKind::Transit) {
                connecting += length;
            }
        }
        let seconds = machine.drive.driving(metres) + window.turning(machine.drive, self.beyond);
        let surcharges = window.stretches as f64 * CORNER * machine.u_turn()
            + CONNECTING * machine.drive.driving(connecting);
        Priced { window, seconds, missed, cost: seconds + surcharges + self.price * missed }
    }

    /// `None` unless it costs under `most`.
    pub fn priced(&self, window: Window, most: f64) -> Option<Priced> {
        let bare = Some(self.known(window, 0.0)).filter(|bare| bare.cost < most)?;
        let passes = window.lines(StretchKind::sweeps);
        let missed = self.exposed.missed(&passes, (most - bare.cost) / self.price)?;
        Some(Priced { missed, cost: bare.cost + self.price * missed, ..bare })
    }

    /// Makes a number of `tries` from `fitted` at one temperature, through windows that are
    /// `allowed`.
    pub fn annealed(
        &self,
        mut fitted: Priced,
        tries: u32,
        heat: f64,
        allowed: impl Fn(&Priced) -> bool,
        rng: &mut Rng,
    ) -> Priced {
        let spacing = self.space.spacing();
        for _ in 0..tries {
            let old = &fitted.window;
            let Some(mut window) = nudged(old, spacing, rng) else { continue };
            let is_reversed = |at: usize| {
                old.kinds[at] == StretchKind::Lane
                    && old.line(at).delta().dot(window.line(at).delta()) <= 0.0
            };
            if (0..old.stretches).any(is_reversed) || !window.settle_kinds(self.space) {
                continue;
            }
            let new = self.priced(window, fitted.cost + threshold(heat, rng));
            if let Some(new) = new.filter(|new| allowed(new) && clears(self.space, &window, old)) {
                fitted = new;
            }
        }
        fitted
    }
}

/// What a change may cost at this temperature.
pub(super) fn threshold(heat: f64, rng: &mut Rng) -> f64 {
    /// In seconds: when cold, a change has to gain more than the error of its price.
    const LEAST_GAIN: f64 = 1e-4;
    if heat > 0.0 { -heat * f64::from((1.0 - rng.random::<f32>()).ln()) } else { -LEAST_GAIN }
}

/// Whether the body can drive those stretches of `new` that `old` lacks.
pub(super) fn clears(space: &FreeSpace, new: &Window, old: &Window) -> bool {
    let is_old = |line: Line| (0..old.stretches).any(|at| old.line(at) == line);
    (0..new.stretches).map(|at| new.line(at)).all(|line| {
        line.delta().norm() >= SHORTEST && (is_old(line) || space.clearance.clear(line))
    })
}
