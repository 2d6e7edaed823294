//! Cargo's view of the workspace: its folders, its packages and the programs they build.

use anyhow::{Context, Result, anyhow, bail};
use cargo_metadata::camino::{Utf8Path, Utf8PathBuf};
use cargo_metadata::{CrateType, Metadata, MetadataCommand, Package, Target};
use std::process::Command;

/// The Cargo that started us, or else the one on the `PATH`.
pub fn cargo() -> Command {
    Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()))
}

/// Runs a Cargo command for its standard output. If it fails, its complaint is the error.
pub fn output_of(cargo: &mut Command) -> Result<String> {
    let output = cargo.output().context("cannot run Cargo")?;
    if !output.status.success() {
        let complaint = String::from_utf8_lossy(&output.stderr);
        bail!("{}", complaint.trim().trim_start_matches("error: "));
    }
    Ok(String::from_utf8(output.stdout)?)
}

/// The workspace's own packages. Dependencies are not resolved, which keeps discovery fast.
pub struct Workspace {
    metadata: Metadata,
}

impl Workspace {
    /// Finds the workspace that holds the current folder.
    pub fn discover() -> Result<Self> {
        let json = output_of(cargo().args(["metadata", "--no-deps", "--format-version", "1"]));
        let metadata = MetadataCommand::parse(json.context("cannot read the Cargo workspace")?)?;
        Ok(Self { metadata })
    }

    pub fn root(&self) -> &Utf8Path {
        &self.metadata.workspace_root
    }

    pub fn target_folder(&self) -> &Utf8Path {
        &self.metadata.target_directory
    }

    pub fn crate_folder(&self, name: &str) -> Utf8PathBuf {
        self.root().join("crates").join(name)
    }

    pub fn fixture_folder(&self, name: &str) -> Utf8PathBuf {
        self.root().join("fixtures").join(name)
    }

    pub fn packages(&self) -> &[Package] {
        &self.metadata.packages
    }

    /// The innermost package whose folder holds `path`.
    fn package_around(&self, path: &str) -> Option<&Package> {
        let path = std::fs::canonicalize(path).ok()?;
        let folder = |package: &Package| package.manifest_path.parent()?.canonicalize().ok();
        path.ancestors().find_map(|around| {
            self.packages()
                .iter()
                .find(|package| folder(package).is_some_and(|folder| folder == around))
        })
    }

    pub fn package(&self, name: &str) -> Result<&Package> {
        let packages = self.packages().iter();
        packages
            .clone()
            .find(|package| package.name == name)
            .ok_or_else(|| {
                let known = nearest_first(name, packages.map(|package| package.name.as_str()));
                anyhow!("there is no package `{name}`; the packages, nearest first: {known}")
            })
    }
}

/// The command-line arguments that name one program.
#[derive(clap::Args)]
pub struct Selection {
    /// The package that holds the program: its name, or a path within it such as `.`
    pub package: String,
    /// A binary other than the package's default one
    #[arg(long, value_name = "NAME")]
    pub bin: Option<String>,
    /// One of the package's examples
    #[arg(long, value_name = "NAME", conflicts_with = "bin")]
    pub example: Option<String>,
}

impl Selection {
    pub fn program<'a>(&self, workspace: &'a Workspace) -> Result<Program<'a>> {
        let package = workspace
            .package(&self.package)
            .or_else(|unknown| workspace.package_around(&self.package).ok_or(unknown))?;
        let target = match (&self.bin, &self.example) {
            (Some(name), _) => find(package, "binary", binaries(package), name)?,
            (_, Some(name)) => find(package, "example", examples(package), name)?,
            _ => default_binary(package)?,
        };
        Ok(Program {
            workspace,
            package,
            target,
        })
    }
}

/// A binary or an example of a workspace package.
#[derive(Clone, Copy)]
pub struct Program<'a> {
    pub workspace: &'a Workspace,
    pub package: &'a Package,
    pub target: &'a Target,
}

impl Program<'_> {
    /// `<package>`, `<package>/<bin>` or `<package>/examples/<example>`: where this program's
    /// files go, below `fixtures/` and `target/bundle/`.
    pub fn name(&self) -> String {
        let (package, target) = (&self.package.name, &self.target.name);
        if self.target.is_example() {
            format!("{package}/examples/{target}")
        } else if default_binary(self.package).is_ok_and(|default| default == self.target) {
            package.to_string()
        } else {
            format!("{package}/{target}")
        }
    }

    /// The example or binary called `name` in the same package.
    pub fn sibling(self, name: &str) -> Option<Self> {
        let mut targets = examples(self.package)
            .into_iter()
            .chain(binaries(self.package));
        let target = targets.find(|target| target.name == name)?;
        Some(Self { target, ..self })
    }

    /// What selects this target in a Cargo command.
    pub fn cargo_arguments(&self) -> [&str; 2] {
        [
            if self.target.is_example() {
                "--example"
            } else {
                "--bin"
            },
            &self.target.name,
        ]
    }

    pub fn fixture_folder(&self) -> Utf8PathBuf {
        self.workspace.fixture_folder(&self.name())
    }
}

fn binaries(package: &Package) -> Vec<&Target> {
    package
        .targets
        .iter()
        .filter(|target| target.is_bin())
        .collect()
}

fn examples(package: &Package) -> Vec<&Target> {
    let runs = |target: &&Target| target.is_example() && target.crate_types == [CrateType::Bin];
    package.targets.iter().filter(runs).collect()
}

/// The `default-run` binary, the only one, or the one named after the package. The last rule
/// keeps a solution's fixtures in place when a second binary joins `src/main.rs`.
fn default_binary(package: &Package) -> Result<&Target> {
    let name = &package.name;
    let binaries = binaries(package);
    let default = package.default_run.as_deref().unwrap_or(name);
    let named = binaries.iter().find(|target| target.name == default);
    match (named, binaries.as_slice()) {
        (Some(target), _) | (None, [target]) => Ok(target),
        (None, []) => match names(name, &examples(package)).as_str() {
            "" => bail!("package `{name}` has no binary"),
            known => bail!("package `{name}` has no binary; choose with --example: {known}"),
        },
        (None, several) => {
            let known = names(name, several);
            bail!("package `{name}` has several binaries; choose with --bin: {known}")
        }
    }
}

fn find<'a>(
    package: &Package,
    kind: &str,
    targets: Vec<&'a Target>,
    name: &str,
) -> Result<&'a Target> {
    let package = &package.name;
    match targets.iter().find(|target| target.name == name) {
        Some(target) => Ok(target),
        None if targets.is_empty() => bail!("package `{package}` has no {kind} `{name}`"),
        None => {
            let known = names(name, &targets);
            bail!("package `{package}` has no {kind} `{name}`; it has: {known}")
        }
    }
}

fn names(wanted: &str, targets: &[&Target]) -> String {
    nearest_first(wanted, targets.iter().map(|target| target.name.as_str()))
}

/// Lists `names` for an error message, starting with the likeliest meaning of `wanted`.
pub fn nearest_first<'a>(wanted: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let mut names: Vec<_> = names.into_iter().collect();
    names.sort_by_cached_key(|&name| (strsim::damerau_levenshtein(wanted, name), name));
    names.join(", ")
}
