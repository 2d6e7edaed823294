//! Finds the items that the compiler's instances were made from.

use super::coverage::Coverage;
use super::symbols::{Owner, Symbols, function_name};
use crate::bundle::ids::{CrateId, Id};
use crate::bundle::record::Instance;
use crate::bundle::resolve::{Bound, Index, Item, ItemId, Kind, Type, Values, trait_values};
use crate::bundle::syntax::{LineIndex, Source, T, Token, Tokens};
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;
use std::path::Path;

/// One instance of one of the program's functions.
pub struct Instantiation {
    pub function: ItemId,
    pub symbol: &'static str,
    /// What the parameters of the function's impl or trait are.
    pub values: Values,
    pub arguments: Vec<Type>,
}

#[derive(Default)]
pub struct Instances {
    pub all: Vec<Instantiation>,
    /// The bounds that the names prove, as `<A as Ord>::max` does for `A: Ord`.
    pub bounds: Vec<Bound>,
    /// The functions and constants that contain an impl which runs, whether or not they run themselves.
    pub hosts: Vec<ItemId>,
    /// The names of the instances of foreign code that were handed one of the program's types.
    pub foreign: Vec<&'static str>,
    /// The name of each function, and whether foreign code has one of that name.
    names: FxHashMap<&'static str, bool>,
    symbols: FxHashSet<&'static str>,
    out_of_line: FxHashSet<ItemId>,
    /// Where each function's instances stand in `all`.
    running: FxHashMap<ItemId, Vec<usize>>,
}

/// A line of one of the program's files.
struct Line {
    source: &'static Source,
    bytes: Range<usize>,
}

impl Line {
    fn contains(&self, token: &Token) -> bool {
        (token.origin).is_some_and(|it| {
            self.bytes.contains(&(it.offset as usize)) && it.source.path == self.source.path
        })
    }
}

impl Instances {
    pub fn new(index: &Index, coverage: &Coverage, instances: &[Instance]) -> Self {
        let crates = Vec::from_iter(index.crates.iter().map(|it| format!("{}::", it.name)));
        let (symbols, mut lines) = (Symbols::new(index), Lines::new(index));
        let (mut found, mut strays) = (Self::default(), Vec::new());
        for instance in instances {
            let text = &*instance.symbol.clone().leak();
            let name = function_name(text);
            let line = lines.get(&instance.file, instance.line);
            *found.names.entry(name).or_default() |= line.is_none();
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
            let namesakes = index.functions.get(name).into_iter().flatten().copied();
            let namesakes = Vec::from_iter(namesakes.filter(|&id| !coverage.is_unbuilt(id)));
            let sources = sources(index, &namesakes, &symbol.owner, &line);
            if sources.is_empty() && is_for_outer_type(&symbol.owner, text, &crates) {
                strays.push(line);
            }
            for (function, values) in sources {
                if instance.would_swell_recursion
                    && values.is_empty()
                    && symbol.arguments.is_empty()
                {
                    found.out_of_line.insert(function);
                }
                let places = found.running.entry(function).or_default();
                places.push(found.all.len());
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

    /// Whether a function is not generic, and its frame must not be inlined into a recursion.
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
    pub fn has_name(&self, name: &str) -> bool {
        self.names.contains_key(name)
    }

    /// Whether there are instances of this name, and all of them are the program's.
    pub fn is_only_own_name(&self, name: &str) -> bool {
        self.names.get(name) == Some(&false)
    }
}

/// The `namesakes` that an instance may be of. A macro writes many on one line, and where its
/// arguments supply a part of the signature, the compiler may name the line of an argument.
fn sources(
    index: &Index,
    namesakes: &[ItemId],
    owner: &Owner,
    line: &Line,
) -> Vec<(ItemId, Values)> {
    let fit = |&id: &ItemId| Some((id, values_in(index, id, owner)?));
    // Where an attribute macro writes a new body, the compiler names the line of the attribute.
    let is_on_line = |&id: &ItemId| {
        let item = &index.items[id];
        item.node.tokens()[..=item.head().len()]
            .iter()
            .any(|token| line.contains(token))
    };
    let on_line = Vec::from_iter(namesakes.iter().copied().filter(is_on_line));
    let fitting = Vec::from_iter(on_line.iter().filter_map(fit));
    let is_generated = |&&id: &&ItemId| {
        let item = &index.items[id];
        item.written_by.is_some() || item.head().iter().any(|token| token.origin.is_none())
    };
    let is_member = !matches!(owner, Owner::Scope(_));
    match owner {
        _ if on_line.is_empty() => namesakes
            .iter()
            .filter(is_generated)
            .filter_map(fit)
            .collect(),
        _ if fitting.is_empty() => (on_line.into_iter())
            .filter(|&id| index.items[id].container.is_some() == is_member)
            .map(|id| (id, Values::new()))
            .collect(),
        Owner::Impl(bound) => index.most_specific(fitting, bound),
        _ => fitting,
    }
}

/// The values of the parameters of a function's impl or trait, if it can belong to `owner`.
fn values_in(index: &Index, function: ItemId, owner: &Owner) -> Option<Values> {
    match (
        owner,
        index.items[function].container,
        index.header_around(function),
    ) {
        (Owner::Scope(name), None, _) => (index.module_name(function) == *name).then(Values::new),
        (Owner::Type(self_type), _, Some(header)) => header.fit(self_type, None),
        (Owner::Impl(bound), _, Some(header)) => {
            header.fit(&bound.self_type, Some(&bound.trait_ref))
        }
        (Owner::Impl(bound), Some(of), None)
            if index.items[of].name() == bound.trait_ref.name() =>
        {
            Some(trait_values(index, of, bound))
        }
        _ => None,
    }
}

/// Whether the instance `text` belongs to an impl for a type that is not local to a function.
fn is_for_outer_type(owner: &Owner, text: &str, crates: &[String]) -> bool {
    let (Owner::Type(self_type) | Owner::Impl(Bound { self_type, .. })) = owner else {
        return false;
    };
    self_type.item().is_some() || !crates.iter().any(|krate| text[1..].starts_with(krate))
}

/// The functions and constants within which a function stands on one of `lines`, or is written by a macro.
fn hosts(index: &Index, lines: &[Line]) -> Vec<ItemId> {
    if lines.is_empty() {
        return Vec::new();
    }
    let mut macros = FxHashSet::default();
    let writes = |tokens: &[Token], macros: &FxHashSet<&str>| {
        let mut keywords = tokens.iter().filter(|token| token.kind == T![fn]);
        keywords.any(|keyword| lines.iter().any(|line| line.contains(keyword)))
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

/// The program's files, each with its lines once they are asked for.
struct Lines(FxHashMap<&'static Path, (&'static Source, Option<LineIndex<'static>>)>);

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
                .map(|source| (&*source.path, (source, None)))
                .collect(),
        )
    }

    fn get(&mut self, file: &Path, number: u32) -> Option<Line> {
        let (source, lines) = self.0.get_mut(file)?;
        let lines = lines.get_or_insert_with(|| LineIndex::new(&source.text));
        let bytes = lines.line(number as usize)?;
        Some(Line { source, bytes })
    }
}
