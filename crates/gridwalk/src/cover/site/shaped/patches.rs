//! Finds the straight pass that best sweeps the ground round a missed point, with its leads.

use std::f64::consts::PI;

use geo::{Coord, Line};

use super::work::Work;
use crate::cover::site::coverage::{
    DoneLines, Goal, PassFinder, Speck, area_within, worthwhile_stretch,
};
use crate::cover::site::path::{Path, StretchKind};
use crate::geometry::{
    EdgeIndex, Vector, distance_to, farthest, nearest_on, rings, segments, simplified_ring, skew,
    toward,
};
use crate::machine::{Gear, Pose, Segment};

/// Passes are tried in so many even directions, and along so many of the nearest walls.
const DIRECTIONS: u32 = 8;
const WALLS: usize = 4;
/// In shares of the reach: how far to the side of the point the tool's centre may pass.
const SHIFTS: [f64; 5] = [0.0, 0.5, -0.5, 0.95, -0.95];
/// A pass that hugs a wall may be this much worse than another, as it leaves no sliver there.
const ALONG_WALL: f64 = 1.25;
/// The way to a pass and on from it is taken to cost so many U-turns.
const OVERHEAD: f64 = 1.2;
/// A pass is chosen by the specks within so many spacings or swings, and then lengthened by those
/// so many times as far.
const SIGHT: f64 = 4.0;
const FAR_SIGHT: f64 = 25.0;
/// After so many searches for a lead that fail, only ends at turning places are tried.
const FAILED_LEADS: usize = 10;

/// An endless line, from the pose at which the tool is by the missed point.
#[derive(Clone, Copy)]
struct Track {
    from: Pose,
    preference: f64,
}

struct Patch {
    track: Track,
    /// The part with the tool on, and the whole with its leads.
    pass: Line,
    path: Path,
    rate: f64,
}

pub(super) struct PatchFinder<'a> {
    work: &'a Work<'a>,
    /// The lines along which the body hugs a wall, which are marked, and those through the passages.
    walls: EdgeIndex<bool>,
    lane_headings: Vec<f64>,
}

impl<'a> PatchFinder<'a> {
    pub fn new(work: &'a Work<'a>, lane_headings: Vec<f64>) -> Self {
        let space = work.spins.space;
        let mut walls: Vec<_> = work
            .spins
            .passages
            .iter()
            .flat_map(|way| segments(way))
            .map(|line| (line, false))
            .collect();
        for ring in rings(&work.whole.places) {
            let ring = simplified_ring(ring, space.tolerance(), |_| true);
            let long =
                segments(&ring).filter(|wall| wall.delta().norm() > space.machine.tool.reach());
            walls.extend(long.map(|wall| (wall, true)));
        }
        Self { work, walls: EdgeIndex::new(walls.into_iter()), lane_headings }
    }

    fn tracks(&self, at: Coord) -> Vec<Track> {
        let (spins, tool) = (self.work.spins, self.work.spins.machine.tool);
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
            Track { from: Pose { at: from, heading }, preference }
        };
        let mut tracks = Vec::new();
        for &(wall, hugs) in &walls {
            for heading in both_ways(wall.delta().heading()) {
                let aside = toward(heading).cross(at - nearest_on(wall, at)) - tool.offset.y;
                tracks.push(placed(heading, aside, if hugs { ALONG_WALL } else { 1.0 }));
            }
        }
        let even = (0..DIRECTIONS).map(|number| PI * f64::from(number) / f64::from(DIRECTIONS));
        let mut headings = Vec::new();
        for heading in self
            .lane_headings
            .iter()
            .copied()
            .chain(walls.iter().map(|(wall, _)| wall.delta().heading()))
            .chain(even)
        {
            if headings.iter().all(|&other| skew(other, heading) > 1e-3) {
                headings.push(heading);
                let ways = both_ways(heading).into_iter();
                tracks.extend(ways.flat_map(|heading| {
                    SHIFTS.map(|shift| placed(heading, shift * tool.reach(), 1.0))
                }));
            }
        }
        tracks.retain(|track| spins.holds(track.from));
        tracks
    }

    /// The best pass along any of `tracks`, which counts the `specks` that it sweeps.
    fn best(&self, goal: Goal, tracks: &[Track], specks: &[Speck]) -> Option<Patch> {
        let (spins, machine) = (self.work.spins, self.work.spins.machine);
        let covers =
            |track: Track| specks.iter().filter_map(Speck::along_line(track.from, machine.tool));
        let rate = |track: Track, area: f64, seconds: f64| {
            track.preference * area / (seconds + OVERHEAD * machine.u_turn())
        };
        let hope = |&track: &Track| {
            let ((behind, ahead), _) = worthwhile_stretch(covers(track), machine.tool.reach());
            let [behind, ahead] =
                [behind.min(-spins.shortest()), ahead.max(spins.shortest())].map(|metres| {
                    farthest(metres, |metres| {
                        let ends = [metres.min(0.0), metres.max(0.0)]
                            .map(|metres| track.from.ahead(metres).at);
                        spins.body.clears(Segment::steered(track.from, metres, 0.0))
                            && spins.is_work(&ends)
                    })
                });
            let area = area_within(covers(track), (behind, ahead));
            (rate(track, area, machine.drive.driving(ahead - behind)), track, (behind, ahead))
        };
        let mut hopes: Vec<_> = tracks.iter().map(hope).collect();
        hopes.sort_by(|a, b| b.0.total_cmp(&a.0));
        let (mut best, mut searches) = (None::<Patch>, FAILED_LEADS);
        for (hope, track, (behind, ahead)) in hopes {
            let to_beat =
                best.as_ref().map_or(goal.least_rate - f64::MIN_POSITIVE, |best| best.rate);
            if hope <= to_beat {
                break;
            }
            let points =
                |(from, to): (f64, f64)| [from, to].map(|metres| track.from.ahead(metres).at);
            let does = |span: (f64, f64)| {
                span.1 - span.0 >= spins.shortest()
                    && DoneLines::of(machine.tool, [points(span)]).meets(goal)
            };
            if !does((behind, ahead)) {
                continue;
            }
            let Some((behind, mut path)) =
                self.end(track, behind, &mut searches, |pose| spins.lead_in(pose))
            else {
                continue;
            };
            let Some((ahead, out)) =
                self.end(track, ahead, &mut searches, |pose| spins.lead_out(pose))
            else {
                continue;
            };
            path.push(out.points[0], StretchKind::Lane);
            path.extend(&out);
            let rate = rate(
                track,
                area_within(covers(track), (behind, ahead)),
                path.seconds(machine.drive),
            );
            if rate > to_beat && does((behind, ahead)) {
                let [start, end] = points((behind, ahead));
                best = Some(Patch { track, pass: Line::new(start, end), path, rate });
            }
        }
        best
    }

    /// The end of a pass at so many metres along a track, or drawn back to where it has a `lead`.
    fn end(
        &self,
        track: Track,
        along: f64,
        searches: &mut usize,
        lead: impl Fn(Pose) -> Option<Path>,
    ) -> Option<(f64, Path)> {
        let spins = self.work.spins;
        let swing = spins.machine.footprint.swing();
        let drawn_back = [0.0, 0.7, 2.0, 4.5]
            .into_iter()
            .map(|swings| swings * swing)
            .filter(|&metres| metres <= along.abs());
        drawn_back.map(|metres| along - metres.copysign(along)).find_map(|along| {
            let pose = track.from.ahead(along);
            let found = (*searches > 0 || spins.can_spin(pose.at)).then(|| lead(pose)).flatten();
            *searches = searches.saturating_sub(usize::from(found.is_none()));
            Some((along, found?))
        })
    }

    /// The drive that takes the tool over the same ground the other way.
    fn turned_round(&self, pass: Line) -> Option<Path> {
        let spins = self.work.spins;
        let shift = spins.machine.tool.offset.turned(pass.delta().unit()) * 2.0;
        let line = Line::new(pass.end + shift, pass.start + shift);
        let segment = Segment::along(line, Gear::Forward);
        let fits = spins.holds(segment.from) && spins.body.clears(segment);
        fits.then(|| {
            spins.with_leads(&Path::through(vec![line.start, line.end], StretchKind::Lane))
        })?
    }
}

impl PassFinder for PatchFinder<'_> {
    /// The ways to drive it.
    type Pass = Vec<Path>;

    const WORTHWHILE: f64 = 0.08;

    fn find(
        &self,
        goal: Goal,
        near: &dyn Fn(f64) -> Vec<Speck>,
        is_final: bool,
    ) -> Option<(f64, Vec<Path>)> {
        let machine = self.work.spins.machine;
        let sight = SIGHT * machine.footprint.swing().max(machine.tool.spacing());
        let patch = self.best(goal, &self.tracks(goal.at), &near(sight))?;
        if !is_final {
            return Some((patch.rate, Vec::new()));
        }
        let rate = patch.rate;
        let Patch { pass, path, .. } =
            self.best(goal, &[patch.track], &near(FAR_SIGHT * sight)).unwrap_or(patch);
        Some((rate, std::iter::once(path).chain(self.turned_round(pass)).collect()))
    }

    fn swept(&self, ways: &Vec<Path>) -> DoneLines {
        DoneLines::of(
            self.work.spins.machine.tool,
            ways[0].working_runs().into_iter().map(|run| run.points),
        )
    }
}
