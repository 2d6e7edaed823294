//! Follows macro calls, and notes the rules that they take.

use super::Walk;
use super::code::{Context, Reading};
use crate::bundle::ids::SOLVER;
use crate::bundle::load::Role;
use crate::bundle::resolve::{
    Call, Expansion, ItemId, Namespace, Path, Provider, Target, is_standard_macro,
};
use crate::bundle::shake::facts::{Code, Fact};
use crate::bundle::syntax::macro_rules::{Rules, unwrap_fragments};
use crate::bundle::syntax::{MacroDefinition, Token, TokenId, Tokens, TopEntryPoint};
use std::rc::Rc;

impl<'a> Walk<'a> {
    /// Keeps what a call that stands for items needs, to stay as it is written.
    pub(super) fn keep_call(&mut self, id: ItemId, expansion: &Expansion) {
        self.macros_called(self.context(id, Code::Traced, false), &expansion.path, None);
        for output in &expansion.outputs {
            self.facts.learn(Fact::Rule(output.definition, output.rule));
            // No compiler has confirmed the choice of the rule.
            if self.least(id) == Code::Unseen {
                self.keep_rules(output.definition);
            }
        }
    }

    pub fn keep_rules(&mut self, definition: ItemId) {
        let rules = self.index.items[definition]
            .definition()
            .map_or(0, |written| written.rules().count());
        (0..rules).for_each(|rule| self.facts.learn(Fact::Rule(definition, rule)));
    }

    /// Reads what a call of one of the program's macros writes. Returns whether it is such a call.
    pub(super) fn own_call(
        &mut self,
        reading: &mut Reading<'a>,
        call: &Call<'a>,
        is_rule: bool,
    ) -> bool {
        let (context, name) = (reading.context, call.path.last());
        let local = reading.pieces.iter().flat_map(|piece| &piece.macros);
        let local =
            local.filter(|local| call.path.segments.len() == 1 && local.name.name() == name.name);
        let edition = self.index.crates[self.index.crate_of(context.item)]
            .unit
            .edition();
        let mut macros: Vec<_> = local
            .map(|local| (None, local.clone(), Rc::new(Rules::new(local, edition))))
            .collect();
        let is_local = !macros.is_empty();
        for item in self.macros_called(context, &call.path, call.within.brace) {
            reading.varies |= self.survey.coverage.is_unbuilt(item);
            let written = self.index.items[item]
                .definition()
                .zip(self.index.rules(item));
            macros.extend(written.map(|(definition, rules)| (Some(item), definition, rules)));
        }
        if is_local {
            self.crossings.declare_call(name.id);
            self.crossings
                .leave_alone(name.id, self.index.crate_of(context.item));
        }
        let mut is_expanded = false;
        for (item, _, rules) in macros.iter().filter(|_| !is_rule) {
            if let Some(rule) = self.read_output(reading, call, rules) {
                item.iter()
                    .for_each(|&item| self.facts.learn(Fact::Rule(item, rule)));
                is_expanded = true;
            }
        }
        // The check cannot confirm the choice of a rule in code that was not compiled.
        if !macros.is_empty()
            && (!is_expanded
                || self.least(context.item) == Code::Unseen
                || context.code == Code::Unseen)
        {
            for (item, definition, _) in &macros {
                item.iter().for_each(|&item| self.keep_rules(item));
                self.read_rules(reading, call, definition);
            }
            if !is_expanded {
                self.read_arguments(reading, call);
            }
        }
        !macros.is_empty()
    }

    /// Returns the rule that the call takes.
    fn read_output(
        &mut self,
        reading: &mut Reading<'a>,
        call: &Call<'a>,
        rules: &Rules,
    ) -> Option<usize> {
        let (rule, output) =
            (reading.budget > 0).then(|| rules.expand_by_rule(call.arguments))??;
        reading.budget = reading
            .budget
            .saturating_sub(output.len() + call.arguments.len() + 100);
        let item = reading.context.item;
        if self.index.items[item].written_by.is_some()
            && call.arguments.iter().any(Token::is_invisible)
        {
            let written_out = rules.expand_by_rule(&unwrap_fragments(call.arguments, true));
            self.fragile.extend(
                written_out
                    .is_none_or(|(other, _)| other != rule)
                    .then_some(item),
            );
        }
        let krate = &self.index.crates[self.index.crate_of(item)];
        let output = krate.conditions.apply(
            unwrap_fragments(&output, false),
            || TopEntryPoint::MacroStmts,
            krate.role,
        );
        reading.add(output.leak(), call.within, false);
        Some(rule)
    }

    fn read_rules(
        &mut self,
        reading: &mut Reading<'a>,
        call: &Call<'a>,
        definition: &MacroDefinition<'a>,
    ) {
        if reading.read_whole.insert(definition.body.as_ptr()) {
            definition
                .rules()
                .for_each(|(_, transcriber)| reading.add(transcriber, call.within, true));
        }
    }

    /// For a macro that may make anything of its arguments: a method, a path, or another call.
    fn read_arguments(&mut self, reading: &mut Reading<'a>, call: &Call<'a>) {
        let (context, arguments) = (
            reading.context,
            &*unwrap_fragments(call.arguments, false).leak(),
        );
        reading.add(arguments, call.within, true);
        for (at, word) in arguments.iter().enumerate() {
            if !word.is_identifier() || arguments.before(at) == "$" || arguments.is(at + 1, "!") {
                continue;
            }
            self.member(context, word.name());
            let path = Path::new(std::slice::from_ref(word));
            let found = self.index.resolve(context.vantage, &path, Namespace::Macro);
            if found.targets.iter().any(|target| target.item().is_some()) {
                self.own_call(
                    reading,
                    &Call {
                        path,
                        arguments: &[],
                        within: call.within,
                    },
                    true,
                );
            }
        }
    }

    /// A call of a macro of the standard library, or of one of the judge's crates.
    pub(super) fn foreign_call(
        &mut self,
        reading: &mut Reading<'a>,
        call: &Call<'a>,
        is_rule: bool,
    ) {
        let (context, name) = (reading.context, call.path.last().name);
        let krate = self.index.crate_of(context.item);
        match name {
            "cfg" => {
                return reading.varies |= self.survey.coverage.varies(
                    &self.index,
                    krate,
                    call.arguments.first_argument(),
                );
            }
            "cfg_select" | "option_env" => reading.varies = true,
            "module_path" => self.borrow(context, name, Provider::ModulePath, call.within.brace),
            "write" | "writeln" => self.member(context, "write_fmt"),
            _ => {}
        }
        let has_provided = self
            .index
            .crates
            .iter()
            .any(|krate| krate.role == Role::Provided);
        match has_provided && !is_standard_macro(name) {
            true => self.read_arguments(reading, call),
            false => reading.add(
                unwrap_fragments(call.arguments, false).leak(),
                call.within,
                is_rule,
            ),
        }
    }

    /// Keeps the macros that a call may mean, and returns them.
    fn macros_called(
        &mut self,
        context: Context,
        path: &Path,
        module: Option<TokenId>,
    ) -> Vec<ItemId> {
        let found = self.index.resolve(context.vantage, path, Namespace::Macro);
        let (name, krate) = (path.last(), self.index.crate_of(context.item));
        self.keep(context, path, &found, module);
        let macros: Vec<_> = found
            .targets
            .iter()
            .copied()
            .filter_map(Target::item)
            .collect();
        let is_settled = found.is_textual
            && macros
                .iter()
                .any(|&item| !self.index.items[item].is_conditional);
        if path.segments.len() == 1 && !is_settled && krate != SOLVER {
            self.crossings.note_bare_call(name.name);
        }
        if !macros.is_empty() {
            self.crossings
                .note_call(&self.index, name.id, krate, &macros, found.is_textual);
        }
        macros
    }
}
