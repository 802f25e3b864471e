//! One `-o`: its format, its path, and the names that its parts take.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ffi::{OsStr, OsString};
use std::fs;
use std::path::{Path, PathBuf};

use gridwalk::write::{File, Format, Output, Report, Subject};
use same_file::Handle;

use super::{archive, replace};
use crate::failure::{Failure, Result};

/// The files of a field's folder, beside its recorded paths.
const FIELD_FILES: [&str; 4] = ["Field.txt", "Boundary.txt", "Headland.txt", "TrackLines.txt"];
/// A terminal looks for ISOXML in a folder of this name.
const TASK_FOLDER: &str = "TASKDATA";

#[derive(Debug)]
pub struct Target {
    pub format: Format,
    pub path: PathBuf,
}

impl Target {
    /// Reads `FILE` or `FORMAT:FILE`, and refuses a format that cannot hold the subject.
    pub fn parse(text: &OsStr, report: &Report<'_>, subject: Subject) -> Result<Self> {
        let unknown = |fault: String| {
            let fitting =
                Format::ALL.iter().filter(|&&format| report.admit(format, subject).is_ok());
            let names: Vec<_> = fitting.map(|format| format.name()).collect();
            let way_out = format!("write FORMAT:FILE with one of {}", names.join(", "));
            Failure::bad_input(format!("{fault}; {way_out}"))
        };
        // One letter before a colon is a Windows drive.
        let is_word = |name: &str| name.len() > 1 && name.chars().all(|c| c.is_ascii_alphabetic());
        let named = text.to_str().and_then(|text| text.split_once(':'));
        let (format, path) = match named.filter(|(name, _)| is_word(name)) {
            Some((name, path)) => {
                let format = Format::from_name(name);
                (
                    format.ok_or_else(|| unknown(format!("there is no format `{name}`")))?,
                    path.into(),
                )
            }
            None => {
                let extension = Path::new(text).extension().unwrap_or_default().to_string_lossy();
                let fault = || unknown("the name has no extension that picks a format".into());
                (
                    Format::from_extension(&extension, subject).ok_or_else(fault)?,
                    PathBuf::from(text),
                )
            }
        };
        report.admit(format, subject)?;
        // `/dev/stdout` leads to a plain file when the shell appends to one, which must not be replaced.
        let target = Self::at(format, path)?;
        if target.path.is_file()
            && Handle::from_path(&target.path)
                .is_ok_and(|file| Handle::stdout().is_ok_and(|out| out == file))
        {
            return Ok(Self::standard_output(format));
        }
        Ok(target)
    }

    /// Refuses a folder's name for a file, and a file's for a folder.
    pub fn at(format: Format, path: PathBuf) -> Result<Self> {
        let target = Self { format, path };
        let path = &target.path;
        if target.is_folder() {
            if path.as_os_str() == "-" || path.as_os_str() == "" || path.exists() && !path.is_dir()
            {
                return Err(Failure::bad_input("give the name of a folder"));
            }
            return Ok(Self { format, path: path.components().collect() });
        }
        let ends_in_slash = path.to_string_lossy().ends_with(std::path::is_separator);
        if path.file_name().is_none() || ends_in_slash || path.is_dir() {
            return Err(Failure::bad_input("give the name of a file, not of a folder"));
        }
        Ok(target)
    }

    /// Whether it is a terminal's folder, packed as a ZIP archive.
    fn is_archive(&self) -> bool {
        matches!(self.format, Format::IsoXml | Format::AgOpenGps)
            && self.path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"))
    }

    pub fn is_folder(&self) -> bool {
        self.format.is_folder() && !self.is_archive()
    }

    /// The folder that belongs to its format, which is made if it is new.
    pub fn own_folder(&self) -> Option<&Path> {
        let is_task_folder = |folder: &&Path| {
            self.format == Format::IsoXml
                && folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case(TASK_FOLDER))
        };
        if self.is_folder() { Some(&self.path) } else { self.path.parent().filter(is_task_folder) }
    }

    pub fn standard_output(format: Format) -> Self {
        Self { format, path: "-".into() }
    }

    pub fn is_standard_output(&self) -> bool {
        self.path.as_os_str() == "-"
    }

    fn is_stream(&self) -> bool {
        self.is_standard_output() || replace::is_stream(&self.path)
    }

    /// Refuses a target that cannot be written, or any of whose files would be one of `inputs`.
    pub fn vet(&self, inputs: &[Handle]) -> Result<()> {
        if self.is_stream() {
            return Ok(());
        }
        if let Some(path) = self.parameters().filter(|path| is_a_strangers(path)) {
            return Err(Failure::bad_input(format!(
                "{} would be replaced by this plan's parameters, and gridwalk did not write it; give the output another name",
                path.display()
            )));
        }
        for path in [self.path.clone()].into_iter().chain(self.earlier_parts()) {
            if Handle::from_path(&path).is_ok_and(|file| inputs.contains(&file)) {
                let fault = format!("{} is an input, and is never replaced", path.display());
                return Err(Failure::bad_input(fault + "; give the output another name"));
            }
        }
        if self.is_folder() && self.path.is_dir() {
            self.refuse_strangers()?;
            return replace::rehearse(&self.path.join(FIELD_FILES[0]));
        }
        replace::rehearse(self.own_folder().filter(|folder| !folder.exists()).unwrap_or(&self.path))
    }

    /// A field's other files, such as its worked ground, count from an origin that would move.
    fn refuse_strangers(&self) -> Result<()> {
        let is_ours = |name: &str| is_field_file(name.strip_suffix(".stale").unwrap_or(name));
        match names_in(&self.path).find(|name| !name.starts_with('.') && !is_ours(name)) {
            Some(name) => Err(Failure::bad_input(format!(
                "{} holds {name}, which would not fit the new field; give a new folder",
                self.path.display()
            ))),
            None => Ok(()),
        }
    }

    /// Refuses to run several files together in one stream.
    pub fn admit(&self, output: &Output) -> Result<()> {
        match output.files().len() {
            count if count > 1 && self.is_stream() && !self.is_archive() => {
                Err(Failure::bad_input(format!(
                    "-o {}:{}: this plan takes {count} files in that format; give a file name",
                    self.format,
                    self.path.display()
                )))
            }
            _ => Ok(()),
        }
    }

    /// The path and the content of each file to write.
    pub fn files<'a>(&self, output: &'a Output) -> Result<Vec<(PathBuf, Cow<'a, [u8]>)>> {
        let files = output.files().iter();
        if !self.is_archive() {
            return Ok(files.map(|file| (self.path_of(file), file.bytes().into())).collect());
        }
        let field = self.path.file_stem().unwrap_or_default().to_string_lossy();
        let entry = |file: &'a File| match file.name_in_folder() {
            Some(name) => (format!("{field}/{name}"), file.bytes()),
            None => (format!("{TASK_FOLDER}/{TASK_FOLDER}.XML"), file.bytes()),
        };
        let bytes = archive::zipped(files.map(entry))
            .map_err(|cause| Failure::unwritten(self.path.display(), &cause.into()))?;
        Ok(vec![(self.path.clone(), bytes.into())])
    }

    /// Where the parameters for its controller go. A stream has no place for them.
    pub fn parameters(&self) -> Option<PathBuf> {
        let (mut name, _) = self.stem_and_ending();
        name.push(self.format.parameters_ending()?);
        (!self.is_stream()).then(|| self.path.with_file_name(name))
    }

    fn path_of(&self, file: &File) -> PathBuf {
        file.name_in_folder().map_or_else(|| self.file(file.suffix()), |name| self.path.join(name))
    }

    /// The path of the part with this suffix.
    fn file(&self, suffix: &str) -> PathBuf {
        if self.is_stream() {
            return self.path.clone();
        }
        let (mut name, ending) = self.stem_and_ending();
        name.push(suffix);
        name.push(ending);
        self.path.with_file_name(name)
    }

    /// The files that an earlier export of this format, under this name, may have left.
    pub fn earlier_parts(&self) -> Vec<PathBuf> {
        if self.is_folder() {
            let names = names_in(&self.path).filter(|name| is_field_file(name));
            return names.map(|name| self.path.join(name)).collect();
        }
        if self.is_stream() || !self.format.is_split() {
            return Vec::new();
        }
        let (stem, ending) = self.stem_and_ending();
        let suffix = |name: OsString| {
            let rest = name.as_encoded_bytes().strip_prefix(stem.as_encoded_bytes())?;
            String::from_utf8(rest.strip_suffix(ending.as_encoded_bytes())?.to_vec()).ok()
        };
        // A folder that cannot be listed is the rehearsal's to report.
        let entries = fs::read_dir(replace::folder(&self.path)).into_iter().flatten().flatten();
        let mut parts: Vec<_> = entries
            .filter_map(|entry| suffix(entry.file_name()))
            .filter(|suffix| is_part_suffix(suffix, self.format))
            .map(|suffix| self.file(&suffix))
            .filter(|path| path.is_file())
            .collect();
        parts.sort();
        parts
    }

    fn stem_and_ending(&self) -> (OsString, OsString) {
        let mut ending = OsString::new();
        if let Some(extension) = self.path.extension() {
            ending.push(".");
            ending.push(extension);
        }
        (self.path.file_stem().unwrap_or_default().to_owned(), ending)
    }
}

/// Whether there is a file of someone else's, such as the parameters that were saved from a vehicle.
fn is_a_strangers(parameters: &Path) -> bool {
    parameters.is_file()
        && fs::read(parameters).is_ok_and(|bytes| !bytes.starts_with(b"# gridwalk"))
}

/// Sorted. A folder that cannot be listed is the rehearsal's to report.
fn names_in(folder: &Path) -> impl Iterator<Item = String> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let names = entries.map(|entry| entry.file_name().to_string_lossy().into_owned());
    names.collect::<BTreeSet<_>>().into_iter()
}

fn is_field_file(name: &str) -> bool {
    let ending = name.strip_prefix("RecPath");
    let suffix = ending.and_then(|rest| rest.strip_suffix(".rec").or(rest.strip_suffix(".txt")));
    FIELD_FILES.contains(&name) || suffix.is_some_and(|it| is_part_suffix(it, Format::AgOpenGps))
}

/// Whether `suffix` is an optional `-robot1`, an optional `-trip2` and, for pieces, `-piece003`. A
/// mission may have `-part2`, and its fence has `-fence`.
fn is_part_suffix(suffix: &str, format: Format) -> bool {
    fn after<'a>(text: &'a str, word: &str) -> Option<&'a str> {
        let number = text.strip_prefix(word)?;
        let rest = number.trim_start_matches(|c: char| c.is_ascii_digit());
        (rest.len() < number.len()).then_some(rest)
    }
    let rest =
        ["-robot", "-trip"].iter().fold(suffix, |rest, word| after(rest, word).unwrap_or(rest));
    match format {
        Format::Pieces => after(rest, "-piece") == Some(""),
        Format::Waypoints | Format::QgcPlan => {
            matches!(after(rest, "-part").unwrap_or(rest), "" | "-fence")
        }
        _ => rest.is_empty(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_names_that_an_export_gives_are_its_parts() {
        for suffix in ["", "-trip2", "-robot0", "-robot10-trip03"] {
            assert!(is_part_suffix(suffix, Format::Waypoints), "{suffix}");
            assert!(is_part_suffix(&format!("{suffix}-part2"), Format::QgcPlan), "{suffix}");
            assert!(!is_part_suffix(suffix, Format::Pieces), "{suffix}");
            assert!(is_part_suffix(&format!("{suffix}-piece001"), Format::Pieces), "{suffix}");
        }
        for suffix in ["2", "-old", "-trip", "-trip2-copy", "-trip1-robot1", "-piece001"] {
            assert!(!is_part_suffix(suffix, Format::Waypoints), "{suffix}");
        }
    }
}
