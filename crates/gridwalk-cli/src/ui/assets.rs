//! The page's files, which are part of the binary. They hold nothing of the user's, so need no token.

use gridwalk::write::VIEWER;

use super::reply::{self, Reply};

macro_rules! embedded {
    ($($name:literal),*) => { &[$(($name, include_str!(concat!("page/", $name)))),*] };
}

const PAGE: &[(&str, &str)] = embedded![
    "api.js",
    "dialogs.css",
    "dialogs/dialog.js",
    "dialogs/parcels.js",
    "dialogs/reading.js",
    "dialogs/uses.js",
    "dialogs/welcome.js",
    "index.html",
    "keeping.js",
    "machines.js",
    "main.js",
    "map/callout.js",
    "map/canvas.js",
    "map/editor.js",
    "map/overlay.js",
    "map/places.js",
    "map/plane.js",
    "map/tiles.js",
    "map/toolbar.js",
    "opening.js",
    "panels.css",
    "panels/background.js",
    "panels/drive.js",
    "panels/exports.js",
    "panels/form.js",
    "panels/ground.js",
    "panels/inspector.js",
    "panels/machine.js",
    "panels/notice.js",
    "panels/order.js",
    "panels/results.js",
    "panels/settings.js",
    "panels/tabs.js",
    "panels/words.js",
    "planner.css",
    "planning.js",
    "reporting.js",
    "work/areas.js",
    "work/carry.js",
    "work/figures.js",
    "work/files.js",
    "work/geojson.js",
    "work/kinds.js",
    "work/parcels.js",
    "work/project.js",
    "work/sizes.js",
    "work/store.js",
    "work/values.js"
];

pub fn find(path: &str) -> Option<Reply> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let (name, text) = PAGE.iter().chain(VIEWER).find(|(name, _)| *name == wanted)?;
    let media_type = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        _ => "text/javascript; charset=utf-8",
    };
    Some(reply::typed(media_type, *text))
}
