//! Where rustc says that something is.

use serde::{Deserialize, Serialize};
use std::path::{Path, PathBuf};

/// A byte of a file, whose path is canonical.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Place {
    pub file: PathBuf,
    pub offset: u32,
}

impl Place {
    pub fn new(file: impl AsRef<Path>, offset: u32) -> Self {
        let file = super::files::canonical(file);
        Self { file, offset }
    }
}
