//! Contest inputs and answers, parted by a `|`. What is valid is solved, and what is solved is right.
#![no_main]

#[path = "../../crates/gridwalk-cli/src/contest/format/mod.rs"]
pub mod format;

use format::Problem;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut parts = bytes.splitn(2, |&byte| byte == b'|');
    let (input, answer) = (parts.next().unwrap_or_default(), parts.next().unwrap_or_default());
    for problem in [Problem::Tour, Problem::Visit, Problem::Turtle] {
        let mut solution = Vec::new();
        let solved = problem.solve(input, &mut solution).is_ok();
        assert!(solved || problem.validate(input).is_err());
        assert_eq!(problem.read(input).is_ok(), solved);
        if let Ok(input) = problem.read(input) {
            assert!(input.judge(&solution).is_ok());
            let _any_verdict = input.judge(answer);
        }
    }
});
