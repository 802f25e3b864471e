//! Improves a walk by simulated annealing.

mod chains;
mod connectivity;
mod cooling;
mod crossover;
mod edit;
mod guide;
mod heat;
mod rings;
mod schedules;
mod strategy;
mod tiles;

pub use strategy::Strategy;
