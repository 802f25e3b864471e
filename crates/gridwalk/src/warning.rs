//! What a reader, a job or a writer has to tell the user without failing.

use std::fmt;
use std::ops::Deref;

/// The kind of a [`Warning`], for callers that act on it.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum WarningKind {
    /// The input could be meant in more than one way, and the message says which was taken.
    Assumed,
    /// The input is faulty, and was repaired.
    Repaired,
    /// Part of the input has no effect.
    Ignored,
    /// Some work ground is left out of the plan.
    LeftOut,
    /// No work is left to do.
    NothingToDo,
    /// The body or the tool comes nearer to an edge than was asked.
    NearEdge,
    /// A stored plan no longer agrees with its map, its figures or the job that resumes it.
    Stale,
    /// An output loses something, or a controller may not take it.
    Export,
}

/// Something that the user should hear. Its text names a setting in backquotes, as
/// [`Error::setting`](crate::Error::setting) spells it.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct Warning {
    kind: WarningKind,
    message: String,
    settings: Vec<&'static str>,
}

impl Warning {
    pub(crate) fn new(kind: WarningKind, message: impl Into<String>) -> Self {
        Self { kind, message: message.into(), settings: Vec::new() }
    }

    /// Marks a setting that the message names in backquotes.
    pub(crate) fn naming(mut self, setting: &'static str) -> Self {
        self.settings.push(setting);
        self
    }

    /// The kind of warning.
    pub fn kind(&self) -> WarningKind {
        self.kind
    }

    /// The settings that it names.
    pub fn settings(&self) -> &[&str] {
        &self.settings
    }

    /// The text, with each setting as a front end writes it: `--ignore-yaw`, or `ignore_yaw`.
    pub fn spelled(&self, spell: impl Fn(&str) -> String) -> String {
        let respell = |text: String, name: &&str| text.replace(&format!("`{name}`"), &spell(name));
        self.settings.iter().fold(self.message.clone(), respell)
    }
}

impl fmt::Display for Warning {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// Warnings in order. It derefs to their texts, which the public `warnings` methods lend out.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub(crate) struct Warnings {
    details: Vec<Warning>,
    texts: Vec<String>,
}

impl Warnings {
    pub fn add(&mut self, kind: WarningKind, message: impl Into<String>) {
        self.push(Warning::new(kind, message));
    }

    pub fn push(&mut self, warning: Warning) {
        self.texts.push(warning.to_string());
        self.details.push(warning);
    }

    /// Puts `earlier` before these.
    pub fn prepend(&mut self, earlier: Self) {
        let later = std::mem::replace(self, earlier);
        self.extend(later);
    }

    pub fn details(&self) -> &[Warning] {
        &self.details
    }
}

impl Deref for Warnings {
    type Target = [String];

    fn deref(&self) -> &[String] {
        &self.texts
    }
}

impl Extend<Warning> for Warnings {
    fn extend<I: IntoIterator<Item = Warning>>(&mut self, warnings: I) {
        warnings.into_iter().for_each(|warning| self.push(warning));
    }
}

impl IntoIterator for Warnings {
    type Item = Warning;
    type IntoIter = std::vec::IntoIter<Warning>;

    fn into_iter(self) -> Self::IntoIter {
        self.details.into_iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_marked_settings_are_respelled() {
        let warning = Warning::new(WarningKind::Assumed, "`zone` is a name; give `ignore-yaw`");
        let spelled = warning.naming("ignore-yaw").spelled(|name| format!("--{name}"));
        assert_eq!(spelled, "`zone` is a name; give --ignore-yaw");
    }
}
