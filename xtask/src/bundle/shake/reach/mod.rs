//! Walks from the solver through everything that its code mentions.

mod splices;

use super::arms::Unused;
use super::headers::{Header, headers};
use super::inference::Facts;
use super::rules::{self, Fact};
use super::traits::{self, TraitsInScope};
use super::{Crossings, Keep};
use crate::bundle::ids::Id;
use crate::bundle::load::Role;
use crate::bundle::names::{
    Import, Index, Item, ItemId, Kind, Mentions, Namespace, Owner, Path, Provider, Resolution,
    ScopeId, Segment, Target, Vantage,
};
use crate::bundle::record::SOLVER;
use crate::bundle::syntax::{SyntaxKind, TokenId, Tokens};
use rustc_hash::{FxHashMap, FxHashSet};
use splices::Splices;
use std::rc::Rc;

/// Which items stay, and the crossings between them.
pub fn reach(index: &mut Index, keep: Keep, unused: &Unused) -> (Facts, Crossings) {
    unpin_procedural_imports(index);
    let mut members = FxHashMap::<_, Vec<_>>::default();
    for (id, item) in index.items() {
        if let Kind::Member(container) | Kind::Opaque(Some(container)) = item.kind {
            members.entry(container).or_default().push(id);
        }
    }
    let headers = headers(index);
    let mut facts = Facts::new(rules::rules(index, &headers, &members));
    facts.keep([ItemId::root(SOLVER)]);
    if keep == Keep::Everything {
        let is_loaded = |&item: &ItemId| {
            matches!(
                index.crates[index.crate_of(item)].role,
                Role::Dependency | Role::OwnLibrary
            )
        };
        let all: Vec<_> = ItemId::up_to(index.items.len()).filter(is_loaded).collect();
        all.iter()
            .for_each(|&item| index.items[item].is_pinned = true);
        facts.keep(all);
    }
    let mut walk = Walk {
        index,
        facts,
        headers,
        members,
        unused,
        state: State::default(),
    };
    loop {
        while let Some(item) = walk.facts.next_unvisited() {
            walk.visit(item);
        }
        if !walk.splice_arguments() {
            break;
        }
    }
    let State {
        mut crossings,
        textual_exports,
        library_calls,
        ..
    } = walk.state;
    crossings.complete(walk.index, &walk.facts, &textual_exports, &library_calls);
    (walk.facts, crossings)
}

/// The solver stays whole, except for its imports of macros that have already run.
fn unpin_procedural_imports(index: &mut Index) {
    for id in ItemId::up_to(index.items.len()) {
        let Item {
            kind: Kind::Import(_),
            parent: Some(parent),
            ..
        } = index.items[id]
        else {
            continue;
        };
        if index.crate_of(id) == SOLVER && matches!(index.items[parent].kind, Kind::Module(_)) {
            let mut targets = Namespace::ALL
                .into_iter()
                .flat_map(|namespace| index.follow(id, namespace).0)
                .peekable();
            let is_spent =
                targets.peek().is_some() && targets.all(|target| is_stand_in(index, target));
            index.items[id].is_pinned = !is_spent;
        }
    }
}

fn is_stand_in(index: &Index, target: Target) -> bool {
    target.item().is_some_and(|item| {
        matches!(index.items[item].kind, Kind::Macro(_))
            && index.crates[index.crate_of(item)].role == Role::Procedural
    })
}

struct Walk<'i, 'a> {
    index: &'i mut Index<'a>,
    facts: Facts,
    headers: FxHashMap<ItemId, Header>,
    members: FxHashMap<ItemId, Vec<ItemId>>,
    unused: &'i Unused,
    state: State,
}

#[derive(Default)]
struct State {
    crossings: Crossings,
    /// The exported macros that their own crate calls by textual scope.
    textual_exports: FxHashSet<ItemId>,
    /// The macros that libraries call by a bare name, without defining them above.
    library_calls: FxHashSet<&'static str>,
    macro_mentions: FxHashMap<ItemId, Rc<Mentions>>,
    traits: FxHashMap<ScopeId, TraitsInScope>,
    resolved_names: FxHashSet<(ScopeId, &'static str)>,
    splices: Splices,
}

/// The code that a mention stands in.
#[derive(Clone, Copy)]
struct Context {
    item: ItemId,
    vantage: Vantage,
    self_type: Option<ItemId>,
    has_aliases: bool,
}

impl Walk<'_, '_> {
    fn visit(&mut self, id: ItemId) {
        let item = self.index.items[id].clone();
        self.facts.keep(item.parent);
        item.template
            .into_iter()
            .for_each(|[first, _]| self.facts.learn(Fact::Template(first)));
        let mut context = Context {
            item: id,
            vantage: item.vantage,
            self_type: None,
            has_aliases: false,
        };
        let mut tokens = item.node.tokens();
        match &item.kind {
            Kind::Module(_) | Kind::Macro(_) | Kind::ExternBlock | Kind::LocalImport(_) => return,
            Kind::Export(definition) => return self.facts.keep([*definition]),
            Kind::Import(import) => {
                let prelude = self.import(id, import, item.is_pinned);
                let head = prelude.map(|provider| (import.path.segments[0].id, provider));
                return self.state.crossings.import_heads.extend(head);
            }
            Kind::Expanded(path) => return drop(self.call(context, path, None)),
            Kind::Trait | Kind::Impl => {
                let body = item.node.child(SyntaxKind::ASSOC_ITEM_LIST);
                tokens = &tokens[..tokens.len() - body.map_or(0, |body| body.tokens().len())];
            }
            Kind::Member(container) => {
                let header = self.headers.get(container);
                context.self_type = header.and_then(|header| header.self_type);
                // A trait and its impls have to agree on their members.
                let agrees =
                    |header: &Header| header.implements.is_some() && !header.is_for_foreign_trait;
                if header.is_none_or(agrees) {
                    self.facts.learn(Fact::Named(item.name()));
                }
            }
            _ => {}
        }
        let mut mentions = Mentions::default();
        mentions.scan(tokens, item.node.name().map(|name| name.id));
        self.read(context, Rc::new(mentions));
    }

    /// Keeps what an import needs: all that it names if it `is_whole`, else what lookups have
    /// already found through it. Returns the prelude entry that it starts from.
    fn import(&mut self, id: ItemId, import: &Import, is_whole: bool) -> Option<Provider> {
        if import.name == "*" {
            self.facts.keep(self.index.glob_route(id));
            return self.index.resolved_globs.get(&id)?.prelude;
        }
        let all = self.index.resolve_import(id, import)?;
        let is_real = |found: &Resolution| {
            found
                .targets
                .iter()
                .any(|&target| !is_stand_in(self.index, target))
        };
        let has_real = all.iter().any(is_real);
        for found in all
            .iter()
            .filter(|found| is_whole && !found.targets.is_empty() && is_real(found) == has_real)
        {
            self.facts.keep(found.items());
        }
        let [.., as_macro] = &*all;
        if !as_macro.is_textual
            && import.path.segments.len() == 1
            && self.index.crate_of(id) != SOLVER
        {
            self.state.library_calls.insert(import.path.last().name);
        }
        all.iter().find_map(|found| found.prelude)
    }

    /// Follows a piece of code, and the rules of every macro that it calls. Macros do not hide
    /// items from each other, so all of it shares one block of imports.
    fn read(&mut self, mut context: Context, mentions: Rc<Mentions>) {
        let (mut pieces, mut called) = (vec![mentions], FxHashSet::default());
        let (mut with_imports, mut with_calls) = (0, 0);
        while with_calls < pieces.len() {
            let imports: Vec<_> = pieces[with_imports..]
                .iter()
                .flat_map(|piece| &piece.imports)
                .collect();
            if !imports.is_empty() {
                let declares = |name| pieces.iter().any(|piece| piece.modules.contains(&name));
                for (provider, name, module) in self.local_imports(&mut context, &imports) {
                    self.borrow(context, name, provider, module.filter(|_| !declares(name)));
                }
                with_calls = 0;
            }
            with_imports = pieces.len();
            for index in std::mem::replace(&mut with_calls, with_imports)..with_imports {
                let piece = pieces[index].clone();
                for (path, module) in &piece.calls {
                    let macros = self.call(context, path, *module);
                    if piece.macros.contains(&path.last().name) {
                        self.leave_call_alone(context, path);
                    }
                    let macros = macros.into_iter().filter(|&item| called.insert(item));
                    pieces.extend(macros.map(|item| self.macro_mentions(item)));
                }
            }
        }

        context
            .self_type
            .take_if(|_| pieces.iter().any(|piece| piece.has_impl));
        context.has_aliases = pieces.iter().any(|piece| piece.declares_alias);
        for piece in &pieces {
            self.state.splices.occur |= piece.splices;
            self.state
                .splices
                .arguments
                .extend(piece.arguments.iter().map(|path| (context, path.clone())));
            for (path, module) in &piece.paths {
                let is_declared = piece.modules.contains(&path.segments[0].name);
                self.path(context, path, module.filter(|_| !is_declared));
            }
            for prefix in &piece.prefixes {
                self.path(context, prefix, None);
                self.open_to_splicing(context, prefix);
            }
            piece
                .methods
                .iter()
                .for_each(|name| self.member(context, name, Fact::Method(name)));
            piece
                .members
                .iter()
                .for_each(|name| self.member(context, name, Fact::Associated(name)));
        }
    }

    /// Adds imports to the code's block, and returns the prelude names that they start from.
    fn local_imports(
        &mut self,
        context: &mut Context,
        imports: &[&(Import, Option<TokenId>)],
    ) -> Vec<(Provider, &'static str, Option<TokenId>)> {
        context.vantage = self.index.enter_block(context.vantage);
        let first = self.index.next_item();
        for (import, _) in imports {
            self.index
                .add_local_import(context.item, context.vantage, import);
        }
        if imports.iter().any(|(import, _)| import.name == "*") {
            self.index.resolve_globs(first);
        }
        let heads =
            self.index
                .items_from(first)
                .zip(imports)
                .filter_map(|(item, (import, module))| {
                    Some((
                        self.import(item, import, true)?,
                        import.path.segments[0].name,
                        *module,
                    ))
                });
        heads.collect()
    }

    fn macro_mentions(&mut self, item: ItemId) -> Rc<Mentions> {
        let mentions = self.state.macro_mentions.entry(item).or_insert_with(|| {
            // A call that is not expanded here makes all that the rules hold.
            let tokens = self.index.items[item].node.tokens();
            let starts = (0..tokens.len())
                .filter(|&index| matches!(tokens.before(index), "(" | "[" | "{" | "}" | ";"));
            starts.for_each(|index| self.facts.learn(Fact::Template(tokens[index].id)));
            let mut mentions = Mentions::default();
            let rules = self.index.items[item]
                .definition()
                .into_iter()
                .flat_map(|definition| definition.rules());
            rules
                .filter(|(matcher, _)| !self.unused.holds(matcher))
                .for_each(|(_, transcriber)| mentions.scan(transcriber, None));
            Rc::new(mentions)
        });
        mentions.clone()
    }

    /// Keeps the macros that a call may mean, and returns them.
    fn call(&mut self, context: Context, path: &Path, module: Option<TokenId>) -> Vec<ItemId> {
        let found = self.index.resolve(context.vantage, path, Namespace::Macro);
        let (name, krate) = (path.last(), self.index.crate_of(context.item));
        self.keep(context, path, &found, module);
        if path.segments.len() == 1 && !found.is_textual && krate != SOLVER {
            self.state.library_calls.insert(name.name);
        }
        let macros: Vec<_> = found
            .targets
            .iter()
            .filter_map(|target| target.item())
            .collect();
        if macros.is_empty() {
            if name.name == "module_path" {
                self.borrow(context, name.name, Provider::ModulePath, module);
            }
            // `write!` and its like call this on their first argument.
            self.member(context, "write_fmt", Fact::Method("write_fmt"));
            return macros;
        }
        self.state.crossings.declared_calls.insert(name.id);
        if found.is_textual {
            self.state.textual_exports.extend(&macros);
        }
        let foreign = macros
            .iter()
            .filter(|&&item| self.index.crate_of(item) != krate);
        let foreign: Vec<_> = foreign.map(|&item| self.index.macro_id(item)).collect();
        if !foreign.is_empty() {
            self.state.crossings.calls.insert((name.id, krate), foreign);
        }
        macros
    }

    /// For a name that may mean something else than the macro found for it.
    fn leave_call_alone(&mut self, context: Context, path: &Path) {
        let (crossings, krate) = (&mut self.state.crossings, self.index.crate_of(context.item));
        let macros = crossings
            .calls
            .remove(&(path.last().id, krate))
            .unwrap_or_default();
        crossings
            .callbacks
            .extend(macros.into_iter().map(|definition| (definition, krate)));
    }

    fn path(&mut self, context: Context, path: &Path, module: Option<TokenId>) {
        match path.segments[..] {
            [head, member, ref rest @ ..] if head.name == "Self" => {
                self.owned_member(
                    context,
                    context.self_type.map_or(Owner::Unknown, Owner::Type),
                    member.name,
                );
                return rest
                    .iter()
                    .for_each(|member| self.owned_member(context, Owner::Unknown, member.name));
            }
            [only]
                if !path.is_global
                    && module.is_none()
                    && !self
                        .state
                        .resolved_names
                        .insert((context.vantage.scope, only.name)) =>
            {
                return;
            }
            _ => {}
        }
        for namespace in [Namespace::Type, Namespace::Value] {
            let found = self.index.resolve(context.vantage, path, namespace);
            // A lone word is no module, unless a macro goes on to make a path of it.
            let is_module = |target: &Target| {
                target
                    .item()
                    .is_some_and(|item| matches!(self.index.items[item].kind, Kind::Module(_)))
            };
            let is_variable = found.prelude.is_some()
                || !found.targets.is_empty() && found.targets.iter().all(is_module);
            if path.segments.len() > 1 || path.is_global || !is_variable {
                self.keep(context, path, &found, module);
                self.note_provided_globs(path.segments[0], &found);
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

    /// The bundle will import the crate that `head` names, which is wrong if a glob has that name.
    fn note_provided_globs(&mut self, head: Segment, found: &Resolution) {
        if found
            .prelude
            .is_some_and(|provider| provider != Provider::Foreign(head.name))
        {
            let provided = found
                .via
                .iter()
                .filter_map(|&item| self.index.globbed_provided_crate(item));
            self.state
                .crossings
                .under_provided_globs
                .extend(provided.map(|name| (name, head.id)));
        }
    }

    fn keep(&mut self, context: Context, path: &Path, found: &Resolution, module: Option<TokenId>) {
        self.facts.keep(found.items());
        found
            .members
            .iter()
            .for_each(|&(owner, name)| self.owned_member(context, owner, name));
        if let Some(provider) = found.prelude {
            self.borrow(context, path.segments[0].name, provider, module);
        }
    }

    fn borrow(
        &mut self,
        context: Context,
        name: &'static str,
        provider: Provider,
        module: Option<TokenId>,
    ) {
        let module = module.unwrap_or(self.index.scopes[context.vantage.scope].closing_brace);
        self.state
            .crossings
            .borrowed
            .entry(module)
            .or_default()
            .insert((name, provider));
    }

    fn owned_member(&mut self, context: Context, owner: Owner, name: &'static str) {
        let fact = match owner {
            Owner::Type(owner) if !context.has_aliases => Fact::Inherent(owner, name),
            Owner::Outside if !context.has_aliases => Fact::Named(name),
            _ => Fact::Associated(name),
        };
        self.member(context, name, fact);
    }

    fn member(&mut self, context: Context, name: &'static str, fact: Fact) {
        self.facts.learn(fact);
        self.facts.learn(Fact::Named(name));
        for scope in [
            context.vantage.scope,
            self.index.module_of(context.vantage.scope),
        ] {
            let traits = self
                .state
                .traits
                .entry(scope)
                .or_insert_with(|| traits::in_scope(self.index, &self.members, scope));
            self.facts.keep(std::mem::take(&mut traits.for_any_member));
            self.facts
                .keep(traits.by_member.remove(name).unwrap_or_default());
        }
    }
}
