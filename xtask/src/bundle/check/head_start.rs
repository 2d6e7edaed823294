//! Compiles the file that is likely to come, while Cargo's build is still being made.
//!
//! An edited solver usually needs the same library code, so the likely file is the last one with
//! the same edit made to it. A compilation is used only for the very text and flags that it was given.

use crate::bundle::files::write_whole;
use crate::bundle::rustc::{Compiled, Compiler, Product};
use anyhow::Result;
use serde::{Deserialize, Serialize};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};

#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Job {
    rustc: PathBuf,
    edition: String,
    flags: Vec<String>,
    text: String,
}

/// The solver's text in one run, and the compilations of the first file that the run made.
#[derive(Default, Serialize, Deserialize)]
struct LastRun {
    solver: String,
    jobs: Vec<Job>,
}

pub struct HeadStart {
    path: PathBuf,
    running: Mutex<Vec<(Job, JoinHandle<Result<Compiled>>)>>,
    next: Mutex<LastRun>,
}

impl HeadStart {
    /// `path` is where the program's last run is kept, and `solver` its first source file.
    pub fn new(path: PathBuf, solver: &Path, scratch: &Path) -> Self {
        let solver = fs::read_to_string(solver).unwrap_or_default();
        let last = fs::read(&path).ok();
        let last: LastRun =
            (last.and_then(|json| serde_json::from_slice(&json).ok())).unwrap_or_default();
        let jobs = last.jobs.into_iter().filter_map(|job| {
            let text = edited(&job.text, &last.solver, &solver)?;
            Some(Job { text, ..job })
        });
        let running: Vec<_> = jobs.map(|job| (job.clone(), job.start(scratch))).collect();
        Self {
            path,
            running: Mutex::new(running),
            next: Mutex::new(LastRun {
                solver,
                jobs: Vec::new(),
            }),
        }
    }

    /// As [`Compiler::compile`] to IR, for a file that needs no crate of the judge's.
    pub(super) fn compile(&self, compiler: &Compiler, text: &str) -> Result<Compiled> {
        let job = Job {
            rustc: compiler.rustc.to_owned(),
            edition: compiler.edition.to_string(),
            flags: compiler.flags.clone(),
            text: text.to_owned(),
        };
        let begun = lock(&self.running)
            .extract_if(.., |(other, _)| *other == job)
            .next();
        let mut next = lock(&self.next);
        if next
            .jobs
            .iter()
            .all(|first| first.text == text && first.flags != job.flags)
        {
            next.jobs.push(job);
        }
        drop(next);
        match begun.and_then(|(_, thread)| thread.join().ok()) {
            Some(compiled) => compiled,
            None => compiler.compile(text, Product::Ir),
        }
    }

    /// Waits for what was not needed, and leaves a record for the next run.
    pub fn finish(self) -> Result<()> {
        (lock(&self.running).drain(..)).for_each(|(_, thread)| drop(thread.join()));
        let next = lock(&self.next);
        match next.jobs.is_empty() {
            true => Ok(()),
            false => write_whole(&self.path, &serde_json::to_vec(&*next)?),
        }
    }
}

impl Job {
    fn start(self, scratch: &Path) -> JoinHandle<Result<Compiled>> {
        let scratch = scratch.to_owned();
        thread::spawn(move || {
            let compiler = Compiler {
                rustc: &self.rustc,
                edition: self.edition.parse()?,
                flags: self.flags,
                scratch: &scratch,
            };
            compiler.compile(&self.text, Product::Ir)
        })
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `bundle` with the lines that changed from `old` to `new` changed in it too, if it has them.
fn edited(bundle: &str, old: &str, new: &str) -> Option<String> {
    let [old, new] = [old, new].map(|text| Vec::from_iter(text.trim_end().lines()));
    let is_same = |(old, new): &(&&str, &&str)| old == new;
    // A line on each side stays, so that there is something to find.
    let start = old.iter().zip(&new).take_while(is_same).count();
    let ends = old[start..].iter().rev().zip(new[start..].iter().rev());
    let end = ends.take_while(is_same).count().saturating_sub(1);
    let changed = |lines: &[&str], start: usize| lines[start..lines.len() - end].join("\n");
    let mut starts = (0..=start.saturating_sub(1)).rev();
    let start = starts.find(|&start| bundle.matches(&changed(&old, start)).nth(1).is_none())?;
    let (before, after) = bundle.split_once(&changed(&old, start))?;
    Some([before, &changed(&new, start), after].concat())
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case::unchanged("a\n}\n", "a\n}\n", Some("// top\na\n}\nmod kit {\n}\n"))]
    #[case::changed("a\n}\n", "b\n}\n", Some("// top\nb\n}\nmod kit {\n}\n"))]
    #[case::added_after_a_common_line(
        "a\n}\n",
        "a\n}\nc\n",
        Some("// top\na\n}\nc\nmod kit {\n}\n")
    )]
    #[case::not_in_the_bundle("a\n}\ntest\n", "a\n}\nother\n", None)]
    #[case::emptied("a\n}\n", "", Some("// top\n\nmod kit {\n}\n"))]
    fn makes_the_same_edit(#[case] old: &str, #[case] new: &str, #[case] expected: Option<&str>) {
        let edited = super::edited("// top\na\n}\nmod kit {\n}\n", old, new);
        assert_eq!(edited.as_deref(), expected);
    }
}
