//! Runs the stages in order, from a program to a verified file.

use super::judges::Judge;
use super::judges::provided::Provided;
use super::load::{self, Crate, Role};
use super::print::{self, Printed};
use super::resolve::{self, CrateId, Graph, SOLVER};
use super::shake::{self, Keep, Links};
use super::syntax::Edition;
use super::verify::{self, Broken, Compiled, Compiler, Depth};
use super::{guard, output, relocate};
use crate::workspace::Program;
use anyhow::{Result, anyhow};
use std::collections::BTreeSet;
use std::path::PathBuf;
use std::thread;

/// The parser recurses on nested code.
const STACK_SIZE: usize = 256 << 20;

pub struct Pipeline {
    pub edition: Edition,
    pub judge: Option<&'static Judge>,
    pub minify: bool,
    pub depth: Depth,
    pub scratch: PathBuf,
}

pub struct Bundle {
    pub text: String,
    pub compiler: Compiler,
    pub compiled: Compiled,
    /// What the user should know about how it was made.
    pub remarks: Vec<String>,
}

impl Pipeline {
    /// While Cargo checks the program, the later stages start on the graph of the last run. An
    /// edit rarely changes the graph, and if it has, they start again.
    pub fn run(&self, program: Program) -> Result<Bundle> {
        let memo = self
            .scratch
            .join(format!("graphs/{}.{}.json", program.name(), self.edition));
        let last = std::fs::read(&memo)
            .ok()
            .and_then(|json| serde_json::from_slice::<Graph>(&json).ok());
        // The output of the solver's procedural macros is part of the graph, and changes with it.
        let is_steady = |last: &Graph| last.units[SOLVER].record.expansions.is_empty();
        let last = last.filter(is_steady);
        // The early start reads sources that Cargo may yet reject, so its panics mean nothing.
        let report_panic = std::panic::take_hook();
        std::panic::set_hook(Box::new(|_| {}));
        let (graph, early) = thread::scope(|scope| {
            let early = last.as_ref().map(|last| self.start(scope, last));
            let graph = resolve::resolve(program, self.edition, &self.scratch);
            (graph, early.and_then(|early| early.ok()?.join().ok()))
        });
        std::panic::set_hook(report_panic);
        let graph = graph?;
        if let Some(bundle) = early.filter(|_| last.as_ref() == Some(&graph)) {
            return bundle;
        }
        output::write_whole(&memo, &serde_json::to_vec(&graph)?)?;
        thread::scope(|scope| {
            self.start(scope, &graph)?
                .join()
                .map_err(|_| anyhow!("the bundler crashed"))?
        })
    }

    fn start<'s>(
        &'s self,
        scope: &'s thread::Scope<'s, '_>,
        graph: &'s Graph,
    ) -> Result<thread::ScopedJoinHandle<'s, Result<Bundle>>> {
        Ok(thread::Builder::new()
            .stack_size(STACK_SIZE)
            .spawn_scoped(scope, || self.bundle(graph))?)
    }

    fn bundle(&self, graph: &Graph) -> Result<Bundle> {
        let own_rustc = &graph.units[SOLVER].record.rustc;
        let mut compiler = Compiler {
            rustc: self
                .judge
                .and_then(Judge::installed_rustc)
                .unwrap_or_else(|| own_rustc.clone()),
            edition: self.edition,
            flags: self
                .judge
                .iter()
                .flat_map(|judge| judge.cfgs())
                .map(|cfg| format!("--cfg={cfg}"))
                .collect(),
            is_judges: false,
            scratch: self.scratch.clone(),
        };
        let mut auditor = Compiler {
            rustc: own_rustc.clone(),
            ..compiler.clone()
        };
        let provided = self.provided(graph, &mut compiler)?;
        compiler.is_judges = compiler.rustc != *own_rustc || !provided.is_empty();
        if compiler.rustc == *own_rustc {
            auditor = compiler.clone();
        } else {
            self.provided(graph, &mut auditor)?;
        }

        let attempt = |keep| self.attempt(graph, &provided, keep, &compiler, &auditor);
        let mut bundle = attempt(Keep::Reachable).or_else(|error| {
            // Shaking does not infer types, so it can cut something that only inference needed.
            let whole = error
                .is::<Broken>()
                .then(|| attempt(Keep::Everything).ok())
                .flatten();
            let Some(mut whole) = whole else {
                return Err(error);
            };
            let cause = error
                .to_string()
                .lines()
                .nth(1)
                .unwrap_or_default()
                .to_owned();
            whole.remarks.push(format!(
                "the libraries are kept whole, as the shaken bundle did not compile:\n{cause}"
            ));
            Ok(whole)
        })?;
        if let Some(judge) = self.judge.filter(|_| !provided.is_empty()) {
            let names: Vec<_> = provided
                .iter()
                .map(|&id| graph.units[id].package("NAME"))
                .collect();
            bundle.remarks.push(format!(
                "left out, as {} provides them: {}",
                judge.title,
                names.join(", ")
            ));
        }
        Ok(bundle)
    }

    /// The crates to leave out. `compiler` learns where the judge's builds of them are.
    fn provided(&self, graph: &Graph, compiler: &mut Compiler) -> Result<Vec<CrateId>> {
        let named = |candidates: &[CrateId]| {
            let crates = load::load(graph, candidates)?;
            Ok((0..crates.len())
                .filter(|&id| crates[id].role == Role::Provided)
                .collect())
        };
        let provided = self
            .judge
            .map(|judge| judge.provide(graph, &compiler.rustc, &self.scratch, named));
        let Provided { crates, flags } = provided.transpose()?.unwrap_or_default();
        compiler.flags.extend(flags);
        Ok(crates)
    }

    fn attempt(
        &self,
        graph: &Graph,
        provided: &[CrateId],
        keep: Keep,
        compiler: &Compiler,
        auditor: &Compiler,
    ) -> Result<Bundle> {
        let mut crates = load::load(graph, provided)?;
        let mut links = shake::shake(&mut crates, keep)?;
        guard::check(&crates, self.edition)?;
        relocate::relocate(&mut crates, &mut links)?;

        let mut options = print::Options {
            edition: self.edition,
            minify: self.minify,
            allowed: BTreeSet::new(),
        };
        let mut printed = self.print(&crates, &links, &mut options)?;
        let compiled = loop {
            let compiled = compiler.compile(&printed.text, self.depth)?;
            let known = options.allowed.len();
            options.allowed.extend(compiled.spurious_lints(&printed));
            match (compiled.is_success, options.allowed.len() > known) {
                (false, false) => return Err(compiled.blame(&printed, &crates, compiler).into()),
                (_, true) => printed = self.print(&crates, &links, &mut options)?,
                (true, false) => {}
            }
            if compiled.is_success {
                break compiled;
            }
        };
        verify::audit(&printed, &crates, &links, auditor)?;
        let compacted = (options.minify && !self.minify)
            .then(|| "the libraries are compacted, to fit the size limit".to_owned());
        Ok(Bundle {
            text: printed.text,
            compiler: compiler.clone(),
            compiled,
            remarks: Vec::from_iter(compacted),
        })
    }

    /// Prints within the judge's size limit, compacting the libraries if that is what it takes.
    fn print(
        &self,
        crates: &[Crate],
        links: &Links,
        options: &mut print::Options,
    ) -> Result<Printed> {
        let mut printed = print::print(crates, links, options);
        let Some((judge, limit)) = self
            .judge
            .and_then(|judge| Some((judge, judge.size_limit.as_ref()?)))
        else {
            return Ok(printed);
        };
        if printed.text.len() <= limit.value {
            return Ok(printed);
        } else if !std::mem::replace(&mut options.minify, true) {
            return self.print(crates, links, options);
        }
        let mut message = format!(
            "the bundle takes {} bytes with its libraries compacted, and the limit on {} is {limit}:",
            printed.text.len(),
            judge.title
        );
        printed
            .sizes
            .sort_by_key(|&(_, size)| std::cmp::Reverse(size));
        for (id, size) in printed.sizes {
            let unit = crates[id].unit;
            message += &format!("\n{size:>9}  {}", unit.package("NAME"));
            message.extend(
                judge
                    .pin(unit)
                    .map(|pin| format!("  (the judge has it as `{pin}`)")),
            );
        }
        Err(anyhow!(message))
    }
}
