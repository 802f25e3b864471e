//! A scene's routes as lines, arrows and marks, on either kind of map.
//!
//! A single route changes colour in the order of driving. Several take the colours of their trips.

use geo::Coord;

use super::arrows::Arrows;
use super::{Colour, Item, Layer, Pen, Scene, Shape, Size, Symbol, palette};
use crate::LegKind;
use crate::machine::Gear;
use crate::plan::Waypoint;
use crate::write::timed_route::{TimedRoute, length};
use crate::write::trips::Trip;

/// The colours that a single route passes through.
const SHADES: usize = 48;
/// With more trips than this, tags would hide the routes.
const TAGGED_TRIPS: usize = 40;

#[derive(Clone, Copy)]
pub(super) enum Pens {
    Cells { lane: Size, arrow: Size },
    Site { lap: Size, lane: Size, arrow: Size },
}

/// A robot's places, in the scene.
pub(super) struct Station {
    pub start: Coord,
    pub dock: Coord,
}

/// The colour of a trip at `share` of its time.
pub(super) fn colour(trip: Trip, share: f64) -> Colour {
    if trip.is_alone() { palette::in_order(share) } else { palette::of_trip(trip) }
}

/// A trip's layer. Its entry in the legend is the order of driving, its robot's, or its own.
pub(super) fn key(scene: &mut Scene, trip: Trip) -> Layer {
    let hues = palette::HUES.len();
    let (label, colours): (String, Vec<Colour>) = if trip.is_alone() {
        ("first to last".into(), (0..=8).map(|step| colour(trip, f64::from(step) / 8.0)).collect())
    } else if trip.in_fleet() {
        let shade = |number| palette::of_trip(Trip { number, ..trip });
        let trips = if trip.of > 1 { format!(", {} trips", trip.of) } else { String::new() };
        (format!("robot {}{trips}", trip.robot), (1..=trip.of.min(4)).map(shade).collect())
    } else {
        let first = (trip.number - 1) % hues + 1;
        let label = match first + hues <= trip.of {
            true => format!("trips {first}, {}, …", first + hues),
            false => trip.name(),
        };
        (label, vec![palette::of_trip(trip)])
    };
    let entry = scene.key(&label, || {
        let share = |part: usize| part as f64 / colours.len() as f64;
        let dash = |(part, &colour)| {
            Shape::dash(Pen::solid(colour, Size::pixels(4.0)), share(part), share(part + 1))
        };
        colours.iter().enumerate().map(dash).collect()
    });
    if trip.is_alone() { entry } else { Layer::Trip { robot: trip.robot, number: trip.number } }
}

/// Adds the lines and arrows of the scene's routes.
pub(super) fn draw(scene: &mut Scene, pens: Pens) {
    let routes = std::mem::take(&mut scene.routes);
    let (kinds, arrow) = match pens {
        Pens::Cells { lane, arrow } => (vec![(LegKind::Lane, Gear::Forward, None, lane)], arrow),
        Pens::Site { lap, lane, arrow } => {
            let thin = Size { most: 1.6, ..lane };
            let kinds = vec![
                (LegKind::Lap, Gear::Forward, Some("lap"), lap),
                (LegKind::Lane, Gear::Forward, Some("lane"), lane),
                (LegKind::Transit, Gear::Forward, Some("transit, tool off"), thin),
                (LegKind::Dock, Gear::Forward, Some("dock leg, tool off"), lap),
                (LegKind::Transit, Gear::Reverse, Some("reversing"), lap),
            ];
            (kinds, arrow)
        }
    };
    let trip_keys: Vec<Layer> = routes.iter().map(|route| key(scene, route.trip)).collect();
    let all = routes.iter().map(TimedRoute::length).sum();
    for (kind, gear, label, width) in kinds {
        let mut arrows = Arrows::new(scene.zoom, all, 2.2 * arrow.at(scene.zoom, 1.0));
        let reverses = gear == Gear::Reverse;
        let is_drawn = |_: Waypoint, to: Waypoint| to.gear == gear && (reverses || to.kind == kind);
        for (route, &trip_key) in routes.iter().zip(&trip_keys) {
            let plain = reverses || !kind.is_working() && route.trip.is_alone();
            let shades = if route.trip.is_alone() && !plain { SHADES } else { 1 };
            for (shade, lines) in shaded(route, is_drawn, shades).into_iter().enumerate() {
                if lines.is_empty() {
                    continue;
                }
                let own = colour(route.trip, shade as f64 / (SHADES - 1) as f64);
                let off = if reverses { palette::REVERSING } else { palette::TOOL_OFF };
                let colour = if plain { off } else { own };
                let pen = Pen { colour, width, dashed: kind == LegKind::Transit && !reverses };
                let sample = Pen { colour: if plain { colour } else { palette::INK }, ..pen };
                let mut keys = vec![trip_key];
                keys.extend(
                    label.map(|label| scene.key(label, || vec![Shape::dash(sample, 0.0, 1.0)])),
                );
                let places = arrows.along(&lines);
                for shape in [
                    Shape::Lines { lines, pen },
                    Shape::Marks { symbol: Symbol::Arrow, places, colour, size: arrow },
                ] {
                    if !shape.is_empty() {
                        scene.items.push(Item { shape, keys: keys.clone(), driven: true });
                    }
                }
            }
        }
    }
    scene.routes = routes;
}

/// The chosen stretches, sorted by the equal share of the route's time in which their
/// middles lie, and joined into lines.
pub(super) fn shaded(
    route: &TimedRoute,
    is_chosen: impl Fn(Waypoint, Waypoint) -> bool,
    shades: usize,
) -> Vec<Vec<Vec<Coord>>> {
    let mut by_shade = vec![Vec::<Vec<Coord>>::new(); shades];
    for (from, to) in route.stretches().filter(|&(from, to)| is_chosen(from, to)) {
        let share = (from.time + to.time) / 2.0 / route.last().time;
        let lines = &mut by_shade[((share * shades as f64) as usize).min(shades - 1)];
        match lines.last_mut() {
            Some(line) if line.last() == Some(&from.at) => line.push(to.at),
            _ => lines.push(vec![from.at, to.at]),
        }
    }
    by_shade
}

/// Adds the tags of the trips, and each robot's end, dock and start.
pub(super) fn mark(scene: &mut Scene, stations: &[Station]) {
    let routes = std::mem::take(&mut scene.routes);
    scene.route_keys = routes.iter().map(|route| key(scene, route.trip)).collect();
    if (2..=TAGGED_TRIPS).contains(&routes.len()) {
        for route in routes.iter().filter(|route| route.corners.len() > 1) {
            let (text, colour) = (route.trip.name(), palette::of_trip(route.trip));
            let shape =
                Shape::Tag { text, at: heart(route), colour: colour.towards(palette::INK, 0.3) };
            let keys = vec![key(scene, route.trip)];
            scene.items.push(Item { shape, keys, driven: true });
        }
    }
    // A plan's positions are rounded, so its ends only nearly meet.
    let apart = |a: Coord, b: Coord| length(a - b) > 0.01;
    let ends =
        routes.iter().filter(|route| route.trip.number == route.trip.of).filter_map(|route| {
            let (end, station) = (route.last().at, stations.get(route.trip.robot)?);
            (apart(end, station.dock) && apart(end, station.start)).then_some(end)
        });
    let docks = stations.iter().filter(|it| apart(it.dock, it.start)).map(|it| it.dock);
    scene.layer("end", marks(Symbol::Diamond, palette::END, ends));
    scene.layer("dock", marks(Symbol::House, palette::INK, docks));
    scene.layer("start", marks(Symbol::Disc, palette::START, stations.iter().map(|it| it.start)));
    scene.routes = routes;
}

pub(super) fn marks(symbol: Symbol, colour: Colour, at: impl IntoIterator<Item = Coord>) -> Shape {
    let places = at.into_iter().map(|at| (at, 0.0)).collect();
    Shape::Marks { symbol, places, colour, size: Size::pixels(8.0) }
}

/// The middle of the working stretch that is nearest to the centre of a trip's work.
fn heart(route: &TimedRoute) -> Coord {
    let middle =
        |(from, to): (Waypoint, Waypoint)| ((from.at + to.at) / 2.0, length(to.at - from.at));
    let working = || route.stretches().filter(|(_, to)| to.kind.is_working()).map(middle);
    let (sum, weight) =
        working().fold((Coord::zero(), 0.0), |sum, (at, long)| (sum.0 + at * long, sum.1 + long));
    let distance = |at: &Coord| length(*at - sum / weight);
    let nearest = working().map(|(at, _)| at).min_by(|a, b| distance(a).total_cmp(&distance(b)));
    nearest.unwrap_or(route.last().at)
}
