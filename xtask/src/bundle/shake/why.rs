//! Tells the user why an item is in the file.
//!
//! ```text
//! app::main                           app/src/main.rs:1
//! calls kit::largest                  kit/src/lib.rs:9
//! has a bound for <Score as Debug>    kit/src/lib.rs:2
//! ```

use super::facts::{Code, Fact};
use super::prune;
use super::walk::Walk;
use crate::bundle::ids::SOLVER;
use crate::bundle::record::Graph;
use crate::bundle::resolve::{ItemId, Kind, Part};
use crate::bundle::syntax::{Token, Tokens};
use anyhow::{Result, ensure};
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::iter::successors;

/// So many namesakes are explained, and so many of the heaviest items are listed.
const SHOWN: usize = 8;

/// One link of a chain: the fact that keeps an item, and what the item before does to it.
type Step = (&'static str, ItemId, Fact);

/// The chain that keeps each item called `name`, which may be a path such as `Grid::new`.
pub fn explain(walk: &Walk, graph: &Graph, name: &str) -> Result<String> {
    let wanted = Vec::from_iter(name.split("::").map(str::trim));
    let is_meant = |&id: &ItemId| {
        let words = words(walk, id);
        words.last() == wanted.last() && wanted.iter().all(|word| words.contains(word))
    };
    let mut namesakes = Vec::from_iter(walk.index.items().map(|(id, _)| id).filter(is_meant));
    ensure!(
        !namesakes.is_empty(),
        "neither the program nor its libraries have an item called `{name}`"
    );
    namesakes.retain(|&id| walk.facts.is_live(id));
    let is_import =
        |&id: &ItemId| matches!(walk.index.items[id].kind, Kind::Import(_) | Kind::Export(_));
    if !namesakes.iter().all(is_import) {
        namesakes.retain(|id| !is_import(id));
    }
    let mut text = String::new();
    for &id in namesakes.iter().take(SHOWN) {
        let steps = chain(walk, id);
        text += &format!("`{}` is in the file because\n", label(walk, id));
        let callers = callers(walk, graph, steps[0].1).into_iter();
        let callers = callers.map(|it| ("calls", it, Fact::Body(it, Code::Runs)));
        for (at, (verb, id, fact)) in callers.chain(steps).enumerate() {
            let verb = if at == 0 { "" } else { verb };
            let place = walk.index.items[id]
                .head()
                .iter()
                .find(|it| it.origin.is_some());
            let place = place.map_or(String::new(), |it| format!(" at {}", it.shown_origin()));
            let line = format!(
                "{verb} `{}`{place}{}",
                label(walk, id),
                remark(walk, id, fact)
            );
            text += &format!("  {}\n", line.trim_start());
        }
    }
    Ok(match namesakes.len() {
        0 => format!("`{name}` is not in the file, because nothing needs it\n"),
        1..=SHOWN => text,
        count => format!(
            "{text}{} more items have that name; a longer path picks one\n",
            count - SHOWN
        ),
    })
}

/// The library items that take the most room, one on each line with its reason.
pub fn heaviest(walk: &Walk) -> String {
    let items = walk.index.items().map(|(id, _)| id);
    let items = items.filter(|&id| walk.index.crate_of(id) != SOLVER);
    let mut weights = Vec::from_iter(items.map(|id| (Reverse(weight(walk, id)), id)));
    weights.sort_unstable();
    let shown = weights.iter().take(SHOWN).filter(|(bytes, _)| bytes.0 > 0);
    let lines = shown.map(|&(Reverse(bytes), id)| {
        let reason = match chain(walk, id)[..] {
            _ if walk.evidence.instances.is_running(id) => ", which runs".to_owned(),
            [.., (_, user, _), (verb, ..)] => format!(": `{}` {verb} it", label(walk, user)),
            [(.., fact)] => remark(walk, id, fact).to_owned(),
            [] => String::new(),
        };
        format!("{bytes:>9}  {}{reason}\n", label(walk, id))
    });
    lines.collect()
}

/// Roughly the bytes that an item takes once compacted, without its members.
fn weight(walk: &Walk, id: ItemId) -> usize {
    let item = &walk.index.items[id];
    let bytes = |tokens: &[Token]| tokens.spelling().concat().len();
    let is_call = |&it: &ItemId| matches!(walk.index.items[it].kind, Kind::Expanded(_));
    let mut calls = walk.index.ancestors(id).skip(1).filter(is_call);
    if calls.any(|call| walk.facts.contains(Fact::Whole(call))) {
        return 0;
    }
    let parts = walk
        .kept_parts(id)
        .map(|source| match (&item.kind, source.part) {
            (
                Kind::Module(_)
                | Kind::Export(_)
                | Kind::Import(_)
                | Kind::Block
                | Kind::ExternBlock,
                _,
            ) => 0,
            (Kind::Macro(_), _) => bytes(&prune::definition(walk, id)),
            (_, Part::Signature) => bytes(item.head()),
            (_, Part::Body) => item.body().map_or(0, |body| bytes(body.tokens())),
        });
    parts.sum()
}

/// The items that lead to `id`, from a root of the walk.
fn chain(walk: &Walk, id: ItemId) -> Vec<Step> {
    let body = walk
        .facts
        .has_body(id)
        .then_some(Fact::Body(id, Code::Runs));
    let last = Some(body.unwrap_or(Fact::live(id)));
    let facts = Vec::from_iter(successors(last, |&fact| walk.facts.cause(fact)));
    let (mut steps, mut verb) = (Vec::<Step>::new(), "calls");
    for &fact in facts.iter().rev() {
        match fact {
            Fact::Needed(item, _) | Fact::Body(item, _) | Fact::Whole(item) => {
                match steps.last_mut().filter(|step| step.1 == item) {
                    Some(step) if is_untraced(fact) => step.2 = fact,
                    Some(_) => {}
                    None => steps.push((verb, item, fact)),
                }
                verb = if matches!(fact, Fact::Whole(_)) {
                    "contains"
                } else {
                    "needs"
                };
            }
            Fact::Proof(_) => verb = "has a bound for",
            _ => verb = "may call or name",
        }
    }
    steps
}

fn is_untraced(fact: Fact) -> bool {
    matches!(
        fact,
        Fact::Needed(_, Code::Untraced) | Fact::Body(_, Code::Untraced)
    )
}

/// What the reader should know about a step, beside the step before it.
fn remark(walk: &Walk, id: ItemId, fact: Fact) -> &'static str {
    let is_root = walk.facts.cause(fact).is_none();
    match fact {
        _ if is_untraced(fact) => ", where the judge may run code that no build here has",
        _ if !is_root || walk.evidence.instances.is_running(id) => "",
        Fact::Body(..) => ", which the standard library could call in another release",
        Fact::Whole(_) => ", which stays as it is written",
        _ => ", which the compiler asks for",
    }
}

/// The program's functions on a shortest way of calls from `main` to `function`, if that runs.
fn callers(walk: &Walk, graph: &Graph, function: ItemId) -> Vec<ItemId> {
    let instances = walk.evidence.instances.all.iter();
    let functions = FxHashMap::from_iter(instances.map(|it| (it.symbol, it.function)));
    let ways = graph.builds.iter().find_map(|build| {
        // The symbols are listed breadth first, so the first caller is the nearest to a root.
        let mut first_caller = FxHashMap::default();
        for &symbol in build.program.live() {
            first_caller.entry(symbol).or_insert(None);
            for callee in build.program.references(symbol) {
                first_caller.entry(callee).or_insert(Some(symbol));
            }
            if functions.get(&*symbol.path()) == Some(&function) {
                return Some(Vec::from_iter(successors(Some(symbol), |it| {
                    first_caller[it]
                })));
            }
        }
        None
    });
    let way = ways.unwrap_or_default().into_iter().skip(1).rev();
    way.filter_map(|symbol| functions.get(&*symbol.path()).copied())
        .collect()
}

/// The names that lead to an item: its crate, its modules, the type and trait of its impl, its own.
fn words(walk: &Walk, id: ItemId) -> Vec<&'static str> {
    let mut words = Vec::new();
    for around in walk.index.ancestors(id) {
        let item = &walk.index.items[around];
        match (walk.index.header(around), &item.kind) {
            (Some(header), _) => {
                words.extend(
                    header
                        .trait_ref
                        .iter()
                        .chain([&header.self_type])
                        .map(|it| it.name()),
                );
            }
            (_, Kind::Expanded(_) | Kind::Opaque) if around == id => {
                words.extend(item.call().map(|call| call.name.name()));
            }
            (_, Kind::Import(import)) => words.push(import.name),
            _ if item.parent.is_none() => {
                words.push(walk.index.crates[walk.index.crate_of(id)].name)
            }
            _ => words.push(item.name()),
        }
    }
    words.retain(|word| !word.is_empty());
    words.dedup();
    words.reverse();
    words
}

fn label(walk: &Walk, id: ItemId) -> String {
    let path = words(walk, id).join("::");
    match walk.index.items[id].kind {
        Kind::Macro(_) | Kind::Export(_) => format!("{path}!"),
        Kind::Expanded(_) | Kind::Opaque => format!("{path}!(..)"),
        Kind::Impl | Kind::Derive(_) => format!("impl {path}"),
        Kind::Import(_) => format!("use {path}"),
        _ => path,
    }
}
