//! Squares the corners of a lap: it drives on into the corner, turns with the tool up, and sets it
//! down where the next side begins. With a reverse gear it backs into the corner.

use geo::{Coord, Line};

use crate::cover::site::motion::steered::area::SteeredArea;
use crate::cover::site::motion::steered::links::CurveFinder;
use crate::cover::site::route::{Course, StretchKind};
use crate::geometry::{Vector, distance_to, farthest, meeting, toward};
use crate::machine::{Gear, Pose, Segment, Tool};
use crate::sorting::SortByNumber;

/// A move is a part of a corner if, within this many radii of its middle, the lap turns at that
/// share of full lock.
const NEAR: f64 = 0.4;
const TIGHT: f64 = 0.25;
/// In radians: the corners that are looked at.
const GENTLEST: f64 = 0.8;
const SHARPEST: f64 = 2.85;
/// A turn has to gain this share of the radius times the spacing. At a right angle it gains 0.43.
const LEAST_GAIN: f64 = 0.17;
/// A loop has to clear this share of its crescent too.
const LEAST_OF_A_CRESCENT: f64 = 0.7;
/// The share of the ground that a longer drive into the corner sweeps that has to be new.
const LEAST_NEW: f64 = 0.03;
/// The points along a corner's box at which its ground is measured.
const SAMPLES: f64 = 70.0;
/// The lengths that are tried for each of the two drives, and the pairs of them that get a turn tried.
const LENGTHS: u32 = 12;
const TURNS_TRIED: usize = 30;

/// `lap` is driven from its start. `is_wanted` tells the ground that only it can sweep.
pub(super) fn squared(
    area: &SteeredArea<'_>,
    lap: &[Segment],
    is_wanted: &(dyn Fn(Coord) -> bool + Sync),
) -> Course {
    let (radius, mut driven) = (area.turning.radius, (0.0, 0.0));
    // The metres and the radians from the start to the end of each move.
    let sums = lap.iter().map(|step| {
        driven = (driven.0 + step.length, driven.1 + step.turn.abs());
        driven
    });
    let sums: Vec<_> = sums.collect();
    let turned = |metres: f64| {
        let number = sums.partition_point(|sum| sum.0 < metres).min(lap.len() - 1);
        let ahead = ((sums[number].0 - metres) / lap[number].length).clamp(0.0, 1.0);
        sums[number].1 - ahead * lap[number].turn.abs()
    };
    let is_bent = |(step, sum): (&Segment, &(f64, f64))| {
        let middle = sum.0 - step.length / 2.0;
        turned(middle + NEAR * radius) - turned(middle - NEAR * radius) > TIGHT * 2.0 * NEAR
    };
    let moves: Vec<_> = lap.iter().copied().zip(lap.iter().zip(&sums).map(is_bent)).collect();
    let runs: Vec<_> = moves.chunk_by(|a, b| a.1 == b.1).collect();
    let driven = |(number, run): (usize, &&[(Segment, bool)])| {
        let is_corner = number > 0 && number + 1 < runs.len() && run[0].1;
        let run: Vec<_> = run.iter().map(|it| it.0).collect();
        let square = is_corner.then(|| Corner::new(area, &run)?.squared(is_wanted)).flatten();
        square.unwrap_or_else(|| Course::of(run, StretchKind::Lap)).0
    };
    Course(runs.iter().enumerate().flat_map(driven).collect())
}

struct Corner<'a> {
    area: &'a SteeredArea<'a>,
    round: &'a [Segment],
    /// At the end of the side before it, and at the start of the side after it.
    from: Pose,
    to: Pose,
    /// The metres beyond those two poses over which the tool has anything to gain.
    longest: [f64; 2],
}

/// Ground that the two sides leave, with the metres that each would have to go on to sweep it.
struct Sample {
    needs: [f64; 2],
    is_swept_round: bool,
}

impl<'a> Corner<'a> {
    fn new(area: &'a SteeredArea<'a>, round: &'a [Segment]) -> Option<Self> {
        let bend = round.iter().map(|step| step.turn).sum::<f64>().abs();
        (GENTLEST..SHARPEST).contains(&bend).then_some(())?;
        let (from, to, tool) =
            (round[0].from, round.last()?.end(), area.turning.space.machine.tool);
        let ray = |pose: Pose| Line::new(pose.at, pose.ahead(1.0).at);
        let apex = meeting(ray(from), ray(to))?;
        let beyond = (tool.reach() + tool.offset.y.abs()) * (bend / 2.0).tan();
        let longest = [
            (apex - from.at).dot(toward(from.heading)) + beyond - tool.offset.x,
            (to.at - apex).dot(toward(to.heading)) + beyond + tool.offset.x,
        ];
        Some(Self { area, round, from, to, longest: longest.map(|metres| metres.max(0.0)) })
    }

    fn ahead(&self, metres: f64) -> Segment {
        Segment::line(self.from, metres, Gear::Forward)
    }

    fn behind(&self, metres: f64) -> Segment {
        Segment::line(self.to.ahead(-metres), metres, Gear::Forward)
    }

    /// `None` where no way is found that gains enough.
    fn squared(&self, is_wanted: &dyn Fn(Coord) -> bool) -> Option<Course> {
        let (area, turning) = (self.area, self.area.turning);
        let (tool, spacing) = (turning.space.machine.tool, turning.space.spacing());
        let radius = (turning.radius - tool.offset.y.abs()).max(tool.reach().min(turning.radius));
        let can_turn = |pose: Pose| turning.drive.reverses || turning.can_circle(pose);
        let lengths = |longest: f64, drive: &dyn Fn(f64) -> (Segment, Pose)| -> Vec<f64> {
            let clear = farthest(longest, |metres| area.can_sweep(drive(metres).0));
            let clear = farthest(clear, |metres| can_turn(drive(metres).1));
            let step = (clear / f64::from(LENGTHS)).max(spacing / 4.0);
            let shorter = (0..LENGTHS).map(|number| clear - step * f64::from(number));
            shorter.filter(|&metres| metres > spacing / 8.0).chain([0.0]).collect()
        };
        let aheads = lengths(self.longest[0], &|it| (self.ahead(it), self.ahead(it).end()));
        let behinds =
            lengths(self.longest[1], &|it| (self.behind(it), self.behind(it).from.flipped()));

        if aheads.len() + behinds.len() == 2 {
            return None;
        }
        let (samples, each) = self.samples(is_wanted);
        let round = samples.iter().filter(|sample| sample.is_swept_round).count() as f64;
        let is_in_corner =
            |it: &&Sample| it.needs[0] <= self.longest[0] || it.needs[1] <= self.longest[1];
        let crescent =
            samples.iter().filter(is_in_corner).filter(|it| !it.is_swept_round).count() as f64;
        let forwards =
            if turning.drive.reverses { 0.0 } else { LEAST_OF_A_CRESCENT * crescent * each };
        let mut tries = Vec::new();
        for (&ahead, &behind) in aheads.iter().flat_map(|a| behinds.iter().map(move |b| (a, b))) {
            let swept = samples.iter().filter(|it| it.needs[0] <= ahead || it.needs[1] <= behind);
            let gain = (swept.count() as f64 - round) * each;
            if gain > forwards.max(LEAST_GAIN * radius * spacing) {
                tries.push((gain - LEAST_NEW * (ahead + behind) * spacing, ahead, behind));
            }
        }
        tries.sort_falling(|it| it.0);
        tries.into_iter().take(TURNS_TRIED).find_map(|(_, ahead, behind)| {
            let work = |segment| Course::of([segment], StretchKind::Lap);
            Some(
                work(self.ahead(ahead))
                    .then(self.turn(ahead, behind)?)
                    .then(work(self.behind(behind))),
            )
        })
    }

    /// From the end of the drive `ahead` to the start of that `behind`.
    fn turn(&self, ahead: f64, behind: f64) -> Option<Course> {
        let (turning, from) = (self.area.turning, self.from.ahead(ahead));
        let curve = CurveFinder::new(turning).clear_curve(from, self.to.ahead(-behind));
        let direct =
            curve.map(|it| Course::of(it.segments(from, turning.radius), StretchKind::Transit));
        let back = [
            Segment::line(from, ahead, Gear::Reverse),
            Segment::line(self.to, behind, Gear::Reverse),
        ];
        let moves = [&back[..1], self.round, &back[1..]].concat();
        let shunting = turning.drive.reverses.then(|| Course::of(moves, StretchKind::Transit));
        let seconds = |course: &Course| course.seconds(turning.drive);
        direct.into_iter().chain(shunting).min_by(|a, b| seconds(a).total_cmp(&seconds(b)))
    }

    /// And the square metres that each stands for.
    fn samples(&self, is_wanted: &dyn Fn(Coord) -> bool) -> (Vec<Sample>, f64) {
        let tool = self.area.turning.space.machine.tool;
        let chords = self.round.iter().flat_map(|step| step.chords(tool.reach() / 50.0));
        let points: Vec<_> = [self.from.at].into_iter().chain(chords.map(|it| it.end)).collect();
        let (track, swaths) = (tool.track(&points), tool.bar_swaths(&points));
        let is_swept_round = |at: Coord| match tool.is_bar {
            true => swaths.iter().any(|swath| swath.holds(at)),
            false => track.iter().any(|&line| distance_to(line, at) <= tool.reach()),
        };
        let ends = [self.from.ahead(self.longest[0]).at, self.to.ahead(-self.longest[1]).at];
        let all = || points.iter().chain(&ends);
        let middle = (self.from.at + self.to.at + ends[0] + ends[1]) / 4.0;
        let half =
            all().map(|&at| (at - middle).norm()).fold(0.0, f64::max) + tool.lever() + tool.reach();
        // The lattice is turned, so that no row of it runs along a side.
        let (way, step) = (toward(self.from.heading + 0.4), 2.0 * half / SAMPLES);
        let lattice = (0..SAMPLES as u32).flat_map(|x| (0..SAMPLES as u32).map(move |y| (x, y)));
        let (ahead, behind) = (needed(tool, self.from, 1.0), needed(tool, self.to, -1.0));
        let sample = |(x, y): (u32, u32)| {
            let local = Coord { x: f64::from(x) * step - half, y: f64::from(y) * step - half };
            let at = middle + local.turned(way);
            let needs = [ahead(at), behind(at)];
            if needs[0].min(needs[1]) <= 0.0 || !is_wanted(at) {
                return None;
            }
            Some(Sample { needs, is_swept_round: is_swept_round(at) })
        };
        (lattice.filter_map(sample).collect(), step * step)
    }
}

/// The metres ahead of `pose`, or for a negative `sign` behind it, at which the tool meets a point.
fn needed(tool: Tool, pose: Pose, sign: f64) -> impl Fn(Coord) -> f64 {
    let (ahead, centre) = (toward(pose.heading), pose.place(tool.offset));
    move |at| match tool.reach().powi(2) - ahead.cross(at - centre).powi(2) {
        ..0.0 => f64::INFINITY,
        _ if tool.is_bar => sign * ahead.dot(at - centre),
        square => sign * ahead.dot(at - centre) - square.sqrt(),
    }
}
