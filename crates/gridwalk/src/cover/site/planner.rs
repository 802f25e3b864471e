//! From a job to its routes: places the robots, plans each region that has any, and stores the result.

use geo::{Area, Coord, CoordsIter, MultiPolygon};

use super::berths::{Berth, Harbour};
use super::bound::sweeping_time;
use super::coverage::Done;
use super::crew::{Crew, Member};
use super::geometry::{Vector, perimeter};
use super::path::{Path, Role};
use super::resume::{self, in_metres};
use super::roadmap::Roadmap;
use super::terrain::{ROUNDING, Region, Terrain};
use super::tour::Tour;
use super::transits::Transits;
use crate::cover::robot::{Handover, Robot, duties};
use crate::cover::routing::{APART, Costs};
use crate::error::{Error, Result};
use crate::limits::{self, Limit};
use crate::plan::{SiteGround, SiteJob, SitePlan};
use crate::site::Frame;
use crate::{Effort, Leg, LegKind, Position, Search, Site, SiteRoute, SiteSummary};

const WIDTHS: Limit = Limit::new(
    4_000_000,
    "tool widths of laps and lanes",
    "plan the map in zones, or check the tool's width and the map's scale",
);
/// Offsetting an outline takes time for each such pair.
const CROWDING: Limit = Limit::new(
    500_000_000,
    "pairs of corners within a robot's or a tool's width of each other",
    "simplify the outlines, or use a coarser map",
);

/// The robots whose starts lie in one region, and their berths.
struct Party {
    core: usize,
    members: Vec<Member>,
    berths: Vec<Berth>,
    /// What the user called each berth.
    settings: Vec<&'static str>,
}

/// The plan, with only the lower bound in its summary, and its warnings.
pub(super) fn plan(
    site: &Site,
    mut job: SiteJob,
    (robots, handovers): (&[Robot<Position>], &[Handover<Position>]),
    search: &Search<'_>,
) -> Result<(SitePlan, Vec<String>)> {
    let (frame, ground, mut warnings) = (site.frame, job.ground(site)?, Vec::new());
    admit(&job, &ground)?;
    let terrain = Terrain::new(&job, ground, site.margin);
    let harbour = Harbour::new(&terrain, site)?;
    let dock = site.dock.map(|dock| (dock, frame.to_metres(dock)));
    let default_start = match dock {
        Some((dock, at)) if harbour.berth(at, "start").is_ok() => Some(dock),
        Some((_, at)) => Some(frame.to_position(harbour.nearest_good(at))),
        None => None,
    };
    let chosen = || Ok(default_start.unwrap_or_else(|| frame.to_position(harbour.roomy_spot())));
    job.robots = duties(robots, handovers, chosen)?;
    job.validate()?;
    if let Some(((dock, _), start)) =
        dock.zip(default_start).filter(|(dock, start)| dock.0 != *start)
        && job.robots.iter().any(|duty| duty.start == start)
    {
        warnings.push(format!(
            "the body cannot get to the map's dock at {dock}; the route starts at {start}"
        ));
    }
    let parties = parties(&job, frame, &harbour)?;
    warnings.extend(self::warnings(&terrain, frame, &parties));
    let done = resume::done(&job, frame)?;

    let (mut routes, mut targets) = (Vec::new(), Vec::new());
    let shares = parties.len() as f64;
    for (number, party) in (0u32..).zip(&parties) {
        let stage = search.stage(f64::from(number) / shares, f64::from(number + 1) / shares);
        let planner = Planner { job: &job, terrain: &terrain, frame, done: &done, party };
        let (trips, target) = planner.run(&harbour, &stage)?;
        targets.push(target);
        for (member, trips) in party.members.iter().zip(trips) {
            let route = |path| SiteRoute { robot: member.robot, legs: legs(path, &terrain, frame) };
            routes.extend(trips.iter().map(route));
        }
    }
    routes.sort_by_key(|route| route.robot);
    let legs = || routes.iter().flat_map(|route| &route.legs);
    limits::POINTS.admit(legs().map(|leg| leg.points.len() as u64).sum())?;
    if job.trips.is_none() && !legs().any(|leg| leg.kind.is_working()) {
        warnings.push("there is nothing left to sweep within reach".into());
    }
    let area = match &targets[..] {
        [only] => only.unsigned_area(),
        _ => geo::unary_union(&targets).unsigned_area(),
    };
    let sweeping =
        job.trips.map_or_else(|| sweeping_time(&terrain, area, &done, job.robots.len()), |_| 0.0);
    let summary =
        SiteSummary { lower_bound: (sweeping * 100.0).floor() / 100.0, ..SiteSummary::default() };
    Ok((SitePlan { job, routes, summary }, warnings))
}

/// Refuses a job past the limits, before any memory is taken for it.
fn admit(job: &SiteJob, SiteGround { free, work }: &SiteGround) -> Result<()> {
    if work.0.is_empty() {
        let setting = if job.zone.is_some() { "zone" } else { "keepout" };
        let message = "no work ground is left by the zones and keep-outs; check their positions";
        return Err(Error::bad_input(message).about(setting));
    }
    let spacing = 2.0 * job.reach();

    WIDTHS.admit(((work.unsigned_area() / spacing + perimeter(work)) / spacing) as u64)?;
    let side = 2.0 * job.standoff().max(job.reach());
    let mut squares: Vec<_> =
        free.coords_iter().map(|at| [at.x, at.y].map(|v| (v / side).floor() as i64)).collect();
    squares.sort_unstable();
    CROWDING.admit(squares.chunk_by(|a, b| a == b).map(|run| (run.len() as u64).pow(2)).sum())
}

fn parties(job: &SiteJob, frame: Frame, harbour: &Harbour<'_>) -> Result<Vec<Party>> {
    let mut parties: Vec<Party> = Vec::new();
    for (robot, duty) in job.robots.iter().enumerate() {
        let berth =
            |position, setting| harbour.berth(in_metres(frame, position, setting)?, setting);
        let core = berth(duty.start, "start")?.core;
        let known = parties.iter().position(|party| party.core == core).unwrap_or_else(|| {
            parties.push(Party {
                core,
                members: Vec::new(),
                berths: Vec::new(),
                settings: Vec::new(),
            });
            parties.len() - 1
        });
        let party = &mut parties[known];
        let mut number = |position, setting| -> Result<usize> {
            let berth = berth(position, setting)?;
            Ok(party.berths.iter().position(|other| other.at == berth.at).unwrap_or_else(|| {
                party.berths.push(berth);
                party.settings.push(setting);
                party.berths.len() - 1
            }))
        };
        let start = number(duty.start, "start")?;
        // A dock that no trip needs may be anywhere, as after the map has changed.
        let docks = job.battery.is_some() || duty.end == crate::End::Dock;
        let dock = if docks { number(duty.dock, "dock")? } else { start };
        let finish = duty.finish().map(|finish| number(finish, "end")).transpose()?;
        party.members.push(Member { robot, start, dock, finish, battery_left: duty.battery_left });
    }
    Ok(parties)
}

fn warnings(terrain: &Terrain, frame: Frame, parties: &[Party]) -> Vec<String> {
    let mut warnings = Vec::new();
    let overhang = terrain.tool_width / 2.0 - terrain.standoff;
    if overhang > ROUNDING {
        warnings.push(format!(
            "the tool is wider than the body, and may overhang edges and obstacles by {overhang:.3} m"
        ));
    }
    for (berth, setting) in
        parties.iter().flat_map(|party| party.berths.iter().zip(&party.settings))
    {
        if !terrain.is_clear_enough(geo::Line::new(berth.at, berth.door)) {
            warnings.push(format!(
                "the {setting} {} is too near a wall for the body; a straight dock leg of {:.2} m joins it to the route",
                frame.to_position(berth.at),
                (berth.door - berth.at).norm()
            ));
        }
    }
    warnings
}

struct Planner<'a> {
    job: &'a SiteJob,
    terrain: &'a Terrain,
    frame: Frame,
    done: &'a [Done],
    party: &'a Party,
}

impl<'a> Planner<'a> {
    /// Each member's trips, and ground that any plan has to count as within reach.
    fn run(
        &self,
        harbour: &Harbour<'_>,
        search: &Search<'_>,
    ) -> Result<(Vec<Vec<Path>>, MultiPolygon)> {
        let Self { job, terrain, frame, done, party: Party { core, members, berths, .. } } = *self;
        let core_ground = MultiPolygon::from(terrain.cores.0[*core].clone());
        let starts = members.iter().map(|member| berths[member.start].door);
        let (roadmap, (region, sure)) = rayon::join(
            || self.roadmap(&core_ground, harbour),
            || {
                let sure = || Region::new(terrain, &terrain.surely_open(*core, starts));
                rayon::join(|| Region::new(terrain, &core_ground), sure)
            },
        );
        let alone = members.len() == 1;
        let tour = Tour {
            job,
            region: &region,
            sure: Some(&sure).filter(|sure| sure.area < 0.98 * region.area),
            roadmap: &roadmap?,
            done,
            berths,
            ends: (
                members[0].start,
                if alone { members[0].finish } else { Some(members[0].start) },
            ),
            effort: match search.effort {
                Effort::Fast => 0.12,
                Effort::Normal => 1.0,
                Effort::Best => 15.0,
            },
        };
        let split = if alone && job.battery.is_none() { 1.0 } else { 0.7 };
        let (path, ledger) = tour.plan(&search.stage(0.0, split))?;
        let trips =
            Crew { tour: &tour, members, frame }.share(path, ledger, &search.stage(split, 1.0))?;
        Ok((trips, sure.target))
    }

    /// A roadmap that joins every berth to the core. Passages with less than the margin to spare
    /// are used only where a berth lies beyond one.
    fn roadmap(&self, core: &MultiPolygon, harbour: &Harbour<'_>) -> Result<Roadmap<'a>> {
        let (terrain, party) = (self.terrain, self.party);
        let inside: Coord = core.0[0].exterior().0[0];
        let berths =
            [&party.berths[..], &[Berth { at: inside, door: inside, core: party.core }]].concat();
        let cut_off = |roadmap: &Roadmap<'_>| {
            let transits = Transits::new(roadmap, &[], &berths);
            let core = transits.terminal(party.berths.len());
            (0..party.berths.len())
                .find(|&berth| transits.transit(transits.terminal(berth), core) == APART)
        };
        let roomy = Roadmap::new(terrain, core, terrain.play());
        if cut_off(&roomy).is_none() {
            return Ok(roomy);
        }
        let mut ground = terrain
            .offset(&terrain.free, -(terrain.standoff + 2.0 * ROUNDING + terrain.margin / 20.0));
        ground.0.retain(|part| geo::Intersects::intersects(part, &inside));
        ground.0.extend(core.iter().cloned());
        let tight = Roadmap::new(terrain, &ground, terrain.play());
        let Some(berth) = cut_off(&tight) else { return Ok(tight) };
        let (Berth { at, core, .. }, setting) = (berths[berth], party.settings[berth]);
        if core == party.core {
            return Err(harbour.too_tight(at, setting));
        }
        let message = format!(
            "the {setting} {} cannot be reached from the start: no passage there is wide enough for the body",
            self.frame.to_position(at)
        );
        Err(Error::impossible(message).about(setting))
    }
}

/// A lane starts a leg of its own, and a link goes on with the leg before it.
fn legs(path: &Path, terrain: &Terrain, frame: Frame) -> Vec<Leg> {
    let mut legs: Vec<Leg> = Vec::new();
    for (line, role) in path.stretches() {
        let needs_no_dock = role == Role::Dock && terrain.is_clear_enough(line);
        let kind = if needs_no_dock { LegKind::Transit } else { role.kind() };
        let goes_on = |leg: &&mut Leg| match role {
            Role::Link => leg.kind.is_working(),
            _ => leg.kind == kind && matches!(kind, LegKind::Lap | LegKind::Transit),
        };
        let end = frame.to_position(line.end);
        match legs.last_mut().filter(goes_on) {
            Some(leg) => leg.points.push(end),
            None => legs.push(Leg { kind, points: vec![frame.to_position(line.start), end] }),
        }
    }
    if legs.is_empty() {
        legs.push(Leg { kind: LegKind::Transit, points: vec![frame.to_position(path.end()); 2] });
    }
    legs
}
