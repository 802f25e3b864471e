//! Ticks at round values of the coordinates that a user types, and a round length for the scale.

use geo::Coord;

use crate::site::Frame;
use crate::write::picture::scene::{Coordinates, Scene, wrapped};
use crate::write::words::{count, decimal};

pub(super) struct Axis {
    pub name: &'static str,
    /// The distance along the scene, and the value there.
    pub ticks: Vec<(f64, String)>,
}

/// The axes across and down, with ticks at least `gap` apart in the scene's units.
pub(super) fn of(scene: &Scene, gap: f64) -> [Axis; 2] {
    let (names, least_step, is_degrees) = match scene.coordinates {
        Coordinates::Cells { .. } => (["column", "row"], 1.0, false),
        Coordinates::Site { frame: Frame::Metres, .. } => (["x (m)", "y (m)"], 1e-3, false),
        Coordinates::Site { .. } => (["longitude", "latitude"], 1e-8, true),
    };
    let axis = |name, length: f64, ends: [f64; 2], gap: f64, shown: fn(f64) -> f64| {
        let slope = (ends[1] - ends[0]) / length;
        let step = round_step((gap * slope.abs()).max(least_step));
        let decimals = (-step.log10()).ceil().max(0.0) as usize;
        let first = (ends[0].min(ends[1]) / step).ceil() as i64;
        let last = (ends[0].max(ends[1]) / step).floor() as i64;
        let tick = |value: f64| ((value - ends[0]) / slope, format!("{:.decimals$}", shown(value)));
        let values = (first..=last).map(|multiple| multiple as f64 * step);
        Axis { name, ticks: values.map(tick).filter(|tick| tick.0.is_finite()).collect() }
    };
    let (size, middle) = (scene.size, scene.size / 2.0);
    let across = [0.0, size.x].map(|x| scene.position(Coord { x, ..middle }).x);
    let down = [0.0, size.y].map(|y| scene.position(Coord { y, ..middle }).y);
    let plain = |value| value;
    let (wide_gap, shown): (f64, fn(f64) -> f64) =
        if is_degrees { (1.8 * gap, wrapped) } else { (gap, plain) };
    [axis(names[0], size.x, across, wide_gap, shown), axis(names[1], size.y, down, gap, plain)]
}

/// A round length of at least `least` in the scene's units, and its name.
pub(super) fn scale_bar(scene: &Scene, least: f64) -> (f64, String) {
    match scene.coordinates {
        Coordinates::Cells { .. } => {
            let cells = round_step(least.max(1.0));
            (cells, count(cells as u64, "cell"))
        }
        Coordinates::Site { .. } => {
            let metres = round_step(least);
            (metres, format!("{} m", decimal(metres, 3)))
        }
    }
}

/// The least of 1, 2 or 5 times a power of ten that is at least `least`.
fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.log10().floor());
    [1.0, 2.0, 5.0]
        .map(|digit| digit * power)
        .into_iter()
        .find(|&step| step >= least)
        .unwrap_or(10.0 * power)
}
