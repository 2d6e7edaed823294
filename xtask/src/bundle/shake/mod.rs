//! Keeps only the code that runs, and what that needs in order to compile.
//!
//! ```text
//! impl Add for Big { fn add(..) { sum(..) } }        impl Add for Big { fn add(..) { sum(..) } }
//! impl Mul for Big { fn mul(..) { fft(..) } }   ->
//! impl Debug for Big { fn fmt(..) { .. } }           impl Debug for Big { fn fmt(..) { crate::__cut() } }
//! fn main() { total::<Big>(a + b) }                  (if `total` asks for `T: Debug`)
//! ```
//!
//! Shaking is a traversal of the graph that [`Index::references`] gives. Its roots are the solver and
//! the functions that the compiler has instantiated. They keep their bodies, and all that they name
//! keeps its signature. Code that no build compiled is followed by name instead.
//!
//! | Module | Job |
//! |---|---|
//! | [`facts`] | What is known to be needed, and why |
//! | [`walk`] | The roots, and the edges from a signature or a body |
//! | [`rules`], [`bounds`] | The impls and members that no path names |
//! | [`untraced`], [`callbacks`] | What may run only on another machine, or with another release |
//! | [`unfold`], [`prune`] | The tokens that are left |
//! | [`restore`] | Puts back more when a cut is too bold and fails the check |
//! | [`why`] | Explains the result |

mod bounds;
mod callbacks;
mod facts;
mod prune;
mod restore;
mod rules;
#[cfg(test)]
mod tests;
mod unfold;
mod untraced;
mod walk;
mod why;

pub use prune::CUT;
pub use walk::Caution;

use super::evidence::{Evidence, Instances};
use super::ids::{CrateId, Id};
use super::record::{Graph, Instance};
use super::resolve::{Index, ItemId, ItemPart, Kind};
use super::syntax::{Token, TokenId};
use anyhow::{Result, bail};
use cargo_metadata::diagnostic::Diagnostic;
use restore::Complaint;
use rustc_hash::{FxBuildHasher, FxHashSet};
use std::collections::BTreeSet;
use std::hash::BuildHasher;
use walk::Walk;

/// What is left of the program. Its tokens keep their ids.
pub struct Kept {
    crates: Vec<Option<Vec<Token>>>,
    /// Every signature and body that is left.
    pub parts: Vec<ItemPart>,
    pub exported_macros: Vec<KeptMacro>,
}

pub struct KeptMacro {
    pub item: ItemId,
    /// `macro_rules! name { .. }`, with the rules that are left.
    pub definition: Vec<Token>,
    pub is_used_by_path: bool,
}

impl Kept {
    /// `mod name { .. }`, or `None` if nothing is left of the crate.
    pub fn tokens(&self, krate: CrateId) -> Option<&[Token]> {
        self.crates[krate].as_deref()
    }
}

pub struct Shaker<'a> {
    walk: Walk<'a>,
    /// The compiler's errors that have been answered already.
    answered: FxHashSet<String>,
    last_cut: u64,
}

impl<'a> Shaker<'a> {
    /// `builds` has the `cfg` options that rustc had set in each build that the `instances` are from.
    pub fn new(
        index: &'a Index<'a>,
        instances: &[Instance],
        builds: &'a [BTreeSet<String>],
        caution: Caution,
    ) -> Self {
        let evidence = Box::leak(Box::new(Evidence::new(index, instances, builds)));
        Self {
            walk: Walk::new(evidence, caution),
            answered: FxHashSet::default(),
            last_cut: 0,
        }
    }

    /// A second call only walks what has been put back since the first.
    pub fn shake(&mut self) -> Result<Kept> {
        let crates = self.cut();
        self.last_cut = fingerprint(&crates);
        let (walk, index) = (&self.walk, self.walk.index);
        if let Some(token) = index.undecided.get() {
            bail!(
                "{}: this `extern crate` competes for a name, \
                 under a condition that only the judge decides; import by path instead",
                token.shown_origin()
            );
        }
        let exported = index.items().filter_map(|(id, item)| match item.kind {
            Kind::Macro(Some(export)) if walk.facts.is_live(id) => Some(KeptMacro {
                item: id,
                definition: prune::definition(walk, id),
                is_used_by_path: walk.facts.is_live(export),
            }),
            _ => None,
        });
        Ok(Kept {
            crates,
            parts: index
                .items()
                .flat_map(|(id, _)| walk.kept_parts(id))
                .collect(),
            exported_macros: exported.collect(),
        })
    }

    /// After [`Self::shake`], the chain from `main` that keeps each item called `name`.
    pub fn why(&self, graph: &Graph, name: &str) -> Result<String> {
        why::explain(&self.walk, graph, name)
    }

    /// After [`Self::shake`], the largest items of the libraries, each on a line with its reason.
    pub fn heaviest(&self) -> String {
        why::heaviest(&self.walk)
    }

    fn cut(&mut self) -> Vec<Option<Vec<Token>>> {
        self.walk.run();
        while unfold::keep_calls(&mut self.walk) {
            self.walk.run();
        }
        let crates = CrateId::up_to(self.walk.index.crates.len());
        crates
            .map(|krate| prune::remainder(&self.walk, krate))
            .collect()
    }

    /// Keeps what the compiler asks for, and returns whether that changes the cut.
    /// `token_at` tells the token at a byte of the file that was compiled.
    pub fn restore_for_errors<'d>(
        &mut self,
        errors: impl IntoIterator<Item = &'d Diagnostic>,
        token_at: impl Fn(u32) -> Option<TokenId>,
    ) -> bool {
        let errors = errors.into_iter().filter(|error| !error.spans.is_empty());
        let (before, mut messages) = (self.walk.facts.count(), Vec::new());
        for error in errors {
            let complaint = Complaint::new(error, &token_at);
            let is_repeated = self.answered.contains(&error.message);
            restore::answer(&mut self.walk, &complaint, before, is_repeated);
            messages.push(error.message.clone());
        }
        self.answered.extend(messages);
        fingerprint(&self.cut()) != self.last_cut
    }

    /// Keeps more around the functions that differ from Cargo's build, and returns whether that
    /// changes the cut.
    pub fn restore_for_differences(&mut self, differing: &[Instance]) -> bool {
        let at_fault = Instances::new(self.walk.index, &self.walk.evidence.coverage, differing);
        for instance in &at_fault.all {
            restore::keep_as_written(&mut self.walk, instance.function);
        }
        fingerprint(&self.cut()) != self.last_cut
    }
}

fn fingerprint(crates: &[Option<Vec<Token>>]) -> u64 {
    let tokens = crates.iter().flatten().flatten();
    FxBuildHasher.hash_one(Vec::from_iter(tokens.map(|token| token.text)))
}
