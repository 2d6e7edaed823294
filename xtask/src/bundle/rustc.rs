//! Runs rustc, and reads its diagnostics.
//!
//! A [`Call`] is any run of the compiler. A [`Compiler`] makes the call that compiles a bundle.

use super::ir;
use super::syntax::Edition;
use crate::runner::stack_flags;
use anyhow::{Context, Result, bail};
use cargo_metadata::diagnostic::{Diagnostic, DiagnosticLevel, DiagnosticSpan};
use std::collections::BTreeMap;
use std::env::{self, consts::EXE_EXTENSION};
use std::ffi::{OsStr, OsString};
use std::fs;
use std::iter::successors;
use std::path::{Path, PathBuf};
use std::process::Command;
use tempfile::{NamedTempFile, TempDir};

/// The name under which every compiler gets the bundle.
pub const FILE_NAME: &str = "Main.rs";
/// Starts the line that a procedural macro prints to report its output.
pub const EXPANSION_MARK: &str = "xtask-expansion ";
/// Windows takes a command line of 32,767 characters, with the quotes that it adds.
const LONGEST_COMMAND: usize = 24_000;
/// The variables that a compiler needs in order to run. One that ends in `_` is a prefix.
const NEEDED_VARIABLES: [&str; 11] = [
    "CARGO_HOME",
    "DYLD_",
    "HOME",
    "LD_LIBRARY_PATH",
    "PATH",
    "RUSTC_BOOTSTRAP",
    "RUSTUP_",
    "SYSTEMROOT",
    "TEMP",
    "TMP",
    "USERPROFILE",
];

pub fn needs_variable(name: &OsStr) -> bool {
    let name = name.to_string_lossy().to_uppercase();
    let is_prefix = |known: &str| known.ends_with('_') && name.starts_with(known);
    (NEEDED_VARIABLES.iter()).any(|&known| name == known || is_prefix(known))
}

/// One run of rustc or Clippy.
pub struct Call {
    path: PathBuf,
    pub arguments: Vec<String>,
    /// The whole environment.
    pub variables: BTreeMap<OsString, OsString>,
    pub folder: PathBuf,
}

#[derive(Default)]
pub struct Output {
    pub is_success: bool,
    pub stdout: String,
    pub diagnostics: Vec<Diagnostic>,
    /// The report of each procedural macro that ran, as JSON.
    pub expansions: Vec<String>,
    /// What the linker or a crash printed, with a line break before each line.
    pub other_output: String,
}

impl Call {
    /// The compiler sees only those of the shell's variables that it needs, as no judge has them.
    pub fn new(path: &Path) -> Self {
        let needed = env::vars_os().filter(|(name, _)| needs_variable(name));
        // With huge pages, rustc's allocator causes half the page faults, and saves an eighth of a run.
        let tuning = cfg!(target_os = "linux").then(|| ("MALLOC_CONF".into(), "thp:always".into()));
        Self {
            path: path.to_owned(),
            arguments: Vec::new(),
            variables: needed.chain(tuning).collect(),
            folder: ".".into(),
        }
    }

    pub fn add(&mut self, arguments: impl IntoIterator<Item = impl ToString>) -> &mut Self {
        let arguments = arguments.into_iter().map(|argument| argument.to_string());
        self.arguments.extend(arguments);
        self
    }

    pub fn run(&self) -> Result<Output> {
        self.run_with(&["--error-format=json"])
    }

    /// Asks a question such as `--print=cfg`, and returns the answer.
    pub fn answer(&self) -> Result<String> {
        let output = self.run_with(&[])?;
        match output.is_success {
            true => Ok(output.stdout),
            false => bail!("{} failed:\n{}", self.path.display(), output.errors()),
        }
    }

    fn run_with(&self, more: &[&str]) -> Result<Output> {
        let mut command = Command::new(&self.path);
        command.env_clear().envs(&self.variables);
        let (lines, file) = (self.arguments.join("\n"), &mut None);
        if lines.len() > LONGEST_COMMAND {
            let file = file.insert(NamedTempFile::new()?);
            fs::write(&file, lines)?;
            command.arg(format!("@{}", file.path().display()));
        } else {
            command.args(&self.arguments);
        }
        let ended = command.args(more).current_dir(&self.folder).output();
        let ended = ended.with_context(|| format!("cannot run {}", self.path.display()))?;
        let mut output = Output {
            is_success: ended.status.success(),
            stdout: String::from_utf8_lossy(&ended.stdout).into_owned(),
            ..Output::default()
        };
        for line in String::from_utf8_lossy(&ended.stderr).lines() {
            match (line.strip_prefix(EXPANSION_MARK), line) {
                (Some(report), _) => output.expansions.push(report.to_owned()),
                (_, "") => {}
                _ => match serde_json::from_str(line) {
                    Ok(diagnostic) => output.diagnostics.push(diagnostic),
                    Err(_) => output.other_output.extend(["\n", line]),
                },
            }
        }
        Ok(output)
    }
}

impl Output {
    /// The errors as rustc would have shown them.
    pub fn errors(&self) -> String {
        let errors = self.diagnostics.iter();
        let errors = errors.filter(|said| said.level != DiagnosticLevel::Warning);
        let text: String = errors.filter_map(|said| said.rendered.as_deref()).collect();
        (text + &self.other_output).trim().to_owned()
    }
}

/// Compiles a bundle with bare rustc, in a temporary folder within `scratch`.
#[derive(Clone)]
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
    /// With the size of its stack, if that is limited.
    Executable(Option<u64>),
}

pub struct Compiled {
    pub is_success: bool,
    pub diagnostics: Vec<Diagnostic>,
    /// As in [`Output`].
    pub other_output: String,
    folder: TempDir,
}

impl Compiler<'_> {
    pub fn compile(&self, text: &str, product: Product) -> Result<Compiled> {
        let folder = TempDir::new_in(self.scratch)
            .with_context(|| format!("cannot write to {}", self.scratch.display()))?;
        let file = folder.path().join(FILE_NAME);
        fs::write(&file, text)?;
        let mut call = Call::new(self.rustc);
        call.folder = folder.path().to_owned();
        call.add([FILE_NAME, &format!("--edition={}", self.edition)]);
        call.add(&self.flags);
        match product {
            Product::Nothing => call.add(["-O", "--emit=dep-info,metadata"]),
            Product::Ir => call.add(ir::FLAGS).add(["--emit=dep-info,llvm-ir"]),
            Product::Executable(stack) => call
                .add(["-O", "--emit=dep-info,link"])
                .add(stack_flags(stack)),
        };
        // A linker may need more of the shell than a compiler does, but `option_env!` may not.
        let links = matches!(product, Product::Executable(_));
        if links {
            call.variables.extend(env::vars_os());
        }
        let mut output = call.run()?;
        let dep_info = fs::read_to_string(file.with_extension("d")).unwrap_or_default();
        let read = Vec::from_iter(variables_read(&dep_info).map(OsString::from));
        if links && !read.is_empty() {
            call.variables.retain(|name, _| !read.contains(name));
            output = call.run()?;
        }
        // Clippy, which only checks types, also lists its settings.
        let other = files_read(&dep_info).find(|file| file != Path::new(FILE_NAME));
        if let Some(other) = other.filter(|_| product != Product::Nothing) {
            let other = other.display();
            bail!("the bundle would still read {other}, which a macro of another crate includes");
        }
        Ok(Compiled {
            is_success: output.is_success,
            diagnostics: output.diagnostics,
            other_output: output.other_output,
            folder,
        })
    }
}

impl Compiled {
    pub fn executable(&self) -> PathBuf {
        self.file(EXE_EXTENSION)
    }

    pub fn ir(&self) -> Result<&'static ir::Module> {
        ir::Module::read(&self.file("ll"))
    }

    fn file(&self, extension: &str) -> PathBuf {
        self.folder.path().join(FILE_NAME).with_extension(extension)
    }
}

/// The files that rustc read. Each has a rule of its own in the dep-info file.
pub fn files_read(dep_info: &str) -> impl Iterator<Item = PathBuf> {
    let rules = dep_info.lines().filter(|line| !line.starts_with('#'));
    let files = rules.filter_map(|line| line.strip_suffix(':'));
    files.map(|file| file.replace("\\ ", " ").into())
}

/// The variables that `env!` or `option_env!` found a value for.
fn variables_read(dep_info: &str) -> impl Iterator<Item = &str> {
    let lines = dep_info.lines();
    lines.filter_map(|line| Some(line.strip_prefix("# env-dep:")?.split_once('=')?.0))
}

/// A span, then each macro call that it was expanded from.
pub fn expansions(span: &DiagnosticSpan) -> impl Iterator<Item = &DiagnosticSpan> {
    successors(Some(span), |span| Some(&span.expansion.as_ref()?.span))
}

pub fn primary(diagnostic: &Diagnostic) -> Option<&DiagnosticSpan> {
    diagnostic.spans.iter().find(|span| span.is_primary)
}

pub fn is_in_bundle(span: &&DiagnosticSpan) -> bool {
    span.file_name.ends_with(FILE_NAME)
}

/// Where in the bundle a diagnostic points, then each macro call there that led to it.
pub fn trail(diagnostic: &Diagnostic) -> impl Iterator<Item = &DiagnosticSpan> {
    let spans = primary(diagnostic).into_iter().flat_map(expansions);
    spans.filter(is_in_bundle)
}
