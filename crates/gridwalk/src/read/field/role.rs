//! What a feature is for, from the words that other tools and their users mark it with.

use crate::site::Label;

/// The attribute that Mammotion's exports have the role in.
const MAMMOTION: &str = "type_name";
/// The attribute in which a project states a role. No name or other mark overrules it.
const STATED: &str = "gridwalk:role";
/// The attributes that may hold a role.
const KEYS: [&str; 6] = ["type", "role", "kind", "category", "class", MAMMOTION];
/// In lower case, without spaces, and without `zone` or a plural's `s` at the end.
const FORBIDDING: [&str; 13] = [
    "exclusion",
    "exclude",
    "excluded",
    "obstacle",
    "obstruction",
    "keepout",
    "nogo",
    "nomow",
    "nofly",
    "noentry",
    "forbidden",
    "offlimit",
    "virtualwall",
];

/// Where two marks disagree, the later role here wins.
#[derive(Clone, Copy, Debug, Default, Eq, Ord, PartialEq, PartialOrd)]
pub(crate) enum Role {
    #[default]
    Work,
    /// An open line is a way between areas. A polygon or a closed line is work.
    Channel,
    Navigation,
    /// Its first position is the dock, and any others lead out of it.
    Dock,
    /// The way to a dock, which is its last position and may lie off the ground.
    DockWay,
    /// It has a meaning in its own program, but is no ground.
    Aside,
    Exclusion,
    /// It is switched off in its own program.
    Inactive,
}

impl Role {
    /// The role that a whole name gives: `Obstacles`, `no-go zone 2`.
    pub fn named(name: &str) -> Self {
        let letters: String = name.to_lowercase().chars().filter(|c| c.is_alphabetic()).collect();
        match stem(&letters) {
            word if FORBIDDING.contains(&word) => Self::Exclusion,
            "navigation" | "nav" => Self::Navigation,
            "channel" | "path" | "corridor" | "corridorline" | "passage" => Self::Channel,
            "dock" | "dockingstation" | "chargingstation" => Self::Dock,
            "dockpoint" => Self::DockWay,
            "searchwire" => Self::Aside,
            _ => Self::Work,
        }
    }
}

fn stem(word: &str) -> &str {
    let word = word.strip_suffix('s').unwrap_or(word);
    word.strip_suffix("zone").or(word.strip_suffix("area")).unwrap_or(word)
}

/// The role, and the words that leave it in doubt.
pub(super) fn of(label: &Label) -> (Role, Option<String>) {
    if let Some(stated) = label.attribute(STATED) {
        return (Role::named(stated), None);
    }
    let (mut role, mut kinds) = (Role::Work, Vec::new());
    for (key, value) in &label.attributes {
        let says =
            |words: &[&str]| words.iter().any(|word| value.trim().eq_ignore_ascii_case(word));
        if KEYS.iter().any(|known| key.trim().eq_ignore_ascii_case(known)) {
            role = role.max(match key.trim().eq_ignore_ascii_case(MAMMOTION) {
                true => of_mammotion(value, label),
                false if says(&["draft"]) => Role::Inactive,
                false => Role::named(value),
            });
            kinds.extend(Some(value.as_str()).filter(|value| !value.trim().is_empty()));
        } else if key.trim().eq_ignore_ascii_case("active") && says(&["false", "0", "no"]) {
            role = Role::Inactive;
        } else if says(&["true", "yes"]) && Role::named(key) == Role::Exclusion {
            role = role.max(Role::Exclusion);
        }
    }
    let name = label.name.as_deref().unwrap_or_default();
    // A type says more than a name does, but nothing that is called forbidden is worked.
    match Role::named(name) {
        Role::Channel | Role::Navigation if !kinds.is_empty() => {}
        named => role = role.max(named),
    }
    if role > Role::Navigation {
        return (role, None);
    }
    let is_only_named = kinds.is_empty();
    let words = if is_only_named { vec![name] } else { kinds };
    if let Some(word) = words.iter().find(|word| forbids(word)) {
        return (Role::Exclusion, Some((*word).to_owned()));
    }
    if role == Role::Channel && is_only_named {
        return (role, Some(name.to_owned()));
    }
    let mut hints = words.into_iter().filter(|word| role == Role::Work && hints_at_a_role(word));
    (role, hints.next().map(str::to_owned))
}

fn of_mammotion(kind: &str, label: &Label) -> Role {
    let is_rtk_base = label.attributes.iter().any(|(_, value)| value.starts_with("RTK"));
    match kind.trim() {
        "station" if !is_rtk_base => Role::Dock,
        "station" | "dump" | "mow_path" | "border_path" | "svg" => Role::Aside,
        kind => Role::named(kind),
    }
}

/// Whether a longer name opens or ends with a forbidding word: `Obstacle: pond`, `Pond (no-go)`.
fn forbids(name: &str) -> bool {
    let name = name.to_lowercase();
    let words: Vec<_> =
        name.split(|c: char| !c.is_alphabetic()).filter(|w| !w.is_empty()).collect();
    let lists_things = name.contains(['&', '+'])
        || words.iter().any(|word| ["and", "with", "without", "incl", "minus"].contains(word));
    // Up to three words make one mark, as in `no go zone`.
    let ends = (1..=words.len().min(3)).flat_map(|n| [&words[..n], &words[words.len() - n..]]);
    let is_denied =
        matches!(words[..], [.., "no" | "not", last] if FORBIDDING.contains(&stem(last)));
    !lists_things && !is_denied && { ends }.any(|end| FORBIDDING.contains(&stem(&end.concat())))
}

fn hints_at_a_role(name: &str) -> bool {
    let name = name.to_lowercase().replace([' ', '-', '_'], "");
    ["exclu", "navigat", "obstacle", "keepout", "nogo", "forbid"]
        .iter()
        .any(|stem| name.contains(stem))
}
