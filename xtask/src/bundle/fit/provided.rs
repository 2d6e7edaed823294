//! The crates that a judge has installed, which a bundle may leave out.

use crate::bundle::ids::Id;
use crate::bundle::record::{self, CrateId, Graph, Provenance, SOLVER, Unit};
use crate::judges::{Judge, ProvidedCrate};
use crate::workspace::cargo;
use anyhow::{Context, Result};
use cargo_metadata::Artifact;
use std::collections::BTreeSet;
use std::fs;
use std::hash::BuildHasher;
use std::path::Path;

/// A package whose only purpose is its dependencies, which are appended.
const MANIFEST: &str = r#"[workspace]
[package]
name = "judge"
edition = "2021"
[lib]
path = "lib.rs"
[dependencies]
"#;

#[derive(Default)]
pub struct Provided {
    pub crates: Vec<CrateId>,
    /// What lets rustc find the judge's build of them.
    pub flags: Vec<String>,
}

/// Picks out the crates that the program names at all. The rest need not be built.
pub type Named<'a> = &'a dyn Fn(&[CrateId]) -> Result<Vec<CrateId>>;

fn installed<'a>(judge: &'a Judge, unit: &Unit) -> Option<&'a ProvidedCrate> {
    judge
        .provided_crate(unit.manifest.name.as_str())
        .filter(|_| unit.provenance == Provenance::CratesIo)
}

/// The `Cargo.toml` line that would let the judge's copy of `unit` stand in, if it has another.
pub fn pin(judge: &Judge, unit: &Unit) -> Option<String> {
    let ProvidedCrate { name, version, .. } = installed(judge, unit)?;
    (version != unit.manifest.version.as_str()).then(|| format!("{name} = \"={version}\""))
}

/// Only the very version that is locked will do: even a patch release may hash or draw
/// differently.
pub fn provide(
    judge: &Judge,
    graph: &Graph,
    rustc: &Path,
    scratch: &Path,
    named: Named,
) -> Result<Provided> {
    let is_same = |unit: &Unit| {
        installed(judge, unit)
            .is_some_and(|installed| installed.version == unit.manifest.version.as_str())
    };
    let mut candidates: BTreeSet<_> = CrateId::up_to(graph.units.len())
        .filter(|&id| is_same(&graph.units[id]))
        .collect();
    loop {
        let crates = separable(graph, &mut candidates);
        let crates = if crates.is_empty() {
            crates
        } else {
            named(&crates)?
        };
        if crates.is_empty() {
            return Ok(Provided::default());
        }
        let units = crates.iter().map(|&id| &graph.units[id]);
        let artifacts = build(judge, units, rustc, scratch)
            .with_context(|| format!("cannot build the crates that {} provides", judge.title))?;
        let mut flags = Vec::new();
        for &id in &crates {
            match built(&artifacts, &graph.units[id]) {
                Some(file) => flags.extend([
                    format!(
                        "--extern={}={}",
                        graph.units[id].record.name,
                        file.display()
                    ),
                    format!("-Ldependency={}", file.parent().unwrap_or(file).display()),
                ]),
                None => _ = candidates.remove(&id),
            }
        }
        if crates.iter().all(|id| candidates.contains(id)) {
            return Ok(Provided { crates, flags });
        }
    }
}

fn build<'a>(
    judge: &Judge,
    units: impl Iterator<Item = &'a Unit>,
    rustc: &Path,
    scratch: &Path,
) -> Result<Vec<Artifact>> {
    let mut manifest = MANIFEST.to_owned();
    for ProvidedCrate {
        name,
        version,
        features,
    } in units.filter_map(|unit| installed(judge, unit))
    {
        manifest += &format!("{name} = {{ version = \"={version}\", features = {features:?} }}\n");
    }
    let folder = scratch.join(format!(
        "provided/{:x}",
        rustc_hash::FxBuildHasher.hash_one(&manifest)
    ));
    if !folder.join("Cargo.lock").exists() {
        fs::create_dir_all(&folder)?;
        fs::write(folder.join("Cargo.toml"), manifest)?;
        fs::write(folder.join("lib.rs"), "")?;
    }
    // Cargo comes from the compiler's own toolchain, since it cannot drive a much older one.
    let sibling = rustc
        .with_file_name("cargo")
        .with_extension(std::env::consts::EXE_EXTENSION);
    let mut build = if sibling.is_absolute() && sibling.exists() {
        std::process::Command::new(sibling)
    } else {
        cargo()
    };
    build
        .args(["build", "--release", "--manifest-path"])
        .arg(folder.join("Cargo.toml"));
    build
        .env("RUSTC", rustc)
        .env("CARGO_TARGET_DIR", scratch.join("provided/target"));
    build.env("CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS", "fallback");
    record::artifacts(build)
}

/// The judge's build of `unit`, if it has every feature that the program's has.
fn built<'a>(artifacts: &'a [Artifact], unit: &Unit) -> Option<&'a Path> {
    let id = format!(
        "#{}@{}",
        unit.manifest.name.as_str(),
        unit.manifest.version.as_str()
    );
    let fits = |artifact: &&Artifact| {
        artifact.package_id.repr.ends_with(&id)
            && artifact.target.name.replace('-', "_") == unit.record.name
            && unit
                .features
                .iter()
                .all(|feature| artifact.features.contains(feature))
    };
    // A crate that procedural macros use too is also built unoptimised, for the host.
    let artifact = artifacts
        .iter()
        .filter(fits)
        .max_by_key(|artifact| &artifact.profile.opt_level)?;
    Some(artifact.filenames.first()?.as_std_path())
}

/// The candidates that inlined code would use. One that shares a dependency with inlined code is
/// struck off, as there would be two of that dependency's types and statics.
fn separable(graph: &Graph, candidates: &mut BTreeSet<CrateId>) -> Vec<CrateId> {
    loop {
        let reached = graph.below(SOLVER, candidates);
        let (used, inlined): (BTreeSet<_>, _) =
            reached.into_iter().partition(|id| candidates.contains(id));
        match used
            .iter()
            .find(|&&id| !graph.below(id, &BTreeSet::new()).is_disjoint(&inlined))
        {
            Some(entangled) => candidates.remove(entangled),
            None => return used.into_iter().collect(),
        };
    }
}
