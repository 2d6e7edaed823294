//! What the bundler asks of the file system.

use anyhow::{Context, Result};
use rustc_hash::FxBuildHasher;
use serde::de::DeserializeOwned;
use std::fs::{self, File};
use std::hash::{BuildHasher, Hash};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// One name for each file, so that paths compare. The path of a missing file stays as it is.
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
    let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    draft.write_all(contents)?;
    draft.persist(path)?;
    Ok(())
}

/// The text that `make` gives, which is kept at `path` so that it is made only once.
pub fn remembered(path: &Path, make: impl FnOnce() -> Result<String>) -> Result<String> {
    fs::read_to_string(path).or_else(|_| {
        let text = make()?;
        write_whole(path, text.as_bytes())?;
        Ok(text)
    })
}

/// `None` if the file is missing, or is not what this release writes.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

/// The key of something in a cache.
pub fn fingerprint(value: impl Hash) -> u64 {
    FxBuildHasher.hash_one(value)
}

/// The folder in `parent` for what depends on `key`.
pub fn keyed(parent: &Path, key: impl Hash) -> PathBuf {
    parent.join(format!("{:016x}", fingerprint(key)))
}

/// Opens the file whose lock guards `folder`.
pub fn lock_file(folder: &Path) -> Result<File> {
    let file = fs::create_dir_all(folder).and_then(|()| File::create(folder.join("lock")));
    file.with_context(|| format!("cannot write to {}", folder.display()))
}

/// Clears away the temporary folders that interrupted runs left in `scratch`, unless another run
/// is at work there. The lock that is returned keeps other runs from clearing away ours.
pub fn enter_scratch(scratch: &Path) -> Result<File> {
    let sweep = lock_file(scratch)?;
    if sweep.try_lock().is_ok() {
        for entry in fs::read_dir(scratch)?.flatten() {
            if entry.file_name().to_string_lossy().starts_with(".tmp") {
                _ = fs::remove_dir_all(entry.path());
            }
        }
    }
    // Closing the file frees its lock. Wine refuses `unlock`.
    drop(sweep);
    let lock = lock_file(scratch)?;
    lock.lock_shared()?;
    Ok(lock)
}

/// Whether `file` has changed since `start`. Moving another file into its place keeps an older
/// time of modification, which only Unix lets us see through.
pub fn was_saved(file: &Path, start: SystemTime) -> bool {
    let Ok(metadata) = fs::metadata(file) else {
        return true;
    };
    #[cfg(unix)]
    let changed = {
        use std::os::unix::fs::MetadataExt;
        let since = std::time::Duration::new(metadata.ctime() as u64, metadata.ctime_nsec() as u32);
        Some(SystemTime::UNIX_EPOCH + since)
    };
    #[cfg(not(unix))]
    let changed = metadata.modified().ok();
    changed.is_none_or(|changed| changed >= start)
}
