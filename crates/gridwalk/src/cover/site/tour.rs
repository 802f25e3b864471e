//! One route over all of a region: laid out, ordered and polished in turns, then audited.

use std::f64::consts::FRAC_PI_2;

use geo::Line;

use super::berths::Berth;
use super::coverage::{Coverage, Done, FINE, ROUGH, TO_MISS, TO_PASS, quiet_heading};
use super::layout::{Layout, Patcher, lay_out};
use super::path::{Path, Role};
use super::polish::{Budget, Polish, Terms};
use super::roadmap::Roadmap;
use super::strips::{Grain, strips};
use super::terrain::Region;
use super::transits::Transits;
use crate::Search;
use crate::cover::routing::order::order;
use crate::error::{Error, Result};
use crate::limits::Limit;
use crate::plan::SiteJob;

const STRIPS: Limit =
    Limit::new(300_000, "laps and lanes", "plan the map in zones, or clean it of specks");

/// At normal effort: the rounds of ordering and polishing; the steps of ordering for each strip,
/// at least and at most, and in all where that lies between.
const ROUNDS: u32 = 3;
const ORDER_STEPS: (f64, f64, f64) = (600.0, 6000.0, 2.5e6);

#[derive(Clone, Copy)]
pub(super) struct Tour<'a> {
    pub job: &'a SiteJob,
    pub region: &'a Region<'a>,
    /// The part of the region that a check will surely count, where that is clearly less.
    pub sure: Option<&'a Region<'a>>,
    pub roadmap: &'a Roadmap<'a>,
    pub done: &'a [Done],
    pub berths: &'a [Berth],
    /// The berths at which it starts and ends.
    pub ends: (usize, Option<usize>),
    /// The work to spend, where 1 is normal.
    pub effort: f64,
}

/// The ground that routes sweep, and the seconds that a missed square metre is worth.
pub(super) struct Ledger {
    pub coverage: Coverage,
    pub price: f64,
    /// The square metres that polishing may leave.
    allowance: f64,
}

impl Tour<'_> {
    pub fn plan(&self, search: &Search<'_>) -> Result<(Path, Ledger)> {
        let region = self.region;
        let Layout { mut strips, headings, price } = lay_out(self, &search.stage(0.0, 0.25));
        STRIPS.admit(strips.len() as u64)?;
        let swept: Vec<_> = strips.iter().flat_map(Path::swept).collect();
        let coverage = region.coverage(self.done, &swept);
        let mut ledger = Ledger { coverage, price, allowance: TO_MISS * region.area };
        let patches = |region, ledger: &mut Ledger, share: f64| {
            Patcher { region, coverage: &mut ledger.coverage, headings: &headings }.fill(share)
        };
        // Polishing wins back this much ground, but not what a bare edge leaves.
        let loose = if strips.is_empty() { TO_PASS } else { 2.0 * TO_MISS };
        strips.extend(patches(region, &mut ledger, loose));

        let rounds = if self.effort < 0.5 { 1 } else { ROUNDS + self.effort.log2() as u32 };
        let effort = self.effort / f64::from(rounds);
        let share = |round: u32| 0.25 + 0.72 * f64::from(round) / f64::from(rounds);
        let stage =
            |round: u32| search.reseeded(round.into()).stage(share(round), share(round + 1));
        let mut path = self.join(&strips, 0, effort, &stage(0).stage(0.0, 0.3))?;
        for round in 0..rounds {
            if round > 0 && stage(round).is_over() {
                break;
            }
            if round > 0 {
                let patches = patches(region, &mut ledger, TO_PASS);
                let counted = ledger.coverage.swept.missed();
                self.recount(region, &path, &patches, &mut ledger, (round, ROUGH));
                // The next polishing will hide about as much, and the audit has to pass all the same.
                let hidden = (ledger.coverage.swept.missed() - counted) / region.area;
                ledger.allowance =
                    (TO_MISS + 0.0004 - hidden).clamp(0.8 * TO_MISS, TO_MISS) * region.area;
                let least = region.terrain.u_turn() / ledger.price;
                self.give_up_links(&mut path, &mut ledger.coverage, least);
                path = self.rejoin(&path, patches, effort, &stage(round).stage(0.0, 0.3))?;
            }
            let trips = [(path, f64::INFINITY)];
            path = self.polish(trips, &mut ledger, effort, &stage(round).stage(0.3, 1.0)).remove(0);
        }

        for region in [self.sure, Some(region)].into_iter().flatten() {
            self.recount(region, &path, &[], &mut ledger, (rounds, FINE));
            let patches = patches(region, &mut ledger, TO_PASS);
            if !patches.is_empty() {
                path = self.rejoin(&path, patches, effort / 4.0, &search.stage(0.97, 1.0))?;
            }
        }
        Ok((path, ledger))
    }

    /// Counts the sweeping on fresh rows, which show what the search has hidden between the old.
    fn recount(
        &self,
        region: &Region<'_>,
        path: &Path,
        patches: &[Path],
        ledger: &mut Ledger,
        (round, rows_a_lane): (u32, f64),
    ) {
        let swept = || path.swept().chain(patches.iter().flat_map(Path::swept));
        let heading = quiet_heading(swept(), f64::from(round) * (FRAC_PI_2 + 0.01));
        ledger.coverage.swept = region.tally(self.done, heading, rows_a_lane);
        ledger.coverage.swept.sweep(swept());
    }

    /// Frees the order of the links that alone sweep under `least` square metres.
    fn give_up_links(&self, path: &mut Path, coverage: &mut Coverage, least: f64) {
        for (at, role) in path.roles.iter_mut().enumerate() {
            let line = [Line::new(path.points[at], path.points[at + 1])];
            if *role == Role::Link
                && coverage.swept.price(&line, &[]) < least
                && coverage.guarded.price(&line, &[]) <= 0.0
            {
                coverage.replace(&line, &[]);
                *role = Role::Transit;
            }
        }
    }

    /// A new order for the strips of a route and for further `patches`.
    pub fn rejoin(
        &self,
        path: &Path,
        patches: Vec<Path>,
        effort: f64,
        search: &Search<'_>,
    ) -> Result<Path> {
        let mut strips = strips(path, self.region.terrain.pace, Grain::of(self.region));
        let ordered = strips.len();
        strips.extend(patches);
        self.join(&strips, ordered, effort, search)
    }

    /// Orders the strips, of which the first so many are in a good order, and joins them by transits.
    fn join(
        &self,
        strips: &[Path],
        ordered: usize,
        effort: f64,
        search: &Search<'_>,
    ) -> Result<Path> {
        let transits = Transits::new(self.roadmap, strips, self.berths).tidy(self.loose_end());
        let (start, end) = self.ends;
        let ends = (transits.terminal(start), end.map(|end| transits.terminal(end)));
        let as_given = || (0..strips.len() as u32).map(|task| 2 * task).collect();
        let first = (20 * (strips.len() - ordered) < ordered).then(as_given);
        let ((least, most, all), count) = (ORDER_STEPS, strips.len() as f64);
        let steps = all.clamp(least * count, most * count) * effort;
        let trip = order(&transits, ends, first, steps as u64, search);
        transits.drive(start, &trip, end).ok_or_else(no_way)
    }

    /// What it costs to leave a lap or to take it up again. In clutter the laps are the best ways
    /// between the lanes; on open ground, or where several were asked for, they are wanted whole.
    fn loose_end(&self) -> f64 {
        let Region { terrain, area, perimeter, .. } = *self.region;
        let lanes_across = 2.0 * area / perimeter.max(f64::MIN_POSITIVE) / terrain.spacing();
        let openness = if self.job.edge_laps > 1 { 1.0 } else { (lanes_across - 10.0) / 3.0 };
        0.7 * openness.clamp(0.0, 1.0) * terrain.u_turn()
    }

    /// Switches the tool on over the short transits of trips, and polishes each within its budget.
    pub fn polish(
        &self,
        trips: impl IntoIterator<Item = (Path, f64)>,
        ledger: &mut Ledger,
        effort: f64,
        search: &Search<'_>,
    ) -> Vec<Path> {
        let (terrain, mut links) = (self.region.terrain, Vec::new());
        let mut trips: Vec<_> = trips.into_iter().collect();
        for (Path { points, roles }, _) in &mut trips {
            for (at, role) in
                roles.iter_mut().enumerate().filter(|(_, role)| **role == Role::Transit)
            {
                let line = Line::new(points[at], points[at + 1]);
                *role = terrain.role_between(line);
                links.extend(role.sweeps().then_some(line));
            }
        }
        ledger.coverage.sweep(&links);
        let terms = Terms {
            effort: Budget { tries: 1500.0, rows: 1.6e7, least_rows: 1500.0 }.times(effort),
            price: ledger.price,
            allowance: ledger.allowance,
            heat: 0.05,
        };
        let Coverage { swept, guarded } = &mut ledger.coverage;
        let mut polish = Polish::new(self.region, swept, Some(guarded));
        trips.iter().for_each(|(path, budget)| polish.add_trip(path, *budget));
        let (paths, price) = polish.run(terms, search);
        ledger.price = price;
        paths
    }
}

pub(super) fn no_way() -> Error {
    Error::undecided(
        "no safe way was found to some of the work; try a slightly different robot radius",
    )
}
