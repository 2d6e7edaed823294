//! The bundler, through the real binary. `cases/` and `refusals/` hold one workspace a file, in
//! the form that `case.rs` describes.

mod caches;
mod case;
mod command;
#[path = "../common/mod.rs"]
mod common;
mod fallbacks;
mod judges;
mod licences;
mod locality;
mod platforms;
mod problems;
mod releases;
mod sizes;
mod unseen;

use case::{Case, compile_and_run};
use rstest::rstest;
use std::path::PathBuf;

#[rstest]
fn behaves_as_under_cargo(#[files("tests/bundle/cases/*.txt")] path: PathBuf) {
    let case = Case::read(&path);
    let expected = case.run_with_cargo();
    assert!(!expected.stdout.is_empty(), "{}", expected.stderr);

    let readable = case.bundle(&[]).succeeds();
    assert!(
        !readable.stderr.contains("kept whole"),
        "{}",
        readable.stderr
    );
    let minified = case.bundle(&["--minify"]).succeeds();
    for (text, flag) in [
        (&readable.stdout, "-Cdebug-assertions=on"),
        (&minified.stdout, "-O"),
    ] {
        let ran = compile_and_run(&case.project, text, flag);
        assert_eq!(
            (ran.code, &ran.stdout),
            (expected.code, &expected.stdout),
            "{text}"
        );
        assert!(!text.to_lowercase().contains("unreached"), "{text}");
    }
    if case.is_snapshotted() {
        // Which lints a bundle has to allow differs between releases.
        insta::with_settings!({ filters => [(r"\A(.*\n)#!\[allow\(.*\n", "$1")] }, {
            insta::assert_snapshot!(case.name, readable.stdout);
        });
    }
}

#[rstest]
fn is_refused(#[files("tests/bundle/refusals/*.txt")] path: PathBuf) {
    let case = Case::read(&path);
    let refusal = case.bundle(&[]).fails();
    assert_eq!(refusal.stdout, "");
    // The compiler's own wording changes between releases.
    let ours: Vec<_> = refusal
        .stderr
        .lines()
        .take_while(|line| !line.starts_with("error["))
        .collect();
    insta::with_settings!({ filters => [(r"(does not:\n.*:\d+: ).*", "$1[rustc's error]")] }, {
        insta::assert_snapshot!(&*case.name, ours.join("\n").replace('\\', "/"));
    });

    // An edition that a refusal recommends has to work, and is found unasked.
    if let Some((_, advice)) = refusal.stderr.split_once("With `--edition ") {
        let arguments = ["bundle", "app", "--quick", "--output", "-"];
        let bundle = case.project.xtask(&arguments).succeeds().stdout;
        assert!(
            bundle.contains(&format!("edition {}.", &advice[..4])),
            "{bundle}"
        );
        let (expected, ran) = (
            case.run_with_cargo(),
            compile_and_run(&case.project, &bundle, "-O"),
        );
        assert_eq!((ran.code, ran.stdout), (expected.code, expected.stdout));
    }
}

/// The pipeline would give up long before it had rewritten this many one by one.
#[test]
fn all_moved_drops_of_a_function_are_rewritten_together() {
    let line = "if let Some(_) = cell.borrow().first() {} else { _ = cell.try_borrow_mut(); };\n";
    let main = format!(
        "let cell = std::cell::RefCell::new([0; 0]);\n{}",
        line.repeat(40)
    );
    let case = Case::new(&format!(
        "\n=== app\n--- src/main.rs\nfn main() {{ {main} }}"
    ));
    let text = case.bundle(&["--edition", "2024"]).succeeds().stdout;
    assert_eq!(text.matches("match cell").count(), 40, "{text}");
}
