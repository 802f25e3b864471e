//! Short vectors for loops too brief to pay for choosing instructions at run time.
//!
//! They use the instructions that every processor of the target has. Longer loops use
//! `fearless_simd::dispatch!`, which picks the widest that this processor has.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI, SQRT_2};

use fearless_simd::f32x4;
use fearless_simd::prelude::*;

cfg_select! {
    target_arch = "x86_64" => {
        pub(crate) use fearless_simd::x86::Sse2 as Baseline;

        #[inline(always)]
        pub(crate) fn baseline() -> Baseline {
            fearless_simd::Level::baseline().as_sse2().expect("every x86-64 has SSE2")
        }
    }
    all(target_arch = "aarch64", target_feature = "neon") => {
        pub(crate) use fearless_simd::aarch64::Neon as Baseline;

        #[inline(always)]
        pub(crate) fn baseline() -> Baseline {
            fearless_simd::Level::baseline().as_neon().expect("the target has Neon")
        }
    }
    _ => {
        pub(crate) use fearless_simd::Fallback as Baseline;

        #[inline(always)]
        pub(crate) fn baseline() -> Baseline {
            Baseline::new()
        }
    }
}

/// The angles of four vectors from +x, from 0 to π: `atan2(y, x)` where no `y` is negative.
/// The polynomial is that of Cephes for the arctangent, which holds up to tan π/8.
#[inline]
pub(crate) fn angles(y: [f32; 4], x: [f32; 4]) -> [f32; 4] {
    let all = |value: f32| f32x4::splat(baseline(), value);
    let (y, x) = (f32x4::load_array(baseline(), y), f32x4::load_array(baseline(), x));
    let run = x.abs();
    let slope = y.min(run) / y.max(run).max(f32::MIN_POSITIVE);
    let is_past_eighth = slope.simd_ge(SQRT_2 - 1.0);
    let z = is_past_eighth.select((slope - 1.0) / (slope + 1.0), slope);
    let zz = z * z;
    let series =
        (zz * 8.053_744_5e-2 - 1.387_768_6e-1) * (zz * zz) + (zz * 1.997_771_1e-1 - 3.333_295e-1);
    let shallow = series * (zz * z) + z + is_past_eighth.select(all(FRAC_PI_4), all(0.0));
    let acute = y.simd_gt(run).select(all(FRAC_PI_2) - shallow, shallow);
    x.simd_lt(0.0).select(all(PI) - acute, acute).to_array()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn angles_are_those_of_atan2_at_every_length() {
        let lengths = [1e-12, 0.01, 1.0, 1e9];
        for step in 0..=720 {
            let (sine, cosine) = (PI * step as f32 / 720.0).sin_cos();
            let [y, x] = [sine.abs(), cosine].map(|part| lengths.map(|length| part * length));
            for (lane, angle) in angles(y, x).into_iter().enumerate() {
                assert!((angle - y[lane].atan2(x[lane])).abs() < 1e-6, "{step}: {angle}");
            }
        }
        assert_eq!(angles([0.0; 4], [0.0, 1.0, -1.0, 0.0]), [0.0, 0.0, PI, 0.0]);
    }
}
