//! Paths that started at a crate's root or in a prelude.

use super::Rewrite;
use crate::bundle::names::Provider;
use crate::bundle::record::SOLVER;
use crate::bundle::syntax::{T, Token, Tokens, made};
use anyhow::{Result, ensure};
use std::ops::Range;

impl Rewrite<'_> {
    pub(super) fn paths(&mut self, index: usize) -> Result<()> {
        let tokens = self.tokens;
        let token = &tokens[index];
        match token.kind {
            T![crate] => self.crate_keyword(index)?,
            T![::] => {
                let name = tokens.get(index + 1).map_or("", Token::name);
                if let Some(&provider) = self.relocation.index.crates[self.host].externs.get(name)
                    && tokens.starts_global_path(index)
                {
                    self.head(index..index + 2, provider)?;
                }
            }
            T![mod] => {
                let open = index + 2 + usize::from(tokens.is(index + 1, "$"));
                let name = tokens.text_at(index + 1);
                self.modules.extend(
                    tokens
                        .is(open, "{")
                        .then(|| (name, tokens.after_tree(open) - 1)),
                );
            }
            T!['}'] => {
                self.lend(index)?;
                self.modules.pop_if(|&mut (_, close)| close == index);
            }
            _ if token.is_identifier() => self.name(index)?,
            _ => {}
        }
        Ok(())
    }

    fn name(&mut self, index: usize) -> Result<()> {
        let (token, links) = (&self.tokens[index], self.relocation.links);
        if let Some(provider) = links.import_head(token.id)
            && !self.is_in_scope(token.name(), provider)
        {
            return self.head(index..index + 1, provider);
        }
        let Some(call) = self.tokens.macro_call_at(index) else {
            return Ok(());
        };
        let path = call.range.start..index + 1;
        if let Some(copy) = self.relocation.redirects.get(&(token.id, self.host)) {
            self.replace(path, made(format!("crate::{copy}")))?;
        } else if token.text == "module_path" && path.len() > 1 && !links.is_declared_call(token.id)
        {
            // By its bare name, it finds the one that its module borrows.
            self.replace(path, made(token.text))?;
        }
        Ok(())
    }

    fn crate_keyword(&mut self, index: usize) -> Result<()> {
        let (tokens, modules) = (self.tokens, &self.relocation.modules);
        if tokens.is(index, "$crate") {
            let krate = tokens[index].id.krate;
            if krate != SOLVER {
                self.edits
                    .insert(index + 1, made(format!("::{}", modules[krate])));
            }
        } else if tokens.before(index) == "extern" {
            self.extern_crate(index - 1)?;
        } else if self.host != SOLVER {
            // Left as wide as the bundle, `pub(crate)` would change which method or glob name wins.
            let is_visibility = tokens.is(index.wrapping_sub(2), "pub")
                && tokens.before(index) == "("
                && tokens.is(index + 1, ")");
            let keyword = if is_visibility { "in " } else { "" };
            self.replace(
                index..index + 1,
                made(format!("{keyword}crate::{}", modules[self.host])),
            )?;
        }
        Ok(())
    }

    fn extern_crate(&mut self, keyword: usize) -> Result<()> {
        let tokens = self.tokens;
        let Some(written) = tokens.get(keyword + 2) else {
            return Ok(());
        };
        let end = keyword + if tokens.is(keyword + 3, "as") { 5 } else { 3 };
        let (start, name) = (tokens.item_start(keyword), tokens.text_at(end - 1));
        let is_dependency = self.relocation.crates[self.host]
            .unit
            .dependencies
            .contains_key(written.name());
        let provider = match self.relocation.index.crates[self.host]
            .externs
            .get(written.name())
        {
            _ if written.kind == T![self] => Provider::Crate(self.host),
            Some(&provider) if is_dependency => provider,
            _ => Provider::Foreign(written.text),
        };
        let is_inlined = matches!(provider, Provider::Crate(_));
        if is_inlined && self.is_in_scope(name, provider) {
            self.edits.replace(start..end + 1, Vec::new());
            return Ok(());
        }
        // Only the bundle's root may take macros this way, and only from a real crate.
        if self.host != SOLVER || is_inlined {
            let attributes = tokens.attributes_from(start);
            for attribute in attributes.filter(|attribute| {
                attribute.meta.has("macro_use") || attribute.name() == "no_link"
            }) {
                self.edits.replace(attribute.range, Vec::new());
            }
        }
        match provider {
            Provider::Foreign(real) if real == written.text => Ok(()),
            Provider::Foreign(real) => {
                self.replace(keyword..end, made(format!("extern crate {real} as {name}")))
            }
            _ => self.replace(keyword..end, made(self.import(name, provider))),
        }
    }

    /// Whether `name` will mean `provider` here without any help.
    fn is_in_scope(&self, name: &str, provider: Provider) -> bool {
        let is_at_root = self.host == SOLVER && self.modules.len() == 1;
        match provider {
            Provider::Foreign(real) => real == name,
            Provider::Crate(krate) => {
                is_at_root && krate != SOLVER && self.relocation.modules[krate] == name
            }
            Provider::Macro(definition) => definition.krate == SOLVER,
            Provider::Reexport(..) | Provider::ModulePath => false,
        }
    }

    fn path_to(&self, provider: Provider) -> String {
        let modules = &self.relocation.modules;
        match provider {
            Provider::Crate(SOLVER) => "crate".to_owned(),
            Provider::Crate(krate) => format!("crate::{}", modules[krate]),
            Provider::Foreign(name) => format!("::{name}"),
            Provider::Macro(definition) => {
                format!("crate::{}", self.relocation.export_name(definition))
            }
            Provider::Reexport(krate, name) => format!("crate::{}::{name}", modules[krate]),
            Provider::ModulePath => "__module_path".to_owned(),
        }
    }

    fn import(&self, name: &str, provider: Provider) -> String {
        match self.path_to(provider) {
            path if path.ends_with(&format!("::{name}")) => format!("use {path}"),
            path => format!("use {path} as {name}"),
        }
    }

    /// Replaces the first segment of a path. An import of just that keeps the name that it binds.
    fn head(&mut self, range: Range<usize>, provider: Provider) -> Result<()> {
        let (tokens, end) = (self.tokens, range.end);
        let (name, path) = (tokens[end - 1].text, self.path_to(provider));
        if provider == Provider::Foreign(name) {
            return Ok(());
        }
        if !path.ends_with(&format!("::{name}")) {
            let mut bound = vec![end];
            if tokens.is(end, "::") && tokens.is(end + 1, "{") {
                let list = &tokens[end + 2..tokens.after_tree(end + 1) - 1];
                bound.extend(
                    list.trees()
                        .filter(|tree| list.is(tree.start, "self"))
                        .map(|tree| end + 2 + tree.end),
                );
            }
            for at in bound
                .into_iter()
                .filter(|&at| matches!(tokens.text_at(at), ";" | "," | "}"))
            {
                self.edits.insert(at, made(format!(" as {name}")));
            }
        }
        self.replace(range, made(path))
    }

    /// Imports, at the end of a module, the names that its code took from a prelude.
    fn lend(&mut self, close: usize) -> Result<()> {
        let brace = self.tokens[close];
        let borrowed: Vec<_> = self.relocation.links.borrowed(brace.id).collect();
        if borrowed.is_empty() {
            return Ok(());
        }
        let indent = brace
            .lead
            .rsplit_once('\n')
            .map_or(0, |(_, line)| line.len());
        let indent = " ".repeat(if brace.origin.is_some() {
            indent + 4
        } else {
            0
        });
        let mut text = String::new();
        for &(name, provider) in borrowed
            .iter()
            .filter(|&&(name, provider)| !self.is_in_scope(name, provider))
        {
            if provider == Provider::ModulePath {
                text += &format!(
                    "\n{indent}macro_rules! __module_path {{ () => {{ {:?} }}; }}",
                    self.module_path(close)?
                );
            }
            let raw = if made(name)[0].is_identifier() && name != "gen" {
                ""
            } else {
                "r#"
            };
            let import = self.import(&format!("{raw}{name}"), provider);
            for conditions in self.relocation.conditions_of(provider) {
                text += &format!("\n{indent}{conditions}{import};");
            }
        }
        self.edits.insert(close, made(text));
        Ok(())
    }

    fn module_path(&self, close: usize) -> Result<String> {
        let is_generated = self
            .tokens
            .macro_definitions()
            .any(|definition| definition.range.contains(&close));
        ensure!(
            !is_generated,
            "{}: `module_path!` is used in a module that a macro makes",
            self.place(close)
        );
        let root = self.relocation.crates[self.host].unit.record.name.as_str();
        let names = self.modules.iter().skip(1).map(|&(name, _)| name);
        Ok([root]
            .into_iter()
            .chain(names)
            .collect::<Vec<_>>()
            .join("::"))
    }
}
