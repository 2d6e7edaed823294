//! Code that no build on this machine compiles has to work on the judge. `cfg(panic = "abort")`
//! stands in for another system here, as any compiler can turn it on.

use crate::case::{Case, compile_and_run};
use rstest::rstest;

#[rstest]
#[case::twin_functions(
    "kit::run()",
    r#"#[cfg(panic = "unwind")] pub fn run() -> u8 { 1 }
       #[cfg(panic = "abort")] pub fn run() -> u8 { (Half(8) + Half(2)).get() }
       struct Half(u8);
       impl Half { fn get(self) -> u8 { self.0 / 2 } }
       impl std::ops::Add for Half { type Output = Self; fn add(self, other: Self) -> Self { Self(self.0 + other.0) } }"#
)]
#[case::branch_on_a_parameter(
    "kit::run(kit::Three)",
    r#"pub trait Value { fn value(&self) -> u8; }
       pub struct Three;
       impl Value for Three { fn value(&self) -> u8 { three() } }
       fn three() -> u8 { 3 }
       pub fn run(given: impl Value) -> u8 { if cfg!(panic = "abort") { given.value() } else { 1 } }"#
)]
#[case::closure(
    "kit::run(|| kit::four())",
    r#"pub fn four() -> u8 { 4 }
       pub fn run<F: Fn() -> u8>(_call: F) -> u8 { #[cfg(panic = "abort")] return _call(); #[cfg(panic = "unwind")] 1 }"#
)]
#[case::function_by_name(
    "kit::run(kit::four)",
    r#"pub fn four() -> u8 { 4 }
       #[cfg(panic = "unwind")] pub fn run<F: Fn() -> u8>(_: F) -> u8 { 1 }
       #[cfg(panic = "abort")] pub fn run<F: Fn() -> u8>(call: F) -> u8 { call() }"#
)]
#[case::constant(
    "kit::run()",
    r#"const fn aborts() -> bool { cfg!(panic = "abort") }
       const ABORTS: bool = aborts();
       fn five() -> u8 { 5 }
       pub fn run() -> u8 { if ABORTS { five() } else { 1 } }"#
)]
#[case::block_on_a_number(
    "kit::run()",
    r#"const LEVEL: u8 = cfg!(panic = "abort") as u8;
       struct Probe;
       impl Probe { fn five(&self) -> u8 { 5 } }
       pub fn run() -> u8 { if const { LEVEL == 1 } { Probe.five() } else { 1 } }"#
)]
#[case::constant_argument(
    "kit::run()",
    r#"const ABORTS: bool = cfg!(panic = "abort");
       fn five() -> u8 { 5 }
       fn pick<const FIRST: bool>() -> u8 { if FIRST { five() } else { 1 } }
       pub fn run() -> u8 { pick::<ABORTS>() }"#
)]
#[case::constant_in_lower_case(
    "kit::run()",
    r#"#![allow(non_upper_case_globals)]
       const aborts: bool = cfg!(panic = "abort");
       fn five() -> u8 { 5 }
       pub fn run() -> u8 { let chosen = aborts; if !chosen { return 1; } five() }"#
)]
#[case::length_of_an_array(
    "kit::run([0; kit::LENGTH])",
    r#"pub const LENGTH: usize = cfg!(panic = "abort") as usize * 2;
       fn two() -> u8 { 2 }
       fn three() -> u8 { 3 }
       pub fn run<const N: usize>(_: [u8; N]) -> u8 { (if N == 2 { two() } else { 0 }) + match N { 2 => three(), _ => 1 } }"#
)]
#[case::generic_constant(
    "kit::run::<u8>(|| kit::Five)",
    r#"pub trait Mode { const ABORTS: bool = cfg!(panic = "abort"); }
       impl Mode for u8 {}
       pub struct Five;
       impl Five { fn get(self) -> u8 { 5 } }
       pub fn run<T: Mode>(make: impl Fn() -> Five) -> u8 { if T::ABORTS { make().get() } else { 1 } }"#
)]
#[case::table_of_functions(
    "(kit::RUN)()",
    r#"const ABORTS: bool = cfg!(panic = "abort");
       fn one() -> u8 { 1 }
       fn five() -> u8 { 5 }
       const TABLE: [fn() -> u8; 2] = [one, five];
       pub static RUN: fn() -> u8 = TABLE[ABORTS as usize];"#
)]
#[case::import_in_cfg_select(
    "kit::run()",
    r#"mod plain { pub fn run() -> u8 { 1 } }
       mod other { pub fn run() -> u8 { 5 } }
       cfg_select! { panic = "abort" => { pub use other::*; } _ => { pub use plain::*; } }"#
)]
#[case::alias_of_a_number(
    "kit::width(0 as kit::Digit)",
    r#"#[cfg(panic = "unwind")] pub type Digit = u8;
       #[cfg(panic = "abort")] pub type Digit = u16;
       pub trait Width { fn width(self) -> u8; }
       impl Width for u8 { fn width(self) -> u8 { 1 } }
       impl Width for u16 { fn width(self) -> u8 { 2 } }
       pub fn width(digit: impl Width) -> u8 { digit.width() }"#
)]
#[case::result_of_another_type(
    "kit::Width::width(kit::digit())",
    r#"#[cfg(panic = "unwind")] pub fn digit() -> u8 { 0 }
       #[cfg(panic = "abort")] pub fn digit() -> u16 { 0 }
       pub trait Width { fn width(self) -> u8; }
       impl Width for u8 { fn width(self) -> u8 { 1 } }
       impl Width for u16 { fn width(self) -> u8 { 2 } }"#
)]
#[case::field_of_another_type(
    "kit::Width::width(&kit::Set::default().word)",
    r#"pub trait Width { fn width(&self) -> u8 { 1 } }
       impl Width for u8 {}
       impl Width for u16 { fn width(&self) -> u8 { 2 } }
       #[derive(Default)] pub struct Set { #[cfg(panic = "unwind")] pub word: u8, #[cfg(panic = "abort")] pub word: u16 }"#
)]
#[case::import_of_another_type(
    "kit::Width::width(&kit::Word::default())",
    r#"pub trait Width { fn width(&self) -> u8 { 1 } }
       impl Width for u8 {}
       impl Width for u16 { fn width(&self) -> u8 { 2 } }
       #[cfg(panic = "unwind")] pub use std::primitive::u8 as Word;
       #[cfg(panic = "abort")] pub use std::primitive::u16 as Word;"#
)]
#[case::own_type_or_array(
    "kit::Width::width(&kit::Word::default())",
    r#"pub trait Width { fn width(&self) -> u8; }
       #[derive(Default)] pub struct Soft;
       impl Width for Soft { fn width(&self) -> u8 { 1 } }
       impl Width for [u8; 2] { fn width(&self) -> u8 { 2 } }
       #[cfg(panic = "unwind")] pub type Word = Soft;
       #[cfg(panic = "abort")] pub type Word = [u8; 2];"#
)]
#[case::constant_of_another_type(
    "kit::run::<kit::Word>()",
    r#"pub trait Mode { const FAST: bool; }
       impl Mode for u8 { const FAST: bool = false; }
       impl Mode for u16 { const FAST: bool = true; }
       #[cfg(panic = "unwind")] pub type Word = u8;
       #[cfg(panic = "abort")] pub type Word = u16;
       fn five() -> u8 { 5 }
       pub fn run<T: Mode>() -> u8 { if T::FAST { five() } else { 1 } }"#
)]
#[case::variable_assigned_once(
    "kit::run()",
    r#"const ABORTS: bool = cfg!(panic = "abort");
       fn five() -> u8 { 5 }
       pub fn run() -> u8 { let fast: bool; fast = ABORTS; if fast { five() } else { 1 } }"#
)]
#[case::closure_in_a_static(
    "(kit::RUN)()",
    r#"fn five() -> u8 { 5 }
       fn pick(call: impl Fn() -> u8) -> u8 { if cfg!(panic = "abort") { call() } else { 1 } }
       pub static RUN: fn() -> u8 = || pick(|| five());"#
)]
#[case::array_of_another_length(
    "kit::Width::width(&[0; kit::LANES])",
    r#"pub const LANES: usize = if cfg!(panic = "abort") { 8 } else { 4 };
       pub trait Width { fn width(&self) -> u8; }
       impl Width for [u8; 4] { fn width(&self) -> u8 { 4 } }
       impl Width for [u8; 8] { fn width(&self) -> u8 { 8 } }"#
)]
#[case::renamed_type(
    "kit::Source::open().read()",
    r#"pub struct Quick; pub struct Slow;
       impl Quick { pub fn open() -> Self { Self } pub fn read(&self) -> u8 { 1 } }
       impl Slow { pub fn open() -> Self { Self } pub fn read(&self) -> u8 { 6 } }
       #[cfg(panic = "unwind")] pub use Quick as Source;
       #[cfg(panic = "abort")] pub use Slow as Source;"#
)]
#[case::hidden_prelude_name(
    "kit::run()",
    r#"mod own { pub fn drop(value: u8) -> u8 { value } }
       #[cfg(panic = "abort")] use own::drop;
       pub fn run() -> String { format!("{:?}", drop(3)) }"#
)]
#[case::trait_in_scope(
    "kit::run()",
    r#"mod nearer { pub trait Len { fn len(self) -> usize; } impl Len for Vec<u8> { fn len(self) -> usize { 9 } } }
       #[cfg(panic = "abort")] use nearer::Len;
       pub fn run() -> usize { vec![1u8].len() }"#
)]
#[case::twin_types_with_one_impl(
    "kit::Block.size()",
    r#"#[cfg(panic = "unwind")] mod plain { pub struct Block; impl Block { pub fn size(&self) -> u8 { 1 } } }
       #[cfg(panic = "abort")] mod wide { pub struct Block; impl Block { pub fn size(&self) -> u8 { self.twice(Self::LANES) } } }
       #[cfg(panic = "unwind")] pub use plain::*;
       #[cfg(panic = "abort")] pub use wide::*;
       impl Block { const LANES: u8 = 4; fn twice(&self, value: u8) -> u8 { 2 * value } }"#
)]
#[case::operators_of_twin_types(
    "(kit::Block(3) + kit::Block(4)).0",
    r#"#[cfg(panic = "unwind")] mod plain {
           pub struct Block(pub u8);
           impl std::ops::Add for Block { type Output = Self; fn add(self, other: Self) -> Self { Self(self.0 + other.0) } }
           impl std::ops::Not for Block { type Output = Self; fn not(self) -> Self { self } }
       }
       #[cfg(panic = "abort")] mod wide {
           pub struct Block(pub u8);
           impl std::ops::Add for Block { type Output = Self; fn add(self, other: Self) -> Self { !Self(self.0 * other.0) } }
           impl std::ops::Not for Block { type Output = Self; fn not(self) -> Self { Self(self.0 + 1) } }
       }
       #[cfg(panic = "unwind")] pub use plain::*;
       #[cfg(panic = "abort")] pub use wide::*;"#
)]
#[case::missing_override(
    "kit::Speed::speed(&kit::Cart)",
    r#"pub trait Speed { fn speed(&self) -> u8 { 7 } }
       pub struct Cart;
       impl Speed for Cart { #[cfg(panic = "unwind")] fn speed(&self) -> u8 { 1 } }"#
)]
#[case::nearer_impl_without_members(
    "kit::run()",
    r#"struct Dot;
       trait Far { fn area(&self) -> u8 { 1 } }
       trait Near: Sized { fn area(self) -> u8 { 2 } }
       impl Far for Dot {}
       #[cfg(panic = "abort")] impl Near for Dot {}
       pub fn run() -> u8 { Dot.area() }"#
)]
#[case::missing_impl_without_members(
    "kit::run()",
    r#"struct Dot;
       trait Far { fn area(&self) -> u8 { 1 } }
       trait Near: Sized { fn area(self) -> u8 { 2 } }
       impl Far for Dot {}
       #[cfg(panic = "unwind")] impl Near for Dot {}
       pub fn run() -> u8 { Dot.area() }"#
)]
#[case::missing_inherent_method(
    "kit::run()",
    r#"struct Dot;
       mod far { pub trait Far { fn area(&self) -> u8 { 1 } } impl Far for super::Dot {} }
       use far::Far;
       impl Dot { #[cfg(panic = "unwind")] fn area(&self) -> u8 { 2 } }
       pub fn run() -> u8 { Dot.area() }"#
)]
#[case::missing_shadow(
    "kit::run()",
    r#"mod portable { pub fn step() -> u8 { 8 } }
       use portable::*;
       #[cfg(panic = "unwind")] fn step() -> u8 { 1 }
       pub fn run() -> u8 { step() }"#
)]
#[case::twin_macros(
    "kit::run()",
    r#"#[cfg(panic = "unwind")] macro_rules! pick { ($a:expr, $b:expr) => { $a }; }
       #[cfg(panic = "abort")] macro_rules! pick { ($a:expr, $b:expr) => { $b }; }
       fn nine() -> u8 { 9 }
       pub fn run() -> u8 { pick!(1, nine()) }"#
)]
#[case::field(
    "format!(\"{:?}\", kit::State::default())",
    r#"#[derive(Debug, Default)] pub struct State { #[cfg(panic = "abort")] extra: Extra }
       #[derive(Debug)] struct Extra(u8);
       impl Default for Extra { fn default() -> Self { Self(2) } }"#
)]
fn runs_where_it_is_switched_on(#[case] call: &str, #[case] library: &str) {
    let case = Case::new(&format!(
        "\n=== app: kit\n--- src/main.rs\nfn main() {{ println!(\"{{}}\", {call}); }}\
         \n=== kit\n--- src/lib.rs\n{library}\npub fn unreached() {{}}"
    ));
    let run = [
        "run",
        "--quiet",
        "--release",
        "--config",
        "profile.release.panic='abort'",
    ];
    let expected = case.project.cargo(&run).succeeds().stdout;
    let bundled = case.bundle(&[]).succeeds();
    assert!(!bundled.stderr.contains("kept whole"), "{}", bundled.stderr);
    let text = bundled.stdout;
    assert!(!text.contains("fn unreached"), "{text}");
    let [elsewhere, here] = ["-Cpanic=abort", "-Cpanic=unwind"]
        .map(|flag| compile_and_run(&case.project, &text, flag).stdout);
    assert_eq!(elsewhere, expected, "{text}");
    assert_ne!(here, expected);
}

#[test]
fn runs_with_two_options_that_no_build_has_together() {
    let case = Case::new(
        "\n=== app: kit\n--- src/main.rs\nfn main() { print!(\"{}\", kit::run()); }\
         \n=== kit\n--- src/lib.rs\nfn five() -> u8 { 5 }\
         \nfn online() -> u8 { if cfg!(atcoder) { five() } else { 1 } }\
         \npub fn run() -> u8 { if cfg!(ONLINE_JUDGE) { online() } else { 0 } }",
    );
    let text = case.bundle(&[]).succeeds().stdout;
    assert!(text.contains("fn five() -> u8 { 5 }"), "{text}");
}

#[test]
fn keeps_the_impls_for_each_meaning_of_a_c_type() {
    let case = Case::new(
        "\n=== app: kit\n--- src/main.rs\nfn main() { kit::Show::show(kit::ticks()); }\
         \n=== kit\n--- src/lib.rs\npub trait Show: Sized { fn show(self) {} }\
         \nimpl Show for i32 {} impl Show for i64 {} pub fn ticks() -> std::ffi::c_long { 1 }",
    );
    let text = case.bundle(&[]).succeeds().stdout;
    assert!(
        text.contains("for i32") && text.contains("for i64"),
        "{text}"
    );
}

#[test]
fn a_module_that_the_solver_names_needs_no_choice_of_features() {
    let case = Case::new(
        "\n=== app\n[features]\ndefault = [\"digits\"]\ndigits = []\
         \n--- src/main.rs\nfn main() { app::digits::sum(); }\
         \n--- src/lib.rs\n#[cfg(feature = \"digits\")] pub mod digits { pub fn sum() {} }",
    );
    case.bundle(&[]).succeeds();
}
