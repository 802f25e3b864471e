//! What the fuzz targets share.

use std::path::PathBuf;

use gridwalk::{Error, ErrorKind};

/// Writes a file into this process's own folder, since the readers take paths.
pub fn save(name: &str, bytes: &[u8]) -> PathBuf {
    let folder = std::env::temp_dir().join(format!("gridwalk-fuzz-{}", std::process::id()));
    std::fs::create_dir_all(&folder).expect("the temporary folder is writable");
    let path = folder.join(name);
    std::fs::write(&path, bytes).expect("the temporary folder is writable");
    path
}

/// A reader gives a result, or calls the input bad and names the file.
pub fn accepted<T>(outcome: Result<T, Error>) -> Option<T> {
    if let Err(error) = &outcome {
        assert!(error.kind() == ErrorKind::BadInput && error.file().is_some(), "{error:?}");
    }
    outcome.ok()
}
