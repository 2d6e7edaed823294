//! What a macro's bare name means, by textual order and by `#[macro_use]`.

use super::item::Kind;
use super::lookup::{Resolution, Target};
use super::paths::Path;
use super::scopes::Provider;
use super::{Index, ItemId, Namespace, ScopeId, Site};
use crate::bundle::ids::{CrateId, SOLVER};
use crate::bundle::load::Role;
use crate::bundle::syntax::TokenId;

const STANDARD_MACROS: &str = "assert assert_eq assert_ne dbg debug_assert debug_assert_eq debug_assert_ne \
    eprint eprintln format matches panic print println todo unimplemented unreachable vec write writeln";

pub fn is_standard_macro(name: &str) -> bool {
    STANDARD_MACROS.split(' ').any(|known| known == name)
}

impl Index<'_> {
    /// Returns whether the textual order settles what a macro's bare name means.
    pub(super) fn textual_head(&self, site: Site, path: &Path, found: &mut Resolution) -> bool {
        let (name, krate) = (path.last().name, self.scopes[site.scope].krate);
        let is_namesake = |&item: &ItemId| self.items[item].name() == name;
        let mut macros = self.resolve_textually(site, path);
        let is_settled = macros.iter().any(|&item| !self.items[item].is_conditional);
        let hides_another = site.macros.iter().copied().filter(is_namesake).count() > macros.len();
        macros.extend(
            self.crates[krate]
                .late_macros
                .iter()
                .copied()
                .filter(is_namesake),
        );
        found
            .targets
            .extend(macros.iter().copied().map(Target::Item));

        // A library's exported macro is renamed, so from now on it is found by its path.
        let exports = macros.iter().map(|&item| match self.items[item].kind {
            Kind::Macro(export) if krate != SOLVER && !hides_another => export,
            _ => None,
        });
        match (macros.first(), exports.collect::<Option<Vec<_>>>()) {
            (Some(&first), Some(exports)) => {
                let mut by_path = Resolution::default();
                self.search(
                    self.module_of(site.scope),
                    name,
                    Namespace::Macro,
                    &mut by_path,
                );
                match by_path.targets.contains(&Target::Item(first)) {
                    true => found.via.extend(by_path.via),
                    false => found.prelude = Some(Provider::Macro(self.macro_id(first))),
                }
                found.via.extend(exports);
                true
            }
            (first, _) => {
                found.is_textual = first.is_some();
                is_settled
            }
        }
    }

    /// The `macro_rules!` that a bare name means by textual order.
    pub fn resolve_textually(&self, site: Site, path: &Path) -> Vec<ItemId> {
        match (&path.segments[..], path.is_global) {
            ([only], false) => site.macros.find(only.name).copied().collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn macro_use(
        &self,
        krate: CrateId,
        name: &'static str,
        found: &mut Resolution,
    ) -> Option<Provider> {
        // A later `#[macro_use]` shadows an earlier one.
        let mut offers = self.crates[krate]
            .macro_crates
            .iter()
            .rev()
            .filter_map(|taken| {
                let (Provider::Crate(source), true) = (
                    taken.provider,
                    taken.listed.is_empty() || taken.listed.contains(&name),
                ) else {
                    return None;
                };
                let mut offer = Resolution::default();
                self.search_as(
                    None,
                    ScopeId::root(source),
                    name,
                    Namespace::Macro,
                    &mut offer,
                );
                let provider = match offer.targets.first()?.item() {
                    Some(item) => Provider::Macro(self.macro_id(item)),
                    None => Provider::Reexport(source, name),
                };
                Some((taken.undecided, provider, offer))
            });
        let (undecided, provider, offer) = offers.next()?;
        if undecided.is_some()
            && (is_standard_macro(name) || offers.any(|(_, other, _)| other != provider))
        {
            self.undecided.set(undecided);
        }
        found.targets.extend(offer.targets);
        found.via.extend(offer.via);
        Some(provider)
    }

    /// A procedural macro has run already, and is in the index only so that its imports resolve.
    pub(super) fn is_procedural_macro(&self, target: Target) -> bool {
        target.item().is_some_and(|item| {
            matches!(self.items[item].kind, Kind::Macro(_))
                && self.crates[self.crate_of(item)].role == Role::Procedural
        })
    }

    /// Whether `item` is an import of nothing but such a macro.
    pub fn imports_procedural_macro(&self, item: ItemId) -> bool {
        let targets = Namespace::ALL
            .map(|namespace| self.follow(item, namespace).0)
            .concat();
        self.items[item].import().is_some()
            && !targets.is_empty()
            && targets.into_iter().all(|it| self.is_procedural_macro(it))
    }

    /// The token that names a macro in its definition.
    pub fn macro_id(&self, item: ItemId) -> TokenId {
        self.items[item]
            .node
            .name()
            .map_or(TokenId::NONE, |name| name.id)
    }
}
