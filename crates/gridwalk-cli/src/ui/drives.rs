//! The report on logged drives, as the page shows and downloads it.

use gridwalk::settings::Task;
use gridwalk::write::Format;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::exports;
use super::reply::{self, Refusal, Reply, Result};
use super::request::Request;
use super::uploads::Uploads;
use crate::project::Attachment;

/// Of the `tracks` in `body`, whose other members give the map and the settings. With no `format`
/// it gives the figures and the scene.
pub fn report(
    mut body: Map<String, Value>,
    format: Option<Format>,
    uploads: &Uploads,
) -> Result<Reply> {
    let files = body.remove("tracks").and_then(|files| Vec::<Attachment>::deserialize(files).ok());
    let files = files.ok_or_else(|| Refusal::bad(r#"send {"tracks": [{"name", "files"}, …]}"#))?;
    let request = Request::parse(Task::Report, body, uploads)?;
    let map = request.read_map()?;
    let track = |file: &Attachment| Ok(file.source()?.track()?);
    let tracks = files.iter().map(track).collect::<Result<Vec<_>>>()?;
    let drive = request.settings.drive_report(&map, &tracks)?;
    let report = request.report(&map)?.drive(&drive);
    if let Some(format) = format {
        return exports::export(&report, format, "drive");
    }
    let facts = json!({
        "figures": drive.summary(),
        "summary": report.summary().lines().map(str::trim).collect::<Vec<_>>(),
        "warnings": drive.warning_details().iter().map(ToString::to_string).collect::<Vec<_>>(),
    });
    Ok(reply::json_with(&facts, &[("scene", &report.scene_json()?)]))
}
