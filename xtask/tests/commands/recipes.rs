//! Follows each of the manual's recipes, and the example of its settings.

use crate::common::{ECHO, Project};
use rstest::rstest;

const RECIPES: &str = include_str!("../../docs/recipes.md");

/// Each fenced block, with the line before it and without the line that names its language.
fn blocks(page: &str) -> Vec<(&str, &str)> {
    let pieces: Vec<_> = page.split("```").collect();
    let pairs = pieces.chunks_exact(2);
    pairs
        .map(|pair| {
            (
                pair[0].lines().last().unwrap(),
                pair[1].split_once('\n').unwrap().1,
            )
        })
        .collect()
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
fn a_recipe_prints_what_it_shows(#[values(1, 2, 3, 4, 5)] number: usize) {
    let recipes: Vec<_> = RECIPES.split("\n## ").collect();
    assert_eq!(recipes.len(), 6, "every recipe needs its number above");
    let (project, folder) = match recipes[number].contains("`Cargo.toml`:") {
        true => (Project::empty(), "."),
        false => (Project::with_problem("", "fn main() {}"), "crates/sum"),
    };
    for (label, block) in blocks(recipes[number]) {
        if let Some(file) = label.strip_suffix("`:") {
            project.write(&format!("{folder}/{}", &file[1..]), block);
            continue;
        }
        let (command, shown) = block.split_once('\n').unwrap();
        let words: Vec<_> = command.split_once("xtask ").unwrap().1.split(' ').collect();
        let printed = without_figures(&project.xtask_in(folder, &words).text());
        for part in without_figures(shown).split("...\n") {
            assert!(
                printed.contains(part),
                "`{command}` lacks:\n{part}\nin:\n{printed}"
            );
        }
    }
}

#[test]
fn the_example_of_settings_means_what_it_says() {
    let (_, table) = blocks(include_str!("../../docs/settings.md"))[0];
    let project = Project::with_problem(table.split_once('\n').unwrap().1, ECHO);
    project.write("crates/sum/src/bin/slow.rs", ECHO);
    project.write_case("fixtures/sum/slow/1", "0.50000000001", "0.5");
    project
        .xtask(&["test", "slow"])
        .succeeds()
        .says("20000 ms, 128 MB");
}
