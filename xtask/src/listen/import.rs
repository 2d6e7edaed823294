//! Stores one posted problem, and overwrites nothing.

use super::naming::{self, Home};
use super::task::{Sample, Task};
use crate::problem::cases;
use crate::settings::Settings;
use crate::verdict::excerpt::printable;
use crate::workspace::{Program, Workspace};
use crate::{fixtures, new};
use anyhow::{Context, Result};

/// Returns what to tell the user.
pub fn import(task: &Task) -> Result<String> {
    // Looked at afresh, since the last import or the user may have changed it.
    let before = Workspace::discover()?;
    let problem = task.problem();
    let after;
    let (action, program, mut remarks) = match naming::choose(&before, &problem, &task.tests)? {
        Home::Existing(program) => ("kept", program, differences(&problem, program)?),
        Home::Vacant(name) => {
            after = new::create(&before, &name, &problem)?;
            (
                "created",
                new::find(&after, &name).context("Cargo does not list it")?,
                Vec::new(),
            )
        }
    };
    let added = add_samples(program, &task.tests, &mut remarks)?;
    if task.interactive && crate::problem::settings(program)?.interactor.is_none() {
        remarks.push(format!(
            "it is interactive: to test it, start with `cargo xtask add interactor {}`",
            program.name()
        ));
    }
    if let Some(files) = task.files_in_words().filter(|_| action == "created") {
        remarks.push(files);
    }

    let source = program.workspace.shown(&program.target.src_path);
    let samples = if added == 1 { "sample" } else { "samples" };
    let heading = format!("{action} {source}, added {added} {samples}: {}", task.name);
    let lines = [heading].into_iter().chain(remarks);
    Ok(Vec::from_iter(lines.map(|line| printable(line.as_bytes()))).join("\n    "))
}

/// The stored settings stay, as the user may have changed them on purpose.
fn differences(posted: &Settings, program: Program) -> Result<Vec<String>> {
    let (posted, stored) = (
        posted.to_table()?,
        crate::problem::settings(program)?.to_table()?,
    );
    let manifest = program.workspace.shown(&program.package.manifest_path);
    let settings = posted
        .iter()
        .filter(|(key, _)| !["title", "url"].contains(key));
    let difference = |(key, value): (&str, &toml_edit::Item)| {
        let (value, kept) = (
            value.to_string(),
            stored.get(key).map_or("none".into(), ToString::to_string),
        );
        (value != kept)
            .then(|| format!("the page has `{key} = {value}`, but {manifest} has {kept}"))
    };
    Ok(settings.filter_map(difference).collect())
}

fn add_samples(program: Program, samples: &[Sample], remarks: &mut Vec<String>) -> Result<usize> {
    let (mut stored, folder) = (cases::of(program)?, cases::home(program));
    let (old, mut added) = (stored.len(), 0);
    for (number, Sample { input, output }) in (1..).zip(samples) {
        let name = format!("sample_{number}");
        let alike: Vec<_> = (0..stored.len())
            .filter(|&index| stored[index].has_input(input))
            .collect();
        if alike
            .iter()
            .any(|&index| stored[index].has_answer(Some(output)))
        {
            continue;
        }
        // Two cases that disagree cannot both pass, and only the user knows which one is right.
        if let Some(&index) = alike
            .iter()
            .find(|&&index| index < old && !stored[index].answers.is_empty())
        {
            let answer: String = output.trim_end().chars().take(200).collect();
            let path = program.workspace.shown(stored[index].answers[0].path());
            remarks.push(format!(
                "{path} is kept, but differs from the page's answer to sample {number}: {answer}"
            ));
            continue;
        }
        let saved = fixtures::save(&folder, &name, input.as_bytes(), Some(output.as_bytes()))?;
        if saved.name != name {
            remarks.push(format!(
                "sample {number} differs from {name}, which is kept; the page's is now {}",
                saved.name
            ));
        }
        stored.push(saved);
        added += 1;
    }
    Ok(added)
}
