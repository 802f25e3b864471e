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
use super::geometry::{Vector, segments};
use super::path::{Path, Role};
use super::tally::Tally;
use super::terrain::Region;
use crate::Search;
use crate::search::Rng;

const NONE: u32 = u32::MAX;
/// No new stretch is shorter, in metres: its heading would not survive rounding.
const SHORTEST: f64 = 0.01;
/// Trying a change takes about as long as pricing so many rows.
const ROWS_A_TRY: u64 = 4;

/// The least and the most that missed ground costs, in usual prices. Ground that is quick to sweep
/// is swept, whatever the allowance.
const PRICES: (f64, f64) = (4.0, 100.0);

/// An owner would pay a little for a tidy route, and a real robot slows for every corner. So a
/// corner and a crossing cost these shares of a U-turn, and a way between strips this share more.
const CORNER: f64 = 0.06;
const CROSSING: f64 = 0.15;
const CONNECTING: f64 = 0.2;

/// The work to spend.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    /// At each corner, unless the rows run out first.
    pub tries: f64,
    /// The rows to price in all, and at least for each corner.
    pub rows: f64,
    pub least_rows: f64,
}

impl Budget {
    pub fn times(self, factor: f64) -> Self {
        let Self { tries, rows, least_rows } = self;
        Self { tries: factor * tries, rows: factor * rows, least_rows: factor * least_rows }
    }
}

/// How long to polish, and how much may be missed.
#[derive(Clone, Copy)]
pub(super) struct Terms {
    pub effort: Budget,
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
    role: Role,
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

pub(super) struct Polish<'a> {
    region: &'a Region<'a>,
    swept: &'a mut Tally,
    guarded: Option<&'a mut Tally>,
    corners: Vec<Corner>,
    spare: Vec<u32>,
    routes: Vec<Route>,
    price: f64,
    allowance: f64,
    crossings: Crossings,
}

impl<'a> Polish<'a> {
    /// The tallies must count every sweeping stretch of the routes that will be added.
    pub fn new(
        region: &'a Region<'a>,
        swept: &'a mut Tally,
        guarded: Option<&'a mut Tally>,
    ) -> Self {
        let (corners, spare, routes) = Default::default();
        let crossings = Crossings::new(region.target.coords_iter(), 3.0 * region.terrain.spacing());

        Self {
            region,
            swept,
            guarded,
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
            let docks = |at: usize| self.corners[at].role == Role::Dock;
            self.corners[at].fixed = at == first || at == last || docks(at) || docks(at - 1);
        }
        let route = self.routes.last_mut().expect("one was just added");
        route.slack = (budget - self.region.terrain.pace.seconds(&path.points)).max(0.0);
    }

    /// Adds a route that ends where it starts, and may move as a whole.
    pub fn add_loop(&mut self, path: &Path) {
        self.add(path, path.roles.len());
    }

    fn add(&mut self, Path { points, roles }: &Path, count: usize) -> usize {
        let (first, route) = (self.corners.len(), self.routes.len() as u32);
        segments(points).for_each(|line| self.crossings.add(line));
        self.corners.extend(points[..count].iter().enumerate().map(|(number, &at)| Corner {
            at,
            before: (first + (number + count - 1) % count) as u32,
            after: (first + (number + 1) % count) as u32,
            role: roles.get(number).copied().unwrap_or(Role::Transit),
            route,
            fixed: false,
            alive: true,
        }));
        self.routes.push(Route { first: first as u32, corners: count, slack: f64::INFINITY });
        first
    }

    /// Returns the routes in the order of their adding, and the last price of a square metre.
    pub fn run(mut self, terms: Terms, search: &Search<'_>) -> (Vec<Path>, f64) {
        self.price = terms.price;
        self.allowance = terms.allowance;
        let (mut rng, usual) = (search.rng(), self.region.terrain.usual_price());
        let (mut tries, mut rounds, rows_before) = (0, 0.0, self.swept.work);
        let Budget { tries: most_rounds, rows, least_rows } = terms.effort;
        let rows = rows.max(least_rows * self.corners.len() as f64).max(1.0);
        let mut done = search.advance(0.0);
        while done < 1.0 {
            let heat =
                terms.heat * self.region.terrain.u_turn() * (1.0 - done / 0.9).max(0.0).powi(2);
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
            // Aiming short of the allowance leaves room for a change that misses much at once.
            let aim = terms.allowance * (0.9 + 0.095 * now);
            let excess =
                if self.swept.missed() > 0.0 { self.swept.missed() / aim - 1.0 } else { -1.0 };
            let factor = ((10.0 * excess).clamp(-1.0, 1.0) * (12.0 * (now - done)).min(0.2)).exp();
            self.price = (self.price * factor).clamp(PRICES.0 * usual, PRICES.1 * usual);
            done = now;
        }
        (self.routes.iter().map(|route| self.path(route)).collect(), self.price)
    }

    fn path(&self, route: &Route) -> Path {
        let mut corner = self.corner(route.first);
        let mut path = Path::at(corner.at);
        for _ in 0..route.corners - usize::from(corner.before == NONE) {
            path.push(self.corner(corner.after).at, corner.role);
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

    /// Counts the change in the tallies and returns its seconds, if it costs under `threshold`.
    fn judge(&mut self, change: &mut Change, threshold: f64) -> Option<f64> {
        let terrain = self.region.terrain;
        let (old, new) = (&change.old, &mut change.new);
        if segments(new.points()).any(|line| line.delta().norm() < SHORTEST) {
            return None;
        }
        let (first, last) = (self.corners[change.first as usize], *self.corner(change.last));
        let beyond = |id: u32| (id != NONE).then(|| self.corner(id).at);
        let ends = (beyond(first.before), beyond(last.after));
        let seconds = new.seconds(terrain.pace, ends) - old.seconds(terrain.pace, ends);
        // A real robot slows for every corner, so one that saves next to nothing has to go.
        let corners = new.points().len() as f64 - old.points().len() as f64;
        let connecting = (new.connecting() - old.connecting()) * terrain.pace.per_metre;
        let mut cost = seconds + corners * CORNER * terrain.u_turn() + CONNECTING * connecting;
        if seconds > self.routes[first.route as usize].slack
            || !segments(new.points()).all(|line| terrain.walls.clear(line))
            || !new.settle_roles(terrain)
        {
            return None;
        }
        let (before, after) = (&*old.lines(Role::sweeps), &*new.lines(Role::sweeps));
        let lost = match change.around {
            Some(points) => self.swept.price_around(&points, before, after),
            None => self.swept.price(before, after),
        };
        cost += self.price * lost;
        let crossing = CROSSING * terrain.u_turn();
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
        if let Some(guarded) = &mut self.guarded {
            if guarded.price(before, after) > 0.0 {
                return None;
            }
            guarded.replace(before, after);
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
        for (number, &role) in change.new.roles().iter().enumerate() {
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
            (self.corners[here as usize].role, self.corners[here as usize].after) = (role, next);
            self.corners[next as usize].before = here;
            here = next;
        }
    }
}
