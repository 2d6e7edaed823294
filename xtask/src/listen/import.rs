//! Stores one posted problem, and overwrites nothing.

use super::naming::{self, Home};
use super::task::{Sample, Task};
use crate::preferences::Preferences;
use crate::problem::contest::Imports;
use crate::problem::{self, cases};
use crate::settings::Settings;
use crate::verdict::excerpt::printable;
use crate::workspace::{Program, Workspace};
use crate::{fixtures, new, terminal};
use anyhow::Result;
use std::process::Stdio;
use std::thread;

pub fn import(task: &Task) -> Result<()> {
    // Looked at afresh, since the last import or the user may have changed it.
    let before = Workspace::discover()?;
    let settings = task.settings();
    let after;
    let (action, program, mut remarks) = match naming::choose(&before, task)? {
        Home::Existing(program) => ("kept", program, differences(&settings, program)?),
        Home::Vacant(name) => {
            after = new::create(
                &before,
                &name,
                &settings,
                naming::slot(&name, task).as_ref(),
            )?;
            ("created", new::created(&after, &name)?, Vec::new())
        }
    };
    if let Some(slot) = naming::slot(&program.target.name, task) {
        Imports::record(program, slot)?;
    }
    let added = add_samples(program, &task.tests, &mut remarks)?;
    if task.interactive && problem::settings(program)?.interactor.is_none() {
        remarks.push(format!(
            "the problem is interactive; to test it, first run `{} add interactor {}`",
            terminal::invocation(),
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
    let lines = Vec::from_iter(lines.map(|line| printable(line.as_bytes())));
    anstream::println!("{}", lines.join("\n    "));
    if let Err(error) = start_hook(program, &settings) {
        terminal::complain(&error);
    }
    Ok(())
}

/// An editor may stay open, and the rest of the contest does not wait for it.
fn start_hook(program: Program, settings: &Settings) -> Result<()> {
    let (workspace, source) = (program.workspace, program.target.src_path.as_std_path());
    if let Some(hook) = Preferences::of(workspace)?.after_import()? {
        let mut call = hook.call(workspace, settings, source)?;
        call.command.stdin(Stdio::null());
        thread::spawn(|| call.run().inspect_err(terminal::complain));
    }
    Ok(())
}

/// The stored settings stay, as the user may have changed them on purpose.
fn differences(posted: &Settings, program: Program) -> Result<Vec<String>> {
    let (posted, stored) = (posted.to_table()?, problem::settings(program)?.to_table()?);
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
