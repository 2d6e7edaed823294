//! A method call needs its trait in scope, so it keeps imports that nothing names.

use super::rules::is_open;
use crate::bundle::names::{Index, ItemId, Kind, Namespace, ScopeId, Target};
use rustc_hash::{FxHashMap, FxHashSet};

/// The standard modules whose only traits with methods are in the prelude.
const WITHOUT_TRAITS: &[&str] = &[
    "array",
    "atomic",
    "binary_heap",
    "boxed",
    "btree_map",
    "btree_set",
    "cell",
    "cmp",
    "collections",
    "hash_map",
    "hash_set",
    "marker",
    "mem",
    "num",
    "option",
    "ptr",
    "rc",
    "result",
    "sync",
    "time",
    "vec",
    "vec_deque",
];

/// What has to stay for the traits in one scope to apply.
#[derive(Default)]
pub struct TraitsInScope {
    pub by_member: FxHashMap<&'static str, Vec<ItemId>>,
    /// For traits whose members are not known.
    pub for_any_member: Vec<ItemId>,
}

pub fn in_scope(
    index: &Index,
    members: &FxHashMap<ItemId, Vec<ItemId>>,
    scope: ScopeId,
) -> TraitsInScope {
    let mut traits = TraitsInScope::default();
    let mut seen = FxHashSet::default();
    let mut pending = vec![(scope, Some(scope), Vec::new())];
    while let Some((scope, viewer, route)) = pending.pop() {
        for binding in index.scopes[scope]
            .maybe_traits
            .iter()
            .filter(|binding| index.is_visible(binding, viewer))
        {
            let (targets, via) = index.follow(binding.item, Namespace::Type);
            let needed = || route.iter().chain(&via).copied();
            for target in targets {
                match target {
                    Target::Foreign if via.iter().all(|&item| may_be_trait(index, item)) => {
                        traits.for_any_member.extend(needed());
                    }
                    Target::Item(item)
                        if matches!(index.items[item].kind, Kind::Trait | Kind::Opaque(_)) =>
                    {
                        let members = members.get(&item).map_or(&[][..], Vec::as_slice);
                        if is_open(index, members) || is_open(index, &[item]) {
                            traits.for_any_member.extend(needed().chain([item]));
                        }
                        for &member in members {
                            let name = index.items[member].name();
                            traits
                                .by_member
                                .entry(name)
                                .or_default()
                                .extend(needed().chain([item]));
                        }
                    }
                    _ => {}
                }
            }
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

/// False only for an import of something standard that is plainly no trait.
fn may_be_trait(index: &Index, item: ItemId) -> bool {
    let Some(import) = index.items[item].import() else {
        return true;
    };
    match &import.path.segments[..] {
        [first, .., last]
            if matches!(first.name, "std" | "core" | "alloc") && import.name != "*" =>
        {
            let module = import.path.segments[import.path.segments.len() - 2].name;
            last.name.starts_with(char::is_uppercase)
                && !WITHOUT_TRAITS.contains(&module)
                && !matches!(
                    last.name,
                    "String" | "Formatter" | "BufReader" | "BufWriter"
                )
        }
        _ => true,
    }
}
