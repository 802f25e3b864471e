//! Moves, merges and deletes the corners of routes while counting the ground missed.
//!
//! A change is priced as its seconds plus a price for each square metre that it misses, and taken
//! by annealing. No change brings the body near a wall, turns a lane, overruns a trip's budget or
//! leaves more ground far from the tool. Time is in proportion to the work allowed.

mod crossings;
mod moves;

use geo::{Coord, CoordsIter};
use rand::RngExt;

use self::crossings::Crossings;
use self::moves::Change;
use super::path::{Path, StretchKind};
use super::tuning::PolishWork;
use crate::Search;
use crate::cover::site::coverage::Scanlines;
use crate::cover::site::space::Region;
use crate::geometry::{Vector, segments};
use crate::search::Rng;

const NONE: u32 = u32::MAX;
/// No new stretch is shorter, in metres: its heading would not survive rounding.
const SHORTEST: f64 = 0.01;
/// Trying a change takes about as long as pricing so many rows.
const ROWS_A_TRY: u64 = 4;

/// The least and the most that missed ground costs, in usual prices. Ground that is quick to sweep
/// is swept, whatever the allowance.
const LEAST_PRICE: f64 = 4.0;
const MOST_PRICE: f64 = 100.0;
/// The price aims at this share of the allowance, which leaves room for a change that misses much
/// at once. The aim rises by the second share as the search goes on.
const FIRST_AIM: f64 = 0.9;
const AIM_RISE: f64 = 0.095;
/// The price's logarithm changes by up to `PRICE_RATE` over a whole search, and by `PRICE_STEP`
/// in a round. It does so at full speed where the ground missed is `FULL_EXCESS` off the aim.
const PRICE_RATE: f64 = 12.0;
const PRICE_STEP: f64 = 0.2;
const FULL_EXCESS: f64 = 0.1;
/// The share of the search at which the temperature reaches 0.
const COLD: f64 = 0.9;
/// In lane spacings: the side of the squares that index the routes for crossings.
const CROSSING_SQUARE: f64 = 3.0;

/// An owner would pay a little for a tidy route, and a real robot slows for every corner. So a
/// corner and a crossing cost these shares of a U-turn, and a way between strips this share more.
const CORNER: f64 = 0.06;
const CROSSING: f64 = 0.15;
const CONNECTING: f64 = 0.2;

/// How long to polish, and how much may be missed.
#[derive(Clone, Copy)]
pub(crate) struct PolishSettings {
    pub work: PolishWork,
    /// The seconds that a missed square metre costs at first.
    pub price: f64,
    /// The square metres that may be missed. The price adapts so as to spend them.
    pub allowance: f64,
    /// The first temperature, as a share of a U-turn.
    pub heat: f64,
}

#[derive(Clone, Copy)]
struct Corner {
    at: Coord,
    before: u32,
    after: u32,
    /// Of the stretch to the corner after.
    kind: StretchKind,
    route: u32,
    fixed: bool,
    alive: bool,
}

struct Route {
    /// Any of its corners if it is a loop, else the first.
    first: u32,
    corners: usize,
    /// The seconds that it may still gain.
    slack: f64,
}

pub(crate) struct Polish<'a> {
    region: &'a Region<'a>,
    swept: &'a mut Scanlines,
    near_tool: Option<&'a mut Scanlines>,
    corners: Vec<Corner>,
    spare: Vec<u32>,
    routes: Vec<Route>,
    price: f64,
    allowance: f64,
    crossings: Crossings,
}

impl<'a> Polish<'a> {
    /// The scanlines must count every sweeping stretch of the routes that will be added.
    pub fn new(
        region: &'a Region<'a>,
        swept: &'a mut Scanlines,
        near_tool: Option<&'a mut Scanlines>,
    ) -> Self {
        let (corners, spare, routes) = Default::default();
        let crossings =
            Crossings::new(region.target.coords_iter(), CROSSING_SQUARE * region.space.spacing());

        Self {
            region,
            swept,
            near_tool,
            corners,
            spare,
            routes,
            price: 0.0,
            allowance: 0.0,
            crossings,
        }
    }

    /// Adds a route with fixed ends, which may take up to `budget` seconds.
    pub fn add_trip(&mut self, path: &Path, budget: f64) {
        let first = self.add(path, path.points.len());
        let last = self.corners.len() - 1;
        (self.corners[first].before, self.corners[last].after) = (NONE, NONE);
        for at in first..=last {
            let docks = |at: usize| self.corners[at].kind == StretchKind::Dock;
            self.corners[at].fixed = at == first || at == last || docks(at) || docks(at - 1);
        }
        let route = self.routes.last_mut().expect("one was just added");
        route.slack =
            (budget - self.region.space.machine.drive.seconds_along(&path.points)).max(0.0);
    }

    /// Adds a route that ends where it starts, and may move as a whole.
    pub fn add_loop(&mut self, path: &Path) {
        self.add(path, path.kinds.len());
    }

    fn add(&mut self, Path { points, kinds }: &Path, count: usize) -> usize {
        let (first, route) = (self.corners.len(), self.routes.len() as u32);
        segments(points).for_each(|line| self.crossings.add(line));
        self.corners.extend(points[..count].iter().enumerate().map(|(number, &at)| Corner {
            at,
            before: (first + (number + count - 1) % count) as u32,
            after: (first + (number + 1) % count) as u32,
            kind: kinds.get(number).copied().unwrap_or(StretchKind::Transit),
            route,
            fixed: false,
            alive: true,
        }));
        self.routes.push(Route { first: first as u32, corners: count, slack: f64::INFINITY });
        first
    }

    /// Returns the routes in the order of their adding, and the last price of a square metre.
    pub fn run(mut self, settings: PolishSettings, search: &Search<'_>) -> (Vec<Path>, f64) {
        self.price = settings.price;
        self.allowance = settings.allowance;
        let (mut rng, usual) = (search.rng(), self.region.space.usual_price());
        let (mut tries, mut rounds, rows_before) = (0, 0.0, self.swept.work);
        let PolishWork { tries: most_rounds, rows, least_rows } = settings.work;
        let rows = rows.max(least_rows * self.corners.len() as f64).max(1.0);
        let mut done = search.advance(0.0);
        while done < 1.0 {
            let heat = settings.heat
                * self.region.space.machine.u_turn()
                * (1.0 - done / COLD).max(0.0).powi(2);
            for corner in 0..self.corners.len() {
                if corner % 4096 == 4095 && search.is_over() {
                    break;
                }
                if self.corners[corner].alive && !self.corners[corner].fixed {
                    tries += 1;
                    self.try_at(corner as u32, heat, &mut rng);
                }
            }
            rounds += 1.0;
            let work = (self.swept.work - rows_before + ROWS_A_TRY * tries) as f64;
            let now = search.advance((rounds / most_rounds).max(work / rows));
            let aim = settings.allowance * (FIRST_AIM + AIM_RISE * now);
            let excess =
                if self.swept.missed() > 0.0 { self.swept.missed() / aim - 1.0 } else { -1.0 };
            let factor = ((excess / FULL_EXCESS).clamp(-1.0, 1.0)
                * (PRICE_RATE * (now - done)).min(PRICE_STEP))
            .exp();
            self.price = (self.price * factor).clamp(LEAST_PRICE * usual, MOST_PRICE * usual);
            done = now;
        }
        (self.routes.iter().map(|route| self.path(route)).collect(), self.price)
    }

    fn path(&self, route: &Route) -> Path {
        let mut corner = self.corner(route.first);
        let mut path = Path::at(corner.at);
        for _ in 0..route.corners - usize::from(corner.before == NONE) {
            path.push(self.corner(corner.after).at, corner.kind);
            corner = self.corner(corner.after);
        }
        path
    }

    fn corner(&self, id: u32) -> &Corner {
        &self.corners[id as usize]
    }

    fn try_at(&mut self, corner: u32, heat: f64, rng: &mut Rng) {
        let Some(mut change) = self.propose(corner, rng) else { return };
        let threshold = if heat > 0.0 { -heat * (1.0 - rng.random::<f64>()).ln() } else { -1e-6 };
        if let Some(seconds) = self.judge(&mut change, threshold) {
            self.relink(&change, seconds);
        }
    }

    /// Counts the change in the scanlines and returns its seconds, if it costs under `threshold`.
    fn judge(&mut self, change: &mut Change, threshold: f64) -> Option<f64> {
        let space = self.region.space;
        let (old, new) = (&change.old, &mut change.new);
        if segments(new.points()).any(|line| line.delta().norm() < SHORTEST) {
            return None;
        }
        let (first, last) = (self.corners[change.first as usize], *self.corner(change.last));
        let beyond = |id: u32| (id != NONE).then(|| self.corner(id).at);
        let ends = (beyond(first.before), beyond(last.after));
        let seconds =
            new.seconds(space.machine.drive, ends) - old.seconds(space.machine.drive, ends);
        // A real robot slows for every corner, so one that saves next to nothing has to go.
        let corners = new.points().len() as f64 - old.points().len() as f64;
        let connecting = space.machine.drive.driving(new.connecting() - old.connecting());
        let mut cost =
            seconds + corners * CORNER * space.machine.u_turn() + CONNECTING * connecting;
        if seconds > self.routes[first.route as usize].slack
            || !segments(new.points()).all(|line| space.clearance.clear(line))
            || !new.settle_kinds(space)
        {
            return None;
        }
        let (before, after) = (&*old.lines(StretchKind::sweeps), &*new.lines(StretchKind::sweeps));
        let lost = match change.around {
            Some(points) => self.swept.price_around(&points, before, after),
            None => self.swept.price(before, after),
        };
        cost += self.price * lost;
        let crossing = CROSSING * space.machine.u_turn();
        if cost - crossing >= threshold
            || (lost > 0.0 && self.swept.missed() + lost > self.allowance)
        {
            return None;
        }
        let (gone, come) = (old.lines(|_| true), new.lines(|_| true));
        cost -= crossing * self.crossings.count(&gone, &gone) as f64;
        if cost >= threshold
            || cost + crossing * self.crossings.count(&come, &gone) as f64 >= threshold
            || !new.settle_laps(self.region)
        {
            return None;
        }
        if let Some(near_tool) = &mut self.near_tool {
            if near_tool.price(before, after) > 0.0 {
                return None;
            }
            near_tool.replace(before, after);
        }
        self.swept.replace(before, after);
        gone.iter().for_each(|&line| self.crossings.remove(line));
        come.iter().for_each(|&line| self.crossings.add(line));
        Some(seconds)
    }

    fn relink(&mut self, change: &Change, seconds: f64) {
        let template = Corner { fixed: false, ..*self.corner(change.first) };
        let route = &mut self.routes[template.route as usize];
        route.slack -= seconds;
        route.corners = route.corners + change.new.points().len() - change.old.points().len();
        let mut gone = template.after;
        while gone != change.last {
            if route.first == gone {
                route.first = change.first;
            }
            self.corners[gone as usize].alive = false;
            self.spare.push(gone);
            gone = self.corners[gone as usize].after;
        }
        let (points, mut here) = (change.new.points(), change.first);
        for (number, &kind) in change.new.kinds().iter().enumerate() {
            let next = if number + 2 == points.len() {
                change.last
            } else {
                let id = self.spare.pop().unwrap_or_else(|| {
                    self.corners.push(template);
                    self.corners.len() as u32 - 1
                });
                self.corners[id as usize] = Corner { at: points[number + 1], ..template };
                id
            };
            (self.corners[here as usize].kind, self.corners[here as usize].after) = (kind, next);
            self.corners[next as usize].before = here;
            here = next;
        }
    }
}
