//! A GeoPackage's geometry: a short header, and then well-known binary.

use super::sqlite::damaged;
use crate::Position;
use crate::error::{Error, Result};
use crate::read::field::Feature;
use crate::read::xml::NESTING;

pub(super) fn add(blob: &[u8], feature: &mut Feature) -> Result<()> {
    const EMPTY: u8 = 0x10;
    let [b'G', b'P', _, flags, _, _, _, _, rest @ ..] = blob else { return Err(damaged()) };
    let envelope = [0, 32, 48, 48, 64].get(usize::from(flags >> 1 & 7)).ok_or_else(damaged)?;
    if flags & EMPTY != 0 {
        return Ok(());
    }
    Reader { bytes: rest.get(*envelope..).ok_or_else(damaged)?, big_endian: false }
        .geometry(feature, 0)
}

struct Reader<'a> {
    bytes: &'a [u8],
    big_endian: bool,
}

impl Reader<'_> {
    /// The next bytes, least significant first.
    fn take<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (&(mut taken), rest) = self.bytes.split_first_chunk().ok_or_else(damaged)?;
        self.bytes = rest;
        if self.big_endian {
            taken.reverse();
        }
        Ok(taken)
    }

    /// A count, and so many items. Each takes bytes, so a false count ends with the blob.
    fn list<T>(&mut self, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        (0..u32::from_le_bytes(self.take()?)).map(|_| item(self)).collect()
    }

    /// `extras` is the number of heights and measures after x and y.
    fn pair(&mut self, extras: u32) -> Result<[f64; 2]> {
        let pair = [self.take()?, self.take()?].map(f64::from_le_bytes);
        (0..extras).try_for_each(|_| self.take::<8>().map(drop))?;
        Ok(pair)
    }

    fn line(&mut self, extras: u32) -> Result<Vec<Position>> {
        self.list(|reader| reader.pair(extras).and_then(|[x, y]| Position::new(x, y)))
    }

    fn geometry(&mut self, feature: &mut Feature, depth: u64) -> Result<()> {
        NESTING.admit(depth)?;
        self.big_endian = self.take()? == [0];
        // Old writers mark a height and a measure in the top bits, and the standard by thousands.
        let code = u32::from_le_bytes(self.take()?);
        let (kind, marked) = (code & 0x3fff_ffff, (code >> 30).count_ones());
        let extras = marked + (kind / 1000).div_ceil(2);
        match kind % 1000 {
            _ if kind >= 4000 => return Err(damaged()),
            1 => match self.pair(extras)? {
                // That is an empty point.
                [x, _] if x.is_nan() => {}
                [x, y] => feature.lines.push(vec![Position::new(x, y)?]),
            },
            2 => feature.lines.push(self.line(extras)?),
            3 => feature.polygons.push(self.list(|reader| reader.line(extras))?),
            // Curves of straight pieces may stand in a MultiCurve or a MultiSurface.
            4..=7 | 11 | 12 => drop(self.list(|reader| reader.geometry(feature, depth + 1))?),
            8..=10 => {
                return Err(Error::bad_input(
                    "a geometry has arcs or curves; export the layer as plain polygons",
                ));
            }
            _ => return Err(damaged()),
        }
        Ok(())
    }
}
