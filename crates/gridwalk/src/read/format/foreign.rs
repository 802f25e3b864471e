//! Files that people take for maps, but that no reader here reads. Each is called by its name.

use std::path::{Path, PathBuf};

use crate::error::{Error, Result};
use crate::read::input::{Input, extension};
use crate::read::xml;

const AS_FIELD: &str = "export it as GeoJSON, KML, a Shapefile or a GeoPackage";
const AS_IMAGE: &str = "export the drawing as PNG";
const AS_TABLE: &str = "save the sheet as CSV";
const AS_ROS: &str = "save the map with ROS's map_saver, or from OpenMower as map.json";
const UNPACK: &str = "unpack it, or pack it as ZIP";
const GEODATABASE: (&str, &str) = ("an Esri File Geodatabase", AS_FIELD);

/// The first bytes, the name and the way out.
const SIGNATURES: &[(&[u8], &str, &str)] = &[
    (b"%PDF", "a PDF", AS_IMAGE),
    (b"II*\0", "a TIFF image", AS_IMAGE),
    (b"MM\0*", "a TIFF image", AS_IMAGE),
    (b"GIF8", "a GIF image", AS_IMAGE),
    (b"RIFF", "a WebP image or another RIFF file", AS_IMAGE),
    (b"AC10", "a DWG drawing", AS_FIELD),
    (b"fgb\x03", "a FlatGeobuf file", AS_FIELD),
    (b"PAR1", "a Parquet or GeoParquet file", AS_FIELD),
    (b"\xd0\xcf\x11\xe0", "an Office document", AS_TABLE),
    (b"#ROSBAG", "a ROS bag", AS_ROS),
    (b"\x89MCAP", "a ROS bag in MCAP", AS_ROS),
    (b"# .PCD", "a point cloud", AS_ROS),
    (b"\x1f\x8b", "a gzip file", UNPACK),
    (b"7z\xbc\xaf", "a 7-Zip archive", UNPACK),
    (b"Rar!", "a RAR archive", UNPACK),
    (b"version https://git-lfs", "a Git LFS pointer", "fetch the file with `git lfs pull`"),
];

pub(super) fn refuse_by_content(input: &Input<'_>) -> Result<()> {
    let signed = SIGNATURES.iter().find(|(start, ..)| input.bytes.starts_with(start));
    let (name, way_out) = match (signed, xml::root(input.words()).as_deref()) {
        (Some(&(_, name, way_out)), _) => (name, way_out),
        (_, Some("svg")) => ("an SVG drawing", AS_IMAGE),
        (_, Some("html" | "HTML")) => ("a web page", "download the map's own file"),
        (_, Some("osm")) => ("OpenStreetMap XML", AS_FIELD),
        (_, Some("FeatureCollection" | "SpatialDataSet")) => ("GML", AS_FIELD),
        _ if input.words().split_whitespace().take(2).eq(["0", "SECTION"]) => {
            ("a DXF drawing", AS_FIELD)
        }
        _ => return Ok(()),
    };
    Err(Error::bad_input(format!("this is {name}, which gridwalk does not read; {way_out}")))
}

/// The refusal of a folder or an archive whose files are a data set of a kind that is not read.
pub(super) fn among(paths: &[PathBuf]) -> Option<Error> {
    paths.iter().find_map(|path| {
        let (name, way_out) = match extension(path).as_str() {
            _ if path.parent().is_some_and(|folder| extension(folder) == "gdb") => GEODATABASE,
            "gdbtable" => GEODATABASE,
            "gml" => ("GML", AS_FIELD),
            "parquet" | "geoparquet" => ("GeoParquet", AS_FIELD),
            "fgb" => ("FlatGeobuf", AS_FIELD),
            "tab" | "mif" => ("a MapInfo table", AS_FIELD),
            "dxf" => ("a DXF drawing", AS_FIELD),
            "dwg" => ("a DWG drawing", AS_FIELD),
            "bag" | "db3" | "mcap" => ("a ROS bag", AS_ROS),
            _ => return None,
        };
        Some(Error::bad_input(format!("it holds {name}, which gridwalk does not read; {way_out}")))
    })
}

pub(super) fn refuse_by_name(path: &Path) -> Result<()> {
    let extension = extension(path);
    let way_out = match extension.as_str() {
        "gml" | "dxf" | "dwg" | "mif" | "gdb" | "qgz" | "qgs" => AS_FIELD,
        "dbf" | "shx" | "prj" | "cpg" => "give the Shapefile's .shp",
        "xls" | "xlsx" | "ods" => AS_TABLE,
        "svg" | "pdf" | "heic" | "docx" => AS_IMAGE,
        "bag" | "db3" | "pbstream" | "posegraph" => AS_ROS,
        "scen" => "give the .map file that the scenario names",
        _ => return Ok(()),
    };
    Err(Error::bad_input(format!("gridwalk reads no map from a .{extension} file; {way_out}")))
}
