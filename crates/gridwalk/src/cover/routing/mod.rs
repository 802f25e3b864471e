//! Orders tasks and splits them between trips and robots, for cells and sites alike.
//!
//! A task is a stretch of work with two ends, which can be driven either way. A port is a place
//! with a heading: one end of a task, or a terminal (a start, a dock or a fixed end).

pub(crate) mod fleet;
pub(crate) mod order;

/// Ports `2t` and `2t + 1` are the ends of task `t`. Terminals are numbered after them.
pub(crate) type Port = u32;

/// The cost between ports that no transit joins. Sums of many still fit an `i64`.
pub(crate) const APART: i64 = 1 << 42;

/// What tasks and transits cost, in whole units: thousandths of a move, or milliseconds.
pub(crate) trait Costs: Sync {
    fn tasks(&self) -> usize;

    /// The cost of driving a task, the same either way.
    fn service(&self, task: usize) -> i64;

    /// From leaving by one port to entering by the other, turns included; the same either way.
    /// It is never less than the transit that will be driven.
    fn transit(&self, from: Port, to: Port) -> i64;

    /// The transit's cost if it is less than `limit`. Far transits are dear to find on a site, so
    /// a search asks this wherever it can.
    fn transit_below(&self, from: Port, to: Port, limit: i64) -> Option<i64> {
        Some(self.transit(from, to)).filter(|&cost| cost < limit)
    }

    /// Ports of other tasks that are cheap to reach from `port`, cheapest first.
    fn near(&self, port: Port) -> &[Port];
}

/// A trip, as the port by which it enters each of its tasks. It leaves by `port ^ 1`.
pub(crate) type Trip = Vec<Port>;
