//! Puts a difference between two programs' IR in the user's terms.

use super::compare::{Both, Divergence, Mismatch, Nodes, Step, dropped_type};
use crate::bundle::diagnostics::FILE_NAME;
use crate::bundle::ir::{Instruction, Location, Program, Symbol, without_modules};
use crate::bundle::print::Printed;
use crate::bundle::record::{Graph, Instance};
use crate::bundle::syntax::{Origin, Source};

pub struct Difference {
    /// What would happen, to follow `file:line: `.
    pub description: String,
    /// Where, with the most telling place first.
    pub origins: Vec<Origin>,
    /// Whether it is about when a value is dropped.
    pub is_drop: bool,
    /// What Cargo's build runs there.
    pub instances: Vec<Instance>,
}

pub struct Explainer<'a> {
    pub graph: &'a Graph,
    pub printed: &'a Printed,
    pub programs: Both<&'a Program>,
}

impl Explainer<'_> {
    pub fn explain(&self, found: &Divergence) -> Difference {
        let trail = &found.trail;
        // The user is shown the innermost function of the program that both sides agree to call.
        let is_shared = |step: &Step| {
            let [cargo, bundle] = step.symbols;
            cargo.is_function()
                && !cargo.is_standard()
                && cargo.short_path() == bundle.short_path()
                && self.namesakes(step.symbols).is_none()
        };
        let depth = trail.iter().position(is_shared).unwrap_or(trail.len());
        let (description, nodes, destructors) = match depth.checked_sub(1) {
            Some(inner) => {
                let Step { symbols, from } = trail[inner];
                let description = match (&found.mismatch, self.namesakes(symbols)) {
                    (Mismatch::Identity, _) => describe(&found.mismatch),
                    (_, Some([cargo, bundle])) => {
                        format!(
                            "`{}` would mean the one at {bundle}, not that at {cargo}",
                            symbols[0].short_path()
                        )
                    }
                    _ => describe_symbols(symbols),
                };
                (description, from, symbols.map(Some))
            }
            None => match &found.mismatch {
                Mismatch::Instructions(pair) => {
                    let pair = pair.each_ref();
                    (
                        describe(&found.mismatch),
                        pair.map(|it| it.location),
                        pair.map(Instruction::callee),
                    )
                }
                Mismatch::Constants(_, nodes) => (describe(&found.mismatch), *nodes, [None; 2]),
                other => (describe(other), [None; 2], [None; 2]),
            },
        };
        let drops = destructors.map(|callee| callee.and_then(dropped_type).is_some());
        let mut origins = trail
            .get(depth)
            .map_or(Vec::new(), |step| self.origins(step.symbols, nodes));
        if drops == [false, true] {
            origins.reverse();
        }
        let shown = trail.iter().take(depth + 1);
        Difference {
            description,
            origins,
            is_drop: drops.contains(&true),
            instances: shown
                .filter_map(|step| Instance::of(step.symbols[0]))
                .collect(),
        }
    }

    /// Where each is written, if the two have one name and no code from the same file.
    fn namesakes(&self, functions: Both<Symbol>) -> Option<Both<Origin>> {
        // A function itself has a line and no column, which says nothing in a minified file.
        let origins = |side: usize| {
            let body = self.programs[side].body(functions[side]);
            let nodes = body.instructions().filter_map(|it| it.location);
            let locations = nodes.filter_map(|node| functions[side].locate(node));
            let locations: Vec<_> = locations.filter(|at| at.column > 0).collect();
            // The first may be in a macro's rules, and the last is where it returns.
            let first = locations.iter().find_map(|at| self.origin(at));
            first.zip(locations.iter().rev().find_map(|at| self.origin(at)))
        };
        let [cargo, bundle] = [origins(0)?, origins(1)?];
        let files = [cargo, bundle].map(|(first, last)| [&first.source.path, &last.source.path]);
        let are_apart = files[0].iter().all(|file| !files[1].contains(file));
        (are_apart && functions[0].short_path() == functions[1].short_path())
            .then_some([cargo.0, bundle.0])
    }

    /// An instruction in a macro of the standard library is shown as the code before it.
    fn origins(&self, functions: Both<Symbol>, nodes: Nodes) -> Vec<Origin> {
        let place = |side: usize| {
            let (function, body) = (functions[side], self.programs[side].body(functions[side]));
            let all: Vec<_> = body.instructions().filter_map(|it| it.location).collect();
            let count = all
                .iter()
                .position(|&node| Some(node) == nodes[side])
                .map_or(0, |at| at + 1);
            let earlier = all[..count]
                .iter()
                .rev()
                .filter_map(|node| function.locate(node));
            earlier
                .chain(function.location())
                .find_map(|location| self.origin(&location))
        };
        (0..2).filter_map(place).collect()
    }

    fn origin(&self, location: &Location) -> Option<Origin> {
        let offset = |text: &str| {
            let earlier = text
                .split_inclusive('\n')
                .take(location.line.checked_sub(1)? as usize);
            let start: usize = earlier.map(str::len).sum();
            let column = text[start..]
                .char_indices()
                .nth(location.column.saturating_sub(1) as usize);
            Some((start + column.map_or(0, |(column, _)| column)) as u32)
        };
        if self.graph.unit_of(&location.file).is_some() {
            let source = Source::read(&location.file).ok()?;
            return Some(Origin {
                source,
                offset: offset(&source.text)?,
            });
        }
        location
            .file
            .ends_with(FILE_NAME)
            .then(|| self.printed.origin(offset(&self.printed.text)?))?
    }
}

fn describe(mismatch: &Mismatch) -> String {
    match mismatch {
        Mismatch::Instructions(pair) => match pair.each_ref().map(Instruction::callee) {
            [Some(cargo), Some(bundle)] => describe_symbols([cargo, bundle]),
            [Some(only), None] | [None, Some(only)] if dropped_type(only).is_some() => {
                describe_symbols([only; 2])
            }
            [Some(cargo), None] => {
                format!("the bundle would not call `{}` here", cargo.short_path())
            }
            [None, Some(bundle)] => format!("the bundle would call `{}` here", bundle.short_path()),
            [None, None] => "the bundle would compute something else here".to_owned(),
        },
        Mismatch::Constants(constants, _) => match constants.map(words_of) {
            [Some(cargo), Some(bundle)] if cargo != bundle => {
                format!("the text {cargo:?} would become {bundle:?}")
            }
            _ => "a constant would be different here".to_owned(),
        },
        Mismatch::Identity => {
            "the bundle would not tell the same types and statics apart".to_owned()
        }
        Mismatch::Unpaired(symbol) => format!(
            "only one of the two would give `{}` to the linker",
            symbol.short_path()
        ),
        Mismatch::Whole => "this would compile to something else".to_owned(),
    }
}

/// A short text, without the codes that a format string is compiled to.
fn words_of(constant: Symbol) -> Option<String> {
    let mut text = constant.string().filter(|text| text.len() <= 100)?;
    text.retain(|letter| !letter.is_control() && letter != char::REPLACEMENT_CHARACTER);
    Some(text).filter(|text| text.contains(char::is_alphabetic))
}

fn describe_symbols(symbols: Both<Symbol>) -> String {
    let [cargo, bundle] = symbols.map(Symbol::short_path);
    match symbols.into_iter().find_map(dropped_type) {
        Some(dropped) => format!(
            "a `{}` would be dropped at another moment",
            without_modules(&dropped)
        ),
        None if cargo != bundle => format!("the bundle would use `{bundle}` in place of `{cargo}`"),
        None => format!("`{cargo}` would not do the same here"),
    }
}
