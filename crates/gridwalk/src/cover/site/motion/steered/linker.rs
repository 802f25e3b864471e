//! The linker of a machine that steers: curves between poses, found on the roadmap.

use std::sync::Arc;

use geo::{BooleanOps, Buffer, Coord, MultiPolygon};

use super::area::SteeredArea;
use super::layout::{LaneSet, SteeredLayout};
use super::leads::TerminalLeads;
use super::links::{CurveFinder, Endpoint, PoseRoadmap, Tramlines};
use super::served::{Served, served};
use super::turning::TurningSpace;
use crate::Side;
use crate::cover::site::headlands::Lap;
use crate::cover::site::lanes::{PARALLEL, main_headings};
use crate::cover::site::links::{Linker, Memo, RobotStops, Terminals, Way};
use crate::cover::site::region_job::RegionJob;
use crate::cover::site::route::{Course, Joint, Stop};
use crate::cover::site::rules::TransitRules;
use crate::error::{Error, Result};
use crate::geometry::{Vector, offset, skew, turn};
use crate::machine::{Machine, Pose};
use crate::plan::rules::home_area;
use crate::sorting::SortByNumber;
use crate::warning::Warnings;

/// The poses whose ways onto the roadmap are remembered, and the links whose times are.
const POSES_KEPT: usize = 20_000;
const LINKS_KEPT: usize = 1_000_000;
/// The most directions of lanes that transits keep to.
const MOST_HEADINGS: usize = 8;
/// The places and directions in which a lap is tried, from the nearest on.
const ENTRIES: usize = 48;
/// Those places lie this many steps apart, or further on a lap that would have over `MOST_ENTRIES`.
const STEPS_APART: f64 = 2.0;
const MOST_ENTRIES: f64 = 2000.0;

pub(crate) struct SteeredLinker<'a> {
    pub roadmap: PoseRoadmap<'a>,
    pub(super) served: Served,
    terminals: Terminals<Arc<Endpoint>>,
    endpoints: Memo<[u64; 3], Arc<Endpoint>>,
    seconds: Memo<[[u64; 3]; 2], f64>,
}

impl<'a> SteeredLinker<'a> {
    pub fn new(
        region: &RegionJob<'_>,
        turning: &'a TurningSpace<'a>,
        areas: &[(SteeredArea<'_>, SteeredLayout)],
        rules: TransitRules,
        warnings: &mut Warnings,
    ) -> Result<Self> {
        let fleet = region.fleet;
        let layouts = &Vec::from_iter(areas.iter().map(|(_, layout)| layout));
        let starts: Vec<_> =
            fleet.robots.iter().map(|robot| fleet.terminals[robot.start].exit).collect();
        let homes: Vec<_> = starts
            .iter()
            .filter_map(|&start| home_area(&turning.centres, turning.radius, start))
            .collect();
        let largest = lane_sets(layouts).max_by(|a, b| a.seconds.total_cmp(&b.seconds));
        let anywhere = (Pose { at: starts[0], heading: 0.0 }, turning.space.spacing());
        let (lane, pitch) = largest.map_or(anywhere, |set| (set.first, set.pitch));
        let (mut curves, mut tramlines) =
            (CurveFinder::new(turning).keeping_clear(rules.clearance), Tramlines::default());
        if rules.keeps_off_stripes && areas.iter().any(|(area, _)| area.has_tramlines()) {
            let laps: Vec<_> =
                layouts.iter().flat_map(|it| &it.laps).map(|lap| &lap.course).collect();
            let lanes = areas.iter().flat_map(|(area, layout)| {
                (0..area.lanes.len()).flat_map(|number| layout.lanes(area, number))
            });
            tramlines = Tramlines::new(turning, &laps, &Vec::from_iter(lanes));
            curves = curves.on_tracks(&tramlines.tracks);
        } else if rules.keeps_off_stripes {
            curves = curves.along_stripes(striped(turning, layouts).into_iter());
        }
        let mut roadmap = PoseRoadmap::new(curves, lane, pitch, &tramlines);

        // Where the machine cannot change between left and right circles, its terminals decide
        // which it drives.
        let mut settle = |on_left_circles: bool| {
            if !roadmap.settle(homes.first().copied(), on_left_circles) && homes.is_empty() {
                return Err(no_room(region, starts[0]));
            }
            let (leads, mut warnings) =
                (TerminalLeads { roadmap: &roadmap, finder: region.finder }, Warnings::default());
            Ok((Terminals::new(region, &leads, &mut warnings)?, warnings))
        };
        let on_left_circles = turning.edge_side != Some(Side::Left);
        let (terminals, more) = settle(on_left_circles).or_else(|_| settle(!on_left_circles))?;
        warnings.extend(more);
        Ok(Self {
            served: served(region, &roadmap, &homes, warnings)?,
            roadmap,
            terminals: Terminals {
                leads: terminals.leads.into_iter().map(Arc::new).collect(),
                robots: terminals.robots,
            },
            endpoints: Memo::new(POSES_KEPT),
            seconds: Memo::new(LINKS_KEPT),
        })
    }

    /// Where a link leaves `stop`, or arrives at it.
    pub(super) fn endpoint(&self, stop: Stop, way: Way) -> Arc<Endpoint> {
        if let Some(lead) = stop.lead {
            return self.terminals.leads[lead].clone();
        }
        let pose = stop.pose().expect("work ends with a heading");
        let pose = if way == Way::In { pose.flipped() } else { pose };
        self.endpoints.get_or_find(Stop::facing(pose).key(), || Endpoint::facing(pose).into())
    }
}

impl Linker for SteeredLinker<'_> {
    fn machine(&self) -> &Machine {
        &self.roadmap.curves.turning.space.machine
    }

    fn robots(&self) -> &[RobotStops] {
        &self.terminals.robots
    }

    fn link(&self, from: Stop, to: Stop) -> Option<Course> {
        self.roadmap.course(&self.endpoint(from, Way::Out), &self.endpoint(to, Way::In))
    }

    fn seconds(&self, from: Stop, to: Stop) -> f64 {
        self.seconds.get_or_find([from.key(), to.key()], || {
            let (from, to) = (self.endpoint(from, Way::Out), self.endpoint(to, Way::In));
            self.roadmap
                .price(&from, &to, f64::INFINITY)
                .map_or(f64::INFINITY, |price| price.seconds)
        })
    }

    /// The straight drive, with an arc onto it and one off it. True links are too dear for a search.
    fn estimate(&self, from: Stop, to: Stop) -> f64 {
        let (drive, way) = (self.roadmap.curves.turning.drive, to.at - from.at);
        let heading = way.heading();
        let turns: f64 =
            [from, to].iter().filter_map(|stop| Some(turn(stop.heading?, heading))).sum();
        drive.driving(way.norm() + turns * drive.radius) + drive.turning(turns)
    }

    fn can_break(&self, joint: Joint) -> bool {
        self.roadmap.can_leave(joint.arriving) && self.roadmap.can_enter(joint.leaving)
    }

    fn entered(&self, lap: &Lap, from: Stop, near: Coord) -> Option<Course> {
        let apart = (STEPS_APART * self.roadmap.curves.turning.step())
            .max(lap.course.metres() / MOST_ENTRIES);
        let mut stations: Vec<_> = lap.course.working_stations(apart).collect();
        stations.sort_rising(|(_, pose)| (pose.at - near).norm());
        let ways = [false, true].into_iter().filter(|&is_reversed| lap.either_way || !is_reversed);
        let entries = stations.into_iter().flat_map(|it| ways.clone().map(move |way| (it, way)));
        let (from, mut best) = (self.endpoint(from, Way::Out), None::<(f64, f64, bool)>);
        for (tried, ((along, pose), is_reversed)) in entries.enumerate() {
            if tried >= ENTRIES && best.is_some() {
                break;
            }
            let pose = if is_reversed { pose.flipped() } else { pose };
            let limit = best.map_or(f64::INFINITY, |best| best.0);
            let price = self.roadmap.price(&from, &Endpoint::facing(pose.flipped()), limit);
            if let Some(price) =
                price.filter(|_| self.roadmap.can_enter(pose) && self.roadmap.can_leave(pose))
            {
                best = Some((price.cost, along, is_reversed));
            }
        }
        let (_, along, is_reversed) = best?;
        let course = lap.course.begun_at(along);
        let course = if is_reversed { course.reversed() } else { course };
        // A lap that is entered at a square corner needs no turn there.
        Some(Some(course.trimmed()).filter(|it| self.roadmap.can_drive(it)).unwrap_or(course))
    }
}

fn lane_sets<'a>(layouts: &[&'a SteeredLayout]) -> impl Iterator<Item = &'a LaneSet> {
    layouts.iter().flat_map(|layout| layout.sets.iter().flatten())
}

/// Transits that keep off the stripes may still use their rim, and the room to turn where two sets
/// of lanes meet.
fn striped(
    turning: &TurningSpace<'_>,
    layouts: &[&SteeredLayout],
) -> Vec<(Option<f64>, MultiPolygon)> {
    let rim = turning.space.machine.tool.reach();
    let striped = |heading: f64| {
        let parallel =
            lane_sets(layouts).filter(|set| skew(set.first.heading, heading) <= PARALLEL);
        let lanes = offset(&geo::unary_union(parallel.map(|set| &set.ground)), -rim, rim / 10.0);
        let cuts = layouts.iter().flat_map(|layout| &layout.cuts);
        let mut curved = lane_sets(layouts).filter(|set| set.guide.is_some());
        (
            curved.all(|set| skew(set.first.heading, heading) > PARALLEL).then_some(heading),
            cuts.fold(lanes, |lanes, cut| {
                lanes.difference(&cut.buffer(2.0 * turning.radius + rim))
            }),
        )
    };
    let sets = lane_sets(layouts).map(|set| (set.seconds, set.first.heading));
    main_headings(sets, MOST_HEADINGS).into_iter().map(striped).collect()
}

/// It is not proved that there is no route: one that ends elsewhere might need no turn.
fn no_room(region: &RegionJob<'_>, start: Coord) -> Error {
    let (radius, space) = (region.job.steering_radius(), region.space);
    Error::undecided(format!(
        "the ground round the start {} has no room to turn: a turning radius of {radius} m needs a place {:.2} m wide",
        region.frame.to_position(start),
        (200.0 * (radius + space.room() + space.machine.footprint.sway())).ceil() / 100.0
    ))
    .about("turn-radius")
}
