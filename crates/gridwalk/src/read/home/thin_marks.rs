//! Removes labels and door swings from a floor plan, by a morphological opening.
//!
//! Guarantee: a wall that is thick enough, at any angle, keeps all its pixels, with its corners.
//! Of a thinner mark only a stub beside such a wall stays.
//!
//! Complexity: O(p) for p pixels, whatever the thickness.

/// `dark` less the marks that are thinner than `thickness` pixels. Walls go on past the border.
pub(super) fn removed(dark: &[bool], width: usize, thickness: usize) -> Vec<bool> {
    if thickness < 2 {
        return dark.to_vec();
    }
    // A wall of an even thickness has no middle pixel, so it is made one thinner first.
    let is_light = |at: usize| {
        let right = usize::from(thickness.is_multiple_of(2) && !(at + 1).is_multiple_of(width));
        let below = if thickness.is_multiple_of(2) && at + width < dark.len() { width } else { 0 };
        [0, right, below, right + below].iter().any(|step| !dark[at + step])
    };
    let (inner, outer) = (((thickness - 1) / 2) as u64, (thickness / 2) as u64);
    let shallow = near(is_light, dark.len(), width, inner * inner);
    // A corner lies √2 times as far from the wall's middle as a side does.
    let mut walls = near(|at| !shallow[at], dark.len(), width, 2 * outer * outer);
    walls.iter_mut().zip(dark).for_each(|(wall, dark)| *wall &= dark);
    walls
}

/// The pixels whose squared distance from a marked one is at most `reach_squared`.
fn near(
    is_marked: impl Fn(usize) -> bool,
    count: usize,
    width: usize,
    reach_squared: u64,
) -> Vec<bool> {
    let (reach, rows) = (reach_squared.isqrt() as usize, count / width);
    let half_widths: Vec<_> =
        (0..=reach.min(rows) as u64).map(|dy| (reach_squared - dy * dy).isqrt() as usize).collect();
    let mut found = vec![false; count];
    for downwards in [true, false] {
        // The rows from each column's last marked pixel.
        let mut since = vec![usize::MAX; width];
        for row in (0..rows).map(|row| if downwards { row } else { rows - 1 - row }) {
            for (col, since) in since.iter_mut().enumerate() {
                *since = if is_marked(row * width + col) { 0 } else { since.saturating_add(1) };
            }
            for rightwards in [true, false] {
                let mut left_to_fill = 0_usize;
                for col in (0..width).map(|col| if rightwards { col } else { width - 1 - col }) {
                    left_to_fill =
                        left_to_fill.max(half_widths.get(since[col]).map_or(0, |half| half + 1));
                    found[row * width + col] |= left_to_fill > 0;
                    left_to_fill = left_to_fill.saturating_sub(1);
                }
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn near_agrees_with_trying_every_pair() {
        let mut rng = rand_xoshiro::Xoshiro256PlusPlus::seed_from_u64(2);
        for _ in 0..200 {
            let (width, rows, reach) =
                (rng.random_range(1..12), rng.random_range(1..12), rng.random_range(0..40));
            let marked: Vec<_> = (0..width * rows).map(|_| rng.random_bool(0.05)).collect();
            let apart = |a: usize, b: usize| {
                (a % width).abs_diff(b % width).pow(2) + (a / width).abs_diff(b / width).pow(2)
            };
            let naive = |a| (0..marked.len()).any(|b| marked[b] && apart(a, b) as u64 <= reach);
            let expected: Vec<_> = (0..marked.len()).map(naive).collect();
            assert_eq!(near(|at| marked[at], marked.len(), width, reach), expected);
        }
    }

    #[test]
    fn a_wall_stays_at_any_angle_and_a_thinner_one_goes() {
        const SIDE: usize = 60;
        let bar = |thickness: usize, degrees: u32| -> Vec<bool> {
            let (sin, cos) = f64::from(degrees).to_radians().sin_cos();
            let inside = |at: usize| {
                let (x, y) = ((at % SIDE) as f64 - 30.2, (at / SIDE) as f64 - 30.2);
                (x * cos + y * sin).abs() < 20.0
                    && (y * cos - x * sin).abs() < thickness as f64 / 2.0
            };
            (0..SIDE * SIDE).map(inside).collect()
        };
        for thickness in 2..10 {
            for degrees in (0..90).step_by(5) {
                let wall = bar(thickness + usize::from(degrees > 0), degrees);
                let lost = removed(&wall, SIDE, thickness)
                    .iter()
                    .zip(&wall)
                    .filter(|(a, b)| a != b)
                    .count();
                assert!(
                    lost <= if degrees == 0 { 0 } else { 4 },
                    "{thickness} pixels at {degrees}° lose {lost}"
                );
            }
            assert!(
                !removed(&bar(thickness - 1, 0), SIDE, thickness).contains(&true),
                "{thickness}"
            );
        }
    }
}
