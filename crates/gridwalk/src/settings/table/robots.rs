//! The settings of the robots and their batteries, on either kind of map.

use super::COUNT;
use crate::settings::setting::Step;
use crate::settings::{Kind, Setting, Suits};
use crate::{End, Robot};

const ROW: Setting = Setting {
    heading: "Robots (POS is ROW,COL on cells, X,Y on a ROS map, LON,LAT on a field)",
    ..Setting::BLANK
};
const PLACE: Setting = Setting { kind: Kind::Place, placeholder: "POS", repeats: true, ..ROW };
/// A resumed plan or a machine file may bring the battery.
const A_BATTERY: &[&str] = &["battery", "resume", "machine"];

pub(super) const ROBOTS: &[Setting] = &[
    // It makes the robot, and so comes first.
    Setting {
        name: "start",
        help: "Where a robot starts. Repeat it for each robot",
        default: "where earlier work ends, else the dock, else a spot in the largest region",
        steps: &[
            Step::CellRobot(|_, given| given.cell().map(Robot::at)),
            Step::SiteRobot(|_, given| given.position().map(Robot::at)),
        ],
        ..PLACE
    },
    Setting {
        name: "heading",
        kind: Kind::Number,
        placeholder: "DEG",
        repeats: true,
        suits: Suits::Sites,
        help: "The way a robot faces at its start, counter-clockwise from +x or east. Give it \
               once, or once for each start",
        default: "any",
        steps: &[Step::SiteRobot(|robot, given| Ok(robot.heading(given.number()?)))],
        ..ROW
    },
    Setting {
        name: "dock",
        help: "Where a robot charges and ends. Give it once, or once for each start",
        default: "its dock in an earlier plan, else its start",
        steps: &[
            Step::CellRobot(|robot, given| Ok(robot.dock(given.cell()?))),
            Step::SiteRobot(|robot, given| Ok(robot.dock(given.position()?))),
        ],
        ..PLACE
    },
    Setting {
        name: "end",
        help: "End here, not at the dock. Give it once, or once for each start",
        steps: &[
            Step::CellRobot(|robot, given| Ok(robot.end(End::At(given.cell()?)))),
            Step::SiteRobot(|robot, given| Ok(robot.end(End::At(given.position()?)))),
        ],
        ..PLACE
    },
    Setting {
        name: "open",
        help: "End anywhere",
        excludes: &["end"],
        steps: &[
            Step::CellRobot(|robot, given| given.switch(robot, |robot| robot.end(End::Anywhere))),
            Step::SiteRobot(|robot, given| given.switch(robot, |robot| robot.end(End::Anywhere))),
        ],
        ..ROW
    },
    Setting {
        name: "battery",
        kind: Kind::Budget,
        placeholder: "B",
        help: "The most that a trip from the dock and back may take: a cost on cells, a time such \
               as 45min on a site",
        steps: &[
            Step::Cells(|job, given| Ok(job.battery(given.budget()?))),
            Step::Site(|job, given| Ok(job.battery(given.budget()?))),
        ],
        ..ROW
    },
    Setting {
        name: "battery-left",
        kind: Kind::Budget,
        placeholder: "B",
        repeats: true,
        help: "The budget of a robot's first trip. Give it once, or once for each start",
        default: "a full battery",
        needs: A_BATTERY,
        steps: &[
            Step::CellRobot(|robot, given| Ok(robot.battery_left(given.budget()?))),
            Step::SiteRobot(|robot, given| Ok(robot.battery_left(given.budget()?))),
        ],
        ..ROW
    },
    Setting {
        name: "reserve",
        kind: Kind::Share,
        placeholder: "F",
        suits: Suits::Sites,
        help: "The share of each battery that is held back, on a site",
        default: "0.1",
        steps: &[Step::Site(|job, given| Ok(job.reserve(given.number()?)))],
        ..ROW
    },
    Setting {
        name: "tank",
        kind: Kind::Text,
        placeholder: "AREA",
        suits: Suits::Sites,
        help: "The ground that one load works, such as 14ha or 900m2. The dock refills it",
        steps: &[Step::Site(|job, given| Ok(job.tank(given.square_metres()?)))],
        ..ROW
    },
    Setting {
        name: "trips",
        kind: COUNT,
        placeholder: "N",
        help: "Cover the most that N trips of each robot allow",
        needs: &["battery", "tank", "resume", "machine"],
        steps: &[
            Step::Cells(|job, given| Ok(job.trips(given.count()?))),
            Step::Site(|job, given| Ok(job.trips(given.count()?))),
        ],
        ..ROW
    },
    Setting {
        name: "apart",
        help: "Time the routes so that no two robots touch: they wait, or go another way",
        default: "on for a fleet",
        steps: &[
            Step::Cells(|job, given| Ok(job.apart(given.is_on()))),
            Step::Site(|job, given| Ok(job.apart(given.is_on()))),
        ],
        ..ROW
    },
    Setting {
        name: "untimed",
        help: "Let a fleet's routes cross with no regard to time, for robots that avoid each other \
               themselves",
        excludes: &["apart"],
        steps: &[
            Step::Cells(|job, given| given.switch(job, |job| job.apart(false))),
            Step::Site(|job, given| given.switch(job, |job| job.apart(false))),
        ],
        ..ROW
    },
];
