//! One scanline, as the places at which its count of passes changes, in order.

/// A search steps along a row so often before it bisects.
const NEAR_STEPS: usize = 12;

/// From `x` on, a row has `count` passes. As an event, `count` is the change at `x`.
#[derive(Clone, Copy)]
pub(super) struct Step {
    pub x: i32,
    pub count: i32,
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
#[inline]
fn seek(row: &[Step], cursor: usize, x: i32) -> usize {
    let mut at = cursor.min(row.len());
    for _ in 0..NEAR_STEPS {
        if row.get(at).is_some_and(|step| step.x <= x) {
            at += 1;
        } else if at > 0 && row[at - 1].x > x {
            at -= 1;
        } else {
            return at;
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

/// Hands on each part from `from` to `to` that has this `count` of passes.
#[inline(always)]
pub(super) fn with_count(
    row: &[Step],
    cursor: &mut usize,
    (mut from, to): (i32, i32),
    count: i32,
    mut found: impl FnMut(i32, i32),
) {
    *cursor = seek(row, *cursor, from);
    while from < to {
        let next = row.get(*cursor).map_or(to, |step| step.x.min(to));
        if count_before(row, *cursor) == count {
            found(from, next);
        }
        (from, *cursor) = (next, *cursor + usize::from(next < to));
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
    let ticks = loss(row, cursor, (from, to), change);
    let first = *cursor - usize::from(*cursor > 0 && row[*cursor - 1].x == from);
    let (before, mut end) = (count_before(row, first), first);
    let mut last_count = before;
    while let Some(step) = row.get_mut(end).filter(|step| step.x < to) {
        (last_count, end) = (step.count, end + 1);
        step.count += change;
    }
    // At each end a step is added or may cancel out. Mostly an edge only moves, and the rest of the row stays.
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
