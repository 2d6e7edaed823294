//! The features and variables that Cargo gave one crate, where macros still ask for them.
//! Bare rustc has none, so an option that was off needs no change.

use super::Relocation;
use crate::bundle::load::{Conditions, Role, environment};
use crate::bundle::syntax::{MacroCall, Tokens, string_literal, synthetic};
use anyhow::{Result, bail, ensure};
use std::ops::Range;

impl Relocation<'_> {
    pub(super) fn surroundings(&mut self, index: usize) -> Result<()> {
        let tokens = self.tokens;
        if let Some(call) = tokens.macro_call_at(index) {
            return self.call(&call);
        }
        if !matches!(tokens[index].text, "cfg" | "cfg_attr") || !tokens.is(index + 1, "(") {
            return Ok(());
        }
        let mut earlier = tokens[..index]
            .iter()
            .rev()
            .take_while(|token| !matches!(token.text, "]" | ";" | "{" | "}"));
        // A macro may put its argument into an attribute.
        let is_passed =
            self.nesting.is_in_arguments() && !matches!(tokens.before(index), "." | "::" | "fn");
        if is_passed || earlier.any(|token| token.text == "#") {
            let inside = tokens.inside(index + 1);
            self.switch_on(inside.start..inside.start + tokens[inside].first_argument().len())?;
        }
        Ok(())
    }

    fn conditions(&self) -> &Conditions<'_> {
        &self.linker.crates[self.host].conditions
    }

    fn call(&mut self, call: &MacroCall) -> Result<()> {
        if self
            .linker
            .argument_use
            .splices_conditions(call.name.name())
        {
            self.switch_on(call.argument_range())
        } else if self.linker.names.own_calls.contains(&call.name.id) {
            Ok(())
        } else if environment::is_read_by(call) {
            self.variable(call)
        } else if call.name.text == "cfg" {
            let predicate = call.arguments.first_argument();
            self.conditions().ensure_chosen(predicate)?;
            let Some(holds) = self.conditions().decide(predicate, Role::Solver) else {
                return self.switch_on(call.argument_range());
            };
            // As a literal, it could match another rule of the macro that it is passed to.
            match (self.nesting.is_in_arguments(), holds) {
                (true, true) => self
                    .edits
                    .replace(call.argument_range(), synthetic("all()")),
                (true, false) => self
                    .edits
                    .replace(call.argument_range(), synthetic("any()")),
                _ => self
                    .edits
                    .replace(call.range.clone(), synthetic(holds.to_string())),
            }
            Ok(())
        } else if call.name.text == "cfg_select" {
            let (arms, offset, mut start) = (call.arguments, call.argument_range().start, 0);
            for tree in arms.trees() {
                match arms.text_at(tree.start) {
                    "{" | "," => start = tree.end,
                    "=" if arms.is(tree.end, ">") => {
                        self.switch_on(offset + start..offset + tree.start)?
                    }
                    _ => {}
                }
            }
            Ok(())
        } else {
            Ok(())
        }
    }

    /// Replaces each option in `range` that Cargo set with `all()`, which always holds.
    fn switch_on(&mut self, range: Range<usize>) -> Result<()> {
        for option in self.conditions().options_set(&self.tokens[range.clone()])? {
            self.edits.replace(
                range.start + option.start..range.start + option.end,
                synthetic("all()"),
            );
        }
        Ok(())
    }

    /// Writes in what Cargo set. Any other variable is for the judge's compiler to look up, and
    /// `env!` would fail there.
    fn variable(&mut self, call: &MacroCall) -> Result<()> {
        let (crates, is_required) = (self.linker.crates, call.name.text == "env");
        let unit = crates[self.host].unit;
        let Some(name) = environment::name(call, unit) else {
            ensure!(
                !is_required || call.name.id.krate == self.host,
                "{}: a macro's caller supplies the name for `env!`; write the name where it is used",
                call.name.shown_origin()
            );
            return Ok(());
        };
        let Some(value) = unit.record.variables.get(&name) else {
            // A macro may be written for the crates that call it.
            let is_for_callers = self.nesting.is_in_rules()
                && call.name.id.krate == self.host
                && crates
                    .iter()
                    .any(|krate| krate.unit.record.variables.contains_key(&name));
            if is_required && !is_for_callers {
                bail!(
                    "{}: `env!` reads `{name}`, which Cargo does not set, and no value from your \
                     shell goes into the file. Set it under [env] in .cargo/config.toml, \
                     or use `option_env!`",
                    call.name.shown_origin()
                );
            }
            return Ok(());
        };
        let output = match is_required {
            true if self.nesting.is_in_arguments() => synthetic(format!("concat!({value:?})")),
            true => string_literal(value),
            false => synthetic(format!("::core::option::Option::Some({value:?})")),
        };
        self.edits.replace(call.range.clone(), output);
        Ok(())
    }
}
