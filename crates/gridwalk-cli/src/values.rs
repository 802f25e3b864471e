//! The values that flags take: positions, rectangles, areas, sizes and durations.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use gridwalk::{Cell, Position};

use crate::failure::{Failure, Result};

type Parsed<T> = std::result::Result<T, String>;

/// Two numbers, whose meaning depends on the kind of map.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Place(f64, f64);

impl Place {
    /// Takes `3,4`, and `[3, 4]` as a stored plan writes it.
    pub fn parse(text: &str) -> Parsed<Self> {
        let bare = text.trim().trim_start_matches(['[', '(']).trim_end_matches([']', ')']);
        let number = |text: &str| text.trim().parse().ok().filter(|value: &f64| value.is_finite());
        let place = bare.split_once(',').and_then(|(a, b)| Some(Self(number(a)?, number(b)?)));
        place.ok_or_else(|| {
            "write two numbers with a comma between them: ROW,COL or X,Y or LON,LAT".to_owned()
        })
    }

    pub fn cell(self, flag: &str) -> Result<Cell> {
        let (row, col) = (self.0 as u32, self.1 as u32);
        if Self(row.into(), col.into()) == self {
            return Ok(Cell::new(row, col));
        }
        let fault = format!("{self} is no cell; give ROW,COL as whole numbers, counted from 0");
        Err(Failure::bad_input(fault).about(flag))
    }

    pub fn position(self, flag: &str) -> Result<Position> {
        Position::new(self.0, self.1).map_err(|error| Failure::from(error).about(flag))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.0, self.1)
    }
}

/// Two opposite corners.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rectangle(pub Place, pub Place);

impl Rectangle {
    /// A single place is the rectangle of that one cell.
    pub fn parse(text: &str) -> Parsed<Self> {
        let (corner, opposite) = text.split_once(':').unwrap_or((text, text));
        match (Place::parse(corner), Place::parse(opposite)) {
            (Ok(corner), Ok(opposite)) => Ok(Self(corner, opposite)),
            _ => Err("write a position such as 2,3 or two opposite corners such as 2,3:5,8".into()),
        }
    }
}

/// A zone or a keep-out.
#[derive(Clone, Debug, PartialEq)]
pub enum AreaArg {
    Rectangle(Rectangle),
    File(PathBuf),
}

impl AreaArg {
    /// Text with a letter or a slash in it names a file, unless it is a rectangle.
    pub fn parse(text: &str) -> Parsed<Self> {
        match Rectangle::parse(text) {
            Err(_) if text.contains(|c: char| c.is_alphabetic() || std::path::is_separator(c)) => {
                Ok(Self::File(text.into()))
            }
            rectangle => rectangle.map(Self::Rectangle),
        }
    }
}

/// Rows and columns, as `8x12`.
pub fn board(text: &str) -> Parsed<(u32, u32)> {
    let side = |text: &str| {
        text.trim().parse().map_err(|cause: std::num::ParseIntError| match cause.kind() {
            std::num::IntErrorKind::PosOverflow => {
                format!("a side is past the limit of {}", u32::MAX)
            }
            _ => "write the rows and the columns as whole numbers, such as 8x12".to_owned(),
        })
    };
    let (rows, cols) = text.split_once(['x', 'X', '×']).unwrap_or((text, ""));
    Ok((side(rows)?, side(cols)?))
}

/// A time with its unit, or a bare number of seconds.
pub fn duration(text: &str) -> Parsed<Duration> {
    let duration = match text.trim().parse() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(text).ok(),
    };
    // humantime reads `10M` as ten months, which nobody who types it here means.
    let duration = duration.filter(|_| !text.contains('M'));
    duration.ok_or_else(|| "write a time such as 90s, 10min or 1h30min".to_owned())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_place_is_two_finite_numbers() {
        for text in ["-1.5,2", " -1.5 , 2 ", "[-1.5, 2]", "(-15e-1,+2)"] {
            assert_eq!(Place::parse(text), Ok(Place(-1.5, 2.0)), "{text}");
        }
        for text in ["", "1", "1,", "1,5,2,5", "1;2", "nan,1", "1,inf", "--open"] {
            assert!(Place::parse(text).is_err(), "{text}");
        }
    }

    #[test]
    fn a_cell_is_never_rounded_or_clamped() {
        assert_eq!(Place(3.0, 0.0).cell("--start").unwrap(), Cell::new(3, 0));
        for place in [Place(0.5, 1.0), Place(-1.0, 0.0), Place(0.0, 1e10)] {
            assert!(place.cell("--start").is_err(), "{place}");
        }
    }

    #[test]
    fn a_mistyped_rectangle_is_not_taken_for_a_file() {
        let rectangle = Rectangle(Place(-1.0, 2.0), Place(3.0, 0.4));
        assert_eq!(AreaArg::parse("-1,2:3,4e-1"), Ok(AreaArg::Rectangle(rectangle)));
        assert_eq!(AreaArg::parse(r"C:\a,b.kml"), Ok(AreaArg::File(r"C:\a,b.kml".into())));
        assert!(AreaArg::parse("1,2:3").is_err() && AreaArg::parse("1,2,3,4").is_err());
    }

    #[test]
    fn durations_take_units_and_decimals() {
        for text in ["5400", "90min", "90 min", "90m", "1h30min", "1.5h"] {
            assert_eq!(duration(text), Ok(Duration::from_secs(5400)), "{text}");
        }
        for text in ["", "-1", "nan", "inf", "10M", "50%", "1:30"] {
            assert!(duration(text).is_err(), "{text}");
        }
    }
}
