//! What the command prints about itself.

use crate::scratch::{Scratch, repository};

#[test]
fn completions_and_man_pages_know_the_flags() {
    let scratch = Scratch::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(scratch.run(&format!("completions {shell}")).exits(0).out.contains("tool-width"));
    }
    assert!(scratch.run("man").exits(0).out.contains(".TH gridwalk 1"));
    assert!(scratch.run("man cover").exits(0).out.contains(r"\-\-tool\-width"));
    scratch.run("man mow").exits(2).says("`mow`");
}

#[test]
fn the_reference_names_every_flag() {
    let reference = std::fs::read_to_string(repository().join("docs/cli.md")).unwrap();
    let scratch = Scratch::new();
    for command in ["cover", "visit", "block", "check", "show", "report"] {
        let help = scratch.run(&format!("{command} -h")).exits(0).out;
        let words = help.split(|c: char| !c.is_ascii_lowercase() && c != '-');
        for flag in words.filter(|word| word.starts_with("--")) {
            let named =
                [" ", "`"].iter().any(|after| reference.contains(&format!("`{flag}{after}")));
            assert!(named, "docs/cli.md lacks {flag} of {command}");
        }
    }
}
