//! Paths that started at a crate's root or in a prelude.

use super::{Relocation, single_words};
use crate::bundle::ids::SOLVER;
use crate::bundle::resolve::Provider;
use crate::bundle::syntax::{ExternCrate, T, Token, Tokens, synthetic};
use std::ops::Range;

impl Relocation<'_> {
    pub(super) fn paths(&mut self, index: usize) {
        let tokens = self.tokens;
        let token = &tokens[index];
        match token.kind {
            T![crate] => self.crate_keyword(index),
            T![*] => self.glob(index),
            T![::] => {
                let name = tokens.get(index + 1).map_or("", Token::name);
                if let Some(&provider) = self.linker.index.crates[self.host].externs.get(name)
                    && tokens.starts_global_path(index)
                {
                    self.head(index..index + 2, provider);
                }
            }
            _ if token.is_identifier() => self.name(index),
            _ => {}
        }
    }

    fn name(&mut self, index: usize) {
        let (token, names) = (&self.tokens[index], &self.linker.names);
        if let Some(&provider) = names.import_heads.get(&token.id)
            && !self.is_in_scope(token.name(), provider)
            && !self.linker.argument_imports.has(token.id)
        {
            return self.head(index..index + 1, provider);
        }
        let Some(call) = self.tokens.macro_call_at(index) else {
            return;
        };
        let path = call.path_range();
        if let Some(copy) = self.linker.redirects.get(&(token.id, self.host)) {
            self.edits
                .replace(path, synthetic(format!("crate::{copy}")));
        } else if token.text == "module_path"
            && path.len() > 1
            && !names.own_calls.contains(&token.id)
        {
            // The bare name finds the `module_path!` that linking adds to the module.
            self.edits.replace(path, synthetic(token.text));
        }
    }

    fn crate_keyword(&mut self, index: usize) {
        let tokens = self.tokens;
        let is_variable = tokens.is(index, "$crate");
        if let Some(declaration) = tokens.extern_crate_at(index.wrapping_sub(1)) {
            return self.extern_crate(&declaration);
        }
        let krate = if is_variable {
            tokens[index].id.krate
        } else {
            self.host
        };
        // Shaking writes out some calls of macros, and only a macro's rules may say `$crate`.
        let is_variable = is_variable && self.nesting.is_in_rules();
        if krate == SOLVER {
            return;
        }
        let module = &self.linker.modules[krate];
        let is_visibility = (tokens.before(index), tokens.text_at(index + 1)) == ("(", ")")
            && tokens.before(index - 1) == "pub";
        if is_visibility {
            // Left as wide as the bundle, `pub(crate)` would change which method or glob name wins.
            self.edits
                .replace(index..index + 1, synthetic(format!("in crate::{module}")));
        } else if self.must_stay_one_token(index) {
            self.edits
                .replace(index..index + 1, synthetic(single_words::alias(module)));
        } else if is_variable {
            self.edits
                .insert(index + 1, synthetic(format!("::{module}")));
        } else {
            self.edits
                .replace(index..index + 1, synthetic(format!("crate::{module}")));
        }
    }

    fn extern_crate(&mut self, declaration: &ExternCrate) {
        let (tokens, written, name) = (self.tokens, declaration.krate, declaration.binding.text);
        let Range {
            start: keyword,
            end,
        } = declaration.range;
        let start = tokens.item_start(keyword);
        let is_dependency = self.linker.crates[self.host]
            .unit
            .dependencies
            .contains_key(written.name());
        let provider = match self.linker.index.crates[self.host]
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
            return;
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
            Provider::Foreign(real) if real == written.text => {}
            Provider::Foreign(real) => self.edits.replace(
                keyword..end,
                synthetic(format!("extern crate {real} as {name}")),
            ),
            _ => self
                .edits
                .replace(keyword..end, synthetic(self.import(name, provider))),
        }
    }

    /// Whether `name` will mean `provider` here without any help.
    pub(super) fn is_in_scope(&self, name: &str, provider: Provider) -> bool {
        let is_at_root = self.host == SOLVER && self.nesting.modules().count() == 1;
        match provider {
            Provider::Foreign(real) => real == name,
            Provider::Crate(krate) => {
                is_at_root && krate != SOLVER && self.linker.modules[krate] == name
            }
            Provider::Macro(definition) => definition.krate == SOLVER,
            Provider::Reexport(..) | Provider::ModulePath => false,
        }
    }

    fn path_to(&self, provider: Provider) -> String {
        let modules = &self.linker.modules;
        match provider {
            Provider::Crate(SOLVER) => "crate".to_owned(),
            Provider::Crate(krate) => format!("crate::{}", modules[krate]),
            Provider::Foreign(name) => format!("::{name}"),
            Provider::Macro(definition) => {
                format!("crate::{}", self.linker.export_name(definition))
            }
            Provider::Reexport(krate, name) => format!("crate::{}::{name}", modules[krate]),
            Provider::ModulePath => "__module_path".to_owned(),
        }
    }

    pub(super) fn import(&self, name: &str, provider: Provider) -> String {
        match self.path_to(provider) {
            path if path.ends_with(&format!("::{name}")) => format!("use {path}"),
            path => format!("use {path} as {name}"),
        }
    }

    /// Replaces the first segment of a path. An import of just that keeps the name that it binds.
    fn head(&mut self, range: Range<usize>, provider: Provider) {
        let (tokens, end) = (self.tokens, range.end);
        let (name, path) = (tokens[end - 1].text, self.path_to(provider));
        if provider == Provider::Foreign(name) {
            return;
        }
        if !path.ends_with(&format!("::{name}")) {
            let mut bound = vec![end];
            if tokens.is(end, "::") && tokens.is(end + 1, "{") {
                let inside = tokens.inside(end + 1);
                let list = &tokens[inside.clone()];
                bound.extend(
                    list.trees()
                        .filter(|tree| list.is(tree.start, "self"))
                        .map(|tree| inside.start + tree.end),
                );
            }
            for at in bound
                .into_iter()
                .filter(|&at| matches!(tokens.text_at(at), ";" | "," | "}"))
            {
                self.edits.insert(at, synthetic(format!(" as {name}")));
            }
        }
        self.edits.replace(range, synthetic(path));
    }
}
