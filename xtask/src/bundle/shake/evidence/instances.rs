//! Finds the items that the compiler's instances were made from.

use super::Coverage;
use super::symbols::{Owner, Symbol, Symbols, function_name};
use crate::bundle::ids::{CrateId, Id};
use crate::bundle::record::Instance;
use crate::bundle::resolve::{Bound, Index, Item, ItemId, Kind, Type};
use crate::bundle::shake::headers::{Headers, Values, narrow, trait_values};
use crate::bundle::syntax::{Source, T, Token, Tokens};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::path::Path;

/// One instance of one of the program's functions.
pub struct Instantiation {
    pub function: ItemId,
    pub symbol: &'static str,
    /// What the parameters of its impl or trait are.
    pub values: Values,
    pub arguments: Vec<Type>,
}

#[derive(Default)]
pub struct Instances {
    pub all: Vec<Instantiation>,
    /// What their names show to hold, as `<A as Ord>::max` does for `A: Ord`.
    pub bounds: Vec<Bound>,
    /// The functions and constants that hold an impl which runs, whether or not they run themselves.
    pub hosts: Vec<ItemId>,
    /// The names of the instances of foreign code that were handed one of the program's types.
    pub foreign: Vec<&'static str>,
    names: FxHashSet<&'static str>,
    symbols: FxHashSet<&'static str>,
    out_of_line: FxHashSet<ItemId>,
    /// Where each function's instances stand in `all`.
    running: FxHashMap<ItemId, Vec<usize>>,
}

/// A line of one of the program's files.
struct Line {
    source: &'static Source,
    bytes: Range<u32>,
}

impl Line {
    fn holds(&self, token: &Token) -> bool {
        let origin = token
            .origin
            .filter(|origin| self.bytes.contains(&origin.offset));
        origin.is_some_and(|origin| origin.source.path == self.source.path)
    }
}

impl Instances {
    pub fn new(
        index: &Index,
        headers: &Headers,
        coverage: &Coverage,
        functions: &FxHashMap<&str, Vec<ItemId>>,
        instances: &[Instance],
    ) -> Self {
        let crates: Vec<_> = index
            .crates
            .iter()
            .map(|krate| format!("{}::", krate.name))
            .collect();
        let (symbols, mut lines) = (Symbols::new(index), Lines::new(index));
        let (mut found, mut strays) = (Self::default(), Vec::new());
        for instance in instances {
            let text = &*instance.symbol.clone().leak();
            let name = function_name(text);
            found.names.insert(name);
            let line = lines.get(&instance.file, instance.line);
            let is_related = line.is_some() || crates.iter().any(|krate| text.contains(krate));
            if is_related && found.symbols.insert(text) && line.is_none() {
                found.foreign.push(text);
            }
            let Some(symbol) = is_related.then(|| symbols.read(text)).flatten() else {
                continue;
            };
            if let Owner::Impl(bound) = &symbol.owner {
                found.bounds.push(bound.clone());
            }
            let Some(line) = line else { continue };
            let namesakes = functions.get(name).into_iter().flatten().copied();
            let namesakes: Vec<_> = namesakes.filter(|&id| !coverage.is_unbuilt(id)).collect();
            let sources = sources(index, headers, &namesakes, &symbol, &line);
            if sources.is_empty() && is_for_outer_type(&symbol, text, &crates) {
                strays.push(line);
            }
            for (function, values) in sources {
                found
                    .running
                    .entry(function)
                    .or_default()
                    .push(found.all.len());
                if instance.would_swell_recursion
                    && values.is_empty()
                    && symbol.arguments.is_empty()
                {
                    found.out_of_line.insert(function);
                }
                found.all.push(Instantiation {
                    function,
                    symbol: text,
                    values,
                    arguments: symbol.arguments.clone(),
                });
            }
        }
        found.hosts = hosts(index, &strays);
        found
    }

    pub fn of(&self, function: ItemId) -> impl Iterator<Item = &Instantiation> {
        let places = self.running.get(&function).into_iter().flatten();
        places.map(|&at| &self.all[at])
    }

    pub fn is_running(&self, function: ItemId) -> bool {
        self.running.contains_key(&function)
    }

    /// Whether it is not generic, and its frame must not be inlined into a recursion.
    pub fn stays_out_of_line(&self, function: ItemId) -> bool {
        self.out_of_line.contains(&function)
    }

    /// Whether there is an instance of exactly this name.
    pub fn has_symbol(&self, symbol: &str) -> bool {
        self.symbols.contains(symbol)
    }

    /// Whether `function` surely runs with these `values` for the parameters of its impl or trait,
    /// and with `arguments` first among its own.
    pub fn covers(&self, function: ItemId, values: &Values, arguments: &[Type]) -> bool {
        let is_exact = |it: &Type| !it.parts().iter().any(|it| matches!(it, Type::Unknown(_)));
        self.of(function).any(|known| {
            let has_value = |own: &(&str, Type)| values.contains(own) && is_exact(&own.1);
            known.values.iter().all(has_value)
                && known.arguments.starts_with(arguments)
                && arguments.iter().all(is_exact)
        })
    }

    /// Whether any instance, of the standard library too, has this name.
    pub fn explains(&self, name: &str) -> bool {
        self.names.contains(name)
    }
}

/// Those of the `namesakes` that the instance may be of. A macro writes many on one line, and where
/// its arguments supply a part of the signature, the compiler may name a line of those.
fn sources(
    index: &Index,
    headers: &Headers,
    namesakes: &[ItemId],
    symbol: &Symbol,
    line: &Line,
) -> Vec<(ItemId, Values)> {
    let fit = |id: ItemId| {
        let container = index.items[id].container;
        let values = match (
            &symbol.owner,
            container.map(|container| (container, headers.get(container))),
        ) {
            (Owner::Scope(name), None) if index.module_name(id) == *name => Values::new(),
            (Owner::Type(subject), Some((_, Some(header)))) => header.fit(subject, None)?,
            (Owner::Impl(bound), Some((_, Some(header)))) => {
                header.fit(&bound.subject, Some(&bound.by))?
            }
            (Owner::Impl(bound), Some((of, None))) if index.items[of].name() == bound.by.name() => {
                trait_values(index, of, bound)
            }
            _ => return None,
        };
        Some((id, values))
    };
    // Where an attribute macro writes a new body, the compiler names the line of the attribute.
    let is_on_line = |&id: &ItemId| {
        let item = &index.items[id];
        let to_brace = &item.node.tokens()[..=item.head().len()];
        to_brace.iter().any(|token| line.holds(token))
    };
    let on_line: Vec<_> = namesakes.iter().copied().filter(is_on_line).collect();
    let mut fitting: Vec<_> = on_line.iter().copied().filter_map(fit).collect();
    if let Owner::Impl(bound) = &symbol.owner {
        narrow(&mut fitting, bound, |id| {
            headers.get(index.items[id].container?)
        });
    }
    if !fitting.is_empty() {
        return fitting;
    }
    let is_generated = |&id: &ItemId| {
        let item = &index.items[id];
        item.written_by.is_some() || item.head().iter().any(|token| token.origin.is_none())
    };
    let elsewhere = namesakes
        .iter()
        .copied()
        .filter(is_generated)
        .filter_map(fit);
    let is_nested = |&id: &ItemId| {
        index.items[id].container.is_some() == matches!(symbol.owner, Owner::Scope(_))
    };
    match on_line.is_empty() {
        true => elsewhere.collect(),
        false => on_line
            .into_iter()
            .filter(|id| !is_nested(id))
            .map(|id| (id, Values::new()))
            .collect(),
    }
}

/// Whether it belongs to an impl for a type that is not local to a function.
fn is_for_outer_type(symbol: &Symbol, text: &str, crates: &[String]) -> bool {
    let (Owner::Type(subject) | Owner::Impl(Bound { subject, .. })) = &symbol.owner else {
        return false;
    };
    subject.item().is_some() || !crates.iter().any(|krate| text[1..].starts_with(krate))
}

/// The functions and constants within which a function stands on one of `lines`, or is written by a macro.
fn hosts(index: &Index, lines: &[Line]) -> Vec<ItemId> {
    if lines.is_empty() {
        return Vec::new();
    }
    let mut macros = FxHashSet::default();
    let writes = |tokens: &[Token], macros: &FxHashSet<&str>| {
        let mut keywords = tokens.iter().filter(|token| token.kind == T![fn]);
        keywords.any(|keyword| lines.iter().any(|line| line.holds(keyword)))
            || !macros.is_empty()
                && tokens
                    .macro_calls()
                    .any(|call| macros.contains(call.name.name()))
    };
    let definitions: Vec<_> = index
        .items()
        .filter(|(_, item)| matches!(item.kind, Kind::Macro(_)))
        .collect();
    while let Some((_, definition)) = definitions
        .iter()
        .find(|(_, item)| !macros.contains(item.name()) && writes(item.node.tokens(), &macros))
    {
        macros.insert(definition.name());
    }
    let is_host = |item: &Item| {
        matches!(item.kind, Kind::Value | Kind::Member | Kind::Statement)
            && writes(item.body().unwrap_or(item.node).tokens(), &macros)
    };
    index
        .items()
        .filter(|(_, item)| is_host(item))
        .map(|(id, _)| id)
        .collect()
}

/// The program's files, each with where its lines start once that is asked.
struct Lines(FxHashMap<&'static Path, (&'static Source, Vec<u32>)>);

impl Lines {
    fn new(index: &Index) -> Self {
        let tokens = CrateId::up_to(index.crates.len()).flat_map(|krate| index.tokens(krate));
        let mut sources: Vec<_> = tokens
            .filter_map(|token| Some(token.origin?.source))
            .collect();
        sources.dedup_by(|first, second| std::ptr::eq(*first, *second));
        Self(
            sources
                .into_iter()
                .map(|source| (&*source.path, (source, Vec::new())))
                .collect(),
        )
    }

    fn get(&mut self, file: &Path, number: u32) -> Option<Line> {
        let (source, starts) = self.0.get_mut(file)?;
        if starts.is_empty() {
            let breaks = source.text.match_indices('\n').map(|(at, _)| at as u32 + 1);
            starts.extend([0].into_iter().chain(breaks).chain([u32::MAX]));
        }
        let &[start, end] = starts
            .get((number as usize).checked_sub(1)?..)?
            .first_chunk()?;
        Some(Line {
            source,
            bytes: start..end,
        })
    }
}
