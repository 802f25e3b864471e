//! A scene as one page that needs no network. `scene.d.ts` describes the data that it holds.

use geo::Coord;
use serde_json::{Value, json};

use crate::machine::Gear;
use crate::units::Units;
use crate::write::picture::png::data_address;
use crate::write::picture::scene::{Coordinates, SAMPLE, Scene, Shape, palette};
use crate::write::picture::sheet::DASHES;
use crate::write::picture::svg::path_data;
use crate::write::words::{decimal, escaped};

/// Of cells or metres.
const DECIMALS: usize = 3;

pub(in crate::write) fn render(scene: &Scene, title: &str, summary: &[String]) -> String {
    let field = |name| match name {
        "title" => escaped(title),
        "summary" => summary.iter().map(|line| format!("<li>{}</li>", escaped(line))).collect(),
        // No text in the data can then close its script element.
        "scene" => data(scene).replace('<', "\\u003c"),
        "style" => include_str!("page.css").into(),
        "script" => script(),
        _ => unreachable!("the template has no other field"),
    };
    // One pass, so that a title which looks like a field stays a title.
    let fill = |part: &'static str| match part.split_once("}}") {
        Some((name, rest)) => field(name) + rest,
        None => part.into(),
    };
    include_str!("page.html").split("{{").map(fill).collect()
}

/// The modules as one, since a page in a single file has nothing to import from.
fn script() -> String {
    let lines =
        [include_str!("shapes.js"), include_str!("page.js")].into_iter().flat_map(str::lines);
    lines.filter(|line| !line.starts_with("import ")).flat_map(|line| [line, "\n"]).collect()
}

fn data(scene: &Scene) -> String {
    let units = match scene.coordinates {
        Coordinates::Cells { .. } => Units::Cells,
        Coordinates::Site { frame, .. } => frame.units(),
    };
    let positions = (0..9).map(|index| {
        let (x, y) = (scene.size.x * f64::from(index % 3), scene.size.y * f64::from(index / 3));
        scene.position(Coord { x, y } / 2.0).x_y()
    });
    let shapes = |shapes: &[Shape]| shapes.iter().map(|it| shape(it, scene)).collect::<Value>();
    let keys =
        scene.keys.iter().map(|key| json!({"label": key.label, "sample": shapes(&key.sample)}));
    let items = scene
        .items
        .iter()
        .map(|item| json!({"shape": shape(&item.shape, scene), "keys": item.keys, "driven": item.driven}));
    let data = json!({
        "size": scene.size.x_y(),
        "units": units,
        "positions": positions.collect::<Vec<_>>(),
        "sampleSize": SAMPLE.x_y(),
        "keys": keys.collect::<Value>(),
        "items": items.collect::<Value>(),
        "toolWidth": scene.tool_width,
        "reversingColour": palette::REVERSING.to_string(),
        "bodyRadius": scene.body_radius,
    });
    // The trips go straight to text, since a tree of their corners would take ten times the memory.
    format!("{{\"trips\":[{}],{}", trips(scene).join(","), &data.to_string()[1..])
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

/// Robots set out together, and each drives its trips with no pause for charging.
fn trips(scene: &Scene) -> Vec<String> {
    let (mut trips, mut clock) = (Vec::new(), 0.0);
    for (route, key) in scene.routes.iter().zip(&scene.route_keys) {
        let (first, last) = (route.trip.number == 1, route.trip.number == route.trip.of);
        let begins = if first { 0.0 } else { clock };
        clock = begins + route.last().time;
        let mut corners = String::new();
        for corner in &route.corners {
            let [x, y, time] =
                [corner.at.x, corner.at.y, corner.time].map(|it| decimal(it, DECIMALS));
            let comma = if corners.is_empty() { "" } else { "," };
            let state =
                if corner.gear == Gear::Reverse { 2 } else { u8::from(corner.kind.is_working()) };
            corners += &format!("{comma}[{x},{y},{time},{state}]");
        }
        let colour = palette::of_trip(route.trip);
        let tint = colour.towards(palette::PAPER, 0.72);
        trips.push(format!(
            r#"{{"key":{key},"colour":"{colour}","tint":"{tint}","begins":{begins},"first":{first},"last":{last},"corners":[{corners}]}}"#
        ));
    }
    trips
}
