//! Which machines a dependency keeps its code for, and the IR of other machines and releases.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use crate::case::{Case, compile_and_run};
use rstest::rstest;
use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

const PORTABLE: &str = r#"
=== app: kit
--- src/main.rs
fn main() { print!("{} {}", kit::SYSTEM, kit::PROCESSOR); }
=== kit
--- src/lib.rs
#[cfg(windows)] pub const SYSTEM: &str = "for Windows";
#[cfg(unix)] pub const SYSTEM: &str = "for Unix";
#[cfg(target_arch = "aarch64")] pub const PROCESSOR: &str = "for Arm";
#[cfg(not(target_arch = "aarch64"))] pub const PROCESSOR: &str = "for the rest";
"#;

#[rstest]
#[case::unknown("none", true, true)]
#[case::linux("atcoder", false, false)]
#[case::windows("codeforces", true, false)]
fn a_known_judge_narrows_them(
    #[case] judge: &str,
    #[case] has_windows: bool,
    #[case] has_arm: bool,
) {
    let case = Case::new(PORTABLE);
    let text = case.bundle(&["--judge", judge]).succeeds().stdout;
    assert_eq!(text.contains("for Windows"), has_windows, "{text}");
    assert_eq!(text.contains("for Arm"), has_arm, "{text}");
    assert_eq!(text.contains("compile_error!"), !has_arm, "{text}");
    let ran = compile_and_run(&case.project, &text, "-O");
    assert_eq!(ran.stdout, "for Unix for the rest");
}

/// Bundles with a compiler that has `sed` edit its arguments and its IR.
fn bundle_with_edits(case: &Case, options: &[&str], arguments: &str, ir: &str) -> String {
    let script = format!(
        r#"#!/bin/bash
mapfile -t arguments < <(printf '%s\n' "$@" | sed '{arguments}')
rustc "${{arguments[@]}}" || exit
[[ $* == *llvm-ir* ]] || exit 0
while [[ $# -gt 0 && $1 != --out-dir ]]; do shift; done
sed -i '{ir}' "${{2:-.}}"/*.ll && touch "$(dirname "$0")/edited"
"#
    );
    let rustc = case.project.path("edited-rustc");
    fs::write(&rustc, script).unwrap();
    fs::set_permissions(&rustc, Permissions::from_mode(0o755)).unwrap();
    let arguments = [&["bundle", "app", "--quick", "--output", "-"], options].concat();
    let mut xtask = case.project.xtask_command(&arguments);
    let ran = case
        .project
        .ran(xtask.env("RUSTC", rustc).output().unwrap());
    assert!(case.project.path("edited").exists(), "{}", ran.text());
    ran.succeeds().stdout
}

#[rstest]
#[case("drops_restored_for_2021", "2021")]
#[case("drops_restored_for_2024", "2024")]
#[case("later_code_in_2018", "2018")]
fn rewrites_need_no_columns_as_with_msvc(#[case] name: &str, #[case] edition: &str) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/bundle");
    let case = Case::read(&folder.join(format!("cases/{name}.txt")));
    let text = bundle_with_edits(&case, &["--edition", edition], "", "s/, column: [0-9]*//");
    let lines = text.split_inclusive('\n');
    let text = String::from_iter(lines.filter(|line| !line.starts_with("#![allow(")));
    let snapshot = fs::read_to_string(folder.join(format!("snapshots/bundle__{name}.snap")));
    assert!(snapshot.unwrap().ends_with(&text), "{text}");
}

#[test]
fn a_later_rustc_may_lack_an_edition_lint() {
    let case = Case::new(
        "\n=== app 2018\n[lints.rust]\nwarnings = \"deny\"\n--- src/main.rs\nfn main() {}",
    );
    let edits = "s/=array_into_iter/=box_pointers/; s/=non_fmt_panics/=no_such_lint/";
    assert!(bundle_with_edits(&case, &[], edits, "").contains("fn main() {}"));
}
