//! Which contest a problem belongs to, under which letter, and which contest was imported last.
//!
//! A name cannot tell: task C of AtCoder's `abc074` is called `arc083_a`.

use super::layers;
use crate::judges;
use crate::settings::Settings;
use crate::workspace::{Program, Workspace};
use anyhow::{Context, Result};
use cargo_metadata::camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};
use std::fs;

/// A problem's place in a contest, in lower case.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Slot {
    pub contest: String,
    pub letter: Option<String>,
}

impl Slot {
    /// The slot that the address and the title of a problem show, or else its program's `name`.
    pub fn of(name: &str, settings: &Settings) -> Option<Self> {
        let by_name = name.rsplit_once(['_', '-']).filter(|(contest, letter)| {
            is_letter(letter) && contest.contains(|digit: char| digit.is_ascii_digit())
        });
        let contest = settings.url.as_deref().and_then(contest_in_url);
        let letter = settings.title.as_deref().and_then(letter_in_title);
        Some(Self {
            contest: contest.or(by_name.map(|(contest, _)| contest.to_lowercase()))?,
            letter: letter.or(by_name.map(|(_, letter)| letter.to_lowercase())),
        })
    }
}

/// Such as `a`, Codeforces' `B2` or AtCoder's `Ex`.
fn is_letter(word: &str) -> bool {
    let stem = word.trim_end_matches(|digit: char| digit.is_ascii_digit());
    matches!(stem.as_bytes(), [letter] if letter.is_ascii_alphabetic())
        || word.eq_ignore_ascii_case("ex")
}

/// The `C` of `C - Sugar Water` or `C. Sugar Water`.
pub fn letter_in_title(title: &str) -> Option<String> {
    let (first, rest) = title.split_once(' ')?;
    let letter = (first.strip_suffix('.')).or(rest.starts_with("- ").then_some(first))?;
    is_letter(letter).then(|| letter.to_lowercase())
}

fn contest_in_url(url: &str) -> Option<String> {
    let mut parts = url.split(['?', '#']).next()?.split('/');
    parts.find(|part| ["contests", "contest", "gym"].contains(part))?;
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "-_".contains(letter);
    let id = parts.next()?.to_lowercase();
    if id.is_empty() || id == "problem" || !id.chars().all(is_plain) {
        return None;
    }
    // A bare number says nothing, and Codeforces' problems are named `cf1234_a`.
    let judge = judges::of_url(url).filter(|_| id.parse::<u64>().is_ok());
    Some(judge.map(|judge| judge.short_name()).unwrap_or_default() + &id)
}

/// The slots that programs were imported into, the latest last. A task that two contests share has
/// two. This is only a memory of recent work, so it is kept in the target folder.
#[derive(Default, Serialize, Deserialize)]
pub struct Imports(Vec<(String, Slot)>);

impl Imports {
    fn path(workspace: &Workspace) -> Utf8PathBuf {
        workspace.target_folder().join("imports.json")
    }

    pub fn read(workspace: &Workspace) -> Self {
        let text = fs::read(Self::path(workspace)).unwrap_or_default();
        serde_json::from_slice(&text).unwrap_or_default()
    }

    pub fn record(program: Program, slot: Slot) -> Result<()> {
        let (workspace, import) = (program.workspace, (key(program), slot));
        let mut imports = Self::read(workspace);
        imports.0.retain(|other| *other != import);
        imports.0.push(import);
        let path = Self::path(workspace);
        let text = serde_json::to_vec(&imports)?;
        (fs::create_dir_all(workspace.target_folder()).and_then(|()| fs::write(&path, text)))
            .with_context(|| format!("cannot write {path}"))
    }

    /// The slot that `word` stands for, if it is a letter and a contest has been imported.
    pub fn latest(&self, word: &str) -> Option<Slot> {
        let (_, last) = self.0.last().filter(|_| is_letter(word))?;
        Some(Slot {
            contest: last.contest.clone(),
            letter: Some(word.to_lowercase()),
        })
    }

    /// The slots that `program` was imported into.
    pub fn recorded(&self, program: Program) -> impl Iterator<Item = Slot> {
        let key = key(program);
        let own = self.0.iter().filter(move |(other, _)| *other == key);
        own.map(|(_, slot)| slot.clone())
    }

    /// The recorded slots of `program`, and the one that its settings or its name show.
    pub fn all(&self, program: Program) -> impl Iterator<Item = Slot> {
        let settings = layers::settings(program).unwrap_or_default();
        (self.recorded(program)).chain(Slot::of(&program.target.name, &settings))
    }
}

/// Unlike the program's name, this stays the same when its package gains a binary.
fn key(program: Program) -> String {
    let (package, target) = (&program.package.name, &program.target.name);
    format!("{package}/{}/{target}", program.kind())
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    #[rstest]
    #[case(
        "arc083_a",
        "https://atcoder.jp/contests/abc074/tasks/arc083_a",
        "C - Sugar",
        "abc074 c"
    )]
    #[case(
        "cf7_b1",
        "https://codeforces.com/contest/7/problem/B1",
        "B1. Boats",
        "cf7 b1"
    )]
    #[case("cf7_b", "https://codeforces.com/problemset/problem/7/B", "", "cf7 b")]
    #[case("abc400_ex", "", "", "abc400 ex")]
    #[case(
        "kattis_hi",
        "https://open.kattis.com/contests/x/problems/hi",
        "A Hi",
        "x "
    )]
    #[case("a_b", "https://www.acmicpc.net/contest/problem/1/2", "A + B", "")]
    #[case("up", "https://example.org/contests/../a", "", "")]
    fn finds_the_slot(
        #[case] name: &str,
        #[case] url: &str,
        #[case] title: &str,
        #[case] expected: &str,
    ) {
        let settings = Settings {
            url: Some(url.into()),
            title: Some(title.into()),
            ..Settings::default()
        };
        let slot = Slot::of(name, &settings);
        let slot = slot.map(|slot| format!("{} {}", slot.contest, slot.letter.unwrap_or_default()));
        assert_eq!(slot.unwrap_or_default(), expected);
    }
}
