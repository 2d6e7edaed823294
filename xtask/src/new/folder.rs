//! Where the crate of a new problem goes.

use crate::preferences::Preferences;
use crate::problem::contest::Slot;
use crate::settings::Settings;
use crate::workspace::Workspace;
use anyhow::{Result, ensure};
use cargo_metadata::camino::{Utf8Component, Utf8Path, Utf8PathBuf};

const DEFAULT: &str = "crates/{problem}";
/// Stands for a judge or a contest that is not known.
const UNKNOWN: &str = "other";

/// Follows the `problem-folder` setting.
pub fn folder(
    workspace: &Workspace,
    name: &str,
    settings: &Settings,
    slot: Option<&Slot>,
) -> Result<Utf8PathBuf> {
    let pattern = Preferences::of(workspace)?.problem_folder;
    let pattern = pattern.as_deref().unwrap_or(DEFAULT);
    let judge = (settings.judge()).map_or(UNKNOWN.into(), |judge| judge.short_name());
    let contest = slot.map_or(UNKNOWN, |slot| &slot.contest);
    let fill = |judge: &str, contest: &str, letter: &str, name: &str| {
        (pattern.replace("{judge}", judge))
            .replace("{contest}", contest)
            .replace("{letter}", letter)
            .replace("{problem}", name)
    };
    let trial = fill("a", "a", "a", "a");
    let is_below = |part| matches!(part, Utf8Component::Normal(_) | Utf8Component::CurDir);
    ensure!(
        !trial.contains(['{', '}']) && trial != fill("a", "a", "b", "b"),
        "`problem-folder` is {pattern:?}, but it needs {{problem}} or {{letter}}, \
         and its only other placeholders are {{contest}} and {{judge}}"
    );
    ensure!(
        Utf8Path::new(&trial).components().all(is_below),
        "`problem-folder` is {pattern:?}, but it has to be a path below the workspace's root"
    );
    let with_letter = |letter| workspace.root().join(fill(&judge, contest, letter, name));
    // The name stands in for a letter that is missing or taken.
    let lettered = slot
        .and_then(|slot| slot.letter.as_deref())
        .map(with_letter);
    let folder = lettered.filter(|folder| !folder.exists());
    Ok(folder.unwrap_or_else(|| with_letter(name)))
}
