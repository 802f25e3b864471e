//! Outputs never replace an input, and no fault damages a file that exists.

use crate::scratch::Scratch;

const FLAT: &str = "cover examples/flat.yaml --tool-width 0.3 --start -1.5,1 --effort fast";
const LAWN: &str = "cover examples/lawn.kml --tool-width 2 --effort fast";

/// Runs a command that has to fail and leave the folder as it was.
#[track_caller]
fn refused(scratch: &Scratch, args: &str, code: i32, words: &str) {
    let before = scratch.files();
    scratch.run(args).exits(code).says(words);
    assert!(scratch.files() == before, "{args} changed a file");
}

#[test]
fn a_bad_output_is_refused_before_planning() {
    let scratch = Scratch::new();
    scratch.write("kept.json", "an earlier plan");
    for (output, code, words) in [
        ("route.docx", 2, "FORMAT:FILE"),
        ("jsno:route.json", 2, "`jsno`"),
        ("route.gpx", 2, "longitude"),
        ("json:examples", 2, "folder"),
        ("./kept.json", 2, "two outputs"),
        ("json:- --json", 2, "standard output"),
        ("absent/route.svg", 4, "absent"),
        ("kept.json/route.svg", 4, "route.svg"),
    ] {
        // Planning would end with exit 1, since the board has only nine cells.
        let args = format!("visit --board 3x3 --cells 10 -o kept.json -o {output}");
        refused(&scratch, &args, code, words);
    }
}

#[test]
fn no_input_is_replaced() {
    let scratch = Scratch::new();
    scratch.run("cover --board 2x2 -o plan.json").exits(0);
    scratch.write("mow-trip2.kml", scratch.read("examples/lawn.kml"));
    for args in [
        "cover examples/office.txt -o examples/../examples/office.txt",
        "cover --board 2x2 --done plan.json -o plan.json",
        "check --board 2x2 plan.json -o plan.json",
        "show examples/flat.yaml -o png:examples/flat.pgm",
        "cover mow-trip2.kml --tool-width 2 -o waypoints:mow.kml",
        &format!("{FLAT} -o examples/flat.yaml"),
        &format!("{FLAT} --keepout examples/flat-keepout.yaml -o examples/flat-keepout.png"),
    ] {
        refused(&scratch, args, 2, "is an input");
    }
}

#[test]
fn parts_of_an_earlier_export_are_set_aside() {
    let scratch = Scratch::new();
    let missions = || -> Vec<_> {
        scratch.files().into_keys().filter(|name| name.ends_with(".waypoints")).collect()
    };
    scratch.write("mow-by-hand.waypoints", "mine");
    scratch.run(&format!("{LAWN} --battery 6min -o mow.waypoints")).exits(0);
    let (trips, first) = (missions().len() - 1, scratch.read("mow-trip1.waypoints"));
    assert!(trips > 1);
    scratch.run(&format!("{LAWN} -o mow.waypoints")).exits(0).says(".stale");
    assert_eq!(missions(), ["mow-by-hand.waypoints", "mow.waypoints"]);
    assert_eq!(scratch.read("mow-trip1.waypoints.stale"), first);
    scratch.run(&format!("{LAWN} --battery 6min -o mow.waypoints")).exits(0).says("mow.waypoints");
    assert!(missions().len() == trips + 1 && !scratch.path("mow.waypoints").exists());
    refused(&scratch, &format!("{LAWN} --battery 6min -o waypoints:-"), 2, "give a file name");
}

#[test]
fn parameters_go_beside_a_mission_and_never_over_those_of_a_vehicle() {
    let scratch = Scratch::new();
    scratch.run(&format!("{LAWN} -o mow.waypoints -o mow.plan")).exits(0);
    scratch.run(&format!("{LAWN} --speed 0.8 -o mow.waypoints")).exits(0);
    assert!(scratch.read("mow.param").contains("\nWP_SPEED,0.8\n"));
    scratch.write("rover.param", "ATC_SPEED_P,0.3\n");
    refused(&scratch, &format!("{LAWN} -o rover.waypoints"), 2, "rover.param");
    scratch.run(&format!("{LAWN} -o waypoints:-")).exits(0).says("parameters");
}

#[test]
fn a_field_folder_is_made_replaced_and_never_mixed_with_another_field() {
    let scratch = Scratch::new();
    let field = format!("{LAWN} -o agopengps:North/");
    scratch.run(&format!("{field} --battery 6min")).exits(0);
    assert!(scratch.read("North/RecPath-trip2.rec").starts_with("$RecPath\n"));
    scratch.run(&field).exits(0).says(".stale");
    assert!(scratch.path("North/RecPath.txt").exists());
    assert!(!scratch.path("North/RecPath-trip2.rec").exists());
    scratch.write("North/Sections.txt", "worked ground");
    scratch.run(&field).exits(2).says("Sections.txt");
    refused(&scratch, &format!("{LAWN} -o agopengps:examples/lawn.kml"), 2, "folder");
    refused(&scratch, &format!("{LAWN} -o agopengps:absent/North"), 4, "absent");
}

#[test]
fn a_read_only_file_stays() {
    let scratch = Scratch::new();
    scratch.write("kept.json", "an earlier plan");
    let mut permissions = scratch.path("kept.json").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(scratch.path("kept.json"), permissions).unwrap();
    refused(&scratch, "cover --board 2x2 -o kept.json", 4, "read-only");
}

#[test]
fn a_closed_pipe_is_no_failure_and_files_are_still_written() {
    let scratch = Scratch::new();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    scratch.write("islands.txt", "..#.\n");
    let mut command = scratch.command("cover islands.txt --json -o plan.json");
    let status = command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
    assert_eq!(status.code(), Some(0));
    scratch.run("check islands.txt plan.json").exits(0);
}

#[cfg(unix)]
mod unix {
    use super::*;

    #[test]
    fn links_and_redirections_do_not_hide_an_input() {
        let scratch = Scratch::new();
        scratch
            .shell("ln -s examples/office.txt soft.txt && ln examples/office.txt hard.txt")
            .exits(0);
        refused(&scratch, "cover examples/office.txt -o soft.txt", 2, "is an input");
        refused(&scratch, "cover soft.txt -o hard.txt", 2, "is an input");
        scratch.shell("gridwalk cover - -o hard.txt < soft.txt").exits(2).says("is an input");
    }

    #[test]
    fn a_link_is_written_through_and_the_file_keeps_its_mode() {
        use std::os::unix::fs::PermissionsExt;
        let scratch = Scratch::new();
        scratch
            .shell("echo old > real.json && chmod 640 real.json && ln -s real.json link.json")
            .exits(0);
        scratch.run("cover --board 2x2 -o link.json").exits(0);
        assert!(
            scratch.path("link.json").is_symlink() && scratch.read("real.json").starts_with('{')
        );
        assert_eq!(
            scratch.path("real.json").metadata().unwrap().permissions().mode() & 0o777,
            0o640
        );
    }

    #[test]
    fn a_named_pipe_is_written_to_and_not_replaced() {
        let scratch = Scratch::new();
        let line = "mkfifo pipe; cat pipe > got & gridwalk cover --board 1x3 --open -o txt:pipe; wait; test -p pipe";
        scratch.shell(line).exits(0);
        assert_eq!(scratch.read("got"), "EE\n");
    }

    #[test]
    fn a_log_that_standard_output_is_appended_to_keeps_its_lines() {
        let scratch = Scratch::new();
        scratch.write("log", "earlier\n");
        scratch.shell("gridwalk cover --board 1x3 --open -o txt:/dev/stdout >> log").exits(0);
        assert_eq!(scratch.read("log"), "earlier\nEE\n");
    }

    #[cfg(target_os = "linux")]
    #[test]
    fn a_full_device_changes_no_file() {
        let scratch = Scratch::new();
        scratch.write("keep.json", "an earlier plan");
        for output in ["-o json:/dev/full", "--json > /dev/full"] {
            scratch.shell(&format!("gridwalk cover --board 2x2 -o keep.json {output}")).exits(4);
            assert_eq!(scratch.read("keep.json"), "an earlier plan");
        }
    }

    #[test]
    fn a_write_that_fails_half_way_changes_no_file() {
        let scratch = Scratch::new();
        scratch.write("small.txt", "an earlier route");
        scratch.write("large.csv", "an earlier table");
        let before = scratch.files();
        // A cap on the size of files stands in for a full disk.
        let line =
            "trap '' XFSZ; ulimit -f 1; gridwalk cover --board 20x20 -o small.txt -o large.csv";
        scratch.shell(line).exits(4).says("large.csv");
        assert!(scratch.files() == before);
    }
}
