//! Runs bare rustc on a bundle.

use crate::bundle::diagnostics::FILE_NAME;
use crate::bundle::syntax::Edition;
use crate::bundle::{ir, record};
use crate::runner::STACK_FLAGS;
use anyhow::{Context, Result, bail};
use cargo_metadata::diagnostic::Diagnostic;
use std::env::consts::EXE_EXTENSION;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::TempDir;

pub struct Compiler<'a> {
    pub rustc: &'a Path,
    pub edition: Edition,
    pub flags: Vec<String>,
    pub scratch: &'a Path,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Product {
    /// Only the types are checked.
    Nothing,
    Ir,
    Executable,
}

pub struct Compiled {
    pub is_success: bool,
    pub diagnostics: Vec<Diagnostic>,
    /// What the linker or a crash printed.
    pub(super) other_output: String,
    folder: TempDir,
}

impl Compiled {
    pub fn executable(&self) -> PathBuf {
        self.file(EXE_EXTENSION)
    }

    pub(super) fn ir(&self) -> Result<&'static ir::Module> {
        ir::Module::read(&self.file("ll"))
    }

    fn file(&self, extension: &str) -> PathBuf {
        self.folder.path().join(FILE_NAME).with_extension(extension)
    }
}

impl Compiler<'_> {
    pub fn compile(&self, text: &str, product: Product) -> Result<Compiled> {
        let folder = TempDir::new_in(self.scratch)
            .with_context(|| format!("cannot write to {}", self.scratch.display()))?;
        fs::write(folder.path().join(FILE_NAME), text)?;
        // A linker may need more of the shell than a compiler does.
        let mut rustc = match product {
            Product::Executable => Command::new(self.rustc),
            _ => record::compiler(self.rustc),
        };
        rustc
            .current_dir(folder.path())
            .arg(FILE_NAME)
            .args(&self.flags);
        rustc.args([
            "--error-format=json",
            &format!("--edition={}", self.edition),
        ]);
        match product {
            Product::Nothing => rustc.args(["-O", "--emit=dep-info,metadata"]),
            Product::Ir => rustc.args(ir::FLAGS).arg("--emit=dep-info,llvm-ir"),
            Product::Executable => rustc.args(["-O", "--emit=dep-info,link"]).args(STACK_FLAGS),
        };
        let mut compiled = Compiled {
            is_success: false,
            diagnostics: Vec::new(),
            other_output: String::new(),
            folder,
        };
        let mut run = |rustc: &mut Command| -> Result<String> {
            let output = rustc.output();
            let output = output.with_context(|| format!("cannot run {}", self.rustc.display()))?;
            (compiled.is_success, compiled.diagnostics) = (output.status.success(), Vec::new());
            for line in String::from_utf8_lossy(&output.stderr).lines() {
                match serde_json::from_str(line) {
                    Ok(diagnostic) => compiled.diagnostics.push(diagnostic),
                    Err(_) if record::probe::Expansion::parse(line).is_some() => {}
                    Err(_) => compiled.other_output.extend(["\n", line]),
                }
            }
            Ok(fs::read_to_string(compiled.file("d")).unwrap_or_default())
        };
        let dep_info = run(&mut rustc)?;
        let read: Vec<_> = variables_found(&dep_info).collect();
        if product == Product::Executable && !read.is_empty() {
            run(read
                .iter()
                .fold(&mut rustc, |rustc, name| rustc.env_remove(name)))?;
        }
        let inputs = record::inputs(&dep_info);
        if let Some(other) = inputs.iter().find(|&file| file != Path::new(FILE_NAME)) {
            let other = other.display();
            bail!("the bundle would still read {other}, which a macro of another crate includes");
        }
        Ok(compiled)
    }
}

/// The names that `option_env!` found a value for, which the judge would not.
fn variables_found(dep_info: &str) -> impl Iterator<Item = &str> {
    let variables = dep_info
        .lines()
        .filter_map(|line| line.strip_prefix("# env-dep:"));
    variables.filter_map(|variable| Some(variable.split_once('=')?.0))
}
