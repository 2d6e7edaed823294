use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use testkit::Program;

/// Builds the examples, and returns their executables: Cargo gives tests no path to them. With
/// `--workspace`, Cargo can reuse what `cargo test --workspace` has built.
fn build(names: &[String]) -> Vec<PathBuf> {
    let output = Command::new(env!("CARGO"))
        .args(["build", "--quiet", "--workspace", "--message-format=json-render-diagnostics"])
        .args(names.iter().map(|name| format!("--example={name}")))
        .stderr(Stdio::inherit())
        .output()
        .expect("cargo runs");
    assert!(output.status.success(), "the examples do not build");
    let messages = String::from_utf8(output.stdout).unwrap();
    let paths =
        messages.split(r#""executable":""#).skip(1).filter_map(|rest| rest.split('"').next());
    paths.map(|path| path.replace(r"\\", r"\").into()).collect()
}

fn stem(path: &Path) -> String {
    path.file_stem().unwrap().to_str().unwrap().to_owned()
}

#[test]
fn each_answers_its_fixtures() {
    let sources = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/examples")).unwrap();
    let names: Vec<_> = sources.map(|entry| stem(&entry.unwrap().path())).collect();
    let executables = build(&names);
    assert_eq!(executables.len(), names.len());
    for path in executables {
        Program::new(&path).assert_fixtures(&format!("gridkit/examples/{}", stem(&path)));
    }
}
