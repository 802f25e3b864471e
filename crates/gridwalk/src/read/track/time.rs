//! The times of a log, as seconds from any origin.

use std::ops::Range;

use toml_datetime::{Date, Datetime, Offset};

use crate::track::Fix;

const DAY: f64 = 86_400.0;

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

/// Reads the times of one column in their order, with dates as any spreadsheet spells them. The
/// order of day and month is unknown, so each new date counts as the next day.
#[derive(Default)]
pub(super) struct Calendar {
    date: String,
    days: f64,
}

impl Calendar {
    pub fn seconds(&mut self, text: &str) -> Option<f64> {
        of_text(text).or_else(|| {
            let text = text.trim().to_ascii_lowercase();
            let (rest, noon) = (text.trim_end_matches("am").trim_end_matches("pm"), 43_200.0);
            let (date, clock) = rest.trim_end().rsplit_once(' ').unwrap_or(("", rest.trim_end()));
            let padding = if clock.find(':') == Some(1) { "0" } else { "" };
            let mut seconds = of_text(&format!("{padding}{}", clock.replace(',', ".")))?;
            if rest != text {
                seconds = seconds % noon + noon * f64::from(text.ends_with("pm"));
            }
            if date != self.date {
                (self.date, self.days) = (date.to_owned(), self.days + 1.0);
            }
            Some(DAY * self.days + seconds)
        })
    }
}

/// Turns a spreadsheet's days since 1900 into seconds. They are told from seconds by their range,
/// and by a rate of over a thousand fixes a second.
pub(super) fn from_serial_days(fixes: &mut [Fix]) {
    const THIS_CENTURY: Range<f64> = 36_526.0..73_051.0;
    const LONGEST_STEP: f64 = 0.0009;
    let times = || fixes.iter().filter_map(|fix| fix.time);
    let span = times().next_back().zip(times().next()).map_or(0.0, |(last, first)| last - first);
    if times().all(|time| THIS_CENTURY.contains(&time))
        && span < LONGEST_STEP * times().skip(1).count() as f64
    {
        fixes.iter_mut().for_each(|fix| fix.time = fix.time.map(|days| DAY * days));
    }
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
    fn a_spreadsheet_s_dates_give_the_span_of_the_log() {
        for (from, to, seconds) in [
            ("01.06.2026 09:15:00", "01.06.2026 09:15:40", 40.0),
            ("6/1/2026 11:59:30 PM", "6/2/2026 12:00:10 AM", 40.0),
            ("1 Jun 2026 9:15", "1 Jun 2026 13:15", 14_400.0),
            ("11:59:50 am", "12:00:30 pm", 40.0),
            ("46174.3854166667", "46174.3858796296", 40.0),
            ("46174.5", "46174.6", 0.1),
        ] {
            let log = super::super::csv::parse(&format!("time,x,y\n{from},0,0\n{to},1,0\n"));
            let times: Vec<_> = log.unwrap().fixes.iter().map(|fix| fix.time.unwrap()).collect();
            assert!((times[1] - times[0] - seconds).abs() < 1e-3, "{from}");
        }
    }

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
