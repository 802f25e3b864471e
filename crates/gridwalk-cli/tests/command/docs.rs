//! Runs the commands that the manual shows, each page in order in a scratch folder.
#![cfg(unix)]

use std::path::PathBuf;
use std::{fs, thread};

use crate::scratch::{Scratch, files_in, repository};

fn pages() -> Vec<PathBuf> {
    let folders = ["", "docs", "docs/internals"];
    folders.iter().flat_map(|folder| files_in(&repository().join(folder), "md")).collect()
}

/// The lines of the `sh` blocks that run gridwalk, each with the exit code that it promises.
fn commands(page: &str) -> Vec<(String, i32)> {
    let page = page.replace("\\\n", " ");
    let blocks = page.split("```sh\n").skip(1).filter_map(|rest| rest.split("```").next());
    let command = |line: &str| {
        let line = match line.trim().split_once(" -- ") {
            Some((cargo, args))
                if cargo.starts_with("cargo run") && !cargo.contains("--example") =>
            {
                format!("gridwalk {args}")
            }
            _ => line.trim().to_owned(),
        };
        let code = line.split_once("# exit ").map_or(0, |(_, code)| code.parse().unwrap());
        (line.starts_with("gridwalk ") || line.contains("| gridwalk ")).then_some((line, code))
    };
    blocks.flat_map(str::lines).filter_map(command).collect()
}

#[test]
fn every_command_in_the_manual_runs() {
    let pages = pages();
    let scripts: Vec<_> =
        pages.iter().map(|page| commands(&fs::read_to_string(page).unwrap())).collect();
    assert!(scripts.iter().flatten().count() > 20, "the commands were not found");
    thread::scope(|scope| {
        for (page, script) in pages.iter().zip(scripts) {
            let run = || {
                let scratch = Scratch::new();
                for (line, code) in script {
                    scratch.shell(&line).exits(code);
                }
            };
            thread::Builder::new()
                .name(page.display().to_string())
                .spawn_scoped(scope, run)
                .unwrap();
        }
    });
}

/// The names by which links reach a page's headings.
fn anchors(page: &str) -> Vec<String> {
    let anchor = |heading: &str| {
        let words = heading.trim_start_matches('#').trim().to_lowercase().replace(' ', "-");
        words.chars().filter(|&letter| letter.is_alphanumeric() || letter == '-').collect()
    };
    page.lines().filter(|line| line.starts_with('#')).map(anchor).collect()
}

#[test]
fn every_link_between_pages_leads_to_a_file_and_its_heading() {
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { page.clone() } else { page.with_file_name(file) };
            let has_heading =
                || anchors(&fs::read_to_string(&file).unwrap()).contains(&heading.to_owned());
            let is_there = file.exists() && (heading.is_empty() || has_heading());
            assert!(is_there, "{} links to {link}", page.display());
        }
    }
}
