//! A robot as the caller describes it, and the defaults that complete it.

use crate::error::Result;
use crate::plan::{End, PlacedRobot};

/// Where one robot starts, charges and ends. `P` is a [`Cell`](crate::Cell) or a
/// [`Position`](crate::Position).
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Robot<P> {
    start: Option<P>,
    pub(super) dock: Option<P>,
    end: Option<End<P>>,
    battery_left: Option<f64>,
    pub(super) heading: Option<f64>,
}

#[cfg(feature = "read")]
impl<P: Copy> Robot<P> {
    /// Its start, its dock and its end, as far as they are given.
    pub(super) fn places(&self) -> impl Iterator<Item = P> {
        let end = if let Some(End::At(end)) = self.end { Some(end) } else { None };
        [self.start, self.dock, end].into_iter().flatten()
    }
}

impl<P> Default for Robot<P> {
    /// A robot that stands where earlier work left it, else at its dock, else where the job chooses.
    fn default() -> Self {
        Self { start: None, dock: None, end: None, battery_left: None, heading: None }
    }
}

impl<P> Robot<P> {
    /// A robot that starts here.
    pub fn at(start: P) -> Self {
        Self { start: Some(start), ..Self::default() }
    }

    /// Where it charges and ends. The default is its dock in an earlier plan, else its start.
    #[must_use]
    pub fn dock(self, dock: P) -> Self {
        Self { dock: Some(dock), ..self }
    }

    /// Where its last trip ends. The default is its end in a resumed plan, else [`End::Dock`].
    #[must_use]
    pub fn end(self, end: End<P>) -> Self {
        Self { end: Some(end), ..self }
    }

    /// The budget of its first trip: a cost on cells, seconds on a site. The default is a full battery.
    #[must_use]
    pub fn battery_left(self, budget: f64) -> Self {
        Self { battery_left: Some(budget), ..self }
    }
}

impl Robot<crate::Position> {
    /// The way it faces at its start, counter-clockwise from +x or east. By default it may face
    /// any way.
    #[must_use]
    pub fn heading(self, degrees: f64) -> Self {
        Self { heading: Some(degrees), ..self }
    }
}

/// What earlier work hands on to the robot of the same number.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Handover<P> {
    pub stands: P,
    /// A plan knows it; a track does not.
    pub dock: Option<P>,
    /// Only a resumed plan hands it on.
    pub end: Option<End<P>>,
    /// In degrees, where a machine that steers was stopped on its way.
    pub heading: Option<f64>,
}

/// The job's robots. A single one with no start stands for every robot of the earlier work.
pub(crate) fn roster<P: Copy>(robots: &[Robot<P>], handovers: &[Handover<P>]) -> Vec<Robot<P>> {
    match robots {
        [] => vec![Robot::default(); handovers.len().max(1)],
        [robot] if robot.start.is_none() => vec![*robot; handovers.len().max(1)],
        _ => robots.to_vec(),
    }
}

/// Completes `robots` from the handovers and the default start.
pub(crate) fn place_robots<P: Copy>(
    robots: &[Robot<P>],
    handovers: &[Handover<P>],
    default_start: impl Fn() -> Result<P>,
) -> Result<Vec<PlacedRobot<P>>> {
    let placed = |(number, robot): (usize, Robot<P>)| {
        let handover = handovers.get(number);
        let known = robot.start.or(handover.map(|handover| handover.stands)).or(robot.dock);
        let start = known.map_or_else(&default_start, Ok)?;
        let dock = robot.dock.or(handover.and_then(|handover| handover.dock)).unwrap_or(start);
        Ok(PlacedRobot {
            start,
            dock,
            end: robot.end.or(handover.and_then(|handover| handover.end)).unwrap_or(End::Dock),
            battery_left: robot.battery_left,
            heading: robot
                .heading
                .or(handover.filter(|_| robot.start.is_none()).and_then(|it| it.heading)),
        })
    };
    roster(robots, handovers).into_iter().enumerate().map(placed).collect()
}

/// Work that is done already.
#[derive(Clone, Debug)]
pub(crate) enum Earlier {
    Plan(Box<crate::Plan>),
    Track(crate::Track),
}
