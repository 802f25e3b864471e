//! A survey's measures, from its camera and its height.

use super::SiteCover;
use crate::error::{Error, Result};
use crate::limits::setting_within;
use crate::plan::SiteJob;

const FRONT_OVERLAP: f64 = 0.75;

impl SiteCover {
    pub(super) fn as_survey(&self, job: SiteJob) -> Result<SiteJob> {
        let (angles, height) = match (self.field_of_view, job.altitude) {
            (Some(angles), Some(height)) => (angles, height),
            (None, _) if self.front_overlap.is_none() => return Ok(job),
            (None, _) => return Err(needs("front-overlap", "camera")),
            (_, None) => return Err(needs("camera", "altitude")),
        };
        let front_overlap = self.front_overlap.unwrap_or(FRONT_OVERLAP);
        angles.iter().try_for_each(|&degrees| setting_within("camera", degrees, 1.0..=170.0))?;
        setting_within("front-overlap", front_overlap, 0.0..=0.95)?;
        setting_within("altitude", height, 1.0..=5000.0)?;
        let centimetres = |metres: f64| (100.0 * metres).round() / 100.0;
        let [width, length] =
            angles.map(|degrees| 2.0 * height * (degrees.to_radians() / 2.0).tan());
        Ok(SiteJob {
            tool_width: centimetres(width),
            photo_every: Some(centimetres(length * (1.0 - front_overlap))),
            // Each photo is taken that would show the edge, were the ground to go on.
            past_edge: centimetres((width * job.overlap).max(length) / 2.0),
            ..job
        })
    }
}

pub(super) fn needs(setting: &'static str, other: &'static str) -> Error {
    Error::bad_input(format!("it needs `{other}`; give that too")).about(setting).naming(other)
}
