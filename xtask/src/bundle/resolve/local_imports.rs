//! The `use` lines within a function, which the index does not list.

use super::lookup::{LocalImports, Resolution, Target};
use super::paths::Import;
use super::{Index, Namespace, Site};

impl LocalImports {
    /// One import may start from another, so all are resolved again until none changes.
    pub fn extend<'i>(&mut self, index: &Index, site: Site, new: impl Iterator<Item = &'i Import>) {
        let known = self.all.len();
        (self.all).extend(new.map(|import| (import.clone(), Default::default())));
        let mut is_changed = self.all.len() > known;
        for _ in 0..self.all.len() {
            if !std::mem::take(&mut is_changed) {
                break;
            }
            for at in 0..self.all.len() {
                // An import never supplies its own path.
                let old = std::mem::take(&mut self.all[at].1);
                let new = index.import_meanings(site, self, &self.all[at].0);
                is_changed |= old
                    .iter()
                    .zip(&new)
                    .any(|(old, new)| old.targets != new.targets);
                self.all[at].1 = new;
            }
        }
    }

    /// Adds what the imports bring under `name`.
    pub fn search(
        &self,
        index: &Index,
        site: Site,
        name: &str,
        namespace: Namespace,
        found: &mut Resolution,
    ) {
        for (import, meanings) in &self.all {
            let meaning = &meanings[namespace as usize];
            if import.name == name && !meaning.targets.is_empty() {
                found.targets.extend(&meaning.targets);
                found.via.extend(&meaning.via);
            } else if import.name == "*" {
                for &source in &meanings[Namespace::Type as usize].targets {
                    match source
                        .item()
                        .and_then(|item| index.items[item].inner_scope())
                    {
                        Some(scope) => {
                            index.search_as(Some(site.scope), scope, name, namespace, found)
                        }
                        None if import.brings_standard_module(name, namespace) => {
                            found.targets.push(Target::Foreign);
                        }
                        None => {}
                    }
                }
            }
        }
    }
}
