//! Puts back what the compiler misses in a cut.

use super::facts::{Code, Fact};
use super::reach::Walk;
use super::{standard, unfold};
use crate::bundle::resolve::{Item, ItemId, Kind};
use crate::bundle::rustc;
use crate::bundle::syntax::{TokenId, made};
use cargo_metadata::diagnostic::Diagnostic;
use rustc_hash::FxHashSet;

/// One of the compiler's errors, as far as it tells what is missing.
pub struct Complaint {
    /// The names that it quotes, and the methods behind the operators that it points at.
    words: FxHashSet<String>,
    /// Where it points, and the macro calls that led there.
    tokens: Vec<TokenId>,
    is_about_a_name: bool,
}

impl Complaint {
    pub fn new(error: &Diagnostic, token_at: &dyn Fn(u32) -> Option<TokenId>) -> Self {
        const UNRESOLVED: &[&str] = &[
            "E0405", "E0412", "E0422", "E0423", "E0425", "E0432", "E0433", "E0531", "E0532",
        ];
        // Those that list what does exist are no help.
        let notes = error.children.iter().filter(|note| {
            !note.message.contains('\n') && !note.message.contains("is implemented")
        });
        let labels = error.spans.iter().filter_map(|span| span.label.as_ref());
        let texts = [&error.message]
            .into_iter()
            .chain(labels)
            .chain(notes.map(|note| &note.message));
        let quoted = texts.flat_map(|text| text.split('`').skip(1).step_by(2));
        let words = quoted
            .flat_map(|text| text.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
        let mut words: FxHashSet<_> = words.map(str::to_owned).collect();
        let code = error.code.as_ref().map_or("", |code| &code.code);
        words.extend(implied(code).iter().map(|&word| word.to_owned()));

        let mut tokens = Vec::new();
        for span in error.spans.iter().filter(|span| span.is_primary) {
            tokens.extend(rustc::expansions(span).filter_map(|span| token_at(span.byte_start)));
            for line in &span.text {
                let marked = line
                    .text
                    .chars()
                    .take(line.highlight_end.saturating_sub(1))
                    .skip(line.highlight_start.saturating_sub(1));
                let marked = made(String::from_iter(marked));
                words.extend(standard::operator_calls(&marked).map(str::to_owned));
                words.extend(
                    marked
                        .iter()
                        .filter(|mark| matches!(mark.text, "=" | "<" | ">"))
                        .take(1)
                        .flat_map(|_| ["eq", "partial_cmp"])
                        .map(str::to_owned),
                );
            }
        }
        Self {
            words,
            tokens,
            is_about_a_name: code.is_empty() || UNRESOLVED.contains(&code),
        }
    }

    fn names(&self, name: &str) -> bool {
        !name.is_empty() && self.words.contains(name)
    }
}

/// The traits that an error is about without naming them.
fn implied(code: &str) -> &'static [&'static str] {
    match code {
        "E0608" | "E0594" | "E0596" => &["Index", "IndexMut", "DerefMut"],
        "E0609" | "E0614" => &["Deref"],
        _ => &[],
    }
}

/// Tries one remedy after another, until one keeps something more.
pub fn answer(walk: &mut Walk, complaint: &Complaint, before: usize, is_repeated: bool) {
    let owners = owners(walk, complaint);
    keep_named(walk, complaint, &owners);
    if is_repeated || walk.facts.count() == before {
        for &owner in &owners {
            let fact = if walk.facts.has_body(owner) {
                Fact::Body(owner, Code::Idle)
            } else {
                Fact::Needed(owner, Code::Idle)
            };
            walk.facts.learn(fact);
        }
    }
    if walk.facts.count() == before {
        owners
            .into_iter()
            .for_each(|owner| keep_as_written(walk, owner));
    }
}

/// Undoes what may have gone wrong with the macros in and around an item.
pub fn keep_as_written(walk: &mut Walk, item: ItemId) {
    let calls = std::iter::successors(unfold::enclosing_call(walk, item), |&call| {
        unfold::enclosing_call(walk, call)
    });
    if let Some(outermost) = calls.last() {
        walk.facts.learn(Fact::Whole(outermost));
    }
    if walk.facts.has_body(item) {
        walk.facts.learn(Fact::Body(item, Code::Unseen));
    }
}

/// The surviving items in whose own code the complaint lies.
fn owners(walk: &Walk, complaint: &Complaint) -> Vec<ItemId> {
    let is_owner = |item: &Item| {
        let own = if item.is_function() {
            item.node.tokens()
        } else {
            item.head()
        };
        !matches!(item.kind, Kind::Module(_) | Kind::Block)
            && own.iter().any(|token| complaint.tokens.contains(&token.id))
    };
    let live = walk
        .survey
        .index
        .items()
        .filter(|&(id, _)| walk.facts.is_live(id));
    live.filter(|(_, item)| is_owner(item))
        .map(|(id, _)| id)
        .collect()
}

fn keep_named(walk: &mut Walk, complaint: &Complaint, owners: &[ItemId]) {
    let (index, headers) = (&walk.survey.index, &walk.survey.headers);
    let scopes: Vec<_> = owners
        .iter()
        .map(|&owner| index.module_of(index.items[owner].site.scope))
        .collect();
    for (id, item) in index.items() {
        let holder = item.container.unwrap_or(id);
        let is_named = match (&item.kind, headers.get(holder)) {
            (Kind::Import(import), _) => {
                complaint.names(import.name) && scopes.contains(&item.site.scope)
            }
            (Kind::Impl | Kind::Derive(_), Some(header)) => header
                .implements
                .as_ref()
                .is_some_and(|by| complaint.names(by.name())),
            (Kind::Member, _) => complaint.names(item.name()),
            _ => complaint.is_about_a_name && complaint.names(item.name()),
        };
        match headers.get(holder) {
            _ if !is_named => {}
            Some(header) => {
                let named = header.types().map(|part| part.name()).filter(|name| {
                    name.starts_with(|first: char| first.is_alphabetic() || first == '_')
                });
                let mut named = named.peekable();
                let is_for_named =
                    named.peek().is_none() || named.any(|name| complaint.names(name));
                let is_known =
                    |used: &Fact| matches!(used, Fact::Foreign(name) if complaint.names(name));
                if is_for_named {
                    let premises = header.in_use().filter(|used| {
                        !is_known(used) && Some(*used) != header.own_trait().map(Fact::live)
                    });
                    walk.facts.when(premises, Fact::live(id));
                }
            }
            None if matches!(item.kind, Kind::Import(_)) => walk.facts.learn(Fact::Whole(id)),
            None if matches!(item.kind, Kind::Macro(_)) => {
                walk.facts.when([Fact::live(id)], Fact::Whole(id))
            }
            None => walk.facts.when(
                [Fact::live(
                    item.container.unwrap_or(ItemId::root(index.crate_of(id))),
                )],
                Fact::live(id),
            ),
        }
    }
}
