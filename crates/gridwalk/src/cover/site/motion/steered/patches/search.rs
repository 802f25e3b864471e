//! Finds the short patch, straight or round a turning circle, that best sweeps the ground round a
//! missed point.

use std::f64::consts::{PI, TAU};

use geo::Coord;

use crate::cover::site::coverage::DoneLines;
use crate::cover::site::motion::steered::area::SteeredArea;
use crate::cover::site::motion::steered::links::PoseRoadmap;
use crate::cover::site::route::Course;
use crate::cover::site::route::StretchKind;
use crate::cover::site::touch_up::lines::{SHIFTS, SIGHT, directions, long_walls};
use crate::cover::site::touch_up::{
    Cover, DeadEnds, Goal, PatchSearch, Speck, area_within, worthwhile_stretch,
};
use crate::geometry::{EdgeIndex, Vector, distance_to, farthest, nearest_on, toward};
use crate::machine::{Pose, Segment, Tool};
use crate::sorting::SortByNumber;

/// The nearest walls along which a patch is tried.
const WALLS: usize = 6;
/// The circles through the point that are tried.
const CIRCLES: u32 = 8;
/// The nearest edges of turning areas, on which further centres are tried.
const CENTRE_EDGES: usize = 12;
/// In U-turns: what the way to a patch and on from it is taken to cost.
const OVERHEAD: f64 = 1.5;
/// An arc has to be this much better than a straight patch, and a patch along the lanes may be this
/// much worse.
const ARC_HANDICAP: f64 = 1.3;
const ALONG_LANES: f64 = 1.15;
/// The ends that are tried although no straight drive leads from them to a turning circle.
const CRAMPED_TRIES: usize = 6;
/// In U-turns: what each of those is taken to cost.
const CRAMPED_END: f64 = 2.0;
/// The straight patches that may have no way to them before only circles are tried.
const CUT_OFF_TRIES: usize = 8;
/// In radii: a run-out that the transits can find by themselves.
const SHORT_RUN_OUT: f64 = 2.0;
/// In shares of the reach: the shortest patch.
const SHORTEST: f64 = 0.125;
/// In sights: the specks this near lengthen the patch that was chosen.
const FAR_SIGHT: f64 = 12.0;

/// An endless line or a turning circle, from a place near the missed point.
#[derive(Clone, Copy)]
struct Guide {
    from: Pose,
    /// To the left; 0 for a line.
    curvature: f64,
    preference: f64,
}

impl Guide {
    /// Of each speck that the tool can pass over.
    fn covers(self, specks: &[Speck], tool: Tool) -> impl Iterator<Item = Cover> + '_ {
        let (ahead, radius) = (toward(self.from.heading), self.curvature.recip());
        let on_line = Speck::along_line(self.from, tool);
        // The tool goes round the centre at this arm from it. The body's own is (radius, 0).
        let arm = Coord { x: radius - tool.offset.y, y: tool.offset.x };
        specks.iter().filter_map(move |speck| {
            if self.curvature == 0.0 {
                return on_line(speck);
            }
            let way = speck.at - self.from.at;
            let outwards = Coord { x: radius - ahead.cross(way), y: ahead.dot(way) };
            // A bar passes over the speck with the point of it that is as far from the centre.
            let arm = if tool.is_bar {
                Coord { x: (outwards.dot(outwards) - arm.y * arm.y).sqrt(), ..arm }
            } else {
                arm
            };
            let aside = if tool.is_bar {
                radius - tool.offset.y - arm.x
            } else {
                arm.norm() - outwards.norm()
            };
            speck.cover(tool, 0.0, aside)?;
            speck.cover(tool, radius * (outwards.heading() - arm.heading()), aside)
        })
    }

    fn segment(self, from: f64, to: f64) -> Segment {
        Segment::steered(
            Segment::steered(self.from, from, self.curvature).end(),
            to - from,
            self.curvature,
        )
    }
}

#[derive(Clone, Copy)]
struct Stretch {
    segment: Segment,
    first: End,
    last: End,
}

/// One end of a patch.
#[derive(Clone, Copy)]
struct End {
    /// In metres along its guide.
    along: f64,
    /// The straight drive from there to a turning circle.
    run_out: Option<Segment>,
    /// About the time to such a circle.
    seconds: f64,
}

struct Patch {
    guide: Guide,
    /// With any straight drives to where the machine can turn.
    course: Course,
    /// The square metres that it sweeps in a second.
    rate: f64,
}

pub(super) struct SteeredPatches<'a> {
    area: &'a SteeredArea<'a>,
    roadmap: &'a PoseRoadmap<'a>,
    /// The edges of the places where the tool may be on, without their pixel steps.
    walls: EdgeIndex,
    lane_headings: Vec<f64>,
    tool: Tool,
    reach: f64,
    dead_ends: DeadEnds,
}

impl<'a> SteeredPatches<'a> {
    pub fn new(
        area: &'a SteeredArea<'a>,
        roadmap: &'a PoseRoadmap<'a>,
        lane_headings: Vec<f64>,
    ) -> Self {
        let space = area.turning.space;
        let walls = long_walls(&area.whole.places, space.margin, space.machine.tool.reach());
        let walls = EdgeIndex::new(walls.into_iter().map(|wall| (wall, ())));
        Self {
            area,
            roadmap,
            walls,
            lane_headings,
            dead_ends: DeadEnds::new(area.turning.radius),
            tool: space.machine.tool,
            reach: space.machine.tool.reach(),
        }
    }

    fn sight(&self) -> f64 {
        SIGHT * self.area.turning.radius.max(self.tool.spacing())
    }

    fn guides(&self, Goal { at, least_rate, .. }: Goal) -> Vec<Guide> {
        let (turning, reach) = (self.area.turning, self.reach);
        let Some((place, edge)) = self.area.whole.nearest_place(at) else { return Vec::new() };
        let is_near = |wall: &geo::Line| distance_to(*wall, place) < 2.0 * (turning.radius + reach);
        let walls = self.walls.around(place).take(WALLS).map(|(wall, ())| wall).filter(is_near);
        let along_walls = walls.chain([edge]).map(|wall| wall.delta().heading());
        let mut guides = Vec::new();
        for heading in directions(self.lane_headings.iter().copied().chain(along_walls)) {
            let preference = if self.lane_headings.contains(&heading) { ALONG_LANES } else { 1.0 };
            let shifted = SHIFTS.map(|shift| Pose { at, heading }.beside(shift * reach));
            let places = shifted.into_iter().chain((place != at).then_some(place));
            let ways =
                [heading, heading + PI].into_iter().take(1 + usize::from(turning.is_one_way()));
            let poses = places.flat_map(|at| ways.clone().map(move |heading| Pose { at, heading }));
            guides.extend(poses.map(|tool| Guide {
                from: Pose { at: tool.place(-self.tool.offset), ..tool },
                curvature: 0.0,
                preference,
            }));
        }

        if least_rate == 0.0 || self.area.rules.shows {
            guides.extend(self.circles(at, place));
        }
        guides.retain(|guide| turning.holds(guide.from));
        guides
    }

    /// Those that take the tool near to `at`, whose nearest `place` for the body is given.
    fn circles(&self, at: Coord, place: Coord) -> Vec<Guide> {
        let (turning, reach, mut guides) = (self.area.turning, self.reach, Vec::new());
        let radius = turning.radius;
        let about = (0..CIRCLES)
            .map(|number| place + toward(TAU * f64::from(number) / f64::from(CIRCLES)) * radius);
        let edges = turning.centre_edges.around(at).take(CENTRE_EDGES);
        let on_edges = edges.flat_map(|(edge, _)| {
            // In a thin turning area, only the circles of these centres go through the point.
            let (nearest, along) = (nearest_on(edge, at), edge.delta().unit());
            let foot = edge.start + along * along.dot(at - edge.start);
            let half = (radius * radius - (at - foot).dot(at - foot)).max(0.0).sqrt();
            let [ahead, behind] = [half, -half].map(|half| nearest_on(edge, foot + along * half));
            [nearest, ahead, behind, edge.end]
        });
        let mut centres: Vec<Coord> = Vec::new();
        // Of centres that lie together, the one whose circle passes nearest is kept.
        let miss = |centre: Coord| ((at - centre).norm() - radius).abs();
        let mut fitting: Vec<_> =
            on_edges.chain(about.filter(|&centre| turning.is_centre(centre))).collect();
        fitting.sort_rising(|&it| miss(it));
        for centre in fitting {
            if miss(centre) < 2.0 * reach
                && centres.iter().all(|&other| (other - centre).norm() > reach / 4.0)
            {
                centres.push(centre);
                let lead = self.tool.offset.x.atan2(radius - self.tool.offset.y);
                let outwards = (at - centre).unit().turned(toward(-lead));
                let from =
                    Pose { at: centre + outwards * radius, heading: outwards.left().heading() };
                guides.push(Guide {
                    from,
                    curvature: radius.recip(),
                    preference: ARC_HANDICAP.recip(),
                });
            }
        }
        guides
    }

    /// The best patch along any of `guides`, which counts the `specks` that it sweeps.
    fn best(&self, aim: Goal, guides: &[Guide], specks: &[Speck]) -> Option<Patch> {
        let mut hopes: Vec<_> =
            guides.iter().map(|&guide| self.hope_along(guide, specks)).collect();
        hopes.sort_falling(|it| it.0);
        let (mut best, mut cramped, mut cut_off) = (None::<Patch>, CRAMPED_TRIES, 0);
        for (hope, guide, span) in hopes {
            let to_beat = best.as_ref().map_or(aim.least_rate.next_down(), |best| best.rate);
            if hope <= to_beat {
                break;
            }
            if cut_off == CUT_OFF_TRIES && guide.curvature == 0.0 {
                continue;
            }
            let Some(stretch) = self.stretch(guide, span, aim, &mut cramped) else { continue };
            let Stretch { segment, first, last } = stretch;
            let swept = area_within(guide.covers(specks, self.tool), (first.along, last.along));
            let seconds = first.seconds + self.area.turning.drive.seconds(segment) + last.seconds;
            let rate = self.rate(guide, swept, seconds);
            if rate > to_beat {
                match self.roadmap.oriented(self.course(stretch)) {
                    Some(course) => best = Some(Patch { guide, course, rate }),
                    None => cut_off += usize::from(guide.curvature == 0.0),
                }
            }
        }
        best
    }

    fn rate(&self, guide: Guide, area: f64, seconds: f64) -> f64 {
        guide.preference * area / (seconds + OVERHEAD * self.area.turning.u_turn())
    }

    /// The stretch of a guide that is worth driving, and its rate were nothing in the way.
    fn hope_along(&self, guide: Guide, specks: &[Speck]) -> (f64, Guide, (f64, f64)) {
        let turning = self.area.turning;
        let overhead = OVERHEAD * turning.u_turn() / turning.drive.driving(1.0);
        let (span, area) =
            worthwhile_stretch(guide.covers(specks, self.tool), self.reach, overhead);
        (self.rate(guide, area, turning.drive.driving(span.1 - span.0)), guide, span)
    }

    /// As much of the span as is clear and can be left.
    fn stretch(
        &self,
        guide: Guide,
        span: (f64, f64),
        aim: Goal,
        cramped: &mut usize,
    ) -> Option<Stretch> {
        let (from, to) = (self.clear_to(guide, span.0), self.clear_to(guide, span.1));
        let first = self.end(aim, guide, from, to, true, cramped)?;
        let last = self.end(aim, guide, to, first.along, false, cramped)?;
        let segment = guide.segment(first.along, last.along);
        // A patch that no rule asks for is no stub.
        let shortest = if aim.least_rate > 0.0 { self.area.turning.radius } else { 0.0 };
        let is_good = last.along - first.along > shortest.max(SHORTEST * self.reach)
            && aim.is_met_by(&self.swept(&Course::of([segment], StretchKind::Lane)))
            && self.area.can_sweep(segment);
        is_good.then_some(Stretch { segment, first, last })
    }

    /// The end of a patch, `along` its line or drawn back towards its `other` end.
    fn end(
        &self,
        aim: Goal,
        guide: Guide,
        mut along: f64,
        other: f64,
        is_first: bool,
        cramped: &mut usize,
    ) -> Option<End> {
        let turning = self.area.turning;
        let pose = |along: f64| {
            let pose = guide.segment(along, along).from;
            if is_first { pose.flipped() } else { pose }
        };
        let open = |along: f64| End { along, run_out: None, seconds: 0.0 };
        if guide.curvature > 0.0 {
            return Some(open(along));
        }
        if let Some((run, seconds)) = turning.way_out(pose(along)) {
            return Some(End { along, run_out: Some(run), seconds });
        }
        if *cramped > 0 {
            *cramped -= 1;
            let leave = || self.roadmap.can_leave(pose(along)).then_some(());
            if self.dead_ends.way_out(aim, pose(along), leave).is_some() {
                let seconds = CRAMPED_END * turning.u_turn();
                return Some(End { seconds, ..open(along) });
            }
        }
        let inwards = if is_first { 1.0 } else { -1.0 };
        while (other - along) * inwards > 0.0 {
            if turning.can_circle(pose(along)) {
                return Some(open(along));
            }
            along += inwards * turning.step() / 2.0;
        }
        None
    }

    /// A run-out is kept only where the transits would not find as good a way by themselves.
    fn course(&self, Stretch { segment, first, last }: Stretch) -> Course {
        let radius = self.area.turning.radius;
        let is_needed = |run: &Segment| {
            run.length > SHORT_RUN_OUT * radius
                || (run.length > 0.0 && !self.roadmap.can_leave(run.from))
        };
        let run_out = |end: End| Course::of(end.run_out.filter(is_needed), StretchKind::Transit);
        let kind = if segment.turn == 0.0 { StretchKind::Lane } else { StretchKind::Lap };
        run_out(first).reversed().then(Course::of([segment], kind)).then(run_out(last))
    }

    /// How much of the drive to `metres` along the line the tool may stay on for.
    fn clear_to(&self, guide: Guide, metres: f64) -> f64 {
        farthest(metres, |metres| {
            self.area.can_sweep(Segment::steered(guide.from, metres, guide.curvature))
        })
    }
}

impl PatchSearch for SteeredPatches<'_> {
    type Patch = Course;

    const WORTHWHILE: f64 = 0.15;

    fn hope(&self, goal: Goal, near: &dyn Fn(f64) -> Vec<Speck>) -> Option<f64> {
        let (guides, specks) = (self.guides(goal), near(self.sight()));
        guides.into_iter().map(|guide| self.hope_along(guide, &specks).0).reduce(f64::max)
    }

    fn find(
        &self,
        goal: Goal,
        near: &dyn Fn(f64) -> Vec<Speck>,
        enough: f64,
    ) -> Option<(f64, Option<Course>)> {
        let Patch { guide, course, rate } =
            self.best(goal, &self.guides(goal), &near(self.sight()))?;
        let longer = || self.best(goal, &[guide], &near(FAR_SIGHT * self.sight()));
        Some((rate, (rate >= enough).then(|| longer().map_or(course, |longer| longer.course))))
    }

    fn swept(&self, course: &Course) -> DoneLines {
        DoneLines::of(self.tool, course.working_runs(self.area.turning.stored_sag()))
    }
}
