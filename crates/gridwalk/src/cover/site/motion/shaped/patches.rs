//! Finds the straight patch that best sweeps the ground round a missed point, with its leads.

use std::f64::consts::PI;

use geo::{Coord, Line};

use super::area::ShapedArea;
use crate::cover::site::coverage::DoneLines;
use crate::cover::site::links::Way;
use crate::cover::site::route::{Polyline, StretchKind};
use crate::cover::site::touch_up::lines::{SHIFTS, SIGHT, directions, long_walls};
use crate::cover::site::touch_up::{
    DeadEnds, Goal, PatchSearch, Speck, area_within, worthwhile_stretch,
};
use crate::geometry::{EdgeIndex, Vector, distance_to, farthest, nearest_on, segments, toward};
use crate::machine::{Gear, Pose, Segment};
use crate::sorting::SortByNumber;

/// The nearest walls along which a patch is tried.
const WALLS: usize = 4;
/// A patch that hugs a wall may be this much worse than another, as it leaves no sliver there.
const ALONG_WALL: f64 = 1.25;
/// In U-turns: what the way to a patch and on from it is taken to cost.
const OVERHEAD: f64 = 1.2;
/// In sights: the specks this near lengthen the patch that was chosen.
const FAR_SIGHT: f64 = 25.0;
/// The searches for a lead that may fail before only ends at turning places are tried.
const FAILED_LEADS: usize = 10;

/// An endless line, from the pose at which the tool is by the missed point.
#[derive(Clone, Copy)]
struct StraightGuide {
    from: Pose,
    preference: f64,
}

struct Patch {
    guide: StraightGuide,
    /// The part with the tool on, and the whole with its leads.
    working: Line,
    path: Polyline,
    rate: f64,
}

pub(super) struct ShapedPatches<'a> {
    area: &'a ShapedArea<'a>,
    /// The lines along which the body hugs a wall, which are marked, and those through the passages.
    walls: EdgeIndex<bool>,
    lane_headings: Vec<f64>,
    /// For the way out, and for the way in.
    dead_ends: [DeadEnds; 2],
}

impl<'a> ShapedPatches<'a> {
    pub fn new(area: &'a ShapedArea<'a>, lane_headings: Vec<f64>) -> Self {
        let space = area.spins.space;
        let mut walls: Vec<_> = area
            .spins
            .passages
            .iter()
            .flat_map(|way| segments(way))
            .map(|line| (line, false))
            .collect();
        let hugged = long_walls(&area.whole.places, space.tolerance(), space.machine.tool.reach());
        walls.extend(hugged.into_iter().map(|wall| (wall, true)));
        let dead_ends = [(); 2].map(|()| DeadEnds::new(space.machine.footprint.swing()));
        Self { area, walls: EdgeIndex::new(walls.into_iter()), lane_headings, dead_ends }
    }

    fn guides(&self, at: Coord) -> Vec<StraightGuide> {
        let (spins, tool) = (self.area.spins, self.area.spins.machine.tool);
        let range = spins.machine.footprint.swing() + tool.width();
        let walls = self.walls.around(at).take(WALLS);
        let walls: Vec<_> = walls.filter(|&(wall, _)| distance_to(wall, at) < range).collect();
        let both_ways = |heading: f64| [heading, heading + PI];
        // The tool's centre is abreast of the point, or a disc just gets to it.
        let placed = |heading: f64, aside: f64, preference: f64| {
            let short = if tool.is_bar {
                0.0
            } else {
                0.8 * (tool.reach().powi(2) - aside * aside).max(0.0).sqrt()
            };
            let from = Pose { at, heading }.place(-tool.offset - Coord { x: short, y: aside });
            StraightGuide { from: Pose { at: from, heading }, preference }
        };
        let mut guides = Vec::new();
        for &(wall, hugs) in &walls {
            for heading in both_ways(wall.delta().heading()) {
                let aside = toward(heading).cross(at - nearest_on(wall, at)) - tool.offset.y;
                guides.push(placed(heading, aside, if hugs { ALONG_WALL } else { 1.0 }));
            }
        }
        let along_walls = walls.iter().map(|(wall, _)| wall.delta().heading());
        for heading in directions(self.lane_headings.iter().copied().chain(along_walls))
            .into_iter()
            .flat_map(both_ways)
        {
            guides.extend(SHIFTS.map(|shift| placed(heading, shift * tool.reach(), 1.0)));
        }
        guides.retain(|guide| spins.holds(guide.from));
        guides
    }

    fn rate(&self, guide: StraightGuide, area: f64, seconds: f64) -> f64 {
        guide.preference * area / (seconds + OVERHEAD * self.area.spins.machine.u_turn())
    }

    /// The clear stretch of a guide that is worth driving, and its rate were no lead needed.
    fn hope_along(
        &self,
        guide: StraightGuide,
        specks: &[Speck],
    ) -> (f64, StraightGuide, (f64, f64)) {
        let (spins, machine) = (self.area.spins, self.area.spins.machine);
        let covers: Vec<_> =
            specks.iter().filter_map(Speck::along_line(guide.from, machine.tool)).collect();
        let overhead = OVERHEAD * machine.u_turn() / machine.drive.driving(1.0);
        let ((behind, ahead), _) =
            worthwhile_stretch(covers.iter().copied(), machine.tool.reach(), overhead);
        let [behind, ahead] =
            [behind.min(-spins.shortest()), ahead.max(spins.shortest())].map(|metres| {
                farthest(metres, |metres| {
                    let ends = [metres.min(0.0), metres.max(0.0)];
                    spins.body.clears(Segment::steered(guide.from, metres, 0.0))
                        && spins.is_work(&ends.map(|metres| guide.from.ahead(metres).at))
                })
            });
        let area = area_within(covers.into_iter(), (behind, ahead));
        (self.rate(guide, area, machine.drive.driving(ahead - behind)), guide, (behind, ahead))
    }

    fn sight(&self) -> f64 {
        let machine = self.area.spins.machine;
        SIGHT * machine.footprint.swing().max(machine.tool.spacing())
    }

    /// The best patch along any of `guides`, which counts the `specks` that it sweeps.
    fn best(&self, goal: Goal, guides: &[StraightGuide], specks: &[Speck]) -> Option<Patch> {
        let (spins, machine) = (self.area.spins, self.area.spins.machine);
        let covers = |guide: StraightGuide| {
            specks.iter().filter_map(Speck::along_line(guide.from, machine.tool))
        };
        let mut hopes: Vec<_> =
            guides.iter().map(|&guide| self.hope_along(guide, specks)).collect();
        hopes.sort_falling(|it| it.0);
        let (mut best, mut searches) = (None::<Patch>, FAILED_LEADS);
        for (hope, guide, (behind, ahead)) in hopes {
            let to_beat =
                best.as_ref().map_or(goal.least_rate - f64::MIN_POSITIVE, |best| best.rate);
            if hope <= to_beat {
                break;
            }
            let points =
                |(from, to): (f64, f64)| [from, to].map(|metres| guide.from.ahead(metres).at);
            let does = |span: (f64, f64)| {
                span.1 - span.0 >= spins.shortest()
                    && goal.is_met_by(&DoneLines::of(machine.tool, [points(span)]))
            };
            if !does((behind, ahead)) {
                continue;
            }
            let Some((behind, mut path)) = self.end(goal, guide, behind, &mut searches, Way::In)
            else {
                continue;
            };
            let Some((ahead, out)) = self.end(goal, guide, ahead, &mut searches, Way::Out) else {
                continue;
            };
            path.push(out.points[0], StretchKind::Lane);
            path.extend(&out);
            let rate = self.rate(
                guide,
                area_within(covers(guide), (behind, ahead)),
                path.seconds(machine.drive),
            );
            if rate > to_beat && does((behind, ahead)) {
                let [start, end] = points((behind, ahead));
                best = Some(Patch { guide, working: Line::new(start, end), path, rate });
            }
        }
        best
    }

    /// The end of a patch, `along` its line or drawn back to where it has a lead that `way`.
    fn end(
        &self,
        goal: Goal,
        guide: StraightGuide,
        along: f64,
        searches: &mut usize,
        way: Way,
    ) -> Option<(f64, Polyline)> {
        let spins = self.area.spins;
        let swing = spins.machine.footprint.swing();
        let drawn_back = [0.0, 0.7, 2.0, 4.5]
            .into_iter()
            .map(|swings| swings * swing)
            .filter(|&metres| metres <= along.abs());
        drawn_back.map(|metres| along - metres.copysign(along)).find_map(|along| {
            let pose = guide.from.ahead(along);
            let lead = || spins.lead(pose, way);
            let found = match spins.can_spin(pose.at) {
                true => lead(),
                false if *searches == 0 => None,
                false => self.dead_ends[usize::from(way == Way::In)].way_out(goal, pose, lead),
            };
            *searches = searches.saturating_sub(usize::from(found.is_none()));
            Some((along, found?))
        })
    }

    /// The drive that takes the tool over the same ground the other way.
    fn turned_round(&self, working: Line) -> Option<Polyline> {
        let spins = self.area.spins;
        let shift = spins.machine.tool.offset.turned(working.delta().unit()) * 2.0;
        let line = Line::new(working.end + shift, working.start + shift);
        let segment = Segment::along(line, Gear::Forward);
        let fits = spins.holds(segment.from) && spins.body.clears(segment);
        fits.then(|| {
            spins.with_leads(&Polyline::through(vec![line.start, line.end], StretchKind::Lane))
        })?
    }
}

impl PatchSearch for ShapedPatches<'_> {
    /// The ways to drive it.
    type Patch = Vec<Polyline>;

    const WORTHWHILE: f64 = 0.08;

    fn hope(&self, goal: Goal, near: &dyn Fn(f64) -> Vec<Speck>) -> Option<f64> {
        let (guides, specks) = (self.guides(goal.at), near(self.sight()));
        guides.into_iter().map(|guide| self.hope_along(guide, &specks).0).reduce(f64::max)
    }

    fn find(
        &self,
        goal: Goal,
        near: &dyn Fn(f64) -> Vec<Speck>,
        enough: f64,
    ) -> Option<(f64, Option<Vec<Polyline>>)> {
        let sight = self.sight();
        let patch = self.best(goal, &self.guides(goal.at), &near(sight))?;
        if patch.rate < enough {
            return Some((patch.rate, None));
        }
        let rate = patch.rate;
        let Patch { working, path, .. } =
            self.best(goal, &[patch.guide], &near(FAR_SIGHT * sight)).unwrap_or(patch);
        Some((rate, Some(std::iter::once(path).chain(self.turned_round(working)).collect())))
    }

    fn swept(&self, ways: &Vec<Polyline>) -> DoneLines {
        DoneLines::of(
            self.area.spins.machine.tool,
            ways[0].working_runs().into_iter().map(|run| run.points),
        )
    }
}
