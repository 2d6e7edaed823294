//! The notices that a bundle carries for other people's code.

use crate::case::Case;
use crate::command::{double, quick};
use rstest::rstest;

#[test]
fn credits_a_library_and_keeps_its_words_in_comments() {
    let project = double();
    let facts = "license = \"Apache-2.0 OR MIT\"\nrepository = \"https://example.com/kit\\nfn main() {}\"\n[dependencies]";
    project.write(
        "kit/Cargo.toml",
        project
            .read("kit/Cargo.toml")
            .replace("[dependencies]", facts),
    );
    project.write(
        "kit/LICENSE-MIT",
        "Copyright (c) 2020 The kit authors\n\nPermission is hereby granted",
    );
    insta::assert_snapshot!(
        quick(&project, &["--output", "-", "--minify"])
            .succeeds()
            .stdout
    );
}

/// The bundle of a program whose library is in a repository of its own, `theirs`, with `files`.
fn bundle(keys: &str, files: &[(&str, &str)]) -> String {
    let project = Case::new(
        "\n=== app\nkit = { path = \"../theirs/kit\" }\n--- src/main.rs\nfn main() { kit::used::run() }",
    )
    .project;
    project.write(
        "Cargo.toml",
        project.read("Cargo.toml") + "exclude = [\"theirs\"]",
    );
    project.write("LICENSE", "Copyright 2020 The solver's author");
    let manifest = format!("[package]\nname = \"kit\"\nedition = \"2021\"\n{keys}");
    let sources = [
        (".git/HEAD", ""),
        ("kit/Cargo.toml", &manifest),
        ("kit/src/lib.rs", "pub mod used; pub mod idle;"),
        (
            "kit/src/used.rs",
            "/* Copyright 2001 Used */ \npub fn run() {}",
        ),
        ("kit/src/idle.rs", "// Copyright 2002 Idle\npub fn run() {}"),
    ];
    for (path, contents) in sources.iter().chain(files) {
        project.write(&format!("theirs/{path}"), contents);
    }
    quick(&project, &["--output", "-"]).succeeds().stdout
}

const APACHE: &str = "TERMS AND CONDITIONS FOR USE, REPRODUCTION, AND DISTRIBUTION\n\nThe terms.\n\n\
    END OF TERMS AND CONDITIONS\n\nAPPENDIX";

#[rstest]
#[case::every_contributing_file("", &[], &["Copyright 2001 Used"], &["Idle", "solver's author"])]
#[case::repository_root(
    "license = 'MIT'",
    &[("LICENSE.md", "Copyright (c) 2003 Root")],
    &["2003 Root", "Permission is hereby granted"],
    &["altered"],
)]
#[case::no_key(
    "",
    &[("COPYING", "Copyright 2003 Root\n\nDo as you like,\nbut say so.")],
    &["2003 Root", "// Do as you like, but say so."],
    &[],
)]
#[case::name_unlike_the_id(
    "license = 'Apache-2.0 OR BSL-1.0'",
    &[("kit/LICENSE-APACHE", APACHE), ("kit/LICENSE-BOOST", "Boost Software License")],
    &["kit 0.0.0, BSL-1.0\n", "Boost Software License"],
    &["The terms."],
)]
#[case::not_the_copyleft_choice(
    "license = 'GPL-2.0-only OR Apache-2.0'",
    &[("LICENSE", "GNU GENERAL"), ("LICENSES/other.txt", APACHE), ("NOTICE", "Thanks to all.")],
    &["Apache-2.0, altered", "The terms.", "Thanks to all."],
    &["GNU", "GPL", "APPENDIX"],
)]
#[case::no_text("license = 'Zlib'", &[], &["Zlib, altered", "licenses/Zlib.html"], &[])]
#[case::waiver("license = 'MIT OR CC0-1.0'", &[("LICENSE", "CC0 1.0 Universal")], &["CC0-1.0"], &["Licence of"])]
fn carries_what_the_licence_asks_and_no_more(
    #[case] keys: &str,
    #[case] files: &[(&str, &str)],
    #[case] present: &[&str],
    #[case] absent: &[&str],
) {
    let text = bundle(keys, files);
    for words in present {
        assert!(text.contains(words), "no `{words}` in:\n{text}");
    }
    for words in absent {
        assert!(!text.contains(words), "`{words}` in:\n{text}");
    }
}

#[test]
fn keeps_the_comments_at_the_top_of_a_file_whose_first_item_is_cut() {
    let case = Case::new(
        r#"
=== app: kit
--- src/main.rs
fn main() { println!("{}", kit::sums::triangle(kit::small::THREE)); }
=== kit
--- src/lib.rs
// The sums are from Gauss.

/// This is unreached.
pub fn unreached() {}
pub mod small;
pub mod sums;
--- src/small.rs
//! Small numbers.
/* They are from
 * the Peano axioms. */

pub const UNREACHED: u32 = 2;
pub const THREE: u32 = 3;
--- src/sums.rs
// The proof pairs the ends.
use std::collections::HashMap as Unreached;

/// The sum of the numbers up to `n`.
pub fn triangle(n: u32) -> u32 {
    // One of the two factors is even.
    n * (n + 1) / 2
}
"#,
    );
    let bundle = case.bundle(&["--keep-comments"]).succeeds().stdout;
    insta::assert_snapshot!(bundle);
}
