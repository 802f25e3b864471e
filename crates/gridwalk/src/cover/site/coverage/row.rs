//! One scanline, as the places at which its count of passes changes, in order.

/// The steps that a search compares at once.
const WINDOW: usize = 8;
/// The windows near its cursor that it tries before it bisects.
const WINDOWS: usize = 3;

/// From `x` on, a row has `count` passes. As an event, `count` is the change at `x`.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub x: i32,
    pub count: i32,
}

/// The tick of a place that is given in units.
pub(super) fn tick(x: f64, ticks_per_unit: f64) -> i32 {
    (x * ticks_per_unit) as i32
}

/// The events of adding to the `count` within a span, which is in units.
pub(super) fn span_events((left, right): (f64, f64), ticks_per_unit: f64, count: i32) -> [Step; 2] {
    [(left, count), (right, -count)].map(|(x, count)| Step { x: tick(x, ticks_per_unit), count })
}

/// From where to where sorted events change the count, and by how much.
pub(super) fn stretches(events: &[Step]) -> impl Iterator<Item = (i32, i32, i32)> + '_ {
    let all = events.windows(2).scan(0, |change, pair| {
        *change += pair[0].count;
        Some((pair[0].x, pair[1].x, *change))
    });
    all.filter(|&(from, to, change)| change != 0 && from < to)
}

#[inline]
pub(super) fn count_before(row: &[Step], at: usize) -> i32 {
    at.checked_sub(1).map_or(1, |before| row[before].count)
}

/// The first step past `x`, which is mostly close to `cursor`.
#[inline(always)]
fn seek(row: &[Step], cursor: usize, x: i32) -> usize {
    let last = row.len().saturating_sub(WINDOW);
    let mut start = cursor.saturating_sub(WINDOW / 2).min(last);
    for _ in 0..WINDOWS {
        let Some(window) = row[start..].first_chunk::<WINDOW>() else { break };
        // Counting takes no branch that the processor would have to guess.
        match window.iter().map(|step| u32::from(step.x <= x)).sum::<u32>() as usize {
            0 if start > 0 => start = start.saturating_sub(WINDOW - 1),
            WINDOW if start < last => start = last.min(start + WINDOW - 1),
            before => return start + before,
        }
    }
    row.partition_point(|step| step.x <= x)
}

/// How many more ticks are missed after a change of the count from `from` to `to`.
#[inline]
pub(super) fn loss(row: &[Step], cursor: &mut usize, (from, to): (i32, i32), change: i32) -> i64 {
    let critical = (-change).max(0);
    let first = seek(row, *cursor, from);
    *cursor = first;
    let (mut x, mut count, mut ticks) = (from, count_before(row, first), 0);
    for step in row[first..].iter().take_while(|step| step.x < to) {
        ticks += i64::from(count == critical) * (i64::from(step.x) - i64::from(x));
        (x, count) = (step.x, step.count);
    }
    ticks += i64::from(count == critical) * (i64::from(to) - i64::from(x));
    if change < 0 { ticks } else { -ticks }
}

/// Goes along a row from left to right.
pub(super) struct Reader<'a> {
    row: &'a [Step],
    pub x: i32,
    /// The first step past `x`.
    next: usize,
}

impl<'a> Reader<'a> {
    #[inline]
    pub fn new(row: &'a [Step], cursor: &mut usize, x: i32) -> Self {
        *cursor = seek(row, *cursor, x);
        Self { row, x, next: *cursor }
    }

    pub fn skip_to(&mut self, x: i32) {
        (self.x, self.next) = (x, seek(self.row, self.next, x));
    }

    /// Goes on as far as `to`, and hands on each part that has this `count` of passes.
    #[inline(always)]
    pub fn find(&mut self, count: i32, to: i32, mut found: impl FnMut(i32, i32)) {
        while self.x < to {
            let step = self.row.get(self.next).map_or(i64::MAX, |step| step.x.into());
            let end = step.min(to.into());
            if count_before(self.row, self.next) == count {
                found(self.x, end as i32);
            }
            (self.x, self.next) = (end as i32, self.next + usize::from(end == step));
        }
    }
}

/// Changes the count from `from` to `to`, and returns how many more ticks are missed.
#[inline]
pub(super) fn add(
    row: &mut Vec<Step>,
    cursor: &mut usize,
    (from, to): (i32, i32),
    change: i32,
) -> i64 {
    *cursor = seek(row, *cursor, from);
    let Some(count) = move_step(row, *cursor, (from, to), change) else {
        return add_anywhere(row, cursor, (from, to), change);
    };
    (i64::from(count + change == 0) - i64::from(count == 0)) * (i64::from(to) - i64::from(from))
}

/// Mostly a change only moves one step along the row. If so, this does that, and returns the count
/// that it has changed. `next` is the first step past `from`.
#[inline]
fn move_step(row: &mut [Step], next: usize, (from, to): (i32, i32), change: i32) -> Option<i32> {
    let [before, left, right] = row.get_mut(next.checked_sub(2)?..)?.first_chunk_mut()?;
    if left.x == from && right.x > to && before.count == left.count + change {
        left.x = to;
    } else if left.x < from && right.x == to && right.count == left.count + change {
        right.x = from;
    } else {
        return None;
    }
    Some(left.count)
}

fn add_anywhere(
    row: &mut Vec<Step>,
    cursor: &mut usize,
    (from, to): (i32, i32),
    change: i32,
) -> i64 {
    let ticks = loss(row, cursor, (from, to), change);
    let first = *cursor - usize::from(*cursor > 0 && row[*cursor - 1].x == from);
    let (before, mut end) = (count_before(row, first), first);
    let mut last_count = before;
    while let Some(step) = row.get_mut(end).filter(|step| step.x < to) {
        (last_count, end) = (step.count, end + 1);
        step.count += change;
    }
    // At each end a step is added or may cancel out. Where one does each, the rest of the row stays.
    let begins =
        (first == end || row[first].x > from).then_some(Step { x: from, count: before + change });
    let ends =
        row.get(end).is_none_or(|step| step.x > to).then_some(Step { x: to, count: last_count });
    let first_goes = begins.is_none() && row[first].count == before;
    let last_goes = ends.is_none() && row[end].count == last_count + change;
    match (begins, ends) {
        (Some(step), None) if last_goes => {
            row.copy_within(first..end, first + 1);
            row[first] = step;
        }
        (None, Some(step)) if first_goes => {
            row.copy_within(first + 1..end, first);
            row[end - 1] = step;
        }
        _ => {
            ends.into_iter().for_each(|step| row.insert(end, step));
            if last_goes {
                row.remove(end);
            }
            begins.into_iter().for_each(|step| row.insert(first, step));
            if first_goes {
                row.remove(first);
            }
        }
    }
    ticks
}
