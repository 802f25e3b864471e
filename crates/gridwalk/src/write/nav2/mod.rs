//! Routes as poses for Nav2. The layouts have no key for the tool, so its state goes in comments.

mod cutting;
mod goals;
pub(super) mod path;
pub(super) mod pieces;
pub(super) mod rviz;
mod tuning;

use geo::Coord;

use super::placed::Placed;
use super::timed_route::{TimedRoute, leg_name, length};
use super::words::decimal;
use crate::LegKind;
use crate::error::Result;
use crate::geometry::{Vector, reverse};
use crate::limits::Limit;
use crate::machine::Gear;

const POSES: Limit = Limit::new(5_000_000, "poses", "plan the map in zones, or write CSV");

/// A place on a route, with the stretch that leaves it; the last has the one that arrives.
#[derive(Clone, Copy, Debug)]
struct Pose {
    at: Coord,
    /// The way that the body faces, which in reverse is against its travel.
    heading: f64,
    kind: LegKind,
    gear: Gear,
    is_corner: bool,
    /// The seconds before it is left.
    wait: f64,
}

impl Pose {
    /// x and y in the robot's map, then z and w of the quaternion.
    fn numbers(self, placed: Placed<'_>) -> [String; 4] {
        let at = placed.on_map(self.at);
        let (z, w) = (placed.heading_on_map(self.at, self.heading) / 2.0).sin_cos();
        [(at.x, 4), (at.y, 4), (z, 6), (w, 6)].map(|(value, decimals)| real(value, decimals))
    }

    /// The comment before the first pose of a leg.
    fn remark(self) -> String {
        let gear = if self.gear == Gear::Reverse { ", reversing" } else { "" };
        format!("# {}, tool {}{gear}\n", leg_name(self.kind), tool_state(self.kind))
    }
}

/// With a decimal point and no exponent, since YAML readers take anything else as an integer or as text.
fn real(value: f64, decimals: usize) -> String {
    let text = decimal(value, decimals);
    if text.contains('.') { text } else { text + ".0" }
}

fn tool_state(kind: LegKind) -> &'static str {
    if kind.is_working() { "on" } else { "off" }
}

/// The trips of a plan, and the spacing of their dense poses: a pixel of the map, within reason.
fn dense_routes(placed: Placed<'_>) -> Result<(Vec<TimedRoute>, f64)> {
    let routes = placed.routes();
    let spacing = (2.0 * placed.site.margin).clamp(0.025, 0.1);
    POSES.admit((routes.iter().map(TimedRoute::length).sum::<f64>() / spacing) as u64)?;
    Ok((routes, spacing))
}

/// Every corner, and even steps of at most `spacing` between them.
fn poses(route: &TimedRoute, spacing: f64) -> Vec<Pose> {
    let mut poses = Vec::new();
    for (from, to) in route.stretches() {
        let step = to.at - from.at;
        let heading =
            if to.gear == Gear::Reverse { reverse(step.heading()) } else { step.heading() };
        let parts = (length(step) / spacing).ceil().max(1.0);
        poses.extend((0..parts as usize).map(|part| Pose {
            at: from.at + step * (part as f64 / parts),
            heading,
            kind: to.kind,
            gear: to.gear,
            is_corner: part == 0,
            wait: if part == 0 { to.wait } else { 0.0 },
        }));
    }
    let (last, heading) = (route.last(), poses.last().map_or(0.0, |pose| pose.heading));
    poses.push(Pose {
        at: last.at,
        heading,
        kind: last.kind,
        gear: last.gear,
        is_corner: true,
        wait: 0.0,
    });
    poses
}

/// The text of each pose, with a remark wherever the kind of leg or the gear changes, and at a wait.
fn remarked(
    placed: Placed<'_>,
    poses: &[Pose],
    entry: impl Fn(usize, [String; 4]) -> String,
) -> String {
    let mut text = String::new();
    for (index, pose) in poses.iter().enumerate() {
        if index == 0 || (poses[index - 1].kind, poses[index - 1].gear) != (pose.kind, pose.gear) {
            text += &pose.remark();
        }
        if pose.wait > 0.0 {
            text += &format!("# wait {} s here\n", pose.wait);
        }
        text += &entry(index, pose.numbers(placed));
    }
    text
}
