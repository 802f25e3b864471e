//! The squares of an endless grid, as keys to what lies near a place.

use geo::Coord;

/// The squares of side `across` that meet the box round `points`, widened by `border`.
pub(crate) fn squares_round(
    points: impl IntoIterator<Item = Coord>,
    border: f64,
    across: f64,
) -> impl Iterator<Item = [i64; 2]> {
    let widen = |[left, bottom, right, top]: [f64; 4], Coord { x, y }| {
        [left.min(x - border), bottom.min(y - border), right.max(x + border), top.max(y + border)]
    };
    let sides = points.into_iter().fold([f64::MAX, f64::MAX, f64::MIN, f64::MIN], widen);
    let [left, bottom, right, top] = sides.map(|metres| (metres / across).floor() as i64);
    (left..=right).flat_map(move |x| (bottom..=top).map(move |y| [x, y]))
}
