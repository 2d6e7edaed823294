//! Credits for the crates in the file.

use super::licence;
use crate::bundle::load::{Crate, Role};
use crate::bundle::record::Provenance;
use std::collections::BTreeSet;

/// The libraries whose code is in the file, and the procedural macros whose output is.
fn credited<'a>(crates: &'a [Crate]) -> impl Iterator<Item = &'a Crate<'a>> {
    let runs = || {
        crates
            .iter()
            .filter(|krate| krate.is_reached)
            .flat_map(|krate| &krate.unit.expansions)
    };
    let has_run = move |name: &String| runs().any(|run| run.name == *name);
    crates.iter().filter(move |krate| {
        let has_output = krate.role == Role::Procedural
            && krate.unit.record.procedural.iter().flatten().any(has_run);
        krate.unit.provenance != Provenance::Package && (krate.is_reached || has_output)
    })
}

/// Where the libraries are published, which AtCoder's rules ask a submission to say.
pub fn repositories(crates: &[Crate]) -> String {
    let own = crates
        .iter()
        .filter(|krate| krate.role == Role::OwnLibrary && krate.is_reached);
    let mut seen = BTreeSet::from([""]);
    let units = own.chain(credited(crates)).map(|krate| krate.unit);
    let published = units.filter(|unit| seen.insert(unit.manifest.repository.as_str()));
    published
        .map(|unit| {
            comment(&format!(
                "{}: {}",
                unit.manifest.name.as_str(),
                unit.manifest.repository.as_str()
            ))
        })
        .collect()
}

/// The lines above a library's module.
pub fn notice(krate: &Crate) -> String {
    let unit = krate.unit;
    if unit.provenance == Provenance::Package {
        return String::new();
    }
    let name = format!(
        "{} {}",
        unit.manifest.name.as_str(),
        unit.manifest.version.as_str()
    );
    let facts = [
        &name,
        unit.manifest.license.as_str(),
        unit.manifest.repository.as_str(),
    ];
    let facts: Vec<_> = facts.into_iter().filter(|fact| !fact.is_empty()).collect();
    [facts.join(", ")]
        .into_iter()
        .chain(licence::copyright_lines(unit))
        .map(|line| comment(&line))
        .collect()
}

/// The notices that have no module to stand on, then each licence text once.
pub fn closing(crates: &[Crate]) -> String {
    let mut output = String::new();
    let mut texts: Vec<(String, Vec<&str>)> = Vec::new();
    for krate in credited(crates) {
        if !krate.is_reached {
            output += &format!("\n{}", notice(krate));
        }
        for text in licence::required_texts(krate.unit) {
            let name = krate.unit.manifest.name.as_str();
            match texts.iter_mut().find(|(known, _)| *known == text) {
                Some((_, names)) => names.push(name),
                None => texts.push((text, vec![name])),
            }
        }
    }
    for (text, names) in texts {
        output += &format!(
            "\n{}",
            comment(&format!("Licence of {}:", names.join(", ")))
        );
        output.extend(text.lines().map(comment));
    }
    output
}

/// One line of text that cannot end the comment, or be reordered by an editor.
fn comment(line: &str) -> String {
    let is_steering = |letter: char| {
        letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    format!("// {}\n", line.replace(is_steering, " ").trim())
}
