//! The shading of a terrain, as by a sun in the north-west.

use geo::Coord;

use super::{Colour, Coordinates, Image, Scene, Shape, palette};
use crate::geometry::Vector;
use crate::site::terrain::Relief;

/// The opacity of the steepest slope that faces away from the sun.
const DARKEST: f64 = 110.0;
/// The share of that which a slope gets whichever way it faces.
const SKYLIGHT: f64 = 0.55;
/// In metres for each metre. Gentler ground is never the darkest.
const GENTLE: f64 = 0.15;
/// Shades change in steps of this opacity, which keeps the image small.
const SHADE_STEP: f64 = 4.0;

pub(super) fn shade(scene: &mut Scene, relief: Relief<'_>) {
    let Coordinates::Site { corner, .. } = scene.coordinates else { return };
    let steepest = relief.grades().flatten().fold(GENTLE, f64::max);
    let [width, height] = [scene.size.x, scene.size.y].map(|side| (side * scene.zoom) as u32);
    let (Colour([red, green, blue]), from_sun) = (palette::INK, Coord { x: -1.0, y: 1.0 }.unit());
    let pixel = |(x, y): (u32, u32)| {
        let at = corner + Coord { x: f64::from(x) + 0.5, y: -f64::from(y) - 0.5 } / scene.zoom;
        let uphill = relief.gradient(at).unwrap_or_default() / steepest;
        let shade = SKYLIGHT * uphill.norm() + (1.0 - SKYLIGHT) * uphill.dot(from_sun);
        [red, green, blue, ((DARKEST * shade.min(1.0) / SHADE_STEP).round() * SHADE_STEP) as u8]
    };
    let pixels = (0..height).flat_map(|y| (0..width).map(move |x| (x, y))).map(pixel).collect();
    let colour = palette::PAPER.towards(palette::INK, 0.3);
    scene.layer("relief", Shape::Image { image: Image { width, height, pixels }, colour });
}
