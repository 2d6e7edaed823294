//! Puts a difference between two programs' IR in the user's terms.

use super::compare::{Divergence, Step};
use super::pairs::{Both, Mismatch, Nodes};
use super::relaxed::{Destructors, Standard};
use super::rewrites;
use crate::bundle::editions::MovedDrops;
use crate::bundle::ir::{Instruction, Location, Program, Symbol, without_modules};
use crate::bundle::print::Printed;
use crate::bundle::record::{Graph, Instance};
use crate::bundle::rustc::FILE_NAME;
use crate::bundle::syntax::{Origin, Source};

/// A line of the bundle that is longer than this is minified, and says nothing without a column.
const READABLE_LINE: usize = 400;

pub struct Difference {
    /// What would happen, to follow `file:line: `.
    pub description: String,
    /// Where it would happen, with the most telling place first.
    pub origins: Vec<Origin>,
    /// Whether it is about when a value is dropped.
    pub is_drop: bool,
    /// What Cargo's build runs there.
    pub instances: Vec<Instance>,
    pub(super) drops: MovedDrops,
}

pub struct Explainer<'a> {
    graph: &'a Graph,
    printed: &'a Printed,
    programs: Both<&'a Program>,
    standard: &'a Standard,
    /// The destructors of Cargo's build.
    destructors: Destructors<'a>,
}

impl<'a> Explainer<'a> {
    pub fn new(
        graph: &'a Graph,
        printed: &'a Printed,
        programs: Both<&'a Program>,
        standard: &'a Standard,
    ) -> Self {
        Self {
            graph,
            printed,
            programs,
            standard,
            destructors: Destructors::new(programs[0], standard),
        }
    }

    pub fn explain(&self, Divergence { mismatch, trail }: &Divergence) -> Difference {
        // The user is shown the innermost function of the program that both sides agree to call.
        let depth = trail.iter().position(|step| self.is_shared(step.symbols));
        let (below, shared) = trail.split_at(depth.unwrap_or(trail.len()));
        let (description, nodes, callees) = match (below.last(), mismatch) {
            (Some(step), Mismatch::Identity) => (self.describe(mismatch), step.from, [None; 2]),
            (Some(&Step { symbols, from }), _) => {
                (self.describe_symbols(symbols), from, symbols.map(Some))
            }
            (None, Mismatch::Instructions(pair)) => {
                let nodes = pair.each_ref().map(|it| it.location);
                (
                    self.describe(mismatch),
                    nodes,
                    pair.each_ref().map(Instruction::callee),
                )
            }
            (None, Mismatch::Constants(_, nodes)) => (self.describe(mismatch), *nodes, [None; 2]),
            (None, _) => (self.describe(mismatch), [None; 2], [None; 2]),
        };
        let dropped = callees.map(|callee| self.dropped_type(callee?));
        let (mut origins, mut drops) = (Vec::new(), MovedDrops::default());
        if let Some(&Step { symbols, .. }) = shared.first() {
            let culprits = Vec::from_iter(dropped.iter().flatten().cloned());
            let knowledge = (self.standard, &self.destructors);
            drops = rewrites::moved_drops(self.programs[0], symbols[0], knowledge, &culprits);
            origins = self.origins(symbols, nodes);
            drops.origins.clone_from(&origins);
        } else if let Mismatch::Assembly = mismatch {
            let call = self.printed.text.find("_asm!");
            origins.extend(call.and_then(|offset| self.printed.origin(offset as u32)));
        }
        if let [None, Some(_)] = dropped {
            origins.reverse();
        }
        let shown = below.iter().chain(shared.first());
        Difference {
            description,
            origins,
            is_drop: dropped.iter().any(Option::is_some),
            instances: shown.filter_map(|it| Instance::of(it.symbols[0])).collect(),
            drops,
        }
    }

    /// Whether the two are one function of the program's own.
    fn is_shared(&self, [cargo, bundle]: Both<Symbol>) -> bool {
        cargo.is_function()
            && !self.standard.owns(cargo)
            && cargo.short_path() == bundle.short_path()
            && self.namesakes([cargo, bundle]).is_none()
    }

    fn dropped_type(&self, function: Symbol) -> Option<String> {
        Some(without_modules(&self.standard.dropped_type(function)?))
    }

    /// Where each function is written, if the two have one name and no code from the same file.
    fn namesakes(&self, functions: Both<Symbol>) -> Option<Both<Origin>> {
        let origins = |side: usize| {
            let body = self.programs[side].body(functions[side]);
            let nodes = Vec::from_iter(body.instructions().filter_map(|it| it.location));
            let origin = |node: &&str| self.origin(&functions[side].locate(node)?);
            // The first may be in a macro's rules, and the last is where it returns.
            (nodes.iter().find_map(origin)).zip(nodes.iter().rev().find_map(origin))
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
            let all = Vec::from_iter(body.instructions().filter_map(|it| it.location));
            let own = all.iter().position(|&node| Some(node) == nodes[side]);
            let earlier = all[..own.map_or(0, |at| at + 1)].iter().rev();
            let earlier = earlier.filter_map(|node| function.locate(node));
            (earlier.chain(function.location())).find_map(|location| self.origin(&location))
        };
        (0..2).filter_map(place).collect()
    }

    fn origin(&self, location: &Location) -> Option<Origin> {
        if self.graph.unit_of(&location.file).is_some() {
            let source = Source::read(&location.file).ok()?;
            let offset = offset_of(location, &source.text, usize::MAX)?;
            return Some(Origin { source, offset });
        }
        let offset = || offset_of(location, &self.printed.text, READABLE_LINE);
        (self.printed).origin(location.file.ends_with(FILE_NAME).then(offset)??)
    }

    fn describe(&self, mismatch: &Mismatch) -> String {
        match mismatch {
            Mismatch::Instructions(pair) => match pair.each_ref().map(Instruction::callee) {
                [Some(cargo), Some(bundle)] => self.describe_symbols([cargo, bundle]),
                [Some(only), None] | [None, Some(only)] if self.dropped_type(only).is_some() => {
                    self.describe_symbols([only; 2])
                }
                [Some(only), None] => {
                    format!("the bundle would not call `{}` here", only.short_path())
                }
                [None, Some(only)] => format!("the bundle would call `{}` here", only.short_path()),
                [None, None] => "the bundle would compute something else here".to_owned(),
            },
            Mismatch::Constants(constants, _) => self.describe_symbols(*constants),
            Mismatch::Identity => {
                "the bundle would not tell the same types and statics apart".to_owned()
            }
            Mismatch::Unpaired(symbol) => {
                let name = symbol.short_path();
                format!("only one of the two would give `{name}` to the linker")
            }
            Mismatch::Assembly => "the assembly in the file would be different".to_owned(),
            Mismatch::Whole => "this would compile to something else".to_owned(),
        }
    }

    fn describe_symbols(&self, symbols: Both<Symbol>) -> String {
        let [cargo, bundle] = symbols.map(Symbol::short_path);
        let words = |side: usize| words_of(self.programs[side], symbols[side]);
        if let [Some(cargo), Some(bundle)] = [0, 1].map(words)
            && cargo != bundle
        {
            format!("the text {cargo:?} would become {bundle:?}")
        } else if symbols.iter().any(|symbol| symbol.is_constant()) {
            "a constant would be different here".to_owned()
        } else if let Some([own, other]) = self.namesakes(symbols) {
            format!("`{cargo}` would mean the one at {other}, not that at {own}")
        } else if let Some(dropped) = symbols.into_iter().find_map(|it| self.dropped_type(it)) {
            format!("a `{dropped}` would be dropped at another moment")
        } else if cargo != bundle {
            format!("the bundle would use `{bundle}` in place of `{cargo}`")
        } else {
            format!("`{cargo}` would not do the same here")
        }
    }
}

/// The byte of `text` at a location. Without a column, that is where the line's code starts, as
/// long as the line is no longer than `longest`.
fn offset_of(location: &Location, text: &str, longest: usize) -> Option<u32> {
    let mut lines = text.split_inclusive('\n');
    let earlier = lines.by_ref().take(location.line.checked_sub(1)? as usize);
    let (start, line) = (earlier.map(str::len).sum::<usize>(), lines.next()?);
    let within = match location.column.checked_sub(1) {
        Some(column) => line
            .char_indices()
            .nth(column as usize)
            .map_or(0, |(at, _)| at),
        None if line.len() > longest => return None,
        None => line.len() - line.trim_start().len(),
    };
    Some((start + within) as u32)
}

/// The short text that a constant is or points to, without the codes of a format string.
fn words_of(program: &Program, constant: Symbol) -> Option<String> {
    let pieces = || {
        let targets = constant.is_constant().then(|| program.references(constant));
        targets?.into_iter().map(Symbol::string).collect()
    };
    let mut text = (constant.string().or_else(pieces)).filter(|text| text.len() <= 100)?;
    text.retain(|letter| !letter.is_control() && letter != char::REPLACEMENT_CHARACTER);
    Some(text).filter(|text| text.contains(char::is_alphabetic))
}
