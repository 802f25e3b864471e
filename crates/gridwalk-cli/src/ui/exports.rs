//! A finished job's view on the page, and the exports of a job or a drive.

use gridwalk::write::{File, Format, Report, Subject};
use hyper::header::{CONTENT_DISPOSITION, HeaderValue};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::jobs::Job;
use super::reply::{self, Refusal, Reply, Result};
use super::request::Request;
use crate::output::archive::zipped;

/// It holds an export's warnings, as a percent-encoded JSON list.
const WARNINGS: &str = "gridwalk-warnings";

pub fn report<'a>(job: &'a Job, request: &Request) -> Result<Report<'a>> {
    let (map, plan) = job.result()?;
    Ok(request.report(map)?.plan(plan))
}

pub fn view(job: &Job) -> Result<Reply> {
    let report = report(job, &job.request)?;
    let facts = json!({
        "summary": report.summary().lines().collect::<Vec<_>>(),
        "repeatable": job.is_repeatable(),
    });
    Ok(reply::json_with(&facts, &[("scene", &report.scene_json()?)]))
}

/// Those that fit the plan, under the settings of `request`.
pub fn formats(job: &Job, request: &Request) -> Result<Value> {
    let report = report(job, request)?;
    let fitting = Format::ALL.iter().filter(|&&it| report.admit(it, Subject::Routes).is_ok());
    let format = |it: &Format| json!({"name": it.name(), "description": it.description()});
    Ok(json!({"formats": fitting.map(format).collect::<Value>()}))
}

pub fn format(name: &str) -> Result<Format> {
    Format::from_name(name)
        .ok_or_else(|| Refusal::not_found(format!("there is no format {name:?}")))
}

/// One file, or a ZIP archive of several. Their names begin with `stem`.
pub fn export(report: &Report<'_>, format: Format, stem: &str) -> Result<Reply> {
    let output = report.render(format)?;
    let parameters = format.parameters_ending().zip(output.parameters());
    let parameters = parameters.map(|(ending, text)| (format!("{stem}{ending}"), text.as_bytes()));
    let mut reply = match output.files() {
        [only] if !format.is_folder() && parameters.is_none() => {
            download(&file_name(format, only, stem), only.bytes())?
        }
        files => {
            let entries = files.iter().map(|file| (file_name(format, file, stem), file.bytes()));
            let entries = entries.chain(parameters);
            download(&format!("{stem}-{format}.zip"), zipped(entries).map_err(Refusal::bug)?)?
        }
    };
    let warnings: Vec<_> = output.warning_details().iter().map(ToString::to_string).collect();
    let warnings = json!(warnings).to_string();
    let warnings = utf8_percent_encode(&warnings, NON_ALPHANUMERIC).to_string();
    reply.headers_mut().insert(WARNINGS, HeaderValue::try_from(warnings).map_err(Refusal::bug)?);
    Ok(reply)
}

fn download(name: &str, bytes: impl Into<Vec<u8>>) -> Result<Reply> {
    let mut reply = reply::typed("application/octet-stream", bytes);
    let disposition = HeaderValue::try_from(format!("attachment; filename=\"{name}\""));
    reply.headers_mut().insert(CONTENT_DISPOSITION, disposition.map_err(Refusal::bug)?);
    Ok(reply)
}

fn file_name(format: Format, file: &File, stem: &str) -> String {
    match (format, file.name_in_folder()) {
        // Terminals look for this name.
        (Format::IsoXml, _) => "TASKDATA.XML".into(),
        (_, Some(name)) => format!("{stem}/{name}"),
        _ => format!("{stem}{}.{}", file.suffix(), format.extension()),
    }
}
