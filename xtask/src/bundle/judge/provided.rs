//! The crates that a judge has installed, which a bundle may leave out.
//!
//! The crates are the optional dependencies of a package in the scratch folder, so that Cargo says which
//! features the judge's copies have, and builds the ones that a program names.

use super::toolchain;
use crate::bundle::files::{keyed, remembered, write_whole};
use crate::bundle::ids::{CrateId, Id, SOLVER};
use crate::bundle::record::{self, Graph, Provenance, Toolchain, Unit};
use crate::judges::{Judge, ProvidedCrate};
use crate::workspace::{cargo, output_of};
use anyhow::{Context, Result};
use cargo_metadata::Artifact;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::Command;

pub struct Provided<'a> {
    graph: &'a Graph,
    /// The crates to leave out, each with the features of the judge's copy.
    features: BTreeMap<CrateId, Vec<String>>,
    /// The package that depends on them.
    folder: PathBuf,
}

/// The judge's version of `unit`'s crate, which may be another.
pub fn counterpart<'a>(judge: &'a Judge, unit: &Unit) -> Option<&'a ProvidedCrate> {
    let provided = judge.provided_crate(&unit.manifest.name);
    provided.filter(|_| unit.provenance == Provenance::CratesIo)
}

impl<'a> Provided<'a> {
    /// Only the very version that is locked will do: even a patch release may hash or draw
    /// differently.
    pub fn new(judge: &Judge, graph: &'a Graph, scratch: &Path) -> Result<Self> {
        let same = CrateId::enumerate(&graph.units).filter_map(|(id, unit)| {
            let provided = counterpart(judge, unit)?;
            (provided.version == unit.manifest.version).then_some((id, provided))
        });
        let same: BTreeMap<_, _> = same.collect();
        let manifest = manifest(judge, same.values().copied());
        let folder = keyed(&scratch.join("provided"), &manifest);
        let listing = match same.is_empty() {
            true => String::new(),
            false => remembered(&folder.join("features.txt"), || resolve(&folder, &manifest))
                .with_context(|| format!("cannot find the crates that {} provides", judge.title))?,
        };
        let features = same.into_iter().filter_map(|(id, provided)| {
            let start = format!("{} v{} ", provided.name, provided.version);
            let line = listing.lines().find(|line| line.starts_with(&start))?;
            let theirs = line.split(['[', ']']).nth(1)?.split_terminator(',');
            let theirs: Vec<_> = theirs.map(str::to_owned).collect();
            let ours = &graph.units[id].features;
            let has_all = ours.iter().all(|feature| theirs.contains(feature));
            has_all.then_some((id, theirs))
        });
        let mut features: BTreeMap<_, _> = features.collect();
        let separable = separable(graph, features.keys().copied().collect());
        features.retain(|id, _| separable.contains(id));
        Ok(Self {
            graph,
            features,
            folder,
        })
    }

    pub fn crates(&self) -> impl Iterator<Item = CrateId> {
        self.features.keys().copied()
    }

    /// Builds the judge's copies of `named`, and returns the options that let rustc find them.
    pub fn build(
        &self,
        named: &[CrateId],
        toolchain: &Toolchain,
        target: Option<&str>,
    ) -> Result<Vec<String>> {
        if named.is_empty() {
            return Ok(Vec::new());
        }
        let mut build = toolchain::cargo(toolchain);
        build.args(["build", "--release", "--ignore-rust-version"]);
        build.args(["--target", target.unwrap_or(&toolchain.host)]);
        select_package(&mut build, &self.folder);
        for id in named {
            let name = &self.graph.units[*id].manifest.name;
            let features = self.features[id].iter().map(|it| format!(",{name}/{it}"));
            build.arg(format!("--features={name}{}", String::from_iter(features)));
        }
        // The judge has none of the user's settings.
        let output = keyed(&self.folder.with_file_name("builds"), toolchain);
        build
            .env("CARGO_TARGET_DIR", &output)
            .env("CARGO_BUILD_BUILD_DIR", &output)
            .env("CARGO_ENCODED_RUSTFLAGS", "")
            .env("CARGO_PROFILE_RELEASE_LTO", "false")
            .env("CARGO_PROFILE_RELEASE_OPT_LEVEL", "3")
            .env("CARGO_PROFILE_RELEASE_PANIC", "unwind");
        let artifacts = record::artifacts(build)?;

        // Cargo promises nothing of its folders, so each file is taken from its messages.
        let files = artifacts.iter().flat_map(libraries);
        let folders = files.filter_map(|file| Some(file.parent()?.display()));
        let mut flags: BTreeSet<_> = folders.map(|it| format!("-Ldependency={it}")).collect();
        for unit in named.iter().map(|&id| &self.graph.units[id]) {
            let name = &unit.record.name;
            let built = built(&artifacts, unit).with_context(|| format!("`{name}` is missing"))?;
            flags.extend(libraries(built).map(|it| format!("--extern={name}={}", it.display())));
        }
        Ok(flags.into_iter().collect())
    }
}

/// The user's settings may name a lock file, which this package must not take for its own.
fn select_package(cargo: &mut Command, folder: &Path) {
    cargo.arg("--manifest-path").arg(folder.join("Cargo.toml"));
    cargo.env("CARGO_RESOLVER_LOCKFILE_PATH", folder.join("Cargo.lock"));
}

/// Given `rust-version`, Cargo picks dependencies and a lock file format that this release takes.
fn manifest<'a>(judge: &Judge, crates: impl Iterator<Item = &'a ProvidedCrate>) -> String {
    let lines = crates.map(|ProvidedCrate { name, version, features }| {
        format!("{name} = {{ version = \"={version}\", features = {features:?}, optional = true }}\n")
    });
    format!(
        r#"[workspace]
[package]
name = "judge"
version = "0.0.0"
edition = "2021"
rust-version = "{}"
[lib]
path = "lib.rs"
[dependencies]
{}"#,
        judge.release(),
        String::from_iter(BTreeSet::from_iter(lines))
    )
}

/// Makes and locks the package. Each line of the result is `name vVERSION [feature,..]`.
fn resolve(folder: &Path, manifest: &str) -> Result<String> {
    write_whole(&folder.join("lib.rs"), b"")?;
    write_whole(&folder.join("Cargo.toml"), manifest.as_bytes())?;
    let mut tree = cargo();
    tree.args(["tree", "--all-features", "--depth=1", "--prefix=none"]);
    tree.args(["--color=never", "--format={p} [{f}]"]);
    select_package(&mut tree, folder);
    output_of(tree.env("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS", "fallback"))
}

/// The files that rustc reads of a crate. An rlib may leave its metadata to an rmeta.
fn libraries(artifact: &Artifact) -> impl Iterator<Item = &Path> {
    let kinds = ["rlib", "rmeta", std::env::consts::DLL_EXTENSION];
    let files = artifact.filenames.iter();
    let files = files.filter(move |file| file.extension().is_some_and(|it| kinds.contains(&it)));
    files.map(|file| file.as_std_path())
}

/// The judge's build of `unit`.
fn built<'a>(artifacts: &'a [Artifact], unit: &Unit) -> Option<&'a Artifact> {
    let same = artifacts.iter().filter(|artifact| {
        // An id is `source#name@version`, or before Rust 1.77 `name version (source)`.
        let mut id = artifact.package_id.repr.split(['#', '@', ' ']);
        id.any(|part| part == unit.manifest.version)
            && artifact.target.name.replace('-', "_") == unit.record.name
    });
    // A crate that procedural macros use too is also built unoptimised, for the host.
    same.max_by_key(|artifact| &artifact.profile.opt_level)
}

/// The candidates that inlined code would use. One that shares a dependency with inlined code is
/// struck off, as there would be two of that dependency's types and statics.
fn separable(graph: &Graph, mut candidates: BTreeSet<CrateId>) -> BTreeSet<CrateId> {
    loop {
        let reached = graph.below(SOLVER, &candidates);
        let (used, inlined): (BTreeSet<_>, _) =
            reached.into_iter().partition(|id| candidates.contains(id));
        let is_entangled = |&&id: &&_| !graph.below(id, &BTreeSet::new()).is_disjoint(&inlined);
        match used.iter().find(is_entangled) {
            Some(entangled) => candidates.remove(entangled),
            None => return used,
        };
    }
}
