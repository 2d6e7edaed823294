//! What the command does around the bundle: its output, fixtures, judges and the clipboard.

use crate::case::{Case, compile_and_run};
use crate::common::{Project, Ran};
use rstest::rstest;
use std::env::{join_paths, split_paths};

const DOUBLE: &str = r#"Doubles a number.
=== app: kit
--- src/main.rs
fn main() {
    let line = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", kit::double(line.trim().parse().unwrap_or(4)));
}
=== kit
--- src/lib.rs
// A comment.
pub fn double(number: u32) -> u32 {
    number * 2 + "a
b".len() as u32 - 3
}
"#;

pub fn double() -> Project {
    Case::new(DOUBLE).project
}

/// Runs a quick bundle, with the scripts that the project has in place of real programs.
pub fn quick(project: &Project, more: &[&str]) -> Ran {
    let mut xtask = project.xtask_command(&[&["bundle", "app", "--quick"], more].concat());
    let path = std::env::var_os("PATH").unwrap();
    let folders = [project.path("bin/path")]
        .into_iter()
        .chain(split_paths(&path));
    xtask.env("PATH", join_paths(folders).unwrap());
    if project.path("bin/rustc").exists() {
        xtask.env("RUSTC", project.path("bin/rustc"));
    }
    project.ran(xtask.output().unwrap())
}

/// Writes a shell script, in which `$here` is its folder.
#[cfg(unix)]
pub fn script(project: &Project, path: &str, body: &str) {
    use std::os::unix::fs::PermissionsExt;
    project.write(path, format!("#!/bin/sh\nhere=${{0%/*}}\n{body}\n"));
    std::fs::set_permissions(project.path(path), PermissionsExt::from_mode(0o755)).unwrap();
}

/// Has [`quick`] run `prelude` before each call of the compiler.
#[cfg(unix)]
pub fn wrap_rustc(project: &Project, prelude: &str) {
    script(
        project,
        "bin/rustc",
        &format!("{prelude}\nexec rustc \"$@\""),
    );
}

pub fn output_of(project: &Project) -> String {
    let text = quick(project, &["--output", "-"]).succeeds().stdout;
    compile_and_run(project, &text, "-O").stdout
}

#[test]
fn runs_the_fixtures_and_writes_to_the_target_folder_from_any_folder() {
    let project = double();
    project.write("fixtures/app/small.in", "21\n");
    project.write("fixtures/app/small.out", "42\n");
    let mut command = project.xtask_command(&["bundle", "../../app/src"]);
    let ran = project.ran(
        command
            .current_dir(project.path("kit/src"))
            .output()
            .unwrap(),
    );
    let size = project.read("target/bundle/app.rs").len();
    ran.succeeds()
        .says("1 AC")
        .says(&format!("app.rs: {size} bytes"));
}

#[test]
fn other_targets_have_files_of_their_own() {
    let project = double();
    project.write("app/src/bin/second.rs", "fn main() { /* second */ }");
    project.write("app/examples/second.rs", "fn main() { /* example */ }");
    quick(&project, &["--bin", "second"]).succeeds();
    quick(&project, &["--example", "second"]).succeeds();
    assert!(
        project
            .read("target/bundle/app/second.rs")
            .contains("/* second */")
    );
    assert!(
        project
            .read("target/bundle/app/examples/second.rs")
            .contains("/* example */")
    );
}

#[rstest]
#[case::wrong_answer("fixtures/app/small.out", "43", "WA")]
#[case::broken_source("kit/src/lib.rs", "pub fn double(", "kit/src/lib.rs:1")]
#[case::missing_module("kit/src/lib.rs", "mod vanished;", "vanished")]
fn a_failure_takes_the_old_bundle_away(
    #[case] file: &str,
    #[case] contents: &str,
    #[case] cause: &str,
) {
    let project = double();
    project.write("fixtures/app/small.in", "21\n");
    quick(&project, &[]).succeeds();
    project.write(file, contents);
    project.xtask(&["bundle", "app"]).fails().says(cause);
    assert_eq!(project.list("target/bundle"), [""; 0]);
}

#[rstest]
#[case::solver("app/src/main.rs", "one of the workspace's sources")]
#[case::module("app/src/part.rs", "it is not a bundle")]
#[case::fixture("fixtures/app/small.in", "it is not a bundle")]
fn never_overwrites_the_users_files(#[case] path: &str, #[case] cause: &str) {
    let project = double();
    project.write("app/src/part.rs", "// mine");
    project.write("fixtures/app/small.in", "21\n");
    let before = project.read(path);
    quick(&project, &["--output", path]).fails().says(cause);
    assert_eq!(project.read(path), before);
}

#[rstest]
#[case::folder("app", "it is a folder")]
#[case::below_a_file("Cargo.toml/out.rs", "cannot write the bundle to Cargo.toml/out.rs")]
fn says_when_it_cannot_write(#[case] path: &str, #[case] cause: &str) {
    quick(&double(), &["--output", path]).fails().says(cause);
}

#[test]
fn gives_the_same_bytes_however_and_wherever_the_sources_are_saved() {
    let (clean, windows) = (double(), double());
    for file in ["app/src/main.rs", "kit/src/lib.rs"] {
        windows.write(
            file,
            format!(
                "\u{feff}{}",
                clean.read(file).trim_end().replace('\n', "\r\n")
            ),
        );
    }
    let [clean, windows] =
        [clean, windows].map(|project| quick(&project, &["--output", "-"]).succeeds().stdout);
    assert_eq!(clean, windows);
}

#[test]
fn two_runs_at_once_both_succeed() {
    let project = double();
    std::thread::scope(|scope| {
        for _ in 0..2 {
            scope.spawn(|| quick(&project, &[]).succeeds());
        }
    });
    assert_eq!(project.list("target/bundle"), ["app.rs"]);
}

#[test]
fn follows_a_change_of_features_between_runs() {
    let project = double();
    project.write(
        "kit/src/lib.rs",
        "pub fn double(_: u32) -> bool { cfg!(feature = \"on\") }",
    );
    let manifest = project.read("kit/Cargo.toml") + "[features]\non = []\n";
    project.write("kit/Cargo.toml", &manifest);
    assert_eq!(output_of(&project), "false\n");
    project.write("kit/Cargo.toml", manifest + "default = [\"on\"]\n");
    assert_eq!(output_of(&project), "true\n");
}

#[test]
fn keeps_two_versions_of_a_git_dependency_apart() {
    let project = double();
    let library = Project::empty();
    let git = |arguments: &str| {
        let arguments = format!("-c user.name=test -c user.email=test@example.com {arguments}");
        let mut command = library.command("git", &arguments.split(' ').collect::<Vec<_>>());
        library.ran(command.output().unwrap()).succeeds();
    };
    git("init");
    let mut manifest = project.read("app/Cargo.toml");
    for version in [1, 2] {
        library.write(
            "Cargo.toml",
            format!("[package]\nname = \"codec\"\nversion = \"{version}.0.0\"\n"),
        );
        library.write("src/lib.rs", format!("#[macro_export] macro_rules! get {{ () => {{ $crate::N }} }} pub const N: u8 = {version};"));
        git("add .");
        git("commit -m next");
        git(&format!("tag v{version}"));
        let url = format!("file://{}", library.root().display()).replace('\\', "/");
        manifest += &format!(
            "v{version} = {{ package = \"codec\", git = \"{url}\", tag = \"v{version}\" }}\n"
        );
    }
    project.write("app/Cargo.toml", manifest);
    project.write(
        "app/src/main.rs",
        "fn main() { println!(\"{} {}\", v1::get!(), v2::get!()); }",
    );
    assert_eq!(output_of(&project), "1 2\n");
}

#[test]
fn takes_deeply_nested_source_up_to_a_limit() {
    let project = double();
    let nested = |depth: usize| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
    project.write(
        "kit/src/lib.rs",
        format!("pub fn double(_: u32) -> u32 {{ {} }}", nested(300)),
    );
    assert_eq!(output_of(&project), "1\n");
    let ignored = format!(
        "macro_rules! ignore {{ ($any:tt) => {{}} }}\nignore!({});",
        nested(2_100)
    );
    project.write("kit/src/lib.rs", project.read("kit/src/lib.rs") + &ignored);
    quick(&project, &[])
        .fails()
        .says("kit/src/lib.rs:2: brackets nest more than 2000 deep");
}

#[cfg(unix)]
#[test]
fn copies_through_the_desktops_program() {
    use std::os::unix::fs::PermissionsExt;
    let project = double();
    project.write("bin/pbcopy", "#!/bin/sh\ncat > clipboard\n");
    std::fs::set_permissions(project.path("bin/pbcopy"), PermissionsExt::from_mode(0o755)).unwrap();
    let mut command = project.xtask_command(&["bundle", "app", "--quick", "--copy"]);
    command.env(
        "PATH",
        format!(
            "{}:{}",
            project.path("bin").display(),
            std::env::var("PATH").unwrap()
        ),
    );
    command.env_remove("SSH_CONNECTION").env_remove("SSH_TTY");
    project
        .ran(command.output().unwrap())
        .succeeds()
        .says("copied with pbcopy");
    assert_eq!(
        project.read("clipboard"),
        project.read("target/bundle/app.rs")
    );
}

#[test]
fn a_source_in_another_encoding_is_the_users_fault() {
    let project = double();
    project.write("app/src/main.rs", b"fn main() {} // \xb9\xcc");
    let refusal = quick(&project, &[]).fails();
    refusal
        .says("even without bundling")
        .never_says("--unchecked");
}

#[test]
fn an_overflow_that_cargo_build_rejects_is_the_users() {
    let project = double();
    project.write(
        "app/src/main.rs",
        "fn main() { println!(\"{}\", 1_i32 << 40); }",
    );
    project
        .xtask(&["bundle", "app"])
        .fails()
        .says("even without bundling:\nerror: this arithmetic");
}

#[test]
fn follows_a_change_of_a_procedural_macro_and_shows_its_errors() {
    let project = double();
    project.write(
        "kit/Cargo.toml",
        project.read("kit/Cargo.toml") + "[lib]\nproc-macro = true",
    );
    project.write(
        "app/src/main.rs",
        r#"fn main() { print!("{}", kit::value!()); }"#,
    );
    let library = "use proc_macro::TokenStream; mod value;
        #[proc_macro] pub fn value(_: TokenStream) -> TokenStream { value::TEXT.parse().unwrap() }";
    project.write("kit/src/lib.rs", library);
    for value in ["1", "2"] {
        project.write(
            "kit/src/value.rs",
            format!("pub const TEXT: &str = {value:?};"),
        );
        assert_eq!(output_of(&project), value);
    }
    project.write("kit/src/value.rs", "pub const TEXT: &str = 3;");
    quick(&project, &[])
        .fails()
        .says("value.rs:1")
        .never_says("probe");
}

#[test]
fn follows_a_change_of_a_build_scripts_output() {
    let project = double();
    project.write(
        "kit/src/lib.rs",
        r#"pub fn double(_: u32) -> u32 { include!(concat!(env!("OUT_DIR"), "/value")) }"#,
    );
    for value in ["1\n", "2\n"] {
        let write =
            format!(r#"std::fs::write(std::env::var("OUT_DIR").unwrap() + "/value", {value:?})"#);
        project.write("kit/build.rs", format!("fn main() {{ {write}.unwrap() }}"));
        assert_eq!(output_of(&project), value);
    }
}

#[test]
fn a_build_script_may_ask_rustc_through_the_wrapper() {
    let case = Case::new(
        "\n=== app: kit\n--- src/main.rs\nfn main() { println!(\"{}\", kit::ASKED); }\
         \n=== kit\n--- src/lib.rs\npub const ASKED: bool = cfg!(asked);\
         \n--- build.rs\nfn main() {
             let [wrapper, rustc] = [\"RUSTC_WRAPPER\", \"RUSTC\"].map(|name| std::env::var(name).unwrap());
             let mut command = std::process::Command::new(wrapper);
             command.args([&rustc, \"--version\"]).env_remove(\"RUSTC_WORKSPACE_WRAPPER\");
             assert!(command.output().unwrap().stdout.starts_with(b\"rustc \"));
             println!(\"cargo::rustc-cfg=asked\");
         }",
    );
    let bundle = case.bundle(&[]).succeeds().stdout;
    assert_eq!(
        compile_and_run(&case.project, &bundle, "-O").stdout,
        "true\n"
    );
}

#[cfg(target_os = "linux")]
#[test]
fn takes_a_command_line_that_is_too_long_for_the_system() {
    let project = double();
    let features = (0..140).map(|number| format!("f{number:01000} = []\n"));
    let manifest = project.read("app/Cargo.toml") + "[features]\n" + &String::from_iter(features);
    project.write("app/Cargo.toml", manifest);
    let all = Vec::from_iter((0..30).map(|number| format!("f{number:01000}")));
    quick(&project, &["--features", &all.join(",")]).succeeds();
}

#[test]
fn says_why_an_item_is_kept() {
    let project = double();
    quick(&project, &["--why", "double"])
        .succeeds()
        .says("main")
        .says("kit::double");
    quick(&project, &["--why", "triple"])
        .fails()
        .says("`triple`");
}

#[test]
fn the_users_libraries_keep_their_comments_on_request() {
    let project = double();
    quick(&project, &["--output", "-"])
        .succeeds()
        .never_says("// A comment.");
    quick(&project, &["--output", "-", "--keep-comments"]).says("// A comment.");
}

#[rstest]
#[case::wrapper("[build]\nrustc-workspace-wrapper = \"no-such-wrapper\"")]
#[case::remapped_paths("[build]\nrustflags = [\"--remap-path-prefix=kit=/elsewhere\"]")]
#[case::own_cfg("[build]\nrustflags = [\"--cfg\", \"local\"]")]
#[case::own_profile("[profile.release]\ndebug-assertions = true\npanic = \"abort\"\nlto = true")]
fn cargo_settings_do_not_change_the_file(#[case] settings: &str) {
    let case = Case::new(
        "\n=== app: kit\n--- src/main.rs\nfn main() { println!(\"{} {}\", kit::width(), cfg!(local)); }\
         \n=== kit 2018\n--- src/lib.rs\n\
         pub fn width() -> usize { std::mem::size_of_val(&[1u8].into_iter().next()) }",
    );
    let plain = case.bundle(&["--edition", "2021"]).succeeds();
    case.project.write(".cargo/config.toml", settings);
    let set = case.bundle(&["--edition", "2021"]).succeeds();
    assert_eq!(set.stdout, plain.stdout);
    assert_eq!(
        set.stderr.contains("`--cfg local`"),
        settings.contains("local")
    );
}

#[test]
fn a_package_may_have_any_name() {
    let case =
        Case::new("\n=== app\n--- src/main.rs\nfn main() { println!(\"{}\", module_path!()); }");
    let manifest = "[package]\nname = \"미로\"\nedition = \"2021\"\n";
    case.project.write("app/Cargo.toml", manifest);
    let arguments = ["bundle", "미로", "--quick", "--output", "-"];
    let bundle = case.project.xtask(&arguments).succeeds().stdout;
    assert_eq!(
        compile_and_run(&case.project, &bundle, "-O").stdout,
        "미로\n"
    );
}

#[test]
fn code_for_a_judge_with_debug_assertions_is_kept() {
    let case = Case::new(
        "\n=== app: kit\n--- src/main.rs\nfn main() { if cfg!(ONLINE_JUDGE) { println!(\"{}\", kit::half(8)); } }\
         \n=== kit\n--- src/lib.rs\nfn is_even(n: u8) -> bool { n & 1 == 0 }\n\
         pub fn half<T: Into<u8>>(n: T) -> u8 { let n = n.into(); debug_assert!(Even(n).holds()); n / 2 }\n\
         struct Even<T>(T);\nimpl<T: Into<u8>> Even<T> { fn holds(self) -> bool { is_even(self.0.into()) } }",
    );
    let bundle = case.bundle(&[]).succeeds().stdout;
    assert_eq!(
        compile_and_run(&case.project, &bundle, "--cfg=ONLINE_JUDGE").stdout,
        "4\n"
    );
}
