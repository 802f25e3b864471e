//! Finds how far a move can go.

/// The end of a move at an obstacle is found by so many halvings.
const HALVINGS: u32 = 8;

/// How far from 0 towards so many `metres` a move `is_clear`.
pub(crate) fn farthest(metres: f64, is_clear: impl Fn(f64) -> bool) -> f64 {
    if is_clear(metres) {
        return metres;
    }
    (1..=HALVINGS)
        .map(|halving| metres / f64::from(1 << halving))
        .fold(0.0, |clear, more| if is_clear(clear + more) { clear + more } else { clear })
}
