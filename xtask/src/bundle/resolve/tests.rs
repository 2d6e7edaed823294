use super::paths::Path;
use super::*;
use crate::bundle::ids::SOLVER;
use crate::bundle::record::sample::Sample;
use crate::bundle::syntax::synthetic;
use rstest::rstest;

#[rstest]
#[case::through_a_glob(
    "use kit::*;",
    "pub use a::f as g; mod a { pub fn f() {} }",
    "g",
    "a::f"
)]
#[case::own_name_first("use kit::*; fn f() {}", "pub fn f() {}", "f", "app::f")]
#[case::private_name_hides(
    "use kit::*;",
    "pub use a::*; fn f() {} mod a { pub fn f() {} }",
    "f",
    ""
)]
#[case::made_by_a_macro(
    "kit::m!(a);",
    "#[macro_export] macro_rules! m { ($n:ident) => { mod $n { pub fn f() {} } } }",
    "a::f",
    "a::f"
)]
#[case::left_to_the_judge(
    "use kit::*; #[cfg(unix)] fn f() {}",
    "pub fn f() {}",
    "f",
    "app::f kit::f"
)]
fn resolves(#[case] main: &str, #[case] library: &str, #[case] path: &str, #[case] expected: &str) {
    let sample = Sample::new(&[("app/main.rs", main), ("kit/lib.rs", library)]);
    let loaded = sample.load().unwrap();
    let index = index(&loaded).unwrap();
    let root = index.items[ItemId::root(SOLVER)].site;
    let found = index.resolve(root, &Path::new(&synthetic(path)), Namespace::Value);
    let items = found.own_targets();
    let mut names: Vec<_> = items
        .map(|item| format!("{}::{}", index.module_name(item), index.items[item].name()))
        .collect();
    names.sort();
    assert_eq!(names.join(" "), expected);
}
