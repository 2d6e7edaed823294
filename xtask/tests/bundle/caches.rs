//! What one bundle leaves for the next is used when it is still true, and only then.

#![cfg(unix)]

use crate::case::{Case, compile_and_run};
use crate::command::{double, output_of, quick, wrap_rustc};
use crate::common::Project;
use std::fs::File;

/// A compiler that writes down each of its calls.
const LOGGING: &str = r#"echo "$*" >> "$here/log""#;

/// How often a crate has been compiled to IR with `flag`.
fn compilations(project: &Project, name: &str, flag: &str) -> usize {
    let (log, name) = (project.read("bin/log"), format!("--crate-name {name} "));
    let is_one = |call: &&str| [&name, "llvm-ir", flag].iter().all(|it| call.contains(it));
    log.lines().filter(is_one).count()
}

#[test]
fn follows_a_variable_in_an_included_configuration() {
    let project = double();
    project.write("app/src/main.rs", r#"fn main() { print!(env!("M")); }"#);
    project.write(".cargo/config.toml", r#"include = ["contest.toml"]"#);
    for modulus in ["7", "11"] {
        project.write(".cargo/contest.toml", format!("env.M = {modulus:?}"));
        assert_eq!(output_of(&project), modulus);
    }
}

#[test]
fn compiles_a_library_again_only_when_the_compiler_has_changed() {
    let project = double();
    for (nightly, expected) in [("first", 1), ("first", 1), ("second", 2)] {
        let version =
            format!("s/^release: .*/&-nightly/; s/^commit-hash: .*/commit-hash: {nightly}/");
        let script = format!("{LOGGING}\n[ \"$1\" = -vV ] && rustc -vV | sed '{version}' && exit");
        wrap_rustc(&project, &script);
        quick(&project, &[]).succeeds();
        assert_eq!(compilations(&project, "kit", ""), expected);
    }
}

#[test]
fn a_library_that_is_saved_while_it_compiles_is_compiled_again() {
    let project = double();
    let library = |method| {
        format!(
            "pub trait Monoid {{ fn identity() -> u8 {{ 0 }} }}
             impl Monoid for () {{ {method} }}
             pub fn double(_: u32) -> u8 {{ <()>::identity() }}"
        )
    };
    project.write("kit/src/lib.rs", library(""));
    project.write("bin/saved.rs", library("fn identity() -> u8 { 9 }"));
    let save = r#"case "$*" in *"name kit "*llvm-ir*) if [ -e "$here/saved.rs" ]; then
        rustc "$@" && mv "$here/saved.rs" "$here/../kit/src/lib.rs"; exit; fi; esac"#;
    wrap_rustc(&project, save);
    assert_eq!(output_of(&project), "9\n");
    assert_eq!(project.list("bin"), ["rustc"]);
}

#[test]
fn workspaces_on_one_target_folder_share_their_dependencies() {
    let case = "\n=== app\neither = \"=1.15.0\"\n--- src/main.rs\nuse either as _; fn main() {}";
    let [first, second] = [case; 2].map(|case| Case::new(case).project);
    wrap_rustc(&first, LOGGING);
    for project in [&first, &second] {
        let mut xtask = project.xtask_command(&["bundle", "app", "--quick"]);
        xtask.env("CARGO_TARGET_DIR", first.path("target"));
        xtask.env("RUSTC", first.path("bin/rustc"));
        project.ran(xtask.output().unwrap()).succeeds();
    }
    assert_eq!(compilations(&first, "app", ""), 2);
    assert_eq!(compilations(&first, "either", ""), 1);
}

#[test]
fn a_copy_of_a_workspace_bundles_its_own_sources() {
    let [original, copy] = ["original", "copy"].map(|word| {
        let case = Case::new(&format!(
            "\n=== app: kit\n--- src/main.rs\nfn main() {{ println!(\"{{:?}}\", kit::WORDS); }}\
             \n=== kit\n--- src/lib.rs\npub const WORDS: [&str; 2] = [\"{word}\", env!(\"BUILT\")];\
             \n--- build.rs\nfn main() {{ println!(\"cargo::rustc-env=BUILT={word}\"); }}"
        ));
        case.project
    });
    // With one target folder, and the later sources the older, Cargo would see nothing to do.
    for (project, word) in [(&copy, "\"copy\""), (&original, "\"original\"")] {
        let mut xtask = project.xtask_command(&["bundle", "app", "--quick", "--output", "-"]);
        xtask.env("CARGO_TARGET_DIR", original.path("shared"));
        let bundle = project.ran(xtask.output().unwrap()).succeeds().stdout;
        assert_eq!(bundle.matches(word).count(), 2, "{bundle}");
    }
}

#[test]
fn a_librarys_debug_assertions_are_built_only_if_the_file_keeps_them() {
    let project = double();
    wrap_rustc(&project, LOGGING);
    let library = "pub fn double(n: u32) -> u32 { n * 2 }
        pub fn half(n: u32) -> u32 { debug_assert!(is_even(n)); n / 2 }
        fn is_even(n: u32) -> bool { n & 1 == 0 }";
    project.write("kit/src/lib.rs", library);
    quick(&project, &[]).succeeds().never_says("debug");
    assert_eq!(compilations(&project, "kit", "debug-assertions=true"), 0);

    let solver = r#"fn main() { print!("{}", kit::half(8)); }"#;
    project.write("app/src/main.rs", solver);
    let bundle = quick(&project, &["--output", "-"]).says("also with debug assertions");
    let ran = compile_and_run(&project, &bundle.stdout, "-Cdebug-assertions=on");
    assert_eq!(ran.stdout, "4");
}

#[test]
fn the_folder_of_an_interrupted_run_is_cleared_away_once_no_run_is_at_work() {
    let project = double();
    project.write("target/bundler/.tmpLeft/Main.rs", "");
    let other_run = File::create(project.path("target/bundler/lock")).unwrap();
    other_run.lock_shared().unwrap();
    quick(&project, &[]).succeeds();
    assert!(project.path("target/bundler/.tmpLeft").exists());
    other_run.unlock().unwrap();
    quick(&project, &[]).succeeds();
    assert!(!project.path("target/bundler/.tmpLeft").exists());
}

#[test]
fn the_judges_crates_stay_out_of_the_users_lock_file() {
    let case = "\n=== app\neither = \"=1.15.0\"\n--- src/main.rs\nuse either as _; fn main() {}";
    let project = Case::new(case).project;
    let settings = "unstable.lockfile-path = true\nresolver.lockfile-path = \"locks/Cargo.lock\"";
    project.write(".cargo/config.toml", settings);
    let mut xtask = project.xtask_command(&["bundle", "app", "--quick", "--judge", "atcoder"]);
    let ran = project.ran(xtask.env("RUSTC_BOOTSTRAP", "1").output().unwrap());
    ran.succeeds().says("left out");
    let lock = project.read("locks/Cargo.lock");
    assert!(
        lock.contains("\"app\"") && !lock.contains("\"judge\""),
        "{lock}"
    );
}
