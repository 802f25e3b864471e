//! Puts the laps and lanes of all passes into one order.
//!
//! Lanes are ordered on the true times of their turns, which skips rows where that is quicker.
//! Laps that are driven whole are taken nearest first, each from wherever it is best entered.

use geo::Coord;
use rstar::RTree;
use rstar::primitives::GeomWithData;

use super::course::{Course, Move};
use super::layout::Lap;
use super::transit::{Endpoint, Roadmap, Transits};
use super::work::Work;
use crate::cover::routing::order::order;
use crate::cover::routing::{APART, Costs, Port, Trip};
use crate::cover::site::tuning;
use crate::geometry::{EdgeIndex, Vector};
use crate::machine::{Gear, Pose, Segment};
use crate::{LapOrder, Search, Side};

/// Turns are dear to price, so ordering takes this share of the steps that it takes for a machine
/// that turns on the spot.
const ORDERING_WORK: f64 = 0.25;
/// A lap is entered at one of so many places nearest to a point so many radii ahead. They lie so
/// many steps apart, or further on a lap that would have more than so many.
const ENTRIES: usize = 24;
const AHEAD: f64 = 1.5;
const STEPS_APART: f64 = 2.0;
const MOST_ENTRIES: f64 = 2000.0;

/// Work that is finished before the next begins.
pub(super) enum Stage {
    /// Each is driven whole: from the edge inwards if they come first, and outwards if last.
    Laps(Vec<Lap>, LapOrder),
    /// In any order and direction.
    Free(Vec<Course>),
}

pub(super) struct Ordering<'a> {
    pub roadmap: &'a Roadmap<'a>,
    pub edge_side: Option<Side>,
    /// Whether lanes are to be worked side by side, as far as the turns allow.
    pub is_tidy: bool,
    /// Of each pass.
    pub works: &'a [Work<'a>],
}

impl Ordering<'_> {
    /// Every course, in the direction in which it is driven.
    pub fn run(
        &self,
        mut stages: Vec<Stage>,
        (start, end): (&Endpoint, Option<&Endpoint>),
        search: &Search<'_>,
    ) -> Vec<Course> {
        // Last laps are laid backwards from the end, so that they finish beside it.
        let mut closing = Vec::new();
        if let (Some(Stage::Laps(laps, LapOrder::Last)), Some(end)) = (stages.last(), end) {
            closing = self.laps(laps, end, true, true);
            closing = closing.iter().rev().map(Course::reversed).collect();
            stages.pop();
        }
        let before_closing = closing.first().map(|lap| Endpoint::facing(lap.start().flipped()));
        let (mut courses, count) = (Vec::<Course>::new(), stages.len());
        for (number, stage) in stages.into_iter().enumerate() {
            let here = courses.last().map(|last| Endpoint::facing(last.end()));
            let from = here.as_ref().unwrap_or(start);
            let to = before_closing.as_ref().or(end).filter(|_| number + 1 == count);
            let share = |number: usize| number as f64 / count as f64;
            let search = search.reseeded(number as u64).stage(share(number), share(number + 1));
            courses.extend(match stage {
                Stage::Laps(laps, order) => self.laps(&laps, from, order == LapOrder::First, false),
                Stage::Free(courses) => self.free(&courses, from, to, &search),
            });
        }
        courses.extend(closing);
        courses
    }

    fn free(
        &self,
        courses: &[Course],
        from: &Endpoint,
        to: Option<&Endpoint>,
        search: &Search<'_>,
    ) -> Vec<Course> {
        let terminals = std::iter::once(from).chain(to).collect();
        let transits = Transits::new(self.roadmap, courses, terminals).tidy(self.is_tidy);
        let ends = (transits.terminal(0), to.map(|_| transits.terminal(1)));
        let effort = ORDERING_WORK * tuning::work_factor(search.effort);
        let steps = (tuning::ordering_steps(courses.len()) * effort) as u64;
        let mut trip = order(&transits, ends, None, steps, search);
        let exits = std::iter::once(ends.0).chain(trip.iter().map(|port| port ^ 1));
        if exits
            .zip(trip.iter().copied().chain(ends.1))
            .any(|(from, to)| transits.transit(from, to) == APART)
        {
            // Some courses can be driven one way only. With all of those right, any order will do.
            let right_way =
                |&port: &Port| port ^ u32::from(!self.roadmap.can_drive(&transits.entered(port)));
            let first: Trip = trip.iter().map(right_way).collect();
            trip = order(&transits, ends, Some(first), steps, search);
        }
        let entered = |port: Port| match self.roadmap.linker.turning.is_one_way() && port % 2 == 1 {
            true => self.turned_round(&courses[port as usize / 2]),
            false => transits.entered(port),
        };
        trip.into_iter().map(entered).collect()
    }

    /// The course that takes an offset tool over the same ground the other way. Where there is
    /// none, as for any but a straight lane, it stays as it is.
    fn turned_round(&self, course: &Course) -> Course {
        let mut working = course.0.iter().filter(|step| step.kind.is_working());
        let lane =
            working.next().filter(|lane| lane.segment.turn == 0.0 && working.next().is_none());
        let turned = lane.and_then(|&lane| {
            let (work, end) = (&self.works[lane.pass], lane.segment.end());
            let offset = work.turning.space.machine.tool.offset;
            let from = Pose { at: end.place(offset * 2.0), ..end.flipped() };
            let segment = Segment::line(from, lane.segment.length, Gear::Forward);
            let turned = Course(vec![Move { segment, ..lane }]);
            let fits = work.turning.holds(from) && work.can_sweep(segment);
            (fits && self.roadmap.can_drive(&turned)).then_some(turned)
        });
        turned.unwrap_or_else(|| course.clone())
    }

    /// Whether the machine can drive a lap with the edge on the side that is asked for.
    pub fn keeps_side(&self, lap: &Lap) -> bool {
        match self.edge_side {
            Some(Side::Right) => self.roadmap.can_drive(&lap.course),
            Some(Side::Left) => self.roadmap.can_drive(&lap.course.reversed()),
            None => true,
        }
    }

    /// With `backwards`, the result is to be driven from its end to its start.
    fn laps(&self, laps: &[Lap], from: &Endpoint, inwards: bool, backwards: bool) -> Vec<Course> {
        let turning = self.roadmap.linker.turning;
        let entries = self.entries(laps, backwards);
        let places = entries
            .iter()
            .enumerate()
            .map(|(number, entry)| GeomWithData::new(entry.pose.at.into(), number));
        let places: RTree<GeomWithData<[f64; 2], usize>> = RTree::bulk_load(places.collect());
        // Each pair is a lap, and one that has to wait for it.
        let nested = outer_laps(laps)
            .map(|(outer, inner)| if inwards { (outer, inner) } else { (inner, outer) });
        let nested: Vec<_> = nested.collect();
        let mut waits = vec![0; laps.len()];
        nested.iter().for_each(|&(_, later)| waits[later] += 1);

        let (mut ordered, mut is_driven) = (Vec::<Course>::new(), vec![false; laps.len()]);
        while ordered.len() < laps.len() {
            let here = ordered.last().map(Course::end);
            let ahead: Coord = here.map_or(from.at, |pose| pose.ahead(AHEAD * turning.radius).at);
            let here = here.map(Endpoint::facing);
            let mut best: Option<(f64, &Entry)> = None;
            let near = places.nearest_neighbor_iter(ahead.into()).map(|place| &entries[place.data]);
            for (tried, entry) in
                near.filter(|entry| !is_driven[entry.lap] && waits[entry.lap] == 0).enumerate()
            {
                if tried >= 2 * ENTRIES && best.is_some() {
                    break;
                }
                let limit = best.map_or(f64::INFINITY, |best| best.0);
                let goal = Endpoint::facing(entry.pose.flipped());
                if let Some(price) = self.roadmap.price(here.as_ref().unwrap_or(from), &goal, limit)
                {
                    let course = entry.course(laps);
                    if self.roadmap.can_drive(&if backwards { course.reversed() } else { course }) {
                        best = Some((price.cost, entry));
                    }
                }
            }
            // Every lap can be driven from its own start. If not, the trip is refused for want of a way.
            let left =
                || entries.iter().find(|entry| !is_driven[entry.lap]).expect("a lap is left");
            let entry = best.map_or_else(left, |best| best.1);
            is_driven[entry.lap] = true;
            nested
                .iter()
                .filter(|pair| pair.0 == entry.lap)
                .for_each(|&(_, later)| waits[later] -= 1);
            ordered.push(entry.course(laps));
        }
        ordered
    }

    fn entries(&self, laps: &[Lap], backwards: bool) -> Vec<Entry> {
        let mut entries = Vec::new();
        for (number, lap) in laps.iter().enumerate() {
            let side = self.edge_side.filter(|_| self.keeps_side(lap));
            let apart = (STEPS_APART * self.roadmap.linker.turning.step())
                .max(lap.course.metres() / MOST_ENTRIES);
            for is_reversed in [false, true] {
                if side.is_some_and(|side| (side == Side::Left) != (is_reversed != backwards)) {
                    continue;
                }
                let entry = |(along, pose): (f64, Pose)| {
                    let pose = if is_reversed { pose.flipped() } else { pose };
                    Entry { lap: number, along, pose, is_reversed }
                };
                match lap.is_closed {
                    true => entries.extend(lap.course.stations(apart).map(entry)),
                    false => entries.push(entry((
                        0.0,
                        if is_reversed { lap.course.end() } else { lap.course.start() },
                    ))),
                }
            }
        }
        entries
    }
}

/// A place and a direction in which a lap can be begun.
struct Entry {
    lap: usize,
    /// In metres from its start as it was laid out.
    along: f64,
    pose: Pose,
    is_reversed: bool,
}

impl Entry {
    fn course(&self, laps: &[Lap]) -> Course {
        let course = laps[self.lap].course.begun_at(self.along);
        if self.is_reversed { course.reversed() } else { course }
    }
}

/// For each inner lap, the number of the nearest lap just outside it, and its own.
fn outer_laps(laps: &[Lap]) -> impl Iterator<Item = (usize, usize)> + '_ {
    let chords = laps.iter().enumerate().flat_map(|(number, lap)| {
        let chord = |step: &Move| geo::Line::new(step.segment.from.at, step.segment.end().at);
        lap.course
            .0
            .iter()
            .map(chord)
            .filter(|chord| chord.delta().norm() > 0.0)
            .map(move |chord| (chord, number))
    });
    let chords = EdgeIndex::new(chords);
    laps.iter().enumerate().filter(|(_, lap)| lap.depth > 0).filter_map(move |(inner, lap)| {
        let mut around = chords.around(lap.course.start().at).map(|(_, number)| number);
        Some((around.find(|&outer| laps[outer].depth + 1 == lap.depth)?, inner))
    })
}
