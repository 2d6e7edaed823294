//! `cargo xtask listen`: makes a crate for each problem that Competitive Companion posts.

mod naming;
mod server;

use crate::problem::Problem;
use crate::runner::interrupt;
use crate::verdict::report::printable;
use crate::workspace::Workspace;
use crate::{fixtures, new};
use anstream::{eprintln, println};
use anyhow::Result;
use serde::Deserialize;
use std::num::NonZeroU32;
use std::time::Duration;

#[derive(clap::Args)]
pub struct Arguments {
    /// The extension posts to this one unasked; add any other in its settings
    #[arg(long, value_name = "N", default_value_t = 10043)]
    port: u16,
}

/// The part of the extension's message that we use.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Task {
    name: String,
    #[serde(default)]
    url: String,
    time_limit: Option<f64>,
    memory_limit: Option<f64>,
    tests: Vec<Sample>,
    #[serde(default)]
    interactive: bool,
    input: Option<Stream>,
    output: Option<Stream>,
}

#[derive(Deserialize)]
struct Sample {
    input: String,
    output: String,
}

#[derive(Deserialize)]
struct Stream {
    r#type: String,
}

pub fn run(workspace: &Workspace, Arguments { port }: Arguments) -> Result<()> {
    new::root_manifest(workspace)?;
    interrupt::check()?;
    let (port, tasks) = server::start::<Task>(port)?;
    println!(
        "listening on port {port}; press Competitive Companion's button on a problem or contest"
    );
    loop {
        interrupt::check()?;
        let Ok(task) = tasks.recv_timeout(Duration::from_millis(100)) else {
            continue;
        };
        if let Err(error) = import(&task) {
            eprintln!(
                "error: cannot import {}: {error:#}",
                printable(task.name.as_bytes())
            );
        }
    }
}

fn import(task: &Task) -> Result<()> {
    // Looked at afresh, since the last import or the user may have changed it.
    let workspace = Workspace::discover()?;
    let limit = |limit: Option<f64>| NonZeroU32::new(limit? as u32);
    let problem = Problem {
        title: Some(task.name.clone()),
        url: Some(task.url.clone()).filter(|url| !url.is_empty()),
        time_limit_ms: limit(task.time_limit),
        memory_limit_mb: limit(task.memory_limit),
        ..Problem::default()
    };
    let name = naming::choose(&workspace, &problem)?;
    let action = if workspace.package(&name).is_some() {
        "kept"
    } else {
        new::create(&workspace, &name, &problem)?;
        "created"
    };

    let folder = workspace.fixture_folder(&name);
    let before = fixtures::list(&folder)?;
    for (number, Sample { input, output }) in (1..).zip(&task.tests) {
        let case = format!("sample_{number}");
        // In a package that was there, a sample may have been corrected since.
        if action == "created" || before.iter().all(|fixture| fixture.name() != case) {
            fixtures::save(&folder, &case, input.as_bytes(), Some(output.as_bytes()))?;
        }
    }
    let added = fixtures::list(&folder)?.len().saturating_sub(before.len());
    let samples = if added == 1 { "sample" } else { "samples" };
    let title = printable(task.name.as_bytes());
    println!("{action} crates/{name}/src/main.rs, added {added} {samples}: {title}");

    if task.interactive {
        println!("    it is interactive: to test it, set `interactor` in its Cargo.toml");
    }
    let mut streams = [&task.input, &task.output].into_iter().flatten();
    if streams.any(|stream| !stream.r#type.starts_with("std")) {
        println!("    its judge uses named files, but `test` uses standard input and output");
    }
    Ok(())
}
