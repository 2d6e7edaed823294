//! `xtask init`: makes a workspace with a library of one's own, and overwrites nothing.

use crate::manifest::Manifest;
use crate::workspace::{cargo, output_of};
use crate::{judges, new, terminal};
use anstream::println;
use anyhow::{Context, Result, ensure};
use cargo_metadata::camino::{Utf8Path, Utf8PathBuf};
use std::fs::{self, File};
use std::io::Write;
use std::{env, path};
use toml_edit::InlineTable;

#[derive(clap::Args)]
pub struct Arguments {
    /// Where to make the workspace
    #[arg(default_value = ".")]
    folder: Utf8PathBuf,
    /// The name of your library crate
    #[arg(long, value_name = "NAME", default_value = "library")]
    library: String,
}

pub fn run(Arguments { folder, library }: Arguments) -> Result<()> {
    let library_folder = format!("crates/{library}");
    for taken in ["Cargo.toml", &library_folder].map(|path| folder.join(path)) {
        ensure!(
            taken.symlink_metadata().is_err(),
            "{taken} already exists, so nothing was changed; `init` is for a folder with no Cargo project"
        );
    }
    vet_name(&library)?;
    let is_here = folder.canonicalize().ok() == Some(fs::canonicalize(".")?);
    let prefix = match is_here {
        true => String::new(),
        false => format!("{}/", folder.as_str().trim_end_matches(path::is_separator)),
    };
    for (path, text) in files(&library)? {
        let is_new = create(&folder.join(&path), &text)?;
        println!("{} {prefix}{path}", if is_new { "created" } else { "kept" });
    }
    let (enter, xtask) = match is_here {
        true => (String::new(), program()),
        false => (
            format!("`cd {}` and then ", terminal::quoted(folder.as_str())),
            terminal::quoted(&program_from_anywhere()?),
        ),
    };
    println!(
        "\nWrite your library in {prefix}{library_folder}/src/lib.rs; every new problem can use it.\n\
         To start a problem, run {enter}`{xtask} new NAME` or `{xtask} listen`."
    );
    Ok(())
}

/// Cargo knows which names a package may have.
fn vet_name(library: &str) -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let mut trial = cargo();
    trial.args(["init", "--quiet", "--lib", "--vcs=none"]);
    // With a workspace of its own above it, the trial cannot join the user's.
    fs::write(scratch.path().join("Cargo.toml"), "[workspace]")?;
    trial.arg(format!("--name={library}"));
    output_of(trial.arg(scratch.path().join("trial")))
        .with_context(|| format!("cannot name the library `{library}`"))?;
    Ok(())
}

fn files(library: &str) -> Result<Vec<(String, String)>> {
    let mut manifest = Manifest::parse(include_str!("files/library.toml"))?;
    manifest.table(&["package"])?.insert("name", library.into());
    let mut files = vec![
        ("Cargo.toml".into(), root_manifest(library)?),
        (format!("crates/{library}/Cargo.toml"), manifest.text()),
        (
            format!("crates/{library}/src/lib.rs"),
            include_str!("files/lib.rs").into(),
        ),
        (".gitignore".into(), "/target\n".into()),
        (".vscode/tasks.json".into(), tasks()?),
    ];
    files.extend(new::template_using(library)?);
    Ok(files)
}

fn root_manifest(library: &str) -> Result<String> {
    let mut manifest = Manifest::parse(include_str!("files/workspace.toml"))?;
    let dependencies = manifest.table(&["workspace", "dependencies"])?;
    let path = InlineTable::from_iter([("path", format!("crates/{library}"))]);
    dependencies.insert(library, path.into());
    let mut text = manifest.text();
    text += "\n# These are AtCoder's versions. `cargo add` prefers them to the latest release, so a\n\
             # bundle can leave them out, and no two problems ask for versions that conflict.\n";
    for provided in judges::find("atcoder")?.provided_crates() {
        if provided.name != library {
            text += &format!("{} = \"={}\"\n", provided.name, provided.version);
        }
    }
    Ok(text)
}

/// The new workspace has no `cargo xtask` alias.
fn program() -> String {
    match terminal::invocation() {
        alias if alias.starts_with("cargo ") => "xtask".into(),
        installed => installed,
    }
}

/// A path that was typed may be relative, and so would not work from another folder.
fn program_from_anywhere() -> Result<String> {
    Ok(match program() {
        typed if typed.contains(path::is_separator) => env::current_exe()?.display().to_string(),
        name => name,
    })
}

/// For Visual Studio Code. Each acts on the file that is open.
fn tasks() -> Result<String> {
    let program = serde_json::to_string(&program_from_anywhere()?)?;
    Ok(include_str!("files/tasks.json").replace("\"xtask\"", &program))
}

/// False if the file exists already.
fn create(path: &Utf8Path, text: &str) -> Result<bool> {
    if path.symlink_metadata().is_ok() {
        return Ok(false);
    }
    let folder = fs::create_dir_all(path.parent().unwrap_or(path));
    (folder.and_then(|()| File::create_new(path)?.write_all(text.as_bytes())))
        .with_context(|| format!("cannot write {path}"))?;
    Ok(true)
}
