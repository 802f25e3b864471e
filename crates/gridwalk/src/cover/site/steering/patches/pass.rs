//! Finds the short pass, straight or round a turning circle, that best sweeps the ground round a
//! missed point.

use std::f64::consts::{PI, TAU};

use geo::Coord;

use super::super::course::Course;
use super::super::transit::Roadmap;
use super::super::work::Work;
use crate::LegKind;
use crate::cover::site::coverage::{
    Cover, DoneLines, Goal, PassFinder, Speck, area_within, worthwhile_stretch,
};
use crate::geometry::{
    EdgeIndex, Vector, distance_to, farthest, nearest_on, rings, segments, simplified_ring, skew,
    toward,
};
use crate::machine::{Pose, Segment, Tool};

/// Straight passes are tried in so many even directions, and along so many of the nearest walls.
const DIRECTIONS: u32 = 8;
const WALLS: usize = 6;
/// In shares of the reach: how far to the side of the point a pass may go.
const SHIFTS: [f64; 5] = [0.0, 0.5, -0.5, 0.95, -0.95];
/// Circles are tried round so many centres about the point, and at so many edges of the turning areas.
const CIRCLES: u32 = 8;
const CENTRE_EDGES: usize = 12;
/// The way to a pass and on from it is taken to cost so many U-turns.
const OVERHEAD: f64 = 1.5;
/// An arc has to be this much better than a straight pass, and a pass along the lanes may be this
/// much worse.
const ARC_HANDICAP: f64 = 1.3;
const ALONG_LANES: f64 = 1.15;
/// So many ends are tried from which no straight drive leads to a turning circle. Each is taken to
/// cost so many U-turns.
const CRAMPED_TRIES: usize = 6;
const CRAMPED_END: f64 = 2.0;
/// After so many straight passes to which the roadmap has no way, only circles are tried.
const CUT_OFF_TRIES: usize = 8;
/// In radii: a run-out that the transits can find by themselves.
const SHORT_RUN_OUT: f64 = 2.0;
/// In shares of the reach: the shortest pass.
const SHORTEST: f64 = 0.125;
/// A pass is chosen by the specks within so many spacings or radii, and then lengthened by those
/// so many times as far.
const SIGHT: f64 = 4.0;
const FAR_SIGHT: f64 = 12.0;

/// An endless line or a turning circle, from a place near the missed point.
#[derive(Clone, Copy)]
struct Track {
    from: Pose,
    /// To the left; 0 for a line.
    curvature: f64,
    preference: f64,
}

impl Track {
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
struct Pass {
    segment: Segment,
    first: End,
    last: End,
}

/// One end of a pass.
#[derive(Clone, Copy)]
struct End {
    /// In metres along its track.
    along: f64,
    /// The straight drive from there to a turning circle.
    run_out: Option<Segment>,
    /// About the time to such a circle.
    seconds: f64,
}

struct Patch {
    track: Track,
    /// With any straight drives to where the machine can turn.
    course: Course,
    /// The square metres that it sweeps in a second.
    rate: f64,
}

pub(super) struct PatchFinder<'a> {
    work: &'a Work<'a>,
    roadmap: &'a Roadmap<'a>,
    /// The edges of the places where the tool may be on, without their pixel steps.
    walls: EdgeIndex,
    lane_headings: Vec<f64>,
    tool: Tool,
    reach: f64,
}

impl<'a> PatchFinder<'a> {
    pub fn new(work: &'a Work<'a>, roadmap: &'a Roadmap<'a>, lane_headings: Vec<f64>) -> Self {
        let space = work.turning.space;
        let mut walls = Vec::new();
        for ring in rings(&work.whole.places) {
            let ring = simplified_ring(ring, space.margin, |_| true);
            walls.extend(
                segments(&ring).filter(|wall| wall.delta().norm() > space.machine.tool.reach()),
            );
        }
        let walls = EdgeIndex::new(walls.into_iter().map(|wall| (wall, ())));
        Self {
            work,
            roadmap,
            walls,
            lane_headings,
            tool: space.machine.tool,
            reach: space.machine.tool.reach(),
        }
    }

    fn tracks(&self, at: Coord) -> Vec<Track> {
        let (turning, reach) = (self.work.turning, self.reach);
        let Some((place, edge)) = self.work.whole.nearest_place(at) else { return Vec::new() };
        let is_near = |wall: &geo::Line| distance_to(*wall, place) < 2.0 * (turning.radius + reach);
        let walls = self.walls.around(place).take(WALLS).map(|(wall, ())| wall).filter(is_near);
        let walls = walls.chain([edge]).map(|wall| (wall.delta().heading(), 1.0));
        let even =
            (0..DIRECTIONS).map(|number| (PI * f64::from(number) / f64::from(DIRECTIONS), 1.0));
        let lanes = self.lane_headings.iter().map(|&heading| (heading, ALONG_LANES));
        let (mut tracks, mut headings) = (Vec::new(), Vec::new());
        for (heading, preference) in lanes.chain(walls).chain(even) {
            if headings.iter().all(|&other| skew(other, heading) > 1e-3) {
                headings.push(heading);
                let shifted = SHIFTS.map(|shift| Pose { at, heading }.beside(shift * reach));
                let places = shifted.into_iter().chain((place != at).then_some(place));
                let ways =
                    [heading, heading + PI].into_iter().take(1 + usize::from(turning.is_one_way()));
                let poses =
                    places.flat_map(|at| ways.clone().map(move |heading| Pose { at, heading }));
                tracks.extend(poses.map(|tool| Track {
                    from: Pose { at: tool.place(-self.tool.offset), ..tool },
                    curvature: 0.0,
                    preference,
                }));
            }
        }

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
        fitting.sort_by(|&a, &b| miss(a).total_cmp(&miss(b)));
        for centre in fitting {
            if miss(centre) < 2.0 * reach
                && centres.iter().all(|&other| (other - centre).norm() > reach / 4.0)
            {
                centres.push(centre);
                let lead = self.tool.offset.x.atan2(radius - self.tool.offset.y);
                let outwards = (at - centre).unit().turned(toward(-lead));
                let from =
                    Pose { at: centre + outwards * radius, heading: outwards.left().heading() };
                tracks.push(Track {
                    from,
                    curvature: radius.recip(),
                    preference: ARC_HANDICAP.recip(),
                });
            }
        }
        tracks.retain(|track| turning.holds(track.from));
        tracks
    }

    /// The best pass along any of `tracks`, which counts the `specks` that it sweeps.
    fn best(&self, aim: Goal, tracks: &[Track], specks: &[Speck]) -> Option<Patch> {
        let mut hopes: Vec<_> = tracks.iter().map(|&track| self.hope(track, specks)).collect();
        hopes.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut best, mut cramped, mut cut_off) = (None::<Patch>, CRAMPED_TRIES, 0);
        for (hope, track, span) in hopes {
            let to_beat = best.as_ref().map_or(-1.0, |best| best.rate);
            if hope <= to_beat {
                break;
            }
            if cut_off == CUT_OFF_TRIES && track.curvature == 0.0 {
                continue;
            }
            let Some(pass) = self.pass(track, span, aim, &mut cramped) else { continue };
            let Pass { segment, first, last } = pass;
            let swept = area_within(track.covers(specks, self.tool), (first.along, last.along));
            let seconds = first.seconds + self.work.turning.drive.seconds(segment) + last.seconds;
            let rate = self.rate(track, swept, seconds);
            if rate > to_beat {
                match self.roadmap.oriented(self.course(pass)) {
                    Some(course) => best = Some(Patch { track, course, rate }),
                    None => cut_off += usize::from(track.curvature == 0.0),
                }
            }
        }
        best
    }

    fn rate(&self, track: Track, area: f64, seconds: f64) -> f64 {
        track.preference * area / (seconds + OVERHEAD * self.work.turning.u_turn())
    }

    /// The stretch of a track that is worth driving, and its rate were nothing in the way.
    fn hope(&self, track: Track, specks: &[Speck]) -> (f64, Track, (f64, f64)) {
        let (span, area) = worthwhile_stretch(track.covers(specks, self.tool), self.reach);
        (self.rate(track, area, self.work.turning.drive.driving(span.1 - span.0)), track, span)
    }

    /// As much of the span as is clear and can be left.
    fn pass(&self, track: Track, span: (f64, f64), aim: Goal, cramped: &mut usize) -> Option<Pass> {
        let (from, to) = (self.clear_to(track, span.0), self.clear_to(track, span.1));
        let first = self.end(track, (from, to), true, cramped)?;
        let last = self.end(track, (to, first.along), false, cramped)?;
        let segment = track.segment(first.along, last.along);
        let is_good = last.along - first.along > SHORTEST * self.reach
            && self.swept(&Course::of([segment], LegKind::Lane)).meets(aim)
            && self.work.can_sweep(segment);
        is_good.then_some(Pass { segment, first, last })
    }

    /// The end of a pass at so many metres along a track, or drawn back towards its `other` end.
    fn end(
        &self,
        track: Track,
        (mut along, other): (f64, f64),
        is_first: bool,
        cramped: &mut usize,
    ) -> Option<End> {
        let turning = self.work.turning;
        let pose = |along: f64| {
            let pose = track.segment(along, along).from;
            if is_first { pose.flipped() } else { pose }
        };
        let open = |along: f64| End { along, run_out: None, seconds: 0.0 };
        if track.curvature > 0.0 {
            return Some(open(along));
        }
        if let Some((run, seconds)) = turning.way_out(pose(along)) {
            return Some(End { along, run_out: Some(run), seconds });
        }
        if *cramped > 0 {
            *cramped -= 1;
            if self.roadmap.can_leave(pose(along)) {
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
    fn course(&self, Pass { segment, first, last }: Pass) -> Course {
        let radius = self.work.turning.radius;
        let is_needed = |run: &Segment| {
            run.length > SHORT_RUN_OUT * radius
                || (run.length > 0.0 && !self.roadmap.can_leave(run.from))
        };
        let run_out = |end: End| Course::of(end.run_out.filter(is_needed), LegKind::Transit);
        let kind = if segment.turn == 0.0 { LegKind::Lane } else { LegKind::Lap };
        run_out(first).reversed().then(Course::of([segment], kind)).then(run_out(last))
    }

    /// How far towards so many metres the tool may stay on.
    fn clear_to(&self, track: Track, metres: f64) -> f64 {
        farthest(metres, |metres| {
            self.work.can_sweep(Segment::steered(track.from, metres, track.curvature))
        })
    }
}

impl PassFinder for PatchFinder<'_> {
    type Pass = Course;

    const WORTHWHILE: f64 = 0.15;

    fn find(
        &self,
        goal: Goal,
        near: &dyn Fn(f64) -> Vec<Speck>,
        is_final: bool,
    ) -> Option<(f64, Course)> {
        let sight = SIGHT * self.work.turning.radius.max(self.tool.spacing());
        let patch = self.best(goal, &self.tracks(goal.at), &near(sight))?;
        let longer = is_final.then(|| self.best(goal, &[patch.track], &near(FAR_SIGHT * sight)));
        Some((patch.rate, longer.flatten().map_or(patch.course, |longer| longer.course)))
    }

    fn swept(&self, course: &Course) -> DoneLines {
        DoneLines::of(self.tool, course.working_runs(self.work.turning.stored_sag()))
    }
}
