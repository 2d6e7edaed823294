//! Where the bundle goes. A file there is either this run's good bundle, or absent.

use super::files::write_whole;
use super::print::SIGNATURE;
use crate::workspace::Program;
use anyhow::{Context, Result, ensure};
use std::fs;
use std::io::{ErrorKind, Write, stdout};
use std::path::{Path, PathBuf};

/// Where the last bundle to be replaced is kept, in the scratch folder.
const PREVIOUS: &str = "previous.txt";

pub enum Output {
    Standard,
    File(PathBuf),
}

impl Output {
    /// Clears the way: an earlier bundle goes at once, so that no failure can leave it behind.
    pub fn prepare(asked: Option<&Path>, program: Program, scratch: &Path) -> Result<Self> {
        let folder = program.workspace.target_folder().join("bundle");
        let mut path = match asked {
            Some(path) if path == "-" => return Ok(Self::Standard),
            Some(path) => path.to_owned(),
            None => folder.join(format!("{}.rs", program.name())).into(),
        };
        let shown = path.display();
        ensure!(
            !path.is_dir(),
            "cannot write the bundle to {shown}: it is a folder"
        );
        if path.is_file() {
            let real = path.canonicalize()?;
            let targets = program
                .workspace
                .packages()
                .iter()
                .flat_map(|package| &package.targets);
            let is_source = targets
                .filter_map(|target| target.src_path.canonicalize().ok())
                .any(|source| source == real);
            let contents = fs::read(&real).with_context(|| format!("cannot read {shown}"))?;
            let is_bundle = asked.is_none()
                || contents.is_empty()
                || contents.starts_with(SIGNATURE.as_bytes());
            ensure!(
                !is_source,
                "will not overwrite {shown}: it is one of the workspace's sources; choose another --output"
            );
            ensure!(
                is_bundle,
                "will not overwrite {shown}: it is not a bundle, and may be a source or a case; remove it, or choose another --output"
            );
            // The earlier bundle may have been edited by hand.
            write_whole(&scratch.join(PREVIOUS), &contents)?;
            match fs::remove_file(&real) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                removed => removed.with_context(|| format!("cannot replace {shown}"))?,
            }
            if path.is_symlink() {
                path = real;
            }
        }
        Ok(Self::File(path))
    }

    pub fn write(&self, text: &str) -> Result<()> {
        match self {
            Self::Standard => stdout().write_all(text.as_bytes()).map_err(Into::into),
            Self::File(path) => write_whole(path, text.as_bytes()),
        }
        .with_context(|| format!("cannot write the bundle to {self}"))
    }
}

impl std::fmt::Display for Output {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        let here = std::env::current_dir().unwrap_or_default();
        match self {
            Self::Standard => formatter.write_str("standard output"),
            Self::File(path) => path
                .strip_prefix(here)
                .unwrap_or(path)
                .display()
                .fmt(formatter),
        }
    }
}
