//! Fits a new crate's manifest to the judge that will compile it.

use crate::judges::Judge;
use crate::manifest::Manifest;
use crate::terminal;
use crate::workspace::Workspace;
use anyhow::Result;
use cargo_metadata::semver::Version;
use toml_edit::{InlineTable, Item, Value};

/// Sets the judge's edition, and its version of each dependency that it provides, which a bundle
/// can then leave out.
pub fn fit(
    manifest: &mut Manifest,
    judge: &Judge,
    workspace: &Workspace,
    root: &Manifest,
) -> Result<()> {
    let inherited = |table: &str, key: &str| root.document.get("workspace")?.get(table)?.get(key);
    let package = manifest.table(&["package"])?;
    let own = match package.get("edition") {
        Some(edition) => edition
            .as_str()
            .or_else(|| inherited("package", "edition")?.as_str()),
        None => Some("2015"),
    };
    if let Some(own) = own.and_then(|year| year.parse().ok()) {
        let edition = judge.nearest_edition(own);
        if edition != own {
            package.insert("edition", edition.to_string().into());
        }
    }

    for (name, entry) in manifest.table(&["dependencies"])?.iter_mut() {
        let mut keys = keys_of(entry);
        if keys.remove("workspace").is_some() {
            keys = merge(
                inherited("dependencies", &name)
                    .map(keys_of)
                    .unwrap_or_default(),
                keys,
            );
        }
        let real_name = keys.get("package").and_then(Value::as_str).unwrap_or(&name);
        let is_from_crates_io = !["path", "git", "registry"]
            .iter()
            .any(|key| keys.contains_key(key));
        let Some(provided) = judge
            .provided_crate(real_name)
            .filter(|_| is_from_crates_io)
        else {
            continue;
        };
        if let Some(other) = rival(workspace, real_name, &provided.version.parse()?) {
            terminal::warn(format!(
                "{real_name} is not pinned to {}'s {}, which `{other}` rules out; a bundle will carry its own copy",
                judge.title, provided.version
            ));
            continue;
        }
        let pin = format!("={}", provided.version);
        keys.insert("version", pin.as_str().into());
        keys.fmt();
        *entry = if keys.len() == 1 {
            pin.into()
        } else {
            keys.into()
        };
    }
    manifest.table(&["dependencies"])?.fmt();
    Ok(())
}

/// A dependency in its long form.
fn keys_of(entry: &Item) -> InlineTable {
    match entry.as_table_like() {
        Some(keys) => (keys.iter())
            .filter_map(|(key, item)| Some((key, item.as_value()?.clone())))
            .collect(),
        None => entry
            .as_str()
            .map(|version| ("version", version))
            .into_iter()
            .collect(),
    }
}

/// A member's keys add to the workspace's, and so do its features.
fn merge(mut shared: InlineTable, own: InlineTable) -> InlineTable {
    for (key, value) in own {
        match (shared.get_mut(&key).and_then(Value::as_array_mut), value) {
            (Some(list), Value::Array(more)) => {
                list.extend(more);
                list.fmt();
            }
            (_, value) => drop(shared.insert(key, value)),
        }
    }
    shared
}

/// A package that asks for a version compatible with `pin`, but not for `pin`. Cargo builds only
/// one of the two, so it would refuse the whole workspace.
fn rival<'a>(workspace: &'a Workspace, name: &str, pin: &Version) -> Option<&'a str> {
    let rival = workspace.packages().iter().find(|package| {
        package.dependencies.iter().any(|other| {
            let is_compatible = other.req.comparators.first().is_some_and(|least| {
                least.major == pin.major && (pin.major > 0 || least.minor == Some(pin.minor))
            });
            other.name == name && other.path.is_none() && is_compatible && !other.req.matches(pin)
        })
    });
    rival.map(|package| package.name.as_str())
}
