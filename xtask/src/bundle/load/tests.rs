use super::*;
use crate::bundle::parallel::with_room;
use crate::bundle::record::sample::Sample;
use crate::bundle::syntax::{Edition, Tokens};
use rstest::rstest;

impl Sample {
    pub fn load(&self) -> Result<Loaded<'_>> {
        let rewrites = Rewrites::new(Edition::Edition2021, None, []);
        load(&self.graph, &[], &Options::default(), &rewrites)
    }
}

const KIT: &str = "#[macro_export] macro_rules! part { ($name:ident) => { mod $name; }; }";

#[rstest]
#[case::layouts("mod flat;", "mod flat { mod leaf { struct Leaf; } }")]
#[case::within_braces("mod flat { mod leaf; }", "mod flat { mod leaf { struct Leaf; } }")]
#[case::path(r#"#[path = "flat/leaf.rs"] mod named;"#, "mod named { struct Leaf; }")]
#[case::switched_off(r#"#[cfg(feature = "kit")] mod flat; mod off;"#, "")]
#[case::included(r#"include!("flat/leaf.rs");"#, "struct Leaf;")]
#[case::quoted(
    r#"const A: &str = stringify!(include!("off.rs"));"#,
    r#"const A: &str = stringify!(include!("off.rs"));"#
)]
#[case::among_arguments(r#"m!(include_str!("flat.rs"));"#, r#"m!(concat!("mod leaf;"));"#)]
#[case::by_a_dependency(
    "mod flat { kit::part!(leaf); }",
    "mod flat { mod leaf { struct Leaf; } }"
)]
#[case::out_of_scope(
    "mod a { macro_rules! m { () => { mod flat; } } } m!();",
    "mod a { macro_rules! m { () => { mod flat; } } } m!();"
)]
#[case::kept_in_scope(
    "#[macro_use] mod a { macro_rules! m { () => { mod off; } } } m!();",
    "#[macro_use] mod a { macro_rules! m { () => { mod off; } } }"
)]
fn puts_each_file_in_its_place(#[case] main: &str, #[case] expected: &str) {
    let sample = Sample::new(&[
        ("app/main.rs", main),
        ("app/flat.rs", "mod leaf;"),
        ("app/flat/leaf.rs", "struct Leaf;"),
        ("app/off.rs", "#![cfg(test)] struct Off;"),
        ("kit/lib.rs", KIT),
    ]);
    assert_eq!(
        sample.load().unwrap()[SOLVER].tokens.spelling(),
        synthetic(format!("mod root {{ {expected} }}")).spelling()
    );
}

#[test]
fn a_crate_that_nothing_names_is_not_read() {
    let sample = Sample::new(&[("app/main.rs", "fn main() {}")]);
    assert!(sample.load().unwrap()[1].role == Role::Unnamed);
}

#[test]
fn a_file_that_includes_itself_is_refused() {
    let sample = Sample::new(&[("app/main.rs", r#"include!("main.rs");"#)]);
    let refusal = with_room(|| sample.load().err().unwrap().to_string());
    assert!(
        refusal.contains("main.rs:1: files and macros nest"),
        "{refusal}"
    );
}
