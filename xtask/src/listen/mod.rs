//! `cargo xtask listen`: makes a program for each problem that Competitive Companion posts.

mod import;
mod naming;
mod server;
mod task;

use crate::preferences::Preferences;
use crate::runner::interrupt;
use crate::settings::Settings;
use crate::verdict::excerpt::printable;
use crate::workspace::Workspace;
use crate::{new, terminal};
use anstream::println;
use anyhow::Result;
use std::time::Duration;
use task::Task;

#[derive(clap::Args)]
pub struct Arguments {
    /// The port to listen on; any but the default has to be added in the extension's settings
    #[arg(long, value_name = "N", default_value_t = 10043)]
    port: u16,
}

pub fn run(workspace: &Workspace, Arguments { port }: Arguments) -> Result<()> {
    // A mistake in the settings is better found before the contest starts.
    Preferences::of(workspace)?.after_import()?;
    new::folder(workspace, "any", &Settings::default(), None)?;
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
        if let Err(error) = import::import(&task) {
            let title = printable(task.name.as_bytes());
            terminal::complain(&error.context(format!("cannot import {title}")));
        }
    }
}
