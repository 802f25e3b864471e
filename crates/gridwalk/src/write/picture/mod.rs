//! Pictures and the page. A `scene` says what is shown; a `sheet` lays it out for SVG and PNG.

pub(super) mod html;
pub(super) mod png;
pub(super) mod scene;
pub(super) mod sheet;
pub(super) mod svg;
