//! The release build is the judge's, whatever the workspace says.

use crate::common::Project;

#[test]
fn neither_build_follows_the_release_profile() {
    let solution = "fn main() { print!(\"{}\", kit::next(kit::next(std::hint::black_box(255)))) }";
    let project = Project::with_problem("[dependencies]\nkit.path = '../kit'", solution);
    project.write(
        "crates/kit/Cargo.toml",
        "[package]\nname = 'kit'\nedition = '2021'",
    );
    project.write(
        "crates/kit/src/lib.rs",
        "pub fn next(n: u8) -> u8 { n + 1 }",
    );
    project.write_case("fixtures/sum/1", "", "1");
    let root = project.read("Cargo.toml");
    let set = |checks: bool| {
        let keys = format!("overflow-checks = {checks}\ndebug-assertions = {checks}");
        let profile = format!("[profile.release]\n{keys}\n[profile.release.package.kit]\n{keys}");
        project.write("Cargo.toml", format!("{root}{profile}"));
    };
    set(true);
    project.xtask(&["test", "sum", "--release"]).succeeds();
    set(false);
    project
        .xtask(&["test", "sum"])
        .fails()
        .says("with overflow");
}

#[cfg(target_os = "linux")]
#[test]
fn a_solution_has_the_stack_of_its_judge() {
    let solution = "fn deep(n: u64) -> u64 {
        let frame = [std::mem::MaybeUninit::<u8>::uninit(); 1 << 20];
        std::hint::black_box(&frame);
        if n == 0 { 0 } else { std::hint::black_box(deep(n - 1)) + 1 }
    }
    fn main() { print!(\"{}\", deep(300)) }";
    let project = Project::with_problem("url = 'https://codeforces.com/'", solution);
    project.write_case("fixtures/sum/1", "", "300");
    let test = || project.xtask(&["test", "sum", "--release"]);
    test().fails().says("on Codeforces, the stack has 256 MB");
    project.add_problem("sum", "", solution);
    test().succeeds();
}
