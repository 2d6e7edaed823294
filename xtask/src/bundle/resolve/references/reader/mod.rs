//! Resolves the paths, imports and members that a piece of code mentions.

mod calls;
mod constants;
mod mentions;

use super::{ItemPart, MacroUse, Part, PreludeName, References};
use crate::bundle::macros::{Expander, Macro, TextualScope};
use crate::bundle::resolve::item::Kind;
use crate::bundle::resolve::lookup::{LocalImports, Owner, Resolution};
use crate::bundle::resolve::paths::{Import, Path, Segment};
use crate::bundle::resolve::scopes::Provider;
use crate::bundle::resolve::traits::TraitsInScope;
use crate::bundle::resolve::types::{Type, parameter_names};
use crate::bundle::resolve::{Index, ItemId, Namespace, Site, standard};
use crate::bundle::syntax::{Node, SyntaxKind, Token, TokenId, Tokens};
use calls::PendingCall;
use mentions::{Mentions, Within};
use rustc_hash::FxHashSet;
use std::rc::Rc;

/// The item's own tokens, or those that one macro call adds to them.
struct Piece<'a> {
    tokens: &'a [Token],
    mentions: Mentions<'a>,
    /// The syntax trees of the tokens.
    roots: Vec<Node<'a>>,
    /// The arguments of the call whose value this piece is.
    value_of: Option<&'a [Token]>,
}

impl Piece<'_> {
    /// Where the tokens do not parse, any mark may be an operator.
    fn operator_calls(&self) -> Vec<&'static str> {
        if self.roots.iter().any(|root| root.is_in_broken_tree()) {
            return standard::operator_calls(self.tokens).collect();
        }
        let nodes = self.roots.iter().flat_map(|root| root.subtree());
        nodes
            .filter_map(Node::operator)
            .flat_map(standard::operator_methods)
            .collect()
    }
}

struct Reader<'a> {
    index: &'a Index<'a>,
    source: ItemPart,
    site: Site,
    found: References,
    /// The traits that a body names.
    traits: Vec<ItemId>,
    pieces: Vec<Piece<'a>>,
    /// A macro does not hide its items from the caller, so all pieces share these two.
    imports: LocalImports,
    macros: TextualScope<'a, Macro<'a>>,
    pending: Vec<PendingCall<'a>>,
    expander: Expander,
    /// The macros all of whose rules have been read, by their first token.
    read_whole: FxHashSet<*const Token>,
    /// The variables and generic parameters, and any word that an unexpanded call could make one.
    variables: FxHashSet<&'static str>,
}

pub fn read(index: &Index, source: ItemPart) -> References {
    let item = &index.items[source.item];
    let mut reader = Reader {
        index,
        source,
        site: item.site,
        found: References::default(),
        traits: Vec::new(),
        pieces: Vec::new(),
        imports: LocalImports::default(),
        macros: TextualScope::EMPTY,
        pending: Vec::new(),
        expander: Expander::default(),
        read_whole: FxHashSet::default(),
        variables: FxHashSet::default(),
    };
    match (&item.kind, source.part) {
        (Kind::Import(import), _) => reader.module_import(import),
        (Kind::Expanded(expansion), _) => reader.expanded_call(expansion),
        (Kind::Macro(_), _) => reader.take_all_rules(source.item),
        (
            Kind::Block | Kind::Derive(_) | Kind::Export(_) | Kind::ExternBlock | Kind::Module(_),
            _,
        ) => {}
        (_, Part::Signature) => reader.code(item.head(), item.node.name().map(|name| name.id)),
        (_, Part::Body) => reader.code(item.body().map_or(&[], |body| body.tokens()), None),
    }
    reader.found
}

impl<'a> Reader<'a> {
    /// `own` is the name that `tokens` declare.
    fn code(&mut self, tokens: &'a [Token], own: Option<TokenId>) {
        let mut mentions = Mentions::scan(tokens, own, Within::default());
        // An item's own conditions decide whether it exists, not what it does.
        for attribute in tokens.attributes_from(0).filter(|it| it.name() == "cfg") {
            let is_other = |other: &&[Token]| !std::ptr::eq(*other, attribute.arguments());
            mentions.predicates.retain(is_other);
        }
        let (item, is_body) = (
            &self.index.items[self.source.item],
            self.source.part == Part::Body,
        );
        let container = item.container.map(|id| self.index.items[id].node);
        let generic = container.into_iter().chain([item.node]);
        self.variables
            .extend(generic.flat_map(parameter_names).chain(["self", "Self"]));
        self.declare_variables(item.node.child(SyntaxKind::PARAM_LIST));
        let roots = item.node.children().filter(|child| match child.kind() {
            SyntaxKind::ASSOC_ITEM_LIST | SyntaxKind::ATTR => false,
            kind => is_body == (item.is_function() && kind == SyntaxKind::BLOCK_EXPR),
        });
        let piece = Piece {
            tokens,
            mentions,
            roots: roots.collect(),
            value_of: None,
        };
        self.add_piece(piece, false);
        self.follow_calls();

        let pieces = std::mem::take(&mut self.pieces);
        self.resolve_pieces(&pieces);
        constants::note(self, &pieces);
    }

    fn declare_variables(&mut self, roots: impl IntoIterator<Item = Node<'a>>) {
        use SyntaxKind::{CONST_PARAM, IDENT_PAT, TYPE_PARAM};
        let nodes = roots.into_iter().flat_map(Node::subtree);
        let declarations =
            nodes.filter(|it| matches!(it.kind(), CONST_PARAM | IDENT_PAT | TYPE_PARAM));
        self.variables
            .extend(declarations.filter_map(Node::name).map(Token::name));
    }

    fn resolve_pieces(&mut self, pieces: &[Piece]) {
        let all = || pieces.iter().map(|piece| &piece.mentions);
        let modules = Vec::from_iter(all().flat_map(|it| it.modules.iter().copied()));
        // A module that the code declares is named from outside itself.
        let module = |path: &Path, within: &Within| {
            (within.brace).filter(|_| !modules.contains(&path.segments[0].name))
        };
        let imports = all()
            .flat_map(|it| &it.imports)
            .zip(self.imports.all.clone());
        for ((import, within), (_, meanings)) in imports {
            if let Some(provider) = self
                .import(import, &meanings)
                .filter(|_| !import.path.is_global)
            {
                self.prelude_name(&import.path, provider, module(&import.path, within));
            }
        }
        let is_body = self.source.part == Part::Body;
        let has_impl = is_body && all().any(|it| it.has_impl);
        let self_type = self.index.self_type(self.source.item).filter(|_| !has_impl);
        let mut seen = FxHashSet::default();
        for (path, within) in all().flat_map(|it| &it.paths) {
            let is_bare = path.segments.len() == 1 && !path.is_global;
            if !is_bare || seen.insert(path.last().name) {
                self.path(path, module(path, within), self_type);
            }
        }
        pieces.iter().for_each(|piece| self.unresolved(piece));
        // `fn f(a: Big) { fn g(_: impl Digits) {} g(a) }` has a bound that no item of the index shows.
        for &of in self
            .traits
            .iter()
            .filter(|_| all().any(|it| !it.defined.is_empty()))
        {
            (self.found.bounds).extend(self.index.bounds_on_signature(self.source.item, of));
        }
        self.settle_members(is_body && all().any(|it| it.declares_alias));
    }

    fn resolve(&self, path: &Path, namespace: Namespace) -> Resolution {
        (self.index).resolve_with(self.site, &self.imports, path, namespace)
    }

    fn module_import(&mut self, import: &Import) {
        let (index, id) = (self.index, self.source.item);
        let provider = match import.name {
            "*" => self.import(import, index.resolved_globs.get(&id)),
            _ => self.import(
                import,
                index
                    .resolve_import(id, import)
                    .iter()
                    .flat_map(|all| &**all),
            ),
        };
        if let Some(provider) = provider {
            self.prelude_name(&import.path, provider, None);
        }
    }

    /// `meanings` has one entry for each namespace. Returns the prelude entry that the import
    /// starts from.
    fn import<'r>(
        &mut self,
        import: &Import,
        meanings: impl IntoIterator<Item = &'r Resolution>,
    ) -> Option<Provider> {
        let meanings = Vec::from_iter(meanings);
        // A trait and its derive macro share a name. The macro has run, and needs no import.
        let is_real = |found: &Resolution| {
            let mut targets = found.targets.iter();
            targets.any(|&target| !self.index.is_procedural_macro(target))
        };
        let has_real = meanings.iter().any(|found| is_real(found));
        let named = meanings
            .iter()
            .filter(|found| !found.targets.is_empty() || meanings.len() == 1);
        let named = named.filter(|found| is_real(found) == has_real);
        let named = Vec::from_iter(named.flat_map(|found| found.items()));
        self.found.imported.extend(named);
        if let ([name], Some(as_macro)) = (&import.path.segments[..], meanings.last())
            && import.name != "*"
        {
            self.found.calls.push(MacroUse {
                name: *name,
                macros: Vec::new(),
                is_textual: false,
                is_local: false,
                can_be_captured: !as_macro.is_textual,
            });
        }
        meanings.iter().find_map(|found| found.prelude)
    }

    /// `module` is the closing brace of the `mod` within the code that the path stands in.
    fn path(&mut self, path: &Path, module: Option<TokenId>, self_type: Option<ItemId>) {
        self.found.words.push(path.last().name);
        if let [Segment { name: "Self", .. }, first, rest @ ..] = &path.segments[..] {
            let owner = self_type.map_or(Owner::Unknown, Owner::Item);
            self.found.members.push((owner, first.name));
            return rest.iter().for_each(|member| self.member(member.name));
        }
        let kind = |item: ItemId| &self.index.items[item].kind;
        for namespace in [Namespace::Type, Namespace::Value] {
            let found = self.resolve(path, namespace);
            if self.source.part == Part::Body && found.members.is_empty() {
                let traits = found
                    .own_targets()
                    .filter(|&it| matches!(kind(it), Kind::Trait));
                self.traits.extend(traits);
            }
            // A bare word cannot mean a crate or a module, so it is a variable of the same name.
            let is_module = |&item: &ItemId| matches!(kind(item), Kind::Module(_));
            let modules = found.own_targets().filter(is_module).count();
            let is_variable =
                found.prelude.is_some() || modules > 0 && modules == found.targets.len();
            let is_bare = path.segments.len() == 1 && !path.is_global;
            if is_bare
                && self.variables.contains(path.last().name)
                && self.are_plain_functions(&found)
            {
                self.found.maybe_variables.push(found);
            } else if !(is_bare && is_variable) {
                self.add_path(path, found, module);
            }
        }
        // A module within the code sees the prelude, whatever the module around it declares.
        let externs = &self.index.crates[self.index.crate_of(self.source.item)].externs;
        if let Some(&provider) = externs.get(path.segments[0].name)
            && module.is_some()
            && path.segments.len() > 1
        {
            self.prelude_name(path, provider, module);
        }
    }

    fn are_plain_functions(&self, found: &Resolution) -> bool {
        let items = found
            .targets
            .iter()
            .map(|target| Some(&self.index.items[target.item()?]));
        let mut verdicts =
            items.map(|item| item.is_some_and(|it| it.body().is_some() && !it.is_const_fn()));
        !found.targets.is_empty() && verdicts.all(|is_plain| is_plain)
    }

    fn add_path(&mut self, path: &Path, found: Resolution, module: Option<TokenId>) {
        self.found.members.extend(&found.members);
        if let Some(provider) = found.prelude {
            self.prelude_name(path, provider, module);
        }
        if found.items().next().is_some() {
            self.found.paths.push(found);
        }
    }

    fn prelude_name(&mut self, path: &Path, provider: Provider, module: Option<TokenId>) {
        self.found.prelude_names.push(PreludeName {
            name: path.segments[0],
            provider,
            module: module.unwrap_or(self.index.scopes[self.site.scope].closing_brace),
        });
    }

    /// A member whose owner is not known.
    fn member(&mut self, name: &'static str) {
        self.found.members.push((Owner::Unknown, name));
    }

    /// All that a piece mentions besides paths, imports and macro calls.
    fn unresolved(&mut self, piece: &Piece) {
        let (index, mentions) = (self.index, &piece.mentions);
        mentions.members.iter().for_each(|name| self.member(name));
        self.found.defined.extend(&mentions.defined);
        let predicates = mentions.predicates.iter().map(|it| it.to_vec());
        self.found.predicates.extend(predicates);
        if self.source.part == Part::Body {
            (self.found.operators).extend(piece.operator_calls());
        }
        for path in &mentions.objects {
            let traits = self.traits_at(path);
            self.found.implied.extend(index.vtable_members(traits));
        }
        for (self_type, path) in &mentions.qualifiers {
            let self_type = index.types_in(self.source.item).starting_with(self_type);
            // The bounds of a parameter already ask for its impls.
            if !matches!(self_type, Type::Parameter(_)) {
                let traits = self.traits_at(path).into_iter();
                let bounds = traits.map(|of| index.bound_with_any_arguments(self_type.clone(), of));
                self.found.bounds.extend(bounds);
            }
        }
    }

    fn traits_at(&self, path: &Path) -> Vec<ItemId> {
        let found = self.resolve(path, Namespace::Type);
        let is_trait = |&item: &ItemId| matches!(self.index.items[item].kind, Kind::Trait);
        found.own_targets().filter(is_trait).collect()
    }

    /// Sees through the aliases among the members' owners, and finds the traits that have them.
    /// Where the code `has_aliases` of its own, a type's name may mean any type.
    fn settle_members(&mut self, has_aliases: bool) {
        let (index, found) = (self.index, &mut self.found);
        for (owner, _) in &mut found.members {
            *owner = match *owner {
                Owner::Item(alias) if matches!(index.items[alias].kind, Kind::Alias) => {
                    match index.type_of(alias, Vec::new()) {
                        Type::Named { item, .. } => item.map_or(Owner::Outside, Owner::Item),
                        _ => Owner::Unknown,
                    }
                }
                _ if has_aliases => Owner::Unknown,
                owner => owner,
            };
        }
        let mut seen = FxHashSet::default();
        found.members.retain(|&member| seen.insert(member));
        if found.members.is_empty() {
            return;
        }
        let local = TraitsInScope::of_imports(index, self.site, &self.imports);
        let scopes = index
            .blocks(self.site.scope)
            .chain([index.module_of(self.site.scope)]);
        for traits in scopes
            .map(|scope| index.traits_in(scope))
            .chain([Rc::new(local)])
        {
            found.implied.extend(&traits.for_any_member);
            let offers = found
                .members
                .iter()
                .filter_map(|(_, name)| traits.by_member.get(name));
            found.trait_members.extend(offers.flatten().cloned());
        }
    }
}
