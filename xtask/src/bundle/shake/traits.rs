//! A method call needs its trait in scope, so it keeps imports that nothing names.

use super::standard;
use crate::bundle::resolve::{Index, ItemId, Kind, Namespace, ScopeId, Target};
use crate::bundle::syntax::SyntaxKind;
use rustc_hash::{FxHashMap, FxHashSet};

/// What has to stay for the traits in one scope to apply.
#[derive(Default)]
pub struct TraitsInScope {
    pub by_member: FxHashMap<&'static str, Vec<Offer>>,
    /// For traits whose members are not known.
    pub for_any_member: Vec<ItemId>,
}

/// A trait that has a member of some name.
pub struct Offer {
    /// Set if the trait is the program's.
    pub member: Option<ItemId>,
    /// The trait, and the imports that bring it into scope.
    pub route: Vec<ItemId>,
}

impl TraitsInScope {
    fn offer(&mut self, name: &'static str, member: Option<ItemId>, route: &[ItemId]) {
        self.by_member.entry(name).or_default().push(Offer {
            member,
            route: route.to_vec(),
        });
    }

    fn add(&mut self, index: &Index, target: Target, imports: &[ItemId], mut route: Vec<ItemId>) {
        let Target::Item(item) = target else {
            return match imports
                .iter()
                .find_map(|&import| standard_methods(index, import))
            {
                Some(methods) => methods
                    .into_iter()
                    .for_each(|name| self.offer(name, None, &route)),
                None => self.for_any_member.extend(route),
            };
        };
        route.push(item);
        let is_opaque = |item: ItemId| matches!(index.items[item].kind, Kind::Opaque);
        let is_trait = matches!(index.items[item].kind, Kind::Trait);
        let members = if is_trait {
            index.members(item)
        } else {
            Vec::new()
        };
        if is_opaque(item) || members.iter().copied().any(is_opaque) {
            self.for_any_member.extend(&route);
        }
        // An associated type is found through a bound, never through the scope.
        for member in members
            .into_iter()
            .filter(|&member| index.items[member].node.kind() != SyntaxKind::TYPE_ALIAS)
        {
            self.offer(index.items[member].name(), Some(member), &route);
        }
    }
}

pub fn in_scope(index: &Index, scope: ScopeId) -> TraitsInScope {
    let mut traits = TraitsInScope::default();
    let mut seen = FxHashSet::default();
    let mut pending = vec![(scope, Some(scope), Vec::new())];
    while let Some((scope, viewer, route)) = pending.pop() {
        let bindings = index.scopes[scope].maybe_traits.iter();
        for binding in bindings.filter(|binding| index.is_visible(binding, viewer)) {
            let (targets, via) = index.follow(binding.item, Namespace::Type);
            targets
                .into_iter()
                .for_each(|target| traits.add(index, target, &via, [&route[..], &via].concat()));
        }
        for (glob, source, viewer) in index.globs(scope, viewer) {
            let route = route.iter().copied().chain(index.glob_route(glob));
            match source {
                Some(source) if seen.insert((source, viewer)) => {
                    pending.push((source, viewer, route.collect()))
                }
                Some(_) => {}
                None => traits.for_any_member.extend(route),
            }
        }
    }
    traits
}

/// The methods that an import from outside the program brings, if that is plain.
fn standard_methods(index: &Index, item: ItemId) -> Option<Vec<&'static str>> {
    let import = index.items[item]
        .import()
        .filter(|import| import.name != "*")?;
    match import.path.segments[..] {
        [.., last] if last.name.starts_with(char::is_lowercase) => Some(Vec::new()),
        [first, .., module, last] | [first @ module, last]
            if matches!(first.name, "std" | "core" | "alloc") =>
        {
            let is_no_trait = standard::WITHOUT_TRAITS.contains(&module.name)
                || standard::PLAIN_TYPES.contains(&last.name);
            standard::methods(last.name).or(is_no_trait.then(Vec::new))
        }
        _ => None,
    }
}
