//! Tasks in their driving order: searched for, linked, and added to.

use geo::{Coord, Line};

use super::space::SpinSpace;
use crate::Search;
use crate::cover::routing::order::order;
use crate::cover::site::coverage::DoneLines;
use crate::cover::site::links::straight::{Roadmap, Router, Transits};
use crate::cover::site::route::Stop;
use crate::cover::site::route::{Polyline, StretchKind};
use crate::cover::site::space::Terminal;
use crate::cover::site::tuning;
use crate::geometry::Vector;
use crate::sorting::SortByNumber;

/// The nearest gaps between two tasks, in which a patch is tried.
const GAPS: usize = 8;
/// The most that rounding leaves of a product of vectors that are in line.
const IN_LINE: f64 = 1e-6;

/// ShapedArea that begins and ends at turning places.
#[derive(Clone)]
pub(crate) struct ShapedTask {
    /// As it is driven, and perhaps a way to sweep the same ground in the other direction.
    pub ways: Vec<Polyline>,
    /// What stands for both in the search for an order.
    pub nominal: Polyline,
}

impl ShapedTask {
    pub fn new(ways: Vec<Polyline>) -> Self {
        Self { nominal: ways[0].clone(), ways }
    }

    pub fn path(&self) -> &Polyline {
        &self.ways[0]
    }

    /// In the other direction, if it has one.
    fn turned_round(mut self) -> Self {
        if self.ways.len() > 1 {
            self.ways.reverse();
            self.nominal.reverse();
        }
        self
    }
}

/// `tasks` in a quick order, which ends by `to` if that is given.
pub(super) fn ordered(
    roadmap: &Roadmap<'_>,
    tasks: &[ShapedTask],
    from: Stop,
    to: Option<Stop>,
    search: &Search<'_>,
) -> Vec<ShapedTask> {
    let strips: Vec<_> = tasks.iter().map(|task| task.nominal.clone()).collect();
    let ends: Vec<_> =
        std::iter::once(from).chain(to).map(|it| Terminal::in_the_open(it.at)).collect();
    let transits = Transits::new(roadmap, &strips, &ends);
    let ports = (transits.terminal(0), ends.get(1).map(|_| transits.terminal(1)));
    let steps = tuning::ordering_steps(tasks.len()) * tuning::work_factor(search.effort) / 2.0;
    let entered = |port: u32| {
        let task = tasks[port as usize / 2].clone();
        if port % 2 == 1 { task.turned_round() } else { task }
    };
    order(&transits, ports, None, steps as u64, search).into_iter().map(entered).collect()
}

/// Makes each short way to the next task a part of the one before, with the tool on.
pub(super) fn linked(
    spins: &SpinSpace<'_>,
    router: &Router<'_>,
    tasks: &[ShapedTask],
) -> Vec<ShapedTask> {
    let link = |task: &ShapedTask, next: &ShapedTask| {
        let (from, to) = (task.path(), next.path());
        let line = Line::new(from.end(), to.points[0]);
        let joins = from.kinds.last()?.sweeps() && to.kinds[0].sweeps();
        let is_straight = || router.way(from.exit(), to.entry()).is_some_and(|way| way.len() == 2);
        (joins && spins.discs.is_short(line) && spins.discs.clearance.clear(line) && is_straight())
            .then_some(line.end)
    };
    let with_link = |(number, task): (usize, &ShapedTask)| {
        let mut path = task.path().clone();
        if let Some((next, end)) =
            tasks.get(number + 1).and_then(|next| Some((next, link(task, next)?)))
        {
            match square_corner(spins, &path, next.path()) {
                Some(corner)
                    if (corner - path.end()).cross(path.end() - path.points[0]).abs() < IN_LINE =>
                {
                    path.points[1] = corner
                }
                corner => {
                    corner.into_iter().for_each(|corner| path.push(corner, StretchKind::Link))
                }
            }
            path.push(end, StretchKind::Link);
        }
        ShapedTask::new(vec![path])
    };
    tasks.iter().enumerate().map(with_link).collect()
}

/// An offset tool puts the end of one lane out of line with the start of the next. This is the
/// corner that makes the turn between them square, and so sweeps the ground before both.
fn square_corner(spins: &SpinSpace<'_>, lane: &Polyline, next: &Polyline) -> Option<Coord> {
    let (&[start, end], &[next_start, next_end]) = (&lane.points[..], &next.points[..]) else {
        return None;
    };
    let (ahead, most) = ((end - start).unit(), 2.0 * spins.machine.tool.offset.x.abs());
    let beyond = ahead.dot(next_start - end).clamp(-most, most);
    let corner = if beyond > 0.0 { end + ahead * beyond } else { next_start - ahead * beyond };
    let is_clear = |line: Line| {
        line.delta().norm() >= spins.shortest() / 2.0 && spins.discs.clearance.clear(line)
    };
    let is_u_turn = ahead.dot((next_end - next_start).unit()) < -1.0 + IN_LINE;
    (is_u_turn
        && spins.can_spin(corner)
        && is_clear(Line::new(end, corner))
        && is_clear(Line::new(corner, next_start)))
    .then_some(corner)
}

/// What `tasks` sweep, driven in their order.
pub(super) fn swept_by(spins: &SpinSpace<'_>, tasks: &[ShapedTask]) -> DoneLines {
    let mut whole =
        Polyline::at(tasks.first().map_or_else(Default::default, |task| task.path().points[0]));
    for task in tasks {
        whole.push(task.path().points[0], StretchKind::Transit);
        whole.extend(task.path());
    }
    DoneLines::of(
        spins.machine.tool,
        spins.lifted(&whole).working_runs().into_iter().map(|run| run.points),
    )
}

/// Puts `patch` where it adds least time to a drive over `tasks` from `start`.
pub(super) fn insert(
    router: &Router<'_>,
    tasks: &mut Vec<ShapedTask>,
    patch: ShapedTask,
    start: Stop,
    end: Option<Stop>,
) {
    let drive = router.space().machine.drive;
    let sides = |gap: usize| {
        let from = gap.checked_sub(1).map_or(start, |before| tasks[before].path().exit());
        (from, tasks.get(gap).map(|next| next.path().entry()).or(end))
    };
    let (first, last) = (patch.path().points[0], patch.path().end());
    let detour = |gap: usize| {
        let (from, to) = sides(gap);
        let onward = to.map_or(0.0, |to| (to.at - last).norm() - (to.at - from.at).norm());
        (first - from.at).norm() + onward
    };
    let mut gaps: Vec<_> = (0..=tasks.len()).map(|gap| (detour(gap), gap)).collect();
    gaps.sort_rising(|it| it.0);
    let added = |gap: usize, way: &Polyline| {
        let (from, to) = sides(gap);
        let onward = to.map_or(0.0, |to| router.seconds(way.exit(), to) - router.seconds(from, to));
        router.seconds(from, way.entry()) + way.seconds(drive) + onward
    };
    let tries =
        gaps.iter().take(GAPS).flat_map(|&(_, gap)| patch.ways.iter().map(move |way| (gap, way)));
    let best =
        tries.map(|(gap, way)| (added(gap, way), gap, way)).min_by(|a, b| a.0.total_cmp(&b.0));
    let (_, gap, way) = best.expect("there is a gap and a way");
    tasks.insert(gap, ShapedTask::new(vec![way.clone()]));
}
