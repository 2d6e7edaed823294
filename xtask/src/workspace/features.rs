//! The Cargo features that a program is built with.

use cargo_metadata::Package;

#[derive(clap::Args, Default)]
pub struct Features {
    /// Cargo features to turn on, separated by commas or spaces
    #[arg(long, short = 'F', value_name = "FEATURES")]
    features: Vec<String>,
    /// Turn off the package's default features, and any that its metadata turns on
    #[arg(long)]
    no_default_features: bool,
}

impl Features {
    /// What a command that has no such flags asks for.
    pub(super) const UNSTATED: &Self = &Self {
        features: Vec::new(),
        no_default_features: false,
    };

    /// These flags, on top of the choice that the metadata stores.
    pub(super) fn over(&self, stored: Option<Vec<String>>, keeps_default: Option<bool>) -> Self {
        let stored = stored.filter(|_| !self.no_default_features);
        let lists = stored.iter().flatten().chain(&self.features);
        let names = lists.flat_map(|list| list.split([',', ' ']));
        Self {
            features: names
                .filter(|name| !name.is_empty())
                .map(From::from)
                .collect(),
            no_default_features: self.no_default_features || keeps_default == Some(false),
        }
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
