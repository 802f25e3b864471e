//! The formats that list a plan leg by leg, for spreadsheets and GIS programs.

pub(super) mod csv;
pub(super) mod geojson;
pub(super) mod gpx;
pub(super) mod kml;

use crate::Leg;
use crate::plan::SitePlan;

/// `forward` or `reverse`, if the machine has a reverse gear.
fn gear(plan: &SitePlan, leg: &Leg) -> Option<&'static str> {
    plan.job.reverse.then_some(if leg.reverse { "reverse" } else { "forward" })
}
