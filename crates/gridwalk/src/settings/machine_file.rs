//! Reads a machine file: settings of `cover` by their names, in TOML.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::{Kind, Setting, Task, Value};
use crate::error::{Error, Result};
use crate::read::Source;

/// A key this like a setting's name, from 0 to 1, is taken for a slip of it.
const ALIKE: f64 = 0.8;

type Values = Vec<(&'static Setting, Value)>;

/// The values in a machine file, as [`Setting::admit`] gives them. No other file is opened.
///
/// # Errors
/// Bad input, with the file, the line and the way out.
pub fn machine_file(source: &Source) -> Result<Vec<(&'static Setting, Value)>> {
    source.parse_text(|text| {
        let table = DeTable::parse(text).map_err(|error| {
            let message = format!("{}; write lines such as tool-width = 0.4", error.message());
            Error::bad_input(message).on_line(line_at(text, error.span().unwrap_or(0..0).start))
        })?;
        let mut values = Values::new();
        add_table(table.get_ref(), text, &mut values)?;
        Ok(values)
    })
}

/// Headings such as `[body]` only group the keys.
fn add_table(table: &DeTable<'_>, text: &str, values: &mut Values) -> Result<()> {
    for (key, value) in table {
        match value.get_ref() {
            DeValue::Table(group) => add_table(group, text, values)?,
            value => add_key(key.get_ref(), value, values)
                .map_err(|error| error.on_line(line_at(text, key.span().start)))?,
        }
    }
    Ok(())
}

fn add_key(key: &str, value: &DeValue<'_>, values: &mut Values) -> Result<()> {
    let setting = setting_named(key)?;
    if let Some((other, _)) = values.iter().find(|(other, _)| other.rivals(setting)) {
        let fault = match other.name == setting.name {
            true => "is given twice".into(),
            false => format!("cannot stand beside {}", other.name),
        };
        return Err(Error::bad_input(format!("{key} {fault}; drop one")));
    }
    let is_one_place = |items: &[Spanned<DeValue<'_>>]| {
        setting.kind == Kind::Place
            && items.iter().all(|item| !item.get_ref().is_array() && !item.get_ref().is_str())
    };
    let each: Vec<_> = match value {
        DeValue::Array(items) if setting.repeats && !is_one_place(items) => {
            items.iter().map(Spanned::get_ref).collect()
        }
        one => vec![one],
    };
    for value in each {
        let value = setting.kind.admit(typed(value).into()).map_err(|error| error.led_by(key))?;
        values.push((setting, value));
    }
    Ok(())
}

fn setting_named(key: &str) -> Result<&'static Setting> {
    let name = key.trim_start_matches('-').to_lowercase().replace(['_', ' '], "-");
    let settings = Task::Cover.settings().filter(|setting| setting.kind != Kind::Machine);
    let rated = settings.map(|setting| (strsim::jaro_winkler(&name, setting.name), setting));
    let way_out = match rated.max_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((_, setting)) if setting.name == name => return Ok(setting),
        Some((likeness, setting)) if likeness > ALIKE => format!("did you mean {}?", setting.name),
        _ => "the keys are the settings of cover, such as tool-width".into(),
    };
    Err(Error::bad_input(format!("{key:?} is no setting of a machine; {way_out}")))
}

/// A value as it would be typed after its flag.
fn typed(value: &DeValue<'_>) -> String {
    match value {
        DeValue::String(text) => text.to_string(),
        DeValue::Integer(number) => number.to_string(),
        DeValue::Float(number) => number.to_string(),
        DeValue::Boolean(is_on) => is_on.to_string(),
        DeValue::Datetime(time) => time.to_string(),
        DeValue::Array(items) => {
            let items: Vec<_> = items.iter().map(|item| typed(item.get_ref())).collect();
            format!("[{}]", items.join(","))
        }
        DeValue::Table(_) => "{}".into(),
    }
}

fn line_at(text: &str, byte: usize) -> usize {
    1 + text.bytes().take(byte).filter(|&byte| byte == b'\n').count()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Settings;

    fn read(text: &str) -> Result<Vec<(&'static str, Value)>> {
        let values = machine_file(&Source::bytes("machine.toml", text))?;
        let mut values: Vec<_> = values.into_iter().map(|(it, value)| (it.name, value)).collect();
        values.sort_by_key(|value| value.0);
        Ok(values)
    }

    #[test]
    fn a_file_as_people_type_it_gives_the_clean_files_values() {
        let clean = "tool-width = 1\ntool-offset = [0.2, 0]\nfootprint = [[1, 1], [1, -1], [-1, 0]]\nreverse = true";
        let typed = "\u{feff}# Ours\r\n[body]\r\nFootprint = \"[[1, 1], [1, -1], [-1, 0]]\"\r\n\r\nreverse = 'True'\r\n[tool]\r\ntool_width = 1.0\r\nTOOL-OFFSET = '0.2,0'";
        assert_eq!(read(typed), read(clean));
        assert_eq!(read(clean).unwrap()[2], ("tool-offset", Value::Place([0.2, 0.0])));
    }

    #[test]
    fn a_list_repeats_a_setting_unless_it_is_one_place() {
        let start = |x| ("start", Value::Place([x, 2.0]));
        assert_eq!(read("start = [1, 2]"), Ok(vec![start(1.0)]));
        assert_eq!(read("start = [[1, 2], '3,2']"), Ok(vec![start(1.0), start(3.0)]));
    }

    #[test]
    fn a_fault_is_named_with_its_line() {
        for (text, words) in [
            ("speed = 1\ntool-widht = 0.6", "did you mean tool-width?"),
            ("speed = 1\nmachine = 'other.toml'", "no setting of a machine"),
            ("speed = 1\nclearance = 'wide'", "clearance: write a number"),
            ("speed = 1\ntool-width = 0,6", "write lines such as"),
            ("Speed = 1\nspeed = 2", "given twice"),
            ("footprint = [[1, 1]]\nrobot-radius = 1", "cannot stand beside footprint"),
        ] {
            let error = read(text).unwrap_err();
            assert!(error.to_string().contains(words) && error.line() == Some(2), "{error}");
        }
    }

    #[test]
    fn other_values_override_the_file_in_either_order() {
        let folder = tempfile::tempdir().unwrap();
        let file = folder.path().join("mower.toml");
        let text = "speed = 1\nangle = [0, 90]\nfootprint = [[1, 1]]\nkeepout = 'beds.kml'\ntool-relay = 2";
        std::fs::write(&file, text).unwrap();
        let mut given = [
            ("machine", Value::File(file)),
            ("angle", Value::Number(45.0)),
            ("robot-radius", Value::Number(0.3)),
        ];
        for _ in 0..2 {
            let mut settings = Settings::new(Task::Cover);
            given.iter().for_each(|(name, value)| _ = settings.set(name, value.clone()).unwrap());
            assert_eq!(settings.values("speed"), [Value::Number(1.0)]);
            assert_eq!(settings.values("angle"), [Value::Number(45.0)]);
            assert_eq!(settings.values("footprint"), []);
            assert_eq!(settings.values("keepout"), [Value::File(folder.path().join("beds.kml"))]);
            assert!(settings.given().all(|setting| setting.name != "tool-relay"));
            given.reverse();
        }
    }
}
