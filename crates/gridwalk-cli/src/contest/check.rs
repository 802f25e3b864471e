//! `contest check`: one verdict, given in testlib's or in Kattis's protocol.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::format::{Failure, Fault, Input, OUTPUT_LIMIT, Problem};
use super::{KATTIS_NO, KATTIS_YES};
use crate::console::tell;

/// The files are optional to clap, whose exit code 2 would tell a judge to blame the contestant.
#[derive(Debug, clap::Args)]
#[command(
    override_usage = "gridwalk contest check <PROBLEM> <INPUT> <OUTPUT> [ANSWER [REPORT [-appes]]]
       gridwalk contest check <PROBLEM> --kattis <INPUT> <ANSWER> <FEEDBACK_DIR> < OUTPUT",
    after_help = "Exit codes:
  testlib  0 accepted, 1 wrong answer, 2 bad format, 3 the jury is at fault
  Kattis   42 accepted, 43 wrong, 3 the jury is at fault

Example:
  gridwalk contest check tour maze.in maze.out"
)]
pub struct Args {
    /// The problem
    problem: Problem,
    /// Read the output on standard input, and answer as a Kattis output validator
    #[arg(long)]
    kattis: bool,
    /// The problem's input
    input: Option<PathBuf>,
    /// The output to judge; with --kattis, the jury's answer
    output: Option<PathBuf>,
    /// The jury's answer, which must be right or empty; with --kattis, the feedback folder
    answer: Option<PathBuf>,
    /// A file for the message, then -appes for XML; with --kattis, flags that are ignored
    #[arg(allow_hyphen_values = true)]
    report: Vec<PathBuf>,
}

/// The values are testlib's exit codes.
#[derive(Clone, Copy)]
enum Outcome {
    Accepted = 0,
    WrongAnswer = 1,
    BadFormat = 2,
    JuryAtFault = 3,
}

struct Verdict(Outcome, String);

pub fn run(args: &Args) -> u8 {
    let code = if args.kattis { kattis(args) } else { testlib(args) };
    code.unwrap_or_else(|fault| {
        tell(Verdict(Outcome::JuryAtFault, fault));
        Outcome::JuryAtFault as u8
    })
}

fn testlib(args: &Args) -> Result<u8, String> {
    let usage = || "give the files INPUT OUTPUT [ANSWER [REPORT [-appes]]]".to_owned();
    let (input, output) = args.input.as_ref().zip(args.output.as_ref()).ok_or_else(usage)?;
    let as_xml = match &args.report[..] {
        [] | [_] => false,
        [_, flag] if flag.as_os_str().eq_ignore_ascii_case("-appes") => true,
        _ => return Err(usage()),
    };
    let verdict = judge(args.problem, input, args.answer.as_deref(), || File::open(output));
    match args.report.first() {
        Some(file) if as_xml => save(file, &verdict.to_xml())?,
        Some(file) => save(file, &verdict.1)?,
        None => tell(&verdict),
    }
    Ok(verdict.0 as u8)
}

fn kattis(args: &Args) -> Result<u8, String> {
    let (Some(input), Some(answer), Some(feedback)) = (&args.input, &args.output, &args.answer)
    else {
        return Err("give INPUT ANSWER FEEDBACK_DIR, and the output on standard input".into());
    };
    let verdict = judge(args.problem, input, Some(answer), || Ok(io::stdin()));
    save(&feedback.join("judgemessage.txt"), &verdict.to_string())?;
    match verdict.0 {
        Outcome::Accepted => Ok(KATTIS_YES),
        Outcome::WrongAnswer | Outcome::BadFormat => Ok(KATTIS_NO),
        Outcome::JuryAtFault => Err(verdict.1),
    }
}

fn judge<R: Read>(
    problem: Problem,
    input: &Path,
    answer: Option<&Path>,
    output: impl FnOnce() -> io::Result<R>,
) -> Verdict {
    let input = match read_jury_files(problem, input, answer) {
        Ok(input) => input,
        Err(fault) => return Verdict(Outcome::JuryAtFault, fault),
    };
    match output().and_then(read_output).map(|output| input.judge(&output)) {
        Ok(Ok(())) => Verdict(Outcome::Accepted, "the answer is right".into()),
        Ok(Err(Fault::Wrong(fault))) => Verdict(Outcome::WrongAnswer, fault),
        Ok(Err(Fault::Format(fault))) => Verdict(Outcome::BadFormat, fault),
        Err(cause) => Verdict(Outcome::BadFormat, format!("the output cannot be read: {cause}")),
    }
}

/// Reads the input, and holds the jury's answer to it unless that is empty.
fn read_jury_files(problem: Problem, input: &Path, answer: Option<&Path>) -> Result<Input, String> {
    let input = File::open(input)
        .map_err(Failure::Read)
        .and_then(|file| problem.read(file))
        .map_err(|failure| format!("{}: {failure}", input.display()))?;
    let Some(path) = answer else { return Ok(input) };
    let answer = File::open(path)
        .and_then(read_output)
        .map_err(|cause| format!("{}: {}", path.display(), Failure::Read(cause)))?;
    match input.judge(&answer) {
        Err(Fault::Format(fault) | Fault::Wrong(fault)) if !answer.trim_ascii().is_empty() => {
            Err(format!("{}: the jury's answer is wrong: {fault}", path.display()))
        }
        _ => Ok(input),
    }
}

/// Stops one byte past the limit, which is enough to refuse an endless output.
fn read_output(source: impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(OUTPUT_LIMIT as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
}

fn save(file: &Path, message: &str) -> Result<(), String> {
    fs::write(file, format!("{message}\n"))
        .map_err(|cause| format!("{}: {}", file.display(), Failure::Write(cause)))
}

impl Verdict {
    fn to_xml(&self) -> String {
        let outcome = ["accepted", "wrong-answer", "presentation-error", "fail"][self.0 as usize];
        let text = self.1.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
        format!(
            r#"<?xml version="1.0" encoding="utf-8"?><result outcome = "{outcome}">{text}</result>"#
        )
    }
}

impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let outcome = ["ok", "wrong answer", "wrong output format", "FAIL"][self.0 as usize];
        write!(f, "{outcome}: {}", self.1)
    }
}
