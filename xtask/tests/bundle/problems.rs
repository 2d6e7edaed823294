//! This workspace's own programs, bundled, compiled with bare rustc and run on their fixtures.

use crate::common::Project;
use rstest::rstest;

/// Returns the bundle.
fn bundle(arguments: &[&str]) -> String {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_xtask"));
    command.args(["bundle", "--output", "-"]).args(arguments);
    let ran = Project::empty().ran(command.output().unwrap());
    let ran = ran.succeeds().says(" AC; ");
    assert!(!ran.stderr.contains("kept whole"), "{}", ran.stderr);
    ran.stdout
}

#[rstest]
fn a_solver_passes_its_fixtures(
    #[values("p2665", "p4179", "p9376", "p1078", "joi2012yo_f")] package: &str,
    #[values("2018", "2021", "2024")] edition: &str,
) {
    let text = bundle(&[package, "--edition", edition]);
    assert!(!text.contains("<svg"), "pictures stay out of a solver");
}

#[rstest]
fn an_example_passes_its_fixtures(
    #[files("../crates/gridkit/examples/*.rs")] path: std::path::PathBuf,
) {
    bundle(&[
        "gridkit",
        "--example",
        path.file_stem().unwrap().to_str().unwrap(),
    ]);
}
