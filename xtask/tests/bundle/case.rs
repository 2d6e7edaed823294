//! A whole workspace in one text file:
//!
//! ```text
//! What the case is about.
//! $ --edition 2024             further arguments for `bundle app`, if any
//! === app 2021: left, right    a package, its edition if not 2021, and its path dependencies
//! proconio = "0.6"             more of its manifest, which goes on from `[dependencies]`
//! --- src/main.rs              a file of that package
//! ```
//!
//! Names that contain `unreached` must not be in the bundle.

use crate::common::{Project, Ran};
use std::path::Path;

pub struct Case {
    pub name: String,
    pub project: Project,
    arguments: Vec<String>,
    has_registry_crates: bool,
}

impl Case {
    pub fn read(path: &Path) -> Self {
        let name = path.file_stem().unwrap().to_str().unwrap().to_owned();
        Self {
            name,
            ..Self::new(&std::fs::read_to_string(path).unwrap())
        }
    }

    pub fn new(text: &str) -> Self {
        let project = Project::empty();
        let mut packages = text.split("\n=== ");
        let arguments = packages
            .next()
            .unwrap()
            .lines()
            .filter_map(|line| line.strip_prefix("$ "));
        let arguments = arguments
            .flat_map(str::split_whitespace)
            .map(str::to_owned)
            .collect();
        let mut has_registry_crates = false;
        for package in packages {
            let mut files = package.split("\n--- ");
            let head = format!("{}\n", files.next().unwrap());
            let (title, more) = head.split_once('\n').unwrap();
            let (title, dependencies) = title.split_once(':').unwrap_or((title, ""));
            let (name, edition) = title.split_once(' ').unwrap_or((title, "2021"));
            let mut manifest = format!(
                "[package]\nname = \"{name}\"\nversion = \"1.2.3\"\nedition = \"{edition}\"\n[dependencies]\n"
            );
            for dependency in dependencies
                .split(',')
                .map(str::trim)
                .filter(|name| !name.is_empty())
            {
                manifest += &format!("{dependency} = {{ path = \"../{dependency}\" }}\n");
            }
            has_registry_crates |= more.contains("proconio");
            project.write(&format!("{name}/Cargo.toml"), manifest + more);
            for file in files {
                let (path, contents) = file.split_once('\n').unwrap();
                project.write(
                    &format!("{name}/{path}"),
                    format!("{}\n", contents.trim_end()),
                );
            }
        }
        project.write(
            "Cargo.toml",
            "[workspace]\nmembers = [\"app\"]\nresolver = \"2\"\n",
        );
        Self {
            name: String::new(),
            project,
            arguments,
            has_registry_crates,
        }
    }

    /// The text of other people's crates is not ours to keep.
    pub fn is_snapshotted(&self) -> bool {
        !self.has_registry_crates
    }

    pub fn run_with_cargo(&self) -> Ran {
        (self.project).cargo(&["run", "--quiet", "--release", "--package", "app"])
    }

    /// Bundles `app` onto standard output, as a machine of the triple in `BUNDLE_TARGET` would.
    pub fn bundle(&self, more: &[&str]) -> Ran {
        let own: Vec<_> = self.arguments.iter().map(String::as_str).collect();
        let arguments = [
            &["bundle", "app", "--quick", "--output", "-"],
            &own[..],
            more,
        ];
        let mut xtask = self.project.xtask_command(&arguments.concat());
        xtask.envs(std::env::var_os("BUNDLE_TARGET").map(|it| ("CARGO_BUILD_TARGET", it)));
        self.project.ran(xtask.output().unwrap())
    }
}

/// Compiles a bundle with bare rustc, in the edition that it names and without a warning.
pub fn compile_and_run(project: &Project, bundle: &str, flag: &str) -> Ran {
    compile_with(Path::new("rustc"), project, bundle, flag)
}

pub fn compile_with(rustc: &Path, project: &Project, bundle: &str, flag: &str) -> Ran {
    let edition = &bundle.split_once("edition ").unwrap().1[..4];
    project.write("judge/Main.rs", bundle);
    let mut rustc = project.command(
        rustc.to_str().unwrap(),
        &[
            "--edition",
            edition,
            flag,
            "--out-dir",
            "judge",
            "judge/Main.rs",
        ],
    );
    let compiled = project.ran(rustc.output().unwrap()).succeeds();
    assert_eq!(compiled.stderr, "", "{bundle}");
    let executable = project.path("judge/Main");
    project.ran(
        project
            .command(executable.to_str().unwrap(), &[])
            .output()
            .unwrap(),
    )
}
