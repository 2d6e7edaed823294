//! Cargo's view of the workspace: its folders, its packages and the programs they build.

mod features;
mod pins;
mod program;

pub use features::Features;
pub use program::Program;

use crate::terminal::{self, Wait};
use anyhow::{Context, Result, bail};
use cargo_metadata::camino::{Utf8Path, Utf8PathBuf};
use cargo_metadata::{MetadataCommand, Package};
use std::process::Command;

/// The Cargo that started us, or else the one on the `PATH`.
pub fn cargo() -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    // A workspace may force the progress bar on, and it would end up in the text that we read.
    cargo.env("CARGO_TERM_PROGRESS_WHEN", "never");
    cargo
}

/// Runs a command for its standard output. If the command fails, its complaint is the error.
pub fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output();
    let output =
        output.with_context(|| format!("cannot run {}", command.get_program().display()))?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        bail!("{}", complaint.trim().trim_start_matches("error: "));
    }
    Ok(String::from_utf8(output.stdout)?)
}

fn is_in_a_project() -> bool {
    let here = std::env::current_dir().unwrap_or_default();
    (here.ancestors()).any(|folder| folder.join("Cargo.toml").exists())
}

/// The workspace's own packages. Dependencies are not resolved, which keeps discovery fast.
pub struct Workspace {
    root: Utf8PathBuf,
    target_folder: Utf8PathBuf,
    packages: Vec<Package>,
    metadata: serde_json::Value,
}

impl Workspace {
    /// Finds the workspace that holds the current folder.
    pub fn discover() -> Result<Self> {
        // rustup may first install the toolchain that the project pins.
        let _wait = Wait::start("waiting for Cargo to read the workspace");
        let json = match output_of(cargo().args(["metadata", "--no-deps", "--format-version", "1"]))
        {
            Ok(json) => json,
            Err(_) if !is_in_a_project() => bail!(
                "there is no Cargo.toml in this folder or above it; run `{} init` to start a workspace here",
                terminal::invocation()
            ),
            Err(error) => {
                return Self::vacant()
                    .ok_or(error)
                    .context("cannot read the Cargo workspace");
            }
        };
        let metadata = MetadataCommand::parse(json)?;
        Ok(Self {
            root: metadata.workspace_root,
            target_folder: metadata.target_directory,
            packages: metadata.packages,
            metadata: metadata.workspace_metadata,
        })
    }

    /// A workspace whose `members` are patterns that match nothing yet, which Cargo will not load.
    fn vacant() -> Option<Self> {
        let manifest =
            output_of(cargo().args(["locate-project", "--workspace", "--message-format=plain"]))
                .ok()?;
        let manifest = Utf8Path::new(manifest.trim_end());
        let root = manifest.parent()?;
        let text = std::fs::read_to_string(manifest).ok()?;
        let manifest: serde_json::Value = toml_edit::de::from_str(&text).ok()?;
        let is_vacant = |member: &str| {
            let pattern = format!("{}/{member}", glob::Pattern::escape(root.as_str()));
            member.contains('*')
                && glob::glob(&pattern).is_ok_and(|mut found| found.next().is_none())
        };
        let mut members = manifest["workspace"]["members"].as_array()?.iter();
        (manifest["package"].is_null()
            && members.all(|member| member.as_str().is_some_and(is_vacant)))
        .then(|| Self {
            root: root.into(),
            target_folder: root.join("target"),
            packages: Vec::new(),
            metadata: manifest["workspace"]["metadata"].clone(),
        })
    }

    pub fn root(&self) -> &Utf8Path {
        &self.root
    }

    pub fn manifest_path(&self) -> Utf8PathBuf {
        self.root.join("Cargo.toml")
    }

    pub fn target_folder(&self) -> &Utf8Path {
        &self.target_folder
    }

    /// `path` as it is shown to the user: from the root, with forward slashes.
    pub fn shown(&self, path: &Utf8Path) -> String {
        match path.strip_prefix(&self.root) {
            Ok(within) => Vec::from_iter(within).join("/"),
            Err(_) => path.to_string(),
        }
    }

    pub fn programs(&self) -> impl Iterator<Item = Program<'_>> {
        (self.packages.iter())
            .flat_map(|package| Program::all_of(self, package, Features::UNSTATED))
    }

    pub fn fixture_folder(&self, name: &str) -> Utf8PathBuf {
        self.root().join("fixtures").join(name)
    }

    pub fn packages(&self) -> &[Package] {
        &self.packages
    }

    pub fn package(&self, name: &str) -> Option<&Package> {
        self.packages().iter().find(|package| package.name == name)
    }

    /// `[workspace.metadata]`.
    pub fn metadata(&self) -> &serde_json::Value {
        &self.metadata
    }
}
