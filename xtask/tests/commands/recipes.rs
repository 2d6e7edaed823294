//! Follows the README and each of the manual's recipes, and the example of its settings.

use crate::common::{ECHO, Project};
use rstest::rstest;

const README: &str = include_str!("../../../README.md");
const RECIPES: &str = include_str!("../../docs/recipes.md");

/// Each fenced block: the line before it, its language and its text.
fn blocks(page: &str) -> Vec<(&str, &str, &str)> {
    let pieces: Vec<_> = page.split("```").collect();
    let blocks = pieces.chunks_exact(2).map(|pair| {
        let (language, text) = pair[1].split_once('\n').unwrap();
        (pair[0].lines().last().unwrap(), language, text)
    });
    blocks.collect()
}

/// Times and sizes differ from run to run.
fn without_figures(text: &str) -> String {
    let is_measured = |line: &str| line.contains(" ms") && line.contains(" MB");
    let line = |line: &str| match line.split_once(" ms").filter(|_| is_measured(line)) {
        Some((before, _)) => {
            let before = before
                .trim_end_matches(|digit: char| digit.is_ascii_digit())
                .trim_end();
            format!("{before}{}\n", line.split_once(" MB").unwrap().1)
        }
        None => format!("{line}\n"),
    };
    text.lines().map(line).collect()
}

#[rstest]
fn a_recipe_prints_what_it_shows(#[values(0, 1, 2, 3, 4, 5, 6, 7, 8)] number: usize) {
    let recipes = RECIPES
        .split("\n## ")
        .filter(|recipe| recipe.contains("```console"));
    let recipes: Vec<_> = recipes.collect();
    assert_eq!(recipes.len(), 9, "every recipe needs its number above");
    follow(recipes[number]);
}

#[test]
fn the_readme_prints_what_it_shows() {
    let (first_screen, rest) = README.split_once("\n## ").unwrap();
    follow(rest.split_once("\n## ").unwrap().0);

    let [(_, _, transcript)] = blocks(first_screen)[..] else {
        panic!("the first screen has one transcript");
    };
    assert_prints(&transcript["$ ".len()..], |words| {
        let mut xtask = std::process::Command::new(env!("CARGO_BIN_EXE_xtask"));
        let output = xtask.args(words).args(["--output", "-"]).output();
        Project::empty().ran(output.unwrap()).stderr
    });
}

/// A workspace that `init` made has no such alias.
#[rstest]
fn no_command_to_paste_needs_the_cargo_alias(
    #[values("contest", "judges", "recipes", "settings", "testing")] page: &str,
) {
    let path = format!("{}/docs/{page}.md", env!("CARGO_MANIFEST_DIR"));
    let text = std::fs::read_to_string(path).unwrap();
    assert!(!text.contains("cargo xtask "));
}

/// Writes each file that a recipe shows, and runs each of its commands.
fn follow(recipe: &str) {
    let (project, folder) = match recipe.contains("`Cargo.toml`:") || recipe.contains("xtask init")
    {
        true => (Project::empty(), "."),
        false => (Project::with_problem("", "fn main() {}"), "crates/sum"),
    };
    for (label, language, block) in blocks(recipe) {
        if let Some(file) = label.strip_suffix("`:") {
            project.write(&format!("{folder}/{}", &file[1..]), block);
        }
        for step in block.split("$ ").skip(1).filter(|_| language == "console") {
            assert_prints(step, |words| project.xtask_in(folder, words).text());
        }
    }
}

/// `step` is a command, and then the parts of its output with `...` between them.
fn assert_prints(step: &str, xtask: impl Fn(&[&str]) -> String) {
    let (command, shown) = step.split_once('\n').unwrap();
    let words: Vec<_> = command.split_once("xtask ").unwrap().1.split(' ').collect();
    let printed = without_figures(&xtask(&words));
    for part in without_figures(shown).split("...\n") {
        assert!(
            printed.contains(part),
            "`{command}` lacks:\n{part}\nin:\n{printed}"
        );
    }
}

#[test]
fn the_example_of_settings_means_what_it_says() {
    let (_, _, table) = blocks(include_str!("../../docs/settings.md"))[0];
    let project = Project::with_problem(table.split_once('\n').unwrap().1, ECHO);
    project.write("crates/sum/src/bin/slow.rs", ECHO);
    project.write_case("fixtures/sum/slow/1", "0.50000000001", "0.5");
    project
        .xtask(&["test", "slow"])
        .succeeds()
        .says("20000 ms, 128 MB");
}
