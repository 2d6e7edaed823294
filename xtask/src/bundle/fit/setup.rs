//! The compilers that check a bundle, set up as nearly like a site's as this machine allows.

use super::Site;
use super::provided::Provided;
use crate::bundle::check::Compiler;
use crate::bundle::record::{CrateId, Graph, SOLVER};
use anyhow::Result;
use std::path::Path;

pub struct Setup {
    /// The site's version of rustc if that is installed, or else Cargo's.
    pub compiler: Compiler,
    /// Cargo's rustc, which knows the lints of every edition.
    pub auditor: Compiler,
    /// The crates to leave out.
    pub provided: Vec<CrateId>,
}

impl Setup {
    pub fn new(site: Option<&Site>, graph: &Graph, scratch: &Path) -> Result<Self> {
        let own = &graph.units[SOLVER].record.rustc;
        let prepare = |rustc: &Path| -> Result<_> {
            let provided = site.map(|site| site.provide(graph, rustc, scratch));
            let Provided { crates, mut flags } = provided.transpose()?.unwrap_or_default();
            flags.extend(
                site.iter()
                    .flat_map(|site| site.cfgs())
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
        let (compiler, provided) = match site
            .and_then(Site::installed_rustc)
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
