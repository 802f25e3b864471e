//! The report on a drive.

use std::sync::Arc;

use gridwalk::{DriveReport, Position};
use pyo3::prelude::*;

use crate::map::Source;
use crate::messages::{Notice, notices, raised};
use crate::worker;

#[pyclass(frozen, module = "gridwalk._native")]
pub struct Track(pub Arc<gridwalk::Track>);

#[pymethods]
impl Track {
    #[new]
    fn new(points: Vec<([f64; 2], bool)>, times: Option<Vec<f64>>) -> PyResult<Self> {
        let point = |([x, y], tool): ([f64; 2], bool)| Ok((Position::new(x, y)?, tool));
        let points: Result<Vec<_>, _> = points.into_iter().map(point).collect();
        let track = points.and_then(|points| gridwalk::Track::from_points(&points));
        let track = track.and_then(|track| {
            times.into_iter().try_fold(track, |track, times| track.timed(&times))
        });
        Ok(Self(Arc::new(track.map_err(raised)?)))
    }

    #[staticmethod]
    fn read(py: Python<'_>, source: &Source) -> PyResult<Self> {
        let source = source.0.clone();
        worker::run(py, move || source.track()).map(|track| Self(Arc::new(track)))
    }
}

#[pyclass(frozen, module = "gridwalk._native")]
pub struct Drive(pub Arc<DriveReport>);

#[pymethods]
impl Drive {
    fn to_json(&self) -> String {
        self.0.to_json()
    }

    fn warnings(&self) -> Vec<Notice> {
        notices(self.0.warning_details())
    }
}
