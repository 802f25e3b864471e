//! What a file says about an area, and how a user's words pick areas by it.

use super::Position;
use crate::error::{Error, Result};

/// The most names that an error lists.
const NAMES_LISTED: usize = 12;

/// The name and the other properties of an area.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Label {
    pub name: Option<String>,
    /// Keys and values, in the file's order.
    pub attributes: Vec<(String, String)>,
}

impl Label {
    /// Takes the name from the first of the usual attributes that is filled in.
    #[cfg(feature = "read")]
    pub fn of(attributes: Vec<(String, String)>) -> Self {
        const KEYS: [&str; 10] = [
            "name",
            "field_name",
            "fieldname",
            "field",
            "schlagname",
            "naam",
            "navn",
            "nom",
            "nombre",
            "nome",
        ];
        let label = Self { name: None, attributes };
        Self { name: KEYS.iter().find_map(|key| label.attribute(key)).map(str::to_owned), ..label }
    }

    /// The first value that is filled in under this key, in any letter case.
    pub fn attribute(&self, key: &str) -> Option<&str> {
        let named = self.attributes.iter().filter(|(name, _)| same_words(name, key));
        named.map(|(_, value)| value.trim()).find(|value| !value.is_empty())
    }

    fn has(&self, key: &str, wanted: &str) -> bool {
        // A table stores 17 as 17.0, but a long id must not lose digits as a float.
        let whole = |text: &str| text.trim().trim_end_matches(".0").to_owned();
        let mut attributes = self.attributes.iter();
        attributes
            .any(|(name, value)| same_words(name, key) && same_words(&whole(value), &whole(wanted)))
    }
}

fn same_words(one: &str, other: &str) -> bool {
    let (one, other) = (one.trim(), other.trim());
    if one.is_ascii() || other.is_ascii() {
        return one.eq_ignore_ascii_case(other);
    }
    one.to_lowercase() == other.to_lowercase()
}

/// The indices of the areas that `choices` pick, in the order given and each once. `areas` holds
/// their numbers and labels, and `around` finds the one at a position.
pub(crate) fn choose(
    areas: &[(usize, &Label)],
    choices: &[String],
    around: impl Fn(Position) -> Option<usize>,
) -> Result<Vec<usize>> {
    let (mut chosen, mut taken) = (Vec::new(), vec![false; areas.len()]);
    for choice in choices {
        let those = |fits: &dyn Fn(usize, &Label) -> bool| -> Vec<usize> {
            (0..areas.len()).filter(|&index| fits(areas[index].0, areas[index].1)).collect()
        };
        let mut found =
            those(&|_, label| label.name.as_ref().is_some_and(|name| same_words(name, choice)));
        if found.is_empty() {
            found = if let Some(wanted) = number(choice) {
                those(&|number, _| number == wanted)
            } else if let Some((key, value)) = choice.split_once('=') {
                those(&|_, label| label.has(key, value))
            } else {
                position(choice).and_then(&around).into_iter().collect()
            };
        }
        if found.is_empty() {
            return Err(unknown(choice, areas));
        }
        found.retain(|&index| !std::mem::replace(&mut taken[index], true));
        chosen.extend(found);
    }
    Ok(chosen)
}

fn number(choice: &str) -> Option<usize> {
    choice.trim().strip_prefix('#')?.trim().parse().ok()
}

fn position(choice: &str) -> Option<Position> {
    let (x, y) = choice.split_once(',')?;
    Position::new(x.trim().parse().ok()?, y.trim().parse().ok()?).ok()
}

fn unknown(choice: &str, areas: &[(usize, &Label)]) -> Error {
    let fault = match position(choice) {
        Some(place) => format!("no area lies at {place}"),
        None => format!("the map has no area {choice:?}"),
    };
    Error::bad_input(format!("{fault}; {}", offer(areas))).about("area")
}

/// What there is to choose from, as the end of a message.
pub(crate) fn offer(areas: &[(usize, &Label)]) -> String {
    let (Some((first, _)), Some((last, _))) = (areas.first(), areas.last()) else {
        return "it has no areas, so name some polygons in a zone file".into();
    };
    let mut names: Vec<String> = Vec::new();
    for name in areas.iter().filter_map(|(_, label)| label.name.as_ref()) {
        let name = format!("{name:?}");
        if names.len() == NAMES_LISTED {
            names.push("...".into());
            break;
        } else if !names.contains(&name) {
            names.push(name);
        }
    }
    let names = match names.is_empty() {
        true => String::new(),
        false => format!("a name ({}), ", names.join(", ")),
    };
    let numbers = if first == last { format!("#{last}") } else { format!("#{first} to #{last}") };
    format!("give {names}{numbers}, KEY=VALUE or a position inside")
}
