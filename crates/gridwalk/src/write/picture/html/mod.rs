//! A scene as one page that needs no network. The planner page uses the same `viewer/`.

mod data;

pub(in crate::write) use data::scene_json;

use crate::write::picture::scene::Scene;
use crate::write::words::escaped;

macro_rules! embedded {
    ($($name:literal),*) => { &[$(($name, include_str!($name))),*] };
}

/// The viewer's files by name, each module after those that it imports. They are for the planner
/// page, and may change in any release.
pub const VIEWER: &[(&str, &str)] = embedded![
    "viewer/viewer.css",
    "viewer/dom.js",
    "viewer/words.js",
    "viewer/shapes.js",
    "viewer/stage.js",
    "viewer/gestures.js",
    "viewer/machine.js",
    "viewer/timeline.js",
    "viewer/trail.js",
    "viewer/player.js",
    "viewer/layers.js",
    "viewer/readout.js",
    "viewer/viewer.js"
];

pub(in crate::write) fn render(scene: &Scene, title: &str, summary: &[String]) -> String {
    let field = |name| match name {
        "title" => escaped(title),
        "summary" => summary.iter().map(|line| format!("<li>{}</li>", escaped(line))).collect(),
        // No text in the data can then close its script element.
        "scene" => scene_json(scene).replace('<', "\\u003c"),
        "style" => joined(".css", include_str!("page.css")),
        "script" => joined(".js", include_str!("page.js")),
        _ => unreachable!("the template has no other field"),
    };
    // One pass, so that a title which looks like a field stays a title.
    let fill = |part: &'static str| match part.split_once("}}") {
        Some((name, rest)) => field(name) + rest,
        None => part.into(),
    };
    include_str!("page.html").split("{{").map(fill).collect()
}

/// The viewer's files of one kind and the page's own as one text, since a page in a single file has
/// nothing to import from. So an import takes one line, and no two modules declare the same name.
fn joined(extension: &str, own: &'static str) -> String {
    let files = VIEWER.iter().filter(|(name, _)| name.ends_with(extension)).map(|&(_, text)| text);
    let lines = files.chain([own]).flat_map(str::lines);
    lines.filter(|line| !line.starts_with("import ")).flat_map(|line| [line, "\n"]).collect()
}
