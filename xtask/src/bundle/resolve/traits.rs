//! A method call needs its trait in scope, and so needs imports that nothing names.
//!
//! ```text
//! use kit::Digits;    fn main() { 42.digits(); }
//! ```

use super::item::Kind;
use super::lookup::{LocalImports, Target};
use super::types::Type;
use super::{Index, ItemId, Namespace, ScopeId, Site, standard};
use crate::bundle::syntax::{SyntaxKind, Tokens};
use rustc_hash::{FxHashMap, FxHashSet};
use std::rc::Rc;

#[derive(Default)]
pub struct TraitsInScope {
    pub by_member: FxHashMap<&'static str, Vec<TraitMember>>,
    /// The routes to the traits whose members are not known.
    pub for_any_member: Vec<ItemId>,
}

/// A member of a trait that is in scope.
#[derive(Clone)]
pub struct TraitMember {
    pub name: &'static str,
    /// The declaration, if the trait is the program's.
    pub item: Option<ItemId>,
    /// The trait, and the imports that bring it into scope.
    pub route: Rc<[ItemId]>,
}

impl Index<'_> {
    pub(super) fn traits_in(&self, scope: ScopeId) -> Rc<TraitsInScope> {
        let mut known = self.traits.borrow_mut();
        Rc::clone(known.entry(scope).or_insert_with(|| {
            let mut traits = TraitsInScope::default();
            traits.add_scope(self, scope, scope);
            Rc::new(traits)
        }))
    }

    /// The members that a `dyn` of these traits has, whether or not anything calls them.
    pub(super) fn vtable_members(&self, mut traits: Vec<ItemId>) -> Vec<ItemId> {
        let (mut members, mut seen) = (Vec::new(), FxHashSet::default());
        while let Some(of) = traits.pop() {
            if seen.insert(of) {
                members.extend(self.members(of));
                let supertraits = self.types_in(of).bounds_on(Type::SELF, self.items[of].node);
                traits.extend(
                    supertraits
                        .iter()
                        .filter_map(|bound| bound.trait_ref.item()),
                );
            }
        }
        members.retain(|&member| !self.items[member].head().has_run(&["Self", ":", "Sized"]));
        members
    }
}

impl TraitsInScope {
    pub fn of_imports(index: &Index, site: Site, imports: &LocalImports) -> Self {
        let mut traits = Self::default();
        for (import, [as_type, ..]) in &imports.all {
            for item in as_type.own_targets() {
                match (import.name, index.items[item].inner_scope()) {
                    ("*", Some(source)) => traits.add_scope(index, source, site.scope),
                    _ => traits.add(index, Target::Item(item), &[], as_type.via.clone()),
                }
            }
        }
        traits
    }

    /// Adds the traits of `scope` that `viewer` sees, and those behind its globs.
    fn add_scope(&mut self, index: &Index, scope: ScopeId, viewer: ScopeId) {
        let mut seen = FxHashSet::default();
        let mut pending = vec![(scope, Some(viewer), Vec::new())];
        while let Some((scope, viewer, route)) = pending.pop() {
            let bindings = index.scopes[scope].maybe_traits.iter();
            for binding in bindings.filter(|binding| index.is_visible(binding, viewer)) {
                let (targets, via) = index.follow(binding.item, Namespace::Type);
                for target in targets {
                    self.add(index, target, &via, [&route[..], &via].concat());
                }
            }
            for (glob, source, viewer) in index.globs(scope, viewer) {
                let route = route.iter().copied().chain(index.glob_route(glob));
                match source {
                    Some(source) if seen.insert((source, viewer)) => {
                        pending.push((source, viewer, route.collect()))
                    }
                    Some(_) => {}
                    None => self.for_any_member.extend(route),
                }
            }
        }
    }

    /// `target` may be a trait. The `imports` lead to it, and are the end of the `route`.
    fn add(&mut self, index: &Index, target: Target, imports: &[ItemId], mut route: Vec<ItemId>) {
        route.extend(target.item());
        let members = match target {
            Target::Item(item) => own_members(index, item),
            Target::Foreign => imports.iter().find_map(|&it| standard_members(index, it)),
        };
        let is_complete = |members: &Members| members.iter().all(|(name, _)| !name.is_empty());
        if !members.as_ref().is_some_and(is_complete) {
            self.for_any_member.extend(&route);
        }
        let route = Rc::<[_]>::from(route);
        for (name, item) in members.unwrap_or_default() {
            let route = route.clone();
            let namesakes = self.by_member.entry(name).or_default();
            namesakes.push(TraitMember { name, item, route });
        }
    }
}

/// Names with their declarations. A macro call that could not be expanded has no name.
type Members = Vec<(&'static str, Option<ItemId>)>;

fn own_members(index: &Index, item: ItemId) -> Option<Members> {
    let mut members = match index.items[item].kind {
        Kind::Trait => index.members(item),
        Kind::Opaque => return None,
        _ => Vec::new(),
    };
    // An associated type is found through a bound, never through the scope.
    members.retain(|&member| index.items[member].node.kind() != SyntaxKind::TYPE_ALIAS);
    Some(Vec::from_iter(
        members.iter().map(|&it| (index.items[it].name(), Some(it))),
    ))
}

/// The methods that an import from outside the program brings, if they are known.
fn standard_members(index: &Index, item: ItemId) -> Option<Members> {
    let import = index.items[item].import().filter(|it| it.name != "*")?;
    let methods = match import.path.segments[..] {
        [.., last] if last.name.starts_with(char::is_lowercase) => Vec::new(),
        [first, .., module, last] | [first @ module, last]
            if matches!(first.name, "std" | "core" | "alloc") =>
        {
            standard::methods(module.name, last.name)?
        }
        _ => return None,
    };
    Some(methods.into_iter().map(|name| (name, None)).collect())
}
