//! Cargo's view of the workspace: its folders, its packages and the programs they build.

mod features;
pub mod names;
mod program;
mod selection;
mod sources;

pub use features::Features;
pub use names::nearest_first;
pub use program::Program;
pub use selection::Selection;

use anyhow::{Context, Result, bail};
use cargo_metadata::camino::{Utf8Path, Utf8PathBuf};
use cargo_metadata::{Metadata, MetadataCommand, Package};
use std::process::Command;

/// The Cargo that started us, or else the one on the `PATH`.
pub fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// Runs a Cargo command for its standard output. If it fails, its complaint is the error.
pub fn output_of(cargo: &mut Command) -> Result<String> {
    let output = cargo.output().context("cannot run Cargo")?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        bail!("{}", complaint.trim().trim_start_matches("error: "));
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// The workspace's own packages. Dependencies are not resolved, which keeps discovery fast.
pub struct Workspace {
    metadata: Metadata,
}

impl Workspace {
    /// Finds the workspace that holds the current folder.
    pub fn discover() -> Result<Self> {
        let json = output_of(cargo().args(["metadata", "--no-deps", "--format-version", "1"]));
        let metadata = MetadataCommand::parse(json.context("cannot read the Cargo workspace")?)?;
        Ok(Self { metadata })
    }

    pub fn root(&self) -> &Utf8Path {
        &self.metadata.workspace_root
    }

    pub fn target_folder(&self) -> &Utf8Path {
        &self.metadata.target_directory
    }

    pub fn crate_folder(&self, name: &str) -> Utf8PathBuf {
        self.root().join("crates").join(name)
    }

    pub fn fixture_folder(&self, name: &str) -> Utf8PathBuf {
        self.root().join("fixtures").join(name)
    }

    pub fn packages(&self) -> &[Package] {
        &self.metadata.packages
    }

    pub fn package(&self, name: &str) -> Option<&Package> {
        self.packages().iter().find(|package| package.name == name)
    }

    /// `[workspace.metadata]`.
    pub fn metadata(&self) -> &serde_json::Value {
        &self.metadata.workspace_metadata
    }
}
