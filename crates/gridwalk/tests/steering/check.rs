//! Spoiled plans, and the times of gears.

use gridwalk::{ErrorKind, Map, Plan, check};
use serde_json::{Value, json};

use super::*;

/// Checks a plan of these legs from 5,5, with further keys in its job and its robot. One trip may
/// leave any work undone.
fn checked(job: Value, robot: Value, legs: Value) -> Result<Plan, gridwalk::Error> {
    let with = |mut object: Value, more: Value| {
        object.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        object
    };
    let robot = with(json!({"start": [5, 5], "dock": [5, 5], "end": "anywhere"}), robot);
    let usual = json!({
        "kind": "cover", "units": "metres", "tool_width": 1, "robot_radius": 0.5, "clearance": 0,
        "overlap": 0, "edge_laps": 1, "speed": 1, "turn_time": 2, "robots": [robot],
        "battery": 1000, "trips": 1, "turn_radius": 2,
    });
    let plan = json!({"format": 1, "job": with(usual, job), "routes": [{"legs": legs}]});
    check(&Map::from(lawn(20.0, 14.0, &[])), &Plan::from_json(&plan.to_string())?)
}

fn fault(job: Value, robot: Value, legs: Value) -> String {
    let error = checked(job, robot, legs).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Rejected, "{error}");
    error.to_string()
}

/// A half circle to the left from 5,5, in `steps` steps.
fn half_circle(radius: f64, steps: u32) -> Value {
    let point = |step: u32| {
        let (sin, cos) = (std::f64::consts::PI * f64::from(step) / f64::from(steps)).sin_cos();
        [5.0 + radius * sin, 5.0 + radius * (1.0 - cos)]
    };
    json!([{"kind": "lap", "points": (0..=steps).map(point).collect::<Vec<_>>()}])
}

#[test]
fn an_arc_passes_only_if_it_is_wide_enough_and_finely_sampled() {
    checked(json!({}), json!({}), half_circle(2.0, 18)).unwrap();
    for (radius, steps) in [(1.85, 18), (1.75, 180), (2.0, 12)] {
        let fault = fault(json!({}), json!({}), half_circle(radius, steps));
        assert!(fault.contains("turns too tightly at "), "{fault}");
    }
}

#[test]
fn a_corner_between_two_legs_is_named() {
    let legs = json!([
        {"kind": "lane", "points": [[5, 5], [15, 5]]},
        {"kind": "transit", "points": [[15, 5], [15, 10]]},
    ]);
    let fault = fault(json!({}), json!({}), legs);
    assert!(fault.starts_with("leg 2 of the route turns too tightly at 15,5"), "{fault}");
}

#[test]
fn the_route_sets_off_as_the_robot_faces() {
    let legs = json!([{"kind": "lane", "points": [[5, 5], [5, 10]]}]);
    checked(json!({}), json!({"heading": -270}), legs.clone()).unwrap();
    let fault = fault(json!({}), json!({"heading": 45}), legs);
    assert!(fault.contains("facing 90.0°, but the robot faces 45°"), "{fault}");
}

#[test]
fn backing_up_needs_the_gear_and_the_tool_off_and_takes_its_time() {
    let legs = |kind: &str| {
        json!([
            {"kind": "lane", "points": [[5, 5], [15, 5]]},
            {"kind": kind, "points": [[15, 5], [12, 5]], "reverse": true},
            {"kind": "lane", "points": [[12, 5], [13, 5]]},
        ])
    };
    for radius in [0, 2] {
        let job = |reverse: bool| json!({"reverse": reverse, "turn_radius": radius});
        let plan = checked(job(true), json!({}), legs("transit")).unwrap();
        assert_eq!(summary(&plan).time_s, 14.0 + 2.0 * 4.0);
        assert!(fault(job(false), json!({}), legs("transit")).contains("has no reverse gear"));
        assert!(fault(job(true), json!({}), legs("lane")).contains("at 15,5 with the tool on"));
    }
}

#[test]
fn the_ground_within_reach_has_round_corners_unless_the_machine_reverses() {
    let within_reach = |job: Value| {
        let plan =
            checked(job, json!({}), json!([{"kind": "transit", "points": [[5, 5]]}])).unwrap();
        summary(&plan).missed_m2
    };
    // The margin leaves a rim of 2.5 cm.
    let rounded = |corner: f64| 19.95 * 13.95 - (4.0 - std::f64::consts::PI) * corner * corner;
    assert!((within_reach(json!({})) - rounded(2.5)).abs() < 0.1);
    assert!((within_reach(json!({"reverse": true})) - rounded(0.5)).abs() < 0.5);
    // The circles of 6 m have their centres on 6.95 × 0.95 m. None comes within 2.4 m of the middle.
    let discs = rounded(6.5);
    assert!((20.0..40.0).contains(&(discs - within_reach(json!({"turn_radius": 6})))));
}

#[test]
fn a_plan_may_not_leave_out_a_lawn_that_a_straight_lane_leads_to() {
    let lawns = [rectangle(0.0, 0.0, 15.0, 12.0), rectangle(25.0, 0.0, 40.0, 12.0)];
    let site = Site::from_areas(&lawns, &[rectangle(14.0, 5.0, 26.0, 7.0)], &[]).unwrap();
    let plan = job().zone(&rectangle(-1.0, -1.0, 20.0, 13.0)).run(&site, &quick()).unwrap();
    let mut plan: Value = serde_json::from_str(&plan.to_json()).unwrap();
    plan["job"].as_object_mut().unwrap().remove("zone");
    let error = check(&site.into(), &Plan::from_json(&plan.to_string()).unwrap()).unwrap_err();
    assert!(error.to_string().contains("of the work ground within reach"), "{error}");
}
