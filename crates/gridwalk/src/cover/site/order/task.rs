//! The units of a pattern, which are each driven whole, and the ways to drive them.

use geo::{Coord, Line};

use crate::cover::site::headlands::Lap;
use crate::cover::site::lanes::stripes::Block;
use crate::cover::site::links::Linker;
use crate::cover::site::motion::Planned;
use crate::cover::site::route::{Course, Stop, StretchKind};
use crate::machine::Machine;

/// The points round a lap at which the search may begin it: the least, the most, and the lane
/// spacings that they lie apart.
const LEAST_ENTRIES: f64 = 2.0;
const MOST_ENTRIES: f64 = 12.0;
const ENTRIES_APART: f64 = 5.0;
/// A block that is driven against its rows' directions spoils the light and dark of the stripes
/// along its seams. That costs this many times the drive along them.
const SPOILT_SEAM: f64 = 1.0;

#[derive(Clone)]
pub(super) enum Task {
    Block(Block),
    /// Curved lanes that lie side by side, each back from the one before.
    Curves(Vec<Course>),
    /// Closed laps that lie side by side, in their order; or one open lap.
    Nest(Vec<Lap>),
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
    /// A block is driven from its last lane to its first. A nest ends by `near`, and does not begin there.
    backwards: bool,
    /// Each lap or lane is driven from its end to its start.
    flipped: bool,
    near: Coord,
}

impl Task {
    pub fn lanes(&self) -> &[Line] {
        if let Self::Block(block) = self { &block.lanes } else { &[] }
    }

    pub fn variants(&self, linker: &impl Linker) -> Vec<Variant> {
        let plain = Choice::default();
        let choices = match self {
            Self::Block(block) if block.lanes.len() > 1 => {
                vec![plain, Choice { backwards: true, ..plain }]
            }
            Self::Curves(_) => vec![plain, Choice { backwards: true, ..plain }],
            Self::Nest(laps) if laps[0].is_closed => spread(&laps[0].course, linker.machine())
                .map(|near| Choice { near, ..plain })
                .collect(),
            _ => vec![plain],
        };
        self.in_each_direction(&choices, linker)
    }

    /// For closed laps, the ways that begin nearest to `from`, and that end nearest to `to`.
    pub fn variants_between(
        &self,
        from: Stop,
        to: Option<Stop>,
        linker: &impl Linker,
    ) -> Vec<Variant> {
        if !matches!(self, Self::Nest(laps) if laps[0].is_closed) {
            return Vec::new();
        }
        let first = Choice { near: from.at, ..Choice::default() };
        let last = to.map(|to| Choice { near: to.at, backwards: true, ..first });
        self.in_each_direction(&Vec::from_iter([first].into_iter().chain(last)), linker)
    }

    /// Its laps or lanes in driving order, after a link from `from`.
    pub fn driven(&self, variant: &Variant, mut from: Stop, linker: &impl Linker) -> Vec<Planned> {
        let mut courses = self.courses(variant.choice, linker.machine());
        let laps = if let Self::Nest(laps) = self { &laps[..] } else { &[] };
        let mut near = variant.entry.at;
        for (lap, course) in laps.iter().zip(&mut courses).filter(|(lap, _)| lap.is_closed) {
            if let Some(entered) = linker.entered(lap, from, near) {
                *course = entered;
            }
            (from, near) = (course.exit(), course.end().ahead(lap_change(linker.machine())).at);
        }
        let depths = (0..).map(|number| laps.get(number).map(|lap: &Lap| lap.depth));
        courses
            .into_iter()
            .zip(depths)
            .map(|(course, lap_depth)| Planned { course, lap_depth })
            .collect()
    }

    fn in_each_direction(&self, choices: &[Choice], linker: &impl Linker) -> Vec<Variant> {
        let either_way = match self {
            Self::Block(_) | Self::Curves(_) => true,
            Self::Nest(laps) => laps.iter().all(|lap| lap.either_way),
        };
        let flipped =
            choices.iter().filter(|_| either_way).map(|&it| Choice { flipped: true, ..it });
        choices.iter().copied().chain(flipped).map(|choice| self.variant(choice, linker)).collect()
    }

    fn courses(
        &self,
        Choice { backwards, flipped, mut near }: Choice,
        machine: &Machine,
    ) -> Vec<Course> {
        let directed = |course: Course| if flipped { course.reversed() } else { course };
        let mut courses: Vec<_> = match self {
            Self::Block(block) => {
                let lane = |lane: &Line| {
                    let ends =
                        if flipped { [lane.end, lane.start] } else { [lane.start, lane.end] };
                    Course::through(ends.to_vec(), StretchKind::Lane)
                };
                block.lanes.iter().map(lane).collect()
            }
            Self::Curves(lanes) => lanes.iter().cloned().map(directed).collect(),
            Self::Nest(laps) if !laps[0].is_closed => vec![directed(laps[0].course.clone())],
            Self::Nest(laps) => {
                let onward = if backwards { -lap_change(machine) } else { lap_change(machine) };
                let begun = |lap: &Lap| {
                    let course = directed(lap.course.begun_near(near, machine.tool.spacing()));
                    near = course.start().ahead(onward).at;
                    course
                };
                if backwards {
                    laps.iter().rev().map(begun).collect()
                } else {
                    laps.iter().map(begun).collect()
                }
            }
        };
        if backwards {
            courses.reverse();
        }
        courses
    }

    fn variant(&self, choice: Choice, linker: &impl Linker) -> Variant {
        let (drive, courses) = (linker.machine().drive, self.courses(choice, linker.machine()));
        let between = |pair: &[Course]| linker.estimate(pair[0].exit(), pair[1].entry());
        let mut seconds: f64 = courses.iter().map(|course| course.seconds(drive)).sum();
        seconds += courses.windows(2).map(between).sum::<f64>();
        if let (Self::Block(block), true) = (self, choice.flipped) {
            seconds += SPOILT_SEAM * drive.driving(block.seam);
        }
        Variant {
            choice,
            entry: courses[0].entry(),
            exit: courses[courses.len() - 1].exit(),
            seconds,
        }
    }
}

/// The metres that a machine goes on while it changes to the lap beside it, by two opposite arcs.
fn lap_change(machine: &Machine) -> f64 {
    let aside = machine.tool.spacing().min(2.0 * machine.drive.radius);
    (aside * (4.0 * machine.drive.radius - aside)).sqrt()
}

/// Points at even distances round a lap.
fn spread(lap: &Course, machine: &Machine) -> impl Iterator<Item = Coord> {
    let count = lap.metres() / (ENTRIES_APART * machine.tool.spacing());
    let count = count.round().clamp(LEAST_ENTRIES, MOST_ENTRIES);
    let apart = lap.metres() / count;
    let onward = (1..count as u32).map(move |number| lap.part(0.0, apart * f64::from(number)));
    let ends = onward.filter_map(|part| Some(part.0.last()?.end));
    std::iter::once(lap.start().at).chain(ends)
}
