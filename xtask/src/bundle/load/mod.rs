//! Stage 2: turns each crate into one run of tokens that needs no other file, no feature flag and
//! no procedural macro, and that means the same in the bundle's edition.

mod conditions;
mod configure;
pub mod environment;
mod file;
mod inline;
mod procedural;
mod respell;
mod unfold;

use super::editions::lints::Finding;
use super::ids::Id;
use super::record::probe::Expansion;
use super::record::{CrateId, Graph, Place, Provenance, SOLVER, Unit};
use super::syntax::{Edition, Token, TokenId, Tokens, made};
use anyhow::Result;
use conditions::Conditions;
use rustc_hash::FxHashSet;

#[derive(Clone)]
pub struct Crate<'a> {
    pub unit: &'a Unit,
    pub role: Role,
    pub conditions: Conditions<'a>,
    /// `mod name { .. }`, the solver too.
    pub tokens: Vec<Token>,
    pub recursion_limit: u32,
    /// Whether the program names it, or anything in it. Shaking finds out.
    pub is_reached: bool,
    pub hazards: Vec<Hazard<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Solver,
    /// The library of the solver's package, which keeps its comments and layout.
    OwnLibrary,
    Dependency,
    /// Its macros have already run. It holds a stand-in for each, so that imports resolve.
    Procedural,
    /// The judge has it.
    Provided,
    /// No code names it, so rustc would not link it either.
    Unnamed,
}

/// Something that could not be carried over. It stops the bundle only if the code survives shaking.
#[derive(Clone)]
pub enum Hazard<'a> {
    Edition(&'a Finding),
    UnexpandedMacro { name: &'a str, site: &'a Place },
}

/// One [`Crate`] for each unit of the graph, in the same order.
pub fn load<'a>(graph: &'a Graph, provided: &[CrateId]) -> Result<Vec<Crate<'a>>> {
    let mut crates: Vec<Crate> = graph.units.iter().map(Crate::unnamed).collect();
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
        let is_left_to_judge = id == SOLVER && judge_runs_macros(graph, provided);
        crates[id].load(
            role,
            graph.edition(),
            if is_left_to_judge {
                &[]
            } else {
                &unit.expansions
            },
        )?;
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
    for (krate, loaded) in CrateId::enumerate(&mut crates) {
        for (index, token) in (0..).zip(&mut loaded.tokens) {
            token.id = TokenId { krate, index };
        }
    }
    Ok(crates)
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

impl<'a> Crate<'a> {
    fn unnamed(unit: &'a Unit) -> Self {
        Self {
            unit,
            role: Role::Unnamed,
            conditions: Conditions::new(unit),
            tokens: made("mod root {}"),
            recursion_limit: 0,
            is_reached: false,
            hazards: Vec::new(),
        }
    }

    /// The names of the `pub mod`s at any depth of a provided crate, which is not loaded otherwise.
    pub fn public_modules(&self, edition: Edition) -> Result<FxHashSet<&'static str>> {
        let mut whole = Self::unnamed(self.unit);
        whole.load(Role::Dependency, edition, &self.unit.expansions)?;
        let declarations = whole
            .tokens
            .windows(3)
            .filter(|three| three.is(0, "pub") && three.is(1, "mod"));
        Ok(declarations.map(|three| three[2].name()).collect())
    }

    fn load(&mut self, role: Role, edition: Edition, expansions: &'a [Expansion]) -> Result<()> {
        self.role = role;
        match role {
            Role::Provided | Role::Unnamed => {}
            Role::Procedural => {
                let names = self.unit.record.procedural.iter().flatten();
                let stand_ins = names
                    .map(|name| format!("#[macro_export] macro_rules! {name} {{ () => {{}} }}"));
                self.tokens = made(format!("mod root {{ {} }}", stand_ins.collect::<String>()));
            }
            _ => {
                let (reader, unfixed) = file::Reader::new(self.unit, edition);
                self.hazards
                    .extend(unfixed.into_iter().map(Hazard::Edition));
                inline::Inliner::new(self, &reader, expansions).load_root()?;
            }
        }
        Ok(())
    }
}
