//! Short vectors for loops too brief to pay for choosing instructions at run time.
//!
//! They use the instructions that every processor of the target has. Longer loops use
//! `fearless_simd::dispatch!`, which picks the widest that this processor has.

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
