//! Editions drop some values at different moments, which matters only if a destructor shows.

use crate::bundle::editions::lints::{Change, Finding};
use crate::bundle::link::LinkedCrate;
use crate::bundle::record::Place;
use crate::bundle::syntax::{Edition, Tokens};

/// Standard types whose dropping the program can notice.
const NOTICEABLE: &[&str] = &[
    "BufWriter",
    "ChildStdin",
    "LineWriter",
    "Mutex",
    "RefCell",
    "RwLock",
    "channel",
    "downgrade",
    "strong_count",
    "sync_channel",
    "try_unwrap",
];

/// Where the standard library has those types' destructors.
const NOTICEABLE_FILES: &[&str] = &["/cell.rs", "/io/buffered/", "/src/sync/", "/fd/"];
const GUARD_TYPES: &[&str] = &[
    "MutexGuard",
    "Ref",
    "RefMut",
    "RwLockReadGuard",
    "RwLockWriteGuard",
];

/// Whether the moment that a value is dropped can show in the program's output.
pub struct Destructors<'a> {
    crates: &'a [LinkedCrate<'a>],
    /// The user's own crates implement `Drop`.
    pub are_written: bool,
    /// They use a standard type that locks, flushes or counts.
    are_used: bool,
    /// Their own functions may return a value that has both `Deref` and a destructor.
    pub are_guards: bool,
}

impl<'a> Destructors<'a> {
    pub fn new(crates: &'a [LinkedCrate]) -> Self {
        let own = || crates.iter().filter(|krate| !krate.unit.is_published());
        let implements = |name| own().any(|krate| krate.tokens.has_run(&[name, "for"]));
        let names_guard = own()
            .flat_map(|krate| &krate.tokens)
            .any(|token| GUARD_TYPES.contains(&token.text));
        Self {
            crates,
            are_written: implements("Drop"),
            are_guards: names_guard || implements("Drop") && implements("Deref"),
            are_used: own()
                .flat_map(|krate| &krate.tokens)
                .any(|token| NOTICEABLE.contains(&token.text)),
        }
    }

    pub fn matter_in(&self, krate: &LinkedCrate) -> bool {
        self.are_written || self.are_used && !krate.unit.is_published()
    }

    /// Whether the change that `finding` points at in `krate` can be noticed.
    pub fn can_tell(&self, finding: &Finding, krate: &LinkedCrate) -> bool {
        self.can_tell_with(finding, krate, |note| Some(note.clone()))
    }

    /// `source` leads from the places in the finding's notes to the crates' own files.
    pub fn can_tell_with(
        &self,
        finding: &Finding,
        krate: &LinkedCrate,
        source: impl Fn(&Place) -> Option<Place>,
    ) -> bool {
        let is_library_destructor = |note: Place| {
            let published = self.crates.iter().filter(|other| other.unit.is_published());
            let mut origins = published
                .flat_map(|other| &other.tokens)
                .filter_map(|token| token.origin);
            let at_note = origins
                .find(|origin| origin.offset == note.offset && origin.source.path == note.file);
            at_note.is_some_and(|origin| {
                origin
                    .text_after()
                    .split('{')
                    .next()
                    .is_some_and(|header| header.contains("Drop"))
            })
        };
        let is_standard_destructor = |note: &Place| {
            let file = note.file.to_string_lossy().replace('\\', "/");
            file.contains("/library/") && NOTICEABLE_FILES.iter().any(|name| file.contains(name))
        };
        // The lints of 2024 name each destructor, unless the type is a generic parameter.
        let is_named = || match finding.lint().since {
            Edition::Edition2021 => true,
            _ => finding.notes.iter().any(is_standard_destructor),
        };
        finding.lint().change != Change::DropOrder
            || self.are_written
            || self.matter_in(krate) && is_named()
            || !krate.unit.is_published()
                && finding
                    .notes
                    .iter()
                    .filter_map(source)
                    .any(is_library_destructor)
    }
}
