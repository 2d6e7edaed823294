//! What a package's licence asks a copy of its code to carry.

use crate::bundle::record::Unit;
use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

const MIT: &str = include_str!("mit.txt");
const NEED_NO_TEXT: &[&str] = &["0BSD", "CC0-1.0", "MIT-0", "Unlicense", "WTFPL"];

pub fn copyright_lines(unit: &Unit) -> Vec<String> {
    if required_texts(unit).is_empty() && !unit.is_published() {
        return Vec::new();
    }
    let (root, files) = (read(&unit.record.root), legal_files(unit));
    let header = root
        .lines()
        .take_while(|line| line.trim().is_empty() || line.trim_start().starts_with(['/', '*']));
    let lines = files
        .iter()
        .flat_map(|(_, text)| text.lines())
        .chain(header);
    let lines = lines
        .map(|line| line.trim_matches([' ', '\t', '/', '!', '*', '#']))
        .filter(|line| is_copyright(line));
    let lines: BTreeSet<_> = lines.map(str::to_owned).collect();
    match unit.manifest.authors.as_str() {
        authors if lines.is_empty() && !authors.is_empty() => {
            vec![format!("By {}", authors.replace(':', ", "))]
        }
        _ => lines.into_iter().collect(),
    }
}

/// One paragraph a line, without the copyright lines, so that equal licences compare equal.
pub fn required_texts(unit: &Unit) -> Vec<String> {
    let files = legal_files(unit);
    let texts = |is_wanted: &dyn Fn(&str) -> bool| -> Vec<String> {
        files
            .iter()
            .filter(|(name, _)| is_wanted(name))
            .map(|(_, text)| paragraphs(text))
            .collect()
    };
    if unit.manifest.license.is_empty() {
        return texts(&|_| !unit.manifest.license_file.is_empty());
    }
    let mut required = Vec::new();
    for licence in
        chosen(unit.manifest.license.as_str()).filter(|licence| !NEED_NO_TEXT.contains(licence))
    {
        let family = licence.split('-').next().unwrap_or(licence).to_uppercase();
        let candidates = [
            Vec::from_iter((licence == "MIT").then(|| paragraphs(MIT))),
            texts(&|name| name.contains(&family)),
            texts(&|name| {
                name.starts_with(['L', 'C'])
                    && !name.contains(['-', '_'])
                    && !name.starts_with("COPYRIGHT")
            }),
            vec![format!("https://spdx.org/licenses/{licence}.html")],
        ];
        required.extend(
            candidates
                .into_iter()
                .find(|texts| !texts.is_empty())
                .into_iter()
                .flatten(),
        );
        required.extend(texts(&|name| {
            family == "APACHE" && name.starts_with("NOTICE")
        }));
    }
    required
}

/// The licences to obey: from each choice that the SPDX expression offers, the least demanding.
fn chosen(expression: &str) -> impl Iterator<Item = &str> {
    let demand = |licence: &&str| match *licence {
        _ if NEED_NO_TEXT.contains(licence) => 0,
        "MIT" => 1,
        _ if licence.starts_with("Apache") => 3,
        _ => 2,
    };
    let choices = expression
        .split(" AND ")
        .map(|choice| choice.split(" OR ").flat_map(|licence| licence.split('/')));
    choices.filter_map(move |choice| {
        choice
            .map(|licence| licence.trim_matches([' ', '(', ')']))
            .min_by_key(demand)
    })
}

/// Each one's name in capitals, and its text.
fn legal_files(unit: &Unit) -> BTreeSet<(String, String)> {
    let folder = Path::new(
        unit.record
            .variables
            .get("CARGO_MANIFEST_DIR")
            .map_or("", String::as_str),
    );
    let name = |path: &Path| {
        path.file_name()
            .unwrap_or_default()
            .to_string_lossy()
            .to_uppercase()
    };
    let files = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let files = files.filter(|path| {
        ["LICEN", "COPYING", "COPYRIGHT", "NOTICE"]
            .iter()
            .any(|start| name(path).starts_with(start))
    });
    let files = files
        .chain([folder.join(unit.manifest.license_file.as_str())])
        .filter(|path| path.is_file());
    files.map(|path| (name(&path), read(&path))).collect()
}

fn read(path: &Path) -> String {
    String::from_utf8_lossy(&fs::read(path).unwrap_or_default()).into_owned()
}

/// A holder's claim, as opposed to a licence's talk of one or its blank form.
fn is_copyright(line: &str) -> bool {
    line.to_lowercase()
        .strip_prefix("copyright ")
        .is_some_and(|rest| {
            let prose = [
                "and ",
                "holder",
                "law",
                "licen",
                "notice",
                "owner",
                "statement",
            ];
            !prose.iter().any(|word| rest.starts_with(word)) && !rest.contains("yyyy")
        })
}

fn paragraphs(text: &str) -> String {
    let lines: Vec<_> = text
        .lines()
        .map(str::trim)
        .filter(|line| !is_copyright(line))
        .collect();
    let paragraphs = lines
        .split(|line| line.is_empty())
        .filter(|lines| !lines.is_empty());
    paragraphs.map(|lines| lines.join(" ") + "\n").collect()
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    #[rstest]
    #[case("MIT OR Apache-2.0", &["MIT"])]
    #[case("Apache-2.0/MIT", &["MIT"])]
    #[case("Unlicense OR MIT", &["Unlicense"])]
    #[case("Apache-2.0 OR BSD-2-Clause", &["BSD-2-Clause"])]
    #[case("(MIT OR Apache-2.0) AND Unicode-3.0", &["MIT", "Unicode-3.0"])]
    fn chooses_the_least_demanding_licences(#[case] expression: &str, #[case] expected: &[&str]) {
        assert_eq!(super::chosen(expression).collect::<Vec<_>>(), expected);
    }
}
