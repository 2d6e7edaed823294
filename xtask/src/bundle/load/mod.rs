//! Turns each crate into one run of tokens that needs no other file, no feature flag and no
//! procedural macro, and that means the same in the bundle's edition.
//!
//! ```text
//! lib.rs    mod area;                             mod root {
//!           #[cfg(feature = "off")] mod io;   ->      mod area { pub const MAP: &str = "#.#"; }
//! area.rs   pub const MAP: &str =                 }
//!               include_str!("map.txt");
//! ```

mod conditions;
pub mod environment;
mod exported;
mod folders;
mod hazard;
mod inline;
mod inner_macros;
mod macros;
mod procedural;
#[cfg(test)]
mod tests;

pub use conditions::Conditions;
pub use hazard::{Hazard, Witness};

use super::editions::{Reader, Rewrites};
use super::ids::{CrateId, Id, SOLVER};
use super::record::probe::Expansion;
use super::record::{Graph, Provenance, Unit};
use super::syntax::{Token, TokenId, synthetic};
use crate::judges::{Judge, System};
use crate::workspace::Program;
use anyhow::Result;
use macros::Exported;
use rustc_hash::FxHashSet;
use std::ops::Deref;

/// What the user and the judge decide about the code.
#[derive(Default)]
pub struct Options {
    /// The judge's system, if it is known.
    system: Option<System>,
    /// The package's features that the user has neither turned on nor off.
    unchosen_features: Vec<String>,
}

impl Options {
    pub fn new(program: Program, judge: Option<&Judge>) -> Result<Self> {
        let mut unchosen_features = Vec::new();
        for feature in program.package.features.keys() {
            if !program.has_chosen(feature)? {
                unchosen_features.push(feature.clone());
            }
        }
        Ok(Self {
            system: judge.and_then(|judge| Some(judge.system.as_ref()?.value)),
            unchosen_features,
        })
    }
}

/// One [`Crate`] for each unit of the graph, in the same order. Each token has its id.
pub struct Loaded<'a>(Vec<Crate<'a>>);

impl<'a> Deref for Loaded<'a> {
    type Target = [Crate<'a>];

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

pub struct Crate<'a> {
    pub unit: &'a Unit,
    pub role: Role,
    pub conditions: Conditions<'a>,
    /// `mod root { .. }`, the solver too.
    pub tokens: Vec<Token>,
    pub hazards: Vec<Hazard>,
    /// Whether the crate may have lost code for other processors.
    pub assumes_processor: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Solver,
    /// The library of the solver's package, which keeps its comments and layout.
    OwnLibrary,
    Dependency,
    /// The crate's macros have already run. Each is now an empty macro, so that imports resolve.
    Procedural,
    /// The judge has the crate.
    Provided,
    /// No code names the crate, so rustc would not link it either.
    Unnamed,
}

/// The `provided` crates are the judge's, and are left out.
pub fn load<'a>(
    graph: &'a Graph,
    provided: &[CrateId],
    options: &Options,
    rewrites: &Rewrites,
) -> Result<Loaded<'a>> {
    let units = graph.units.iter();
    let mut crates: Vec<_> = units
        .map(|unit| Crate::unnamed(unit, graph, options))
        .collect();
    let expansions = |id: CrateId| match id == SOLVER && judge_runs_macros(graph, provided) {
        true => &[][..],
        false => &graph.units[id].expansions,
    };
    let mut words = FxHashSet::default();
    let mut next = Some(SOLVER);
    while let Some(id) = next {
        let unit = &graph.units[id];
        let role = match unit.provenance {
            _ if id == SOLVER => Role::Solver,
            _ if provided.contains(&id) => Role::Provided,
            _ if unit.record.procedural.is_some() => Role::Procedural,
            Provenance::Package => Role::OwnLibrary,
            _ => Role::Dependency,
        };
        crates[id].role = role;
        crates[id].load(rewrites, expansions(id), Vec::new())?;
        let identifiers = crates[id]
            .tokens
            .iter()
            .filter(|token| token.is_identifier());
        words.extend(identifiers.map(Token::name));

        let loaded = crates
            .iter()
            .filter(|krate| !matches!(krate.role, Role::Unnamed | Role::Provided));
        let mut dependencies = loaded.flat_map(|krate| &krate.unit.dependencies);
        next = dependencies
            .find(|&(name, &id)| crates[id].role == Role::Unnamed && words.contains(name.as_str()))
            .map(|(_, &id)| id);
    }
    // Only now is it known which crates need a dependency's macro in order to be loaded.
    for id in CrateId::up_to(crates.len()) {
        let exported = exported::needed_by(&crates[id], &crates);
        if !exported.is_empty() {
            crates[id].load(rewrites, expansions(id), exported)?;
        }
    }
    for (krate, loaded) in CrateId::enumerate(&mut crates) {
        for (index, token) in (0..).zip(&mut loaded.tokens) {
            token.id = TokenId { krate, index };
        }
    }
    Ok(Loaded(crates))
}

/// Whether all of the solver's procedural macros are the judge's own, so that it stays as written.
fn judge_runs_macros(graph: &Graph, provided: &[CrateId]) -> bool {
    let inlined = graph
        .below(SOLVER, &provided.iter().copied().collect())
        .into_iter()
        .filter(|id| !provided.contains(id));
    let ours: Vec<_> = inlined
        .flat_map(|id| graph.units[id].record.procedural.iter().flatten())
        .collect();
    graph.units[SOLVER]
        .expansions
        .iter()
        .all(|run| !ours.contains(&&run.name))
}

fn empty_root() -> Vec<Token> {
    synthetic("mod root {}")
}

impl<'a> Crate<'a> {
    fn unnamed(unit: &'a Unit, graph: &Graph, options: &Options) -> Self {
        Self {
            unit,
            role: Role::Unnamed,
            conditions: Conditions::new(unit, graph, options),
            tokens: empty_root(),
            assumes_processor: false,
            hazards: Vec::new(),
        }
    }

    fn load(
        &mut self,
        rewrites: &Rewrites,
        expansions: &[Expansion],
        exported: Vec<Exported>,
    ) -> Result<()> {
        match self.role {
            Role::Provided | Role::Unnamed => {}
            Role::Procedural => {
                let names = self.unit.record.procedural.iter().flatten();
                let stand_ins = names
                    .map(|name| format!("#[macro_export] macro_rules! {name} {{ () => {{}} }}"));
                self.tokens =
                    synthetic(format!("mod root {{ {} }}", stand_ins.collect::<String>()));
            }
            _ => {
                let reader = Reader::new(self.unit.edition(), rewrites);
                let inlined = inline::inline(self, &reader, expansions, exported)?;
                self.tokens = inlined.tokens.unwrap_or_else(empty_root);
                self.hazards = inlined.hazards;
                self.assumes_processor = inlined.assumes_processor && self.role == Role::Dependency;
            }
        }
        Ok(())
    }
}
