//! Which packages and targets a path stands for.

use crate::workspace::Workspace;
use cargo_metadata::{Package, Target};
use std::fs;
use std::path::{Path, PathBuf};

/// The innermost package whose folder holds `path`, which is canonical.
pub fn package_around<'a>(workspace: &'a Workspace, path: &Path) -> Option<&'a Package> {
    let around = (workspace.packages().iter())
        .filter_map(|package| Some((folder_of(package)?, package)))
        .filter(|(folder, _)| path.starts_with(folder));
    let innermost = around.max_by_key(|(folder, _)| folder.components().count());
    innermost.map(|(_, package)| package)
}

pub fn folder_of(package: &Package) -> Option<PathBuf> {
    package.manifest_path.parent()?.canonicalize().ok()
}

/// Whether the root file of `target` is `path`, which is canonical, or lies below it.
pub fn starts_within(target: &Target, path: &Path) -> bool {
    (target.src_path.canonicalize()).is_ok_and(|root| root.starts_with(path))
}

/// Whether the file at `path`, which is canonical, looks like a module of `target`: the root file
/// names the file, or the folder that leads to it. Only a build could say for sure.
pub fn has_module(target: &Target, path: &Path) -> bool {
    let names_it = || {
        let root = target.src_path.canonicalize().ok()?;
        let shared = root.ancestors().find(|folder| path.starts_with(folder))?;
        let first = Path::new(path.strip_prefix(shared).ok()?.iter().next()?);
        let (module, file) = (first.file_stem()?.to_str()?, path.file_name()?.to_str()?);
        let text = fs::read_to_string(&root).ok()?;
        let words: Vec<_> = (text
            .split(|character: char| character.is_whitespace() || ";{".contains(character)))
        .filter(|word| !word.is_empty())
        .collect();
        let declares =
            root.parent() == Some(shared) && words.windows(2).any(|pair| pair == ["mod", module]);
        Some(
            declares
                || ['"', '/']
                    .iter()
                    .any(|before| text.contains(&format!("{before}{file}\""))),
        )
    };
    names_it() == Some(true)
}
