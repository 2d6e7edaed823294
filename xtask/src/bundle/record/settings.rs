//! Keeps what only this machine has out of the build: the shell's variables, and the flags in the
//! user's Cargo configuration. No judge has either.

use crate::bundle::rustc;
use crate::workspace::{cargo, output_of};
use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::env;
use std::ffi::OsStr;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// Prefixes of the variables that Cargo sets for a crate. `cargo xtask` leaves xtask's own in them.
const CRATE_VARIABLES: [&str; 6] = [
    "CARGO_BIN_NAME",
    "CARGO_CRATE_NAME",
    "CARGO_MANIFEST_",
    "CARGO_PKG_",
    "CARGO_PRIMARY_PACKAGE",
    "OUT_DIR",
];

/// Cargo's configuration in the current folder, with all of its files merged.
pub struct Settings(Value);

impl Settings {
    /// Cargo is asked only once.
    pub fn get() -> &'static Self {
        static SETTINGS: LazyLock<Settings> = LazyLock::new(Settings::ask_cargo);
        &SETTINGS
    }

    /// `cargo config` is not stable yet. If it ever fails, the settings count as unknown.
    fn ask_cargo() -> Self {
        let mut config = cargo();
        config.args(["-Zunstable-options", "config", "get", "--format=json"]);
        let json = output_of(config.env("RUSTC_BOOTSTRAP", "1")).unwrap_or_default();
        Self(serde_json::from_str(&json).unwrap_or_default())
    }

    pub fn are_known(&self) -> bool {
        self.0.is_object()
    }

    /// Changes when the `[env]` table gives other values, which Cargo does not notice.
    pub fn env_key(&self, workspace: &Path) -> (String, Option<PathBuf>) {
        let has_paths = entries(&self.0["env"]).any(|(_, value)| value["relative"] == true);
        let base = has_paths.then(|| workspace.to_owned());
        (self.0["env"].to_string(), base)
    }

    /// The target that Cargo is set to build for in place of this machine.
    pub fn target(&self) -> Option<String> {
        let configured = || strings(&self.0["build"]["target"]).next();
        let target = env::var("CARGO_BUILD_TARGET").ok().or_else(configured);
        target.filter(|target| target != "host-tuple")
    }

    /// Takes the user's flags from `cargo`, and the variables that would hide those that it sets.
    pub fn isolate(&self, cargo: &mut Command) {
        cargo.env("CARGO_ENCODED_RUSTFLAGS", "").env_remove("CARGO");
        for (name, _) in entries(&self.0["env"]) {
            cargo.env_remove(name);
        }
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            if CRATE_VARIABLES.iter().any(|start| text.starts_with(start)) {
                cargo.env_remove(&name);
            }
        }
    }

    /// The `--cfg` options among the flags that [`Self::isolate`] takes away.
    pub fn cfgs(&self) -> BTreeSet<String> {
        let names = [
            "CARGO_ENCODED_RUSTFLAGS",
            "RUSTFLAGS",
            "CARGO_BUILD_RUSTFLAGS",
        ];
        let targets = entries(&self.0["target"]).map(|(_, table)| table);
        let tables = targets.chain([&self.0["build"]]);
        let configured = tables.flat_map(|table| strings(&table["rustflags"]));
        let lines = Vec::from_iter(names.into_iter().flat_map(env::var).chain(configured));
        let line = lines.join(" ").replace("--cfg=", "--cfg ");
        let words = Vec::from_iter(line.split([' ', '\x1f']).filter(|word| !word.is_empty()));
        let options = words.windows(2).filter(|pair| pair[0] == "--cfg");
        options.map(|pair| pair[1].to_owned()).collect()
    }
}

fn entries(table: &Value) -> impl Iterator<Item = (&String, &Value)> {
    table.as_object().into_iter().flatten()
}

/// Cargo takes one string in place of a list of them.
fn strings(list: &Value) -> impl Iterator<Item = String> {
    let values = list.as_array().into_iter().flatten().chain([list]);
    values.filter_map(Value::as_str).map(str::to_owned)
}

/// The variables that Cargo was started with, as hashes.
#[derive(Serialize, Deserialize)]
pub struct Inherited(FxHashSet<u64>);

impl Inherited {
    pub fn by(cargo: &Command) -> Self {
        let is_changed = |name: &OsStr| cargo.get_envs().any(|(changed, _)| changed == name);
        let kept = env::vars_os().filter(|(name, _)| !is_changed(name));
        let set = (cargo.get_envs()).filter_map(|(name, value)| Some((name.into(), value?.into())));
        let hashes = kept.chain(set).map(|pair| FxBuildHasher.hash_one(pair));
        Self(hashes.collect())
    }

    /// The variables of this process that Cargo has added for the crate.
    pub fn additions(&self) -> BTreeMap<String, String> {
        let added = env::vars_os().filter(|pair| !self.0.contains(&FxBuildHasher.hash_one(pair)));
        added
            .filter(|(name, _)| !rustc::needs_variable(name) && name != "CARGO_MAKEFLAGS")
            .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()))
            .collect()
    }
}
