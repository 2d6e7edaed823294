//! Restores the removed items that compile errors name.

use super::facts::{Code, Fact};
use super::unfold;
use super::walk::Walk;
use crate::bundle::editions::errors;
use crate::bundle::resolve::{Item, ItemId, Kind, standard};
use crate::bundle::rustc;
use crate::bundle::syntax::{TokenId, synthetic};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel};
use rustc_hash::FxHashSet;

/// One of the compiler's errors, as far as it tells what is missing.
pub struct Complaint {
    /// The names that the error quotes, and the methods behind the operators that it points at.
    words: FxHashSet<String>,
    /// Where the error points, and the macro calls that led there.
    tokens: Vec<TokenId>,
    is_about_a_name: bool,
    /// Whether the edition is its likely cause, as for a let chain in edition 2021.
    is_about_the_edition: bool,
}

impl Complaint {
    pub fn new(error: &Diagnostic, token_at: &dyn Fn(u32) -> Option<TokenId>) -> Self {
        const UNRESOLVED: &[&str] = &[
            "E0405", "E0412", "E0422", "E0423", "E0425", "E0432", "E0433", "E0531", "E0532",
        ];
        // A help lists what does exist, and so does a note of several lines.
        let notes = (error.children.iter())
            .filter(|it| it.level == DiagnosticLevel::Note && !it.message.contains('\n'));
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
                let marked = synthetic(String::from_iter(marked));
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
            is_about_the_edition: errors::is_edition_error(error),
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
                Fact::Body(owner, Code::CompilesOnly)
            } else {
                Fact::Needed(owner, Code::CompilesOnly)
            };
            walk.facts.learn(fact);
        }
    }
    if walk.facts.count() == before {
        for owner in owners {
            // All that a body names is a lot of code, and none of it mends an edition's error.
            match complaint.is_about_the_edition {
                true => keep_enclosing_call(walk, owner),
                false => keep_as_written(walk, owner),
            }
        }
    }
}

/// Undoes what may have gone wrong with the macros in and around an item.
pub fn keep_as_written(walk: &mut Walk, item: ItemId) {
    keep_enclosing_call(walk, item);
    if walk.facts.has_body(item) {
        walk.facts.learn(Fact::Body(item, Code::Untraced));
    }
}

/// Keeps the outermost macro call that writes an item, and cuts nothing from it.
fn keep_enclosing_call(walk: &mut Walk, item: ItemId) {
    let calls = std::iter::successors(unfold::enclosing_call(walk, item), |&call| {
        unfold::enclosing_call(walk, call)
    });
    if let Some(outermost) = calls.last() {
        walk.facts.learn(Fact::Whole(outermost));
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
        .evidence
        .index
        .items()
        .filter(|&(id, _)| walk.facts.is_live(id));
    live.filter(|(_, item)| is_owner(item))
        .map(|(id, _)| id)
        .collect()
}

/// Keeps the items whose names the error quotes, where they could be what it misses.
fn keep_named(walk: &mut Walk, complaint: &Complaint, owners: &[ItemId]) {
    let (index, facts) = (walk.index, &mut walk.facts);
    let scopes = Vec::from_iter(
        owners
            .iter()
            .map(|&it| index.module_of(index.items[it].site.scope)),
    );
    for (id, item) in index.items() {
        let header = index.header_around(id);
        let is_named = match (&item.kind, header.and_then(|it| it.trait_ref.as_ref())) {
            (Kind::Import(import), _) => {
                complaint.names(import.name) && scopes.contains(&item.site.scope)
            }
            (Kind::Impl | Kind::Derive(_), Some(trait_ref)) => complaint.names(trait_ref.name()),
            (Kind::Member, _) => complaint.names(item.name()),
            _ => complaint.is_about_a_name && complaint.names(item.name()),
        };
        match (&item.kind, header) {
            _ if !is_named => {}
            (_, Some(header)) => {
                let mut types = header.types().filter(|it| it.is_nominal()).peekable();
                if types.peek().is_none() || types.any(|it| complaint.names(it.name())) {
                    let types = header
                        .types()
                        .filter(|it| it.item().is_some() || !complaint.names(it.name()));
                    facts.when(types.filter_map(Fact::use_of), Fact::live(id));
                }
            }
            (Kind::Import(_), _) => facts.learn(Fact::Whole(id)),
            (Kind::Macro(_), _) => facts.when([Fact::live(id)], Fact::Whole(id)),
            _ => {
                let outer = item.container.unwrap_or(ItemId::root(index.crate_of(id)));
                facts.when([Fact::live(outer)], Fact::live(id));
            }
        }
    }
}
