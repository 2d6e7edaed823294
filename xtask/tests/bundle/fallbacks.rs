//! What happens when the first file has a fault. A script around rustc supplies the fault.

#![cfg(unix)]

use crate::case::{Case, compile_and_run};
use crate::command::{quick, script, wrap_rustc};
use crate::common::Project;
use rstest::rstest;

const LAYERS: &str = r#"The library has code that runs, code that is only named, and code that is not.
=== app: kit
--- src/main.rs
#[allow(dead_code)]
fn unused() -> u32 { kit::named() }
fn main() { print!("{}", kit::runs(kit::Unit)); }
=== kit
--- src/lib.rs
pub struct Unit;
impl Default for Unit { fn default() -> Self { Unit } }
pub fn named() -> u32 { 1111 }
pub fn unnamed() -> u32 { 2222 }
pub fn runs(_: Unit) -> u32 { 7 }
"#;

fn layers() -> Project {
    let project = Case::new(LAYERS).project;
    project.write_case("fixtures/app/only", "", "7");
    project
}

/// Has rustc see `code` at the end of each bundle that lacks `word`, and counts the bundles.
fn append_unless(word: &str, code: &str) -> String {
    format!(
        r#"if [ "$1" = Main.rs ]; then echo >> "$here/count"
        grep -q {word} Main.rs || echo '{code}' >> Main.rs; fi"#
    )
}

const MISMATCH: &str = "const _: u8 = ();";

#[rstest]
#[case::by_name("1111", "Library functions that never run are kept whole", false)]
#[case::uncut("2222", "The libraries are kept whole", true)]
fn a_cut_that_fails_gives_way_to_a_more_cautious_one(
    #[case] needed: &str,
    #[case] remark: &str,
    #[case] has_unnamed: bool,
) {
    let project = layers();
    wrap_rustc(&project, &append_unless(needed, MISMATCH));
    let bundle = quick(&project, &["--output", "-"]).succeeds().says(remark);
    assert_eq!(bundle.stdout.contains("unnamed"), has_unnamed);
    assert_eq!(compile_and_run(&project, &bundle.stdout, "-O").stdout, "7");
}

#[test]
fn a_fault_that_no_cut_fixes_is_refused_after_a_few_files() {
    let project = layers();
    wrap_rustc(&project, &append_unless("nowhere", MISMATCH));
    let refusal = quick(&project, &[]).fails();
    refusal
        .says("its bundle in edition 2021 does not")
        .never_says("--unchecked");
    assert!(project.read("bin/count").len() <= 4);
}

/// Makes rustup offer a script around rustc as Rust 1.75.
fn install_judges_release(project: &Project, prelude: &str) {
    let version = r#"[ "$1" = -vV ] && rustc -vV | sed 's/^release: .*/release: 1.75.0/' && exit"#;
    let rustc = format!("{version}\n{prelude}\nexec rustc \"$@\"");
    script(project, "bin/old-rustc", &rustc);
    let rustup = r#"case $1 in toolchain) echo 1.75.0-any;; which) echo "$here/old-rustc";; esac"#;
    script(
        project,
        "bin/path/rustup",
        &rustup.replace("here/", "here/../"),
    );
}

#[test]
fn an_error_from_the_judges_release_restores_what_it_asks_for() {
    let project = layers();
    install_judges_release(&project, "");
    let bundle = || quick(&project, &["--judge", "cses", "--output", "-"]).succeeds();
    bundle()
        .says("with Rust 1.75.0")
        .never_says("rustup")
        .never_says("impl Default");

    let bound = "const _: fn() -> kit::Unit = || Default::default();";
    install_judges_release(&project, &append_unless("nowhere", bound));
    bundle().says("impl Default").never_says("kept whole");
}

#[test]
fn an_error_that_only_the_judges_release_gives_names_that_release() {
    let project = layers();
    install_judges_release(&project, &append_unless("nowhere", MISMATCH));
    let refusal = quick(&project, &["--judge", "cses"]).fails();
    refusal
        .says("CSES has Rust 1.75.0")
        .never_says("--unchecked");
}

#[rstest]
#[case::other_syntax(
    r#"case "$*" in *llvm-ir*) rustc "$@" || exit
    find "$here/../target" -name '*.ll' -exec cp "$here/rustc" {} \; ; exit; esac"#
)]
#[case::removed_flag(r#"case "$*" in *llvm-ir*) exec rustc -Cno-such-flag "$@"; esac"#)]
fn without_ir_an_unchecked_file_is_the_way_out(#[case] later_rustc: &str) {
    let project = layers();
    wrap_rustc(&project, later_rustc);
    let refusal = quick(&project, &[]).fails();
    assert!(refusal.stderr.ends_with("`--unchecked`.\n"), "{refusal:?}");

    quick(&project, &["--unchecked"])
        .succeeds()
        .says("unchecked")
        .says("1 AC");
    let bundle = project.read("target/bundle/app.rs");
    assert!(
        bundle.lines().nth(1).unwrap().contains("Unchecked"),
        "{bundle}"
    );
    assert!(
        bundle.contains("1111") && !bundle.contains("2222"),
        "{bundle}"
    );
}

#[test]
fn an_unchecked_file_has_to_pass_the_fixtures() {
    let project = layers();
    project.write("fixtures/app/only.out", "8");
    quick(&project, &["--unchecked"]).fails().says("WA");
    assert_eq!(project.list("target/bundle"), [""; 0]);
}
