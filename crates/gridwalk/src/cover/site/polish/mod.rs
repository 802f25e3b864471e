//! Moves, merges and deletes the corners of routes while counting the ground missed.
//!
//! A change is priced as its seconds plus a price for each square metre that it misses, and taken
//! by annealing. No change brings the body near a wall, turns a lane, overruns a trip's budget or
//! leaves more ground far from the tool. Time is in proportion to the work allowed.
//!
//! In each phase the routes are cut into `pieces`, and each `part` of those is polished on a thread
//! of its own. A visit to a corner proposes a `window` (`moves`), and anneals that alone (`fit`).

mod crossings;
mod fit;
mod moves;
mod part;
mod pieces;
mod window;

use geo::{CoordsIter, Line};
use rayon::prelude::*;

use self::crossings::Crossings;
use self::part::{Budget, Part};
pub(crate) use self::pieces::Route;
use self::pieces::{Piece, joined};
use super::coverage::Scanlines;
use super::route::Polyline;
use super::space::Region;
use super::tuning::PolishWork;
use crate::Search;
use crate::geometry::segments;

/// In lane spacings: the side of the squares that index the routes for crossings.
const CROSSING_SQUARE: f64 = 3.0;
/// The fewest corners in a part.
const CORNERS_A_PART: usize = 100;
/// The most parts. Their number is a power of two.
const MOST_PARTS: usize = 8;
/// Ending a phase counts all passes again. These visits to each corner make a phase worth that.
const VISITS_A_PHASE: f64 = 2.5;
/// So does pricing this many times the rows that the routes cross.
const CROSSINGS_A_PHASE: f64 = 50.0;
/// The most phases.
const MOST_PHASES: f64 = 8.0;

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

/// The scanlines must count every sweeping stretch of the routes.
pub(crate) struct Polish<'a> {
    pub region: &'a Region<'a>,
    pub swept: &'a mut Scanlines,
    pub near_tool: Option<&'a mut Scanlines>,
    pub settings: PolishSettings,
}

impl Polish<'_> {
    /// Returns the routes in their order, and the last price of a square metre.
    pub fn run(mut self, mut routes: Vec<Route>, search: &Search<'_>) -> (Vec<Polyline>, f64) {
        let corners: usize = routes.iter().map(|route| route.path().kinds.len()).sum();
        let crossed =
            routes.iter().map(|route| route.path().metres()).sum::<f64>() / self.swept.pitch();
        let PolishWork { visits, rows, least_rows, .. } = self.settings.work;
        let rows = rows.max(least_rows * corners as f64);
        let phases = (visits / VISITS_A_PHASE).min(rows / (CROSSINGS_A_PHASE * crossed));
        let phases = phases.clamp(1.0, MOST_PHASES).floor();
        let parts = 1 << (corners / CORNERS_A_PART).clamp(1, MOST_PARTS).ilog2();
        for phase in (0..phases as u32).filter(|_| corners > 0) {
            let span = (f64::from(phase) / phases, f64::from(phase + 1) / phases);
            let stage = search.reseeded(phase.into()).stage(span.0, span.1);
            if !stage.is_over() {
                let budget =
                    Budget { visits: visits / phases, rows: rows / phases / parts as f64, span };
                self.phase(&mut routes, parts, budget, &stage);
            }
            stage.advance(1.0);
        }
        (routes.iter().map(|route| route.path().clone()).collect(), self.settings.price)
    }

    fn phase(&mut self, routes: &mut [Route], parts: usize, budget: Budget, search: &Search<'_>) {
        let (region, mut rng) = (self.region, search.rng());
        let mut crossings =
            Crossings::new(region.target.coords_iter(), CROSSING_SQUARE * region.space.spacing());
        let mut old = Vec::new();
        for (number, route) in routes.iter().enumerate() {
            segments(&route.path().points).for_each(|line| crossings.add(line));
            old.extend(route.pieces(number, region.space.machine.drive, &mut rng));
        }
        let mut groups = evenly(&old, parts);
        let parts = groups.len() as f64;
        let polish = |(number, pieces): (usize, &mut Vec<Piece>)| {
            let part = Part {
                region,
                swept: self.swept.clone(),
                near_tool: self.near_tool.as_deref().cloned(),
                crossings: crossings.clone(),
                settings: self.settings,
                parts,
                missed_before: self.swept.missed(),
            };
            // The first part's progress stands for all.
            let search = if number == 0 { search.reseeded(0) } else { search.part(number as u64) };
            part.run(pieces, budget, &search).ln()
        };
        let prices: Vec<_> =
            groups.par_iter_mut().with_max_len(1).enumerate().map(polish).collect();
        self.settings.price = (prices.iter().sum::<f64>() / parts).exp();

        let mut new: Vec<_> = groups.into_iter().flatten().collect();
        self.count(&old, &mut new);
        for pieces in new.chunk_by(|a, b| a.route == b.route) {
            *routes[pieces[0].route].path_mut() = joined(pieces);
        }
    }

    /// Counts the `new` pieces in place of the `old`. Two parts can each leave a nook to the other,
    /// so a piece that leaves more ground far from the tool is put back.
    fn count(&mut self, old: &[Piece], new: &mut [Piece]) {
        let lines = |piece: &Piece| piece.path.swept().collect::<Vec<Line>>();
        let changes: Vec<_> =
            old.iter().zip(&*new).map(|(old, new)| [old, new].map(lines)).collect();
        let Self { swept, near_tool, .. } = self;
        let strays = |[old, new]: &[Vec<Line>; 2]| {
            let Some(near_tool) = near_tool else { return false };
            let far = near_tool.missed();
            near_tool.exchange(old, new);
            let strays = near_tool.missed() > far;
            if strays {
                near_tool.exchange(new, old);
            }
            strays
        };
        let (strayed, ()): (Vec<_>, _) = rayon::join(
            || changes.iter().map(strays).collect(),
            || changes.iter().for_each(|[old, new]| swept.exchange(old, new)),
        );
        for number in (0..old.len()).filter(|&number| strayed[number]) {
            swept.exchange(&changes[number][1], &changes[number][0]);
            new[number] = old[number].clone();
        }
    }
}

/// Up to `parts` runs of `pieces`, with about the same number of corners each.
fn evenly(pieces: &[Piece], parts: usize) -> Vec<Vec<Piece>> {
    let size = |piece: &Piece| piece.path.points.len();
    let (all, mut before) = (pieces.iter().map(size).sum::<usize>(), 0);
    let mut groups = vec![Vec::new(); parts];
    for piece in pieces {
        groups[(before + size(piece) / 2) * parts / all].push(piece.clone());
        before += size(piece);
    }
    groups.retain(|group| !group.is_empty());
    groups
}
