//! Finds how far a move can go.

/// The halvings that find where a move meets an obstacle.
const HALVINGS: u32 = 8;

/// The longest distance, from 0 towards `metres`, for which a move `is_clear`.
pub(crate) fn farthest(metres: f64, is_clear: impl Fn(f64) -> bool) -> f64 {
    if is_clear(metres) {
        return metres;
    }
    (1..=HALVINGS)
        .map(|halving| metres / f64::from(1 << halving))
        .fold(0.0, |clear, more| if is_clear(clear + more) { clear + more } else { clear })
}
