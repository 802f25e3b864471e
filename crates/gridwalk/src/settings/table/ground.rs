//! The settings that say how a map is read, and which of its ground is work.

use crate::settings::setting::Step;
use crate::settings::shown;
use crate::settings::{Kind, Setting, Suits, Task};
use crate::{CellCover, ReadOptions, SiteCover, Visit};

const READ: Setting = Setting { heading: "Reading the map", suits: Suits::Sites, ..Setting::BLANK };

pub(super) const READING: &[Setting] = &[
    Setting {
        name: "crs",
        kind: Kind::Crs,
        placeholder: "EPSG:N",
        help: "The map's coordinate system, in place of any that it names. Positions stay LON,LAT",
        steps: &[Step::Read(|options, given| Ok(options.crs(given.count()?)))],
        ..READ
    },
    Setting {
        name: "resolution",
        kind: Kind::Number,
        placeholder: "M",
        help: "Metres in a pixel. A bare image is then a site, with its origin at the bottom left",
        steps: &[Step::Read(|options, given| Ok(options.resolution(given.number()?)))],
        ..READ
    },
    Setting {
        name: "min-wall",
        kind: Kind::Number,
        placeholder: "M",
        help: "On such an image, dark marks thinner than this are floor",
        default: "0",
        steps: &[Step::Read(|options, given| Ok(options.min_wall(given.number()?)))],
        ..READ
    },
    Setting {
        name: "unknown",
        kind: Kind::Choice(&["free", "forbidden"]),
        placeholder: "GROUND",
        suits: Suits::Ros,
        help: "What the unexplored ground of a ROS map is",
        default: "forbidden",
        steps: &[Step::Read(|options, given| {
            Ok(ReadOptions { unknown_free: given.choice(&[true, false])?, ..options })
        })],
        ..READ
    },
    Setting {
        name: "ignore-yaw",
        suits: Suits::Ros,
        help: "Take the yaw of a ROS map's origin as 0, as Nav2's costmaps do",
        steps: &[Step::Read(|options, given| {
            Ok(ReadOptions { ignore_yaw: given.is_on(), ..options })
        })],
        ..READ
    },
];

const ROW: Setting = Setting { heading: "Ground", repeats: true, ..Setting::BLANK };
const REPORTED: Step = Step::Named(&[Task::Report]);
const AREA: Setting = Setting { kind: Kind::Area, placeholder: "AREA", ..ROW };

pub(super) const GROUND: &[Setting] = &[
    Setting {
        name: "keepout",
        help: "Forbid this ground: a rectangle POS:POS, a mask, or a GeoJSON or KML file. Repeats",
        steps: &[
            Step::Cells(|job, all| all.fold(job, |job, one| Ok(job.keepout(&one.cells()?)))),
            Step::Visit(|job, all| all.fold(job, |job, one| Ok(job.keepout(&one.cells()?)))),
            Step::Site(|job, all| all.fold(job, |job, one| Ok(job.keepout(&one.area()?)))),
            REPORTED,
        ],
        ..AREA
    },
    Setting {
        name: "zone",
        help: "Work only here, and cross the rest. Repeats",
        steps: &[
            Step::Cells(|job, all| all.fold(job, |job, one| Ok(job.zone(&one.cells()?)))),
            Step::Visit(|job, all| all.fold(job, |job, one| Ok(job.zone(&one.cells()?)))),
            Step::Site(|job, all| all.fold(job, |job, one| Ok(job.zone(&one.area()?)))),
            Step::Show(shown::zones),
            REPORTED,
        ],
        ..AREA
    },
    // After the zones, whose names it may give.
    Setting {
        name: "area",
        kind: Kind::Text,
        placeholder: "WHICH",
        suits: Suits::Sites,
        help: "Work only this area of the map: a name, KEY=VALUE, #N as `show` counts, or a \
               position inside. Repeat it to work several, each one whole and in this order",
        default: "all",
        steps: &[
            Step::Site(|job, all| all.fold(job, |job, one| Ok(job.area(one.text()?)))),
            Step::Show(shown::areas),
            REPORTED,
        ],
        ..ROW
    },
    Setting {
        name: "rooms",
        repeats: false,
        suits: Suits::Sites,
        help: "Take the floor room by room, after the areas that are chosen. A map that names no rooms has them found",
        steps: &[
            Step::Site(|job, given| Ok(job.rooms(given.is_on()))),
            Step::Show(shown::rooms),
            REPORTED,
        ],
        ..ROW
    },
    Setting {
        name: "terrain",
        kind: Kind::Terrain,
        placeholder: "FILE",
        repeats: false,
        suits: Suits::Sites,
        help: "The heights of the ground: a GeoTIFF or an Esri ASCII grid that covers the site",
        steps: &[Step::Site(|job, given| Ok(job.terrain(given.source()?)))],
        ..ROW
    },
    Setting {
        name: "max-slope",
        kind: Kind::Number,
        placeholder: "DEG",
        repeats: false,
        suits: Suits::Sites,
        help: "Forbid steeper ground",
        needs: &["terrain", "resume", "machine"],
        steps: &[Step::Site(|job, given| Ok(job.max_slope(given.number()?)))],
        ..ROW
    },
    Setting {
        name: "done",
        kind: Kind::Work,
        placeholder: "FILE",
        help: "Plan only what this plan, or this driven .csv or .gpx track, has left. Repeats",
        steps: &[
            Step::Cells(|job, all| all.earlier(job, CellCover::done, CellCover::driven)),
            Step::Visit(|job, all| all.earlier(job, Visit::done, Visit::driven)),
            Step::Site(|job, all| all.earlier(job, SiteCover::done, SiteCover::driven)),
        ],
        ..ROW
    },
    Setting {
        name: "resume",
        kind: Kind::Plan,
        placeholder: "PLAN",
        repeats: false,
        help: "Plan what this plan has left, with all its settings but the trips and the battery \
               left. Settings given here override them, and keep-outs add to its own",
        steps: &[Step::Named(&[Task::Cover])],
        ..ROW
    },
];
