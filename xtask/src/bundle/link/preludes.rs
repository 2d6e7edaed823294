//! Imports, at the end of a module, the names that its code took from a prelude.

use super::Relocation;
use crate::bundle::resolve::Provider;
use crate::bundle::syntax::{T, synthetic};
use anyhow::{Result, ensure};

const INDENT: usize = 4;

impl Relocation<'_> {
    pub(super) fn import_prelude_names(&mut self, close: usize) -> Result<()> {
        let (brace, linker) = (self.tokens[close], self.linker);
        if brace.kind != T!['}'] {
            return Ok(());
        }
        let is_missing = |&(name, provider): &(&str, Provider)| !self.is_in_scope(name, provider);
        let mut lines = Vec::new();
        for (name, provider) in linker.names.prelude_names(brace.id).filter(is_missing) {
            if provider == Provider::ModulePath {
                let path = self.module_path(close)?;
                lines.push(format!(
                    "macro_rules! __module_path {{ () => {{ {path:?} }}; }}"
                ));
            }
            let import = self.import(&as_identifier(name), provider);
            let variants = linker.conditions_of(provider).into_iter();
            lines.extend(variants.map(|conditions| format!("{conditions}{import};")));
        }

        // The macro's own import may bind the same name, which only a glob lets it do.
        let passed = linker
            .argument_imports
            .landing_in(brace.id)
            .filter(is_missing);
        let passed: String = passed
            .map(|(name, provider)| {
                format!(" pub {};", self.import(&as_identifier(name), provider))
            })
            .collect();
        if !passed.is_empty() {
            lines.push(format!("mod __crates {{{passed} }}"));
            lines.push("pub use self::__crates::*;".to_owned());
        }

        if !lines.is_empty() {
            let margin = brace
                .lead
                .rsplit_once('\n')
                .map_or(0, |(_, line)| line.len());
            let indent = " ".repeat(brace.origin.map_or(0, |_| margin + INDENT));
            let lines = lines.iter().flat_map(|line| ["\n", &indent, line]);
            self.edits
                .insert(close, synthetic(String::from_iter(lines)));
        }
        Ok(())
    }

    fn module_path(&self, close: usize) -> Result<String> {
        ensure!(
            !self.nesting.is_in_rules(),
            "{}: `module_path!` is used in a module that a macro makes",
            self.place(close)
        );
        let mut names: Vec<_> = self
            .nesting
            .modules()
            .map(|module| module.name().text)
            .collect();
        names[0] = self.linker.index.crates[self.host].name;
        Ok(names.join("::"))
    }
}

fn as_identifier(name: &str) -> String {
    match synthetic(name)[0].is_identifier() && name != "gen" {
        true => name.to_owned(),
        false => format!("r#{name}"),
    }
}
