//! Counts how often the tool passes over each part of some ground, and prices changes to a route.
//!
//! The ground is sampled on parallel rows, and exactly along each. A lattice of points would let
//! the search hide slivers between them; here the error is of second order, as long as no long
//! drive runs along the rows. A change takes O(log n) time for each row that it crosses.

use std::ops::Range;

use geo::{Coord, CoordsIter, Line, MultiPolygon};

use super::events::Events;
use super::row::{Reader, Step, add, count_before, loss, span_events, stretches, tick};
use super::{DoneLines, Exposed};
use crate::abandon::checkpoint;
use crate::geometry::{Axes, Capsule, Swath, Vector, crossings, edges};

/// The whole steps into which a row is cut.
const TICKS: f64 = (1 << 30) as f64;

/// In rows. An odd border keeps the rows off edges that lie at round numbers.
const BORDER: f64 = 1.37;

#[derive(Clone)]
pub(crate) struct Scanlines {
    axes: Axes,
    ticks_per_unit: f64,
    radius: f64,
    /// Ground that needs no pass starts with one, and so does each row.
    rows: Vec<Vec<Step>>,
    /// Where each row was last looked at. Changes come in the order of the route, so the next is near.
    cursors: Vec<usize>,
    missed_ticks: i64,
    /// The rows priced so far: a measure of work.
    pub work: u64,
    /// Of the change at hand.
    events: Events,
}

impl Scanlines {
    /// All of `target` missed, on rows `pitch` apart along `heading`, for a tool of this `radius`.
    pub fn new(target: &MultiPolygon, heading: f64, pitch: f64, radius: f64) -> Self {
        let axes = Axes::around(target.coords_iter(), heading, BORDER * pitch).with_unit(pitch);
        let rows = vec![Vec::new(); axes.size.y as usize + 1];
        let (ticks_per_unit, cursors) = (TICKS / axes.size.x, vec![0; rows.len()]);
        let mut scanlines = Self {
            axes,
            ticks_per_unit,
            radius,
            rows,
            cursors,
            missed_ticks: 0,
            work: 0,
            events: Events::new(ticks_per_unit),
        };
        scanlines.merge(scanlines.inside(target, -1), 1);
        scanlines
    }

    /// Adds to the target what lies within half the pitch of its edges, so that all of the
    /// target is that near to a point on a row.
    pub fn swollen(mut self, target: &MultiPolygon) -> Self {
        self.merge(self.along(edges(target), self.axes.unit / 2.0, -1), 1);
        self
    }

    /// Takes `ground` out of the target. Call it before any pass is counted.
    pub fn exempt(&mut self, ground: &MultiPolygon) {
        self.merge(self.inside(ground, 1), 1);
    }

    /// Takes what lies within `radius` of `lines` out of the target, before any pass is counted.
    pub fn exempt_along(&mut self, lines: &[Line], radius: f64) {
        for some in lines.chunks(100_000) {
            self.merge(self.along(some.iter().copied(), radius, 1), 1);
        }
    }

    /// Takes what a bar has swept out of the target, before any pass is counted.
    pub fn exempt_swaths(&mut self, swaths: &[Swath]) {
        self.merge(self.under(swaths), 1);
    }

    /// Counts what any tool has swept.
    pub fn count(&mut self, swept: &DoneLines) {
        match &swept.bars[..] {
            [] => self.sweep(swept.lines.iter().copied()),
            bars => self.merge(self.under(bars), i32::MAX),
        }
    }

    /// Counts a pass along each line.
    pub fn sweep(&mut self, lines: impl Iterator<Item = Line>) {
        self.merge(self.along(lines, self.radius, 1), i32::MAX);
    }

    /// In square metres.
    pub fn missed(&self) -> f64 {
        self.area(self.missed_ticks)
    }

    /// How much more is missed if the passes `old` give way to `new`.
    pub fn price(&mut self, old: &[Line], new: &[Line]) -> f64 {
        let rows = self.prepare(old, new);
        self.price_rows(rows)
    }

    /// The same, where the passes differ only within the hull of `points`.
    pub fn price_around(&mut self, points: &[Coord], old: &[Line], new: &[Line]) -> f64 {
        self.prepare(old, new);
        let rows =
            |&point| self.capsule(Line::new(point, point), self.radius).rows(self.rows.len());
        let hull = points.iter().map(rows).reduce(|a, b| a.start.min(b.start)..a.end.max(b.end));
        self.price_rows(hull.unwrap_or_default())
    }

    /// Replaces the passes `old`, which must have been counted, by `new`.
    pub fn replace(&mut self, old: &[Line], new: &[Line]) {
        let rows = self.prepare(old, new);
        self.replace_rows(rows);
    }

    /// The same for any number of passes. It is quickest where the new ones follow the old.
    pub fn exchange(&mut self, mut old: &[Line], mut new: &[Line]) {
        while !old.is_empty() || !new.is_empty() {
            // Passes that end near each other are replaced together, which only moves their edges.
            let apart = |&(olds, news): &(usize, usize)| {
                let ends = old.get(olds - 1).zip(new.get(news - 1));
                ends.map_or(f64::INFINITY, |(old, new)| (old.end - new.end).norm())
            };
            let ways = [(1, 1), (2, 1), (1, 2), (3, 1), (1, 3)].into_iter();
            let (olds, news) = ways.min_by(|a, b| apart(a).total_cmp(&apart(b))).unwrap_or((1, 1));
            let (olds, news) = (olds.min(old.len()), news.min(new.len()));
            if old[..olds] != new[..news] {
                self.replace(&old[..olds], &new[..news]);
            }
            (old, new) = (&old[olds..], &new[news..]);
        }
    }

    /// Fills `exposed` with the ground that would be missed without the passes `old`, as far as it
    /// lies under them or, if they are joined, up to `margin` metres from them along or across the rows.
    pub fn expose(&mut self, old: &[Line], margin: f64, exposed: &mut Exposed) {
        let rows = self.prepare(old, &[]);
        let origin = old.first().map_or_else(Coord::zero, |line| self.axes.local(line.start));
        exposed.reset(self.axes, origin, self.radius);
        let (more_rows, aside) =
            ((margin / self.pitch()) as usize, tick(margin / self.pitch(), self.ticks_per_unit));
        let per_tick = self.ticks_per_unit.recip();
        let mut add = |row: usize, passes: i32, (from, to): (i32, i32)| {
            exposed.add(row, (f64::from(from) * per_tick, f64::from(to) * per_tick), passes == 0);
        };
        self.work += rows.len() as u64;
        for row in rows.clone() {
            let events = self.events.on(row);
            let (Some(first), Some(last)) = (events.first(), events.last()) else { continue };
            let (first, last) = (first.x.saturating_sub(aside), last.x.saturating_add(aside));
            let mut reader = Reader::new(&self.rows[row], &mut self.cursors[row], first);
            let mut passes = 0;
            for event in events {
                if passes == 0 && event.x.abs_diff(reader.x) / 2 > aside.unsigned_abs() {
                    reader.find(0, reader.x + aside, |from, to| add(row, 0, (from, to)));
                    reader.skip_to(event.x - aside);
                }
                reader.find(passes, event.x, |from, to| add(row, passes, (from, to)));
                passes -= event.count;
            }
            reader.find(0, last, |from, to| add(row, 0, (from, to)));

            let (first, last) = (first.saturating_sub(aside), last.saturating_add(aside));
            let mut look = |row: usize| {
                let mut reader = Reader::new(&self.rows[row], &mut self.cursors[row], first);
                reader.find(0, last, |from, to| add(row, 0, (from, to)));
            };
            if row == rows.start {
                (row.saturating_sub(more_rows)..row).for_each(&mut look);
            }
            if row + 1 == rows.end {
                (rows.end..(rows.end + more_rows).min(self.rows.len())).for_each(&mut look);
            }
        }
    }

    /// As [`price`](Self::price), for any tool.
    pub fn price_swept(&mut self, old: &DoneLines, new: &DoneLines) -> f64 {
        let rows = self.prepare_swept(old, new);
        self.price_rows(rows)
    }

    /// As [`replace`](Self::replace), for any tool.
    pub fn replace_swept(&mut self, old: &DoneLines, new: &DoneLines) {
        let rows = self.prepare_swept(old, new);
        self.replace_rows(rows);
    }

    fn replace_rows(&mut self, rows: Range<usize>) {
        self.work += rows.len() as u64;
        for row in rows {
            for (from, to, change) in stretches(self.events.on(row)) {
                let (steps, cursor) = (&mut self.rows[row], &mut self.cursors[row]);
                self.missed_ticks += add(steps, cursor, (from, to), change);
            }
        }
    }

    /// Whether the point is missed, as the nearest row has it.
    pub fn misses(&self, point: Coord) -> bool {
        let point = self.axes.local(point);
        self.rows.get((point.y + 0.5) as usize).is_some_and(|row| {
            let x = tick(point.x, self.ticks_per_unit);
            count_before(row, row.partition_point(|step| step.x <= x)) == 0
        })
    }

    /// The missed stretches of the rows. Each stands for ground as wide as the `pitch`.
    pub fn gaps(&self) -> impl Iterator<Item = Line> + '_ {
        self.rows.iter().enumerate().flat_map(move |(row, steps)| {
            let at = move |x: i32| self.axes.world(f64::from(x) / self.ticks_per_unit, row as f64);
            let missed = steps.windows(2).filter(|pair| pair[0].count == 0);
            missed.map(move |pair| Line::new(at(pair[0].x), at(pair[1].x)))
        })
    }

    pub fn pitch(&self) -> f64 {
        self.axes.unit
    }

    fn area(&self, ticks: i64) -> f64 {
        ticks as f64 / self.ticks_per_unit * self.axes.unit.powi(2)
    }

    fn capsule(&self, line: Line, radius: f64) -> Capsule {
        Capsule::new(self.axes.local(line.start), self.axes.local(line.end), radius / self.pitch())
    }

    fn events_of(&self, span: (f64, f64), count: i32) -> [Step; 2] {
        span_events(span, self.ticks_per_unit, count)
    }

    fn inside(&self, ground: &MultiPolygon, count: i32) -> Vec<Vec<Step>> {
        let rows = crossings(edges(ground).map(|edge| self.axes.local_line(edge)), self.rows.len());
        let events = |row: Vec<f64>| {
            row.chunks_exact(2).flat_map(|ends| self.events_of((ends[0], ends[1]), count)).collect()
        };
        rows.into_iter().map(events).collect()
    }

    fn along(&self, lines: impl Iterator<Item = Line>, radius: f64, count: i32) -> Vec<Vec<Step>> {
        let mut rows = vec![Vec::new(); self.rows.len()];
        for capsule in lines.map(|line| self.capsule(line, radius)) {
            for row in capsule.rows(rows.len()) {
                rows[row].extend(self.events_of(capsule.span(row), count));
            }
        }
        rows
    }

    /// Adds many events at once, and holds the counts between 0 and `most`.
    fn merge(&mut self, events: Vec<Vec<Step>>, most: i32) {
        self.missed_ticks = 0;
        for (row, mut events) in self.rows.iter_mut().zip(events) {
            checkpoint();

            let changes = (0..row.len())
                .map(|at| Step { x: row[at].x, count: row[at].count - count_before(row, at) });
            events.extend(changes);
            events.sort_unstable_by_key(|event| event.x);
            row.clear();
            let mut count = 1;
            for together in events.chunk_by(|a, b| a.x == b.x) {
                count += together.iter().map(|event| event.count).sum::<i32>();
                if count.clamp(0, most) != count_before(row, row.len()) {
                    row.push(Step { x: together[0].x, count: count.clamp(0, most) });
                }
            }
            row.shrink_to_fit();
            self.missed_ticks -= loss(row, &mut 0, (i32::MIN, i32::MAX), 1);
        }
    }

    fn prepare(&mut self, old: &[Line], new: &[Line]) -> Range<usize> {
        self.events.clear();
        let (mut first, mut last) = (usize::MAX, 0);
        for (lines, count) in [(old, -1), (new, 1)] {
            for &line in lines {
                let capsule = self.capsule(line, self.radius);
                let rows = capsule.rows(self.rows.len());
                (first, last) = (first.min(rows.start), last.max(rows.end));
                self.events.capsules.push((capsule, rows, count));
            }
        }
        first.min(last)..last
    }

    /// What both have in common is left out.
    fn prepare_swept(&mut self, old: &DoneLines, new: &DoneLines) -> Range<usize> {
        fn differing<'a, T: PartialEq>(old: &'a [T], new: &'a [T]) -> (&'a [T], &'a [T]) {
            let first = old.iter().zip(new).take_while(|(a, b)| a == b).count();
            let (old, new) = (&old[first..], &new[first..]);
            let last = old.iter().rev().zip(new.iter().rev()).take_while(|(a, b)| a == b).count();
            (&old[..old.len() - last], &new[..new.len() - last])
        }
        if old.bars.is_empty() && new.bars.is_empty() {
            let (old, new) = differing(&old.lines, &new.lines);
            return self.prepare(old, new);
        }
        self.prepare(&[], &[]);
        let (old, new) = differing(&old.bars, &new.bars);
        for (bars, count) in [(old, -1), (new, 1)] {
            for bar in bars {
                self.events.add_bar(self.local(bar), self.rows.len(), count);
            }
        }
        self.events.rows_of_bars.clone()
    }

    fn local(&self, swath: &Swath) -> Swath {
        swath.map(|corner| self.axes.local(corner))
    }

    fn under(&self, swaths: &[Swath]) -> Vec<Vec<Step>> {
        let mut rows = vec![Vec::new(); self.rows.len()];
        for swath in swaths {
            self.local(swath)
                .spans(rows.len(), |row, span| rows[row].extend(self.events_of(span, 1)));
        }
        rows
    }

    fn price_rows(&mut self, rows: Range<usize>) -> f64 {
        let mut ticks = 0;
        self.work += rows.len() as u64;
        for row in rows {
            for (from, to, change) in stretches(self.events.on(row)) {
                ticks += loss(&self.rows[row], &mut self.cursors[row], (from, to), change);
            }
        }
        self.area(ticks)
    }
}
