//! Fitting a bundle to a judge: its edition, compiler, system, crates and size limit.

use crate::case::Case;
use crate::command::{double, quick};
use crate::common::Project;
use rstest::rstest;

fn solver(edition: &str, dependencies: &str, source: &str) -> Project {
    let case = format!("\n=== app {edition}\n{dependencies}\n--- src/main.rs\n{source}");
    Case::new(&case).project
}

fn with_url(url: &str) -> Project {
    let table = format!("[package.metadata.problem]\nurl = \"{url}\"");
    solver("2021", &table, "fn main() {}")
}

#[test]
fn the_problems_address_names_the_judge_unless_the_user_does() {
    let project = with_url("https://atcoder.jp/contests/abc001/tasks/abc001_1");
    let report = |more: &[&str]| quick(&project, more).succeeds();
    report(&[]).says("edition 2024").says("made for AtCoder");
    report(&["--judge", "kattis"]).says("made for Kattis");
    report(&["--edition", "2018"])
        .says("edition 2018")
        .says("made for no particular judge");
    let unfitted = report(&["--judge", "none"]).says("edition 2021");
    assert!(!unfitted.stderr.contains("AtCoder"), "{}", unfitted.stderr);
}

#[rstest]
#[case::own_edition("codeforces", "edition 2021")]
#[case::later_edition("atcoder", "edition 2024")]
#[case::earlier_edition("aoj", "edition 2018")]
#[case::unlisted_library("atcoder", "any of `kit`, publish it and set `repository`")]
#[case::missing_release("qoj", "`rustup toolchain install 1.84 --profile minimal`")]
#[case::unverified_compiler("boj", "Baekjoon's Rust 1.85 (unverified")]
fn a_judge_sets_the_edition_and_names_its_compiler(#[case] judge: &str, #[case] words: &str) {
    quick(&double(), &["--judge", judge]).succeeds().says(words);
}

#[rstest]
#[case(&["--judge", "codeforce"], "the judges, nearest first: codeforces, ")]
#[case(&["--judge", "codeforce"], "library-checker")]
#[case(&["--judge", "cses", "--edition", "2024"], "CSES does not offer edition 2024")]
fn a_judge_that_cannot_be_met_is_an_error(#[case] arguments: &[&str], #[case] cause: &str) {
    quick(&double(), arguments).fails().says(cause);
}

#[test]
fn verifies_with_the_judges_options() {
    let project = double();
    project.write(
        "app/src/main.rs",
        "fn main() { println!(\"{}\", cfg!(ONLINE_JUDGE)); }",
    );
    project.write("fixtures/app/only.in", "");
    project.write("fixtures/app/only.out", "true");
    project
        .xtask(&["bundle", "app", "--judge", "codeforces"])
        .succeeds();
    project
        .xtask(&["bundle", "app", "--judge", "kattis"])
        .fails();
}

#[test]
fn a_quick_bundle_has_to_compile_with_the_judges_options() {
    let source = "fn main() { #[cfg(not(atcoder))] let t = 1;\n print!(\"{t}\"); }";
    let project = solver("2024", "", source);
    let refusal = quick(&project, &["--judge", "atcoder"]).fails();
    refusal.says("`--cfg atcoder`").says("main.rs:2");
    quick(&project, &["--judge", "luogu"]).succeeds();
}

/// Cargo is set to build for an Arm Mac, which leaves this machine to play the judge's target.
#[cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]
#[test]
fn an_arm_mac_gets_the_same_file_with_the_judges_target_or_is_told_to_install_it() {
    let source = "fn main() { print!(\"{:?}\", memchr::memchr(1, &[0, 1])); }";
    let memchr = "memchr = { version = \"2\", default-features = false }";
    let project = solver("2021", memchr, source);
    let bundle = || {
        quick(
            &project,
            &["--judge", "kattis", "--minify", "--output", "-"],
        )
    };
    let on_x86 = bundle().succeeds().stdout;
    project.write(
        ".cargo/config.toml",
        "build.target = \"aarch64-apple-darwin\"",
    );
    assert_eq!(bundle().succeeds().never_says("target add").stdout, on_x86);

    // No machine need have the Mac's standard library, so x86-64's stands in for it.
    let without_target = r#"case "$*" in *target-libdir*) echo /missing; exit;; *--print*) ;; *)
        for it; do shift; case $it in *aarch64-apple-darwin) [ "${it#/}" = "$it" ] &&
        it=${it%aarch64*}x86_64-unknown-linux-gnu; esac; set -- "$@" "$it"; done; esac"#;
    let project = double();
    project.write(
        ".cargo/config.toml",
        "build.target = \"aarch64-apple-darwin\"",
    );
    crate::command::wrap_rustc(&project, without_target);
    let report = quick(&project, &["--judge", "kattis"]).succeeds();
    report.says("`rustup target add x86_64-unknown-linux-gnu`");
}

#[test]
fn compacts_to_fit_the_size_limit_or_shows_the_bytes() {
    let project = double();
    let library = |lines: usize| {
        format!(
            "pub fn double(_: u32) -> u32 {{ [{}][0] }}",
            "\n            1,".repeat(lines)
        )
    };
    project.write("kit/src/lib.rs", library(20_000));
    quick(&project, &["--judge", "codeforces"])
        .succeeds()
        .says("compacted");
    assert!(project.read("target/bundle/app.rs").len() <= 64_000);
    project.write("kit/src/lib.rs", library(40_000));
    let refusal = quick(&project, &["--judge", "codeforces"]).fails();
    let refusal = refusal.says("the limit on Codeforces is 64000").stderr;
    let largest = refusal.lines().nth(1).unwrap().strip_suffix("kit").unwrap();
    assert!(refusal.contains("kit::double"), "{refusal}");
    assert!(largest.trim().parse::<u32>().unwrap() > 80_000, "{refusal}");
}

#[rstest]
#[case::same("\"=1.15.0\"", false)]
#[case::other_version("\"=1.14.0\"", true)]
#[case::other_features("{ version = \"=1.15.0\", features = [\"use_std\"] }", true)]
fn leaves_out_only_the_very_crate_that_the_judge_has(
    #[case] requirement: &str,
    #[case] is_inlined: bool,
) {
    let project = double();
    project.write(
        "kit/Cargo.toml",
        project.read("kit/Cargo.toml") + "either = " + requirement,
    );
    project.write(
        "kit/src/lib.rs",
        "pub fn double(n: u32) -> u32 { either::Left::<u32, ()>(n * 2).unwrap_left() }",
    );
    project.write("fixtures/app/small.in", "21\n");
    project.write("fixtures/app/small.out", "42\n");
    project
        .xtask(&["bundle", "app", "--judge", "atcoder"])
        .succeeds()
        .says("1 AC");
    assert_eq!(
        project.read("target/bundle/app.rs").contains("mod either"),
        is_inlined
    );
}

const TWO_MATHS: &str = r#"ac-library-rs has a module `math`, and a glob import brings it in.
$ --judge atcoder
=== app: kit
ac-library-rs = "=0.2.0"
--- src/main.rs
use ac_library as acl;
use acl::*;
fn main() { print!("{} {}", math::inv_mod(2, 7), kit::inverse()); }
=== kit: math
--- src/lib.rs
pub fn inverse() -> i64 { math::inv_mod(2, 7) }
=== math
--- src/lib.rs
pub fn inv_mod(_: i64, _: i64) -> i64 { -1 }
"#;

#[test]
fn no_crate_hides_a_module_of_the_judges_crate() {
    let case = Case::new(TWO_MATHS);
    case.project.write("fixtures/app/only.in", "");
    case.project.write("fixtures/app/only.out", "4 -1");
    let bundled = case.project.xtask(&["bundle", "app", "--judge", "atcoder"]);
    bundled.succeeds().says("left out").says("1 AC");

    let direct = Case::new(&TWO_MATHS.replace("app: kit", "app: kit, math"));
    direct
        .bundle(&[])
        .fails()
        .says("main.rs:3: `inv_mod` would mean the one at math");
}

#[test]
fn a_line_end_counts_twice() {
    let source = |lines| format!("fn main() {{}}{}", "\n//3456789".repeat(lines));
    let fits = |lines| quick(&solver("2021", "", &source(lines)), &["--judge", "dmoj"]);
    fits(5_900).succeeds();
    fits(6_000).fails().says("the limit on DMOJ is 65536");
}

#[cfg(target_os = "linux")]
#[test]
fn the_fixtures_get_the_judges_stack() {
    let project = solver(
        "2021",
        "",
        "fn dive(depth: u32) { let page = [0u8; 1 << 20]; std::hint::black_box(&page); \
         if depth > 0 { dive(depth - 1) } std::hint::black_box(&page); }
         fn main() { dive(280); print!(\"done\"); }",
    );
    project.write("fixtures/app/deep.in", "");
    project.write("fixtures/app/deep.out", "done");
    let bundle = |judge| project.xtask(&["bundle", "app", "--judge", judge]);
    bundle("library-checker").succeeds().says("1 AC");
    bundle("codeforces").fails().says("overflow");
}

#[test]
fn says_which_pin_would_leave_a_crate_out() {
    let source = "fn main() { either::Left::<u8, ()>(1).unwrap_left(); }";
    quick(
        &solver("2021", "either = \"=1.14.0\"", source),
        &["--judge", "atcoder"],
    )
    .succeeds()
    .says("to use AtCoder's copy instead")
    .says("`either = \"=1.15.0\"`");
}

#[test]
fn recommends_no_pin_that_another_package_rules_out() {
    let package = |name| format!("\n=== {name}\neither = \"=1.14.0\"\n--- src/main.rs\n");
    let source = "fn main() { either::Left::<u8, ()>(1).unwrap_left(); }";
    let project = Case::new(&[&package("app"), source, &package("old"), source].concat()).project;
    project.write("Cargo.toml", "[workspace]\nmembers = [\"app\", \"old\"]");
    let report = quick(&project, &["--judge", "atcoder"]).succeeds();
    report
        .says("`old` uses another version")
        .never_says("=1.15.0");
}

#[rstest]
#[case::folder_for_each_crate("CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT", "true")]
#[case::metadata_apart("CARGO_UNSTABLE_NO_EMBED_METADATA", "true")]
#[case::explicit_target("CARGO_BUILD_TARGET", "host-tuple")]
#[case::own_profile("CARGO_PROFILE_RELEASE_LTO", "true")]
fn finds_the_judges_crates_however_cargo_is_set(#[case] variable: &str, #[case] value: &str) {
    let project = solver(
        "2021",
        "itertools = \"=0.14.0\"\neasy-ext = \"=1.0.2\"",
        "use itertools::Itertools;
         #[easy_ext::ext] impl [u8] { fn line(&self) -> String { self.iter().join(\" \") } }
         fn main() { print!(\"{}\", [1, 2].line()); }",
    );
    project.write("fixtures/app/only.in", "");
    project.write("fixtures/app/only.out", "1 2");
    let mut command = project.xtask_command(&["bundle", "app", "--judge", "atcoder"]);
    command.env("RUSTC_BOOTSTRAP", "1").env(variable, value);
    let ran = project.ran(command.output().unwrap()).succeeds();
    ran.says("provides them: easy-ext, itertools").says("1 AC");
}

#[test]
fn refuses_what_the_judges_rust_lacks_wherever_it_is() {
    let project = double();
    project.write(
        "kit/src/lib.rs",
        "#![allow(clippy::all)]
         pub fn double(n: u32) -> u32 {
             match n.isqrt() { 0..9 => 0, _ => 1 }
         }
         pub fn unused() -> bool { [1].is_sorted() }",
    );
    let refusal = quick(&project, &["--judge", "cses"]).fails();
    let refusal = refusal.says("CSES has Rust 1.75.0 (as of 20");
    let refusal = refusal.says("lib.rs:3: an exclusive range pattern needs Rust 1.80");
    assert!(!refusal.stderr.contains("is_sorted"), "{}", refusal.stderr);
    refusal.says("`--judge none --edition 2021`");

    project.write(
        "kit/src/lib.rs",
        "pub fn double(n: u32) -> u32 {\n n.isqrt() }",
    );
    quick(&project, &["--judge", "cses"])
        .fails()
        .says("lib.rs:2: ")
        .says("isqrt");
    quick(&project, &["--judge", "qoj"]).succeeds();
}

#[test]
fn refuses_a_let_chain_before_the_judge_has_them() {
    let source = "fn main() {\n if let Some(n) = Some(1) && n > 0 {} }";
    let project = solver("2024", "", source);
    quick(&project, &["--judge", "boj"])
        .fails()
        .says("main.rs:2: a let chain needs Rust 1.88");
    quick(&project, &["--judge", "atcoder"]).succeeds();
}

#[test]
fn refuses_a_nightly_feature() {
    let project = solver("2021", "", "#![feature(never_type)]\nfn main() {}");
    let mut command = project.xtask_command(&["bundle", "app", "--quick", "--judge", "yukicoder"]);
    let ran = project.ran(command.env("RUSTC_BOOTSTRAP", "1").output().unwrap());
    ran.fails()
        .says("main.rs:1: `#![feature]` needs a nightly Rust");
}

#[cfg(target_os = "linux")]
#[rstest]
#[case::module(
    "use std::os::{raw, unix::io::AsRawFd};\nfn main() { let _: raw::c_int = std::io::stdin().as_raw_fd(); }",
    "main.rs:1:"
)]
#[case::function("#[cfg(unix)] fn read() {}\nfn main() { read() }", "main.rs:2:")]
#[case::method(
    "struct S; #[cfg(target_os = \"linux\")] impl S { fn read(self) {} }\nfn main() { S.read() }",
    "main.rs:2:"
)]
#[case::hidden_error("fn main() {\n #[cfg(windows)] let _: u8 = \"\"; }", "main.rs:2:")]
#[case::c_function(
    "extern \"C\" { fn getchar_unlocked() -> i32; }\nfn main() { unsafe { getchar_unlocked(); } }",
    "main.rs:2:"
)]
fn refuses_code_that_needs_another_system(#[case] source: &str, #[case] place: &str) {
    let project = solver("2021", "", source);
    quick(&project, &["--judge", "codeforces"])
        .fails()
        .says("Windows")
        .says(place);
    quick(&project, &["--judge", "kattis"]).succeeds();
}

#[cfg(target_os = "linux")]
#[test]
fn never_loses_a_dependency_of_the_judges_system() {
    let case = Case::new(
        "\n=== app\n[target.'cfg(windows)'.dependencies]\nkit = { path = \"../kit\" }
--- src/main.rs\nfn main() {\n #[cfg(windows)] kit::greet(); }
=== kit\n--- src/lib.rs\npub fn greet() {}",
    );
    let ran = case.bundle(&["--judge", "codeforces"]);
    // Which of the two it is depends on the targets that this machine has.
    match ran.code {
        Some(0) => ran.says("pub fn greet"),
        _ => ran
            .says("main.rs:2:")
            .says("rustup target add x86_64-pc-windows-msvc"),
    };
}

#[test]
fn takes_code_that_has_a_way_for_each_system() {
    let project = solver(
        "2021",
        "",
        "#[cfg(unix)] fn id() -> usize { std::os::unix::io::AsRawFd::as_raw_fd(&std::io::stdin()) as _ }
         #[cfg(windows)] use std::os::windows::io::AsRawHandle;
         #[cfg(windows)] fn id() -> usize { std::io::stdin().as_raw_handle() as _ }
         fn main() { let unix = [id(); 2].windows(2).count(); println!(\"{unix}\"); }",
    );
    quick(&project, &["--judge", "codeforces"]).succeeds();
    quick(&project, &["--judge", "kattis"]).succeeds();
}

#[cfg(unix)]
#[test]
fn blames_a_toolchain_that_is_too_old() {
    let project = double();
    let old = r#"[ "$1" = -vV ] && rustc -vV | sed 's/^release: .*/release: 1.80.0/'; exit"#;
    crate::command::wrap_rustc(&project, old);
    let ran = quick(&project, &[]);
    ran.fails()
        .says("needs Rust 1.89 or later, and this project uses 1.80.0");
}

#[cfg(unix)]
#[test]
fn submits_only_what_a_case_has_judged_unless_the_cases_are_skipped() {
    let project = solver("2021", "", "fn main() { print!(\"1\") }");
    let hook = "\n[workspace.metadata.xtask]\nsubmit = 'cp {file} submitted'";
    project.write("Cargo.toml", project.read("Cargo.toml") + hook);
    let submit = |more: &[&str]| {
        let ran = project.xtask(&[&["bundle", "app", "--submit"], more].concat());
        let was_submitted = std::fs::remove_file(project.path("submitted")).is_ok();
        assert_eq!(was_submitted, ran.code == Some(0), "{ran:?}");
        assert_eq!(project.list("target/bundle"), ["app.rs"]);
        ran
    };
    submit(&[]).fails().says("not submitted").says("--quick");
    submit(&["--quick"]).succeeds();
    submit(&["--quick", "--unchecked"])
        .fails()
        .never_says("--quick");
    project.write("fixtures/app/only.in", "");
    submit(&[]).fails().says("1 RAN").says("not submitted");
    project.write("fixtures/app/only.out", "1");
    submit(&[]).succeeds();
}

#[test]
fn advises_a_quick_bundle_only_where_that_skips_the_cases() {
    let project = solver("2021", "", "fn main() {}");
    project.write_case("fixtures/app/only", "", "1");
    project
        .xtask(&["bundle", "app"])
        .fails()
        .says("pass --quick");
    let ran = quick(&project, &["--unchecked"]).fails();
    ran.says("the cases have to pass").never_says("--quick");
}

#[test]
fn a_thread_local_is_shaken_as_well_beside_the_judges_crates() {
    let case = Case::new(
        r#"
=== app: kit
proconio = "=0.5.0"
--- src/main.rs
fn main() {
    thread_local!(static SIZE: usize = std::convert::identity(std::env::args().len()));
    proconio::input!(_count: usize);
    kit::Row(SIZE.with(|size| *size));
}
=== kit
--- src/lib.rs
pub struct Row(pub usize);
impl Default for Row { fn default() -> Self { panic!("unreached") } }"#,
    );
    let bundle = case.bundle(&["--judge", "atcoder"]).succeeds().stdout;
    assert!(!bundle.contains("unreached"), "{bundle}");
}
