//! Numbers and names as text.

use crate::site::Frame;
use crate::{Position, Site};

/// A plain decimal with at most `decimals` places: no exponent, no trailing zero, no `-0`.
pub(super) fn decimal(value: f64, decimals: usize) -> String {
    let text = format!("{value:.decimals$}");
    let text = if decimals > 0 { text.trim_end_matches('0').trim_end_matches('.') } else { &text };
    if text == "-0" { "0".into() } else { text.into() }
}

/// Such as `1 move` and `2 moves`.
pub(super) fn count(number: u64, thing: &str) -> String {
    format!("{number} {thing}{}", if number == 1 { "" } else { "s" })
}

/// To the nearest second, such as `1 h 5 min 2 s`.
pub(super) fn duration(seconds: f64) -> String {
    let whole = seconds.round() as u64;
    let parts = [(whole / 3600, "h"), (whole / 60 % 60, "min"), (whole % 60, "s")];
    let shown = parts.iter().filter(|part| part.0 > 0).map(|(n, unit)| format!("{n} {unit}"));
    if whole == 0 { "0 s".into() } else { shown.collect::<Vec<_>>().join(" ") }
}

pub(super) fn metres(length: f64) -> String {
    format!("{} m", decimal(length, 1))
}

pub(super) fn square_metres(area: f64) -> String {
    format!("{} m²", decimal(area, if area < 10.0 { 2 } else { 1 }))
}

/// Square metres and, for a field, hectares too.
pub(super) fn ground_size(site: &Site, area: f64) -> String {
    const SMALLEST_FIELD: f64 = 1000.0;
    match site.outdoors && area >= SMALLEST_FIELD {
        true => format!("{} ({})", square_metres(area), hectares(area)),
        false => square_metres(area),
    }
}

pub(super) fn hectares(square_metres: f64) -> String {
    format!("{} ha", decimal(square_metres / 1e4, 2))
}

/// To about a millimetre.
pub(super) fn position(frame: Frame, position: Position) -> String {
    let decimals = if frame == Frame::Metres { 3 } else { 8 };
    format!("{},{}", decimal(position.x(), decimals), decimal(position.y(), decimals))
}

/// A user's text on one line, without the characters that XML cannot hold.
pub(super) fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

/// Text that stays text in XML and HTML, between tags or in a quoted attribute.
pub(super) fn escaped(text: &str) -> String {
    quick_xml::escape::escape(printable(text)).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn decimals_are_plain() {
        let cases = [(1e-5, 6, "0.00001"), (-1e-9, 3, "0"), (100.0, 0, "100"), (100.0, 2, "100")];
        for (value, decimals, text) in cases {
            assert_eq!(decimal(value, decimals), text);
        }
    }

    #[test]
    fn durations_carry_and_drop_empty_units() {
        assert_eq!([0.2, 59.6, 3725.0].map(duration), ["0 s", "1 min", "1 h 2 min 5 s"]);
    }
}
