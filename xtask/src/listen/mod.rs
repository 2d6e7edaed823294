//! `cargo xtask listen`: makes a program for each problem that Competitive Companion posts.

mod import;
mod naming;
mod server;
mod task;

use crate::runner::interrupt;
use crate::terminal;
use crate::verdict::excerpt::printable;
use anstream::println;
use anyhow::Result;
use std::time::Duration;
use task::Task;

#[derive(clap::Args)]
pub struct Arguments {
    /// The extension posts to this one unasked; add any other in its settings
    #[arg(long, value_name = "N", default_value_t = 10043)]
    port: u16,
}

pub fn run(Arguments { port }: Arguments) -> Result<()> {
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
        match import::import(&task) {
            Ok(report) => println!("{report}"),
            Err(error) => {
                terminal::complain(
                    &error.context(format!("cannot import {}", printable(task.name.as_bytes()))),
                );
            }
        }
    }
}
