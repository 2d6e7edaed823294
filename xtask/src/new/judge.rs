//! Fits a new crate's manifest to the judge that will compile it.

use crate::judges::Judge;
use crate::manifest::Manifest;
use crate::terminal;
use crate::workspace::Workspace;
use anyhow::Result;
use toml_edit::{InlineTable, Item, Value};

/// Sets the judge's edition, and its version of each dependency that it provides, which a bundle
/// can then leave out.
pub fn fit(
    manifest: &mut Manifest,
    judge: &Judge,
    workspace: &Workspace,
    root: &Manifest,
) -> Result<()> {
    let inherited = |table, key: &str| root.existing_table(&["workspace", table])?.get(key);
    let package = manifest.table(&["package"])?;
    let own = match package.get("edition") {
        Some(edition) => (edition.as_str()).or_else(|| inherited("package", "edition")?.as_str()),
        None => Some("2015"),
    };
    if let Some(own) = own.and_then(|year| year.parse().ok()) {
        let edition = judge.nearest_edition(own);
        if edition != own {
            package.insert("edition", edition.to_string().into());
        }
    }

    let dependencies = manifest.table(&["dependencies"])?;
    for (name, entry) in dependencies.iter_mut() {
        let mut keys = keys_of(entry);
        if keys.remove("workspace").is_some() {
            let shared = inherited("dependencies", &name).map(keys_of);
            keys = merge(shared.unwrap_or_default(), keys);
        }
        if let Some(pin) = pin(&name, &keys, judge, workspace)? {
            keys.insert("version", pin.as_str().into());
            keys.fmt();
            *entry = match keys.len() {
                1 => pin.into(),
                _ => keys.into(),
            };
        }
    }
    dependencies.fmt();
    Ok(())
}

/// The version that a dependency should ask for in place of its own, if any.
fn pin(
    name: &str,
    keys: &InlineTable,
    judge: &Judge,
    workspace: &Workspace,
) -> Result<Option<String>> {
    let text = |key| keys.get(key).and_then(Value::as_str);
    let name = text("package").unwrap_or(name);
    let is_from_crates_io = ["path", "git", "registry"].map(text) == [None; 3];
    let Some(provided) = judge.provided_crate(name).filter(|_| is_from_crates_io) else {
        return Ok(None);
    };
    let (title, version) = (&judge.title, &provided.version);
    let pin = format!("={version}");
    if text("version") == Some(&pin) {
        return Ok(None);
    }
    if let Some(other) = workspace.obstacle_to_pin(None, name, &version.parse()?) {
        terminal::warn(format!(
            "{name} is not pinned to {title}'s version {version}, as `{other}` uses another; \
             a bundle will carry its own copy"
        ));
        return Ok(None);
    }
    Ok(Some(pin))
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
