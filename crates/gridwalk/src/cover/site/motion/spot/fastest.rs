//! One route over all of a region: laid out, ordered and polished in turns, then audited.

use std::f64::consts::FRAC_PI_2;

use geo::Line;

use crate::Search;
use crate::cover::routing::order::order;
use crate::cover::site::coverage::{Coverage, DoneLines, scan_heading};
use crate::cover::site::lanes::fastest::{Layout, LayoutInput};
use crate::cover::site::links::straight::{Roadmap, Transits};
use crate::cover::site::messages::no_way;
use crate::cover::site::polish::{Polish, PolishSettings, Route};
use crate::cover::site::route::{Polyline, StretchKind, StripSize, cut_beside, strips};
use crate::cover::site::space::{FreeSpace, Region, Terminal};
use crate::cover::site::touch_up::StraightPatcher;
use crate::cover::site::tuning::{
    self, Allowances, PolishWork, SCANLINES_TO_MEASURE, SCANLINES_TO_SEARCH, STRIPS,
};
use crate::error::Result;
use crate::geometry::Vector;

/// The share of the time after which the audit begins, and of a round after which its ordering ends.
const AUDITED: f64 = 0.97;
const ORDERED: f64 = 0.3;
/// Each recount turns the scanlines by a quarter and this many radians, so that none repeats.
const RECOUNT_TURN: f64 = 0.01;
/// However much the last polishing hid, the next keeps this share of its allowance.
const LEAST_ALLOWANCE: f64 = 0.8;
/// The ordered strips that there have to be for each new one, for the search to start from their
/// order.
const ORDERED_TO_NEW: usize = 20;
/// The share of the work that goes into fitting the audit's patches in.
const AUDIT_WORK: f64 = 0.25;
/// Of a round's work: ordering again gets this share, and the first polishing, much of which is
/// undone, the second. A single round has more to do.
const REORDERING_WORK: f64 = 0.5;
const FIRST_POLISH: f64 = 0.5;
const ONLY_POLISH: f64 = 2.4;

/// Work stays if the ground that it alone sweeps is worth this many times its time. Polishing draws
/// its neighbours over most of the rest.
const FIRST_WORTH: f64 = 2.5;
/// The same between two rounds.
const WORTH: f64 = 5.0;
/// The same before the last round.
const LAST_WORTH: f64 = 3.0;
/// In usual prices: the least that ground is taken to be worth for that. Otherwise a route with
/// allowance to spare would give up whole lanes.
const LEAST_PRICE: f64 = 22.0;
/// In U-turns: what that ground has to be worth for a link to stay.
const LINK_WORTH: f64 = 1.5;

/// Leaving a lap costs up to this share of a U-turn. It costs nothing on ground that is up to
/// `CLUTTERED` lanes across, and all of it from `OPEN` on.
const BROKEN_LAP: f64 = 0.7;
const CLUTTERED: f64 = 10.0;
const OPEN: f64 = 13.0;

#[derive(Clone, Copy)]
pub(crate) struct FastestRoute<'a> {
    pub region: &'a Region<'a>,
    /// The part of the region that a check will surely count, where that is clearly less.
    pub sure: Option<&'a Region<'a>>,
    pub roadmap: &'a Roadmap<'a>,
    pub done: &'a [DoneLines],
    pub terminals: &'a [Terminal],
    /// The terminals at which it starts and ends.
    pub ends: (usize, Option<usize>),
    /// Along each edge, among the strips.
    pub edge_laps: u32,
    pub allowances: Allowances,
    /// The work to spend, where 1 is normal.
    pub effort: f64,
}

/// The ground that routes miss, and what it is worth.
pub(crate) struct MissedGround {
    pub coverage: Coverage,
    /// In seconds a square metre.
    pub price: f64,
    /// The square metres that polishing may leave.
    allowance: f64,
}

/// A route before its audit.
struct Draft {
    path: Polyline,
    missed: MissedGround,
    /// The main directions of the lanes.
    headings: Vec<f64>,
}

impl<'a> FastestRoute<'a> {
    pub fn plan(&self, layout: Layout, search: &Search<'_>) -> Result<(Polyline, MissedGround)> {
        self.audit(self.draft(layout, search)?, search)
    }

    /// Orders and polishes the layout.
    fn draft(&self, layout: Layout, search: &Search<'_>) -> Result<Draft> {
        let Self { region, done, allowances, effort, .. } = *self;
        let Layout { mut strips, headings, price } = layout;
        STRIPS.admit(strips.len() as u64)?;
        let swept: Vec<_> = strips.iter().flat_map(Polyline::swept).collect();
        let coverage = region.coverage(done, &swept);
        let mut missed =
            MissedGround { coverage, price, allowance: allowances.polish * region.area };
        let patches = |region, missed: &mut MissedGround, share: f64| {
            StraightPatcher { region, coverage: &mut missed.coverage, headings: &headings }
                .fill(share)
        };
        // Polishing stretches the strips over about as much ground again as it may miss, so the
        // first patches can leave that. With no strip, there is nothing to stretch.
        let loose = if strips.is_empty() { allowances.audit } else { 2.0 * allowances.polish };
        strips.extend(patches(region, &mut missed, loose));
        let drive = region.space.machine.drive;
        strips.retain(|strip| {
            let least = FIRST_WORTH * strip.seconds(drive);
            !missed.gives_up(&Vec::from_iter(strip.swept()), least, region.space)
        });
        let ends = [Some(self.ends.0), self.ends.1].into_iter().flatten();
        let strips =
            ends.fold(strips, |strips, end| cut_beside(strips, self.terminals[end].exit, region));

        let rounds = tuning::rounds(effort);
        let effort = effort / f64::from(rounds);
        let share = |round: u32| AUDITED * f64::from(round) / f64::from(rounds);
        let stage =
            |round: u32| search.reseeded(round.into()).stage(share(round), share(round + 1));
        let mut path = self.join(&strips, 0, effort, &stage(0).stage(0.0, ORDERED))?;
        for round in 0..rounds {
            if round > 0 && stage(round).is_over() {
                break;
            }
            if round > 0 {
                let patches = patches(region, &mut missed, allowances.audit);
                self.revise_allowance(&path, &patches, &mut missed, round);
                let worth = if round + 1 < rounds { WORTH } else { LAST_WORTH };
                give_up_stretches(&mut path, &mut missed, region.space, worth);
                let (effort, stage) = (REORDERING_WORK * effort, stage(round).stage(0.0, ORDERED));
                path = self.rejoin(&path, patches, effort, &stage)?;
            }
            let work = match (round, rounds) {
                (_, 1) => ONLY_POLISH * effort,
                (0, _) => FIRST_POLISH * effort,
                _ => effort,
            };
            let trips = [(path, f64::INFINITY)];
            path =
                self.polish(trips, &mut missed, work, &stage(round).stage(ORDERED, 1.0)).remove(0);
        }
        Ok(Draft { path, missed, headings })
    }

    /// Measures the missed ground afresh, and patches it if it is too much.
    fn audit(&self, draft: Draft, search: &Search<'_>) -> Result<(Polyline, MissedGround)> {
        let Draft { mut path, mut missed, headings } = draft;
        let rounds = tuning::rounds(self.effort);
        let effort = self.effort / f64::from(rounds);
        for region in [self.sure, Some(self.region)].into_iter().flatten() {
            self.recount(region, &path, &[], &mut missed, rounds, SCANLINES_TO_MEASURE);
            let patches =
                StraightPatcher { region, coverage: &mut missed.coverage, headings: &headings }
                    .fill(self.allowances.audit);
            if !patches.is_empty() {
                path =
                    self.rejoin(&path, patches, AUDIT_WORK * effort, &search.stage(AUDITED, 1.0))?;
            }
        }
        Ok((path, missed))
    }

    pub fn layout_input(&self, angle: Option<f64>) -> LayoutInput<'a> {
        let Self { region, roadmap, done, edge_laps, allowances, effort, .. } = *self;
        LayoutInput { region, roadmap, done, edge_laps, angle, allowances, effort }
    }

    /// Polishing learns to miss ground between the scanlines, where it is not counted. A recount
    /// shows how much, and the next polishing may miss that much less.
    fn revise_allowance(
        &self,
        path: &Polyline,
        patches: &[Polyline],
        missed: &mut MissedGround,
        round: u32,
    ) {
        let Allowances { polish, polish_bonus, .. } = self.allowances;
        let counted = missed.coverage.swept.missed();
        self.recount(self.region, path, patches, missed, round, SCANLINES_TO_SEARCH);
        let hidden = (missed.coverage.swept.missed() - counted) / self.region.area;
        let share = (polish + polish_bonus - hidden).clamp(LEAST_ALLOWANCE * polish, polish);
        missed.allowance = share * self.region.area;
    }

    /// Counts the sweeping on fresh scanlines.
    fn recount(
        &self,
        region: &Region<'_>,
        path: &Polyline,
        patches: &[Polyline],
        missed: &mut MissedGround,
        round: u32,
        rows_a_lane: f64,
    ) {
        let swept = || path.swept().chain(patches.iter().flat_map(Polyline::swept));
        let heading = scan_heading(swept(), f64::from(round) * (FRAC_PI_2 + RECOUNT_TURN));
        missed.coverage.swept = region.scanlines(self.done, heading, rows_a_lane);
        missed.coverage.swept.sweep(swept());
    }

    /// A new order for the strips of a route and for further `patches`.
    pub fn rejoin(
        &self,
        path: &Polyline,
        patches: Vec<Polyline>,
        effort: f64,
        search: &Search<'_>,
    ) -> Result<Polyline> {
        let mut strips = strips(path, self.region.space.machine.drive, StripSize::of(self.region));
        let ordered = strips.len();
        strips.extend(patches);
        self.join(&strips, ordered, effort, search)
    }

    /// Orders the strips and joins them by transits. The first `ordered` are in a good order
    /// already.
    fn join(
        &self,
        strips: &[Polyline],
        ordered: usize,
        effort: f64,
        search: &Search<'_>,
    ) -> Result<Polyline> {
        let transits = Transits::new(self.roadmap, strips, self.terminals).tidy(self.broken_lap());
        let (start, end) = self.ends;
        let ends = (transits.terminal(start), end.map(|end| transits.terminal(end)));
        let as_given = || (0..strips.len() as u32).map(|task| 2 * task).collect();
        let first = (ORDERED_TO_NEW * (strips.len() - ordered) < ordered).then(as_given);
        let steps = tuning::ordering_steps(strips.len()) * effort;
        let trip = order(&transits, ends, first, steps as u64, search);
        transits.drive(start, &trip, end).ok_or_else(no_way)
    }

    /// What it costs to leave a lap or to take it up again. In clutter the laps are the best ways
    /// between the lanes; on open ground, or where several were asked for, they are wanted whole.
    fn broken_lap(&self) -> f64 {
        let Region { space, area, perimeter, .. } = *self.region;
        let lanes_across = 2.0 * area / perimeter.max(f64::MIN_POSITIVE) / space.spacing();
        let openness = match self.edge_laps {
            0 | 1 => ((lanes_across - CLUTTERED) / (OPEN - CLUTTERED)).clamp(0.0, 1.0),
            _ => 1.0,
        };
        BROKEN_LAP * openness * space.machine.u_turn()
    }

    /// Switches the tool on over the short transits of trips, and polishes each within its budget.
    pub fn polish(
        &self,
        trips: impl IntoIterator<Item = (Polyline, f64)>,
        missed: &mut MissedGround,
        effort: f64,
        search: &Search<'_>,
    ) -> Vec<Polyline> {
        let (space, mut links) = (self.region.space, Vec::new());
        let mut trips: Vec<_> = trips.into_iter().collect();
        for (Polyline { points, kinds }, _) in &mut trips {
            for (at, kind) in
                kinds.iter_mut().enumerate().filter(|(_, kind)| **kind == StretchKind::Transit)
            {
                let line = Line::new(points[at], points[at + 1]);
                *kind = StretchKind::between(space, line);
                links.extend(kind.sweeps().then_some(line));
            }
        }
        missed.coverage.sweep(&links);
        let settings = PolishSettings {
            work: PolishWork::ROUTE.times(effort),
            price: missed.price,
            allowance: missed.allowance,
            heat: tuning::ROUTE_HEAT,
        };
        let Coverage { swept, near_tool } = &mut missed.coverage;
        let polish = Polish { region: self.region, swept, near_tool: Some(near_tool), settings };
        let trips = trips.into_iter().map(|(path, budget)| Route::Trip(path, budget));
        let (paths, price) = polish.run(trips.collect(), search);
        missed.price = price;
        paths
    }
}

impl MissedGround {
    /// Takes passes off the count, if what they alone sweep is worth less than `seconds` and stays
    /// near the tool. Tells whether it did.
    fn gives_up(&mut self, passes: &[Line], seconds: f64, space: &FreeSpace) -> bool {
        let (coverage, price) =
            (&mut self.coverage, self.price.max(LEAST_PRICE * space.usual_price()));
        let goes = price * coverage.swept.price(passes, &[]) < seconds
            && coverage.near_tool.price(passes, &[]) <= 0.0;
        if goes {
            coverage.replace(passes, &[]);
        }
        goes
    }
}

/// Makes transits of the stretches that sweep too little, so that the next ordering may do without
/// them. Laps and lanes have to earn `worth` times their time.
fn give_up_stretches(
    path: &mut Polyline,
    missed: &mut MissedGround,
    space: &FreeSpace,
    worth: f64,
) {
    let machine = &space.machine;
    for links in [true, false] {
        for (at, kind) in path.kinds.iter_mut().enumerate() {
            let line = Line::new(path.points[at], path.points[at + 1]);
            let least = match links {
                true => LINK_WORTH * machine.u_turn(),
                false => worth * machine.drive.driving(line.delta().norm()),
            };
            if kind.sweeps()
                && links == (*kind == StretchKind::Link)
                && missed.gives_up(&[line], least, space)
            {
                *kind = StretchKind::Transit;
            }
        }
    }
}
