//! A throwaway Cargo workspace in which tests run the real `xtask` binary.

#![allow(dead_code, reason = "each test crate uses its own part of this")]

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::time::{Duration, Instant};
use tempfile::TempDir;

/// A solution that prints its input.
pub const ECHO: &str =
    "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }";

pub struct Project(TempDir);

impl Project {
    /// An empty folder. Its name has a space and Korean in it, so every test covers such paths.
    pub fn empty() -> Self {
        Self(TempDir::with_prefix("내 대회 ").unwrap())
    }

    /// A workspace with the one problem `sum`, whose metadata table holds `metadata`.
    pub fn with_problem(metadata: &str, solution: &str) -> Self {
        let project = Self::empty();
        project.write(
            "Cargo.toml",
            "[workspace]\nmembers = [\"crates/*\"]\nresolver = \"2\"\n",
        );
        project.add_problem("sum", metadata, solution);
        project
    }

    pub fn add_problem(&self, name: &str, metadata: &str, solution: &str) {
        let package = format!("[package]\nname = \"{name}\"\nedition = \"2021\"\n");
        let manifest = format!("{package}[package.metadata.problem]\n{metadata}\n");
        self.write(&format!("crates/{name}/Cargo.toml"), manifest);
        self.write(&format!("crates/{name}/src/main.rs"), solution);
    }

    pub fn root(&self) -> &Path {
        self.0.path()
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root().join(relative)
    }

    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    /// Writes `<stem>.in` and `<stem>.out`.
    pub fn write_case(&self, stem: &str, input: &str, answer: &str) {
        self.write(&format!("{stem}.in"), input);
        self.write(&format!("{stem}.out"), answer);
    }

    #[track_caller]
    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).expect(relative)
    }

    /// The sorted names in a folder; none if it is missing.
    pub fn list(&self, relative: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(relative)).into_iter().flatten();
        let mut names: Vec<_> = entries
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        names
    }

    /// `program`, to be run in this workspace and out of reach of the caller's settings.
    pub fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.root());
        // As under `cargo xtask`, which is how the hints then spell the command.
        command.env("CARGO_PKG_NAME", "xtask");
        command.env("CARGO_TARGET_DIR", self.path("target"));
        command
            .env_remove("RUST_BACKTRACE")
            .env_remove("CARGO_TERM_COLOR")
            .env_remove("CLICOLOR_FORCE");
        command
    }

    pub fn xtask_command(&self, arguments: &[&str]) -> Command {
        self.command(env!("CARGO_BIN_EXE_xtask"), arguments)
    }

    pub fn xtask(&self, arguments: &[&str]) -> Ran {
        self.xtask_in(".", arguments)
    }

    pub fn xtask_in(&self, folder: &str, arguments: &[&str]) -> Ran {
        let mut command = self.xtask_command(arguments);
        self.ran(command.current_dir(self.path(folder)).output().unwrap())
    }

    pub fn cargo(&self, arguments: &[&str]) -> Ran {
        self.ran(self.command(env!("CARGO"), arguments).output().unwrap())
    }

    /// Decodes a finished command's output, writing `$ROOT` for this workspace's folder.
    pub fn ran(&self, output: Output) -> Ran {
        let root = self.root().canonicalize().unwrap().display().to_string();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace(&root, "$ROOT");
        let (stdout, stderr) = (text(&output.stdout), text(&output.stderr));
        Ran {
            code: output.status.code(),
            stdout,
            stderr,
        }
    }
}

#[derive(Debug)]
pub struct Ran {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.code, Some(0), "{}", self.text());
        self
    }

    #[track_caller]
    pub fn fails(self) -> Self {
        assert_eq!(self.code, Some(1), "{}", self.text());
        self
    }

    /// Asserts that `words` are in either stream.
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(
            self.text().contains(words),
            "no `{words}` in:\n{}",
            self.text()
        );
        self
    }

    #[track_caller]
    pub fn never_says(self, words: &str) -> Self {
        assert!(
            !self.text().contains(words),
            "`{words}` in:\n{}",
            self.text()
        );
        self
    }

    /// Each case's verdict and name.
    pub fn verdicts(&self) -> Vec<String> {
        let headings = self
            .stdout
            .lines()
            .filter(|line| line.starts_with(char::is_uppercase));
        let name = |line: &str| line.split_once(" MB  ").unwrap().1.to_string();
        headings
            .map(|line| format!("{} {}", line[..3].trim(), name(line)))
            .collect()
    }

    pub fn text(&self) -> String {
        format!("{}{}", self.stdout, self.stderr)
    }
}

/// Waits for something that another process brings about.
#[track_caller]
pub fn eventually(mut condition: impl FnMut() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(
            start.elapsed() < Duration::from_secs(120),
            "gave up waiting"
        );
        std::thread::sleep(Duration::from_millis(10));
    }
}
