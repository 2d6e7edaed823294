//! What the user is told about the judge: the remarks in the report, and how to shrink a file that
//! is over the size limit.

use super::{Replica, Submission, provided, toolchain};
use crate::bundle::print::Printed;
use crate::bundle::record::{Provenance, Unit};
use crate::judges::ProvidedCrate;
use crate::workspace::Program;
use anyhow::{Result, bail};
use std::cmp::Reverse;

impl Replica<'_> {
    /// The error lists the crates that take the bytes.
    pub fn ensure_small_enough(&self, printed: &Printed) -> Result<()> {
        // A browser posts each line end as CRLF.
        let total = printed.text.len() + printed.text.matches('\n').count();
        let limit = self.judge.size_limit.as_ref();
        let Some(limit) = limit.filter(|limit| total > limit.value) else {
            return Ok(());
        };
        let (title, limit) = (&self.judge.title, limit.dated());
        let mut message = format!(
            "the bundle takes {total} bytes with its libraries compacted and two bytes to a line \
             end, and the limit on {title} is {limit}:"
        );
        let mut sizes = printed.sizes.clone();
        sizes.sort_by_key(|&(_, size)| Reverse(size));
        for (id, size) in sizes {
            let unit = &self.graph.units[id];
            message += &format!("\n{size:>9}  {}", unit.manifest.name);
            message.extend(self.pin(unit).map(|advice| format!("  ({advice})")));
        }
        let advice = self.missing_target().or_else(|| self.missing_windows());
        message.extend(advice.map(|advice| format!("\n{advice}")));
        bail!(message)
    }

    pub(super) fn remarks(&self, submission: &Submission) -> Vec<String> {
        let (title, units) = (&self.judge.title, &self.graph.units);
        let mut remarks = vec![self.compilers()];
        remarks.extend(self.missing_target());
        let left_out = submission.provided.iter();
        let left_out = Vec::from_iter(left_out.map(|&id| &*units[id].manifest.name)).join(", ");
        if !left_out.is_empty() {
            remarks.push(format!(
                "These crates are left out, as {title} provides them: {left_out}."
            ));
        }
        remarks.extend(self.pins(submission.printed));
        let mut inlined = submission.printed.sizes.iter().map(|&(id, _)| &units[id]);
        let unlisted = inlined.find(|unit| {
            unit.provenance == Provenance::Unpublished && unit.manifest.repository.is_empty()
        });
        if let Some((unit, rule)) = unlisted.zip(self.judge.repository_rule.as_ref()) {
            let name = &unit.manifest.name;
            remarks.push(format!(
                "If generative AI wrote any of `{name}`, publish it and set `repository` in its \
                 Cargo.toml. On {title}, {rule}."
            ));
        }
        remarks
    }

    fn compilers(&self) -> String {
        let (title, theirs, used) = (&self.judge.title, &self.judge.rustc, self.toolchain());
        let version = &used.version;
        let made = format!("The file is made for {title}'s Rust {theirs}");
        if used.release() == Some(self.judge.release()) {
            return format!("{made}, and was compiled with Rust {version}.");
        }
        let target = self.cross_target().map(|it| format!(" --target {it}"));
        format!(
            "{made}, but was compiled with your Rust {version}.\n\
             To compile it with {title}'s release too, run \
             `rustup toolchain install {} --profile minimal{}`.",
            theirs.value,
            target.unwrap_or_default()
        )
    }

    /// Every judge runs on x86-64, and code that was not compiled is cut by name alone.
    fn missing_target(&self) -> Option<String> {
        let processor = self.graph.target.cfg("target_arch");
        let (title, target) = (&self.judge.title, toolchain::targets(self.judge)[0]);
        (processor != "x86_64").then(|| {
            format!(
                "This machine builds for {processor}, so any code for {title}'s x86-64 is kept \
                 whole and is not checked. To check and shrink it, run `rustup target add {target}`."
            )
        })
    }

    /// With the target, the file loses the published crates' code for Unix.
    fn missing_windows(&self) -> Option<String> {
        let (title, target) = (&self.judge.title, toolchain::targets(self.judge)[0]);
        let is_built_for_unix = self.graph.target.cfg("target_os") != "windows";
        let mut units = self.graph.units.iter();
        let may_shrink = units.any(|unit| unit.is_published() && unit.manifest.has_target_tables());
        (target.contains("windows") && is_built_for_unix && may_shrink).then(|| {
            format!(
                "{title} runs Windows. To leave out the code for this machine's system, run \
                 `rustup target add {target}`."
            )
        })
    }

    /// Only the user's own manifests can be given a pin.
    fn pins(&self, printed: &Printed) -> impl Iterator<Item = String> {
        let units = &self.graph.units;
        let own = move || units.iter().filter(|unit| !unit.is_published());
        let is_direct = move |id| own().any(|unit| unit.dependencies.values().any(|&it| it == id));
        let direct = printed.sizes.iter().filter(move |&&(id, _)| is_direct(id));
        direct.filter_map(move |&(id, size)| {
            let (name, version) = (&units[id].manifest.name, &units[id].manifest.version);
            let advice = self.pin(&units[id])?;
            Some(format!("{name} {version} takes {size} bytes; {advice}."))
        })
    }

    /// How the judge's copy of a crate could stand in, if the judge has another version of it.
    fn pin(&self, unit: &Unit) -> Option<String> {
        let ProvidedCrate { name, version, .. } = provided::counterpart(self.judge, unit)
            .filter(|provided| provided.version != unit.manifest.version)?;
        let (
            title,
            Program {
                workspace, package, ..
            },
        ) = (&self.judge.title, self.program);
        let obstacle = workspace.obstacle_to_pin(Some(package), name, &version.parse().ok()?);
        Some(match obstacle {
            None => format!(
                "to use {title}'s copy instead, set its version in Cargo.toml, as in \
                 `{name} = \"={version}\"`"
            ),
            Some(other) => format!(
                "{title} provides {version}, but `{other}` uses another version, and the \
                 workspace can lock only one"
            ),
        })
    }
}
