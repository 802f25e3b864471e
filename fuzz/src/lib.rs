//! What the fuzz targets share.

use gridwalk::{Error, ErrorKind};

/// A reader gives a result, or calls the input bad and names the file.
pub fn accepted<T>(outcome: Result<T, Error>) -> Option<T> {
    if let Err(error) = &outcome {
        assert!(error.kind() == ErrorKind::BadInput && error.file().is_some(), "{error:?}");
    }
    outcome.ok()
}
