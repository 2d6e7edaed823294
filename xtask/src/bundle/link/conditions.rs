//! The features and variables that Cargo gave one crate, where macros still ask for them.
//! Bare rustc has none, so an option that was off needs no change.

use super::Rewrite;
use crate::bundle::load::{Role, environment};
use crate::bundle::syntax::{MacroCall, Tokens, made};
use anyhow::{Result, ensure};
use std::ops::Range;

impl Rewrite<'_> {
    pub(super) fn conditions(&mut self, index: usize) -> Result<()> {
        let tokens = self.tokens;
        if let Some(call) = tokens.macro_call_at(index) {
            return self.call(call);
        }
        let is_condition =
            matches!(tokens[index].text, "cfg" | "cfg_attr") && tokens.is(index + 1, "(");
        let mut earlier = tokens[..index]
            .iter()
            .rev()
            .take_while(|token| !matches!(token.text, "]" | ";" | "{" | "}"));
        if is_condition && earlier.any(|token| token.text == "#") {
            let inside = &tokens[index + 2..tokens.after_tree(index + 1) - 1];
            let predicate = inside
                .comma_separated()
                .first()
                .map_or(0, |predicate| predicate.len());
            self.switch_on(index + 2..index + 2 + predicate)?;
        }
        Ok(())
    }

    fn call(&mut self, call: MacroCall) -> Result<()> {
        let krate = &self.relocation.crates[self.host];
        if self.relocation.habits.splices_conditions(call.name.name()) {
            self.switch_on(call.argument_range())
        } else if self.relocation.links.is_declared_call(call.name.id) {
            Ok(())
        } else if let Some(value) = environment::expand(&call, krate.unit) {
            self.replace(call.range, value)
        } else if call.name.text == "cfg" {
            let predicate = call
                .arguments
                .comma_separated()
                .first()
                .copied()
                .unwrap_or_default();
            match krate.conditions.decide(predicate, Role::Solver) {
                Some(holds) => self.replace(call.range, made(holds.to_string())),
                None => self.switch_on(call.argument_range()),
            }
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
        let (tokens, conditions) = (self.tokens, &self.relocation.crates[self.host].conditions);
        for index in
            range.filter(|&index| tokens[index].is_identifier() && tokens.before(index) != "$")
        {
            let has_value = tokens.is(index + 1, "=") && !tokens.is(index + 2, ">");
            let option = tokens
                .get(index..index + if has_value { 3 } else { 1 })
                .unwrap_or_default();
            ensure!(
                !(option.is(2, "$") && conditions.has_values(option[0].name())),
                "{}: a macro variable supplies the value of the `{}` condition",
                self.place(index),
                option[0].text
            );
            if conditions.is_set(option) {
                self.replace(index..index + option.len(), made("all()"))?;
            }
        }
        Ok(())
    }
}
