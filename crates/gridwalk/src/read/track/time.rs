//! The times of a log, as seconds from any origin.

use toml_datetime::{Date, Datetime, Offset};

/// A number in `unit`. Without one it is seconds, unless it is too large for the seconds since 1970.
pub(super) fn of_number(number: f64, unit: &str) -> Option<f64> {
    let per_second = match unit {
        "ms" => 1e3,
        "us" | "µs" => 1e6,
        "ns" => 1e9,
        "min" => 1.0 / 60.0,
        "h" => 1.0 / 3600.0,
        _ => [1e9, 1e6, 1e3].into_iter().find(|scale| number > 1e8 * scale).unwrap_or(1.0),
    };
    Some(number / per_second).filter(|seconds| seconds.is_finite())
}

/// A date and a time as in RFC 3339, or a time of day.
pub(super) fn of_text(text: &str) -> Option<f64> {
    let Datetime { date, time, offset } = text.trim().parse().ok()?;
    let (time, ahead) =
        (time?, if let Some(Offset::Custom { minutes }) = offset { minutes } else { 0 });
    let minutes = (24 * date.map_or(0, days) + i32::from(time.hour)) as f64 * 60.0
        + f64::from(time.minute)
        - f64::from(ahead);
    let seconds =
        f64::from(time.second.unwrap_or(0)) + 1e-9 * f64::from(time.nanosecond.unwrap_or(0));
    Some(60.0 * minutes + seconds)
}

/// Years begin in March here, which puts the leap day last.
fn days(Date { year, month, day }: Date) -> i32 {
    let (year, month) = (i32::from(year) - i32::from(month < 3), (i32::from(month) + 9) % 12);
    365 * year + year / 4 - year / 100 + year / 400 + (153 * month + 2) / 5 + i32::from(day)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_gives_the_same_span() {
        for (from, to, seconds) in [
            ("2024-02-28T23:59:30Z", "2024-03-01T00:00:00.5Z", 86_430.5),
            ("2025-12-31 23:00:00", "2026-01-01 00:00:00", 3600.0),
            ("2026-03-29T01:59:00+01:00", "2026-03-29T03:01:00+02:00", 120.0),
            ("09:15:00", "09:16:05", 65.0),
        ] {
            assert_eq!(of_text(to).unwrap() - of_text(from).unwrap(), seconds, "{from}");
        }
        assert_eq!(of_text("31/12/2026 09:15"), None);
        let stamps = [(1.7e9, ""), (1.7e12, ""), (1.7e15, ""), (1.7e18, ""), (1.7e12, "ms")];
        assert_eq!(stamps.map(|(number, unit)| of_number(number, unit)), [Some(1.7e9); 5]);
    }
}
