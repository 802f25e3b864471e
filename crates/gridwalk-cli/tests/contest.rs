//! `gridwalk contest`, as judges and problem setters call it.

use std::fs;
use std::process::Stdio;

use assert_cmd::Command;
use tempfile::TempDir;

const GRIDWALK: &str = env!("CARGO_BIN_EXE_gridwalk");
const ONE_BLOCK: &str = "1\n1 1\n*\n";

struct Run {
    code: i32,
    out: String,
    err: String,
}

struct Folder(TempDir);

impl Folder {
    fn with(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        files.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
        Self(folder)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn contest(&self, args: &str, input: impl Into<Vec<u8>>) -> Run {
        let mut command = Command::new(GRIDWALK);
        command.current_dir(&self.0).arg("contest").args(args.split(' ')).write_stdin(input);
        let output = command.output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|text| String::from_utf8(text).unwrap());
        Run { code: output.status.code().unwrap(), out, err }
    }
}

fn contest(args: &str, input: impl Into<Vec<u8>>) -> Run {
    Folder::with(&[]).contest(args, input)
}

#[test]
fn every_shape_is_valid_seeded_and_solved() {
    for (problem, shape, without_tour) in [
        ("tour", "random", 20..=70),
        ("tour", "open", 0..=0),
        ("tour", "maze", 0..=0),
        ("tour", "comb", 0..=0),
        ("tour", "spiral", 0..=0),
        ("tour", "disconnected", 100..=100),
        ("tour", "largest", 0..=0),
        ("visit", "random", 0..=0),
        ("visit", "largest", 0..=0),
        ("turtle", "random", 0..=0),
        ("turtle", "largest", 0..=0),
    ] {
        let generate =
            |seed| contest(&format!("generate {problem} --shape {shape} --seed {seed}"), "").out;
        let input = generate(1);
        assert!(input == generate(1) && input != generate(2), "{problem} {shape}");
        assert_eq!(contest(&format!("validate {problem}"), &*input).code, 0, "{problem} {shape}");
        let output = contest(&format!("solve {problem}"), &*input).out;
        assert!(without_tour.contains(&output.matches("IMPOSSIBLE").count()), "{problem} {shape}");
        let folder = Folder::with(&[("in", &input), ("out", &output)]);
        let verdict = folder.contest(&format!("check {problem} in out"), "");
        assert_eq!(verdict.code, 0, "{problem} {shape}: {}", verdict.err);
    }
    assert_eq!(contest("generate visit --shape maze", "").code, 2);
}

#[test]
fn solve_takes_the_layouts_that_validate_refuses() {
    let clean = contest("solve tour", "1\n2 2\n**\n*#\n").out;
    assert_eq!(clean, "Case #1: EEESWWSSWNNN\n");
    for (input, line) in [
        ("1\r\n2 2\r\n**\r\n*#\r\n", 1),
        ("1\r2 2\r**\r*#\r", 1),
        ("\u{feff}1\n2 2\n**\n*#\n", 1),
        (" 1\n2 2\n**\n*#\n", 1),
        ("1\n2  2\n**\n*#\n", 2),
        ("1\n2\t2\n**\n*#\n", 2),
        ("1\n02 +2\n**\n*#\n", 2),
        ("1\n2 2\n** \n*#\n", 3),
        ("1\n2 2\n**\n*#", 4),
        ("1\n2 2\n**\n*#\n\n", 5),
    ] {
        assert_eq!(contest("solve tour", input).out, clean, "{input:?}");
        let refusal = contest("validate tour", input);
        assert!(
            refusal.code == 1 && refusal.err.contains(&format!("line {line}:")),
            "{}",
            refusal.err
        );
        assert_eq!(contest("validate tour --kattis", input).code, 43);
    }
    assert_eq!(contest("validate visit --kattis", "1\n0\n29\n").code, 42);
}

#[test]
fn solve_says_what_it_cannot_read() {
    for (problem, input, message) in [
        ("tour", &b""[..], "line 1: the input ends before the number of cases"),
        ("tour", b"2\n1 1\n*\n", "line 4: case 2: the input ends before the number of rows"),
        ("tour", b"1\r\n2 2\r\n**\r\n*.\r\n", "line 4: case 1: letter 2 of row 2 is `.`"),
        ("tour", b"1\n1 2\n* *\n", "line 3: case 1: row 1 is `*`; write 2 letters"),
        ("tour", b"1\n1 1\n#\n", "the tour starts on the first block"),
        ("tour", b"1\n1 201\n", "the limit of 200"),
        ("tour", b"1\n1 1\n*\n*\n", "line 4: `*` follows the last case"),
        ("visit", b"5 -1 0", "the row r is `-1`; give a whole number from 0"),
        ("visit", b"99999999999999999999 0 0", "the limit of 900"),
        ("turtle", b"\xff\xfe2\0 \x005\0", "save the input as plain ASCII text"),
    ] {
        let run = contest(&format!("solve {problem}"), input);
        assert!(run.code == 2 && run.err.contains(message), "{}", run.err);
    }
    assert!(contest("solve tour absent.in", "").err.contains("absent.in: cannot be read"));
}

#[test]
fn both_protocols_give_each_verdict() {
    for (problem, input, output, code, message) in [
        ("tour", ONE_BLOCK, "\r\n CASE\t#1:  senw \r\n\r\n", 0, "ok"),
        (
            "tour",
            "2\n1 1\n*\n1 1\n*\n",
            "Case #1: SENW\nCase #2: SW",
            1,
            "case 2: move 2, W from cell 1,0",
        ),
        ("tour", ONE_BLOCK, "Case #1: impossible", 1, "a tour exists"),
        ("tour", ONE_BLOCK, "Case #2: SENW", 2, "expected `Case #1:`"),
        ("tour", ONE_BLOCK, "Case #1:\nSENW", 2, "and one word"),
        ("tour", ONE_BLOCK, "Case #1: SENW\nCase #2: SENW", 2, "expected the end"),
        ("tour", ONE_BLOCK, "Case #1: SENW\u{a0}", 2, "not ASCII"),
        ("visit", "1 0 0", "", 0, "ok"),
        ("visit", "2 0 0", "\"SNS\"\n", 0, "ok"),
        ("visit", "2 0 0", "", 1, "visit 1 of the 2 cells"),
        ("turtle", "1 3", "YES\n.X.\n", 0, "ok"),
        ("turtle", "1 3", "No\n", 1, "a barrier exists"),
        ("turtle", "3 3", "Yes\n.X.\nX.X\n.X.\n", 1, "block 1,0 touches block 0,1"),
        ("turtle", "1 3", "Yes\n.X\n", 2, "expected row 0 as 3 letters"),
        ("turtle", "0 3", "No\n", 3, "in: line 1: the height h is `0`"),
    ] {
        let folder = Folder::with(&[("in", input), ("out", output), ("empty", "")]);
        let testlib = folder.contest(&format!("check {problem} in out"), "");
        assert!(testlib.code == code && testlib.err.contains(message), "{}", testlib.err);
        let kattis =
            folder.contest(&format!("check {problem} --kattis in empty ./ case_sensitive"), output);
        assert_eq!(kattis.code, [42, 43, 43, 3][code as usize]);
        assert_eq!(folder.read("judgemessage.txt"), testlib.err);
    }
}

#[test]
fn the_jury_is_blamed_for_its_own_faults() {
    let right = "Case #1: SENW\n";
    let folder =
        Folder::with(&[("in", ONE_BLOCK), ("right", right), ("wrong", "Case #1: IMPOSSIBLE\n")]);
    for (files, code) in [
        ("in right right", 0),
        ("in wrong right", 1),
        ("in absent right", 2),
        ("in right wrong", 3),
        ("in wrong wrong", 3),
        ("in right absent", 3),
        ("absent right", 3),
        ("in", 3),
        ("in right ./ --kattis", 42),
        ("--kattis in wrong ./", 3),
        ("--kattis in right absent/", 3),
        ("--kattis in right", 3),
    ] {
        assert_eq!(folder.contest(&format!("check tour {files}"), right).code, code, "{files}");
    }
}

#[test]
fn a_report_file_takes_the_message_as_text() {
    let folder = Folder::with(&[("in", "1 3"), ("out", "<b>&"), ("empty", "")]);
    assert_eq!(folder.contest("check turtle in out empty report", "").code, 2);
    assert_eq!(folder.read("report"), "expected `Yes` or `No`, found `<b>&`\n");
    assert_eq!(folder.contest("check turtle in out empty report -appes", "").code, 2);
    let xml = "\"presentation-error\">expected `Yes` or `No`, found `&lt;b&gt;&amp;`</result>\n";
    assert!(folder.read("report").ends_with(xml));
}

#[test]
fn a_closed_pipe_is_no_failure() {
    let folder = Folder::with(&[("in", &contest("generate tour --shape open", "").out)]);
    for args in [["contest", "solve", "tour", "in"], ["contest", "generate", "tour", "--seed=1"]] {
        let mut command = std::process::Command::new(GRIDWALK);
        command.current_dir(&folder.0).args(args).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        drop(child.stdout.take());
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}
