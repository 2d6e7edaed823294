//! `#[macro_export]` puts a macro at the root of the bundle, where all crates meet. So it gets a
//! name of its own there, and its library re-exports it under the old one.

use super::names::UsedNames;
use super::{Linker, Relocation};
use crate::bundle::ids::{CrateId, SOLVER};
use crate::bundle::macros::ArgumentUse;
use crate::bundle::resolve::{Index, Provider};
use crate::bundle::shake::KeptMacro;
use crate::bundle::syntax::{Token, TokenId, Tokens, synthetic};

/// A `#[macro_export]` macro that is in the file.
pub struct Export {
    pub name: &'static str,
    /// `macro_rules! name { .. }`, with its quoted tokens marked.
    pub definition: Vec<Token>,
    /// The `#[cfg]` attributes on the macro and around it.
    conditions: Vec<Token>,
    is_used_by_path: bool,
    is_used_textually: bool,
}

impl Export {
    pub fn new(
        index: &Index,
        kept: &KeptMacro,
        names: &UsedNames,
        argument_use: &ArgumentUse,
    ) -> Self {
        let conditions = index
            .ancestors(kept.item)
            .flat_map(|id| index.items[id].conditions());
        Self {
            name: index.items[kept.item]
                .node
                .name()
                .map_or("", |name| name.text),
            definition: argument_use.with_quoting(&kept.definition),
            conditions: conditions.flat_map(|cfg| cfg.as_outer()).collect(),
            is_used_by_path: kept.is_used_by_path,
            is_used_textually: names.textual_macros.contains(&kept.item),
        }
    }
}

impl Linker<'_> {
    pub(super) fn export_name(&self, definition: TokenId) -> String {
        let name = self
            .exports
            .get(&definition)
            .map_or("", |export| export.name);
        let module = &self.modules[definition.krate];
        // Doubling keeps `a::b_c` apart from `a_b::c`.
        format!(
            "__{}_{}",
            module.replace('_', "__"),
            name.trim_start_matches("r#")
        )
    }

    /// The `#[cfg]` attributes of each definition behind `provider`.
    pub(super) fn conditions_of(&self, provider: Provider) -> Vec<String> {
        let Provider::Macro(definition) = provider else {
            return vec![String::new()];
        };
        let in_crate = self
            .exports
            .iter()
            .filter(|(id, _)| id.krate == definition.krate);
        let variants = in_crate.filter(|(_, export)| export.name == self.exports[&definition].name);
        let spelt = |export: &Export| {
            export
                .conditions
                .iter()
                .flat_map(|token| [token.lead, token.text])
                .collect()
        };
        variants.map(|(_, export)| spelt(export)).collect()
    }
}

impl Relocation<'_> {
    pub(super) fn export(&mut self, index: usize) {
        let tokens = self.tokens;
        let Some(definition) = tokens
            .macro_definition_at(index)
            .filter(|_| self.host != SOLVER)
        else {
            return;
        };
        let Some(export) = self.linker.exports.get(&definition.name.id) else {
            return;
        };
        if export.is_used_by_path && !export.is_used_textually {
            return self.edits.replace(
                definition.name_index..definition.name_index + 1,
                synthetic(self.linker.export_name(definition.name.id)),
            );
        }
        if let Some(attribute) = tokens.export_attribute(&definition) {
            self.edits.replace(attribute.range, Vec::new());
        }
    }
}

/// What a library gains at the end of its root: a second definition of each macro that is also
/// needed under its old name, and the re-exports.
pub fn at_root(linker: &Linker, host: CrateId) -> (Vec<Token>, Vec<Token>) {
    let (mut copies, mut aliases) = (Vec::new(), Vec::new());
    for (&id, export) in &linker.exports {
        if host == SOLVER || id.krate != host || !export.is_used_by_path {
            continue;
        }
        let name = linker.export_name(id);
        if export.is_used_textually {
            copies.extend(copy(export, &name));
        }
        aliases.extend(conditional(
            export,
            format!("pub use crate::{name} as {};", export.name),
        ));
    }
    (copies, aliases)
}

/// The macro again, exported as `name`.
pub fn copy(export: &Export, name: &str) -> Vec<Token> {
    let header = conditional(export, format!("#[macro_export]\nmacro_rules! {name}"));
    [&header, rules(export)].concat()
}

/// All that follows the macro's name.
pub fn rules(export: &Export) -> &[Token] {
    let definition = export.definition.macro_definition_at(0);
    definition.map_or(&[], |definition| {
        &export.definition[definition.name_index + 1..]
    })
}

fn conditional(export: &Export, text: String) -> Vec<Token> {
    let mut tokens = [export.conditions.clone(), synthetic(format!(" {text}"))].concat();
    tokens[0].lead = "\n";
    tokens
}
