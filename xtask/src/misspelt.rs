//! Finds settings under a misspelt heading, such as `[package.metadata.problems]`.
//!
//! Cargo accepts any table below `metadata`, and other tools keep theirs there. So a table is
//! reported only if its heading is nearly one of ours and it holds one of our keys.

use crate::preferences::Preferences;
use crate::settings::Settings;
use crate::terminal;
use crate::workspace::Workspace;
use cargo_metadata::camino::Utf8Path;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

/// Warns of each such table in the manifest at `path`.
pub fn warn_of_tables(workspace: &Workspace, path: &Utf8Path) {
    let text = std::fs::read_to_string(path).unwrap_or_default();
    for (written, meant) in tables(&text) {
        let path = workspace.shown(path);
        terminal::warn(format!(
            "the settings under [{written}] in {path} are not used; did you mean [{meant}]?"
        ));
    }
}

/// Each heading as it is written, and as it was meant.
fn tables(manifest: &str) -> Vec<(String, String)> {
    let manifest: Value = toml_edit::de::from_str(manifest).unwrap_or_default();
    let mut found = near::<Settings>(&manifest, "problem");
    found.extend(near::<Preferences>(&manifest, "xtask"));
    found
}

/// The misspelt forms of the `metadata` tables called `name`, whose keys are those of `T`.
fn near<T: DeserializeOwned>(manifest: &Value, name: &str) -> Vec<(String, String)> {
    let is_ours = |(key, value): (&String, &Value)| T::deserialize(json!({ key: value })).is_ok();
    let scopes = match (manifest.get("package"), manifest.get("workspace")) {
        (None, Some(_)) => ["workspace", "package"],
        _ => ["package", "workspace"],
    };
    let mut found = Vec::new();
    for scope in scopes {
        let meant = format!("{scope}.metadata.{name}");
        // A part of the heading may also have been left out.
        let forms: [&[&str]; 4] = [
            &[scope, "metadata", name],
            &[scope, name],
            &["metadata", name],
            &[name],
        ];
        for (written, table) in forms.iter().flat_map(|form| resembling(manifest, form)) {
            let has_our_key = table
                .as_object()
                .is_some_and(|keys| keys.iter().any(is_ours));
            if written != meant && has_our_key && found.iter().all(|(other, _)| *other != written) {
                found.push((written, meant.clone()));
            }
        }
    }
    found
}

/// The values below `table` whose keys are nearly those of `path`, each with its own dotted path.
fn resembling<'a>(table: &'a Value, path: &[&str]) -> Vec<(String, &'a Value)> {
    let (Some(table), [first, rest @ ..]) = (table.as_object(), path) else {
        return Vec::new();
    };
    let mut found = Vec::new();
    for (key, value) in table {
        if strsim::damerau_levenshtein(&key.to_lowercase(), first) <= first.len() / 3 {
            found.extend(rest.is_empty().then(|| (key.clone(), value)));
            let inner = resembling(value, rest).into_iter();
            found.extend(inner.map(|(path, value)| (format!("{key}.{path}"), value)));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("[package.metadata.problems]\nurl = 'u'", "package.metadata.problem")]
    #[case("[package.metadata.Porblem.bin.a]", "package.metadata.problem")]
    #[case("[package.metdata.problem]\nurl = 'u'", "package.metadata.problem")]
    #[case("[package.problem]\nurl = 'u'", "package.metadata.problem")]
    #[case("[package]\n[problem]\nurl = 'u'", "package.metadata.problem")]
    #[case(
        "[workspace]\n[metadata.xtask]\nsubmit = 's'",
        "workspace.metadata.xtask"
    )]
    #[case(
        "[workspace.metadata.xtasks]\nsubmit = 's'",
        "workspace.metadata.xtask"
    )]
    #[case("[package.metadata.problem]\nurl = 'u'", "")]
    #[case("[workspace.metadata.xtask]\nsubmit = 's'", "")]
    #[case("[package.metadata.task]\nbuild = 'make'", "")]
    #[case("[package.metadata.probe]\nchip = 'nRF52'", "")]
    #[case("[package.metadata.docs.rs]\nfeatures = []", "")]
    #[case("[dependencies.problem]\nfeatures = []", "")]
    fn finds_only_our_tables(#[case] manifest: &str, #[case] meant: &str) {
        let found = super::tables(manifest).into_iter().map(|(_, meant)| meant);
        assert_eq!(found.collect::<String>(), meant);
    }
}
