use super::*;
use crate::bundle::ids::SOLVER;
use crate::bundle::record::sample::Sample;
use crate::bundle::resolve;
use crate::bundle::syntax::{Module, Tokens, synthetic};
use rstest::rstest;
use serde_json::json;

/// Shakes `library` under a solver whose `main` has `body`, and hands the shaker to `test`.
/// `running` are the symbols of the other instances. Each crate is one line.
fn with_shaker(body: &str, library: &str, running: &[&str], test: impl FnOnce(&mut Shaker)) {
    let main = format!("fn main() {{ {body} }}");
    let sample = Sample::new(&[("app/main.rs", &main), ("kit/lib.rs", library)]);
    let instance = |krate: CrateId, symbol: &str| Instance {
        file: match symbol.starts_with("<alloc") {
            true => "vec.rs".into(),
            false => sample.graph.units[krate]
                .record
                .root
                .canonicalize()
                .unwrap(),
        },
        line: 1,
        symbol: symbol.to_owned(),
        would_swell_recursion: false,
    };
    let instances = running
        .iter()
        .map(|symbol| instance(CrateId::new(1), symbol));
    let instances: Vec<_> = instances.chain([instance(SOLVER, "app::main")]).collect();
    let loaded = sample.load().unwrap();
    let index = resolve::index(&loaded).unwrap();
    let builds = [BTreeSet::from([r#"panic="unwind""#.to_owned()])];
    test(&mut Shaker::new(&index, &instances, &builds, Caution::Bold));
}

fn assert_keeps(shaker: &mut Shaker, expected: &str) {
    let kept = shaker.shake().unwrap();
    let library = Module::whole(kept.tokens(CrateId::new(1)).unwrap()).unwrap();
    assert_eq!(
        library.body.unwrap().spelling().concat(),
        synthetic(expected).spelling().concat()
    );
}

#[rstest]
#[case::namesake(
    "kit::A.len(); vec![1].push(2);",
    "pub struct A; impl A { pub fn len(&self) {} pub fn push(&self) {} }",
    &["<kit::A>::len", "<alloc::vec::Vec<u8>>::push"],
    "pub struct A; impl A { pub fn len(&self) {} }"
)]
#[case::implemented_in_a_body(
    "struct Own; impl kit::T for Own { fn t(self) {} } kit::f(Own);",
    "pub trait T { fn t(self); fn u() {} } pub fn f(it: impl T) { it.t() }",
    &["kit::f::<app::main::Own>", "<app::main::Own as kit::T>::t"],
    "pub trait T { fn t(self); } pub fn f(it: impl T) { it.t() }"
)]
#[case::dead_branch(
    "if false { kit::f() }",
    "pub fn f() { g() } fn g() {}",
    &[],
    "pub fn f() { crate::__cut() }"
)]
#[case::branch_on_a_literal_constant(
    "if kit::on { kit::f() }",
    "pub const on: bool = N > u8::MAX; const N: u8 = 1; pub fn f() { g() } fn g() {}",
    &[],
    "pub const on: bool = N > u8::MAX; const N: u8 = 1; pub fn f() { crate::__cut() }"
)]
#[case::branch_on_a_foreign_constant(
    "let on = kit::ON; assert!(on); kit::f()",
    "pub const ON: bool = size_of::<std::ffi::c_long>() == 4; pub fn f() { g() } fn g() { 1; }",
    &[],
    "pub const ON: bool = size_of::<std::ffi::c_long>() == 4; pub fn f() { g() } fn g() { 1; }"
)]
#[case::length_at_run_time(
    "kit::T::t([0; 4]); vec![0; std::env::args().len()]; [[0; 1], std::iter::empty().sum()];",
    "pub trait T { fn t(self); } impl T for [u8; 4] { fn t(self) {} } impl T for [u8; 8] { fn t(self) {} }",
    &["<[u8; 4] as kit::T>::t"],
    "pub trait T { fn t(self); } impl T for [u8; 4] { fn t(self) {} }"
)]
#[case::length_on_the_judge(
    "kit::T::t([kit::A; std::ffi::c_long::BITS as _]); kit::B;",
    "pub struct A; pub struct B; pub trait T: Sized { fn t(self) {} } impl T for [A; 64] {} impl T for [A; 32] {} impl T for [B; 32] {}",
    &["<[kit::A; 64] as kit::T>::t"],
    "pub struct A; pub struct B; pub trait T: Sized { fn t(self) {} } impl T for [A; 64] {} impl T for [A; 32] {}"
)]
#[case::compile_time(
    "kit::N;",
    "pub const N: u8 = f(); const fn f() -> u8 { g() } const fn g() -> u8 { 1 } const fn h() {}",
    &[],
    "pub const N: u8 = f(); const fn f() -> u8 { g() } const fn g() -> u8 { 1 }"
)]
#[case::bound(
    "kit::f(kit::A); kit::B;",
    "pub fn f<T: Clone>(_: T) {} #[derive(Clone, Debug)] pub struct A; #[derive(Clone)] pub struct B;",
    &["kit::f::<kit::A>"],
    "pub fn f<T: Clone>(_: T) {} #[derive(Clone)] pub struct A; pub struct B;"
)]
#[case::supertrait(
    "kit::B::b(1u8);",
    "pub trait A { fn a(); } pub trait B: A { fn b(self) {} } impl A for u8 { fn a() {} } impl A for i8 { fn a() {} } impl B for u8 {}",
    &["<u8 as kit::B>::b"],
    "pub trait A {} pub trait B: A { fn b(self) {} } impl A for u8 {} impl B for u8 {}"
)]
#[case::supertrait_through_an_impl_for_any_type(
    "kit::f::<kit::S>();",
    "pub trait A: Clone {} pub trait B: A {} impl<T: B> A for T {} #[derive(Clone, Debug)] pub struct S; impl B for S {} pub fn f<T: B>() {}",
    &["kit::f::<kit::S>"],
    "pub trait A: Clone {} pub trait B: A {} impl<T: B> A for T {} #[derive(Clone)] pub struct S; impl B for S {} pub fn f<T: B>() {}"
)]
#[case::one_of_many_types(
    "kit::T::t(1u16);",
    "pub trait T { fn t(self); } macro_rules! m { ($($t:ty)*) => { $(impl T for $t { fn t(self) {} })* } } m!(u8 u16 u32);",
    &["<u16 as kit::T>::t"],
    "pub trait T { fn t(self); } impl T for u16 { fn t(self) {} }"
)]
#[case::destructor(
    "std::mem::forget(kit::A);",
    "pub struct A; impl Drop for A { fn drop(&mut self) { f() } } fn f() { 1; }",
    &[],
    "pub struct A; impl Drop for A { fn drop(&mut self) { f() } } fn f() { 1; }"
)]
#[case::ever_larger_types(
    "kit::f(kit::A(0));",
    "pub trait T {} pub struct A<X>(pub X); pub struct B<X>(X); pub fn f(_: impl T) {} impl<X> T for A<X> where A<A<X>>: T, A<B<X>>: T {}",
    &["kit::f::<kit::A<u8>>"],
    "pub trait T {} pub struct A<X>(pub X); pub struct B<X>(X); pub fn f(_: impl T) {} impl<X> T for A<X> where A<A<X>>: T, A<B<X>>: T {}"
)]
#[case::ever_larger_associated_types(
    "kit::A(0);",
    "pub struct A<X>(pub X); impl<X> Iterator for A<X> { type Item = A<A<X>>; fn next(&mut self) -> Option<Self::Item> { None } }",
    &["<kit::A<u8> as core::iter::Iterator>::next", "<alloc::vec::Vec<kit::A<u8>>>::push"],
    "pub struct A<X>(pub X); impl<X> Iterator for A<X> { type Item = A<A<X>>; fn next(&mut self) -> Option<Self::Item> { None } }"
)]
#[case::rules(
    "kit::m!(b);",
    "#[macro_export] macro_rules! m { (a) => { $crate::f() }; (b) => { $crate::m!(c) }; (c) => {}; } pub fn f() {}",
    &[],
    "#[macro_export] macro_rules! m { (b) => { $crate::m!(c) }; (c) => {}; }"
)]
#[case::unbuilt(
    "kit::f();",
    r#"#[cfg(panic = "unwind")] pub fn f() {} #[cfg(panic = "abort")] pub fn f() { g() } fn g() { 1; } fn h() {}"#,
    &["kit::f"],
    r#"#[cfg(panic = "unwind")] pub fn f() {} #[cfg(panic = "abort")] pub fn f() { g() } fn g() { 1; }"#
)]
fn keeps(
    #[case] body: &str,
    #[case] library: &str,
    #[case] running: &[&str],
    #[case] expected: &str,
) {
    with_shaker(body, library, running, |shaker| {
        assert_keeps(shaker, expected)
    });
}

#[test]
fn cuts_by_name_without_instances() {
    let used = "pub fn f() { A.g() } struct A; impl A { fn g(self) { 1; } }";
    let sample = Sample::new(&[
        ("app/main.rs", "fn main() { kit::f() }"),
        ("kit/lib.rs", &format!("{used} fn unused() {{}}")),
    ]);
    let loaded = sample.load().unwrap();
    let index = resolve::index(&loaded).unwrap();
    let builds = [BTreeSet::new()];
    assert_keeps(
        &mut Shaker::new(&index, &[], &builds, Caution::ByName),
        used,
    );
}

#[test]
fn puts_back_what_an_error_names() {
    let library = "#[derive(Debug, Hash)] pub struct A; #[derive(Hash)] pub struct B; fn f() {}";
    let error = json!({
        "message": "the trait bound `A: Hash` is not satisfied",
        "code": { "code": "E0277", "explanation": null },
        "level": "error",
        "spans": [{
            "file_name": "Main.rs", "byte_start": 0, "byte_end": 1, "line_start": 1, "line_end": 1,
            "column_start": 1, "column_end": 2, "is_primary": true, "text": [],
        }],
        "children": [],
    });
    let error: Diagnostic = serde_json::from_value(error).unwrap();
    with_shaker("(kit::A, kit::B);", library, &[], |shaker| {
        assert_keeps(shaker, "pub struct A; pub struct B;");
        assert!(shaker.restore_for_errors([&error], |_| None));
        assert_keeps(shaker, "#[derive(Hash)] pub struct A; pub struct B;");
        assert!(!shaker.restore_for_errors([&error], |_| None));
    });
}
