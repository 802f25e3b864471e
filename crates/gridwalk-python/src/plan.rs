//! Plans. The package reads their routes and figures from the stored form.

use std::sync::Arc;

use pyo3::prelude::*;

use crate::map::{Map, Source};
use crate::messages::{Notice, notices};
use crate::worker;

#[pyclass(frozen, module = "gridwalk._native")]
pub struct Plan(pub Arc<gridwalk::Plan>);

impl From<gridwalk::Plan> for Plan {
    fn from(plan: gridwalk::Plan) -> Self {
        Self(Arc::new(plan))
    }
}

#[pymethods]
impl Plan {
    #[staticmethod]
    fn from_json(py: Python<'_>, text: String) -> PyResult<Self> {
        worker::run(py, move || gridwalk::Plan::from_json(&text)).map(Self::from)
    }

    #[staticmethod]
    fn read(py: Python<'_>, source: &Source) -> PyResult<Self> {
        let source = source.0.clone();
        worker::run(py, move || source.plan()).map(Self::from)
    }

    fn to_json(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.to_json())
    }

    /// Replays it, and returns it with its summary counted afresh.
    fn check(&self, py: Python<'_>, map: &Map) -> PyResult<Self> {
        let (map, plan) = (map.0.clone(), self.0.clone());
        worker::run(py, move || gridwalk::check(&map, &plan)).map(Self::from)
    }

    fn warnings(&self) -> Vec<Notice> {
        notices(self.0.warning_details())
    }
}
