//! Finds the files that code names, by rustc's rules.

use crate::bundle::syntax::Module;
use std::path::{Path, PathBuf};

/// Where the paths in some code start from.
#[derive(Clone)]
pub struct Folders {
    /// For the `include` macros.
    file_folder: PathBuf,
    /// For `#[path]`.
    attribute_folder: PathBuf,
    /// For `mod name;`.
    module_folder: PathBuf,
}

impl Folders {
    /// Inside a file that owns its folder, as `mod.rs` does.
    pub fn owning(file: &Path) -> Self {
        let folder = file.parent().unwrap_or(file).to_owned();
        Self {
            file_folder: folder.clone(),
            attribute_folder: folder.clone(),
            module_folder: folder,
        }
    }

    /// Inside the braces of `module`.
    pub fn within(self, module: &Module) -> Self {
        let folder = match module.path() {
            Some(path) => self.attribute_folder.join(path),
            None => self.module_folder.join(module.name().name()),
        };
        Self {
            attribute_folder: folder.clone(),
            module_folder: folder,
            ..self
        }
    }

    /// The file of `mod name;`, and the folders inside it.
    pub fn module_file(&self, module: &Module) -> Option<(PathBuf, Self)> {
        let name = module.name().name();
        let folder = self.module_folder.join(name);
        let flat = self.module_folder.join(format!("{name}.rs"));
        let (file, module_folder) = match module.path() {
            Some(path) => (self.attribute_folder.join(path), None),
            None if flat.is_file() => (flat, Some(folder)),
            None => (folder.join("mod.rs"), None),
        };
        let mut inside = Self::owning(&file);
        inside.module_folder = module_folder.unwrap_or(inside.module_folder);
        file.is_file().then_some((file, inside))
    }

    pub fn included_file(&self, path: &str) -> Option<PathBuf> {
        Some(self.file_folder.join(path)).filter(|file| file.is_file())
    }
}
