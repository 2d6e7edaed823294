//! Reads what cargo-compete keeps about a problem, so that its packages work where they lie.

use cargo_metadata::{Package, Target};

/// A program's line in `[package.metadata.cargo-compete]`.
pub struct Entry<'a> {
    pub alias: &'a str,
    pub url: Option<&'a str>,
}

impl<'a> Entry<'a> {
    pub fn of(package: &'a Package, target: &Target) -> Option<Self> {
        let kind = if target.is_bin() { "bin" } else { "example" };
        let entries = package.metadata["cargo-compete"][kind].as_object()?;
        // Its older versions key an entry by the alias, and nest the address.
        let (key, entry) = entries
            .get_key_value(&target.name)
            .or_else(|| (entries.iter()).find(|(_, entry)| entry["name"] == target.name))?;
        Some(Self {
            alias: entry["alias"].as_str().unwrap_or(key),
            url: (entry["problem"].as_str()).or(entry["problem"]["url"].as_str()),
        })
    }
}
