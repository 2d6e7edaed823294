//! One thing that can be built and run.

use super::{Features, Workspace};
use anyhow::Result;
use cargo_metadata::camino::Utf8Path;
use cargo_metadata::{CrateType, Package, Target};

/// A binary or an example of a workspace package.
#[derive(Clone, Copy)]
pub struct Program<'a> {
    pub workspace: &'a Workspace,
    pub package: &'a Package,
    pub target: &'a Target,
    /// As the command line gave them.
    flags: &'a Features,
}

impl PartialEq for Program<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.target, other.target)
    }
}

impl<'a> Program<'a> {
    /// The binaries and the runnable examples of `package`.
    pub fn all_of(
        workspace: &'a Workspace,
        package: &'a Package,
        flags: &'a Features,
    ) -> impl Iterator<Item = Self> {
        let runs = |target: &&Target| {
            target.is_bin() || target.is_example() && target.crate_types == [CrateType::Bin]
        };
        package.targets.iter().filter(runs).map(move |target| Self {
            workspace,
            package,
            target,
            flags,
        })
    }

    /// `<package>`, `<package>/<bin>` or `<package>/examples/<example>`: where this program's
    /// files go, below `fixtures/` and `target/bundle/`.
    pub fn name(&self) -> String {
        let (package, target) = (&self.package.name, &self.target.name);
        if self.target.is_example() {
            format!("{package}/examples/{target}")
        } else if self.is_default() {
            package.to_string()
        } else {
            format!("{package}/{target}")
        }
    }

    /// Whether it is the `default-run` binary, the only one, or the one named after the package.
    /// The last rule keeps a solution's cases in place when a second binary joins `src/main.rs`.
    pub fn is_default(&self) -> bool {
        let default = (self.package.default_run.as_deref()).unwrap_or(&self.package.name);
        let mut binaries = self.package.targets.iter().filter(|target| target.is_bin());
        self.target.is_bin() && (self.target.name == default || binaries.nth(1).is_none())
    }

    /// `bin` or `example`, as Cargo spells it in flags and manifests.
    pub fn kind(&self) -> &'static str {
        match self.target.is_example() {
            true => "example",
            false => "bin",
        }
    }

    /// Every program of the same package, this one included.
    pub fn siblings(self) -> impl Iterator<Item = Self> {
        Self::all_of(self.workspace, self.package, self.flags)
    }

    /// The example, or else the binary, called `name` in the same package.
    pub fn sibling(self, name: &str) -> Option<Self> {
        let named = self.siblings().filter(|other| other.target.name == name);
        named.min_by_key(|other| other.target.is_bin())
    }

    /// What selects this target and its features in a Cargo command.
    pub fn cargo_arguments(&self) -> Result<Vec<String>> {
        let mut arguments = vec![format!("--{}", self.kind()), self.target.name.clone()];
        arguments.extend(self.features()?.cargo_arguments());
        Ok(arguments)
    }

    /// Whether the user has said, in flags or in metadata, if the default `feature` is to be on.
    pub fn has_chosen(&self, feature: &str) -> Result<bool> {
        Ok(self.features()?.decide(self.package, feature))
    }

    fn features(&self) -> Result<Features> {
        let shared = &self.workspace.metadata()["problem"];
        self.flags.over(self.own_table(), self.package, shared)
    }

    /// `[package.metadata.problem.bin.<name>]`, or the same for an example. It may be null.
    pub fn own_table(&self) -> &'a serde_json::Value {
        &self.package.metadata["problem"][self.kind()][&self.target.name]
    }

    pub fn package_folder(&self) -> &'a Utf8Path {
        (self.package.manifest_path.parent()).unwrap_or(self.workspace.root())
    }
}
