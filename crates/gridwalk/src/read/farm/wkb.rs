//! A GeoPackage's geometry as the polygons and lines of a feature.

use geozero::GeomProcessor;
use geozero::error::{GeozeroError, Result as Step};

use crate::Position;
use crate::error::{Error, Result};
use crate::read::field::{Feature, Rings};
use crate::read::input::NESTING;

pub(super) fn add(blob: &[u8], feature: &mut Feature) -> Result<()> {
    const EMPTY: u8 = 0x10;
    let damaged = || {
        Error::bad_input(
            "a geometry is damaged, or of an unknown kind; export it as plain polygons",
        )
    };
    // The parser can step over this header too, but then takes its byte order for the geometry's.
    let [b'G', b'P', _, flags, _, _, _, _, rest @ ..] = blob else { return Err(damaged()) };
    let envelope = [0, 32, 48, 48, 64].get(usize::from(flags >> 1 & 7));
    let mut wkb = envelope.and_then(|&size| rest.get(size..)).ok_or_else(damaged)?;
    if flags & EMPTY != 0 {
        return Ok(());
    }
    let mut builder = Builder {
        feature,
        rings: None,
        line: Vec::new(),
        is_compound: false,
        depth: 0,
        refusal: None,
    };
    geozero::wkb::process_wkb_geom(&mut wkb, &mut builder)
        .map_err(|_| builder.refusal.unwrap_or_else(damaged))
}

struct Builder<'a> {
    feature: &'a mut Feature,
    /// Those of the open polygon.
    rings: Option<Rings>,
    line: Vec<Position>,
    /// Whether the open line is made of several pieces.
    is_compound: bool,
    depth: u64,
    /// Why the parser was stopped.
    refusal: Option<Error>,
}

impl Builder<'_> {
    fn stop(&mut self, refusal: Error) -> GeozeroError {
        self.refusal = Some(refusal);
        GeozeroError::GeometryFormat
    }

    fn end_line(&mut self) -> Step<()> {
        if !self.is_compound {
            let line = std::mem::take(&mut self.line);
            self.rings.as_mut().unwrap_or(&mut self.feature.lines).push(line);
        }
        Ok(())
    }

    fn begin_polygon(&mut self) -> Step<()> {
        self.rings = Some(Vec::new());
        Ok(())
    }

    fn end_polygon(&mut self) -> Step<()> {
        self.feature.polygons.extend(self.rings.take());
        Ok(())
    }
}

impl GeomProcessor for Builder<'_> {
    fn xy(&mut self, x: f64, y: f64, _: usize) -> Step<()> {
        let position = Position::new(x, y).map_err(|error| self.stop(error))?;
        self.line.push(position);
        Ok(())
    }

    fn empty_point(&mut self, _: usize) -> Step<()> {
        Ok(())
    }

    fn point_end(&mut self, _: usize) -> Step<()> {
        self.end_line()
    }

    fn multipoint_end(&mut self, _: usize) -> Step<()> {
        self.feature.lines.extend(self.line.drain(..).map(|point| vec![point]));
        Ok(())
    }

    fn linestring_end(&mut self, _: bool, _: usize) -> Step<()> {
        self.end_line()
    }

    fn compoundcurve_begin(&mut self, _: usize, _: usize) -> Step<()> {
        self.is_compound = true;
        Ok(())
    }

    fn compoundcurve_end(&mut self, _: usize) -> Step<()> {
        self.is_compound = false;
        self.end_line()
    }

    fn circularstring_begin(&mut self, _: usize, _: usize) -> Step<()> {
        Err(self.stop(Error::bad_input("a geometry has arcs; export it as plain polygons")))
    }

    fn polygon_begin(&mut self, _: bool, _: usize, _: usize) -> Step<()> {
        self.begin_polygon()
    }

    fn polygon_end(&mut self, _: bool, _: usize) -> Step<()> {
        self.end_polygon()
    }

    fn curvepolygon_begin(&mut self, _: usize, _: usize) -> Step<()> {
        self.begin_polygon()
    }

    fn curvepolygon_end(&mut self, _: usize) -> Step<()> {
        self.end_polygon()
    }

    fn triangle_begin(&mut self, _: bool, _: usize, _: usize) -> Step<()> {
        self.begin_polygon()
    }

    fn triangle_end(&mut self, _: bool, _: usize) -> Step<()> {
        self.end_polygon()
    }

    /// The parser calls itself for each collection in another.
    fn geometrycollection_begin(&mut self, _: usize, _: usize) -> Step<()> {
        self.depth += 1;
        NESTING.admit(self.depth).map_err(|error| self.stop(error))
    }

    fn geometrycollection_end(&mut self, _: usize) -> Step<()> {
        self.depth -= 1;
        Ok(())
    }
}
