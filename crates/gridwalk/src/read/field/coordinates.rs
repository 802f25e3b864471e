//! The nested lists of a GeoJSON geometry.

use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer, SeqAccess, Visitor};

use crate::Position;
use crate::read::text::quoted;

pub(super) enum Coordinates {
    Number(f64),
    Position(Position),
    List(Vec<Coordinates>),
}

impl<'de> Deserialize<'de> for Coordinates {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(CoordinatesVisitor)
    }
}

struct CoordinatesVisitor;

impl<'de> Visitor<'de> for CoordinatesVisitor {
    type Value = Coordinates;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number, or a list")
    }

    fn visit_f64<E>(self, number: f64) -> Result<Coordinates, E> {
        Ok(Coordinates::Number(number))
    }

    fn visit_i64<E>(self, number: i64) -> Result<Coordinates, E> {
        Ok(Coordinates::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Coordinates, E> {
        Ok(Coordinates::Number(number as f64))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Coordinates, E> {
        let number = text.trim().parse().map(Coordinates::Number);
        number.map_err(|_| E::custom(format!("{} is no number", quoted(text))))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Coordinates, A::Error> {
        let malformed = || de::Error::custom("a position is not [longitude, latitude]");
        let mut list = Vec::new();
        while let Some(item) = items.next_element()? {
            let Coordinates::Number(lon) = item else {
                list.push(item);
                continue;
            };
            let Some(Coordinates::Number(lat)) = items.next_element()? else {
                return Err(malformed());
            };
            // A height may follow, and a measure after that.
            let mut extras = 0;
            while let Some(extra) = items.next_element::<Option<Coordinates>>()? {
                extras += 1;
                if !matches!(extra, None | Some(Coordinates::Number(_))) {
                    return Err(malformed());
                }
            }
            if !list.is_empty() || extras > 2 {
                return Err(malformed());
            }
            return Position::new(lon, lat).map(Coordinates::Position).map_err(de::Error::custom);
        }
        Ok(Coordinates::List(list))
    }
}

impl Coordinates {
    pub fn list<T>(self, item: impl Fn(Self) -> Option<T>) -> Option<Vec<T>> {
        let Self::List(items) = self else {
            return None;
        };
        items.into_iter().map(item).collect()
    }

    pub fn position(self) -> Option<Position> {
        if let Self::Position(position) = self { Some(position) } else { None }
    }

    pub fn line(self) -> Option<Vec<Position>> {
        self.list(Self::position)
    }

    pub fn polygon(self) -> Option<Vec<Vec<Position>>> {
        self.list(Self::line)
    }

    /// Whether it holds no number at any depth.
    pub fn is_empty(&self) -> bool {
        matches!(self, Self::List(items) if items.iter().all(Self::is_empty))
    }
}
