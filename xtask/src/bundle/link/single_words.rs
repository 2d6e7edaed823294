//! A crate's name that a macro takes as one token, and that so cannot become a longer path.
//! The word is imported instead.
//!
//! ```text
//! gather!(kit);    ->   gather!(kit);
//!                       mod __crates { pub use crate::kit; } pub use self::__crates::*;
//! call!($crate)    ->   call!(__crate_kit)    and in every module, use crate::kit as __crate_kit;
//! ```

use super::names::UsedNames;
use super::{LinkedCrate, Relocation};
use crate::bundle::load::Crate;
use crate::bundle::resolve::{Index, Kind, Provider};
use crate::bundle::syntax::{Edits, T, Token, TokenId, Tokens, synthetic};
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

/// The imports that a macro writes, and whose first segment it has from its arguments.
#[derive(Default)]
pub struct ArgumentImports {
    heads: FxHashSet<TokenId>,
    /// By the closing brace of the module that they land in.
    by_module: FxHashMap<TokenId, BTreeSet<(&'static str, Provider)>>,
}

impl ArgumentImports {
    pub fn new(crates: &[Crate], index: &Index, names: &UsedNames) -> Self {
        let mut imports = Self::default();
        for (_, item) in index.items() {
            let Kind::Import(import) = &item.kind else {
                continue;
            };
            let head = import.path.segments[0];
            if let Some(&provider) = names.import_heads.get(&head.id)
                && !import.path.is_global
                && !follows_use(&crates[head.id.krate].tokens[..head.id.index as usize])
            {
                let module = index.scopes[item.site.scope].closing_brace;
                imports.heads.insert(head.id);
                let names = imports.by_module.entry(module).or_default();
                names.insert((head.name, provider));
            }
        }
        imports
    }

    pub fn has(&self, head: TokenId) -> bool {
        self.heads.contains(&head)
    }

    pub fn landing_in(&self, brace: TokenId) -> impl Iterator<Item = (&'static str, Provider)> {
        self.by_module.get(&brace).into_iter().flatten().copied()
    }
}

/// Whether the token after `before` is written within a `use` item.
fn follows_use(before: &[Token]) -> bool {
    let start = (before.iter()).rfind(|token| matches!(token.kind, T![use] | T![;] | T![!]));
    start.is_some_and(|start| start.kind == T![use])
}

impl Relocation<'_> {
    /// Whether a macro may match the `crate` or `$crate` at `index` as a single token.
    pub(super) fn must_stay_one_token(&self, index: usize) -> bool {
        let (before, after) = (self.tokens.before(index), self.tokens.text_at(index + 1));
        let mut callees = self.nesting.callees();
        match after {
            "::" => {
                matches!(before, "(" | "[" | "{" | ",")
                    && callees.any(|name| self.linker.argument_use.splits_paths(name))
            }
            "as" | "$" => false,
            _ => before != "in" && (self.nesting.is_in_arguments() || self.nesting.is_in_rules()),
        }
    }
}

/// One word for the crate whose module is `module`.
pub fn alias(module: &str) -> String {
    format!("__crate_{module}")
}

/// Imports each alias that is in use into every module, since a macro may carry it anywhere.
pub fn import_aliases(crates: &mut [LinkedCrate], modules: &[String]) {
    let tokens = crates.iter().flat_map(|krate| &krate.tokens);
    let words: FxHashSet<_> = (tokens.filter(|token| token.origin.is_none()))
        .map(|token| token.text)
        .collect();
    let imports: String = modules
        .iter()
        .filter(|module| words.contains(alias(module).as_str()))
        .map(|module| format!("\nuse crate::{module} as {};", alias(module)))
        .collect();
    let imports = synthetic(imports);
    for krate in crates.iter_mut().filter(|_| !imports.is_empty()) {
        let (tokens, mut edits) = (&krate.tokens, Edits::default());
        let modules = (0..tokens.len()).filter_map(|index| tokens.module_at(index));
        for module in modules.filter(|module| module.body.is_some()) {
            edits.insert(module.last_index(), imports.clone());
        }
        krate.tokens = edits.apply(tokens);
    }
}
