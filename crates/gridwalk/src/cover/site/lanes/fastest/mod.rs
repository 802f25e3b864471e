//! The fastest pattern: lanes in each room's own direction, and only the parts of laps that pay.

mod directions;
mod lanes;
mod min_cut;
mod rooms;

use std::f64::consts::{FRAC_PI_2, FRAC_PI_4};

use geo::{Coord, Line};

use self::directions::EdgeDirections;
use self::rooms::Rooms;
use crate::Search;
use crate::cover::site::coverage::{DoneLines, Scanlines, scan_heading};
use crate::cover::site::headlands::smoothed_laps;
use crate::cover::site::links::straight::Roadmap;
use crate::cover::site::polish::PolishSettings;
use crate::cover::site::route::{Polyline, StripSize, strips};
use crate::cover::site::space::Region;
use crate::cover::site::tuning::{
    self, Allowances, PolishWork, SCANLINES_TO_MEASURE, SCANLINES_TO_SEARCH,
};
use crate::geometry::{edges, toward};

/// The price of missed ground, in usual prices: at first, and the least and the most that
/// smoothing the laps may make it.
const FIRST_PRICE: f64 = 20.0;
const LEAST_PRICE: f64 = 7.0;
const MOST_PRICE: f64 = 30.0;
/// Polishing will stretch a lane's neighbours over some of the ground that it would sweep, so a
/// lane earns only this share of the price.
const LANE_PRICE_SHARE: f64 = 0.5;
/// Rough laps cost more than their smoothing saves, so it gets this work at any effort.
const LEAST_LAP_WORK: f64 = 0.5;
/// Missed ground is wide enough for a pass where it holds a circle of this share of the reach.
const WIDE: f64 = 0.8;

pub(crate) struct LayoutInput<'a> {
    pub region: &'a Region<'a>,
    pub roadmap: &'a Roadmap<'a>,
    pub done: &'a [DoneLines],
    pub edge_laps: u32,
    /// Of all lanes, in radians.
    pub angle: Option<f64>,
    pub allowances: Allowances,
    /// The work to spend, where 1 is normal.
    pub effort: f64,
}

pub(crate) struct Layout {
    pub strips: Vec<Polyline>,
    /// The main directions of the lanes.
    pub headings: Vec<f64>,
    /// The seconds that a missed square metre was taken to cost.
    pub price: f64,
}

/// The laps and lanes that are worth their time.
pub(crate) fn lay_out(input: &LayoutInput<'_>, search: &Search<'_>) -> Layout {
    let LayoutInput { region, roadmap, done, edge_laps, angle, allowances, effort } = *input;
    let (space, directions) = (region.space, EdgeDirections::new(region));
    let main = directions.common[0];
    let headings = angle.map_or(vec![main, main + FRAC_PI_2], |angle| vec![angle]);
    let ways = directions.common.iter().chain(&headings).flat_map(|&way| [way, way + FRAC_PI_2]);
    let rows = scan_heading(ways.map(|way| Line::new(Coord::zero(), toward(way))), 0.0);
    let mut scanlines = region.scanlines(done, rows, SCANLINES_TO_MEASURE);
    let usual = space.usual_price();
    let mut layout = Layout { strips: Vec::new(), headings, price: FIRST_PRICE * usual };
    if scanlines.missed() <= allowances.audit * region.area
        && only_slivers(&scanlines, space.machine.tool.reach())
    {
        return layout;
    }
    let is_served =
        |strip: &Polyline| roadmap.serves(strip.points[0]) && roadmap.serves(strip.end());
    if edge_laps > 0 {
        let (laps, price) = smooth_laps(input, rows, search);
        layout.price = price.clamp(LEAST_PRICE * usual, MOST_PRICE * usual);
        for strip in
            laps.iter().flat_map(|lap| strips(lap, space.machine.drive, StripSize::of(region)))
        {
            let swept: Vec<_> = strip.swept().collect();
            let gain = -layout.price * scanlines.price(&[], &swept);
            if gain > strip.seconds(space.machine.drive) && is_served(&strip) {
                scanlines.replace(&[], &swept);
                layout.strips.push(strip);
            }
        }
    }
    let laps = (f64::from(edge_laps) + 0.5) * space.spacing();
    let squares = tuning::room_squares(effort);
    let band = space.room() + laps;
    let rooms = Rooms::new(region, &directions, &scanlines, angle, band, squares);
    let lanes = lanes::lanes(region, &rooms, &mut scanlines, LANE_PRICE_SHARE * layout.price);
    layout.strips.extend(lanes.into_iter().filter(is_served));
    layout
}

/// The edge laps alone, each a closed line with its ground on the left.
pub(crate) fn whole_laps(input: &LayoutInput<'_>, search: &Search<'_>) -> Vec<Vec<Coord>> {
    if input.edge_laps == 0 {
        return Vec::new();
    }
    let (laps, _) = smooth_laps(input, scan_heading(edges(&input.region.places), 0.0), search);
    laps.into_iter().map(|lap| lap.points).filter(|lap| input.roadmap.serves(lap[0])).collect()
}

/// The laps, judged on scanlines along `rows`, and the price of missed ground that they found.
fn smooth_laps(input: &LayoutInput<'_>, rows: f64, search: &Search<'_>) -> (Vec<Polyline>, f64) {
    let region = input.region;
    let settings = PolishSettings {
        work: PolishWork::LAPS.times(input.effort.max(LEAST_LAP_WORK)),
        price: FIRST_PRICE * region.space.usual_price(),
        allowance: input.allowances.laps * region.area,
        heat: tuning::LAPS_HEAT,
    };
    // Laps take their shape from the whole edge, whatever part of it is done.
    let rim = region.scanlines(&[], rows, SCANLINES_TO_SEARCH);
    smoothed_laps(region, input.edge_laps, rim, settings, search)
}

/// Whether all that is missed is too thin for a pass of its own, as a finished plan leaves it.
fn only_slivers(scanlines: &Scanlines, reach: f64) -> bool {
    let is_wide = |gap: Line| {
        let middle = (gap.start + gap.end) / 2.0;
        (0..8)
            .all(|way| scanlines.misses(middle + toward(f64::from(way) * FRAC_PI_4) * WIDE * reach))
    };
    !scanlines.gaps().any(is_wide)
}
