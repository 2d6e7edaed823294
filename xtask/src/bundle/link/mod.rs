//! Makes each library a module of the solver, and fixes what that would change.
//!
//! ```text
//! solver   use kit::f;                          use crate::kit::f;
//! kit      pub(crate) fn g() {}            ->   mod kit { pub(in crate::kit) fn g() {}
//!          pub fn f() { crate::g() }                      pub fn f() { crate::kit::g() } }
//! ```
//!
//! Linking also refuses the surviving code that one file cannot carry.

mod adopt;
mod exports;
mod globs;
mod hazards;
mod modules;
mod names;
mod native;
mod paths;
mod preludes;
mod roots;
mod single_words;
mod surroundings;
#[cfg(test)]
mod tests;

use super::ids::{CrateId, Id, SOLVER};
use super::load::{Crate, Loaded, Role};
use super::macros::ArgumentUse;
use super::record::Unit;
use super::resolve::Index;
use super::shake::Kept;
use super::syntax::{Edits, Module, Nesting, Quoting, Token, TokenId, synthetic};
use anyhow::Result;
use exports::Export;
use globs::ContestedNames;
use names::UsedNames;
use rustc_hash::FxHashMap;
use single_words::ArgumentImports;
use std::collections::BTreeMap;
use std::ops::Deref;

/// One [`LinkedCrate`] for each loaded crate, in the same order, and what their file needs besides.
pub struct Linked<'a> {
    crates: Vec<LinkedCrate<'a>>,
    /// The crates that are in the file, in the order that they have to stand in.
    pub order: Vec<CrateId>,
    /// The highest that a crate asks for.
    pub recursion_limit: Option<u32>,
    /// The judge's crates whose macros the file's root takes for the libraries.
    pub macro_crates: Vec<&'static str>,
    /// The only processors that the file suits, if a library may have lost its code for others.
    pub processors: Option<Vec<&'static str>>,
}

impl<'a> Deref for Linked<'a> {
    type Target = [LinkedCrate<'a>];

    fn deref(&self) -> &Self::Target {
        &self.crates
    }
}

pub struct LinkedCrate<'a> {
    pub unit: &'a Unit,
    pub role: Role,
    /// Whether anything of the crate is in the file.
    pub is_reached: bool,
    /// `mod name { .. }`, the solver too, if it is reached.
    pub tokens: Vec<Token>,
}

pub fn link<'a>(loaded: &Loaded<'a>, index: &Index, kept: &Kept) -> Result<Linked<'a>> {
    let surviving = CrateId::up_to(loaded.len()).map(|id| kept.tokens(id).unwrap_or_default());
    let surviving: Vec<_> = surviving.collect();
    for (krate, tokens) in loaded.iter().zip(&surviving) {
        native::refuse(krate, tokens)?;
    }
    hazards::refuse(loaded, &surviving, index, kept)?;

    let mut linker = Linker::new(loaded, index, kept, &surviving);
    linker.contested = globs::contested(&linker);
    let adopted = adopt::adopt(&mut linker)?;
    let mut crates = Vec::new();
    for (id, krate) in CrateId::enumerate(loaded.iter()) {
        crates.push(LinkedCrate {
            unit: krate.unit,
            role: krate.role,
            is_reached: !surviving[id].is_empty(),
            tokens: linker.relocate(surviving[id], &adopted[id], id)?,
        });
    }
    single_words::import_aliases(&mut crates, &linker.modules);
    let recursion_limit = roots::settle_attributes(&mut crates);
    Ok(Linked {
        order: order(&crates, linker.names.solver_macros_capture(index)),
        processors: (loaded.iter().zip(&crates))
            .filter(|(krate, linked)| krate.assumes_processor && linked.is_reached)
            .map(|(krate, _)| krate.conditions.platforms.processors())
            .min_by_key(Vec::len),
        crates,
        recursion_limit,
        macro_crates: names::provided_macro_crates(index, kept),
    })
}

/// The solver comes first, then its package's library, then the rest. But `macro_rules!` reaches
/// everything below it, so a clashing macro sends the solver to the end.
fn order(crates: &[LinkedCrate], solver_macros_capture: bool) -> Vec<CrateId> {
    let reached = CrateId::up_to(crates.len()).filter(|&id| crates[id].is_reached);
    let mut order: Vec<_> = reached.collect();
    order.sort_by_key(|&id| match id {
        SOLVER => (solver_macros_capture, false),
        _ => (false, crates[id].role != Role::OwnLibrary),
    });
    order
}

/// What is known of the whole program while its crates are rewritten.
struct Linker<'a> {
    crates: &'a [Crate<'a>],
    index: &'a Index<'a>,
    names: UsedNames,
    /// By the name in their definitions.
    exports: BTreeMap<TokenId, Export>,
    modules: Vec<String>,
    argument_use: ArgumentUse,
    argument_imports: ArgumentImports,
    contested: ContestedNames,
    /// The calls, by their name and the crate that expands them, that go to an adopted copy.
    redirects: FxHashMap<(TokenId, CrateId), String>,
}

impl<'a> Linker<'a> {
    fn new(
        crates: &'a [Crate],
        index: &'a Index<'a>,
        kept: &'a Kept,
        surviving: &[&[Token]],
    ) -> Self {
        let (names, argument_use) = (UsedNames::new(index, kept), ArgumentUse::new(surviving));
        let exports = kept.exported_macros.iter().map(|kept| {
            let export = Export::new(index, kept, &names, &argument_use);
            (index.macro_id(kept.item), export)
        });
        Self {
            crates,
            index,
            exports: exports.collect(),
            modules: modules::names(index, kept),
            argument_imports: ArgumentImports::new(crates, index, &names),
            names,
            argument_use,
            contested: ContestedNames::default(),
            redirects: FxHashMap::default(),
        }
    }

    /// What is left of the crate `host`, with the macros that it has `adopted`, as a module of the bundle.
    fn relocate(&self, tokens: &[Token], adopted: &[Token], host: CrateId) -> Result<Vec<Token>> {
        let mut tokens = self.argument_use.with_quoting(tokens);
        let Some(root) = Module::whole(&tokens) else {
            return Ok(tokens);
        };
        let (name, close) = (root.name_index(), root.last_index());
        let (copies, aliases) = exports::at_root(self, host);
        tokens[name] = synthetic(format!(" {}", self.modules[host]))[0];
        tokens.splice(close..close, [adopted, &copies].concat());
        let mut tokens = self.rewrite(&tokens, host)?;
        tokens.splice(tokens.len() - 1..tokens.len() - 1, aliases);
        Ok(tokens)
    }

    /// `tokens`, which the crate `host` compiles, as the bundle has to spell them.
    fn rewrite(&self, tokens: &[Token], host: CrateId) -> Result<Vec<Token>> {
        let mut rewrite = Relocation {
            linker: self,
            host,
            tokens,
            edits: Edits::default(),
            nesting: Nesting::new(tokens),
        };
        for (index, token) in tokens.iter().enumerate() {
            if token.quoting != Quoting::Stringified {
                rewrite.paths(index);
                rewrite.import_prelude_names(index)?;
                rewrite.surroundings(index)?;
                rewrite.export(index);
            }
            rewrite.nesting.pass(index);
        }
        Ok(rewrite.edits.apply(tokens))
    }
}

struct Relocation<'a> {
    linker: &'a Linker<'a>,
    host: CrateId,
    tokens: &'a [Token],
    edits: Edits,
    nesting: Nesting<'a>,
}

impl Relocation<'_> {
    fn place(&self, index: usize) -> String {
        let written = self.tokens[..=index]
            .iter()
            .rfind(|token| token.origin.is_some());
        written.unwrap_or(&self.tokens[index]).shown_origin()
    }
}
