//! This workspace's own programs, bundled, compiled with bare rustc and run on their fixtures.

use crate::common::Project;
use rstest::rstest;

/// Returns the bundle, after checking that the command's report has these words.
fn bundle(arguments: &[&str], report: &str) -> String {
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_xtask"));
    command.args(["bundle", "--output", "-"]).args(arguments);
    let ran = Project::empty().ran(command.output().unwrap());
    let ran = ran.succeeds().says(report);
    assert!(!ran.stderr.contains("kept whole"), "{}", ran.stderr);
    ran.stdout
}

#[rstest]
fn a_solver_passes_its_fixtures(
    #[values("p2665", "p4179", "p9376", "p1078", "joi2012yo_f")] package: &str,
    #[values("2018", "2021", "2024")] edition: &str,
) {
    let text = bundle(&[package, "--edition", edition], " AC; ");
    assert!(!text.contains("<svg"), "pictures stay out of a solver");
}

/// gridkit's own tests run Cargo's builds of the examples on their fixtures, and `.ci/run` runs the bundles.
#[rstest]
fn an_example_passes_the_check(
    #[files("../crates/gridkit/examples/*.rs")] path: std::path::PathBuf,
) {
    let name = path.file_stem().unwrap().to_str().unwrap();
    bundle(
        &["gridkit", "--example", name, "--quick"],
        "checked against",
    );
}
