//! No one edition suits every judge, so the same text must compile in each.

use rstest::rstest;
use std::process::Command;

#[rstest]
fn compiles_without_warnings(#[values("2018", "2021", "2024")] edition: &str) {
    let output = Command::new("rustc")
        .args(["src/lib.rs", "--crate-type=lib", "--emit=metadata", "-Dwarnings"])
        .args(["--edition", edition, "--out-dir"])
        .arg(format!("{}/edition-{edition}", env!("CARGO_TARGET_TMPDIR")))
        .output()
        .expect("rustc runs");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
