//! This machine, set up as nearly like the judge as it allows.

use super::provided::Provided;
use super::{Objection, Submission, newer_items, newer_syntax, no_judge_hint, platform, toolchain};
use crate::bundle::ids::CrateId;
use crate::bundle::parallel;
use crate::bundle::record::{Configuration, Graph, Toolchain};
use crate::bundle::rustc::{Compiled, Compiler, Product};
use crate::bundle::syntax::{Edition, Origin, Token};
use crate::judges::Judge;
use crate::terminal;
use crate::workspace::Program;
use anyhow::{Context, Result, anyhow, bail};
use std::path::Path;

pub struct Replica<'a> {
    pub(super) judge: &'static Judge,
    pub(super) program: Program<'a>,
    pub(super) graph: &'a Graph,
    /// The judge's release, if it is installed and is not the one that Cargo runs.
    pub(super) toolchain: Option<Toolchain>,
    provided: Provided<'a>,
    scratch: &'a Path,
}

impl<'a> Replica<'a> {
    pub fn new(
        judge: &'static Judge,
        program: Program<'a>,
        graph: &'a Graph,
        scratch: &'a Path,
    ) -> Result<Self> {
        let is_other = graph.toolchain.release() != Some(judge.release());
        let release = is_other.then(|| toolchain::installed(judge.release()));
        Ok(Self {
            judge,
            program,
            graph,
            toolchain: release.flatten(),
            provided: Provided::new(judge, graph, scratch)?,
            scratch,
        })
    }

    /// The crates to leave out.
    pub fn provided(&self) -> impl Iterator<Item = CrateId> {
        self.provided.crates()
    }

    /// Compiles the file as the judge would, unless the check does just that, and returns remarks
    /// for the user. An error says what the judge would reject although no compiler here does.
    pub fn examine(
        &self,
        submission: &Submission,
        runs_fixtures: bool,
    ) -> Result<(Option<Compiled>, Vec<String>)> {
        let compiler = self.compiler(submission, self.toolchain(), None)?;
        let (text, tokens) = (&submission.printed.text, submission.tokens());
        let product = match runs_fixtures {
            true => Some(Product::Executable(self.judge.stack_bytes())),
            false => (self.differs_from_check(submission)).then_some(Product::Nothing),
        };
        let (compiled, remark) = parallel::join(
            || product.map(|it| compiler.compile(text, it)).transpose(),
            || {
                let remark = self.ensure_old_enough(submission, &tokens, &compiler)?;
                self.ensure_portable(submission, &tokens, &compiler)?;
                anyhow::Ok(remark)
            },
        );
        let (mut remarks, mut compiled) = (Vec::from_iter(remark?), compiled?);
        remarks.extend(self.remarks(submission));
        if let Some(target) = self.cross_target()
            && let Some(local) = compiled.take_if(|compiled| !compiled.builds())
        {
            compiled = self.fault_on_target(submission, target, local)?;
            if compiled.is_none() && runs_fixtures {
                remarks.push(format!(
                    "The file builds for the judge's machine but not for this one, so no cases \
                     are run on it. `{} test` runs them on Cargo's build.",
                    terminal::invocation()
                ));
            }
        }
        Ok((compiled, remarks))
    }

    /// Words the `errors` that the judge's compilation ended in.
    pub fn rejection(&self, errors: &str, edition: Edition) -> String {
        let (title, version) = (&self.judge.title, self.judge.rustc.dated());
        let mut message = format!("the bundle does not build as {title} would build it");
        message.extend((self.judge.cfgs()).map(|cfg| format!(", with `--cfg {cfg}`")));
        message += &format!(":{errors}");
        if self.toolchain.is_some() {
            message += &format!("\n{title} has Rust {version}. {}", no_judge_hint(edition));
        }
        message
    }

    /// The installed compiler that is most like the judge's.
    pub(super) fn toolchain(&self) -> &Toolchain {
        self.toolchain.as_ref().unwrap_or(&self.graph.toolchain)
    }

    /// The target that the check was made for, if the compiler does not run on it.
    pub(super) fn cross_target(&self) -> Option<&'static str> {
        Some(self.graph.target.triple).filter(|&triple| triple != self.graph.toolchain.host)
    }

    /// The check uses Cargo's compiler and crates, and leaves out a configuration in which the
    /// package does not compile.
    fn differs_from_check(&self, submission: &Submission) -> bool {
        let is_left_out = |cfg: &str| {
            let mut builds = self.graph.builds.iter();
            !builds.any(|build| build.configuration.options().eq([cfg]))
                && Configuration::mentions(&submission.printed.text).contains(cfg)
        };
        self.toolchain.is_some()
            || !submission.provided.is_empty()
            || self.judge.cfgs().any(is_left_out)
    }

    /// A file whose `local` compilation has failed may only lack the code for this machine. If it
    /// would fail on the judge too, this returns the compilation that shows it.
    fn fault_on_target(
        &self,
        submission: &Submission,
        target: &str,
        local: Compiled,
    ) -> Result<Option<Compiled>> {
        let compile = |toolchain, target| {
            let compiler = self.compiler(submission, toolchain, target)?;
            compiler.compile(&submission.printed.text, Product::Nothing)
        };
        let mut toolchain = self.toolchain();
        if !toolchain::has_target(&toolchain.rustc, target) {
            toolchain = &self.graph.toolchain;
            // If Cargo's compiler takes the file here, the errors come from the judge's release.
            if compile(toolchain, None)?.builds() {
                return Ok(Some(local));
            }
        }
        Ok(Some(compile(toolchain, Some(target))?).filter(|compiled| !compiled.builds()))
    }

    /// `toolchain` with the judge's `--cfg` options and crates.
    fn compiler<'b>(
        &'b self,
        submission: &Submission,
        toolchain: &'b Toolchain,
        target: Option<&str>,
    ) -> Result<Compiler<'b>> {
        let title = &self.judge.title;
        let mut flags = (self.provided)
            .build(submission.provided, toolchain, target)
            .with_context(|| format!("cannot build the crates that {title} provides"))?;
        flags.extend(self.judge.cfgs().map(|cfg| format!("--cfg={cfg}")));
        flags.extend(target.map(|target| format!("--target={target}")));
        Ok(Compiler {
            rustc: &toolchain.rustc,
            edition: submission.edition,
            flags,
            scratch: self.scratch,
        })
    }

    /// Refuses what the judge's older Rust lacks. Returns a remark if that could not be found out.
    fn ensure_old_enough(
        &self,
        file: &Submission,
        tokens: &[Token],
        local: &Compiler,
    ) -> Result<Option<String>> {
        let (release, own) = (self.judge.release(), &self.graph.toolchain);
        let (mut objections, mut remark) = (newer_syntax::find(tokens, release), None);
        // The judge's own release gives its verdict too, but only for this machine.
        let target = self.cross_target();
        if (self.toolchain.is_none() || target.is_some()) && own.release() > Some(release) {
            let cross = target.map(|_| self.compiler(file, own, target));
            let clippy = Compiler {
                rustc: &toolchain::tool(own, "clippy-driver"),
                ..cross.transpose()?.unwrap_or_else(|| local.clone())
            };
            match newer_items::find(&file.printed.text, release, clippy) {
                Some(items) => objections.extend(items),
                None => {
                    remark = Some(format!(
                        "The file was not checked for items that Rust {release} lacks. That takes \
                         Clippy, which `rustup component add clippy` installs."
                    ));
                }
            }
        }
        let fact = format!("{} has Rust {}", self.judge.title, self.judge.rustc.dated());
        refuse(&fact, objections, file).map(|()| remark)
    }

    /// Refuses what does not compile on the judge's system, though `local` compiles it here.
    fn ensure_portable(&self, file: &Submission, tokens: &[Token], local: &Compiler) -> Result<()> {
        let system = self.judge.system.as_ref();
        let is_alike = |system| toolchain::has_system(self.graph.host.triple, system);
        let Some(system) = system.filter(|system| !is_alike(system.value)) else {
            return Ok(());
        };
        let target = self.cross_target();
        let target = target.filter(|triple| toolchain::has_system(triple, system.value));
        let cross = target.map(|_| self.compiler(file, &self.graph.toolchain, target));
        let text = &file.printed.text;
        let objections = platform::find(text, tokens, system.value, local, cross.transpose()?)?;
        let fact = format!("{} compiles on {}", self.judge.title, system.dated());
        refuse(&fact, objections, file).map_err(|error| match target {
            Some(_) => error,
            None => anyhow!(
                "{error}\nIf a crate that only {} needs is missing, run `rustup target add {}`.",
                system.value,
                system.value.targets()[0]
            ),
        })
    }
}

/// Fails if there are `objections`, all of which follow from one `fact` about the judge.
fn refuse(fact: &str, mut objections: Vec<Objection>, submission: &Submission) -> Result<()> {
    const SHOWN: usize = 10;
    if objections.is_empty() {
        return Ok(());
    }
    objections.sort();
    let lines = objections.iter().map(|Objection { offset, reason }| {
        let place = Origin::show(submission.printed.origin(*offset));
        format!("  {place}: {reason}\n")
    });
    let mut lines: Vec<_> = lines.collect();
    lines.dedup();
    lines.truncate(SHOWN);
    let (lines, no_judge_hint) = (lines.concat(), no_judge_hint(submission.edition));
    bail!("{fact}, where this does not compile:\n{lines}{no_judge_hint}")
}
