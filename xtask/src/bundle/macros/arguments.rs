//! What macros do with their arguments besides compiling them. Macros are told apart by name
//! alone here, which can only make the bundler more careful.

use crate::bundle::syntax::{MacroCall, MacroDefinition, Quoting, T, Token, Tokens};
use rustc_hash::FxHashSet;

type Names = FxHashSet<&'static str>;

/// The names of the macros that do each thing.
pub struct ArgumentUse {
    /// `($e:expr) => { stringify!($e) }`
    stringifying: Names,
    /// `(#[doc = $text:literal]) => { .. }`, and any macro with no rule that lets attributes pass.
    documenting: Names,
    /// `($option:meta) => { #[cfg($option)] .. }`
    conditional: Names,
    /// `($head:ident :: $tail:ident) => { .. }`
    splitting_paths: Names,
}

impl ArgumentUse {
    pub fn new(crates: &[&[Token]]) -> Self {
        let definitions: Vec<_> = crates
            .iter()
            .flat_map(|tokens| tokens.macro_definitions())
            .collect();
        // Each pair says that the first name passes arguments on to the second.
        let mut forwards = Vec::new();
        for definition in &definitions {
            let calls = definition
                .body
                .macro_calls()
                .filter(|call| call.arguments.has("$"));
            forwards.extend(calls.map(|call| (definition.name.name(), callee(&call))));
        }
        let renames = crates
            .iter()
            .flat_map(|tokens| tokens.array_windows())
            .filter(|[_, keyword, _]| keyword.kind == T![as]);
        forwards.extend(renames.map(|[old, _, new]| (new.name(), old.name())));

        let names_of = |is_wanted: fn(&MacroDefinition) -> bool| -> Names {
            definitions
                .iter()
                .filter(|definition| is_wanted(definition))
                .map(|definition| definition.name.name())
                .collect()
        };
        let with_forwarders = |mut names: Names| {
            names.extend((!names.is_empty()).then_some("$"));
            while let Some(&(from, _)) = forwards
                .iter()
                .find(|(from, to)| names.contains(to) && !names.contains(from))
            {
                names.insert(from);
            }
            names
        };
        let reading_docs = with_forwarders(names_of(|definition| {
            definition.rules().any(|(matcher, _)| matcher.has("doc"))
        }));
        Self {
            stringifying: with_forwarders(names_of(stringifies)),
            documenting: &reading_docs | &names_of(|definition| !passes_attributes(definition)),
            conditional: with_forwarders(names_of(builds_conditions)),
            splitting_paths: with_forwarders(names_of(splits_paths)),
        }
    }

    pub fn splices_conditions(&self, name: &str) -> bool {
        self.conditional.contains(name)
    }

    pub fn splits_paths(&self, name: &str) -> bool {
        self.splitting_paths.contains(name)
    }

    /// `tokens`, each marked with how much of its spelling a macro may observe.
    pub fn with_quoting(&self, tokens: &[Token]) -> Vec<Token> {
        let mut marked = tokens.to_vec();
        for call in tokens.macro_calls() {
            let quoting = match callee(&call) {
                "stringify" => Quoting::Stringified,
                name if self.stringifying.contains(name) => Quoting::Echoed,
                name if self.documenting.contains(name) => Quoting::Documented,
                _ => Quoting::Unquoted,
            };
            for token in &mut marked[call.argument_range()] {
                token.quoting = token.quoting.max(quoting);
            }
            // A doc comment that ends the arguments leads the closing delimiter.
            if let Some(close) = marked.get_mut(call.argument_range().end) {
                close.quoting = close.quoting.max(quoting.min(Quoting::Documented));
            }
        }
        marked
    }
}

/// `$` stands for any macro that a variable names.
fn callee(call: &MacroCall) -> &'static str {
    if call.path.is(0, "$") && call.path.len() == 2 {
        "$"
    } else {
        call.name.name()
    }
}

/// Whether a macro turns an argument of more than one token into text, other than for an attribute.
fn stringifies(definition: &MacroDefinition) -> bool {
    definition.rules().any(|(matcher, body)| {
        let is_one_token = |name| {
            ["ident", "literal", "lifetime"]
                .iter()
                .any(|kind| matcher.has_run(&[name, ":", kind]))
        };
        let unseen: Vec<_> = body.attributes().map(|attribute| attribute.range).collect();
        let calls = body
            .macro_calls()
            .filter(|call| call.name.text == "stringify");
        let mut seen =
            calls.filter(|call| !unseen.iter().any(|range| range.contains(&call.range.start)));
        seen.any(|call| {
            call.arguments
                .windows(2)
                .any(|pair| pair.is(0, "$") && !is_one_token(pair[1].text))
        })
    })
}

fn passes_attributes(definition: &MacroDefinition) -> bool {
    definition.rules().any(|(matcher, _)| {
        matcher.has_run(&["$", "(", "#", "[", "$"]) || matcher.has_run(&[":", "item"])
    })
}

/// Whether a macro takes a path segment by segment, and so may count on their number.
fn splits_paths(definition: &MacroDefinition) -> bool {
    let splits = |matcher: &[Token]| {
        ["ident", "tt"]
            .iter()
            .any(|kind| matcher.has_run(&[":", kind, "::", "$"]))
    };
    definition.rules().any(|(matcher, _)| splits(matcher))
}

fn builds_conditions(definition: &MacroDefinition) -> bool {
    definition.rules().any(|(_, body)| {
        let conditions =
            (0..body.len()).filter(|&index| matches!(body[index].text, "cfg" | "cfg_attr"));
        let mut groups = conditions.map(|index| index + 1 + usize::from(body.is(index + 1, "!")));
        groups.any(|open| body.is(open, "(") && body[body.inside(open)].first_argument().has("$"))
    })
}
