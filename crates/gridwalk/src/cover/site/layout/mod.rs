//! Lays out the strips to drive: laps along the edges, lanes in each room, and patches for the rest.

mod bearings;
mod lanes;
mod laps;
mod min_cut;
mod patches;
mod rooms;

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use geo::{Coord, Line};

use self::bearings::Bearings;
pub(super) use self::patches::Patcher;
use self::rooms::Rooms;
use super::coverage::{FINE, ROUGH, TO_PASS, quiet_heading};
use super::geometry::toward;
use super::path::Path;
use super::polish::{Budget, Terms};
use super::strips::{Grain, strips};
use super::tally::Tally;
use super::tour::Tour;
use crate::Search;

/// The share of the ground that smoothing the laps may leave.
const LAPS_MISS: f64 = 0.005;

pub(super) struct Layout {
    pub strips: Vec<Path>,
    /// The main directions of the lanes.
    pub headings: Vec<f64>,
    /// The seconds that a missed square metre was taken to cost.
    pub price: f64,
}

/// The laps and lanes that are worth their time.
pub(super) fn lay_out(tour: &Tour<'_>, search: &Search<'_>) -> Layout {
    let Tour { job, region, effort, .. } = *tour;
    let (terrain, bearings) = (region.terrain, Bearings::new(region));
    let (angle, main) = (job.angle.map(f64::to_radians), bearings.common[0]);
    let headings = angle.map_or(vec![main, main + FRAC_PI_2], |angle| vec![angle]);
    let ways = bearings.common.iter().chain(&headings).flat_map(|&way| [way, way + FRAC_PI_2]);
    let rows = quiet_heading(ways.map(|way| Line::new(Coord::zero(), toward(way))), 0.0);
    let mut tally = region.tally(tour.done, rows, FINE);
    let usual = terrain.usual_price();
    let mut layout = Layout { strips: Vec::new(), headings, price: 20.0 * usual };
    if tally.missed() <= TO_PASS * region.area && only_slivers(&tally, terrain.reach) {
        return layout;
    }
    let is_served =
        |strip: &Path| tour.roadmap.serves(strip.points[0]) && tour.roadmap.serves(strip.end());
    if job.edge_laps > 0 {
        let terms = Terms {
            effort: Budget { tries: 150.0, rows: 4e6, least_rows: 250.0 }.times(effort.max(0.5)),
            price: layout.price,
            allowance: LAPS_MISS * region.area,
            heat: 0.02,
        };
        // Laps take their shape from the whole edge, whatever part of it is done.
        let rim = region.tally(&[], rows, ROUGH);
        let (laps, price) = laps::laps(region, job.edge_laps, rim, terms, search);
        layout.price = price.clamp(7.0 * usual, 30.0 * usual);
        for strip in laps.iter().flat_map(|lap| strips(lap, terrain.pace, Grain::of(region))) {
            let swept: Vec<_> = strip.swept().collect();
            let gain = -layout.price * tally.price(&[], &swept);
            if gain > terrain.pace.seconds(&strip.points) && is_served(&strip) {
                tally.replace(&[], &swept);
                layout.strips.push(strip);
            }
        }
    }
    let laps = (f64::from(job.edge_laps) + 0.5) * terrain.spacing();
    let squares = (12_000.0 * effort.sqrt()).min(30_000.0);
    let band = terrain.standoff + terrain.margin + laps;
    let rooms = Rooms::new(region, &bearings, &tally, angle, (band, squares));
    // Polishing will stretch the neighbours of a lane over some of the ground that it would sweep.
    let lanes = lanes::lanes(region, &rooms, &mut tally, layout.price / 2.0);
    layout.strips.extend(lanes.into_iter().filter(is_served));
    layout
}

/// Whether all that is missed is too thin for a pass of its own, as a finished plan leaves it.
fn only_slivers(tally: &Tally, reach: f64) -> bool {
    let is_wide = |gap: Line| {
        let middle = (gap.start + gap.end) / 2.0;
        (0..8).all(|way| tally.misses(middle + toward(f64::from(way) * FRAC_PI_4) * 0.8 * reach))
    };
    !tally.gaps().any(is_wide)
}
