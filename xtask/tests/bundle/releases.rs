//! A cut has to be right on another release of Rust, whose standard library makes other calls.
//!
//! Each solver has a comment `/* other: .. */` with the calls that such a release could make. The
//! tests run the bundle with the comment turned into code, and also as it is with each compiler in
//! the path list `JUDGE_COMPILERS`.

use crate::case::{Case, compile_and_run, compile_with};
use rstest::rstest;

fn case(main: &str, library: &str) -> Case {
    Case::new(&format!(
        "\n=== app: kit\n--- src/main.rs\nfn main() {{ {main} }}\n=== kit\n--- src/lib.rs\n{library}"
    ))
}

fn with_other_calls(text: &str) -> String {
    text.replace("/* other:", "").replace("; */", ";")
}

#[rstest]
#[case::comparison(
    r#"let best = kit::Total(2.5).min(kit::Total(0.5)); println!("{}", best.0);
       /* other: println!("{:?}", best.cmp(&best)); */"#,
    r#"#[derive(Clone, Copy, PartialEq, PartialOrd)] pub struct Total<T>(pub T);
       impl<T: PartialEq> Eq for Total<T> {}
       impl<T: PartialOrd> Ord for Total<T> { fn cmp(&self, other: &Self) -> std::cmp::Ordering { order(&self.0, &other.0) } }
       fn order<T: PartialOrd>(a: &T, b: &T) -> std::cmp::Ordering { a.partial_cmp(b).unwrap() }
       pub fn unreached() {}"#
)]
#[case::override_that_reaches_a_trait(
    r#"let mut all = [kit::Keyed(kit::Two), kit::Keyed(kit::Two)]; all.sort(); println!("{}", all.len());
       /* other: println!("{}", all[0] >= all[1]); */"#,
    r#"use std::cmp::Ordering;
       pub trait Key { fn key(&self) -> u8; fn noisy(&self) -> u8 { println!("ge"); self.key() } }
       #[derive(PartialEq, Eq)] pub struct Two;
       impl Key for Two { fn key(&self) -> u8 { two() } }
       fn two() -> u8 { 2 }
       pub struct Unreached;
       impl Key for Unreached { fn key(&self) -> u8 { 0 } }
       #[derive(PartialEq, Eq)] pub struct Keyed<K>(pub K);
       impl<K: Key + Eq> Ord for Keyed<K> { fn cmp(&self, _: &Self) -> Ordering { Ordering::Equal } }
       impl<K: Key + Eq> PartialOrd for Keyed<K> {
           fn partial_cmp(&self, other: &Self) -> Option<Ordering> { Some(self.cmp(other)) }
           fn ge(&self, other: &Self) -> bool { self.0.noisy() >= other.0.key() }
       }"#
)]
#[case::iterator_over_a_closure(
    r#"println!("{}", kit::calls(|| 3).take(2).sum::<u8>());
       /* other: println!("{:?}", kit::calls(|| 4).nth(1)); */"#,
    r#"pub struct Calls<F>(F);
       pub fn calls<F: Fn() -> u8>(call: F) -> Calls<F> { Calls(call) }
       impl<F: Fn() -> u8> Calls<F> { fn scaled(&self, by: usize) -> u8 { TABLE[0]((self.0)()) * by as u8 } }
       static TABLE: [fn(u8) -> u8; 1] = [double];
       fn double(n: u8) -> u8 { 2 * n }
       impl<F: Fn() -> u8> Iterator for Calls<F> {
           type Item = u8;
           fn next(&mut self) -> Option<u8> { Some((self.0)()) }
           fn nth(&mut self, n: usize) -> Option<u8> { Some(n).map(|n| self.scaled(n)) }
       }"#
)]
#[case::field_of_a_derive(
    r#"let edge = kit::Edge(kit::Cost(1)); println!("{}", edge.max(edge).0.0);
       /* other: println!("{:?}", edge.cmp(&edge)); */"#,
    r#"#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)] pub struct Edge(pub Cost);
       #[derive(Clone, Copy, PartialEq, Eq, PartialOrd)] pub struct Cost(pub u8);
       macro_rules! ordered { ($name:ty) => { impl Ord for $name {
           fn cmp(&self, other: &Self) -> std::cmp::Ordering { rank(self).cmp(&rank(other)) }
       } } }
       ordered!(Cost);
       fn rank(cost: &Cost) -> u8 { cost.0 }"#
)]
#[case::type_inside_the_solver(
    r#"#[derive(PartialEq, Eq, PartialOrd)] struct Own(u8);
       #[allow(clippy::all)] impl Ord for Own { fn cmp(&self, other: &Self) -> std::cmp::Ordering { kit::order(self.0, other.0) } }
       println!("{}", Own(2).min(Own(1)).0);
       /* other: println!("{:?}", Own(1).cmp(&Own(2))); */"#,
    "pub fn order(a: u8, b: u8) -> std::cmp::Ordering { a.cmp(&b) }"
)]
#[case::closure_that_is_never_called(
    r#"let mut lazy = (0..3).map(kit::double).map(|n| kit::triple(n)); println!("{:?}", (&mut lazy).size_hint());
       /* other: println!("{:?}", lazy.nth(1)); */"#,
    "pub fn double(n: u8) -> u8 { 2 * n } pub fn triple(n: u8) -> u8 { 3 * n }"
)]
#[case::object(
    r#"println!("{}", vec![kit::Shown; 2].len());
       /* other: let mut shown = kit::Shown; shown.clone_from(&kit::Shown); */"#,
    r#"pub struct Shown;
       struct Word;
       impl std::fmt::Display for Word { fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result { f.write_str("word") } }
       impl Clone for Shown {
           fn clone(&self) -> Self { Self }
           fn clone_from(&mut self, _: &Self) { let word: &dyn std::fmt::Display = &Word; println!("{word}") }
       }"#
)]
#[case::bound_of_a_collection(
    r#"let heap = std::collections::BinaryHeap::<kit::State>::new(); println!("{}", heap.len());
       /* other: println!("{:?}", heap.into_sorted_vec().len()); */"#,
    r#"#[derive(PartialEq, Eq)] pub struct State(u8);
       impl PartialOrd for State { fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> { Some(self.cmp(other)) } }
       impl Ord for State { fn cmp(&self, other: &Self) -> std::cmp::Ordering { other.0.cmp(&self.0) } }
       impl std::fmt::Display for State { fn fmt(&self, _: &mut std::fmt::Formatter) -> std::fmt::Result { unreached() } }
       fn unreached() -> std::fmt::Result { Ok(()) }"#
)]
#[case::drop_after_an_overflow(
    r#"println!("{}", kit::add(kit::Guard(kit::Loud), 1));
       /* other: drop(kit::Guard(kit::Loud)); */"#,
    r#"pub trait Say { fn say(&self); }
       pub struct Loud;
       impl Say for Loud { fn say(&self) { println!("dropped") } }
       pub struct Guard<T: Say>(pub T);
       impl<T: Say> Drop for Guard<T> { fn drop(&mut self) { self.0.say() } }
       pub fn add<T: Say>(guard: Guard<T>, n: u8) -> u8 { let sum = n + 1; std::mem::forget(guard); sum }"#
)]
#[case::conversions_and_what_mir_does_not_name(
    r#"#[derive(Clone, Copy, PartialEq, Eq, PartialOrd)] struct Own(kit::Frac);
       impl Ord for Own { fn cmp(&self, other: &Self) -> std::cmp::Ordering { self.0.compare(kit::same(other.0)) } }
       let own = Own(kit::Frac(2)).min(Own(kit::Frac(1))); println!("{}", own.0.0);
       /* other: println!("{:?}", own.cmp(&own)); */"#,
    r#"mod rational {
           #[derive(Clone, Copy, PartialEq, Eq, PartialOrd)] pub struct Rational(pub u8);
           impl From<Rational> for u8 { fn from(value: Rational) -> u8 { value.0 } }
           struct Fault;
           impl From<()> for Fault { fn from(_: ()) -> Self { Self } }
           fn fails() -> Result<u8, Fault> { Err(())? }
           fn one() -> u8 { 1 }
           fn two() -> u8 { 2 }
           thread_local! { static ONE: u8 = one(); }
           impl Rational {
               pub fn compare(self, other: Self) -> std::cmp::Ordering {
                   const TWO: fn() -> u8 = two;
                   let own: u8 = self.into();
                   (own + ONE.with(|one| *one) + fails().unwrap_or(TWO())).cmp(&other.0)
               }
           }
           pub fn identity(value: Rational) -> Rational { value }
       }
       pub use rational::{Rational as Frac, identity as same};"#
)]
#[case::impls_inside_functions(
    r#"use kit::Best;
       println!("{} {}", [2u8, 1].best(), kit::make(2).min(kit::make(1)).0);
       /* other: println!("{:?}", kit::make(2).cmp(&kit::make(1))); */"#,
    r#"use std::cmp::Ordering;
       fn first(a: u8, b: u8) -> Ordering { a.cmp(&b) }
       fn second(a: u8, b: u8) -> Ordering { a.cmp(&b) }
       #[derive(PartialEq, Eq, PartialOrd)] pub struct Outer(pub u8);
       #[allow(unknown_lints, non_local_definitions)]
       pub fn make(n: u8) -> Outer {
           impl Ord for Outer { fn cmp(&self, other: &Self) -> Ordering { first(self.0, other.0) } }
           Outer(n)
       }
       pub trait Best { fn best(&self) -> u8; }
       impl Best for [u8] {
           fn best(&self) -> u8 {
               #[derive(PartialEq, Eq, PartialOrd)] struct Local(u8);
               impl Ord for Local { fn cmp(&self, other: &Self) -> Ordering { second(self.0, other.0) } }
               Local(self[0]).min(Local(self[1])).0
           }
       }"#
)]
#[case::method_that_std_has_too(
    r#"use kit::Count; println!("{} {}", kit::ones(7u32), 7u64.count_ones() + 7u64.wide() as u32);
       /* other: println!("{}", Count::count_ones(7u64)); */"#,
    r#"pub trait Count: Sized { fn wide(self) -> u64; fn count_ones(self) -> u32 { 0 } }
       impl Count for u32 { fn wide(self) -> u64 { self.into() } }
       impl Count for u64 { fn wide(self) -> u64 { self } fn count_ones(self) -> u32 { 64 } }
       pub fn ones<T: Count + Copy>(n: T) -> u64 { u64::from(n.count_ones()) + n.wide() }"#
)]
#[case::collection_without_an_instance(
    r#"static GRAPH: kit::Graph = kit::Graph::new(); println!("{}", GRAPH.size);
       /* other: println!("{:?}", kit::Edge(1).cmp(&kit::Edge(2))); */"#,
    r#"#[derive(PartialEq, Eq, PartialOrd, Ord)] pub struct Edge(pub u32);
       pub struct Graph { pub seen: std::collections::BTreeSet<Edge>, pub size: usize }
       impl Graph { pub const fn new() -> Self { Self { seen: std::collections::BTreeSet::new(), size: 1 } } }"#
)]
#[case::large_frame_under_a_virtual_call(
    r#"trait Node { fn total(&self, all: &[Box<dyn Node>]) -> usize; }
       impl Node for usize {
           fn total(&self, all: &[Box<dyn Node>]) -> usize {
               let below = all.get(*self).map_or(0, |next| next.total(all));
               below ^ kit::digits(self + below)
           }
       }
       let chain = || 0.total(&Vec::from_iter((1..20_000usize).map(|next| Box::new(next) as Box<dyn Node>)));
       println!("{}", std::thread::Builder::new().stack_size(8 << 20).spawn(chain).unwrap().join().unwrap());"#,
    "pub fn digits(mut n: usize) -> usize {
         let (mut digits, mut count) = ([0u8; 1024], 0);
         while n > 0 { (digits[count], n, count) = ((n % 10) as u8, n / 10, count + 1); }
         (0..count).map(|at| usize::from(digits[at] * digits[count - 1 - at])).sum()
     }"
)]
#[case::large_frame_under_recursion(
    r#"fn down(n: usize, text: &[u8]) -> usize { if n == 0 { 0 } else { kit::distinct(&text[n % 3..]) ^ down(n - 1, text).rotate_left(1) } }
       let thread = std::thread::Builder::new().stack_size(8 << 20);
       println!("{}", thread.spawn(|| down(20_000, b"abracadabra")).unwrap().join().unwrap());"#,
    "pub fn distinct(text: &[u8]) -> usize {
         let mut seen = [0usize; 128];
         for &letter in text { seen[letter as usize] += 1; }
         seen.iter().filter(|&&count| count > 0).count()
     }"
)]
fn is_right_on_another_release(#[case] main: &str, #[case] library: &str) {
    let case = case(main, library);
    let made = case.bundle(&[]).succeeds();
    assert!(!made.stderr.contains("kept whole"), "{}", made.stderr);
    let bundle = made.stdout;
    assert!(!bundle.to_lowercase().contains("unreached"), "{bundle}");
    assert!(!bundle.contains("Ordering { crate::__cut() }"), "{bundle}");

    let compilers = std::env::var_os("JUDGE_COMPILERS");
    for rustc in compilers.iter().flat_map(std::env::split_paths) {
        let expected = case.run_with_cargo().succeeds().stdout;
        for flag in ["-O", "-Cdebug-assertions=on"] {
            let ran = compile_with(&rustc, &case.project, &bundle, flag);
            assert_eq!(ran.succeeds().stdout, expected, "{rustc:?}: {bundle}");
        }
    }

    let solver = with_other_calls(&case.project.read("app/src/main.rs"));
    case.project.write("app/src/main.rs", solver);
    let ran = compile_and_run(&case.project, &with_other_calls(&bundle), "-O");
    assert_eq!(
        ran.succeeds().stdout,
        case.run_with_cargo().stdout,
        "{bundle}"
    );
}

#[test]
#[cfg(unix)]
fn a_body_that_was_cut_cannot_be_reached() {
    let case = case(
        "kit::show(kit::Quiet); /* other: kit::Show::show(&kit::Quiet); */",
        "pub trait Show { fn show(&self); }
         pub struct Quiet;
         impl Show for Quiet { fn show(&self) { println!() } }
         pub fn show(_: impl Show) { if std::env::args().count() > 9 { other(&Loud) } }
         struct Loud;
         impl Show for Loud { fn show(&self) { println!() } }
         fn other(loud: &impl Show) { loud.show() }",
    );
    let bundle = case.bundle(&[]).succeeds().stdout;
    compile_and_run(&case.project, &bundle, "-Cdebug-assertions=on").succeeds();

    case.project.write("Main.rs", with_other_calls(&bundle));
    let mut rustc = (case.project).command("rustc", &["--edition=2021", "-O", "Main.rs"]);
    let compiled = case.project.ran(rustc.output().unwrap());
    compiled.fails().says("cut_by_the_bundler");
}
