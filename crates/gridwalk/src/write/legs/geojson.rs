//! Routes as a GeoJSON collection, with a line for each leg.

use serde_json::json;

use super::gear;
use crate::write::placed::Placed;
use crate::write::timed_route::leg_name;
use crate::write::trips;

pub(in crate::write) fn render(placed: Placed<'_>, title: &str) -> String {
    let plan = placed.plan;
    let mut features = Vec::new();
    for (trip, route) in trips::of_site(plan) {
        for leg in route.legs.iter().filter(|leg| leg.points.len() > 1) {
            let mut properties = json!({
                "robot": trip.robot,
                "trip": trip.number,
                "leg": leg_name(leg.kind),
                "tool": leg.kind.is_working(),
            });
            for (key, value) in [("gear", gear(plan, leg)), ("area", leg.area())] {
                if let Some(value) = value {
                    properties[key] = value.into();
                }
            }
            if leg.wait_s > 0.0 {
                properties["wait_s"] = leg.wait_s.into();
            }
            let points: Vec<_> = leg.points.iter().map(|&point| placed.on_globe(point)).collect();
            let geometry = json!({"type": "LineString", "coordinates": points});
            features.push(format!(
                "\n{{\"type\":\"Feature\",\"properties\":{properties},\"geometry\":{geometry}}}"
            ));
        }
    }
    let (name, features) = (json!(title), features.join(","));
    format!("{{\"type\":\"FeatureCollection\",\"name\":{name},\"features\":[{features}\n]}}\n")
}
