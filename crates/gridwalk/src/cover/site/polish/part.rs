//! Polishes some pieces against its own copy of the counts, as if all others stood still.

use geo::Line;

use super::PolishSettings;
use super::crossings::Crossings;
use super::fit::{Fit, Priced, clears, threshold};
use super::moves::propose;
use super::pieces::Piece;
use super::window::Window;
use crate::Search;
use crate::cover::site::coverage::{Exposed, Scanlines};
use crate::cover::site::route::StretchKind;
use crate::cover::site::space::Region;
use crate::geometry::Vector;
use crate::search::Rng;

/// The rows that could be priced in the time that a try itself takes.
const ROWS_A_TRY: u64 = 2;
/// The exposed stretches that take as long as one more row.
const STRETCHES_A_ROW: u64 = 16;
/// In lane spacings: ground this near to a window is exposed with it.
const MARGIN: f64 = 0.3;
/// In lane spacings: the most of a lane that may be given up at once, at either end.
const LANE_END: f64 = 2.0;
/// Other corners are not worth fitting if they cost more than this share of a U-turn.
const HOPELESS: f64 = 0.18;
/// A crossing costs this share of a U-turn.
const CROSSING: f64 = 0.15;

/// The least and the most that missed ground costs, in usual prices. Ground that is quick to sweep
/// is swept, whatever the allowance.
const LEAST_PRICE: f64 = 4.0;
const MOST_PRICE: f64 = 100.0;
/// The price aims at this share of the allowance, which leaves room for a change that misses much
/// at once. The aim rises by the second share as the search goes on.
const FIRST_AIM: f64 = 0.9;
const AIM_RISE: f64 = 0.095;
/// The price's logarithm changes by up to `PRICE_RATE` over a whole search, and by `PRICE_STEP`
/// for a piece. It does so at full speed where the ground missed is `FULL_EXCESS` off the aim.
const PRICE_RATE: f64 = 12.0;
const PRICE_STEP: f64 = 0.2;
const FULL_EXCESS: f64 = 0.1;
/// The share of the search at which the temperature reaches 0.
const COLD: f64 = 0.9;

pub(super) struct Part<'a> {
    pub region: &'a Region<'a>,
    pub swept: Scanlines,
    pub near_tool: Option<Scanlines>,
    pub crossings: Crossings,
    /// Its price is the present one.
    pub settings: PolishSettings,
    /// How many parts there are, and the square metres missed when they began.
    pub parts: f64,
    pub missed_before: f64,
}

/// One part's work in one phase.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// To each corner, unless the rows run out first.
    pub visits: f64,
    pub rows: f64,
    /// The shares of the whole polishing at which the phase begins and ends.
    pub span: (f64, f64),
}

impl Part<'_> {
    /// Returns the last price of a square metre. Every corner is visited, if time allows.
    pub fn run(mut self, pieces: &mut [Piece], budget: Budget, search: &Search<'_>) -> f64 {
        let (mut rng, mut exposed) = (search.rng(), Exposed::default());
        let space = self.region.space;
        let (mut work, mut own, rows_before) = (0, 0.0, self.rows());
        let overall = |own: f64| budget.span.0 + own * (budget.span.1 - budget.span.0);
        for turn in 0.. {
            if own >= 1.0 && (turn >= pieces.len() || search.is_over()) {
                break;
            }
            let done = overall(own);
            let heat =
                self.settings.heat * space.machine.u_turn() * (1.0 - done / COLD).max(0.0).powi(2);
            let (count, mut corner) = (pieces.len(), 1);
            let piece = &mut pieces[turn % count];
            while corner < piece.path.kinds.len() {
                work += self.visit(piece, corner, heat, &mut exposed, &mut rng).unwrap_or(1);
                corner += 1;
            }
            let rows = (self.rows() - rows_before + work) as f64;
            let visits = (turn + 1) as f64 / count as f64;
            own = search.advance((visits / budget.visits).max(rows / budget.rows));
            self.steer_price(overall(own), overall(own) - done);
        }
        self.settings.price
    }

    fn rows(&self) -> u64 {
        self.swept.work + self.near_tool.as_ref().map_or(0, |near_tool| near_tool.work)
    }

    /// The square metres missed, if every part has fared as this one has.
    fn missed(&self) -> f64 {
        self.missed_before + self.parts * (self.swept.missed() - self.missed_before)
    }

    /// At the share `done` of the polishing, after a `step` of it.
    fn steer_price(&mut self, done: f64, step: f64) {
        let aim = self.settings.allowance * (FIRST_AIM + AIM_RISE * done);
        let excess = if self.missed() > 0.0 { self.missed() / aim - 1.0 } else { -1.0 };
        let change = (excess / FULL_EXCESS).clamp(-1.0, 1.0) * (PRICE_RATE * step).min(PRICE_STEP);
        let usual = self.region.space.usual_price();
        self.settings.price =
            (self.settings.price * change.exp()).clamp(LEAST_PRICE * usual, MOST_PRICE * usual);
    }

    /// Tries one change round a corner. Returns the work of fitting it, in rows, if it came to that.
    fn visit(
        &mut self,
        piece: &mut Piece,
        corner: usize,
        heat: f64,
        exposed: &mut Exposed,
        rng: &mut Rng,
    ) -> Option<u64> {
        let space = self.region.space;
        let (span, mut new) = propose(&piece.path, corner, space.spacing(), rng)?;
        let whole = Window::of(&piece.path, span.clone());
        let left = piece.path.kinds.len() + new.stretches - whole.stretches;
        if left < piece.fewest_stretches()
            || !clears(space, &new, &whole)
            || !new.settle_kinds(space)
        {
            return None;
        }
        let is_same = new.points() == whole.points();
        let (mut old, mut beyond) = (whole, piece.beyond(span.start, span.end));
        for (side, beyond) in beyond.iter_mut().enumerate() {
            if shorten_lane([&mut old, &mut new], side, LANE_END * space.spacing()) {
                *beyond = None;
            }
        }

        let before = old.lines(StretchKind::sweeps);
        self.swept.expose(&before, MARGIN * space.spacing(), exposed);
        let fit = Fit { space, exposed, beyond, price: self.settings.price };
        let was = fit.known(old, exposed.missed_now);
        let headroom = ((self.settings.allowance - self.missed()) / self.parts).max(0.0);
        let allowed = |new: &Priced| {
            new.seconds <= was.seconds + piece.slack && new.missed <= was.missed + headroom
        };
        let first = fit.priced(new, was.cost + HOPELESS * space.machine.u_turn())?;
        let tries = if new.stretches > 1 { self.settings.work.tries } else { 0 };
        let fitted = fit.annealed(first, tries, heat, allowed, rng);
        let work = u64::from(tries) * (ROWS_A_TRY + exposed.len() as u64 / STRETCHES_A_ROW);

        // With the same corners, each step of the fit has passed the test of annealing already.
        let gain = was.cost - fitted.cost;
        let room = threshold(heat, rng) + if is_same { gain.max(0.0) } else { gain };
        let seconds = |window: &Window| window.seconds(space.machine.drive, beyond);
        let slower =
            if piece.slack.is_finite() { seconds(&fitted.window) - seconds(&old) } else { 0.0 };
        if allowed(&fitted)
            && slower <= piece.slack
            && fitted.window.points() != old.points()
            && let Some(new) = self.count([&whole, &old], fitted.window, room)
        {
            piece.slack -= slower;
            piece.path.points.splice(span.start..=span.end, new.points().iter().copied());
            piece.path.kinds.splice(span, new.kinds().iter().copied());
        }
        Some(work)
    }

    /// Counts `new` in place of `old`, which is `whole` less the far ends of its lanes, and returns
    /// it with those ends. `None` if its crossings cost more than `room`, or it breaks a rule.
    fn count(&mut self, [whole, old]: [&Window; 2], mut new: Window, room: f64) -> Option<Window> {
        let crossing = CROSSING * self.region.space.machine.u_turn();
        if room + crossing <= 0.0 {
            return None;
        }
        let (gone, went, come) = (whole.lines(|_| true), old.lines(|_| true), new.lines(|_| true));
        let crossings = |lines: &[Line]| crossing * self.crossings.count(lines, &gone) as f64;
        let more = crossings(&come);
        if (more >= room && more - crossings(&went) >= room) || !new.settle_laps(self.region) {
            return None;
        }
        let (before, after) = (old.lines(StretchKind::sweeps), new.lines(StretchKind::sweeps));
        if let Some(near_tool) = &mut self.near_tool {
            let far = near_tool.missed();
            near_tool.replace(&before, &after);
            if near_tool.missed() > far {
                near_tool.replace(&after, &before);
                return None;
            }
        }
        self.swept.replace(&before, &after);
        (new.points[0], new.points[new.stretches]) =
            (whole.points[0], whole.points[whole.stretches]);
        gone.iter().for_each(|&line| self.crossings.remove(line));
        new.lines(|_| true).iter().for_each(|&line| self.crossings.add(line));
        Some(new)
    }
}

/// Where both windows begin (`side` 0) or end (1) along one lane, cuts that to its last `metres`,
/// so that a long lane takes no longer to price than a short one. Tells whether it did.
fn shorten_lane(windows: [&mut Window; 2], side: usize, metres: f64) -> bool {
    // From the fixed end.
    let lane = |window: &Window| {
        let at = side * (window.stretches - 1);
        let way = window.points[at + 1 - side] - window.points[at + side];
        (window.stretches > 1 && window.kinds[at] == StretchKind::Lane).then_some(way)
    };
    let Some((old, new)) = lane(windows[0]).zip(lane(windows[1])) else { return false };
    let along = old.unit();
    let cut = along.dot(old).min(along.dot(new)) - metres;
    if cut <= 0.0 || along.cross(new).abs() > 1e-9 {
        return false;
    }
    for window in windows {
        let end = &mut window.points[side * window.stretches];
        *end = *end + along * cut;
    }
    true
}
