use super::*;
use crate::bundle::record::sample::Sample;
use crate::bundle::resolve;
use crate::bundle::shake::{Caution, Shaker};
use crate::bundle::syntax::Tokens;
use rstest::rstest;

/// The linked tokens of both crates, or the refusal.
fn linked(main: &str, library: &str) -> Result<Vec<Token>> {
    let sample = Sample::new(&[("app/main.rs", main), ("kit/lib.rs", library)]);
    let loaded = sample.load()?;
    let index = resolve::index(&loaded)?;
    let kept = Shaker::new(&index, &[], &[], Caution::Bold).shake()?;
    let linked = link(&loaded, &index, &kept)?;
    Ok(linked
        .iter()
        .flat_map(|krate| krate.tokens.clone())
        .collect())
}

#[rstest]
#[case::own_path(
    "const A: u8 = kit::B;",
    "pub const B: u8 = crate::C; const C: u8 = 1;",
    "B: u8 = crate::kit::C"
)]
#[case::visibility(
    "const A: u8 = kit::B;",
    "pub const B: u8 = C; pub(crate) const C: u8 = 1;",
    "pub(in crate::kit) const C"
)]
#[case::prelude(
    "mod a { const A: u8 = kit::B; }",
    "pub const B: u8 = 1;",
    "kit::B; use crate::kit; }"
)]
#[case::name_taken(
    "mod kit {} const A: u8 = ::kit::B;",
    "pub const B: u8 = 1;",
    "A: u8 = crate::kit_::B"
)]
#[case::feature(
    "const A: bool = kit::B;",
    r#"pub const B: bool = cfg!(feature = "kit");"#,
    "B: bool = true"
)]
#[case::variable(
    "const A: &str = kit::B;",
    r#"pub const B: &str = env!("CARGO_PKG_NAME");"#,
    r#"B: &str = "kit""#
)]
#[case::export(
    "const A: u8 = kit::one!();",
    "#[macro_export] macro_rules! one { () => { 1 } }",
    "pub use crate::__kit_one as one;"
)]
#[case::contested_name(
    "const A: u8 = kit::B; mod a { pub mod kit { pub const C: u8 = 2; } } mod b { use {super::*, crate::a::*}; const D: u8 = kit::C; }",
    "pub const B: u8 = 1;",
    "crate::a::{*, kit}"
)]
fn respells(#[case] main: &str, #[case] library: &str, #[case] expected: &str) {
    let tokens = linked(main, library).unwrap();
    assert!(
        tokens.has_run(&synthetic(expected).spelling()),
        "{}",
        tokens.spelling().join(" ")
    );
}

#[rstest]
#[case::used("kit::NOTE", true)]
#[case::cut("kit::PLAIN", false)]
fn only_surviving_code_is_refused(#[case] value: &str, #[case] is_refused: bool) {
    let library = "pub const PLAIN: &str = \"\";\npub const NOTE: &str = env!(\"NOTE\");";
    let refusal = linked(&format!("const A: &str = {value};"), library).err();
    let is_at_its_line = refusal.map(|refusal| refusal.to_string().contains("lib.rs:2"));
    assert_eq!(is_at_its_line, is_refused.then_some(true));
}
