//! A scene as the JSON that the viewer draws. `viewer/scene.d.ts` describes it.

use std::collections::HashMap;

use geo::Coord;
use serde_json::{Value, json};

use crate::LegKind;
use crate::machine::Gear;
use crate::plan::Waypoint;
use crate::units::Units;
use crate::write::picture::png::data_address;
use crate::write::picture::scene::{Coordinates, Item, Layer, SAMPLE, Scene, Shape, palette};
use crate::write::picture::sheet::DASHES;
use crate::write::picture::svg::path_data;
use crate::write::words::decimal;

/// Of cells or metres.
const DECIMALS: usize = 3;
/// The legend's labels for the ways of driving, in the order of [`way`].
const WAYS: [&str; 5] = ["lap", "lane", "transit, tool off", "dock leg, tool off", "reversing"];
/// The legend's labels for the map itself, which an editor draws in its own way.
const GROUND: [&str; 2] = ["forbidden", "transit ground"];
/// The legend's labels for the machine at its start. While it plays, they stand for the moving one.
const PARTS: [&str; 2] = ["body", "tool"];

pub(in crate::write) fn scene_json(scene: &Scene) -> String {
    let units = match scene.coordinates {
        Coordinates::Cells { .. } => Units::Cells,
        Coordinates::Site { frame, .. } => frame.units(),
    };
    let positions = (0..9).map(|index| {
        let (x, y) = (scene.size.x * f64::from(index % 3), scene.size.y * f64::from(index / 3));
        scene.position(Coord { x, y } / 2.0).x_y()
    });
    // The trips' layers are numbered on from the legend's.
    let of_trips: HashMap<_, _> = scene.route_keys.iter().zip(scene.keys.len()..).collect();
    let number = |layer: &Layer| match *layer {
        Layer::Key(index) => index,
        Layer::Trip { .. } => of_trips[layer],
    };
    let labelled = |label: &str| scene.keys.iter().position(|key| key.label == label);
    let ground = GROUND.map(|label| labelled(label).map(Layer::Key));
    let parts = PARTS.map(|label| labelled(label).map(Layer::Key));
    let item = |Item { shape: own, keys, driven }: &Item| {
        json!({
            "shape": shape(own, scene),
            "keys": keys.iter().map(number).collect::<Value>(),
            "driven": *driven || keys.iter().any(|&key| parts.contains(&Some(key))),
            "ground": !driven && keys.iter().all(|&key| ground.contains(&Some(key))),
        })
    };
    let shapes = |shapes: &[Shape]| shapes.iter().map(|it| shape(it, scene)).collect::<Value>();
    let keys =
        scene.keys.iter().map(|key| json!({"label": key.label, "sample": shapes(&key.sample)}));
    let data = json!({
        "size": scene.size.x_y(),
        "units": units,
        "positions": positions.collect::<Vec<_>>(),
        "sampleSize": SAMPLE.x_y(),
        "keys": keys.collect::<Value>(),
        "items": scene.items.iter().map(item).collect::<Value>(),
        "tripOfPixel": scene.route_of_pixel.as_ref().map(data_address),
        "wayKeys": WAYS.map(labelled),
        "partKeys": PARTS.map(labelled),
        "sweptKey": labelled("swept"),
        "reversingColour": palette::REVERSING.to_string(),
        "speed": scene.speed,
        "facings": scene.facings,
        "machine": machine(scene),
    });
    // The trips go straight to text, since a tree of their corners would take ten times the memory.
    format!("{{\"trips\":[{}],{}", trips(scene, number).join(","), &data.to_string()[1..])
}

fn machine(scene: &Scene) -> Value {
    let outline: Vec<_> = scene.outline.iter().map(Coord::x_y).collect();
    json!({
        "radius": scene.body_radius,
        "footprint": (!scene.outline.is_empty()).then_some(outline),
        "toolWidth": scene.tool.width,
        "toolOffset": scene.tool.offset.x_y(),
        "toolShape": if scene.tool.is_bar { "bar" } else { "round" },
    })
}

fn shape(shape: &Shape, scene: &Scene) -> Value {
    let rounded = |value: f64| (value * 1e3).round() / 1e3;
    match shape {
        Shape::Area { rings, colour } => {
            json!({"kind": "area", "path": path_data(rings, DECIMALS), "colour": colour.to_string()})
        }
        Shape::Lines { lines, pen } => json!({
            "kind": "lines",
            "path": path_data(lines, DECIMALS),
            "colour": pen.colour.to_string(),
            "width": pen.width,
            "dashes": if pen.dashed { &DASHES[..] } else { &[] },
        }),
        Shape::Image { image, .. } => {
            json!({"kind": "image", "address": data_address(image), "pixel": 1.0 / scene.zoom})
        }
        Shape::Marks { symbol, places, colour, size } => json!({
            "kind": "marks",
            "outline": symbol.outline().iter().map(|at| [at.x, at.y].map(rounded)).collect::<Vec<_>>(),
            "rim": symbol.has_rim(),
            "places": places.iter().map(|&(at, angle)| [at.x, at.y, angle].map(rounded)).collect::<Vec<_>>(),
            "colour": colour.to_string(),
            "size": size,
        }),
        Shape::Tag { text, at, colour } => {
            json!({"kind": "tag", "text": text, "at": at.x_y(), "colour": colour.to_string()})
        }
    }
}

/// How a corner is reached, as an index of [`WAYS`].
fn way(corner: &Waypoint) -> usize {
    match (corner.gear, corner.kind) {
        (Gear::Reverse, _) => 4,
        (_, LegKind::Lap) => 0,
        (_, LegKind::Lane) => 1,
        (_, LegKind::Transit) => 2,
        (_, LegKind::Dock) => 3,
    }
}

/// Robots set out together, and each drives its trips with no pause for charging.
fn trips(scene: &Scene, number: impl Fn(&Layer) -> usize) -> Vec<String> {
    let (mut trips, mut clock) = (Vec::new(), 0.0);
    for (route, layer) in scene.routes.iter().zip(&scene.route_keys) {
        let trip = route.trip;
        let begins = if trip.number == 1 { 0.0 } else { clock };
        clock = begins + route.elapsed;
        let mut corners = String::new();
        for corner in &route.corners {
            let [x, y, time] =
                [corner.at.x, corner.at.y, corner.time].map(|it| decimal(it, DECIMALS));
            let comma = if corners.is_empty() { "" } else { "," };
            let wait = if corner.wait > 0.0 { format!(",{}", corner.wait) } else { String::new() };
            corners += &format!("{comma}[{x},{y},{time},{}{wait}]", way(corner));
        }
        let colour = palette::of_trip(trip);
        let facts = json!({
            "key": number(layer),
            "name": trip.name(),
            "robot": trip.robot,
            "colour": colour.to_string(),
            "tint": colour.towards(palette::PAPER, 0.72).to_string(),
            "begins": begins,
        });
        trips.push(format!("{{\"corners\":[{corners}],{}", &facts.to_string()[1..]));
    }
    trips
}
