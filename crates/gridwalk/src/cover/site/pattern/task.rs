//! The units of a pattern, which are each driven whole, and the ways to drive them.

use geo::{Coord, Line};

use super::blocks::Block;
use super::laps::Ring;
use crate::cover::site::path::{Path, StretchKind};
use crate::cover::site::transit::{Router, Stop};
use crate::geometry::{Vector, distance_to, nearest_on, segments};

/// The points round a lap at which the search may begin it.
const LAP_ENTRIES: u32 = 12;
/// A block that is driven against its rows' directions spoils the light and dark of the stripes
/// along its seams. That costs as much as driving them so many times.
const SPOILT_SEAM: f64 = 1.0;

pub(super) enum Work {
    Block(Block),
    /// Laps that lie side by side, in their order and direction.
    Nest(Vec<Ring>),
    /// Strips in their order, and whether they may be driven backwards instead.
    Strips(Vec<Path>, bool),
}

pub(super) struct Task {
    pub work: Work,
    /// The number of its pass.
    pub pass: usize,
    /// All tasks of a lower rank come before it.
    pub rank: usize,
}

/// One way to drive a task.
#[derive(Clone, Copy)]
pub(super) struct Variant {
    choice: Choice,
    pub entry: Stop,
    pub exit: Stop,
    /// From entry to exit, with any penalty.
    pub seconds: f64,
}

#[derive(Clone, Copy, Default)]
struct Choice {
    /// From the last strip to the first.
    backwards: bool,
    /// Each strip from its end to its start.
    flipped: bool,
    /// A nest begins at its nearest point to this.
    near: Coord,
}

impl Task {
    pub fn variants(&self, router: &Router<'_>) -> Vec<Variant> {
        let choice = |(backwards, flipped)| Choice { backwards, flipped, ..Choice::default() };
        let choices = match &self.work {
            Work::Block(block) if block.lanes.len() == 1 => {
                [(false, false), (false, true)].map(choice).to_vec()
            }
            Work::Block(_) => {
                [(false, false), (true, false), (false, true), (true, true)].map(choice).to_vec()
            }
            Work::Strips(_, true) => [(false, false), (true, true)].map(choice).to_vec(),
            Work::Strips(_, false) => vec![Choice::default()],
            Work::Nest(rings) => {
                spread(&rings[0]).map(|near| Choice { near, ..Choice::default() }).collect()
            }
        };
        choices.into_iter().map(|choice| self.variant(choice, router)).collect()
    }

    /// For a nest, the way that begins nearest to `near`.
    pub fn variant_near(&self, near: Coord, router: &Router<'_>) -> Option<Variant> {
        matches!(self.work, Work::Nest(_))
            .then(|| self.variant(Choice { near, ..Choice::default() }, router))
    }

    /// Its strips in driving order. Laps begin at a corner if one is within `snap` metres.
    pub fn strips(&self, variant: &Variant, snap: f64) -> Vec<Path> {
        self.strips_of(variant.choice, snap)
    }

    fn strips_of(&self, Choice { backwards, flipped, mut near }: Choice, snap: f64) -> Vec<Path> {
        let mut strips: Vec<_> = match &self.work {
            Work::Block(block) => block
                .lanes
                .iter()
                .map(|lane| Path::through(vec![lane.start, lane.end], StretchKind::Lane))
                .collect(),
            Work::Strips(strips, _) => strips.clone(),
            Work::Nest(rings) => {
                let lap = |ring: &Ring| {
                    let points = beginning_near(ring, near, snap);
                    near = points[0];
                    Path::through(points, StretchKind::Lap)
                };
                rings.iter().map(lap).collect()
            }
        };
        if backwards {
            strips.reverse();
        }
        if flipped {
            strips.iter_mut().for_each(Path::reverse);
        }
        strips
    }

    fn variant(&self, choice: Choice, router: &Router<'_>) -> Variant {
        let (space, drive) = (router.space(), router.space().machine.drive);
        let strips = self.strips_of(choice, space.spacing());
        let between =
            |pair: &[Path]| router.seconds(Stop::end_of(&pair[0]), Stop::start_of(&pair[1]));
        let mut seconds: f64 = strips.iter().map(|strip| drive.seconds_along(&strip.points)).sum();
        seconds += strips.windows(2).map(between).sum::<f64>();
        if let (Work::Block(block), true) = (&self.work, choice.flipped) {
            seconds += SPOILT_SEAM * drive.driving(block.seam);
        }
        Variant {
            choice,
            entry: Stop::start_of(&strips[0]),
            exit: Stop::end_of(&strips[strips.len() - 1]),
            seconds,
        }
    }
}

/// Points at even distances round a ring.
fn spread(ring: &Ring) -> impl Iterator<Item = Coord> + '_ {
    let length: f64 = segments(ring).map(|line| line.delta().norm()).sum();
    (0..LAP_ENTRIES).filter_map(move |number| {
        let mut left = length * f64::from(number) / f64::from(LAP_ENTRIES);
        let line = segments(ring).find(|line| {
            left -= line.delta().norm();
            left < 0.0
        })?;
        Some(line.end + line.delta().unit() * left)
    })
}

/// The whole ring from its nearest point to `near`, or from a corner within `snap` metres of that.
pub(crate) fn beginning_near(ring: &[Coord], near: Coord, snap: f64) -> Vec<Coord> {
    let by_distance = |a: &(usize, Line), b: &(usize, Line)| {
        distance_to(a.1, near).total_cmp(&distance_to(b.1, near))
    };
    let (number, edge) = segments(ring).enumerate().min_by(by_distance).expect("a ring has edges");
    let point = nearest_on(edge, near);
    let (before, after) = ((point - edge.start).norm(), (edge.end - point).norm());
    let from_corner = |corner: usize| [&ring[corner..], &ring[1..=corner]].concat();
    match before.min(after) <= snap {
        true => from_corner(if before < after { number } else { number + 1 }),
        false => [&[point], &ring[number + 1..], &ring[1..=number], &[point]].concat(),
    }
}
