//! Follows the macro calls within a piece of code, and notes the rules that they take.

use super::mentions::{Call, Mentions};
use super::{Piece, Reader};
use crate::bundle::load::Role;
use crate::bundle::macros::{Macro, unwrap_fragments};
use crate::bundle::resolve::item::Expansion;
use crate::bundle::resolve::macros::is_standard_macro;
use crate::bundle::resolve::paths::Path;
use crate::bundle::resolve::scopes::Provider;
use crate::bundle::resolve::{ItemId, MacroUse, Namespace};
use crate::bundle::syntax::{T, Token, TokenId, Tokens, TopEntryPoint, Tree, synthetic};

pub struct PendingCall<'a> {
    call: Call<'a>,
    /// Whether the call stands in a macro's bare rules, where it cannot be expanded.
    is_in_rules: bool,
}

impl<'a> Reader<'a> {
    /// A call that stands for items, and that the index has expanded already.
    pub fn expanded_call(&mut self, expansion: &Expansion) {
        self.macros_called(&expansion.path, None);
        for output in &expansion.outputs {
            self.found.rules.push((output.definition, output.rule));
            if self.source.all_rules {
                self.take_all_rules(output.definition);
            }
        }
    }

    pub fn take_all_rules(&mut self, id: ItemId) {
        let rules = (self.index.macro_at(id)).map_or(0, |called| called.definition.rules().count());
        self.found.rules.extend((0..rules).map(|rule| (id, rule)));
    }

    pub fn add_piece(&mut self, mut piece: Piece<'a>, is_in_rules: bool) {
        self.declare_variables(piece.roots.iter().copied());
        let mentions = &mut piece.mentions;
        let calls = mentions.calls.drain(..);
        (self.pending).extend(calls.map(|call| PendingCall { call, is_in_rules }));
        let krate = &self.index.crates[self.index.crate_of(self.source.item)];
        for definition in &mentions.macros {
            // Blocks are not told apart, so a macro of the function hides none of its namesakes.
            let local = Macro::new(definition.clone(), krate.unit.edition());
            self.macros = self.macros.with(definition.name.name(), local, true);
        }
        let imports = mentions.imports.iter().map(|(import, _)| import);
        self.imports.extend(self.index, self.site, imports);
        self.pieces.push(piece);
    }

    /// Adds `tokens`, which `call` may put into the code.
    fn add(&mut self, call: &Call<'a>, tokens: &'a [Token], is_value: bool, is_in_rules: bool) {
        let tree = Box::leak(Box::new(Tree::parse(tokens, TopEntryPoint::MacroStmts)));
        let piece = Piece {
            tokens,
            mentions: Mentions::scan(tokens, None, call.within.in_output()),
            roots: vec![tree.root()],
            value_of: is_value.then_some(call.arguments),
        };
        self.add_piece(piece, is_in_rules);
    }

    /// Reads the pending calls, and those in their output.
    pub fn follow_calls(&mut self) {
        // A call that means none of the program's macros may do so once others have been expanded.
        let mut unresolved = Vec::new();
        while !self.pending.is_empty() || !unresolved.is_empty() {
            let known = self.pieces.len();
            if self.pending.is_empty() {
                unresolved
                    .drain(..)
                    .for_each(|call| self.foreign_call(&call));
            }
            for call in std::mem::take(&mut self.pending) {
                if !self.own_call(&call) {
                    unresolved.push(call);
                }
            }
            let mut added = self.pieces[known..].iter().map(|piece| &piece.mentions);
            if added.any(|it| !it.imports.is_empty() || !it.macros.is_empty()) {
                self.pending.append(&mut unresolved);
            }
        }
    }

    /// Reads what a call of one of the program's macros writes. Returns whether it is such a call.
    fn own_call(
        &mut self,
        &PendingCall {
            ref call,
            is_in_rules,
        }: &PendingCall<'a>,
    ) -> bool {
        let items = self
            .macros_called(&call.path, call.within.brace)
            .into_iter();
        let items = items.filter_map(|item| Some((Some(item), self.index.macro_at(item)?)));
        let local = self.local_macros(&call.path).into_iter();
        let macros = Vec::from_iter(local.map(|local| (None, local)).chain(items));
        let mut is_expanded = false;
        for &(item, called) in macros.iter().filter(|_| !is_in_rules) {
            if let Some(rule) = self.read_output(call, called) {
                self.found.rules.extend(item.map(|item| (item, rule)));
                is_expanded = true;
            }
        }
        for &(item, called) in macros
            .iter()
            .filter(|_| !is_expanded || self.source.all_rules)
            .collect::<Vec<_>>()
        {
            item.into_iter().for_each(|item| self.take_all_rules(item));
            if self.read_whole.insert(called.definition.body.as_ptr()) {
                for (_, transcriber) in called.definition.rules() {
                    self.add(call, transcriber, false, true);
                }
            }
        }
        if !macros.is_empty() && !is_expanded {
            self.read_arguments(call);
        }
        !macros.is_empty()
    }

    /// Returns the rule that the call takes.
    fn read_output(&mut self, call: &Call<'a>, called: &Macro) -> Option<usize> {
        let (index, depth) = (self.index, call.within.expansions);
        let (rule, output) = self.expander.expand(called, call.arguments, depth)?;
        if index.items[self.source.item].written_by.is_some()
            && call.arguments.iter().any(Token::is_invisible)
        {
            let plain = unwrap_fragments(call.arguments, true);
            let written_out = self.expander.expand(called, &plain, depth);
            self.found.needs_fragments |= written_out.is_none_or(|(other, _)| other != rule);
        }
        let krate = &index.crates[index.crate_of(self.source.item)];
        let output = unwrap_fragments(&output, false);
        let output = (krate.conditions).apply(output, || TopEntryPoint::MacroStmts, krate.role);
        self.add(call, output.leak(), true, false);
        Some(rule)
    }

    /// For a macro that may make anything of its arguments: a method, a path, or another call.
    fn read_arguments(&mut self, call: &Call<'a>) {
        let arguments = &*unwrap_fragments(call.arguments, false).leak();
        self.add(call, arguments, false, true);
        for (at, word) in arguments.iter().enumerate() {
            if !word.is_identifier() || arguments.before(at) == "$" || arguments.is(at + 1, "!") {
                continue;
            }
            self.member(word.name());
            self.variables.insert(word.name());
            let path = Path::new(std::slice::from_ref(word));
            if self
                .resolve(&path, Namespace::Macro)
                .own_targets()
                .next()
                .is_some()
            {
                let call = Call {
                    path,
                    arguments: &[],
                    within: call.within,
                };
                self.own_call(&PendingCall {
                    call,
                    is_in_rules: true,
                });
            }
        }
    }

    /// A call of a macro of the standard library, or of one of the judge's crates.
    fn foreign_call(
        &mut self,
        &PendingCall {
            ref call,
            is_in_rules,
        }: &PendingCall<'a>,
    ) {
        let name = call.path.last().name;
        match name {
            "cfg" => return (self.found.predicates).push(call.arguments.first_argument().to_vec()),
            "cfg_select" | "option_env" => self.found.asks_the_compiler = true,
            "module_path" => {
                self.prelude_name(&Path::bare(name), Provider::ModulePath, call.within.brace);
            }
            "write" | "writeln" => self.member("write_fmt"),
            _ => {}
        }
        let has_provided = (self.index.crates.iter()).any(|krate| krate.role == Role::Provided);
        if has_provided && !is_standard_macro(name) && name != "thread_local" {
            return self.read_arguments(call);
        }
        let arguments = unwrap_fragments(call.arguments, false);
        self.add(
            call,
            as_plain_code(name, arguments).leak(),
            false,
            is_in_rules,
        );
    }

    fn local_macros(&self, path: &Path) -> Vec<&'a Macro<'a>> {
        match path.segments[..] {
            [only] => self.macros.find(only.name).collect(),
            _ => Vec::new(),
        }
    }

    /// Notes the macros of the index that a call may mean, and returns them.
    fn macros_called(&mut self, path: &Path, module: Option<TokenId>) -> Vec<ItemId> {
        let found = self.resolve(path, Namespace::Macro);
        let macros = Vec::from_iter(found.own_targets());
        let is_certain = macros
            .iter()
            .any(|&it| !self.index.items[it].is_conditional);
        self.found.calls.push(MacroUse {
            name: path.last(),
            macros: macros.clone(),
            is_textual: found.is_textual,
            is_local: !self.local_macros(path).is_empty(),
            can_be_captured: path.segments.len() == 1 && !(found.is_textual && is_certain),
        });
        self.add_path(path, found, module);
        macros
    }
}

/// The arguments of a standard macro, in a form that the parser reads as the macro does.
fn as_plain_code(name: &str, mut arguments: Vec<Token>) -> Vec<Token> {
    let [open, middle, close] = match name {
        "assert" | "debug_assert" => ["if (", ") {} [", "]"],
        "matches" => ["match (", ") {", "=> {} }"],
        // A thread's values are made when the program runs, unlike those of real statics.
        "thread_local" => {
            let keywords = arguments.iter_mut().filter(|token| token.text == "static");
            keywords.for_each(|keyword| keyword.kind = T![let]);
            return arguments;
        }
        // The length of `vec![0; n]` is an ordinary value, unlike that of an array.
        "vec" => {
            let semicolon = arguments.trees().find(|tree| arguments.is(tree.start, ";"));
            if let Some(range) = semicolon {
                arguments.splice(range, synthetic(","));
            }
            return [synthetic("["), arguments, synthetic("]")].concat();
        }
        _ => return [synthetic("["), arguments, synthetic("]")].concat(),
    };
    let first = arguments.first_argument();
    let rest = arguments.get(first.len() + 1..).unwrap_or_default();
    [
        &synthetic(open),
        first,
        &synthetic(middle),
        rest,
        &synthetic(close),
    ]
    .concat()
}
