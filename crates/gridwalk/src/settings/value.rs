//! The kinds of value that settings take, and how each is read from text.

use std::path::PathBuf;
use std::time::Duration;

use crate::error::{Error, Result};
use crate::read::Source;
use crate::{Area, Grid, Plan, Track};

/// The kind of value that a setting takes. Every kind also takes text, as users type it.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Kind {
    /// On or off.
    Switch,
    /// A whole number from 0 up to this one.
    Count(u64),
    /// A number.
    Number,
    /// A number, or a percentage such as `95%`.
    Share,
    /// One of these words, in any letter case.
    Choice(&'static [&'static str]),
    /// Any text.
    Text,
    /// Seconds, or a time such as `1h30min`.
    Time,
    /// A cost on cells, and a [`Time`](Self::Time) on a site.
    Budget,
    /// Two numbers, whose meaning depends on the kind of map.
    Place,
    /// Two places: `POS:POS`.
    Corners,
    /// Two places or more, `edge:POS`, or the name or `#N` of one of the map's AB lines.
    Line,
    /// The EPSG code of a coordinate system, such as `EPSG:25832`.
    Crs,
    /// Two corners, a file or an [`Area`].
    Area,
    /// A file or a [`Plan`].
    Plan,
    /// A file, a [`Plan`] or a [`Track`].
    Work,
    /// Corners in the machine's own frame: `[[x,y],[x,y],…]`.
    Outline,
    /// A file of heights, on disk or in memory.
    Terrain,
    /// A file of settings: see [`machine_file`](super::machine_file).
    Machine,
}

/// A value for a setting.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// On or off.
    Switch(bool),
    /// A whole number.
    Count(u64),
    /// A number.
    Number(f64),
    /// Text, which is read as the setting's kind.
    Text(String),
    /// Row and column, x and y, or longitude and latitude.
    Place([f64; 2]),
    /// Two opposite corners, or the two ends of a line.
    Corners([[f64; 2]; 2]),
    /// The corners of a body.
    Outline(Vec<[f64; 2]>),
    /// A file to read.
    File(PathBuf),
    /// The forbidden cells of a grid of the map's size.
    Mask(Box<Grid>),
    /// Ground on a site.
    Area(Area),
    /// An earlier plan.
    Plan(Box<Plan>),
    /// A driven track.
    Track(Track),
    /// A file in memory.
    Source(Source),
}

macro_rules! value_from {
    ($($source:ty => $case:ident),*) => {$(
        impl From<$source> for Value {
            fn from(value: $source) -> Self {
                Self::$case(value.into())
            }
        }
    )*};
}

value_from!(bool => Switch, u64 => Count, f64 => Number, &str => Text, String => Text,
    [f64; 2] => Place, PathBuf => File, Area => Area, Plan => Plan, Track => Track);

impl Kind {
    pub(super) fn admit(self, value: Value) -> Result<Value> {
        let admitted = match (self, value) {
            (_, Value::Text(text)) => self.parse(&text),
            (_, value) => self.narrow(value),
        };
        admitted.ok_or_else(|| Error::bad_input(self.way_out()))
    }

    fn parse(self, text: &str) -> Option<Value> {
        let bare = text.trim();
        let value = match self {
            Self::Switch => Value::Switch(bare.to_ascii_lowercase().parse().ok()?),
            Self::Count(_) => Value::Count(bare.parse().ok()?),
            Self::Number => Value::Number(bare.parse().ok()?),
            Self::Share => Value::Number(match bare.strip_suffix('%') {
                // Dividing by 100 would turn 99.9% into 0.9990000000000001.
                Some(percent) => format!("{}e-2", percent.trim_end()).parse().ok()?,
                None => bare.parse().ok()?,
            }),
            Self::Choice(words) => {
                return words
                    .iter()
                    .find(|word| word.eq_ignore_ascii_case(bare))
                    .map(|&w| w.into());
            }
            Self::Text | Self::Budget => return Some(text.into()),
            Self::Time => Value::Number(seconds(text)?),
            Self::Place => Value::Place(place(text)?),
            Self::Corners => Value::Corners(corners(text)?),
            Self::Line => return Some(corners(text).map_or_else(|| bare.into(), Value::Corners)),
            Self::Crs => {
                let code = bare.to_ascii_uppercase();
                Value::Count(code.strip_prefix("EPSG:").unwrap_or(&code).trim().parse().ok()?)
            }
            Self::Area => match corners(text) {
                Some(corners) => Value::Corners(corners),
                // Without a letter or a slash it is a mistyped rectangle.
                None => text
                    .contains(|c: char| c.is_alphabetic() || std::path::is_separator(c))
                    .then(|| Value::File(text.into()))?,
            },
            Self::Plan | Self::Work | Self::Machine | Self::Terrain => Value::File(text.into()),
            Self::Outline => Value::Outline(outline(text)?),
        };
        self.narrow(value)
    }

    /// The typed value as this kind keeps it, if it fits.
    fn narrow(self, value: Value) -> Option<Value> {
        let is_finite = |numbers: &[f64]| numbers.iter().all(|number| number.is_finite());
        let fits = match (self, &value) {
            (Self::Count(_) | Self::Crs, &Value::Number(number))
                if number == (number as u64) as f64 =>
            {
                return self.narrow(Value::Count(number as u64));
            }
            (Self::Count(most), &Value::Count(count)) => count <= most,
            (Self::Crs, &Value::Count(code)) => u32::try_from(code).is_ok(),
            (_, &Value::Count(count)) => return self.narrow(Value::Number(count as f64)),
            (Self::Corners | Self::Area, &Value::Place(place)) => {
                return self.narrow(Value::Corners([place; 2]));
            }
            (Self::Time, &Value::Number(seconds)) => Duration::try_from_secs_f64(seconds).is_ok(),
            (Self::Outline, Value::Outline(corners)) => is_finite(corners.as_flattened()),
            (Self::Place, Value::Place(place)) => is_finite(place),
            (Self::Corners | Self::Line | Self::Area, Value::Corners(both)) => {
                is_finite(both.as_flattened())
            }
            (Self::Switch, Value::Switch(_))
            | (Self::Corners | Self::Area, Value::Mask(_))
            | (Self::Number | Self::Share | Self::Budget, Value::Number(_))
            | (Self::Area, Value::File(_) | Value::Area(_))
            | (Self::Plan | Self::Work, Value::File(_) | Value::Plan(_))
            | (Self::Machine, Value::File(_))
            | (Self::Terrain, Value::File(_) | Value::Source(_))
            | (Self::Work, Value::Track(_)) => true,
            _ => false,
        };
        fits.then_some(value)
    }

    pub(super) fn way_out(self) -> String {
        let way_out = match self {
            Self::Switch => "write true or false",
            Self::Count(most) => return format!("write a whole number from 0 to {most}"),
            Self::Number => "write a number such as 2 or 0.5",
            Self::Share => "write a share such as 0.95 or 95%",
            Self::Choice(words) => return format!("write one of {}", words.join(", ")),
            Self::Text => "give text",
            Self::Time => "write a time such as 90s, 10min or 1h30min",
            Self::Budget => "write a cost in moves on cells, and a time such as 45min on a site",
            Self::Place => "write two numbers with a comma between them: ROW,COL or X,Y or LON,LAT",
            Self::Corners | Self::Area => {
                "write a position such as 2,3 or two opposite corners such as 2,3:5,8"
            }
            Self::Line => {
                "write two ends, POS:POS, more points of a curve, edge:POS, or the name or #N of an AB line"
            }
            Self::Crs => "write an EPSG code such as EPSG:25832",
            Self::Outline => "write corners such as [[0.5,0.3],[0.5,-0.3],[-0.2,-0.3],[-0.2,0.3]]",
            Self::Machine => "give a TOML file of settings",
            Self::Terrain => "give a GeoTIFF or an Esri ASCII grid",
            Self::Plan => "give a stored plan",
            Self::Work => "give a stored plan or a driven track",
        };
        way_out.into()
    }
}

/// Takes `3,4`, and `[3, 4]` as a stored plan writes it.
pub(super) fn place(text: &str) -> Option<[f64; 2]> {
    let bare = text.trim().trim_start_matches(['[', '(']).trim_end_matches([']', ')']);
    let number = |text: &str| text.trim().parse().ok().filter(|value: &f64| value.is_finite());
    let (first, second) = bare.split_once(',')?;
    Some([number(first)?, number(second)?])
}

/// Takes `[[1, 2], [3, 4]]` as Nav2 writes it, and pairs in round brackets.
fn outline(text: &str) -> Option<Vec<[f64; 2]>> {
    let pairs =
        text.split([']', ')']).map(|pair| pair.trim_start_matches(|c| "[(, \t\r\n".contains(c)));
    pairs.filter(|pair| !pair.is_empty()).map(place).collect()
}

/// A single place is the rectangle of that one cell.
fn corners(text: &str) -> Option<[[f64; 2]; 2]> {
    let (corner, opposite) = text.split_once(':').unwrap_or((text, text));
    Some([place(corner)?, place(opposite)?])
}

/// A time with its unit, or a bare number of seconds.
pub(super) fn seconds(text: &str) -> Option<f64> {
    let duration = match text.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    // humantime reads `10M` as ten months, which nobody who types it here means.
    duration.filter(|_| !text.contains('M')).map(|duration| duration.as_secs_f64())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn reads(kind: Kind, good: &[&str], value: impl Into<Value>, bad: &[&str]) {
        let value = value.into();
        for &text in good {
            assert_eq!(kind.admit(text.into()).as_ref(), Ok(&value), "{text}");
        }
        for &text in bad {
            assert!(kind.admit(text.into()).is_err(), "{text}");
        }
    }

    #[test]
    fn a_place_is_two_finite_numbers() {
        let good = ["-1.5,2", " -1.5 , 2 ", "[-1.5, 2]", "(-15e-1,+2)"];
        let bad = ["", "1", "1,", "1,5,2,5", "1;2", "nan,1", "1,inf", "--open"];
        reads(Kind::Place, &good, [-1.5, 2.0], &bad);
    }

    #[test]
    fn a_mistyped_rectangle_is_not_taken_for_a_file() {
        let rectangle = Value::Corners([[-1.0, 2.0], [3.0, 0.4]]);
        reads(Kind::Area, &["-1,2:3,4e-1"], rectangle, &["1,2:3", "1,2,3,4"]);
        reads(Kind::Area, &[r"C:\a,b.kml"], PathBuf::from(r"C:\a,b.kml"), &[]);
    }

    #[test]
    fn an_outline_is_pairs_in_brackets() {
        let good = ["[[0.5,0.3],[-0.2,0]]", "[ [.5, .3], [-0.2, 0.], ]", "((0.5, 0.3), (-0.2, 0))"];
        let bad = ["0.5,0.3,-0.2,0", "[[0.5,0.3],[-0.2]]", "[[0,5,0,3]]", "[[nan,1]]"];
        reads(Kind::Outline, &good, Value::Outline(vec![[0.5, 0.3], [-0.2, 0.0]]), &bad);
    }

    #[test]
    fn times_take_units_and_decimals() {
        let good = ["5400", "90min", "90 min", "90m", "1h30min", "1.5h"];
        reads(Kind::Time, &good, 5400.0, &["", "-1", "nan", "inf", "10M", "50%", "1:30"]);
    }

    #[test]
    fn a_percentage_is_exactly_its_decimal() {
        reads(Kind::Share, &["0.999", "99.9%", " 99.9 % "], 0.999, &["%", "0,999", "all"]);
    }

    #[test]
    fn a_system_is_an_epsg_code() {
        reads(Kind::Crs, &["EPSG:25832", "epsg: 25832", "25832"], 25832_u64, &["UTM32", "ESRI:1"]);
    }

    #[test]
    fn a_count_is_never_rounded_or_clamped() {
        let byte = Kind::Count(255);
        reads(byte, &["7"], 7_u64, &["256", "-1", "7.5"]);
        assert_eq!(byte.admit(7.0.into()), Ok(Value::Count(7)));
        for number in [7.5, -1.0, 256.0, f64::NAN] {
            assert!(byte.admit(number.into()).is_err(), "{number}");
        }
    }
}
