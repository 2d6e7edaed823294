//! Which machines a dependency keeps its code for.

#![cfg(all(target_os = "linux", target_arch = "x86_64"))]

use crate::case::{Case, compile_and_run};
use rstest::rstest;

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
