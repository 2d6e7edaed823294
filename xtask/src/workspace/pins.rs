//! Whether a package can ask for one exact version of a crate, and leave the others as they are.
//!
//! Cargo locks one version of a crate for each compatible range, for the whole workspace. A pin
//! that another package rules out stops every Cargo command, and `cargo xtask` with them.

use super::Workspace;
use cargo_metadata::semver::{Comparator, Version};
use cargo_metadata::{Dependency, Package};
use serde::Deserialize;

#[derive(Default, Deserialize)]
struct Lock {
    package: Vec<Locked>,
}

#[derive(Deserialize)]
struct Locked {
    name: String,
    version: Version,
    /// A package of the user's has none.
    source: Option<String>,
    /// Each is a name, followed by its version if several are locked.
    #[serde(default)]
    dependencies: Vec<String>,
}

impl Workspace {
    /// The name of a package that stands in the way if `owner`, or else a new package, pins the
    /// crate `name` to `pin`.
    pub fn obstacle_to_pin(
        &self,
        owner: Option<&Package>,
        name: &str,
        pin: &Version,
    ) -> Option<String> {
        let excludes = |dependency: &Dependency| {
            let least = dependency.req.comparators.first();
            dependency.name == name
                && dependency.path.is_none()
                && least.is_some_and(|least| starts_in_range(least, pin))
                && !dependency.req.matches(pin)
        };
        let mut others = (self.packages().iter())
            .filter(|package| owner.is_none_or(|owner| owner.id != package.id));
        let rival = others.find(|package| package.dependencies.iter().any(excludes));
        let rival = rival.map(|package| package.name.to_string());
        rival.or_else(|| self.locked_user(name, pin))
    }

    /// A crate outside the workspace that uses another version in the range of `pin`. The lock
    /// file does not say whether it would accept `pin`.
    fn locked_user(&self, name: &str, pin: &Version) -> Option<String> {
        let text = std::fs::read_to_string(self.root().join("Cargo.lock")).ok()?;
        let Lock { package: locked } = toml_edit::de::from_str(&text).ok()?;
        let displaced = locked.iter().find(|other| {
            other.name == name && other.version != *pin && range(&other.version) == range(pin)
        })?;
        let version = displaced.version.to_string();
        let names_it = |entry: &String| {
            let mut words = entry.split(' ');
            words.next() == Some(name) && words.next().is_none_or(|other| other == version)
        };
        let is_member = |user: &Locked| user.source.is_none() && self.package(&user.name).is_some();
        let mut users = locked.iter().filter(|user| !is_member(user));
        let user = users.find(|user| user.dependencies.iter().any(names_it))?;
        Some(user.name.clone())
    }
}

fn range(version: &Version) -> (u64, Option<u64>) {
    (version.major, (version.major == 0).then_some(version.minor))
}

fn starts_in_range(least: &Comparator, pin: &Version) -> bool {
    (least.major, least.minor.filter(|_| least.major == 0)) == range(pin)
}
