//! Stable sorts by a number.
//!
//! Every closure that is given to `sort_by` compiles a whole sort of its own. These share one, which
//! shortens the first build.

pub(crate) trait SortByNumber<T> {
    fn sort_rising(&mut self, number: impl Fn(&T) -> f64);
    fn sort_falling(&mut self, number: impl Fn(&T) -> f64);
}

impl<T> SortByNumber<T> for [T] {
    fn sort_rising(&mut self, number: impl Fn(&T) -> f64) {
        self.sort_by_cached_key(|item| rank(number(item)));
    }

    fn sort_falling(&mut self, number: impl Fn(&T) -> f64) {
        self.sort_by_cached_key(|item| !rank(number(item)));
    }
}

/// In the order of [`f64::total_cmp`].
fn rank(number: f64) -> u64 {
    if number.is_sign_negative() { !number.to_bits() } else { number.to_bits() | 1 << 63 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn they_agree_with_a_sort_by_comparison() {
        let numbers = [2.5, -0.0, f64::INFINITY, -1.0, 0.0, 2.5, -7e300, 1e-310, -1.0];
        let mut sorted: [Vec<_>; 4] = [(); 4].map(|()| numbers.into_iter().zip(0..).collect());
        sorted[0].sort_rising(|it| it.0);
        sorted[1].sort_by(|a, b| a.0.total_cmp(&b.0));
        sorted[2].sort_falling(|it| it.0);
        sorted[3].sort_by(|a, b| b.0.total_cmp(&a.0));
        let [rising, up, falling, down] =
            sorted.map(|all| all.into_iter().map(|it| it.1).collect::<Vec<u8>>());
        assert_eq!((rising, falling), (up, down));
    }
}
