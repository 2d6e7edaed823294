//! The Cargo features that a program is built with.

use anyhow::{Context, Result};
use cargo_metadata::Package;
use serde::Deserialize;
use serde_json::Value;

#[derive(clap::Args, Default)]
pub struct Features {
    /// Turn on these Cargo features, separated by commas or spaces
    #[arg(long, short = 'F', value_name = "FEATURES")]
    features: Vec<String>,
    /// Turn off the package's default features, and any that its settings turn on
    #[arg(long)]
    no_default_features: bool,
}

impl Features {
    /// What a command that has no such flags asks for.
    pub(super) const UNSTATED: &Self = &Self {
        features: Vec::new(),
        no_default_features: false,
    };

    /// These flags, on top of the choice in the settings of a program, its package and its workspace.
    pub(super) fn over(&self, own: &Value, package: &Package, shared: &Value) -> Result<Self> {
        let (own, mut shared) = (Stored::read(own)?, Stored::read(shared)?);
        if let Some(features) = &mut shared.features {
            features.retain(|feature| has_feature(package, feature));
        }
        let package = Stored::read(&package.metadata["problem"])?;
        let keeps_default = (own.default_features)
            .or(package.default_features)
            .or(shared.default_features);
        let stored = own.features.or(package.features).or(shared.features);
        let stored = stored.filter(|_| !self.no_default_features);
        let lists = stored.iter().flatten().chain(&self.features);
        let names = lists.flat_map(|list| list.split([',', ' ']));
        Ok(Self {
            features: names
                .filter(|name| !name.is_empty())
                .map(From::from)
                .collect(),
            no_default_features: self.no_default_features || keeps_default == Some(false),
        })
    }

    pub(super) fn cargo_arguments(&self) -> impl Iterator<Item = String> {
        let named = self
            .features
            .iter()
            .map(|name| format!("--features={name}"));
        named.chain((self.no_default_features).then(|| "--no-default-features".into()))
    }

    /// Whether they settle `feature`, by its own name or through one that turns it on.
    pub(super) fn decide(&self, package: &Package, feature: &str) -> bool {
        let prefix = format!("{}/", package.name);
        let named = self.features.iter();
        let mut reached: Vec<_> = named
            .map(|name| name.strip_prefix(&prefix).unwrap_or(name))
            .collect();
        let mut next = 0;
        while let Some(&name) = reached.get(next) {
            for implied in package.features.get(name).into_iter().flatten() {
                if !reached.contains(&implied.as_str()) {
                    reached.push(implied);
                }
            }
            next += 1;
        }
        self.no_default_features || reached.contains(&"default") || reached.contains(&feature)
    }
}

/// The keys of a `metadata.problem` table that choose features.
#[derive(Default, Deserialize)]
#[serde(rename_all = "kebab-case")]
struct Stored {
    features: Option<Vec<String>>,
    default_features: Option<bool>,
}

impl Stored {
    fn read(table: &Value) -> Result<Self> {
        let stored: Option<Self> =
            serde_path_to_error::deserialize(table).context("a problem's settings are invalid")?;
        Ok(stored.unwrap_or_default())
    }
}

/// Not every package has the features that the workspace names.
fn has_feature(package: &Package, feature: &str) -> bool {
    match feature.split_once('/') {
        Some((owner, _)) => (package.dependencies.iter())
            .any(|dependency| dependency.rename.as_ref().unwrap_or(&dependency.name) == owner),
        None => feature == "default" || package.features.contains_key(feature),
    }
}
