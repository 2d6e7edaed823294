//! Finds a package's licence files, and reads licences and copyright lines out of them.

use super::expression::Licence;
use crate::bundle::record::Manifest;
use std::fs;
use std::path::{Path, PathBuf};

/// Words that only one licence has. A file's name says less: `LICENSE-BOOST` holds `BSL-1.0`.
const MARKS: &[(&str, &str)] = &[
    ("Apache-2.0", "TERMS AND CONDITIONS FOR USE, REPRODUCTION"),
    ("BSL-1.0", "Boost Software License"),
    ("MIT", "included in all copies or substantial portions"),
    ("BSD-3-Clause", "to endorse or promote products"),
    (
        "BSD-2-Clause",
        "Redistribution and use in source and binary",
    ),
    ("Zlib", "Altered source versions must be plainly marked"),
    ("CC0-1.0", "CC0 1.0 Universal"),
    ("Unlicense", "free and unencumbered software"),
    ("MIT-0", "MIT No Attribution"),
];

pub struct LegalFile {
    path: PathBuf,
    /// In capitals, without its extension.
    name: String,
    pub text: String,
}

/// The legal files in the package's folder. If it has none and `is_in_repository`, the nearest above.
pub fn find(manifest: &Manifest, is_in_repository: bool) -> Vec<LegalFile> {
    let folders: Vec<_> = manifest.folder.ancestors().collect();
    let repository = folders.iter().position(|it| it.join(".git").exists());
    let workspace = || {
        folders
            .iter()
            .rposition(|it| it.join("Cargo.toml").exists())
    };
    let root = repository.or_else(workspace).filter(|_| is_in_repository);
    let mut found = folders[..=root.unwrap_or(0)].iter().map(|it| in_folder(it));
    let mut paths = found.find(|paths| !paths.is_empty()).unwrap_or_default();
    if !manifest.license_file.is_empty() {
        paths.retain(|path| name(path).starts_with("NOTICE"));
        paths.push(manifest.folder.join(&manifest.license_file));
    }
    paths.sort();
    let files = paths.into_iter().filter_map(|path| {
        Some(LegalFile {
            name: name(&path),
            text: String::from_utf8_lossy(&fs::read(&path).ok()?).into_owned(),
            path,
        })
    });
    files.collect()
}

fn in_folder(folder: &Path) -> Vec<PathBuf> {
    let entries = |folder: &Path| {
        let entries = fs::read_dir(folder).into_iter().flatten().flatten();
        entries.map(|entry| entry.path())
    };
    let is_legal = |path: &PathBuf| {
        let name = name(path);
        let mut words = name.split(['-', '_', '.']);
        let known = [
            "COPYING",
            "COPYRIGHT",
            "LICENCE",
            "LICENSE",
            "NOTICE",
            "UNLICENSE",
        ];
        words.any(|word| known.contains(&word)) && !name.ends_with(".RS")
    };
    let paths = entries(folder).filter(is_legal);
    let paths = paths.chain(entries(&folder.join("LICENSES")));
    paths.filter(|path| path.is_file()).collect()
}

fn name(path: &Path) -> String {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let name = name.to_uppercase();
    let stem = name.trim_end_matches(".TXT").trim_end_matches(".MD");
    stem.to_owned()
}

impl LegalFile {
    pub fn is_notice(&self) -> bool {
        self.name.starts_with("NOTICE")
    }

    /// Whether `folder` is within the one that holds this file.
    pub fn covers(&self, folder: &Path) -> bool {
        self.path
            .parent()
            .is_some_and(|own| folder.starts_with(own))
    }

    /// The well-known licence that it holds.
    pub fn licence(&self) -> Option<Licence> {
        let text = Vec::from_iter(self.text.split_whitespace()).join(" ");
        let (name, _) = MARKS.iter().find(|(_, mark)| text.contains(mark))?;
        Some(Licence::named(name))
    }

    /// How sure it is that this is the text of `licence`: by its words, by its name, or for want of
    /// another.
    pub fn likeness(&self, licence: &Licence) -> Option<u8> {
        let family = licence.family();
        match self.licence() {
            Some(held) => (held.family() == family).then_some(2),
            None if self.name.contains(&family) => Some(1),
            None if MARKS.iter().any(|&(name, _)| name == licence.name) => None,
            None => matches!(&*self.name, "COPYING" | "LICENCE" | "LICENSE").then_some(0),
        }
    }

    /// The terms, without the advice on applying them that ends the longer licences.
    pub fn body(&self) -> String {
        let terms = self.text.split_once("END OF TERMS AND CONDITIONS");
        let is_apache = self.licence().is_some_and(|it| it.family() == "APACHE");
        // An exception to the licence comes after that advice.
        let terms = terms.filter(|(_, rest)| is_apache && !rest.contains("Exception"));
        paragraphs(terms.map_or(&self.text, |(terms, _)| terms))
    }
}

/// The copyright lines of a licence or a source file.
pub fn claims(text: &str) -> impl Iterator<Item = String> {
    text.lines().filter_map(claim).map(str::to_owned)
}

/// A holder's claim, as opposed to a licence's talk of one or its blank form.
fn claim(line: &str) -> Option<&str> {
    const PROSE: [&str; 7] = [
        "and ",
        "holder",
        "law",
        "licen",
        "notice",
        "owner",
        "statement",
    ];
    let line = line.trim_matches([' ', '\t', '/', '!', '*', '#']);
    let is_dated = |rest: &&str| rest.starts_with(|first: char| first.is_ascii_digit());
    let rest = match line.split_once(' ')? {
        ("Copyright" | "COPYRIGHT" | "Copyright:" | "SPDX-FileCopyrightText:" | "©", rest) => rest,
        ("Copyright(c)" | "Copyright(C)", rest) => rest,
        ("(c)" | "(C)" | "copyright", rest) => Some(rest).filter(is_dated)?,
        _ => return None,
    };
    let rest = rest.to_lowercase();
    let is_prose = PROSE.iter().any(|word| rest.starts_with(word));
    // The GNU licences are themselves under copyright.
    let is_form = ["yyyy", "<year>", "free software foundation"].map(|it| rest.contains(it));
    (!is_prose && !is_form.contains(&true) && rest.contains(char::is_alphanumeric)).then_some(line)
}

pub fn paragraphs(text: &str) -> String {
    let lines = text.lines().filter(|line| claim(line).is_none());
    let lines: Vec<_> = lines.map(str::trim).collect();
    let paragraphs = lines.split(|line| line.is_empty());
    let paragraphs = paragraphs.filter(|lines| !lines.is_empty());
    paragraphs.map(|lines| lines.join(" ") + "\n").collect()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("// Copyright 2019 The kit authors", true)]
    #[case("/* Copyright (c) The kit authors */", true)]
    #[case(" * (C) 2001 The kit authors", true)]
    #[case("//! SPDX-FileCopyrightText: The kit authors", true)]
    #[case("   Copyright [yyyy] [name of copyright owner]", false)]
    #[case("// COPYRIGHT OWNER OR CONTRIBUTORS BE LIABLE", false)]
    #[case("(c) You must retain, in the Source form", false)]
    #[case("copyright assignment is required", false)]
    #[case("    Copyright {", false)]
    fn tells_a_claim(#[case] line: &str, #[case] expected: bool) {
        assert_eq!(super::claim(line).is_some(), expected);
    }
}
