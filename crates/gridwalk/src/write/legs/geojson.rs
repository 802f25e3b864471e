//! Routes as a GeoJSON collection, with a line for each leg.

use serde_json::json;

use crate::plan::SitePlan;
use crate::write::timed_route::leg_name;
use crate::write::trips;

pub(in crate::write) fn render(plan: &SitePlan, title: &str) -> String {
    let mut features = Vec::new();
    for (trip, route) in trips::of_site(plan) {
        for leg in route.legs.iter().filter(|leg| leg.points.len() > 1) {
            let properties = json!({
                "robot": trip.robot,
                "trip": trip.number,
                "leg": leg_name(leg.kind),
                "tool": leg.kind.is_working(),
            });
            let geometry = json!({"type": "LineString", "coordinates": leg.points});
            features.push(format!(
                "\n{{\"type\":\"Feature\",\"properties\":{properties},\"geometry\":{geometry}}}"
            ));
        }
    }
    let (name, features) = (json!(title), features.join(","));
    format!("{{\"type\":\"FeatureCollection\",\"name\":{name},\"features\":[{features}\n]}}\n")
}
