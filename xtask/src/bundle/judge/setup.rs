//! This machine, set up as nearly like the judge as it allows.

use super::provided::{self, Provided};
use super::submission::Submission;
use super::toolchain::{Rustc, Toolchain};
use super::{Objection, newer_items, newer_syntax, platform, size};
use crate::bundle::ids::{CrateId, SOLVER};
use crate::bundle::print::Printed;
use crate::bundle::record::{Graph, Provenance};
use crate::bundle::syntax::{Edition, Origin};
use crate::judges::Judge;
use anyhow::{Context, Error, Result, anyhow, bail};
use std::path::Path;

/// In its methods, `named` is those of the provided crates that the program names.
pub struct Setup<'a> {
    graph: &'a Graph,
    /// The one that `graph` was recorded for, unless that is this machine.
    target: Option<&'a str>,
    scratch: &'a Path,
    replica: Option<Replica<'a>>,
}

struct Replica<'a> {
    judge: &'static Judge,
    /// Cargo's.
    own: Toolchain,
    /// The judge's release, if that is another and is installed.
    theirs: Option<Toolchain>,
    provided: Provided<'a>,
}

impl<'a> Setup<'a> {
    pub fn new(
        judge: Option<&'static Judge>,
        target: Option<&'a str>,
        graph: &'a Graph,
        scratch: &'a Path,
    ) -> Result<Self> {
        let replica = |judge: &'static Judge| -> Result<_> {
            let own = Toolchain::of(&graph.units[SOLVER].record.rustc)?;
            let is_other = own.release() != Some(judge.release());
            let theirs = is_other.then(|| Toolchain::installed(judge.release()));
            Ok(Replica {
                judge,
                own,
                theirs: theirs.flatten(),
                provided: Provided::new(judge, graph, scratch)?,
            })
        };
        Ok(Self {
            graph,
            target,
            scratch,
            replica: judge.map(replica).transpose()?,
        })
    }

    /// The crates to leave out.
    pub fn provided(&self) -> Vec<CrateId> {
        let replica = self.replica.iter();
        replica.flat_map(|it| it.provided.crates()).collect()
    }

    /// The compiler for the finished file.
    pub fn rustc(&self, named: &[CrateId]) -> Result<Rustc> {
        match &self.replica {
            Some(replica) => replica.rustc(named, replica.toolchain(), None),
            None => Ok(Rustc {
                path: self.graph.units[SOLVER].record.rustc.clone(),
                flags: Vec::new(),
            }),
        }
    }

    pub fn ensure_small_enough(&self, printed: &Printed) -> Result<()> {
        let mut replica = self.replica.iter();
        replica.try_for_each(|it| size::ensure_small_enough(it.judge, self.graph, printed))
    }

    /// Refuses what the judge's older compiler or other system would, as far as this machine can
    /// tell. A fault that the file has everywhere is not reported. Returns remarks for the user.
    pub fn ensure_accepted(
        &self,
        printed: &Printed,
        edition: Edition,
        named: &[CrateId],
    ) -> Result<Vec<String>> {
        let Some(replica @ Replica { judge, .. }) = &self.replica else {
            return Ok(Vec::new());
        };
        let (title, release) = (&judge.title, judge.release());
        let submission = Submission::new(printed.text.clone(), edition);
        let (Replica { own, theirs, .. }, mut remarks) = (replica, Vec::new());

        let mut objections = newer_syntax::find(&submission.tokens, release);
        // The judge's own release gives its verdict later, but only for this machine.
        let is_left_to_theirs = theirs.is_some() && self.target.is_none();
        if !is_left_to_theirs && own.release() > Some(release) {
            let mut clippy = replica.rustc(named, own, self.target)?;
            clippy.path = own.tool("clippy-driver");
            match newer_items::find(&submission, release, clippy, self.scratch) {
                Some(items) => objections.extend(items),
                None => remarks.push(format!(
                    "not checked for items that Rust {release} lacks: that takes Clippy, \
                     from `rustup component add clippy`"
                )),
            }
        }
        let fact = format!("{title} has Rust {}", judge.rustc.dated());
        refuse(&fact, objections, printed, edition)?;

        if let Some(system) = judge.foreign_system() {
            let cross = self
                .target
                .map(|target| replica.rustc(named, &replica.own, Some(target)));
            let (local, cross) = (self.rustc(named)?, cross.transpose()?);
            let objections =
                platform::find(&submission, system.value, &local, cross, self.scratch)?;
            let fact = format!("{title} compiles on {}", system.dated());
            let [target, _] = system.value.targets();
            refuse(&fact, objections, printed, edition).map_err(|error| match self.target {
                Some(_) => error,
                None => anyhow!(
                    "{error}\nIf a crate that only {} needs is missing, run `rustup target add {target}`.",
                    system.value
                ),
            })?;
        }
        Ok(remarks)
    }

    /// What to add to the compiler's errors, when they may come from its being the judge's.
    pub fn doubt(&self, edition: Edition) -> Option<String> {
        let Replica { judge, theirs, .. } = self.replica.as_ref()?;
        theirs.is_some().then(|| {
            let (title, version) = (&judge.title, judge.rustc.dated());
            format!("{title} has Rust {version}. {}", way_past(edition))
        })
    }

    /// What the user should know about the judge and the crates in the file.
    pub fn remarks(&self, printed: &Printed, named: &[CrateId]) -> Vec<String> {
        let Some(replica @ Replica { judge, .. }) = &self.replica else {
            return Vec::new();
        };
        let (title, units) = (&judge.title, &self.graph.units);
        let mut remarks = vec![format!(
            "fitted to {title} with Rust {}; {title} has {}",
            replica.toolchain().version,
            judge.rustc
        )];
        if !named.is_empty() {
            let names: Vec<_> = named.iter().map(|&id| &*units[id].manifest.name).collect();
            let names = names.join(", ");
            remarks.push(format!("left out, as {title} provides them: {names}"));
        }
        // Only the user's own manifests can be given a pin.
        let own = || units.iter().filter(|unit| !unit.is_published());
        let is_direct = |id| own().any(|unit| unit.dependencies.values().any(|&it| it == id));
        for &(id, size) in printed.sizes.iter().filter(|&&(id, _)| is_direct(id)) {
            let (name, version) = (&units[id].manifest.name, &units[id].manifest.version);
            remarks.extend(provided::pin(judge, &units[id]).map(|pin| {
                format!("{name} {version} takes {size} bytes; `{pin}` would leave it to {title}")
            }));
        }
        let mut inlined = printed.sizes.iter().map(|&(id, _)| &units[id]);
        let unlisted = inlined.find(|unit| {
            unit.provenance == Provenance::Unpublished && unit.manifest.repository.is_empty()
        });
        if let Some((unit, rule)) = unlisted.zip(judge.repository_rule.as_ref()) {
            remarks.push(format!(
                "`{}` has no `repository` in its Cargo.toml; on {title}, {rule}",
                unit.manifest.name
            ));
        }
        remarks
    }
}

impl Replica<'_> {
    fn toolchain(&self) -> &Toolchain {
        self.theirs.as_ref().unwrap_or(&self.own)
    }

    fn rustc(
        &self,
        named: &[CrateId],
        toolchain: &Toolchain,
        target: Option<&str>,
    ) -> Result<Rustc> {
        let mut flags = (self.provided)
            .build(named, toolchain, target.unwrap_or(&toolchain.host))
            .with_context(|| {
                format!("cannot build the crates that {} provides", self.judge.title)
            })?;
        flags.extend(self.judge.cfgs().map(|cfg| format!("--cfg={cfg}")));
        flags.extend(target.map(|target| format!("--target={target}")));
        let path = toolchain.rustc.clone();
        Ok(Rustc { path, flags })
    }
}

/// Says why a build that failed was for `target`.
pub fn explain_target(
    error: Error,
    judge: Option<&Judge>,
    target: Option<&str>,
    edition: Edition,
) -> Error {
    let system = judge.and_then(Judge::foreign_system);
    let (Some(Judge { title, .. }), Some(system), Some(target)) = (judge, system, target) else {
        return error;
    };
    let (system, way_past) = (system.dated(), way_past(edition));
    anyhow!("{error:#}\nThat was for {target}, as {title} compiles on {system}. {way_past}")
}

/// Fails if there are `objections`, all of which follow from one `fact` about the judge.
fn refuse(
    fact: &str,
    mut objections: Vec<Objection>,
    printed: &Printed,
    edition: Edition,
) -> Result<()> {
    const SHOWN: usize = 10;
    if objections.is_empty() {
        return Ok(());
    }
    objections.sort();
    let lines = objections.iter().map(|Objection { offset, reason }| {
        let origin = printed.origin(*offset);
        let place = Origin::show(origin);
        format!("  {place}: {reason}\n")
    });
    let mut lines: Vec<_> = lines.collect();
    lines.dedup();
    lines.truncate(SHOWN);
    bail!(
        "{fact}, where this does not compile:\n{}{}",
        lines.concat(),
        way_past(edition)
    )
}

fn way_past(edition: Edition) -> String {
    format!("If the judge has changed since, bundle with `--judge none --edition {edition}`.")
}
