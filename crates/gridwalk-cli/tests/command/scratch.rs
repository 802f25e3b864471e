//! A folder with the example maps in it, and the binary run there.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_gridwalk");

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The files of `folder` with this extension, sorted.
pub fn files_in(folder: &Path, extension: &str) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut paths: Vec<_> =
        paths.filter(|path| path.extension() == Some(extension.as_ref())).collect();
    paths.sort();
    paths
}

pub struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> Self {
        let scratch = Self(TempDir::new().unwrap());
        for folder in ["examples", "examples/machines"] {
            fs::create_dir(scratch.path(folder)).unwrap();
            let entries = fs::read_dir(repository().join(folder)).unwrap().map(Result::unwrap);
            for entry in entries.filter(|entry| entry.path().is_file()) {
                let copy = scratch.path(folder).join(entry.file_name());
                fs::write(copy, fs::read(entry.path()).unwrap()).unwrap();
            }
        }
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: impl AsRef<[u8]>) {
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The name and the content of every file, hidden ones too.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let entries = ["", "examples"].map(|folder| fs::read_dir(self.path(folder)).unwrap());
        let paths = entries.into_iter().flatten().map(|entry| entry.unwrap().path());
        let name = |path: &Path| path.strip_prefix(self.0.path()).unwrap().display().to_string();
        paths.filter_map(|path| Some((name(&path), fs::read(&path).ok()?))).collect()
    }

    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(shlex::split(args).unwrap()).current_dir(self.0.path());
        command
    }

    pub fn run(&self, args: &str) -> Run {
        Run::new(args, self.command(args).output().unwrap())
    }

    /// Runs a line of bash, in which `gridwalk` is the binary.
    #[cfg(unix)]
    pub fn shell(&self, line: &str) -> Run {
        let script = format!("set -o pipefail; gridwalk() {{ \"$0\" \"$@\"; }}; {line}");
        let mut bash = Command::new("bash");
        Run::new(
            line,
            bash.args(["-c", &script, BINARY]).current_dir(self.0.path()).output().unwrap(),
        )
    }

    /// The plan of a quick search.
    #[track_caller]
    pub fn plan(&self, args: &str) -> Value {
        serde_json::from_str(&self.run(&format!("{args} --effort fast --json")).exits(0).out)
            .unwrap()
    }
}

#[derive(Debug)]
pub struct Run {
    line: String,
    code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Run {
    pub fn new(line: &str, output: Output) -> Self {
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let (out, err) = (text(&output.stdout), text(&output.stderr));
        Self { line: line.to_owned(), code: output.status.code(), out, err }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}\n{}", self.line, self.err);
        self
    }

    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.err.contains(words), "{}\n{:?} lacks {words:?}", self.line, self.err);
        self
    }
}
