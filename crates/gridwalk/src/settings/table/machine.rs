//! The settings that describe a machine on a site.

use crate::ToolShape;
use crate::settings::setting::Step;
use crate::settings::{Kind, Setting, Suits, Task};

const ROW: Setting = Setting {
    heading: "The machine, on a site",
    suits: Suits::Sites,
    kind: Kind::Number,
    placeholder: "M",
    ..Setting::BLANK
};

pub(super) const MACHINE: &[Setting] = &[
    Setting {
        name: "machine",
        kind: Kind::Machine,
        placeholder: "FILE",
        suits: Suits::Any,
        help: "A TOML file of these settings, and any others, by their names. Those given here \
               override it",
        steps: &[Step::Named(&[Task::Cover])],
        ..ROW
    },
    Setting {
        name: "tool-width",
        help: "The width of the tool, in metres. Required on a site, unless a plan is resumed",
        steps: &[Step::Site(|job, given| Ok(job.tool_width(given.number()?)))],
        ..ROW
    },
    Setting {
        name: "robot-radius",
        help: "The radius of the round body",
        default: "half the tool, and in flight at most 0.5",
        steps: &[Step::Site(|job, given| Ok(job.robot_radius(given.number()?)))],
        ..ROW
    },
    Setting {
        name: "footprint",
        kind: Kind::Outline,
        placeholder: "CORNERS",
        help: "The body's corners, in place of a radius: [[x,y],[x,y],…] with x ahead of the \
               point that follows the route, and y to its left",
        excludes: &["robot-radius"],
        steps: &[Step::Site(|job, given| Ok(job.footprint(given.outline()?)))],
        ..ROW
    },
    Setting {
        name: "tool-offset",
        kind: Kind::Place,
        placeholder: "X,Y",
        help: "The tool's centre: metres ahead of that point, and to its left",
        default: "0,0",
        steps: &[Step::Site(|job, given| given.place().map(|[x, y]| job.tool_offset(x, y)))],
        ..ROW
    },
    Setting {
        name: "tool-shape",
        kind: Kind::Choice(&["round", "bar"]),
        placeholder: "SHAPE",
        help: "A disc, or a line across the machine, such as a squeegee, a boom or a plough",
        default: "round",
        steps: &[Step::Site(|job, given| {
            Ok(job.tool_shape(given.choice(&[ToolShape::Round, ToolShape::Bar])?))
        })],
        ..ROW
    },
    Setting {
        name: "clearance",
        help: "A further distance from every edge, for errors of position",
        default: "0.08, more if it steers or is long, and 5 in flight",
        steps: &[Step::Site(|job, given| Ok(job.clearance(given.number()?)))],
        ..ROW
    },
    Setting {
        name: "overhang",
        help: "How far the working tool may reach over forbidden ground, as a side brush may",
        default: "0, and no limit for a camera",
        steps: &[Step::Site(|job, given| Ok(job.overhang(given.number()?)))],
        ..ROW
    },
    Setting {
        name: "dock-radius",
        help: "The station round the map's dock. Only the way in and out enters it",
        default: "the body's radius",
        steps: &[Step::Site(|job, given| Ok(job.dock_radius(given.number()?)))],
        ..ROW
    },
    Setting {
        name: "overlap",
        kind: Kind::Share,
        placeholder: "F",
        help: "The share of the tool held in reserve for steering error",
        default: "0.1",
        steps: &[Step::Site(|job, given| Ok(job.overlap(given.number()?)))],
        ..ROW
    },
    Setting {
        name: "speed",
        placeholder: "M/S",
        help: "The driving speed",
        default: "0.5",
        steps: &[Step::Site(|job, given| Ok(job.speed(given.number()?)))],
        ..ROW
    },
    Setting {
        name: "acceleration",
        placeholder: "M/S²",
        help: "Each stop costs its braking and speeding up. At 0 they take no time",
        default: "0.3, and 2.5 in flight",
        steps: &[Step::Site(|job, given| Ok(job.acceleration(given.number()?)))],
        ..ROW
    },
    Setting {
        name: "turn-time",
        placeholder: "S",
        help: "Seconds for each 90° turned",
        default: "2",
        steps: &[Step::Site(|job, given| Ok(job.turn_time(given.number()?)))],
        ..ROW
    },
    Setting {
        name: "turn-radius",
        help: "The tightest circle that it can drive. At 0 it turns on the spot",
        default: "0",
        steps: &[Step::Site(|job, given| Ok(job.turn_radius(given.number()?)))],
        ..ROW
    },
    Setting {
        name: "work-radius",
        help: "The tightest circle with the tool on, as for a squeegee or a plough",
        default: "the turning radius",
        steps: &[Step::Site(|job, given| Ok(job.work_radius(given.number()?)))],
        ..ROW
    },
    Setting {
        name: "reverse",
        kind: Kind::Switch,
        help: "It may back up, with the tool off",
        excludes: &["altitude"],
        steps: &[Step::Site(|job, given| Ok(job.reverse(given.is_on())))],
        ..ROW
    },
];
