//! What the bundler asks of the file system.

use anyhow::{Context, Result};
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

/// One name for each file, so that paths compare. That of a missing file stays as it is.
pub fn canonical(path: impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref();
    path.canonicalize().unwrap_or_else(|_| path.to_owned())
}

/// Writes beside `path` and renames, so that no reader sees half a file.
pub fn write_whole(path: &Path, contents: &[u8]) -> Result<()> {
    if path.exists() && !path.is_file() {
        return Ok(fs::write(path, contents)?);
    }
    let folder = std::path::absolute(path)?
        .parent()
        .context("it has no folder")?
        .to_owned();
    fs::create_dir_all(&folder)
        .with_context(|| format!("cannot make the folder {}", folder.display()))?;
    let mut draft = tempfile::Builder::new().make_in(folder, |path| fs::File::create_new(path))?;
    draft.write_all(contents)?;
    draft.persist(path)?;
    Ok(())
}
