//! `gridwalk._native`: the library for the Python package in `python/gridwalk`.
//!
//! It passes text and bytes. Keywords, arrays and shapes are the package's job, and
//! `_native.pyi` there has the types of all that is here.

mod drive;
mod map;
mod messages;
mod output;
mod plan;
mod settings;
mod worker;

use std::ffi::OsString;
use std::panic::catch_unwind;

use pyo3::prelude::*;

/// The exit code of a Rust program that panics.
const PANICKED: u8 = 101;

/// Runs the `gridwalk` command, and returns its exit code.
#[pyfunction]
fn command(py: Python<'_>, words: Vec<OsString>) -> u8 {
    py.detach(|| catch_unwind(|| gridwalk_cli::run(&words)).unwrap_or(PANICKED))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_class::<drive::Drive>()?;
    module.add_class::<drive::Track>()?;
    module.add_class::<map::Map>()?;
    module.add_class::<map::Source>()?;
    module.add_class::<output::Output>()?;
    module.add_class::<plan::Plan>()?;
    module.add_class::<settings::Setting>()?;
    module.add_class::<settings::Settings>()?;
    module.add_function(wrap_pyfunction!(command, module)?)?;
    module.add_function(wrap_pyfunction!(settings::table, module)?)
}
