//! The one typeface of pictures, which is built in so that a PNG looks the same everywhere.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, OutlineCurve};

static FONT: LazyLock<FontRef<'static>> = LazyLock::new(|| {
    FontRef::try_from_slice(dejavu::sans::regular()).expect("the built-in font is valid")
});

/// The names by which a viewer finds this typeface, or one as wide.
pub(in crate::write) const FAMILY: &str = "DejaVu Sans,Verdana,sans-serif";

/// The factor from the font's own units to pixels, for text of `size` pixels to the em.
pub(in crate::write) fn scale(size: f64) -> f64 {
    size / f64::from(FONT.units_per_em().unwrap_or(2048.0))
}

/// In pixels.
pub(in crate::write) fn width(text: &str, size: f64) -> f64 {
    text.chars().map(advance).sum::<f64>() * scale(size)
}

/// In the font's units.
pub(in crate::write) fn advance(letter: char) -> f64 {
    FONT.h_advance_unscaled(FONT.glyph_id(letter)).into()
}

/// In the font's units, with y up.
pub(in crate::write) fn outline(letter: char) -> Vec<OutlineCurve> {
    FONT.outline(FONT.glyph_id(letter)).map(|outline| outline.curves).unwrap_or_default()
}

/// `text`, cut short with an ellipsis if it is wider than `room` pixels.
pub(super) fn fitted(text: &str, size: f64, room: f64) -> String {
    if width(text, size) <= room {
        return text.into();
    }
    let mut left = room - width("…", size);
    let fits = |&letter: &char| {
        left -= advance(letter) * scale(size);
        left >= 0.0
    };
    text.chars().take_while(fits).chain(['…']).collect()
}
