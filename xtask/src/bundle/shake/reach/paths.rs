//! Keeps what a path, an import or a member's name needs.

use super::Walk;
use super::code::Context;
use crate::bundle::ids::SOLVER;
use crate::bundle::resolve::{
    Import, ItemId, Kind, Namespace, Owner, Path, Provider, Resolution, Target, Type, Within,
};
use crate::bundle::shake::facts::{Code, Fact};
use crate::bundle::shake::traits;
use crate::bundle::syntax::{TokenId, Tokens};

impl Walk<'_> {
    pub(super) fn module_import(&mut self, id: ItemId, import: &Import) {
        if let Some(provider) = self.import(id, import, false) {
            self.crossings
                .note_import(import.path.segments[0].id, provider);
        }
    }

    /// Keeps what an import needs: all that it names if it `is_whole`, else what look-ups have
    /// already found through it. Returns the prelude entry that it starts from.
    pub(super) fn import(
        &mut self,
        id: ItemId,
        import: &Import,
        is_whole: bool,
    ) -> Option<Provider> {
        if import.name == "*" {
            self.facts.need(self.index.glob_route(id), Code::Traced);
            return self.index.resolved_globs.get(&id)?.prelude;
        }
        let all = self.index.resolve_import(id, import)?;
        let is_real = |found: &Resolution| {
            found
                .targets
                .iter()
                .any(|&target| !self.is_stand_in(target))
        };
        let has_real = all.iter().any(is_real);
        let named = all
            .iter()
            .filter(|found| is_whole && !found.targets.is_empty() && is_real(found) == has_real);
        let named = named.flat_map(Resolution::items);
        let named: Vec<_> = named
            .filter(|&item| self.survey.coverage.can_meet(id, item))
            .collect();
        self.facts.need(named, Code::Traced);
        let [.., as_macro] = &*all;
        if !as_macro.is_textual
            && import.path.segments.len() == 1
            && self.index.crate_of(id) != SOLVER
        {
            self.crossings.note_bare_call(import.path.last().name);
        }
        all.iter().find_map(|found| found.prelude)
    }

    /// Adds imports to the code's block. `modules` are those that the code declares.
    pub(super) fn local_imports(
        &mut self,
        context: &mut Context,
        imports: &[(Import, Within)],
        modules: &[&str],
    ) {
        if imports.is_empty() {
            return;
        }
        if context.vantage.scope == self.index.items[context.item].vantage.scope {
            context.vantage = self.index.enter_block(context.vantage);
        }
        let first = self.index.next_item();
        for (import, _) in imports {
            self.index
                .add_local_import(context.item, context.vantage, import);
        }
        if imports.iter().any(|(import, _)| import.name == "*") {
            self.index.resolve_globs(first);
        }
        for (item, (import, within)) in self.index.items_from(first).zip(imports) {
            let head = import.path.segments[0].name;
            if let (Some(provider), false) =
                (self.import(item, import, true), import.path.is_global)
            {
                self.borrow(
                    *context,
                    head,
                    provider,
                    within.brace.filter(|_| !modules.contains(&head)),
                );
            }
        }
    }

    /// What a path may mean on the systems that have the code in which it stands.
    pub(super) fn resolve(
        &self,
        context: Context,
        path: &Path,
        namespace: Namespace,
    ) -> Resolution {
        let mut found = self.index.resolve(context.vantage, path, namespace);
        let can_meet = |item| self.survey.coverage.can_meet(context.item, item);
        found
            .targets
            .retain(|target| target.item().is_none_or(can_meet));
        found.via.retain(|&item| can_meet(item));
        found
            .members
            .retain(|&(owner, _)| !matches!(owner, Owner::Item(item) if !can_meet(item)));
        found
    }

    pub(super) fn path(&mut self, context: Context, path: &Path, module: Option<TokenId>) {
        self.facts.learn(Fact::Foreign(path.last().name));
        match path.segments[..] {
            [head, member, ref rest @ ..] if head.name == "Self" => {
                self.owned_member(
                    context,
                    context.self_type.map_or(Owner::Unknown, Owner::Item),
                    member.name,
                );
                return rest
                    .iter()
                    .for_each(|member| self.owned_member(context, Owner::Unknown, member.name));
            }
            [only]
                if !path.is_global
                    && module.is_none()
                    && !only.name.starts_with(char::is_uppercase)
                    && !self.resolved_names.insert((
                        context.vantage.scope,
                        only.name,
                        context.code,
                    )) =>
            {
                return;
            }
            _ => {}
        }
        for namespace in [Namespace::Type, Namespace::Value] {
            let found = self.resolve(context, path, namespace);
            let is_module = |target: &Target| {
                target
                    .item()
                    .is_some_and(|item| matches!(self.index.items[item].kind, Kind::Module(_)))
            };
            let is_variable = found.prelude.is_some()
                || !found.targets.is_empty() && found.targets.iter().all(is_module);
            if path.segments.len() > 1 || path.is_global || !is_variable {
                self.keep(context, path, &found, module);
            }
            if namespace == Namespace::Type && context.is_body && found.members.is_empty() {
                self.body_names_trait(context, &found);
            }
        }
        // A module within the code sees the prelude, whatever the module around it declares.
        let (head, krate) = (path.segments[0].name, self.index.crate_of(context.item));
        if let (Some(&provider), true) = (
            self.index.crates[krate].externs.get(head),
            module.is_some() && path.segments.len() > 1,
        ) {
            self.borrow(context, head, provider, module);
        }
    }

    /// A function within a body may have bounds, which no instance of the program's items shows.
    fn body_names_trait(&mut self, context: Context, found: &Resolution) {
        for item in found.targets.iter().filter_map(|target| target.item()) {
            if matches!(self.index.items[item].kind, Kind::Trait) {
                self.require_of_signature(context.item, item);
            }
        }
    }

    fn traits_at(&self, context: Context, path: &Path) -> Vec<ItemId> {
        let found = self
            .index
            .resolve(context.vantage, path, Namespace::Type)
            .targets
            .into_iter();
        found
            .filter_map(Target::item)
            .filter(|&item| matches!(self.index.items[item].kind, Kind::Trait))
            .collect()
    }

    /// A type or a constant of an impl leaves no instance behind.
    pub(super) fn qualifier(&mut self, context: Context, subject: &Path, by: &Path) {
        let subject = match self.index.types_in(context.item).starting_with(subject) {
            // What holds for a parameter, its bounds ask for.
            Type::Parameter(_) => return,
            subject => subject,
        };
        for of in self.traits_at(context, by) {
            self.require_with_any_arguments(subject.clone(), of);
        }
    }

    /// Every method has its place in the table of a trait object, called or not.
    pub(super) fn trait_object(&mut self, context: Context, path: &Path) {
        let (index, mut pending, mut seen) = (
            &self.survey.index,
            self.traits_at(context, path),
            Vec::new(),
        );
        while let Some(of) = pending.pop() {
            if !seen.contains(&of) {
                seen.push(of);
                let is_listed =
                    |&member: &ItemId| !index.items[member].head().has_run(&["Self", ":", "Sized"]);
                self.facts.need(
                    index.members(of).into_iter().filter(is_listed),
                    Code::Traced,
                );
                let supertraits = index
                    .types_in(of)
                    .bounds_on(Type::SELF, index.items[of].node);
                pending.extend(supertraits.iter().filter_map(|bound| bound.by.item()));
            }
        }
    }

    pub(super) fn keep(
        &mut self,
        context: Context,
        path: &Path,
        found: &Resolution,
        module: Option<TokenId>,
    ) {
        self.facts.need(found.items(), context.code);
        self.allow_for_alternatives(context, found);
        found
            .members
            .iter()
            .for_each(|&(owner, name)| self.owned_member(context, owner, name));
        if let Some(provider) = found.prelude {
            self.borrow(context, path.segments[0].name, provider, module);
        }
    }

    pub(super) fn borrow(
        &mut self,
        context: Context,
        name: &'static str,
        provider: Provider,
        module: Option<TokenId>,
    ) {
        let module = module.unwrap_or(self.index.scopes[context.vantage.scope].closing_brace);
        self.crossings.note_borrowed(module, name, provider);
    }

    fn owned_member(&mut self, context: Context, owner: Owner, name: &'static str) {
        let owner = match owner {
            Owner::Item(alias) if matches!(self.index.items[alias].kind, Kind::Alias) => self
                .index
                .type_of(alias, Vec::new())
                .item()
                .map_or(Owner::Unknown, Owner::Item),
            _ if context.has_aliases => Owner::Unknown,
            owner => owner,
        };
        match owner {
            Owner::Item(owner) => self
                .facts
                .learn(Fact::Inherent(self.index.items[owner].name(), name)),
            Owner::Unknown => self.facts.learn(Fact::Associated(name)),
            Owner::Outside => {}
        }
        self.note_member(context, name);
    }

    /// A member whose owner is not known.
    pub fn member(&mut self, context: Context, name: &'static str) {
        self.owned_member(context, Owner::Unknown, name);
    }

    fn note_member(&mut self, context: Context, name: &'static str) {
        self.facts.learn(Fact::Named(name, context.code));
        let is_unexplained = context.is_body
            && !self.survey.instances.explains(name)
            && !name.starts_with(char::is_uppercase);
        if is_unexplained {
            self.facts.learn(Fact::Unexplained(name));
        }
        let module = self.index.module_of(context.vantage.scope);
        for scope in self.index.blocks(context.vantage.scope).chain([module]) {
            let traits = self
                .traits
                .entry((scope, context.code))
                .or_insert_with(|| traits::in_scope(&self.index, scope));
            self.facts
                .need(std::mem::take(&mut traits.for_any_member), Code::Traced);
            for offer in traits.by_member.remove(name).unwrap_or_default() {
                let is_unbuilt = |&item: &ItemId| self.survey.coverage.is_unbuilt(item);
                let code = match offer.route.iter().chain(&offer.member).any(is_unbuilt) {
                    true => Code::Unseen,
                    false => context.code,
                };
                // An instance shows whether traced code calls the method of this very trait.
                let is_traced = |&member: &ItemId| {
                    code == Code::Traced
                        && !is_unexplained
                        && self.index.items[member].is_function()
                };
                let premise = offer.member.filter(is_traced).map(Fact::live);
                offer
                    .route
                    .iter()
                    .for_each(|&item| self.facts.when(premise, Fact::Needed(item, code)));
            }
        }
    }
}
