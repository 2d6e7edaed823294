//! What a crate's `Cargo.toml` says about its package.

use std::collections::BTreeMap;
use std::path::PathBuf;

/// A key that is not given is empty.
pub struct Manifest {
    pub name: String,
    pub version: String,
    /// The authors, separated by colons.
    pub authors: String,
    pub license: String,
    pub license_file: String,
    pub repository: String,
    pub folder: PathBuf,
}

impl Manifest {
    /// From the variables that Cargo sets for rustc, in which inherited keys are filled in.
    pub(super) fn new(variables: &BTreeMap<String, String>) -> Self {
        let value = |name: &str| variables.get(name).cloned().unwrap_or_default();
        Self {
            name: value("CARGO_PKG_NAME"),
            version: value("CARGO_PKG_VERSION"),
            authors: value("CARGO_PKG_AUTHORS"),
            license: value("CARGO_PKG_LICENSE"),
            license_file: value("CARGO_PKG_LICENSE_FILE"),
            repository: value("CARGO_PKG_REPOSITORY"),
            folder: value("CARGO_MANIFEST_DIR").into(),
        }
    }

    /// Whether some dependencies are only for some systems. Cargo writes each table of a published
    /// manifest with its whole name.
    pub fn has_target_tables(&self) -> bool {
        let text = std::fs::read_to_string(self.folder.join("Cargo.toml"));
        text.is_ok_and(|text| text.contains("\n[target."))
    }
}
