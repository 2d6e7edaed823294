//! `cargo xtask test`: for now, says where a program's fixtures and builds are looked for.

use crate::workspace::{Selection, Workspace};
use anyhow::{Result, bail};

#[derive(clap::Args)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
}

pub fn run(workspace: &Workspace, arguments: Arguments) -> Result<()> {
    let fixtures = arguments.selection.program(workspace)?.fixture_folder();
    let target = workspace.target_folder();
    bail!("building into {target} and running {fixtures} is not implemented yet")
}
