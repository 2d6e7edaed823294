//! Reads the unoptimised LLVM IR that rustc writes: the compiler's own account of what a program
//! does, with every name resolved and every type known.
//!
//! ```text
//! fn twice(n: u8) -> u8 { n * 2 }      define i8 @_RNvCs1_3kit5twice(i8 %n) {
//!                                      start:
//!                                        %_0 = mul i8 %n, 2
//!                                        ret i8 %_0
//!                                      }
//! ```
//!
//! Only the outline of the text is understood. An instruction is a row of words, so one that LLVM
//! adds later is still read, and compared word for word.

mod body;
mod flow;
mod instruction;
mod lexer;
mod module;
pub mod older;
mod symbol;
#[cfg(test)]
mod tests;

pub use body::{Body, Position};
pub use flow::{Flow, Memory};
pub use instruction::{Instruction, Word};
pub use module::{Location, Module};
pub use symbol::{Symbol, without_arguments, without_modules};

use rustc_hash::FxHashSet;
use std::collections::BTreeSet;
use std::sync::OnceLock;

/// Makes rustc write the IR that this module reads: one file, in which nothing is inlined.
pub const FLAGS: [&str; 6] = [
    "-Copt-level=0",
    "-Ccodegen-units=1",
    "-Cno-prepopulate-passes",
    "-Csymbol-mangling-version=v0",
    "-Cdebuginfo=line-tables-only",
    "-Ccollapse-macro-debuginfo=no",
];

pub const UNREADABLE: &str = "cannot read the LLVM IR that this version of rustc writes, so no \
    bundle can be checked; try a newer xtask or an older Rust";

/// The crates that would be linked into one executable, less the standard library.
pub struct Program {
    modules: Vec<&'static Module>,
    roots: OnceLock<Vec<Symbol>>,
    live: OnceLock<Vec<Symbol>>,
}

impl Program {
    pub fn new(modules: Vec<&'static Module>) -> Self {
        Self {
            modules,
            roots: OnceLock::new(),
            live: OnceLock::new(),
        }
    }

    /// What `name` means in `module`, as the linker would see it.
    fn resolve(&self, module: &'static Module, name: &'static str) -> Symbol {
        let exported = || self.definitions(name).find(|symbol| symbol.is_exported());
        let own = module
            .definition(name)
            .map(|it| Symbol::defined(module, it));
        own.or_else(exported).unwrap_or(Symbol::external(name))
    }

    /// The symbol of this name in any of the crates.
    pub fn find(&self, name: &str) -> Option<Symbol> {
        self.definitions(name).next()
    }

    fn definitions(&self, name: &str) -> impl Iterator<Item = Symbol> {
        (self.modules.iter()).filter_map(move |it| Some(Symbol::defined(it, it.definition(name)?)))
    }

    /// The body is empty for a symbol that is not defined.
    pub fn body(&self, symbol: Symbol) -> Body {
        let mut body = body::parse(self, symbol);
        older::mark_type_id(symbol, &mut body);
        body
    }

    /// The header of [`Self::body`], at a fraction of the cost.
    pub fn header(&self, symbol: Symbol) -> Instruction {
        body::parse_header(self, symbol)
    }

    /// `main`, and all else that the linker keeps unasked: `#[used]`, `#[no_mangle]`, an allocator.
    pub fn roots(&self) -> Vec<Symbol> {
        let find = || {
            let all = self.modules.iter().flat_map(|module| {
                (module.definitions.iter()).map(|definition| Symbol::defined(module, definition))
            });
            let roots = all.flat_map(|symbol| match symbol.name {
                "llvm.used" | "llvm.compiler.used" => self.references(symbol),
                _ => Vec::from_iter(symbol.is_known_to_linker().then_some(symbol)),
            });
            let mut seen = FxHashSet::default();
            roots.filter(|&root| seen.insert(root)).collect()
        };
        self.roots.get_or_init(find).clone()
    }

    /// The roots, and all that they lead to.
    pub fn live(&self) -> &[Symbol] {
        self.live.get_or_init(|| self.reachable(self.roots()))
    }

    /// The lines of every `global_asm!` and naked function.
    pub fn assembly(&self) -> impl Iterator<Item = &'static str> {
        (self.modules.iter()).flat_map(|module| module.assembly.iter().copied())
    }

    /// The entries that a later LLVM has added to the grammar. Equal programs have the same ones.
    pub fn unknown_entries(&self) -> BTreeSet<&'static str> {
        let entries = self.modules.iter().flat_map(|module| &module.unknown);
        entries.copied().collect()
    }

    /// The functions and data that `symbol` names, in order.
    pub fn references(&self, symbol: Symbol) -> Vec<Symbol> {
        let Some((module, definition)) = symbol.home else {
            return Vec::new();
        };
        let names = definition.references.get_or_init(|| {
            // A function's first line names only itself and the target's personality routine.
            let separator = if symbol.is_function() { "\n" } else { " = " };
            let (_, rest) = definition.text.split_once(separator).unwrap_or_default();
            lexer::globals(rest).collect()
        });
        names
            .iter()
            .map(|name| self.resolve(module, name))
            .collect()
    }

    /// The symbols `from`, and all that they lead to.
    pub fn reachable(&self, from: Vec<Symbol>) -> Vec<Symbol> {
        let mut seen: FxHashSet<_> = from.iter().copied().collect();
        let (mut all, mut next) = (from, 0);
        while let Some(&symbol) = all.get(next) {
            let references = self.references(symbol).into_iter();
            all.extend(references.filter(|&other| seen.insert(other)));
            next += 1;
        }
        all
    }
}
