//! The settings that choose how a route on a site looks.

use super::COUNT;
use crate::error::Result;
use crate::settings::given::{Along, Given};
use crate::settings::setting::Step;
use crate::settings::{Kind, Setting, Suits};
use crate::{Corners, LapOrder, Pattern, Side};

const ROW: Setting =
    Setting { heading: "The pattern, on a site", suits: Suits::Sites, ..Setting::BLANK };

pub(super) const PATTERN: &[Setting] = &[
    Setting {
        name: "pattern",
        kind: Kind::Choice(&["stripes", "rings", "fastest", "edges"]),
        placeholder: "PATTERN",
        help: "Even lanes side by side, laps inwards to the middle, whatever takes least time, or \
               the laps alone",
        default: "stripes outdoors, fastest on floors",
        steps: &[Step::Site(|job, given| {
            let patterns = [Pattern::Stripes, Pattern::Rings, Pattern::Fastest, Pattern::Edges];
            Ok(job.pattern(given.choice(&patterns)?))
        })],
        ..ROW
    },
    Setting {
        name: "sweep",
        kind: Kind::Share,
        placeholder: "F",
        help: "The share of the ground within reach to sweep, from 0.9 to 1, or such as 95%",
        default: "at least 0.99",
        steps: &[Step::Site(|job, given| Ok(job.sweep(given.number()?)))],
        ..ROW
    },
    Setting {
        name: "edge-laps",
        kind: COUNT,
        placeholder: "N",
        help: "Laps along every edge; more only where the turns do not fit",
        default: "1, or with a turning radius as many as the turns need; 0 in flight",
        steps: &[Step::Site(|job, given| Ok(job.edge_laps(given.count()?)))],
        ..ROW
    },
    Setting {
        name: "corners",
        kind: Kind::Choice(&["square", "round"]),
        placeholder: "HOW",
        help: "Where a lap's corner is too tight to work: lift the tool and turn, so that nothing \
               is left, or round it and leave a crescent",
        default: "square; the fastest pattern swings wide, and a work radius alone rounds them",
        steps: &[Step::Site(|job, given| {
            Ok(job.corners(given.choice(&[Corners::Square, Corners::Round])?))
        })],
        ..ROW
    },
    Setting {
        name: "laps",
        kind: Kind::Choice(&["first", "last"]),
        placeholder: "WHEN",
        help: "When the edge laps are driven, each one whole",
        default: "last, or any time in the fastest pattern",
        steps: &[Step::Site(|job, given| {
            Ok(job.laps(given.choice(&[LapOrder::First, LapOrder::Last])?))
        })],
        ..ROW
    },
    Setting {
        name: "edge-side",
        kind: Kind::Choice(&["left", "right"]),
        placeholder: "SIDE",
        help: "The side of the machine that faces the edge on every lap",
        default: "either",
        steps: &[Step::Site(|job, given| {
            Ok(job.edge_side(given.choice(&[Side::Left, Side::Right])?))
        })],
        ..ROW
    },
    Setting {
        name: "angle",
        kind: Kind::Number,
        placeholder: "DEG",
        repeats: true,
        help: "The direction of the lanes, counter-clockwise from +x or east. Repeat it to cover \
               the ground once at each angle",
        default: "chosen for each area",
        steps: &[Step::Site(|job, all| {
            Ok(job.angles(&all.each().map(Given::number).collect::<Result<Vec<_>>>()?))
        })],
        ..ROW
    },
    Setting {
        name: "along",
        kind: Kind::Line,
        placeholder: "LINE",
        help: "An AB line POS:POS, a curve POS:POS:POS…, the name or #N of one in the map, \
               edge:POS for the side of the ground there, or contour or fall on a terrain. \
               Lanes are whole spacings from it",
        excludes: &["angle"],
        steps: &[Step::Site(|job, given| {
            Ok(match given.along()? {
                Along::Line(points) => job.along_curve(&points),
                Along::Edge(place) => job.along_edge(place),
                Along::Contour => job.along_contour(),
                Along::FallLine => job.along_fall_line(),
            })
        })],
        ..ROW
    },
    Setting {
        name: "vary",
        kind: COUNT,
        placeholder: "N",
        help: "For the Nth mowing, turn the lanes and shift the inner laps, so that no two in a \
               row share their tracks",
        steps: &[Step::Site(|job, given| Ok(job.vary(given.count()?)))],
        ..ROW
    },
    Setting {
        name: "transit-clearance",
        kind: Kind::Number,
        placeholder: "M",
        help: "Transits keep this much further from edges, wherever there is room",
        default: "0",
        steps: &[Step::Site(|job, given| Ok(job.transit_clearance(given.number()?)))],
        ..ROW
    },
];
