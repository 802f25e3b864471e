use super::*;
use crate::{Area, Grid, Map, Position, Site};

const TASKS: [Task; 5] = [Task::Cover, Task::Visit, Task::Block, Task::Check, Task::Show];

fn board() -> Map {
    Grid::board(4, 6).unwrap().into()
}

fn lawn() -> Map {
    let ground = Area::rectangle(Position(0.0, 0.0), Position(4.0, 3.0));
    Site::from_areas(&[ground], &[], &[]).unwrap().into()
}

fn cover(values: &[(&str, Value)]) -> Settings {
    let mut settings = Settings::new(Task::Cover);
    settings.set("effort", "fast").unwrap();
    for (name, value) in values {
        settings.set(name, value.clone()).unwrap();
    }
    settings
}

fn planned(settings: &Settings, map: &Map) -> Result<Plan> {
    settings.job(map)?.run(&settings.search()?)
}

#[test]
fn a_task_has_each_name_once_and_knows_every_name_that_its_rows_mention() {
    for task in TASKS {
        let names: Vec<_> = task.settings().map(|setting| setting.name).collect();
        for setting in task.settings() {
            assert_eq!(names.iter().filter(|&&name| name == setting.name).count(), 1);
            let is_needless = setting.needs.is_empty();
            assert!(is_needless || setting.needs.iter().any(|name| names.contains(name)));
            assert!(setting.excludes.iter().all(|name| names.contains(name)), "{}", setting.name);
        }
    }
}

/// A row whose step asks for another type than its kind keeps would refuse every value.
#[test]
fn every_row_takes_the_values_of_its_kind() {
    let track =
        crate::Track { units: None, strokes: Vec::new(), last: [1.0, 1.0], fixes: Vec::new() };
    for task in [Task::Cover, Task::Visit, Task::Block] {
        let is_a_file = |kind| matches!(kind, Kind::Plan | Kind::Machine);
        for setting in task.settings().filter(|setting| !is_a_file(setting.kind)) {
            let values: Vec<Value> = match setting.kind {
                Kind::Switch => vec![true.into()],
                Kind::Choice(words) => words.iter().map(|&word| word.into()).collect(),
                Kind::Place => vec!["1,1".into()],
                Kind::Corners | Kind::Line | Kind::Area => vec!["1,1:2,2".into()],
                Kind::Outline => vec!["[[1,0],[-1,1],[-1,-1]]".into()],
                _ if setting.name == "tank" => vec!["900m2".into()],
                Kind::Work => vec![track.clone().into()],
                _ if setting.placeholder == "US" || setting.name == "mission-items" => {
                    vec!["1000".into()]
                }
                _ => vec!["1".into()],
            };
            for (value, map) in values.iter().flat_map(|it| [(it, board()), (it, lawn())]) {
                let mut settings = Settings::new(task);
                let required = if map.as_site().is_some() { "tool-width" } else { "cells" };
                // A camera stands in for the tool's width.
                let needs: &[&str] = match setting.name {
                    "camera" | "front-overlap" => &["altitude", "camera"],
                    _ => &[required, setting.needs.first().unwrap_or(&required)],
                };
                for &name in needs {
                    settings.set(name, if name == "camera" { "1,1" } else { "1" }).ok();
                }
                settings.set(setting.name, value.clone()).unwrap();
                settings.search().unwrap();
                settings.report(Report::new(&map)).unwrap();
                if let Err(error) = settings.job(&map) {
                    let is_unsuited = |words| error.to_string().contains(words);
                    assert!([" is for ", "works on cells"].into_iter().any(is_unsuited), "{error}");
                }
            }
        }
    }
}

#[test]
fn typed_values_give_the_plan_that_text_gives() {
    let bed = Area::rectangle(Position(2.0, 1.0), Position(3.0, 2.0));
    let typed = cover(&[
        ("tool-width", 0.5.into()),
        ("edge-laps", 2.0.into()),
        ("start", [1.0, 1.0].into()),
        ("battery", 600_u64.into()),
        ("keepout", bed.into()),
        ("open", false.into()),
    ]);
    let text = cover(&[
        ("tool-width", "0.5".into()),
        ("edge-laps", "2".into()),
        ("start", "1,1".into()),
        ("battery", "10min".into()),
        ("keepout", "2,1:3,2".into()),
    ]);
    assert_eq!(planned(&typed, &lawn()).unwrap(), planned(&text, &lawn()).unwrap());
}

#[test]
fn a_second_value_replaces_the_first_unless_the_setting_repeats() {
    let values = [("scale", "3"), ("scale", "1"), ("start", "0,0"), ("start", "3,5")];
    let plan = planned(&cover(&values.map(|(name, text)| (name, text.into()))), &board()).unwrap();
    let crate::plan::Body::Cells(plan) = plan.body else { panic!("not on cells") };
    assert_eq!((plan.job.scale, plan.job.robots.len()), (1, 2));
}

#[test]
fn a_flight_has_no_lap_unless_it_is_asked_for() {
    let laps = |values: &[(&str, Value)]| {
        let mut settings = cover(values);
        settings.set("tool-width", 1.0).unwrap().set("altitude", 30.0).unwrap();
        let plan = planned(&settings, &lawn()).unwrap();
        let crate::plan::Body::Site(site_plan) = &plan.body else { panic!("not on a site") };
        assert!(site_plan.job.flying);
        (site_plan.job.edge_laps, plan)
    };
    let (asked, plan) = laps(&[("edge-laps", 2_u64.into())]);
    assert_eq!([laps(&[]).0, asked, laps(&[("resume", plan.into())]).0], [0, 2, 2]);
}

#[test]
fn errors_name_the_setting_and_spell_it_as_the_front_end_does() {
    let refusal = |values: &[(&str, Value)]| {
        let error = planned(&cover(values), &board()).unwrap_err();
        (error.setting().unwrap().to_owned(), error.spelled(|name| name.replace('-', "_")))
    };
    let (setting, text) = refusal(&[("battery-left", "9".into())]);
    assert_eq!(setting, "battery-left");
    assert_eq!(text, "battery_left: it needs battery; give that too");
    let (setting, text) = refusal(&[("turn-radius", 1.0.into())]);
    assert_eq!(setting, "turn-radius");
    assert!(text.starts_with("turn_radius is for a site"), "{text}");
    let (setting, text) = refusal(&[("dock", "9,9".into())]);
    assert_eq!(setting, "dock");
    assert!(text.starts_with("dock (also the start): "), "{text}");
    assert_eq!(refusal(&[("open", true.into()), ("end", "1,1".into())]).0, "open");
    assert_eq!(refusal(&[("start", [0.5, 1.0].into())]).0, "start");
    assert!(Settings::new(Task::Block).set("battery", 1.0).is_err());
}

#[test]
fn a_tank_needs_its_unit() {
    let tank = |text: &str| {
        let plan = planned(&cover(&[("tool-width", "0.5".into()), ("tank", text.into())]), &lawn());
        plan.map(|plan| match plan.body {
            crate::plan::Body::Site(plan) => plan.job.tank,
            _ => None,
        })
    };
    for (text, size) in
        [("14ha", 14e4), (" 900 m² ", 900.0), ("900M2", 900.0), ("1 acre", 4046.8564224)]
    {
        assert_eq!(tank(text), Ok(Some(size)), "{text}");
    }
    for text in ["14", "2,5ha", "ha", "-1ha", "nanha", "3000l"] {
        assert_eq!(tank(text).unwrap_err().setting(), Some("tank"), "{text}");
    }
}
