//! Expands the calls of macros where only their output tells what has to be loaded.
//!
//! ```text
//! macro_rules! table { ($n:literal) => { include_str!(concat!($n, ".txt")) } }
//! table!("primes")   ->   include_str!(concat!("primes", ".txt"))
//! ```

use super::environment;
use crate::bundle::macros::{Expander, Macro, TextualScope};
use crate::bundle::syntax::{Edition, MacroCall, MacroDefinition, Token, Tokens};
use std::cell::Cell;

/// A macro of a dependency.
pub struct Exported {
    /// What the calling crate calls the dependency.
    pub home: &'static str,
    pub edition: Edition,
    /// The tokens, with a path to `home` for each `$crate`.
    pub definition: Vec<Token>,
}

pub struct Macros {
    pub scope: TextualScope<'static, Defined>,
    edition: Edition,
    expander: Expander,
}

pub struct Defined {
    definition: MacroDefinition<'static>,
    /// Whether calls of the macro have to be expanded.
    is_expanded: Cell<bool>,
    /// The dependency that exports the macro, if it is not the crate's own.
    home: Option<&'static str>,
    edition: Edition,
    is_in_function: bool,
}

impl Macros {
    pub fn new(edition: Edition, exported: Vec<Exported>) -> Self {
        let mut macros = Self {
            scope: TextualScope::EMPTY,
            edition,
            expander: Expander::default(),
        };
        for exported in exported {
            if let Some(definition) = exported.definition.leak().macro_definition_at(0) {
                macros.add(Defined {
                    definition,
                    is_expanded: Cell::new(true),
                    home: Some(exported.home),
                    edition: exported.edition,
                    is_in_function: false,
                });
            }
        }
        macros
    }

    /// `tokens` are those of the whole definition. `is_procedural` tells where a procedural macro
    /// is still to be put in.
    pub fn define(
        &mut self,
        tokens: &[Token],
        is_in_function: bool,
        is_procedural: impl Fn(&Token) -> bool,
    ) {
        let Some(definition) = tokens.to_vec().leak().macro_definition_at(0) else {
            return;
        };
        // A macro in a function may use its variables, which text can hardly keep apart from those
        // at the call. So its rules are loaded where they stand, as far as that is possible.
        let is_expanded = self.takes_names(&definition)
            || !is_in_function && (names_files(&definition) || definition.body.exports_macro())
            || definition.body.iter().any(is_procedural);
        self.add(Defined {
            definition,
            is_expanded: Cell::new(is_expanded),
            home: None,
            edition: self.edition,
            is_in_function,
        });
        // A macro may call one that is defined after it.
        while is_expanded
            && let Some(caller) = (self.scope.iter())
                .find(|other| !other.is_expanded.get() && self.takes_names(&other.definition))
        {
            caller.is_expanded.set(true);
        }
    }

    fn add(&mut self, defined: Defined) {
        let name = defined.definition.name.name();
        self.scope = self.scope.with(name, defined, false);
    }

    fn takes_names(&self, definition: &MacroDefinition) -> bool {
        takes_names(definition, |name| {
            Some(self.scope.find(name).next()?.is_expanded.get())
        })
    }

    /// The macro in scope that `call` means.
    pub fn called_by(&self, call: &MacroCall) -> Option<&'static Defined> {
        let nearest = self.scope.find(call.name.name()).next();
        nearest.filter(|defined| match defined.home {
            Some(home) => call.path.len() == 1 || call.path.has(home),
            None => matches!(call.path.spelling()[..], [_] | ["crate" | "$crate", _, _]),
        })
    }

    /// The output of a call, if it has to be expanded. `surroundings` is the code before the call.
    pub fn expand(
        &mut self,
        called: &Defined,
        arguments: &[Token],
        depth: usize,
        surroundings: &[&[Token]],
    ) -> Option<Vec<Token>> {
        // rustc refuses a path to an exported macro that another macro of the same crate has written.
        let is_expanded = called.is_expanded.get() || arguments.exports_macro();
        let surroundings = match (is_expanded, called.is_in_function) {
            (false, _) => return None,
            (true, true) => Vec::new(),
            (true, false) => surroundings.concat(),
        };
        let called = Macro::new(called.definition.clone(), called.edition);
        (self.expander).expand_as_text(&called, arguments, depth, &surroundings)
    }
}

/// Whether a macro's arguments name a feature, a crate, a file or a variable, or it calls a macro
/// that is expanded. `is_expanded` tells that of the program's own macros.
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

/// Whether `body` has `extern crate $name` or `::$name::..`, where no import can stand in for a crate.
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
