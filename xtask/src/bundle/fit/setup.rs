//! The compilers that check a bundle, set up as nearly like a judge's as this machine allows.

use super::provided::{Named, Provided, provide};
use crate::bundle::check::Compiler;
use crate::bundle::record::{CrateId, Graph, SOLVER};
use crate::judges::Judge;
use anyhow::Result;
use std::path::Path;

pub struct Setup {
    /// The judge's version of rustc if that is installed, or else Cargo's.
    pub compiler: Compiler,
    /// Cargo's rustc, which knows the lints of every edition.
    pub auditor: Compiler,
    /// The crates to leave out.
    pub provided: Vec<CrateId>,
}

impl Setup {
    pub fn new(judge: Option<&Judge>, graph: &Graph, scratch: &Path, named: Named) -> Result<Self> {
        let own = &graph.units[SOLVER].record.rustc;
        let prepare = |rustc: &Path| -> Result<_> {
            let provided = judge.map(|judge| provide(judge, graph, rustc, scratch, named));
            let Provided { crates, mut flags } = provided.transpose()?.unwrap_or_default();
            flags.extend(
                judge
                    .iter()
                    .flat_map(|judge| judge.cfgs())
                    .map(|cfg| format!("--cfg={cfg}")),
            );
            let is_judges = rustc != own || !crates.is_empty();
            Ok((
                Compiler {
                    rustc: rustc.into(),
                    edition: graph.edition(),
                    flags,
                    is_judges,
                    scratch: scratch.into(),
                },
                crates,
            ))
        };
        let (auditor, provided) = prepare(own)?;
        let (compiler, provided) = match judge
            .and_then(super::installed_rustc)
            .filter(|rustc| rustc != own)
        {
            Some(rustc) => prepare(&rustc)?,
            None => (auditor.clone(), provided),
        };
        Ok(Self {
            compiler,
            auditor,
            provided,
        })
    }
}
