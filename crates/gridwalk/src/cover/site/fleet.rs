//! Places the robots of a job, and groups them by the region that they start in.

use geo::{Intersects, MultiPolygon};

use super::docking::Docking;
use super::links::straight::{Roadmap, Transits};
use super::messages::warn_of_unused_dock;
use super::resume::in_metres;
use super::space::{FreeSpace, Terminal, TerminalFinder};
use crate::cover::robot::{Handover, Robot, place_robots};
use crate::cover::routing::{APART, Costs};
use crate::error::{Error, Result};
use crate::plan::{PlacedRobot, SiteJob, Station};
use crate::site::Frame;
use crate::warning::Warnings;
use crate::{End, Position, Site};

/// Completes `robots` from the earlier work, the map's dock and the `default_start`.
pub(crate) fn place(
    site: &Site,
    station: Option<&Station>,
    finder: &TerminalFinder<'_>,
    robots: &[Robot<Position>],
    handovers: &[Handover<Position>],
    default_start: impl Fn() -> geo::Coord,
    warnings: &mut Warnings,
) -> Result<Vec<PlacedRobot<Position>>> {
    let frame = site.frame;
    let usable_dock = site.dock.map(|dock| match finder.terminal(frame.to_metres(dock), "start") {
        Ok(_) => dock,
        Err(_) if station.is_some() => dock,
        Err(_) => frame.to_position(finder.nearest_good(frame.to_metres(dock))),
    });
    let chosen = || Ok(usable_dock.unwrap_or_else(|| frame.to_position(default_start())));
    // A track knows no dock, and the place where it stopped is none.
    let docked =
        |handover: &Handover<_>| Handover { dock: handover.dock.or(usable_dock), ..*handover };
    let is_free = handovers.is_empty() && robots.iter().all(|robot| robot.dock.is_none());
    let mut robots =
        place_robots(robots, &handovers.iter().map(docked).collect::<Vec<_>>(), chosen)?;
    // A lone robot goes home to the map's dock, unless that lies in another region.
    if let ([robot], Some(dock), true) = (&mut robots[..], usable_dock, is_free) {
        let region = |at| Some(finder.terminal(frame.to_metres(at), "start").ok()?.component);
        let outside = station.map_or(dock, |it| frame.to_position(finder.nearest_good(it.mouth())));
        if region(robot.start).is_some_and(|own| region(outside).is_none_or(|other| other == own)) {
            robot.dock = dock;
        }
    }
    if let Some((dock, start)) = site.dock.zip(usable_dock).filter(|(dock, start)| dock != start)
        && robots.iter().any(|robot| robot.dock == start)
    {
        warn_of_unused_dock(dock, start, warnings);
    }
    Ok(robots)
}

/// The robots whose starts lie in one region.
pub(crate) struct RegionFleet {
    pub component: usize,
    /// Their places are numbers of `terminals`.
    pub robots: Vec<PlacedRobot<usize>>,
    /// The number of each robot in the job.
    pub numbers: Vec<usize>,
    pub terminals: Vec<Terminal>,
    /// The setting that first named each terminal.
    settings: Vec<&'static str>,
}

impl RegionFleet {
    /// One for each region that holds a start.
    pub fn all(
        job: &SiteJob,
        frame: Frame,
        finder: &TerminalFinder<'_>,
        docking: Option<&Docking>,
    ) -> Result<Vec<Self>> {
        let mut fleets: Vec<Self> = Vec::new();
        for (number, robot) in job.robots.iter().enumerate() {
            let find = |position, setting| -> Result<_> {
                let facing = docking.filter(|it| it.gate() == position).map(|it| it.facing);
                Ok(Terminal {
                    facing,
                    ..finder.terminal(in_metres(frame, position, setting)?, setting)?
                })
            };
            let start = find(robot.start, "start")?;
            let known = fleets.iter().position(|fleet| fleet.component == start.component);
            let known = known.unwrap_or_else(|| {
                fleets.push(Self::empty(start.component));
                fleets.len() - 1
            });
            let fleet = &mut fleets[known];
            let start = fleet.number(start, "start");
            // A dock that no trip needs may be anywhere, as after the map has changed.
            let docks = job.has_budget() || robot.end == End::Dock;
            let dock = if docks { fleet.number(find(robot.dock, "dock")?, "dock") } else { start };
            let end = match robot.end {
                End::Dock => End::Dock,
                End::Anywhere => End::Anywhere,
                End::At(end) => End::At(fleet.number(find(end, "end")?, "end")),
            };
            fleet.robots.push(PlacedRobot {
                start,
                dock,
                end,
                battery_left: robot.battery_left,
                heading: robot.heading,
            });
            fleet.numbers.push(number);
        }
        Ok(fleets)
    }

    fn empty(component: usize) -> Self {
        let (robots, numbers, terminals, settings) = Default::default();
        Self { component, robots, numbers, terminals, settings }
    }

    fn number(&mut self, terminal: Terminal, setting: &'static str) -> usize {
        self.terminals.iter().position(|other| other.at == terminal.at).unwrap_or_else(|| {
            self.terminals.push(terminal);
            self.settings.push(setting);
            self.terminals.len() - 1
        })
    }

    /// A roadmap that joins every terminal to the region. Passages with less than the margin to
    /// spare are used only where a terminal lies beyond one.
    pub fn roadmap<'a>(
        &self,
        space: &'a FreeSpace,
        finder: &TerminalFinder<'_>,
        frame: Frame,
    ) -> Result<Roadmap<'a>> {
        let region = MultiPolygon::from(space.components.0[self.component].clone());
        let inside = region.0[0].exterior().0[0];
        let goal = Terminal { component: self.component, ..Terminal::in_the_open(inside) };
        let terminals = [&self.terminals[..], &[goal]].concat();
        let cut_off = |roadmap: &Roadmap<'_>| {
            let transits = Transits::new(roadmap, &[], &terminals);
            let goal = transits.terminal(self.terminals.len());
            (0..self.terminals.len())
                .find(|&terminal| transits.transit(transits.terminal(terminal), goal) == APART)
        };
        let roomy = Roadmap::new(space, &region, space.tolerance());
        if cut_off(&roomy).is_none() {
            return Ok(roomy);
        }
        let mut ground = space.tight_places();
        ground.0.retain(|part| part.intersects(&inside));
        ground.0.extend(region);
        let tight = Roadmap::new(space, &ground, space.tolerance());
        let Some(terminal) = cut_off(&tight) else { return Ok(tight) };
        let (Terminal { at, component, .. }, setting) =
            (terminals[terminal], self.settings[terminal]);
        if component == self.component {
            return Err(finder.too_tight(at, setting));
        }
        let message = format!(
            "the {setting} {} cannot be reached from the start: no passage there is wide enough for the body",
            frame.to_position(at)
        );
        Err(Error::impossible(message).about(setting))
    }
}
