//! A mission as a QGroundControl `.plan`, for ArduPilot. Home is not one of its items.

use serde_json::{Value, json};

use super::Mission;
use super::fence::{Fence, Ring};
use super::items::Item;
use crate::Position;

const FIRMWARE_ARDUPILOT: u8 = 3;
const VEHICLE_COPTER: u8 = 2;
const VEHICLE_ROVER: u8 = 10;
const ALTITUDE_ABOVE_HOME: u8 = 1;

pub(super) fn text(mission: &Mission, speed: f64, fence: &Fence) -> String {
    let rounded = |degrees: f64| (degrees * 1e8).round() / 1e8;
    let item = |(number, &item): (u64, &Item)| {
        let [first, second, third, mut yaw] = item.parameters.map(plain);
        if mission.is_flown && item.at.is_some() {
            // 0 would hold the nose to the north.
            yaw = Value::Null;
        }
        let [lat, lon] = item.latitude_and_longitude().map(rounded);
        json!({
            "type": "SimpleItem",
            "command": item.command,
            "frame": item.frame(),
            "autoContinue": true,
            "doJumpId": number,
            "params": [first, second, third, yaw, lat, lon, plain(item.altitude)],
        })
    };
    let polygon = |ring: &Ring| {
        let corners: Vec<_> = ring.corners.iter().map(|at| [at.y(), at.x()].map(rounded)).collect();
        json!({"inclusion": ring.is_outline, "polygon": corners, "version": 1})
    };
    let polygons: Vec<_> = fence.rings.iter().map(polygon).collect();
    let circle = |(centre, radius): &(Position, f64)| {
        let circle =
            json!({"center": [rounded(centre.y()), rounded(centre.x())], "radius": radius});
        json!({"inclusion": false, "circle": circle, "version": 1})
    };
    let circles: Vec<_> = fence.circles.iter().map(circle).collect();
    let plan = json!({
        "fileType": "Plan",
        "version": 1,
        "groundStation": "gridwalk",
        "mission": {
            "version": 2,
            "firmwareType": FIRMWARE_ARDUPILOT,
            "vehicleType": if mission.is_flown { VEHICLE_COPTER } else { VEHICLE_ROVER },
            "cruiseSpeed": speed,
            "hoverSpeed": speed,
            "globalPlanAltitudeMode": ALTITUDE_ABOVE_HOME,
            "plannedHomePosition": [rounded(mission.home.y()), rounded(mission.home.x()), 0],
            "items": (1..).zip(&mission.items).map(item).collect::<Vec<_>>(),
        },
        "geoFence": {"version": 2, "circles": circles, "polygons": polygons},
        "rallyPoints": {"version": 2, "points": []},
    });
    format!("{plan:#}\n")
}

/// A whole number without a decimal point.
fn plain(number: f64) -> Value {
    if number.fract() == 0.0 { json!(number as i64) } else { json!(number) }
}
