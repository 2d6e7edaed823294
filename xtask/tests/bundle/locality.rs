//! What is only for the user's machine stays out of the file: default features and the shell.

use crate::case::{Case, compile_and_run};
use rstest::rstest;

/// `local` is a default feature, and so is `noisy` through it.
fn with_defaults(main: &str, library: &str) -> Case {
    Case::new(&format!(
        "\n=== app\n[features]\ndefault = [\"local\"]\nlocal = [\"noisy\"]\nnoisy = []\nextra = []\n\
         --- src/main.rs\n{main}\n--- src/lib.rs\n{library}"
    ))
}

#[rstest]
#[case::value(
    r#"fn main() { print!("{}", cfg!(feature = "local")); }"#,
    "",
    "main.rs:1"
)]
#[case::dropped_statement(
    r#"fn main() { #[cfg(not(feature = "noisy"))] print!("1"); }"#,
    "",
    "main.rs:1"
)]
#[case::macro_argument(
    r#"fn main() { let _ = vec![1, #[cfg(feature = "local")] 2]; }"#,
    "",
    "main.rs:1"
)]
#[case::library_function(
    "fn main() { app::run() }",
    r#"pub fn run() { #[cfg(feature = "local")] print!("1"); }"#,
    "lib.rs:1"
)]
#[case::dropped_library_macro(
    "fn main() { app::run() }",
    r#"#[cfg(not(feature = "local"))] macro_rules! print { ($t:tt) => {} } pub fn run() { print!("1"); }"#,
    "lib.rs:1"
)]
fn a_tested_default_feature_has_to_be_chosen(
    #[case] main: &str,
    #[case] library: &str,
    #[case] place: &str,
) {
    let refusal = with_defaults(main, library).bundle(&[]).fails();
    refusal
        .says(place)
        .says("--no-default-features")
        .says("--features ");
}

#[test]
fn a_default_feature_that_decides_nothing_needs_no_choice() {
    let main = r#"#[cfg(test)] mod tests { #[cfg(feature = "local")] fn helper() {} }
        #[cfg(all(test, feature = "local"))] fn harness() {}
        fn main() { app::run(cfg!(feature = "extra")) }"#;
    let library = r#"pub fn run(_: bool) {}
        pub fn trace() { #[cfg(feature = "noisy")] print!("1"); }
        #[cfg(feature = "local")] pub fn dump() {}
        #[cfg(not(feature = "local"))] pub fn dump() {}"#;
    with_defaults(main, library).bundle(&[]).succeeds();
}

#[rstest]
#[case(&["--no-default-features"], "false")]
#[case(&["--features", "local"], "true")]
#[case(&["--features", "default"], "true")]
fn the_choice_decides(#[case] flags: &[&str], #[case] expected: &str) {
    let case = with_defaults(
        r#"fn main() { print!("{}", cfg!(feature = "noisy")); }"#,
        "",
    );
    let text = case.bundle(flags).succeeds().stdout;
    assert_eq!(compile_and_run(&case.project, &text, "-O").stdout, expected);
}

#[rstest]
#[case::left_to_the_judge("option_env", true)]
#[case::refused("env", false)]
fn the_shells_values_stay_out(#[case] reader: &str, #[case] is_bundled: bool) {
    let main = format!("fn main() {{\n    print!(\"{{:?}}\", {reader}!(\"DIARY\"));\n}}");
    let project = Case::new(&format!("\n=== app\n--- src/main.rs\n{main}")).project;
    let mut command = project.xtask_command(&["bundle", "app", "--quick", "--output", "-"]);
    let ran = project.ran(command.env("DIARY", "dear diary").output().unwrap());
    if is_bundled {
        assert!(ran.succeeds().stdout.ends_with(&format!("{main}\n")));
    } else {
        ran.fails().says("main.rs:2").says("DIARY");
    }
}
