//! The YAML file of a ROS map.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use yaml_serde::{Mapping, Value};

use crate::Position;
use crate::error::{Error, Result};
use crate::limits::Limit;
use crate::read::input::Files;
use crate::read::text::quoted;

pub(super) const BYTES: Limit =
    Limit::new(1 << 16, "bytes of YAML", "give the map's own YAML file, which has about six lines");
/// The YAML parser's time grows with the square of the nesting.
const BRACKETS: Limit = Limit::new(1000, "brackets in YAML", "remove the keys that ROS ignores");

/// How a pixel's grey becomes an occupancy.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Mode {
    Trinary,
    Scale,
    Raw,
}

pub(super) struct Settings {
    image: String,
    /// Metres a pixel.
    pub resolution: f64,
    /// The outer corner of the bottom left pixel.
    pub origin: Position,
    /// In radians, anticlockwise.
    pub yaw: f64,
    pub negate: bool,
    pub free_thresh: f64,
    pub occupied_thresh: f64,
    pub mode: Mode,
}

impl Settings {
    pub fn parse(text: &str) -> Result<Self> {
        let keys = Keys::parse(text)?;
        let image = keys.read("image", "the name of the image file", |value| {
            value.as_str().filter(|name| !name.is_empty()).map(str::to_owned)
        })?;
        let resolution = keys.number("resolution", "the metres a pixel", 0.001..=100.0)?;
        let (origin, yaw) = keys.read("origin", "[x, y, yaw], in metres and radians", origin)?;
        let negate = keys.read("negate", "0 or 1", flag)?;
        let free_thresh = keys.number("free_thresh", "an occupancy", 0.0..=1.0)?;
        let occupied_thresh = keys.number("occupied_thresh", "an occupancy", 0.0..=1.0)?;
        if free_thresh > occupied_thresh {
            return Err(keys.fault(
                "free_thresh",
                format!(
                    "free_thresh {free_thresh} is above occupied_thresh {occupied_thresh}; swap them"
                ),
            ));
        }
        let mode = match keys.find("mode") {
            None | Some(Value::Null) => Mode::Trinary,
            Some(_) => keys.read("mode", "trinary, scale or raw", mode)?,
        };
        Ok(Self { image, resolution, origin, yaw, negate, free_thresh, occupied_thresh, mode })
    }

    /// The image's path as the YAML file at `yaml` gives it.
    pub fn named_image(&self, yaml: &Path) -> PathBuf {
        yaml.with_file_name("").join(&self.image)
    }

    /// The named image or, where that path is dead, the file of the same name beside the YAML.
    pub fn find_image(&self, files: &dyn Files, yaml: &Path) -> Result<PathBuf> {
        let name = self.image.rsplit(['/', '\\']).next().unwrap_or_default();
        let places = [self.named_image(yaml), yaml.with_file_name(name)];
        places.iter().find_map(|place| files.find(place)).ok_or_else(|| {
            Error::bad_input(format!(
                "the image {} is not there; put it beside this file, or mend the key `image`",
                quoted(&self.image)
            ))
        })
    }
}

struct Keys<'a> {
    text: &'a str,
    values: Mapping,
}

impl<'a> Keys<'a> {
    fn parse(text: &'a str) -> Result<Self> {
        if text.lines().take(20).any(|line| line.starts_with("poses:")) {
            return Err(Error::bad_input("this is a path, not a map; give the map's YAML file"));
        }
        BYTES.admit(text.len() as u64)?;
        BRACKETS.admit(text.matches(['[', '{']).count() as u64)?;
        // Web pages hand out no-break spaces, which YAML would take for part of a word.
        let values = yaml_serde::from_str(&text.replace('\u{a0}', " ")).map_err(|cause| {
            let error = Error::bad_input(format!(
                "not the YAML of a ROS map: {cause}; write one `key: value` a line"
            ));
            cause.location().into_iter().fold(error, |error, place| error.on_line(place.line()))
        })?;
        Ok(Self { text, values })
    }

    fn find(&self, key: &str) -> Option<&Value> {
        let is_key =
            |name: &Value| name.as_str().is_some_and(|name| name.eq_ignore_ascii_case(key));
        let any_case = || self.values.iter().find(|(name, _)| is_key(name)).map(|(_, value)| value);
        self.values.get(key).or_else(any_case)
    }

    /// `wanted` says in words what `convert` takes.
    fn read<T>(&self, key: &str, wanted: &str, convert: impl Fn(&Value) -> Option<T>) -> Result<T> {
        let Some(value) = self.find(key) else {
            return Err(Error::bad_input(format!(
                "the key `{key}` is missing; add a line `{key}: ` with {wanted}"
            )));
        };
        convert(value).ok_or_else(|| {
            let found = match value {
                Value::Null => "empty".into(),
                _ => quoted(serde_json::to_string(value).unwrap_or_default().trim_matches('"')),
            };
            self.fault(key, format!("`{key}` is {found}; give {wanted}"))
        })
    }

    fn number(&self, key: &str, meaning: &str, range: RangeInclusive<f64>) -> Result<f64> {
        let wanted = format!("{meaning}, within the limits {} to {}", range.start(), range.end());
        self.read(key, &wanted, |value| number(value).filter(|number| range.contains(number)))
    }

    fn fault(&self, key: &str, message: String) -> Error {
        let line = self.text.lines().position(|line| line.trim_start().starts_with(key));
        line.into_iter().fold(Error::bad_input(message), |error, index| error.on_line(index + 1))
    }
}

fn number(value: &Value) -> Option<f64> {
    value.as_f64().or_else(|| value.as_str()?.trim().parse().ok())
}

fn origin(value: &Value) -> Option<(Position, f64)> {
    let [x, y, yaw] = &value.as_sequence()?[..] else {
        return None;
    };
    // ROS 1 writes a yaw of -nan for a map whose quaternion is invalid.
    let yaw = number(yaw).map(|yaw| if yaw.is_nan() { 0.0 } else { yaw });
    Position::new(number(x)?, number(y)?).ok().zip(yaw.filter(|yaw| yaw.is_finite()))
}

fn flag(value: &Value) -> Option<bool> {
    match value.as_str().map(str::to_ascii_lowercase).as_deref() {
        Some("true" | "yes" | "on") => Some(true),
        Some("false" | "no" | "off") => Some(false),
        _ => value.as_bool().or(number(value).filter(|n| n.fract() == 0.0).map(|n| n != 0.0)),
    }
}

fn mode(value: &Value) -> Option<Mode> {
    match value.as_str()?.trim().to_ascii_lowercase().as_str() {
        "trinary" => Some(Mode::Trinary),
        "scale" => Some(Mode::Scale),
        "raw" => Some(Mode::Raw),
        _ => None,
    }
}
