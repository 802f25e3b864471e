//! Maps, and what they are read from.

use std::path::PathBuf;
use std::sync::Arc;

use gridwalk::write::Overview;
use gridwalk::{Grid, Ground, ReadOptions, Site, read};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::messages::{Notice, notices, raised};
use crate::worker;

/// A cell's byte is its place here.
const GROUNDS: [Ground; 3] = [Ground::Forbidden, Ground::Work, Ground::Transit];

/// A file on disk or, with `data`, in memory.
#[pyclass(frozen, module = "gridwalk._native")]
pub struct Source(pub Arc<read::Source>);

#[pymethods]
impl Source {
    #[new]
    #[pyo3(signature = (path, data=None, in_metres=false))]
    fn new(path: PathBuf, data: Option<&[u8]>, in_metres: bool) -> Self {
        let source = match data {
            Some(data) => read::Source::bytes(path, data),
            None => read::Source::path(path),
        };
        Self(Arc::new(if in_metres { source.in_metres() } else { source }))
    }
}

#[pyclass(frozen, module = "gridwalk._native")]
pub struct Map(pub Arc<gridwalk::Map>);

impl Map {
    pub fn of(map: impl Into<gridwalk::Map>) -> Self {
        Self(Arc::new(map.into()))
    }
}

#[pymethods]
impl Map {
    /// Refuses a shape that no grid may have, before an array of it is copied.
    #[staticmethod]
    fn admit_shape(rows: u64, cols: u64) -> PyResult<()> {
        let [rows, cols] = [rows, cols].map(|side| side.try_into().unwrap_or(u32::MAX));
        Grid::board(rows, cols).map(drop).map_err(raised)
    }

    #[staticmethod]
    fn from_cells(py: Python<'_>, rows: u32, cols: u32, cells: &[u8]) -> PyResult<Self> {
        if cells.len() as u64 != u64::from(rows) * u64::from(cols) {
            return Err(PyValueError::new_err("the cells do not fill the rows"));
        }
        let mut grounds = cells.iter().filter_map(|&byte| GROUNDS.get(usize::from(byte)).copied());
        let ground = |_| grounds.next().unwrap_or(Ground::Forbidden);
        py.detach(|| Grid::from_fn(rows, cols, ground)).map(Self::of).map_err(raised)
    }

    #[staticmethod]
    fn from_occupancy(
        py: Python<'_>,
        data: &[u8],
        width: usize,
        resolution: f64,
        origin: [f64; 3],
        unknown_is_free: bool,
    ) -> PyResult<Self> {
        let data: Vec<_> = data.iter().map(|byte| byte.cast_signed()).collect();
        let options = ReadOptions::new();
        let options = if unknown_is_free { options.unknown_is_free() } else { options };
        worker::run(py, move || Site::from_occupancy(&data, width, resolution, origin, options))
            .map(Self::of)
    }

    #[staticmethod]
    fn from_snapshot(py: Python<'_>, text: &str) -> PyResult<Self> {
        py.detach(|| Site::from_snapshot(text)).map(Self::of).map_err(raised)
    }

    /// The rows and columns of a grid. A site has none.
    fn shape(&self) -> Option<(u32, u32)> {
        self.0.as_grid().map(|grid| (grid.rows(), grid.cols()))
    }

    /// A byte for each cell of a grid, in reading order.
    fn cells(&self, py: Python<'_>) -> Vec<u8> {
        let Some(grid) = self.0.as_grid() else { return Vec::new() };
        let byte = |row, col| {
            let ground = grid.ground(gridwalk::Cell::new(row, col));
            GROUNDS.iter().position(|&known| known == ground).unwrap_or(0) as u8
        };
        let row = |row| (0..grid.cols()).map(move |col| byte(row, col));
        py.detach(|| (0..grid.rows()).flat_map(row).collect())
    }

    /// An exact copy of a site.
    fn snapshot(&self, py: Python<'_>) -> String {
        py.detach(|| self.0.as_site().map(Site::to_snapshot).unwrap_or_default())
    }

    /// What `show --json` prints.
    fn overview(&self, py: Python<'_>) -> PyResult<String> {
        let map = self.0.clone();
        worker::run(py, move || Ok(Overview::of_map(&map).to_json()))
    }

    fn warnings(&self) -> Vec<Notice> {
        notices(self.0.warning_details())
    }
}
