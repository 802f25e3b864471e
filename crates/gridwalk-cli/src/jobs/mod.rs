//! The commands that work on a map. Each reads its inputs, vets its outputs, plans, and writes.

pub mod check;
pub mod plan;
pub mod report;
pub mod show;
