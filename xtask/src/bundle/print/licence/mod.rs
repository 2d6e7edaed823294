//! What a package's licence asks a copy of its code to carry.

mod expression;
mod files;

pub use files::claims;

use crate::bundle::record::Unit;
use expression::Licence;
use files::LegalFile;

const MIT: &str = include_str!("mit.txt");

#[derive(Default)]
pub struct Terms {
    /// The licences that the bundle follows, such as `MIT AND Unicode-3.0`.
    pub name: String,
    /// Whether one of them wants it said that the code was altered.
    pub marks_changes: bool,
    /// The copyright lines of its licence files.
    pub claims: Vec<String>,
    /// One paragraph a line and without copyright lines, so that equal licences compare equal.
    pub texts: Vec<String>,
}

impl Terms {
    /// `solver` tells which repository is the user's own.
    pub fn of(unit: &Unit, solver: &Unit) -> Self {
        let manifest = &unit.manifest;
        let mut files = files::find(manifest, !unit.is_published());
        let mut licences = expression::choose(&manifest.license);
        if licences.is_empty() {
            // Only the files can tell, and the user needs no leave to copy their own work.
            let is_users = |file: &LegalFile| file.covers(&solver.manifest.folder);
            files.retain(|file| !manifest.license_file.is_empty() || !is_users(file));
            let known = files.iter().filter_map(LegalFile::licence);
            licences.extend(known.min_by_key(Licence::demand));
        }

        let mut terms = Self {
            name: Vec::from_iter(licences.iter().map(|it| it.name.as_str())).join(" AND "),
            marks_changes: licences.iter().any(Licence::marks_changes),
            ..Self::default()
        };
        if licences.is_empty() {
            terms.texts.extend(files.iter().map(LegalFile::body));
        }
        for licence in licences.iter().filter(|licence| !licence.is_waiver()) {
            terms.texts.push(text(licence, &files));
            let notices = files.iter().filter(|file| file.is_notice());
            let notices = notices.filter(|_| licence.family() == "APACHE");
            terms.texts.extend(notices.map(LegalFile::body));
        }
        if !terms.texts.is_empty() {
            terms
                .claims
                .extend(files.iter().flat_map(|it| claims(&it.text)));
        }
        terms.texts.retain(|text| !text.is_empty());
        terms
    }
}

fn text(licence: &Licence, files: &[LegalFile]) -> String {
    if licence.name == "MIT" {
        return files::paragraphs(MIT);
    }
    let best = files
        .iter()
        .filter_map(|it| Some((it.likeness(licence)?, it)));
    match best.max_by_key(|&(likeness, _)| likeness) {
        Some((_, file)) => file.body(),
        None => licence.address(),
    }
}
