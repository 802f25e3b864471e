//! Which coordinate system a field's numbers are in: its file's, or the one that the user names.

mod conversion;
mod definition;

pub(in crate::read) use conversion::Conversion;

use super::{Field, Numbers};
use crate::error::{Error, Result};
use crate::read::input::{Purpose, Reading};
use crate::warning::{Warning, WarningKind};
use crate::{Position, ReadOptions};

/// A drawing in degrees whose features span more is past the limit on a site's extent.
const WIDEST_IN_DEGREES: f64 = 1.0;

/// Whether `name` is one of the many names of WGS 84 in degrees.
pub(super) fn is_wgs84(name: &str) -> bool {
    let name = name.trim().to_ascii_uppercase().replace([' ', '_'], "");
    ["CRS84", "CRS84H", "WGS84", ":4326", "/4326", ":4979"].iter().any(|end| name.ends_with(end))
}

impl Field {
    fn reproject(&mut self, system: &str) -> Result<()> {
        let Some(&place) = self.positions().next() else { return Ok(()) };
        let conversion = Conversion::new(system, place)?;
        if !conversion.is_identity() {
            self.convert(|position| conversion.apply(position))?;
        }
        self.warnings.extend(conversion.warnings());
        self.numbers = Numbers::Degrees;
        Ok(())
    }

    /// Converts the positions from the system that their file names, unless the option overrides it.
    pub(crate) fn place_named(&mut self, system: &str, reading: &Reading) -> Result<()> {
        let (Some(code), Some(&place)) = (reading.options.crs, self.positions().next()) else {
            return self.reproject(system);
        };
        let own = Conversion::new(system, place);
        // The option is the map's, so it stands in for a zone's system only where that is unknown.
        let is_kept = own.is_ok()
            && (reading.purpose == Purpose::Zone || !self.takes_system(reading.options));
        if is_kept {
            return self.reproject(system);
        }
        self.place_unnamed(reading.options)?;
        if self.took_crs && definition::code_of(system) != Some(code) {
            let own = own.map_or(String::new(), |own| format!(", {}", own.name));
            let message =
                format!("`crs` EPSG:{code} overrides the file's own coordinate system{own}");
            self.warnings.push(Warning::new(WarningKind::Assumed, message).naming("crs"));
        }
        Ok(())
    }

    /// The same for a layer, which should name its system and may have neighbours in another.
    pub(crate) fn place_layer(&mut self, system: Option<&str>, reading: &Reading) -> Result<()> {
        if let Some(system) = system {
            return self.place_named(system, reading);
        }
        self.place_unnamed(reading.options)?;
        if !self.took_crs && self.positions().next().is_some() {
            let message = "the file names no coordinate system, and is taken as degrees of WGS 84; `crs` names another";
            self.warnings.push(Warning::new(WarningKind::Assumed, message).naming("crs"));
        }
        Ok(())
    }

    fn place_unnamed(&mut self, options: ReadOptions) -> Result<()> {
        if let Some(code) = options.crs.filter(|_| self.takes_system(options)) {
            self.took_crs = true;
            return self.reproject(&format!("EPSG:{code}")).map_err(|error| error.about("crs"));
        }
        if let Some(odd) = self.first_beyond_degrees() {
            return Err(Error::bad_input(format!(
                "{:?},{:?} is not a longitude and a latitude, in that order; name the file's coordinate system, such as EPSG:25832",
                odd.0, odd.1
            ))
            .about("crs"));
        }
        self.numbers = Numbers::Degrees;
        Ok(())
    }

    pub(super) fn first_beyond_degrees(&self) -> Option<&Position> {
        self.positions().find(|position| Position::degrees(position.0, position.1).is_err())
    }

    pub(super) fn may_be_degrees(&self) -> bool {
        let mut spans = self.features.iter().filter_map(|feature| feature.bounds());
        let is_small = |width: f64| width.min((360.0 - width).abs()) <= WIDEST_IN_DEGREES;
        self.first_beyond_degrees().is_none()
            && spans.all(|bounds| is_small(bounds.width()) && is_small(bounds.height()))
    }

    /// Whether the option's system is that of these numbers. Degrees are in no projection.
    pub(super) fn takes_system(&self, options: ReadOptions) -> bool {
        let is_projected =
            |code| proj_core::lookup_epsg(code).is_some_and(|crs| crs.is_projected());
        options.crs.is_some_and(|code| !(is_projected(code) && self.may_be_degrees()))
    }

    /// Makes the numbers degrees, unless they are metres. Returns the options that were used.
    pub(super) fn locate(&mut self, options: ReadOptions) -> Result<ReadOptions> {
        if self.numbers == Numbers::Unnamed {
            self.place_unnamed(options)?;
        }
        if self.numbers != Numbers::Metres {
            self.convert(|position| Position::degrees(position.0, position.1))?;
        }
        if options.crs.is_some() && !self.took_crs {
            let message = "the map has its own coordinate system, so `crs` holds only for zones and keep-outs";
            self.warnings.push(Warning::new(WarningKind::Ignored, message).naming("crs"));
        }
        Ok(ReadOptions { crs: options.crs.filter(|_| self.took_crs), ..ReadOptions::new() })
    }
}
