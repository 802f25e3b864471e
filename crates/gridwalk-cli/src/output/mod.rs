//! Outputs: vetted before planning, rendered in memory, and only then put in place.

pub mod archive;
mod replace;
pub mod save;
mod target;

use std::collections::HashSet;
use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use clap::ValueHint;
use gridwalk::settings::{Settings, Suits};
use gridwalk::write::{File, Format, Output, Report, Subject};
use gridwalk::{DriveReport, Map, Plan, WarningKind, read};
use same_file::Handle;
use terminal_size::{Height, Width};

use self::target::Target;
use crate::console;
use crate::failure::{Failure, Result};
use crate::messages::Messages;
use crate::source::Source;

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Output")]
pub struct FileArgs {
    /// Write this file. Its extension picks the format, or FORMAT:FILE names one. Repeats
    #[arg(short, long, value_name = "FILE", value_hint = ValueHint::FilePath,
          long_help = formats_help())]
    output: Vec<OsString>,
}

#[derive(Debug, clap::Args)]
pub struct OutputArgs {
    #[command(flatten)]
    files: FileArgs,
    /// Print the plan as JSON in place of the summary
    #[arg(long, help_heading = "Output")]
    pub json: bool,
}

fn formats_help() -> String {
    let row = |format: &Format| {
        let extension =
            if format.is_folder() { String::new() } else { format!(".{}", format.extension()) };
        format!("\n{format:10} {extension:11} {}", format.description())
    };
    let rows: String = Format::ALL.iter().map(row).collect();
    format!(
        "Write this file. Its extension picks the format, or FORMAT:FILE names one. \
         FORMAT:- prints it in place of the summary. Repeats\n{rows}"
    )
}

impl FileArgs {
    pub fn is_empty(&self) -> bool {
        self.output.is_empty()
    }

    /// Refuses every output that could not be written, or would replace the map or another input.
    pub fn vet<'a, 'b>(
        &self,
        settings: &Settings,
        source: &'b Source,
        map: &'a Map,
        subject: Subject,
        other_inputs: impl IntoIterator<Item = &'b Path>,
    ) -> Result<Outputs<'a>> {
        let report = settings.report(Report::new(map).title(source.name()))?;
        let parse = |text: &OsString| {
            Target::parse(text, &report, subject)
                .map_err(|failure| failure.about(format_args!("-o {}", text.display())))
        };
        let targets: Vec<_> = self.output.iter().map(parse).collect::<Result<_>>()?;
        if !targets.is_empty() {
            let named = source.file().into_iter().chain(other_inputs);
            let inputs: Vec<_> = named.flat_map(opened_by).chain(Handle::stdin()).collect();
            targets.iter().try_for_each(|target| target.vet(&inputs))?;
            refuse_repeats(targets.iter().map(|target| target.path.as_path()))?;
        }
        Ok(Outputs { report, targets, verdict: "", json: None })
    }
}

impl OutputArgs {
    /// As [`FileArgs::vet`].
    pub fn vet<'a, 'b>(
        &self,
        settings: &Settings,
        source: &'b Source,
        map: &'a Map,
        subject: Subject,
        other_inputs: impl IntoIterator<Item = &'b Path>,
    ) -> Result<Outputs<'a>> {
        let mut outputs = self.files.vet(settings, source, map, subject, other_inputs)?;
        if self.json {
            outputs.reserve_standard_output()?;
            outputs.targets.push(Target::standard_output(Format::Json));
        }
        // What a project says of missions serves the runs that write one.
        let project = source.project()?;
        let mut asked =
            settings.given().filter(|it| !project.is_some_and(|own| own.gives(it.name)));
        if let Some(setting) = asked.find(|setting| setting.suits == Suits::Missions)
            && !outputs.targets.iter().any(|target| target.format.is_mission())
        {
            let fault = "is for a mission; add -o FILE.waypoints or -o FILE.plan";
            return Err(Failure::bad_input(format!("--{} {fault}", setting.name)));
        }
        Ok(outputs)
    }
}

/// Outputs that have passed their vetting.
pub struct Outputs<'a> {
    report: Report<'a>,
    targets: Vec<Target>,
    verdict: &'static str,
    /// Printed in place of the summary.
    json: Option<String>,
}

impl<'a> Outputs<'a> {
    /// Opens the summary with this line.
    pub fn headed(self, verdict: &'static str) -> Self {
        Self { verdict, ..self }
    }

    pub fn printing(self, json: String) -> Result<Self> {
        self.reserve_standard_output()?;
        Ok(Self { json: Some(json), ..self })
    }

    fn reserve_standard_output(&self) -> Result<()> {
        if self.targets.iter().any(Target::is_standard_output) {
            let fault = "--json and -o FORMAT:- both take standard output; drop one";
            return Err(Failure::bad_input(fault));
        }
        Ok(())
    }

    /// Writes the files of `plan`, and then prints its summary.
    pub fn deliver(self, plan: &'a Plan, messages: &mut Messages) -> Result<()> {
        messages.pass_on(plan.warning_details());
        Self { report: self.report.plan(plan), ..self }.deliver_map(messages)
    }

    /// Writes the files of `drive`, and then prints its summary.
    pub fn deliver_drive(self, drive: &'a DriveReport, messages: &mut Messages) -> Result<()> {
        messages.pass_on(drive.warning_details());
        Self { report: self.report.drive(drive), ..self }.deliver_map(messages)
    }

    /// Writes the files of the map, and then prints how it was read.
    pub fn deliver_map(self, messages: &mut Messages) -> Result<()> {
        let (mut exports, mut printed) = (Vec::new(), self.json.clone().map(String::into_bytes));
        for target in &self.targets {
            let output = self.report.render(target.format)?;
            messages.pass_on(output.warning_details());
            target.admit(&output)?;
            if output.parameters().is_some() && target.parameters().is_none() {
                let message = "a stream has no place for the controller's parameters, without which it cuts corners; give a file name";
                messages.warn(WarningKind::Export, message, &[]);
            }
            if target.is_standard_output() {
                printed = Some(output.files().iter().flat_map(File::bytes).copied().collect());
            } else {
                exports.push((target, output));
            }
        }
        let (listing, stale) = write(&exports, printed.as_deref())?;
        if let Some(message) = stale {
            messages.warn(WarningKind::Stale, &message, &[]);
        }
        match printed {
            Some(_) => Ok(()),
            None => console::print((self.for_people() + &listing).as_bytes()),
        }
    }

    /// The summary, under a drawing if a terminal has room for both.
    fn for_people(&self) -> String {
        let summary = self.verdict.to_owned() + &self.report.summary();
        let drawing = terminal_size::terminal_size_of(io::stdout()).and_then(|size| {
            let (Width(columns), Height(rows)) = size;
            let text_rows = summary.lines().count() + self.targets.len() + 1;
            self.report.terminal(columns.into(), usize::from(rows).saturating_sub(text_rows))
        });
        drawing.unwrap_or_default() + &summary
    }
}

/// The files that reading `input` opens.
fn opened_by(input: &Path) -> impl Iterator<Item = Handle> + use<> {
    let paths = read::Source::path(input).paths().into_iter();
    paths.filter(|path| path.is_file()).flat_map(Handle::from_path)
}

/// Puts all the exports in place, and returns a line about each, and any warning of stale parts.
fn write(
    exports: &[(&Target, Output)],
    printed: Option<&[u8]>,
) -> Result<(String, Option<String>)> {
    let (mut files, mut earlier, mut listing) = (Vec::new(), Vec::new(), String::new());
    for (target, output) in exports {
        let own = target.files(output)?;
        let paths: Vec<_> = own.iter().map(|(path, _)| path).collect();
        listing += &match paths.as_slice() {
            [] => String::new(),
            _ if target.is_folder() => {
                format!("wrote {} files in {}\n", paths.len(), target.path.display())
            }
            [only] => format!("wrote {}\n", only.display()),
            [first, .., last] => {
                format!("wrote {} files, {} to {}\n", paths.len(), first.display(), last.display())
            }
        };
        files.extend(own);
        if let Some((path, text)) = target.parameters().zip(output.parameters()) {
            // The two formats of a mission share theirs.
            let parameters = (path, text.as_bytes().into());
            if !files.contains(&parameters) {
                listing += &format!("wrote {}, to be loaded with it\n", parameters.0.display());
                files.push(parameters);
            }
        }
        earlier.extend(target.earlier_parts());
    }
    let fresh = refuse_repeats(files.iter().map(|(path, _)| path.as_path()))?;
    earlier.retain(|path| !fresh.contains(&replace::resolved(path)));
    // Like every stream, it comes before any file is replaced.
    printed.map_or(Ok(()), console::print)?;
    let mut folders: Vec<_> =
        exports.iter().filter_map(|(target, _)| target.own_folder()).collect();
    folders.sort();
    folders.dedup();
    let files: Vec<_> = files.iter().map(|(path, bytes)| (path.clone(), &bytes[..])).collect();
    replace::all(&folders, &files, &earlier)?;
    let stale = earlier.split_first().map(|(first, others)| {
        let which = match others.len() {
            0 => first.display().to_string(),
            more => format!("{} and {more} more", first.display()),
        };
        format!("added .stale to what an earlier export left: {which}")
    });
    Ok((listing, stale))
}

/// Returns the files that `paths` lead to.
fn refuse_repeats<'a>(paths: impl Iterator<Item = &'a Path>) -> Result<HashSet<PathBuf>> {
    let mut files = HashSet::new();
    for path in paths.filter(|path| !replace::is_stream(path)) {
        if !files.insert(replace::resolved(path)) {
            let fault = format!("two outputs are named {}; rename one", path.display());
            return Err(Failure::bad_input(fault));
        }
    }
    Ok(files)
}
