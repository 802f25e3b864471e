//! Each reader on clean files, on files as people save them, and on bad ones.

mod channels;
mod damaged;
mod drawn;
mod farms;
mod fields;
mod geopackages;
mod grids;
mod homes;
mod limits;
mod names;
mod roles;
mod ros;
mod samples;
mod systems;
mod terminals;
mod tracks;
mod vehicles;

use std::fmt::Debug;
use std::path::PathBuf;

use geo::{MultiPolygon, Rect};
use tempfile::TempDir;

use crate::error::Result;
use crate::site::Frame;
use crate::{Area, ErrorKind, Map, ReadOptions, Site, read};

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn save(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.0.path().join(name);
        std::fs::write(&path, content).unwrap();
        path
    }

    fn map(&self, name: &str, content: impl AsRef<[u8]>) -> Result<Map> {
        read::map(self.save(name, content), ReadOptions::new())
    }
}

#[track_caller]
fn site(map: Result<Map>) -> Site {
    match map.unwrap() {
        Map::Site(site) => site,
        Map::Cells(grid) => panic!("read as cells:\n{grid}"),
    }
}

/// The area in metres, within a kilometre of the frame's origin.
fn in_metres(area: &Area, frame: Frame) -> Result<MultiPolygon> {
    area.near(frame, &Rect::new((-1e3, -1e3), (1e3, 1e3)).into())
}

/// The text as editors on Windows and old Macs save it, and as it is pasted.
fn resaved(text: &str) -> [Vec<u8>; 6] {
    let windows = text.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    [
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.into(),
        windows.into(),
        format!("```text\n{text}\n```\n").into(),
        text.replace('\n', "\r").into(),
        format!("\n{}\n\n", text.replace('\n', "  \n")).into(),
    ]
}

#[track_caller]
fn assert_refused<T: Debug>(outcome: Result<T>, words: &str) {
    let error = outcome.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BadInput);
    assert!(error.to_string().contains(words), "{error}");
}

#[track_caller]
fn assert_warns(warnings: &[String], words: &str) {
    assert!(matches!(warnings, [warning] if warning.contains(words)), "{warnings:?}");
}

#[test]
fn a_file_that_is_absent_binary_or_huge_is_refused_by_name() {
    let folder = Folder::new();
    assert_refused(
        read::Source::path(folder.0.path().join("gone.json")).plan(),
        "gone.json: cannot be read",
    );
    assert_refused(folder.map("floor.txt", b".\0.\0"), "floor.txt: the file holds a zero byte");
    assert_refused(folder.map("field.GML", b"\0"), "export it as GeoJSON");
    let huge = folder.save("huge.txt", "");
    std::fs::File::options().write(true).open(&huge).unwrap().set_len((1 << 29) + 1).unwrap();
    assert_refused(read::map(huge, ReadOptions::new()), "limit of 536870912");
}

#[test]
fn a_stored_plan_opens_however_it_was_saved() {
    let json = "{\"format\": 1, \"job\": {\"kind\": \"cover\"},\n \"routes\": [{\"start\": [0, 0], \"moves\": \"ESWN\"}]}\n";
    let folder = Folder::new();
    for bytes in resaved(json) {
        let plan = read::Source::path(folder.save("plan.json", bytes)).plan().unwrap();
        assert_eq!(plan.cell_routes()[0].moves().len(), 4);
    }
    assert_refused(folder.map("plan.json", json), "a stored plan, not a map");
}
