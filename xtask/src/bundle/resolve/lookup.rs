//! Name resolution: which items a path may mean, and which imports it passes through.

use super::item::Kind;
use super::paths::{Import, Path};
use super::scopes::{Binding, Provider};
use super::{Index, ItemId, Namespace, ScopeId, Site};
use rustc_hash::FxHashSet;
use std::rc::Rc;

#[derive(Clone, Copy, PartialEq)]
pub enum Target {
    Item(ItemId),
    /// Something in a crate that is not bundled.
    Foreign,
}

impl Target {
    pub fn item(self) -> Option<ItemId> {
        match self {
            Self::Item(item) => Some(item),
            Self::Foreign => None,
        }
    }
}

/// What stands before the last name of `Owner::name`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Owner {
    /// A type, an alias or a trait.
    Item(ItemId),
    /// A foreign type or a generic parameter, whose members in this program are a trait's.
    Outside,
    Unknown,
}

#[derive(Clone, Default)]
pub struct Resolution {
    pub targets: Vec<Target>,
    /// The modules and imports that have to stay for the path to resolve.
    pub via: Vec<ItemId>,
    /// The segments that may name associated items.
    pub members: Vec<(Owner, &'static str)>,
    /// Set when the first segment comes from a prelude.
    pub prelude: Option<Provider>,
    pub is_textual: bool,
}

/// The `use` lines within a function. Blocks are not told apart: each import counts in the whole
/// function, beside what it hides.
#[derive(Default)]
pub struct LocalImports {
    /// Each import, with its meaning in each namespace.
    pub all: Vec<(Import, [Resolution; 3])>,
}

impl Index<'_> {
    pub fn resolve(&self, site: Site, path: &Path, namespace: Namespace) -> Resolution {
        self.resolve_with(site, &LocalImports::default(), path, namespace)
    }

    /// The same, within a function that has these `imports`.
    pub(super) fn resolve_with(
        &self,
        site: Site,
        imports: &LocalImports,
        path: &Path,
        namespace: Namespace,
    ) -> Resolution {
        let mut found = Resolution::default();
        let Some((&head, tail)) = path.segments.split_first() else {
            return found;
        };
        let namespace_at = |index: usize| {
            if index == tail.len() {
                namespace
            } else {
                Namespace::Type
            }
        };
        match namespace_at(0) {
            Namespace::Type if path.is_global => _ = self.extern_crate(site, head.name, &mut found),
            _ if path.is_global => {}
            namespace => self.head(site, imports, path, namespace, &mut found),
        }
        for (index, segment) in tail.iter().enumerate() {
            let owners = std::mem::take(&mut found.targets);
            if owners.is_empty() {
                found.members.push((
                    if index == 0 {
                        Owner::Outside
                    } else {
                        Owner::Unknown
                    },
                    segment.name,
                ));
            }
            for owner in owners {
                self.step(
                    site,
                    owner,
                    segment.name,
                    namespace_at(index + 1),
                    &mut found,
                );
            }
        }
        found.tidy();
        found
    }

    fn head(
        &self,
        site: Site,
        imports: &LocalImports,
        path: &Path,
        namespace: Namespace,
        found: &mut Resolution,
    ) {
        let head = path.segments[0];
        let (module, krate) = (self.module_of(site.scope), self.scopes[site.scope].krate);
        let named = match head.name {
            "crate" => Some(ScopeId::root(krate)),
            "$crate" => Some(ScopeId::root(head.id.krate)),
            "self" => Some(module),
            "super" => self.parent_module(module),
            _ => None,
        };
        if let Some(scope) = named {
            let owner = self.scopes[scope]
                .owner
                .filter(|_| namespace == Namespace::Type);
            return found.targets.extend(owner.map(Target::Item));
        }
        if namespace == Namespace::Macro && self.textual_head(site, path, found) {
            return;
        }
        let before = found.targets.len();
        self.search(module, head.name, namespace, found);
        // `use std::cmp::max` brings no macro, but the index cannot look into `std` to see that.
        let is_deep_import = |&item: &ItemId| match &self.items[item].kind {
            Kind::Import(import) => import.path.segments.len() > 2,
            _ => false,
        };
        let is_no_macro = namespace == Namespace::Macro
            && found.targets == [Target::Foreign]
            && found.via.iter().any(is_deep_import);
        if (found.targets.len() == before || is_no_macro) && !found.is_textual {
            found.prelude = match namespace {
                Namespace::Type => self.extern_crate(site, head.name, found),
                Namespace::Macro => self.macro_use(krate, head.name, found),
                Namespace::Value => None,
            };
        }
        // A block's import shadows only within the block, so both meanings count.
        for block in self.blocks(site.scope) {
            self.search(block, head.name, namespace, found);
        }
        imports.search(self, site, head.name, namespace, found);
    }

    fn step(
        &self,
        site: Site,
        owner: Target,
        name: &'static str,
        namespace: Namespace,
        found: &mut Resolution,
    ) {
        let Target::Item(owner) = owner else {
            found.members.push((Owner::Outside, name));
            return found.targets.push(Target::Foreign);
        };
        found.via.push(owner);
        match (&self.items[owner].kind, name) {
            (Kind::Module(_), "self") => return found.targets.push(Target::Item(owner)),
            (&Kind::Module(scope), "super") => {
                let parent = self
                    .parent_module(scope)
                    .and_then(|parent| self.scopes[parent].owner);
                return found.targets.extend(parent.map(Target::Item));
            }
            (Kind::Module(_), _) => {}
            (Kind::Type(_) | Kind::Alias | Kind::Trait, _) => {
                found.members.push((Owner::Item(owner), name))
            }
            _ => found.members.push((Owner::Unknown, name)),
        }
        if let Some(scope) = self.items[owner].inner_scope() {
            let viewer =
                (self.scopes[scope].krate == self.scopes[site.scope].krate).then_some(site.scope);
            self.search_as(viewer, scope, name, namespace, found);
        }
    }

    fn extern_crate(&self, site: Site, name: &str, found: &mut Resolution) -> Option<Provider> {
        let provider = *self.crates[self.scopes[site.scope].krate]
            .externs
            .get(name)?;
        found.targets.push(match provider {
            Provider::Crate(krate) => Target::Item(ItemId::root(krate)),
            _ => Target::Foreign,
        });
        Some(provider)
    }

    /// What the foreign item that was `found` under `name` is called at home.
    pub fn original_name(&self, name: &'static str, found: &Resolution) -> &'static str {
        let mut imports = found
            .via
            .iter()
            .filter_map(|&item| self.items[item].import());
        let renaming =
            imports.find(|import| import.name == name && import.path.last().name != name);
        renaming.map_or(name, |import| import.path.last().name)
    }

    /// Looks among a scope's own names, then through its globs.
    pub fn search(&self, scope: ScopeId, name: &str, namespace: Namespace, found: &mut Resolution) {
        self.search_as(Some(scope), scope, name, namespace, found);
    }

    /// The same, for code in `viewer`, or in another crate if that is `None`.
    pub(super) fn search_as(
        &self,
        viewer: Option<ScopeId>,
        scope: ScopeId,
        name: &str,
        namespace: Namespace,
        found: &mut Resolution,
    ) {
        let mut seen = FxHashSet::default();
        self.search_from(scope, viewer, name, namespace, &mut seen, found);
    }

    /// `viewer` is the smallest module around all the globs followed so far, if they share a crate.
    fn search_from(
        &self,
        scope: ScopeId,
        viewer: Option<ScopeId>,
        name: &str,
        namespace: Namespace,
        seen: &mut FxHashSet<(ScopeId, Option<ScopeId>)>,
        found: &mut Resolution,
    ) {
        let (mut is_shadowed, mut hidden) = (false, Vec::new());
        let bindings = self.scopes[scope].names.get(name).into_iter().flatten();
        for binding in bindings.filter(|binding| binding.namespaces.contains(&namespace)) {
            let (targets, via) = self.follow(binding.item, namespace);
            // Which namespaces a foreign name fills is unknown.
            is_shadowed |= !self.items[binding.item].is_conditional
                && targets.iter().any(|target| target.item().is_some());
            if self.is_visible(binding, viewer) {
                found.targets.extend(targets);
                found.via.extend(via);
            } else {
                hidden.extend(targets.into_iter().filter_map(Target::item).chain(via));
            }
        }
        // A private name still keeps out what a glob beside it would bring.
        if !hidden.is_empty() && !self.scopes[scope].globs.is_empty() {
            let mut behind = Resolution::default();
            self.search_globs(
                scope,
                viewer,
                name,
                namespace,
                &mut seen.clone(),
                &mut behind,
            );
            found
                .via
                .extend(hidden.into_iter().filter(|_| !behind.targets.is_empty()));
        }
        if !is_shadowed {
            self.search_globs(scope, viewer, name, namespace, seen, found);
        }
    }

    fn search_globs(
        &self,
        scope: ScopeId,
        viewer: Option<ScopeId>,
        name: &str,
        namespace: Namespace,
        seen: &mut FxHashSet<(ScopeId, Option<ScopeId>)>,
        found: &mut Resolution,
    ) {
        if self.scopes[scope].globs.is_empty() || !seen.insert((scope, viewer)) {
            return;
        }
        for (glob, source, viewer) in self.globs(scope, viewer) {
            let before = (found.targets.len(), found.via.len());
            if let Some(source) = source {
                self.search_from(source, viewer, name, namespace, seen, found);
            } else if (self.items[glob].import())
                .is_some_and(|it| it.brings_standard_module(name, namespace))
            {
                found.targets.push(Target::Foreign);
            }
            if source.is_none() || before != (found.targets.len(), found.via.len()) {
                found.via.extend(self.glob_route(glob));
            }
        }
    }

    /// The globs of `scope` that `viewer` sees: each with the scope that it opens, unless that is
    /// foreign, and with the viewer to go on with.
    pub fn globs(
        &self,
        scope: ScopeId,
        viewer: Option<ScopeId>,
    ) -> impl Iterator<Item = (ItemId, Option<ScopeId>, Option<ScopeId>)> {
        let onward = viewer.and_then(|viewer| {
            self.enclosing(viewer)
                .find(|&around| self.enclosing(scope).any(|other| other == around))
        });
        let visible = self.scopes[scope]
            .globs
            .iter()
            .filter(move |glob| self.is_visible(glob, viewer));
        visible.flat_map(move |glob| {
            let targets = self
                .resolved_globs
                .get(&glob.item)
                .map_or(&[][..], |found| &found.targets);
            let sources = targets
                .iter()
                .map(|target| self.items[target.item()?].inner_scope());
            let unresolved = targets.is_empty().then_some(None);
            sources
                .chain(unresolved)
                .map(move |source| (glob.item, source, onward))
        })
    }

    /// A glob import, and all that has to stay for it to resolve.
    pub fn glob_route(&self, glob: ItemId) -> impl Iterator<Item = ItemId> {
        let found = self.resolved_globs.get(&glob).into_iter();
        found.flat_map(Resolution::items).chain([glob])
    }

    pub fn is_visible(&self, binding: &Binding, viewer: Option<ScopeId>) -> bool {
        binding.within.is_none_or(|within| {
            viewer.is_some_and(|viewer| self.enclosing(viewer).any(|scope| scope == within))
        })
    }

    /// What a bound item stands for, and the imports on the way there.
    pub fn follow(&self, item: ItemId, namespace: Namespace) -> (Vec<Target>, Vec<ItemId>) {
        match &self.items[item].kind {
            Kind::Import(import) => match self.resolve_import(item, import) {
                Some(all) if !all[namespace as usize].targets.is_empty() => {
                    let found = &all[namespace as usize];
                    (found.targets.clone(), [&found.via[..], &[item]].concat())
                }
                _ => Default::default(),
            },
            &Kind::Export(definition) => (vec![Target::Item(definition)], vec![item]),
            _ => (vec![Target::Item(item)], Vec::new()),
        }
    }

    /// `None` within its own resolution, as for the first `grid` of `use grid::grid`.
    pub fn resolve_import(&self, item: ItemId, import: &Import) -> Option<Rc<[Resolution; 3]>> {
        if let Some(known) = self.resolved_imports.borrow().get(&item) {
            return known.clone();
        }
        self.resolved_imports.borrow_mut().insert(item, None);
        let imports = LocalImports::default();
        let all = Some(Rc::new(self.import_meanings(
            self.items[item].site,
            &imports,
            import,
        )));
        self.resolved_imports.borrow_mut().insert(item, all.clone());
        all
    }

    /// What `import` means in each namespace. One that leads nowhere in the program is foreign.
    pub(super) fn import_meanings(
        &self,
        site: Site,
        imports: &LocalImports,
        import: &Import,
    ) -> [Resolution; 3] {
        let mut all =
            Namespace::ALL.map(|namespace| match import.namespaces.contains(&namespace) {
                true => self.resolve_with(site, imports, &import.path, namespace),
                false => Resolution::default(),
            });
        if all.iter().all(|found| found.targets.is_empty()) {
            all.iter_mut()
                .for_each(|found| found.targets.push(Target::Foreign));
        }
        all
    }

    /// Resolves the globs from `first` on. One may lean on another, so this runs until they settle.
    pub fn resolve_globs(&mut self, first: ItemId) {
        const ROUNDS: usize = 32;
        for _ in 0..ROUNDS {
            self.resolved_imports
                .get_mut()
                .retain(|&item, _| item < first);
            let mut is_settled = true;
            for item in self.items_from(first) {
                let Some(import) = self.items[item].import() else {
                    continue;
                };
                if import.name != "*" {
                    continue;
                }
                // A glob never supplies its own path.
                let previous = self.resolved_globs.remove(&item);
                let found = self.resolve(self.items[item].site, &import.path, Namespace::Type);
                is_settled &= previous.is_some_and(|previous| previous.targets == found.targets);
                self.resolved_globs.insert(item, found);
            }
            if is_settled {
                break;
            }
        }
    }
}

impl Resolution {
    /// The targets that are items of the program.
    pub fn own_targets(&self) -> impl Iterator<Item = ItemId> {
        self.targets.iter().filter_map(|target| target.item())
    }

    /// The meanings that are left where only some items exist.
    pub fn limited_to(&self, exists: impl Fn(ItemId) -> bool) -> Self {
        let mut found = self.clone();
        found
            .targets
            .retain(|target| target.item().is_none_or(&exists));
        found.via.retain(|&item| exists(item));
        found
            .members
            .retain(|&(owner, _)| !matches!(owner, Owner::Item(item) if !exists(item)));
        found
    }

    /// The targets, and all that the path passed through.
    pub fn items(&self) -> impl Iterator<Item = ItemId> {
        self.via.iter().copied().chain(self.own_targets())
    }

    fn tidy(&mut self) {
        self.via.sort_unstable();
        self.via.dedup();
        self.targets.sort_unstable_by_key(|target| target.item());
        self.targets.dedup();
    }
}
