//! Maps of homes: a vacuum's own, and a drawn floor plan.

pub(super) mod floor_plan;
mod thin_marks;
pub(super) mod valetudo;
