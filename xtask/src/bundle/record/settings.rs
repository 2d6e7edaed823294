//! Keeps what is only this machine's out of the build: the shell's variables, and the flags in the
//! user's Cargo settings. No judge has either.

use rustc_hash::{FxBuildHasher, FxHashSet};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::env;
use std::ffi::OsStr;
use std::hash::BuildHasher;
use std::path::{Path, PathBuf};
use std::process::Command;
use toml_edit::{DocumentMut, Item};

/// How the names start that Cargo sets for a crate. `cargo xtask` leaves xtask's own in them.
const OF_A_CRATE: [&str; 6] = [
    "CARGO_BIN_NAME",
    "CARGO_CRATE_NAME",
    "CARGO_MANIFEST_",
    "CARGO_PKG_",
    "CARGO_PRIMARY_PACKAGE",
    "OUT_DIR",
];
/// How the names start that a compiler needs in order to run, in capitals.
const OF_THE_MACHINE: [&str; 12] = [
    "CARGO_HOME",
    "CARGO_MAKEFLAGS",
    "DYLD_",
    "HOME",
    "LD_LIBRARY_PATH",
    "PATH",
    "RUSTC_BOOTSTRAP",
    "RUSTUP_",
    "SYSTEMROOT",
    "TEMP",
    "TMP",
    "USERPROFILE",
];

fn is_of_the_machine(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_uppercase();
    let is_family = |known: &str| known.ends_with('_') && name.starts_with(known);
    (OF_THE_MACHINE.iter()).any(|&known| name == known || is_family(known))
}

/// A compiler that sees none of the shell's variables beyond those that it needs to run.
pub fn compiler(rustc: &Path) -> Command {
    let mut command = Command::new(rustc);
    let needed = env::vars_os().filter(|(name, _)| is_of_the_machine(name));
    command
        .env_clear()
        .envs(needed)
        .env_remove("CARGO_MAKEFLAGS");
    command
}

/// The Cargo configuration files that apply in the current folder.
pub struct Settings {
    files: Vec<DocumentMut>,
}

impl Settings {
    /// Cargo reports a file that is broken.
    pub fn read() -> Self {
        let here = env::current_dir().unwrap_or_default();
        let home = env::var_os("CARGO_HOME").map(PathBuf::from);
        let home = home.or_else(|| Some(env::home_dir()?.join(".cargo")));
        let folders = here.ancestors().map(|folder| folder.join(".cargo"));
        let files = folders.chain(home).filter_map(|folder| {
            let mut names = ["config", "config.toml"].into_iter();
            let text = names.find_map(|name| std::fs::read_to_string(folder.join(name)).ok());
            text?.parse().ok()
        });
        Self {
            files: files.collect(),
        }
    }

    /// The entries of the `[env]` tables, each with its value as written.
    pub fn variables(&self) -> Vec<(&str, String)> {
        let tables = (self.files.iter()).filter_map(|file| file.get("env")?.as_table_like());
        let entries = tables.flat_map(|table| table.iter());
        entries
            .map(|(name, value)| (name, value.to_string()))
            .collect()
    }

    /// Takes the user's flags from `cargo`, and the variables that would hide those that it sets.
    pub fn isolate(&self, cargo: &mut Command) {
        cargo.env("CARGO_ENCODED_RUSTFLAGS", "").env_remove("CARGO");
        for (name, _) in self.variables() {
            cargo.env_remove(name);
        }
        for (name, _) in env::vars_os() {
            let text = name.to_string_lossy();
            if OF_A_CRATE.iter().any(|start| text.starts_with(start)) {
                cargo.env_remove(&name);
            }
        }
    }

    /// The `--cfg` options among the flags that [`Self::isolate`] takes away.
    pub fn cfgs(&self) -> Vec<String> {
        let names = [
            "CARGO_ENCODED_RUSTFLAGS",
            "RUSTFLAGS",
            "CARGO_BUILD_RUSTFLAGS",
        ];
        let mut lines: Vec<_> = names.into_iter().flat_map(env::var).collect();
        for file in &self.files {
            let targets = file.get("target").and_then(Item::as_table_like);
            let targets = targets.into_iter().flat_map(|table| table.iter());
            let tables = targets.map(|(_, table)| table).chain(file.get("build"));
            for flags in tables.filter_map(|table| table.get("rustflags")) {
                let list = flags.as_array().into_iter().flatten();
                let list = list.filter_map(|flag| flag.as_str());
                lines.extend(list.chain(flags.as_str()).map(str::to_owned));
            }
        }
        let line = lines.join(" ").replace("--cfg=", "--cfg ");
        let words: Vec<_> = line
            .split([' ', '\x1f'])
            .filter(|word| !word.is_empty())
            .collect();
        let options = words.windows(2).filter(|pair| pair[0] == "--cfg");
        let mut cfgs: Vec<_> = options.map(|pair| pair[1].to_owned()).collect();
        cfgs.sort();
        cfgs.dedup();
        cfgs
    }
}

/// The variables that Cargo was started with, as hashes.
#[derive(Serialize, Deserialize)]
pub struct Inherited(FxHashSet<u64>);

impl Inherited {
    pub fn by(cargo: &Command) -> Self {
        let is_changed = |name: &OsStr| cargo.get_envs().any(|(changed, _)| changed == name);
        let kept = env::vars_os().filter(|(name, _)| !is_changed(name));
        let set = (cargo.get_envs()).filter_map(|(name, value)| Some((name.into(), value?.into())));
        Self(
            kept.chain(set)
                .map(|pair| FxBuildHasher.hash_one(pair))
                .collect(),
        )
    }

    /// The variables of this process that Cargo has added.
    pub fn additions(&self) -> BTreeMap<String, String> {
        let added = env::vars_os().filter(|pair| !self.0.contains(&FxBuildHasher.hash_one(pair)));
        let added = added.filter(|(name, _)| !is_of_the_machine(name));
        added
            .filter_map(|(name, value)| name.into_string().ok().zip(value.into_string().ok()))
            .collect()
    }
}
