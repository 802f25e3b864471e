//! A mission as a QGroundControl `.plan`, for an ArduPilot rover. Home is not one of its items.

use serde_json::json;

use super::{FRAME_ABOVE_HOME, Item, Mission};

/// The frame of a command that has no position.
const FRAME_MISSION: u8 = 2;
const FIRMWARE_ARDUPILOT: u8 = 3;
const VEHICLE_ROVER: u8 = 10;
const ALTITUDE_ABOVE_HOME: u8 = 1;

pub(super) fn text(mission: &Mission, speed: f64) -> String {
    let rounded = |degrees: f64| (degrees * 1e8).round() / 1e8;
    let item = |(number, &item): (u64, &Item)| {
        let (command, [first, second], [lat, lon]) = item.fields();
        json!({
            "type": "SimpleItem",
            "command": command,
            "frame": if matches!(item, Item::Waypoint(_)) { FRAME_ABOVE_HOME } else { FRAME_MISSION },
            "autoContinue": true,
            "doJumpId": number,
            "params": [first, second, 0, 0, rounded(lat), rounded(lon), 0],
        })
    };
    let plan = json!({
        "fileType": "Plan",
        "version": 1,
        "groundStation": "gridwalk",
        "mission": {
            "version": 2,
            "firmwareType": FIRMWARE_ARDUPILOT,
            "vehicleType": VEHICLE_ROVER,
            "cruiseSpeed": speed,
            "hoverSpeed": speed,
            "globalPlanAltitudeMode": ALTITUDE_ABOVE_HOME,
            "plannedHomePosition": [rounded(mission.home.y()), rounded(mission.home.x()), 0],
            "items": (1..).zip(&mission.items).map(item).collect::<Vec<_>>(),
        },
        "geoFence": {"version": 2, "circles": [], "polygons": []},
        "rallyPoints": {"version": 2, "points": []},
    });
    format!("{plan:#}\n")
}
