//! Runs bare rustc on a bundle.

use crate::bundle::syntax::Edition;
use crate::runner::STACK_FLAGS;
use anyhow::{Context, Result, bail};
use cargo_metadata::diagnostic::Diagnostic;
use std::env::consts::EXE_EXTENSION;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

pub const FILE_NAME: &str = "Main.rs";

#[derive(Clone)]
pub struct Compiler {
    pub rustc: PathBuf,
    pub edition: Edition,
    /// The judge's `--cfg` options and crates.
    pub flags: Vec<String>,
    /// Whether it is another compiler than Cargo used, or has the judge's crates.
    pub is_judges: bool,
    pub scratch: PathBuf,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Depth {
    TypeCheck,
    Executable,
}

pub struct Compiled {
    pub is_success: bool,
    pub(super) diagnostics: Vec<Diagnostic>,
    pub(super) other_output: String,
    folder: TempDir,
}

impl Compiled {
    pub fn executable(&self) -> PathBuf {
        self.folder
            .path()
            .join(FILE_NAME)
            .with_extension(EXE_EXTENSION)
    }
}

impl Compiler {
    pub fn compile(&self, text: &str, depth: Depth) -> Result<Compiled> {
        let folder = TempDir::new_in(&self.scratch)
            .with_context(|| format!("cannot write to {}", self.scratch.display()))?;
        let file = folder.path().join(FILE_NAME);
        fs::write(&file, text)?;
        let mut rustc = Command::new(&self.rustc);
        rustc
            .arg(&file)
            .arg("--out-dir")
            .arg(folder.path())
            .args(&self.flags);
        rustc.args([
            "-O",
            "--error-format=json",
            &format!("--edition={}", self.edition),
        ]);
        match depth {
            Depth::TypeCheck => rustc.arg("--emit=dep-info,metadata"),
            Depth::Executable => rustc.arg("--emit=dep-info,link").args(STACK_FLAGS),
        };
        let output = rustc
            .output()
            .with_context(|| format!("cannot run {}", self.rustc.display()))?;

        let (mut diagnostics, mut other_output) = (Vec::new(), String::new());
        for line in String::from_utf8_lossy(&output.stderr).lines() {
            match serde_json::from_str(line) {
                Ok(diagnostic) => diagnostics.push(diagnostic),
                Err(_) => other_output.extend(["\n", line]),
            }
        }
        if output.status.success() {
            ensure_self_contained(&file)?;
        }
        Ok(Compiled {
            is_success: output.status.success(),
            diagnostics,
            other_output,
            folder,
        })
    }
}

/// The judge has neither this machine's files nor its variables.
fn ensure_self_contained(file: &Path) -> Result<()> {
    let inputs = fs::read_to_string(file.with_extension("d"))?;
    if let Some(variable) = inputs
        .lines()
        .filter_map(|line| line.strip_prefix("# env-dep:")?.split('=').next())
        .find(|name| name.starts_with("CARGO_"))
    {
        bail!("the bundle would still read the variable `{variable}`, whose name a macro builds");
    }
    let mut files = inputs.lines().filter_map(|line| line.strip_suffix(':'));
    if let Some(other) = files.find(|file| !file.ends_with(FILE_NAME)) {
        bail!("the bundle would still read {other}, which a macro of another crate includes");
    }
    Ok(())
}
