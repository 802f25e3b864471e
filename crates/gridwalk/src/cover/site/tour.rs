//! One route over all of a region: laid out, ordered and polished in turns, then audited.

use std::f64::consts::FRAC_PI_2;

use geo::{Coord, Line};

use super::berths::Berth;
use super::coverage::{Coverage, Done, ROWS_A_LANE, quiet_heading};
use super::geometry::toward;
use super::layout::{self, Bearings, Patcher, Rooms};
use super::path::{Path, Role};
use super::polish::{Polish, Terms};
use super::roadmap::Roadmap;
use super::strips::{Grain, strips};
use super::terrain::Region;
use super::transits::Transits;
use crate::Search;
use crate::cover::routing::Trip;
use crate::cover::routing::order::order;
use crate::error::{Error, Result};
use crate::limits::Limit;
use crate::plan::SiteJob;

const STRIPS: Limit =
    Limit::new(300_000, "laps and lanes", "plan the map in zones, or clean it of specks");

/// The share of the ground that polishing may leave, and the most that an audit lets by. The rule
/// allows 1%; the rest is a reserve for the errors of measuring it.
const TO_MISS: f64 = 0.0085;
const TO_PASS: f64 = 0.0092;

pub(super) fn tune(name: &str, default: f64) -> f64 {
    std::env::var(name).ok().and_then(|v| v.parse().ok()).unwrap_or(default)
}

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

/// A route, the ground that it sweeps, and what a missed square metre was last worth.
pub(super) struct Draft {
    pub path: Path,
    pub coverage: Coverage,
    pub price: f64,
}

impl Tour<'_> {
    pub fn plan(&self, search: &Search<'_>) -> Result<Draft> {
        let bearings = Bearings::new(self.region);
        let angle = self.job.angle.map(f64::to_radians);
        let main = bearings.common[0];
        let headings = angle.map_or(vec![main, main + FRAC_PI_2], |angle| vec![angle]);
        let mut price = tune("P0", 8.0) * self.region.terrain.usual_price();
        let mut strips = self.lay_out(&bearings, &headings, price, &search.stage(0.0, 0.2));
        STRIPS.admit(strips.len() as u64)?;
        let swept: Vec<_> = strips.iter().flat_map(Path::swept).collect();
        let rows = quiet_heading(swept.iter().copied(), 0.0);
        let mut coverage = self.region.coverage(self.done, rows, tune("ROWS", ROWS_A_LANE));
        coverage.sweep(&swept);
        let patch = |region, coverage: &mut Coverage, share: f64| {
            let price = 25.0 * self.region.terrain.usual_price();
            Patcher { region, coverage, headings: &headings, price }.fill(share * region.area)
        };

        let rounds = if self.effort < 0.5 { 1 } else { tune("ROUNDS", 3.0) as u32 };
        let mut path = None;
        for round in 0..rounds {
            let share = |round: u32| 0.2 + 0.8 * f64::from(round) / f64::from(rounds);
            let stage = search.reseeded(round.into()).stage(share(round), share(round + 1));
            let mut first = None;
            if let Some(path) = &path {
                if stage.is_over() {
                    break;
                }
                let patches = patch(self.region, &mut coverage, TO_PASS);
                strips = self.cut(
                    path,
                    &mut coverage,
                    tune("KEEP", 0.3) * self.region.terrain.u_turn() / price,
                );
                first = patches
                    .is_empty()
                    .then(|| (0..strips.len() as u32).map(|task| 2 * task).collect());
                strips.extend(patches);
            } else {
                // Polishing wins back more ground than this, but far less than a bare edge needs.
                let loose = if strips.is_empty() { TO_PASS } else { 2.5 * TO_MISS };
                strips.extend(patch(self.region, &mut coverage, loose));
            }
            let effort = self.effort / f64::from(rounds);
            let mut trip = self.join(&strips, first, effort, &stage.stage(0.0, 0.3))?;
            if tune("V", 0.0) > 0.0 {
                eprintln!(
                    "round {round}: {} strips {:.0}s missed {:.4}",
                    strips.len(),
                    self.region.terrain.pace.seconds(&trip.points),
                    coverage.swept.missed() / self.region.area
                );
            }
            self.link(&mut trip, &mut coverage);
            let mut trips = [(trip, f64::INFINITY)];
            price = self.polish(&mut trips, &mut coverage, (price, effort), &stage.stage(0.3, 1.0));
            let [(trip, _)] = trips;
            if tune("V", 0.0) > 0.0 {
                eprintln!(
                    "  polished: {} corners {:.0}s missed {:.4} price {:.1}",
                    trip.points.len(),
                    self.region.terrain.pace.seconds(&trip.points),
                    coverage.swept.missed() / self.region.area,
                    price / self.region.terrain.usual_price()
                );
            }
            path = Some(trip);
            search.advance(share(round + 1));
        }
        let mut path = path.expect("there is always a first round");

        // Fresh rows show what the search may have hidden between its own.
        for region in [Some(self.region), self.sure].into_iter().flatten() {
            let swept: Vec<_> = path.swept().collect();
            let heading = quiet_heading(swept.iter().copied(), FRAC_PI_2);
            let mut audit = region.coverage(self.done, heading, 2.0 * ROWS_A_LANE);
            audit.sweep(&swept);
            if std::ptr::eq(region, self.region) {
                // The guards are proved on any rows, and have room to spare on other ones.
                audit.guarded = coverage.guarded.clone();
            }
            if tune("V", 0.0) > 0.0 {
                eprintln!("audit {:.4}", audit.swept.missed() / region.area);
            }
            let patches = patch(region, &mut audit, TO_PASS);
            if !patches.is_empty() {
                if tune("V", 0.0) > 0.0 {
                    eprintln!("audit patches {}", patches.len());
                }
                coverage.sweep(&patches.iter().flat_map(Path::swept).collect::<Vec<_>>());
                let mut strips = self.cut(&path, &mut coverage, -1.0);
                strips.extend(patches);
                path = self.join(&strips, None, self.effort / 4.0, &search.stage(0.99, 1.0))?;
            }
        }
        Ok(Draft { path, coverage, price })
    }

    /// The laps and lanes that are worth their time.
    fn lay_out(
        &self,
        bearings: &Bearings,
        headings: &[f64],
        price: f64,
        search: &Search<'_>,
    ) -> Vec<Path> {
        let (region, terrain) = (self.region, self.region.terrain);
        let ways = bearings.common.iter().chain(headings).flat_map(|&way| [way, way + FRAC_PI_2]);
        let rows = quiet_heading(ways.map(|way| Line::new(Coord::zero(), toward(way))), 0.0);
        let mut tally = region.tally(self.done, rows, 2.0 * ROWS_A_LANE);
        let laps = f64::from(self.job.edge_laps);
        let band = terrain.standoff + terrain.margin + (laps + 0.5) * terrain.spacing();
        let squares = (12_000.0 * self.effort.sqrt()).min(30_000.0);
        let angle = self.job.angle.map(f64::to_radians);
        let rooms = |tally: &_| Rooms::new(region, bearings, tally, angle, (band, squares));
        let mut kept = Vec::new();
        if tally.missed() <= TO_PASS * region.area
            && tally.gaps().all(|gap| !self.is_wide(gap, &tally))
        {
            return kept;
        }
        if self.job.edge_laps > 0 {
            let terms = Terms {
                tries: tune("LT", 150.0) * self.effort.max(0.4),
                work: tune("LW", 8e6) * self.effort.max(0.5),
                price: price * tune("LP", 1.0),
                allowance: None,
                heat: tune("LH", 0.02),
            };
            // Laps take their shape from the whole edge, whatever part of it is done.
            let rim = region.tally(&[], rows, ROWS_A_LANE);
            for lap in layout::laps(region, self.job.edge_laps, rim, terms, search) {
                for strip in strips(&lap, terrain.pace, self.grain()) {
                    let swept: Vec<_> = strip.swept().collect();
                    let gain = -price * tally.price(&[], &swept);
                    if gain > terrain.pace.seconds(&strip.points) && self.is_served(&strip) {
                        tally.replace(&[], &swept);
                        kept.push(strip);
                    }
                }
            }
        }
        let rooms = rooms(&tally);
        let lanes = layout::lanes(region, &rooms, &mut tally, price * tune("NP", 1.0));
        kept.extend(lanes.into_iter().filter(|lane| self.is_served(lane)));
        kept
    }

    /// Whether a gap is more than a sliver that an earlier plan chose to leave.
    fn is_wide(&self, gap: Line, tally: &super::tally::Tally) -> bool {
        let (middle, reach) = ((gap.start + gap.end) / 2.0, 0.8 * self.region.terrain.reach);
        (0..8).all(|way| tally.misses(middle + toward(f64::from(way) * FRAC_PI_2 / 2.0) * reach))
    }

    fn is_served(&self, strip: &Path) -> bool {
        self.roadmap.serves(strip.points[0]) && self.roadmap.serves(strip.end())
    }

    fn grain(&self) -> Grain {
        let terrain = self.region.terrain;
        let lane = terrain.spacing() * terrain.pace.per_metre;
        let longest_lap =
            (tune("G2", 6.0) * lane).max(self.region.area.sqrt() * terrain.pace.per_metre / 30.0);
        Grain {
            shortest: tune("G1", 1.5) * lane,
            longest_lap,
            longest_lane: f64::INFINITY,
            mixed: false,
        }
    }

    /// The strips of a route. Links that alone sweep under `least` square metres are given up.
    fn cut(&self, path: &Path, coverage: &mut Coverage, least: f64) -> Vec<Path> {
        let mut path = path.clone();
        for (at, role) in path.roles.iter_mut().enumerate().filter(|(_, role)| **role == Role::Link)
        {
            let line = [Line::new(path.points[at], path.points[at + 1])];
            if coverage.swept.price(&line, &[]) < least && coverage.guarded.price(&line, &[]) <= 0.0
            {
                coverage.replace(&line, &[]);
                *role = Role::Transit;
            }
        }
        strips(&path, self.region.terrain.pace, self.grain())
    }

    /// Orders the strips, and drives them with the tool off between them.
    fn join(
        &self,
        strips: &[Path],
        first: Option<Trip>,
        effort: f64,
        search: &Search<'_>,
    ) -> Result<Path> {
        let transits = Transits::new(self.roadmap, strips, self.berths);
        let (start, end) = self.ends;
        let ends = (transits.terminal(start), end.map(|end| transits.terminal(end)));
        let steps = (tune("OS", 8000.0) * strips.len() as f64).min(tune("OW", 6e6)) * effort;
        let trip = order(&transits, ends, first, steps as u64, search);
        transits.drive(start, &trip, end).ok_or_else(no_way)
    }

    /// Switches the tool on over the short transits.
    pub fn link(&self, path: &mut Path, coverage: &mut Coverage) {
        let mut links = Vec::new();
        for (at, role) in
            path.roles.iter_mut().enumerate().filter(|(_, role)| **role == Role::Transit)
        {
            let line = Line::new(path.points[at], path.points[at + 1]);
            *role = self.region.terrain.role_between(line);
            links.extend(role.sweeps().then_some(line));
        }
        coverage.sweep(&links);
    }

    /// Polishes trips, each within its budget, and returns the new price.
    pub fn polish(
        &self,
        trips: &mut [(Path, f64)],
        coverage: &mut Coverage,
        (price, effort): (f64, f64),
        search: &Search<'_>,
    ) -> f64 {
        let terms = Terms {
            tries: tune("PT", 1500.0) * effort,
            work: tune("PW", 3e7) * effort,
            price,
            allowance: Some(TO_MISS * self.region.area),
            heat: tune("PH", 0.02),
        };
        let mut polish =
            Polish::new(self.region.terrain, &mut coverage.swept, Some(&mut coverage.guarded));
        trips.iter().for_each(|(path, budget)| polish.add_trip(path, *budget));
        let (paths, price) = polish.run(terms, search);
        trips.iter_mut().zip(paths).for_each(|(trip, path)| trip.0 = path);
        price
    }
}

pub(super) fn no_way() -> Error {
    Error::undecided(
        "no safe way was found to some of the work; try a slightly different robot radius",
    )
}
