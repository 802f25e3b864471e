//! The settings of the outputs.

use crate::settings::setting::Step;
use crate::settings::{Kind, Setting, Suits, Task};
use crate::write::Report;

const ROW: Setting = Setting { heading: "Output", suits: Suits::Sites, ..Setting::BLANK };
const MISSION: Setting = Setting { heading: "Missions", suits: Suits::Missions, ..ROW };
const PULSE: Setting = Setting {
    kind: Kind::Count(u16::MAX as u64),
    placeholder: "US",
    needs: &["tool-servo"],
    ..MISSION
};

pub(super) const OUTPUT: &[Setting] = &[
    Setting {
        name: "datum",
        kind: Kind::Place,
        placeholder: "LON,LAT",
        help: "Where x = y = 0 lies, with y to true north. A field then gives Nav2 paths, and a \
               map in metres gives missions",
        steps: &[Step::Report(|report, given| Ok(report.datum(given.position()?)))],
        ..ROW
    },
    Setting {
        name: "tool-relay",
        kind: Kind::Count(u8::MAX as u64),
        placeholder: "N",
        help: "In a mission, switch this relay with the tool",
        default: "the tool is not switched",
        steps: &[
            Step::Report(|report, given| Ok(report.tool_relay(given.count()?))),
            // These tasks take it only to answer that they write no mission.
            Step::Named(&[Task::Visit, Task::Block]),
        ],
        ..MISSION
    },
    Setting {
        name: "tool-servo",
        kind: Kind::Count(u8::MAX as u64),
        placeholder: "N",
        help: "In a mission, switch the tool with this servo output",
        steps: &[Step::Report(|report, given| Ok(report.tool_servo(given.count()?)))],
        ..MISSION
    },
    Setting {
        name: "servo-off",
        help: "The servo's pulse with the tool off, in microseconds",
        default: "1000",
        steps: &[Step::Report(|report, given| Ok(report.servo_off(given.count()?)))],
        ..PULSE
    },
    Setting {
        name: "servo-on",
        help: "The servo's pulse with the tool on, in microseconds",
        default: "2000",
        steps: &[Step::Report(|report, given| Ok(report.servo_on(given.count()?)))],
        ..PULSE
    },
    Setting {
        name: "mission-speed",
        help: "The mission sets the plan's speed",
        default: "it always does",
        steps: &[Step::Named(&[Task::Cover, Task::Check])],
        ..MISSION
    },
    Setting {
        name: "mission-hold",
        kind: Kind::Count(u16::MAX as u64),
        placeholder: "S",
        help: "Stop for S whole seconds at each corner of over 30°. The plan counts them",
        default: "0",
        steps: &[
            Step::Site(|job, given| Ok(job.hold(given.count()?))),
            Step::Report(|report, given| Ok(report.mission_hold(given.count()?))),
        ],
        ..MISSION
    },
    Setting {
        name: "mission-items",
        kind: Kind::Count(u16::MAX as u64),
        placeholder: "N",
        help: "The items that the autopilot holds. A rover's longer mission comes in parts",
        default: "650",
        steps: &[Step::Report(|report, given| Ok(report.mission_items(given.count()?)))],
        ..MISSION
    },
    Setting {
        name: "mission-fence",
        help: "The mission carries the outline and the obstacles as its fence",
        steps: &[Step::Report(|report, given| given.switch(report, Report::mission_fence))],
        ..MISSION
    },
    Setting {
        name: "altitude",
        kind: Kind::Number,
        placeholder: "M",
        suits: Suits::Sites,
        help: "It flies, this high above home, or above a terrain. It may leave the map's \
               ground, and missions are a copter's",
        steps: &[
            // A survey needs no lap. The row for `edge-laps` comes later, and overrides this.
            Step::Site(|job, given| {
                Ok(if given.context.resumes { job } else { job.edge_laps(0) }
                    .altitude(given.number()?))
            }),
            Step::Report(|report, given| Ok(report.altitude(given.number()?))),
        ],
        ..MISSION
    },
    Setting {
        name: "camera",
        kind: Kind::Place,
        placeholder: "H,V",
        suits: Suits::Sites,
        help: "A survey's field of view in degrees, across and along. It sets the tool's width, \
               the spacing of the photos, and an overlap of 0.7",
        needs: &["altitude"],
        excludes: &["tool-width", "photo-every"],
        steps: &[Step::Site(|job, given| given.place().map(|[h, v]| job.field_of_view(h, v)))],
        ..MISSION
    },
    Setting {
        name: "front-overlap",
        kind: Kind::Share,
        placeholder: "F",
        suits: Suits::Sites,
        help: "The share of each photo that the next one has too",
        default: "0.75",
        needs: &["camera"],
        steps: &[Step::Site(|job, given| Ok(job.front_overlap(given.number()?)))],
        ..MISSION
    },
    Setting {
        name: "photo-every",
        kind: Kind::Number,
        placeholder: "M",
        help: "Take a photo every M metres while the tool is on. A flight is then a survey",
        steps: &[
            Step::Site(|job, _| Ok(job.camera(true))),
            Step::Report(|report, given| Ok(report.photo_every(given.number()?))),
        ],
        ..MISSION
    },
];
