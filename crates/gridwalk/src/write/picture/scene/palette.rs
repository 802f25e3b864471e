//! The colours of pictures. Ground is pale, routes are strong, and faults are warm.

use super::Colour;
use crate::write::trips::Trip;

pub const PAPER: Colour = Colour::hex(0xffffff);
pub const INK: Colour = Colour::hex(0x1f2937);
pub const FAINT_INK: Colour = Colour::hex(0x6b7280);
pub const WALL: Colour = Colour::hex(0x566070);
/// Most of a site's picture is often wall, so it is lighter there, and has an edge.
pub const SITE_WALL: Colour = Colour::hex(0xaab2be);
pub const TRANSIT: Colour = Colour::hex(0xe9e4d8);
pub const OUTSIDE_ZONE: Colour = Colour::hex(0xe4e6ec);
pub const ZONE: Colour = Colour::hex(0x0f766e);
pub const KEEPOUT: Colour = Colour::hex(0xb9808f);
pub const STEEP: Colour = Colour::hex(0xd9b382);
pub const DONE: Colour = Colour::hex(0xcde9c8);
pub const SWEPT: Colour = Colour::hex(0xe6f0fa);
/// Lanes driven one way are darker than those driven the other, as on a mown lawn.
pub const STRIPE: Colour = Colour::hex(0xbcd6ee);
pub const TWICE: Colour = Colour::hex(0xffd83d);
pub const MISSED: Colour = Colour::hex(0xef3b3b);
pub const LEFT_OUT: Colour = Colour::hex(0xfac4c0);
pub const UNREACHABLE: Colour = Colour::hex(0xf7b267);
pub const TOOL_OFF: Colour = Colour::hex(0xd6336c);
pub const REVERSING: Colour = Colour::hex(0x9a3412);
pub const TOOL: Colour = Colour::hex(0xf59e0b);
pub const START: Colour = Colour::hex(0x0b8a3e);
pub const END: Colour = Colour::hex(0xc81e1e);
pub const FROM: Colour = Colour::hex(0x2563eb);
pub const TO: Colour = Colour::hex(0x15803d);
pub const BLOCK: Colour = Colour::hex(0xdc2626);
pub const PROOF: Colour = Colour::hex(0xd98a06);

/// From the start of a route to its end.
const ORDER: [u32; 5] = [0x7a1fa2, 0x3346d3, 0x0b8fc4, 0x0c9a72, 0x4d9b14];
/// Hues that are told apart side by side.
pub const HUES: [u32; 10] = [
    0x1f6fd6, 0xe8710a, 0x14964f, 0x8e44c9, 0xd62f6e, 0x0aa3b5, 0x8c5a2b, 0x9a9a0c, 0x27348b,
    0x4b5563,
];

/// The colour of the place that is `share` of the way along a route.
pub fn in_order(share: f64) -> Colour {
    let along = share.clamp(0.0, 1.0) * (ORDER.len() - 1) as f64;
    let stop = (along as usize).min(ORDER.len() - 2);
    Colour::hex(ORDER[stop]).towards(Colour::hex(ORDER[stop + 1]), along - stop as f64)
}

/// A lone robot has a hue for each trip. In a fleet each robot has one, from dark to light.
pub fn of_trip(trip: Trip) -> Colour {
    let hue = |number: usize| Colour::hex(HUES[number % HUES.len()]);
    if !trip.in_fleet() {
        return hue(trip.number - 1);
    }
    let shades = trip.of.min(4);
    match ((trip.number - 1) % shades, shades) {
        (_, 1) => hue(trip.robot),
        (0, _) => hue(trip.robot).towards(INK, 0.45),
        (shade, _) => hue(trip.robot).towards(PAPER, (shade - 1) as f64 * 0.8 / shades as f64),
    }
}
