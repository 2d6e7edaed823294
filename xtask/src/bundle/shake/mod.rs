//! Keeps only the code that runs, and what that needs in order to compile.
//!
//! ```text
//! impl Add for Big { fn add(..) { sum(..) } }        impl Add for Big { fn add(..) { sum(..) } }
//! impl Mul for Big { fn mul(..) { fft(..) } }   ->
//! impl Debug for Big { fn fmt(..) { .. } }           impl Debug for Big { fn fmt(..) { crate::__cut() } }
//! fn main() { total::<Big>(a + b) }                  (if `total` asks for `T: Debug`)
//! ```
//!
//! The compiler has listed the functions that `main` can reach. Those keep their bodies, and all
//! that their code names keeps its signature. Code that no build compiled is followed by name
//! instead. A cut that is too bold fails the check, and then [`Shaker::restore_for_errors`] puts back more.

mod bounds;
mod callbacks;
mod crossings;
mod evidence;
mod facts;
mod headers;
mod prune;
mod reach;
mod restore;
mod rules;
mod standard;
#[cfg(test)]
mod tests;
mod traits;
mod unfold;

pub use crossings::{Crossings, Export};
pub use prune::CUT;
pub use reach::Caution;

use super::ids::{CrateId, Id};
use super::record::Instance;
use super::resolve::{Index, ItemId};
use super::syntax::{SyntaxKind, Token, TokenId};
use anyhow::{Result, bail};
use callbacks::Callbacks;
use cargo_metadata::diagnostic::Diagnostic;
use evidence::{Coverage, Instances};
use headers::Headers;
use reach::Walk;
use restore::Complaint;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use std::collections::BTreeSet;
use std::hash::BuildHasher;

/// After this many answers to the compiler at one level of caution, the next level is tried.
const ROUNDS: usize = 5;

/// What is left of the program. Its tokens keep their ids.
pub struct Kept {
    crates: Vec<Option<Vec<Token>>>,
    crossings: Crossings,
}

impl Kept {
    /// `mod name { .. }`, or `None` if nothing is left of the crate.
    pub fn tokens(&self, krate: CrateId) -> Option<&[Token]> {
        self.crates[krate].as_deref()
    }

    pub fn crossings(&self) -> &Crossings {
        &self.crossings
    }
}

/// All that is known before the walk starts.
pub struct Survey<'a> {
    index: &'a Index<'a>,
    headers: Headers,
    coverage: Coverage<'a>,
    instances: Instances,
    /// By name, the functions that have a body, and the associated types of impls.
    functions: FxHashMap<&'static str, Vec<ItemId>>,
    associated_types: FxHashMap<&'static str, Vec<ItemId>>,
    /// By name, the items that not every machine has.
    conditional: FxHashMap<&'static str, Vec<ItemId>>,
}

pub struct Shaker<'a> {
    walk: Walk<'a>,
    callbacks: Callbacks<'a>,
    /// The errors that have been answered at this level of caution, and in how many rounds.
    answered: FxHashSet<String>,
    rounds: usize,
    last_cut: u64,
    escalates: bool,
}

impl<'a> Shaker<'a> {
    /// `builds` holds the `cfg` options that rustc had set in each build that the `instances` are from.
    pub fn new(
        index: &'a Index<'a>,
        instances: &[Instance],
        builds: &'a [BTreeSet<String>],
    ) -> Self {
        let (headers, coverage) = (Headers::new(index), Coverage::new(index, builds));
        let functions = index.by_name(|item| item.body().is_some());
        let mut conditional = index.by_name(|item| !item.name().is_empty());
        conditional.retain(|_, items| {
            items.retain(|&item| !coverage.is_everywhere(index, item));
            !items.is_empty()
        });
        let survey = Survey {
            conditional,
            index,
            instances: Instances::new(index, &headers, &coverage, &functions, instances),
            headers,
            coverage,
            functions,
            associated_types: index.by_name(|item| {
                item.container.is_some() && item.node.kind() == SyntaxKind::TYPE_ALIAS
            }),
        };
        Self::with(Box::leak(Box::new(survey)), Caution::Bold)
    }

    /// A shaker that needs no IR: it keeps the body of every function that the code names.
    #[cfg_attr(not(test), allow(dead_code))]
    pub fn by_name(index: &'a Index<'a>, builds: &'a [BTreeSet<String>]) -> Self {
        Self::with(Self::new(index, &[], builds).walk.survey, Caution::ByName)
    }

    /// A shaker that stays at one level of caution.
    #[allow(dead_code)]
    pub fn with_caution(
        index: &'a Index<'a>,
        instances: &[Instance],
        builds: &'a [BTreeSet<String>],
        caution: Caution,
    ) -> Self {
        Self {
            escalates: false,
            ..Self::with(Self::new(index, instances, builds).walk.survey, caution)
        }
    }

    fn with(survey: &'a Survey<'a>, caution: Caution) -> Self {
        Self {
            walk: Walk::new(survey, caution),
            callbacks: Callbacks::new(survey),
            answered: FxHashSet::default(),
            rounds: 0,
            last_cut: 0,
            escalates: true,
        }
    }

    /// Only what has been put back since the last time costs another walk.
    pub fn shake(&mut self) -> Result<Kept> {
        let crates = self.cut();
        self.last_cut = fingerprint(&crates);
        let walk = &self.walk;
        if let Some(token) = walk.index.undecided.get() {
            bail!(
                "{}: this `extern crate` competes for a name, \
                 under a condition that only the judge decides; import by path instead",
                token.shown_origin()
            );
        }
        let mut crossings = walk.crossings.clone();
        crossings.complete(walk);
        Ok(Kept { crates, crossings })
    }

    fn cut(&mut self) -> Vec<Option<Vec<Token>>> {
        self.walk.run();
        while self.keep_callbacks() || unfold::keep_calls(&mut self.walk) {
            self.walk.run();
        }
        let crates = CrateId::up_to(self.walk.index.crates.len());
        crates
            .map(|krate| prune::remainder(&self.walk, krate))
            .collect()
    }

    /// Keeps what another release's standard library could call, and returns whether there was more to follow.
    fn keep_callbacks(&mut self) -> bool {
        let Some(found) = self.callbacks.advance(&mut self.walk.facts) else {
            return false;
        };
        for instance in &found.instances {
            self.walk
                .facts
                .learn(facts::Fact::Body(instance.function, facts::Code::Traced));
            self.walk.require_for_instance(instance);
        }
        found
            .bounds
            .into_iter()
            .for_each(|bound| self.walk.require(bound));
        true
    }

    /// Keeps what the compiler asks for, and returns whether shaking again could help.
    /// `token_at` tells the token at a byte of the file that was compiled.
    pub fn restore_for_errors<'d>(
        &mut self,
        errors: impl IntoIterator<Item = &'d Diagnostic>,
        token_at: impl Fn(u32) -> Option<TokenId>,
    ) -> bool {
        let errors = errors.into_iter().filter(|error| !error.spans.is_empty());
        let (before, mut messages) = (self.walk.facts.count(), Vec::new());
        for error in errors {
            restore::answer(
                &mut self.walk,
                &Complaint::new(error, &token_at),
                before,
                self.answered.contains(&error.message),
            );
            messages.push(error.message.clone());
        }
        self.answered.extend(messages);
        self.grow_cautious()
    }

    /// Keeps more around functions that came out otherwise than in Cargo's build, and returns
    /// whether shaking again could help.
    pub fn restore_for_differences(&mut self, differing: &[Instance]) -> bool {
        let survey = self.walk.survey;
        let at_fault = Instances::new(
            survey.index,
            &survey.headers,
            &survey.coverage,
            &survey.functions,
            differing,
        );
        for instance in &at_fault.all {
            restore::keep_as_written(&mut self.walk, instance.function);
        }
        self.grow_cautious()
    }

    /// Grows more cautious until the cut is another than the last, and returns whether it is.
    fn grow_cautious(&mut self) -> bool {
        if !self.escalates {
            return fingerprint(&self.cut()) != self.last_cut;
        }
        self.rounds += 1;
        let rounds = match self.walk.caution {
            Caution::Bold => ROUNDS,
            Caution::ByName => 1,
            Caution::Everything => 0,
        };
        let last = self.last_cut;
        while self.rounds > rounds || fingerprint(&self.cut()) == last {
            let caution = match self.walk.caution {
                Caution::Bold => Caution::ByName,
                Caution::ByName => Caution::Everything,
                Caution::Everything => return false,
            };
            *self = Self::with(self.walk.survey, caution);
        }
        true
    }

    /// What the user should know, if the bold cut had to be given up.
    pub fn remark(&self) -> Option<&'static str> {
        match self.walk.caution {
            Caution::Bold => None,
            Caution::Everything => {
                Some("the libraries are kept whole, as no cut of them passed the check")
            }
            _ => Some(
                "library functions that never run are kept whole, as a closer cut did not pass the check",
            ),
        }
    }
}

fn fingerprint(crates: &[Option<Vec<Token>>]) -> u64 {
    let tokens = crates.iter().flatten().flatten();
    FxBuildHasher.hash_one(Vec::from_iter(tokens.map(|token| token.text)))
}
