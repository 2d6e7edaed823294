//! Expands the calls of macros where only their output tells what has to be loaded.
//!
//! ```text
//! macro_rules! table { ($n:literal) => { include_str!(concat!($n, ".txt")) } }
//! table!("primes")   ->   include_str!(concat!("primes", ".txt"))
//! ```

use super::environment;
use super::exported::Exported;
use crate::bundle::ids::SOLVER;
use crate::bundle::syntax::macro_rules::{Rules, unwrap_fragments};
use crate::bundle::syntax::{
    Edition, Edits, MacroCall, MacroDefinition, Token, TokenId, Tokens, Variables,
};

/// The macros in textual scope.
pub struct Expander {
    edition: Edition,
    in_scope: Vec<Defined>,
    expansion_count: usize,
}

struct Defined {
    name: &'static str,
    definition: Vec<Token>,
    /// Whether its calls have to be expanded.
    is_expanded: bool,
    /// The dependency that exports it, if it is not the crate's own.
    home: Option<&'static str>,
    edition: Edition,
    is_in_function: bool,
}

/// A point to which the scope can return.
#[derive(Clone, Copy)]
pub struct Mark(usize);

impl Expander {
    pub fn new(edition: Edition, exported: Vec<Exported>) -> Self {
        let in_scope = exported.into_iter().filter_map(|exported| {
            Some(Defined {
                name: exported.definition.macro_definition_at(0)?.name.name(),
                definition: exported.definition,
                is_expanded: true,
                home: Some(exported.home),
                edition: exported.edition,
                is_in_function: false,
            })
        });
        Self {
            edition,
            in_scope: in_scope.collect(),
            expansion_count: 0,
        }
    }

    pub fn mark(&self) -> Mark {
        Mark(self.in_scope.len())
    }

    pub fn forget_since(&mut self, mark: Mark) {
        self.in_scope.truncate(mark.0);
    }

    /// `tokens` are those of the whole definition. `is_procedural` tells where a procedural macro
    /// is still to be put in.
    pub fn define(
        &mut self,
        tokens: &[Token],
        is_in_function: bool,
        is_procedural: impl Fn(&Token) -> bool,
    ) {
        let Some(definition) = tokens.macro_definition_at(0) else {
            return;
        };
        // A macro in a function may use its variables, which text can hardly keep apart from those
        // at the call. So its rules are loaded where they stand, as far as that is possible.
        let is_expanded = self.takes_names(tokens)
            || !is_in_function && (names_files(&definition) || definition.body.has("macro_export"))
            || definition.body.iter().any(is_procedural);
        self.in_scope.push(Defined {
            name: definition.name.name(),
            definition: tokens.to_vec(),
            is_expanded,
            home: None,
            edition: self.edition,
            is_in_function,
        });
        // A macro may call one that is defined after it.
        while is_expanded
            && let Some(caller) = (self.in_scope.iter())
                .position(|defined| !defined.is_expanded && self.takes_names(&defined.definition))
        {
            self.in_scope[caller].is_expanded = true;
        }
    }

    fn takes_names(&self, definition: &[Token]) -> bool {
        let is_expanded = |name: &str| Some(self.find(name)?.is_expanded);
        (definition.macro_definition_at(0))
            .is_some_and(|definition| takes_names(&definition, is_expanded))
    }

    /// Whether `call` is of one of them.
    pub fn has(&self, call: &MacroCall) -> bool {
        self.find(call.name.name())
            .is_some_and(|defined| match defined.home {
                Some(home) => call.path.len() == 1 || call.path.has(home),
                None => matches!(call.path.spelling()[..], [_] | ["crate" | "$crate", _, _]),
            })
    }

    /// The output of `call`, if it has to be expanded. `surroundings` is the code before it.
    pub fn expand(&mut self, call: &MacroCall, surroundings: &[&[Token]]) -> Option<Vec<Token>> {
        // No token has an id yet, so one can mark the caller's.
        const CALLERS: TokenId = TokenId {
            krate: SOLVER,
            index: 0,
        };
        let defined = self
            .find(call.name.name())
            .filter(|defined| defined.is_expanded)?;
        let definition = defined.definition.macro_definition_at(0)?;
        let arguments = call.arguments.iter().map(|&token| Token {
            id: CALLERS,
            ..token
        });
        let output = Rules::new(&definition, defined.edition).expand(&Vec::from_iter(arguments))?;
        let mut output = unwrap_fragments(&output, true);
        let is_private: Vec<_> = output.iter().map(|token| token.id != CALLERS).collect();
        let nested: Vec<_> = output
            .macro_definitions()
            .map(|nested| nested.range)
            .collect();
        for (index, token) in output.iter_mut().enumerate() {
            token.id = TokenId::NONE;
            if token.text == "$crate" && !nested.iter().any(|range| range.contains(&index)) {
                token.text = "crate";
            }
        }
        let hiding = if defined.is_in_function {
            Vec::new()
        } else {
            surroundings.concat()
        };
        self.expansion_count += 1;
        let mut edits = Edits::default();
        Variables::new(self.expansion_count.to_string()).separate(
            &output,
            |index| is_private[index],
            &hiding,
            &mut edits,
        );
        Some(edits.apply(&output))
    }

    fn find(&self, name: &str) -> Option<&Defined> {
        self.in_scope.iter().rfind(|defined| defined.name == name)
    }
}

/// Whether its arguments name a feature, a crate, a file or a variable, or it calls a macro that is
/// expanded. `is_expanded` tells that of the program's own macros.
pub fn takes_names(
    definition: &MacroDefinition,
    is_expanded: impl Fn(&str) -> Option<bool>,
) -> bool {
    let takes_name = |call: MacroCall| {
        is_expanded(call.name.name()).unwrap_or_else(|| {
            (is_include(&call) || environment::is_read_by(&call)) && call.arguments.has("$")
        })
    };
    let mut bodies = definition.transcribers().map(|(_, body)| body);
    bodies.any(|body| {
        body.has_run(&["feature", "=", "$"])
            || takes_crate(body)
            || body.macro_calls().any(takes_name)
    })
}

/// Whether it has `extern crate $name` or `::$name::..`, where no import can stand in for a crate.
fn takes_crate(body: &[Token]) -> bool {
    let is_head = |dollar: usize| {
        let colons = dollar - 1;
        // Next to a repetition, `::` may continue a path.
        let is_repeated =
            matches!(body.before(colons), "*" | "+" | "?") || body.is(colons.wrapping_sub(2), "$");
        body.is(body.after_name(dollar), "::") && !is_repeated && body.starts_global_path(colons)
    };
    body.has_run(&["extern", "crate", "$"])
        || (0..body.len()).any(|at| body.is(at, "$") && body.before(at) == "::" && is_head(at))
}

pub fn names_files(definition: &MacroDefinition) -> bool {
    definition.rules().any(|(_, body)| {
        let mut modules = (0..body.len()).filter_map(|index| body.module_at(index));
        modules.any(|module| module.body.is_none())
            || body.macro_calls().any(|call| is_include(&call))
    })
}

pub fn is_include(call: &MacroCall) -> bool {
    let names = ["include", "include_str", "include_bytes"];
    names.iter().any(|name| call.is_standard(name))
}
