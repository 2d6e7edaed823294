//! Credits for the crates in the file.

use super::licence::{self, Terms};
use crate::bundle::ids::{CrateId, Id, SOLVER};
use crate::bundle::link::LinkedCrate;
use crate::bundle::load::Role;
use crate::bundle::record::{Provenance, Unit};
use std::collections::{BTreeMap, BTreeSet};
use std::fs;

pub struct Notices<'a> {
    credits: BTreeMap<CrateId, Credit<'a>>,
    /// The library of the solver's package, which needs only its address.
    own_library: Option<&'a Unit>,
}

/// A library whose code is in the file, or a procedural macro whose output is.
struct Credit<'a> {
    unit: &'a Unit,
    has_module: bool,
    terms: Terms,
    /// The copyright lines of its licence files, and of each source file that contributes code.
    claims: Vec<String>,
}

impl<'a> Notices<'a> {
    pub fn new(crates: &'a [LinkedCrate]) -> Self {
        let credits = contributions(crates)
            .into_iter()
            .filter_map(|(id, mut claims)| {
                let unit = crates[id].unit;
                (unit.provenance != Provenance::Package).then_some(())?;
                let terms = Terms::of(unit, crates[SOLVER].unit);
                claims.extend(terms.claims.iter().cloned());
                let authors = &unit.manifest.authors;
                if claims.is_empty() && !terms.texts.is_empty() && !authors.is_empty() {
                    claims.push(format!("By {}", authors.replace(':', ", ")));
                }
                claims.sort();
                claims.dedup_by(|a, b| a.trim_end_matches('.') == b.trim_end_matches('.'));
                let has_module = crates[id].is_reached;
                Some((
                    id,
                    Credit {
                        unit,
                        has_module,
                        terms,
                        claims,
                    },
                ))
            });
        let own = crates
            .iter()
            .find(|it| it.role == Role::OwnLibrary && it.is_reached);
        Self {
            credits: credits.collect(),
            own_library: own.map(|krate| krate.unit),
        }
    }

    /// Where the libraries are published, which AtCoder's rules ask a submission to say.
    pub fn repositories(&self) -> String {
        let credited = self.credits.values().map(|credit| credit.unit);
        let manifests = self
            .own_library
            .into_iter()
            .chain(credited)
            .map(|it| &it.manifest);
        let mut seen = BTreeSet::from([""]);
        let published = manifests.filter(|manifest| seen.insert(&manifest.repository));
        let lines = published.map(|it| comment(&format!("{}: {}", it.name, it.repository)));
        lines.collect()
    }

    /// The lines above a library's module.
    pub fn above(&self, id: CrateId) -> String {
        self.credits
            .get(&id)
            .map(Credit::notice)
            .unwrap_or_default()
    }

    /// The notices that have no module to stand on, then each licence text once.
    pub fn closing(&self) -> String {
        let mut output = String::new();
        let mut texts: Vec<(&String, Vec<&str>)> = Vec::new();
        for credit in self.credits.values() {
            if !credit.has_module {
                output += &format!("\n{}", credit.notice());
            }
            for text in &credit.terms.texts {
                let name = &credit.unit.manifest.name;
                match texts.iter_mut().find(|(known, _)| *known == text) {
                    Some((_, names)) => names.push(name),
                    None => texts.push((text, vec![name])),
                }
            }
        }
        for (text, names) in texts {
            output += "\n";
            output += &comment(&format!("Licence of {}:", names.join(", ")));
            output.extend(text.lines().map(comment));
        }
        output
    }
}

impl Credit<'_> {
    fn notice(&self) -> String {
        let (manifest, terms) = (&self.unit.manifest, &self.terms);
        let mut title = format!("{} {}", manifest.name, manifest.version);
        title.extend((!terms.name.is_empty()).then(|| format!(", {}", terms.name)));
        title.extend(terms.marks_changes.then_some(", altered by bundling"));
        let lines = [&title].into_iter().chain(&self.claims);
        lines.map(|line| comment(line)).collect()
    }
}

/// Each crate that has a part in the file, with the copyright lines of the sources of that part.
fn contributions(crates: &[LinkedCrate]) -> BTreeMap<CrateId, Vec<String>> {
    let folders = crates
        .iter()
        .map(|it| it.unit.manifest.folder.canonicalize().ok());
    let folders: Vec<_> = folders.collect();
    let mut found = BTreeMap::<_, Vec<_>>::new();
    let reached = || CrateId::enumerate(crates).filter(|(_, krate)| krate.is_reached);
    let mut seen = BTreeSet::new();
    for (id, krate) in reached() {
        found.entry(id).or_default();
        let sources = krate.tokens.iter().filter_map(|it| Some(it.origin?.source));
        for source in sources.filter(|&source| seen.insert((id, std::ptr::from_ref(source)))) {
            // An expanded macro brings the code of one crate into another.
            let holds = |&other: &CrateId| {
                let folder = folders[other].as_ref();
                folder.is_some_and(|folder| source.path.starts_with(folder))
            };
            let owners = CrateId::up_to(crates.len()).filter(holds);
            let owner = owners.max_by_key(|&other| (&folders[other], other == id));
            let claims = licence::claims(&source.text);
            found.entry(owner.unwrap_or(id)).or_default().extend(claims);
        }
    }
    let runs = reached().flat_map(|(_, krate)| &krate.unit.expansions);
    let runs: BTreeSet<_> = runs.map(|run| &run.name).collect();
    for (id, krate) in CrateId::enumerate(crates) {
        let record = &krate.unit.record;
        let mut macros = record.procedural.iter().flatten();
        if krate.role == Role::Procedural && macros.any(|name| runs.contains(name)) {
            let root = fs::read_to_string(&record.root).unwrap_or_default();
            found.entry(id).or_default().extend(licence::claims(&root));
        }
    }
    found
}

/// One line of text that cannot end the comment, or be reordered by an editor.
fn comment(line: &str) -> String {
    let is_steering = |letter: char| {
        letter.is_control() || matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    format!("// {}\n", line.replace(is_steering, " ").trim())
}
