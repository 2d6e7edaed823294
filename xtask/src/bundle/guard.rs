//! Refuses surviving code that one file cannot carry, or that would behave differently in it.

use super::load::{Crate, Hazard, Role};
use super::resolve::Place;
use super::resolve::migration::{Change, Finding};
use super::syntax::{Edition, Origin, T, Token, Tokens};
use anyhow::{Error, Result, anyhow, bail};
use rustc_hash::FxHashMap;

/// The standard library links these on the platforms that have them.
const SYSTEM_LIBRARIES: &[&str] = &[
    "System",
    "advapi32",
    "bcrypt",
    "bcryptprimitives",
    "c",
    "dl",
    "gcc",
    "gcc_eh",
    "gcc_s",
    "iconv",
    "kernel32",
    "legacy_stdio_definitions",
    "m",
    "msvcrt",
    "ntdll",
    "pthread",
    "rt",
    "util",
];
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

const GUARD_METHODS: &[&str] = &[
    "borrow",
    "borrow_mut",
    "lock",
    "read",
    "write",
    "try_borrow",
    "try_borrow_mut",
    "try_lock",
    "try_read",
    "try_write",
];
const GUARD_TYPES: &[&str] = &[
    "MutexGuard",
    "Ref",
    "RefMut",
    "RwLockReadGuard",
    "RwLockWriteGuard",
];

pub fn check(crates: &[Crate], edition: Edition) -> Result<()> {
    crates
        .iter()
        .filter(|krate| {
            !matches!(
                krate.role,
                Role::Unnamed | Role::Provided | Role::Procedural
            )
        })
        .try_for_each(no_native_code)?;
    let hazards: Vec<_> = crates.iter().flat_map(|krate| &krate.hazards).collect();
    let mut by_offset = FxHashMap::<_, Vec<_>>::default();
    for hazard in hazards {
        let place = match hazard {
            Hazard::Edition(finding) => finding.places.first(),
            Hazard::UnexpandedMacro { site, .. } => Some(*site),
        };
        by_offset
            .entry(place.map_or(0, |place| place.offset))
            .or_default()
            .extend(place.map(|place| (place, hazard)));
    }
    let destructors = Destructors::new(crates);
    for (krate, origin) in crates.iter().flat_map(|krate| {
        krate
            .tokens
            .iter()
            .filter_map(move |token| Some((krate, token.origin?)))
    }) {
        let here = by_offset.get(&origin.offset).into_iter().flatten();
        for (_, hazard) in here.filter(|(place, _)| place.file == origin.source.path) {
            match hazard {
                Hazard::UnexpandedMacro { name, .. } => bail!(
                    "{origin}: the procedural macro `{name}` runs on another macro's output here, and cannot be \
                     expanded ahead of time"
                ),
                Hazard::Edition(finding) if destructors.can_tell(finding, krate) => {
                    return Err(edition_refusal(origin, &finding.message, krate, edition));
                }
                Hazard::Edition(_) => {}
            }
        }
    }
    for krate in crates
        .iter()
        .filter(|krate| krate.unit.edition().at_least_2024() != edition.at_least_2024())
    {
        no_wider_expressions(krate, crates, edition)?;
        no_guard_before_else(krate, &destructors, edition)?;
    }
    Ok(())
}

pub fn edition_refusal(origin: Origin, change: &str, krate: &Crate, edition: Edition) -> Error {
    let own = krate.unit.edition();
    anyhow!(
        "{origin}: this is edition {own} code, and it may behave differently in a bundle of edition {edition}: {change}\n\
         Reword it, or bundle with `--edition {}`.",
        own.max(Edition::Edition2018)
    )
}

fn no_native_code(krate: &Crate) -> Result<()> {
    let package = krate.unit.package("NAME");
    let is_native =
        |library: &str| !SYSTEM_LIBRARIES.contains(&library.rsplit('=').next().unwrap_or(library));
    if let Some(library) = krate
        .unit
        .record
        .native_libraries
        .iter()
        .find(|library| is_native(library))
    {
        bail!(
            "package `{package}` links native code (`{library}`), which one Rust file cannot carry"
        );
    }
    let tokens = &krate.tokens;
    let links = tokens.attributes();
    for attribute in links.filter(|attribute| attribute.name() == "link") {
        let name = attribute
            .arguments()
            .comma_separated()
            .into_iter()
            .find(|part| part.is(0, "name"));
        if let Some(library) = name
            .and_then(|name| name.last()?.string_value())
            .filter(|library| is_native(library))
        {
            bail!(
                "{}: package `{package}` links the native library `{library}`, which one Rust file cannot carry",
                attribute.meta[0].place()
            );
        }
    }
    Ok(())
}

/// From edition 2024, `$name:expr` also matches `_` and `const { .. }`. No lint looks backwards.
fn no_wider_expressions(krate: &Crate, crates: &[Crate], edition: Edition) -> Result<()> {
    if edition.at_least_2024() {
        return Ok(());
    }
    let is_wider =
        |part: &&[Token]| part.spelling() == ["_"] || part.is(0, "const") && part.is(1, "{");
    for definition in krate
        .tokens
        .macro_definitions()
        .filter(|definition| definition.body.has_run(&[":", "expr"]))
    {
        let calls = crates.iter().flat_map(|krate| krate.tokens.macro_calls());
        let calls = calls.filter(|call| call.name.text == definition.name.text);
        let mut arguments = calls.flat_map(|call| call.arguments.comma_separated());
        if let Some(origin) = arguments
            .find(is_wider)
            .and_then(|argument| argument[0].origin)
        {
            return Err(edition_refusal(
                origin,
                "an `expr` fragment no longer matches this",
                krate,
                edition,
            ));
        }
    }
    Ok(())
}

/// From edition 2024, `if let` drops its temporaries before the `else`. rustc's lint misses one
/// that is used through `Deref`, as in `if let Some(known) = memo.borrow().get(&key)`.
fn no_guard_before_else(krate: &Crate, destructors: &Destructors, edition: Edition) -> Result<()> {
    let tokens = &krate.tokens;
    let starts = (0..tokens.len())
        .filter(|&index| tokens[index].kind == T![if] && tokens.is(index + 1, "let"));
    for start in starts.filter(|_| destructors.matter_in(krate)) {
        let rest = &tokens[start..];
        let mut trees = rest.trees().skip_while(|tree| !rest.is(tree.start, "="));
        let (Some(equals), Some(block)) =
            (trees.next(), trees.find(|tree| rest.is(tree.start, "{")))
        else {
            continue;
        };
        let value = &rest[equals.end..block.start];
        let takes_guard = GUARD_METHODS
            .iter()
            .any(|method| value.has_run(&[".", method, "(", ")"]));
        if let Some(origin) = rest[0].origin
            && rest.is(block.end, "else")
            && (takes_guard || destructors.are_guards && value.has("("))
        {
            return Err(edition_refusal(
                origin,
                "`if let` releases a borrow or lock at another point",
                krate,
                edition,
            ));
        }
    }
    Ok(())
}

/// Whether the moment that a value is dropped can show in the program's output.
pub struct Destructors<'a> {
    crates: &'a [Crate<'a>],
    /// The user's own crates implement `Drop`.
    pub are_written: bool,
    /// They use a standard type that locks, flushes or counts.
    are_used: bool,
    /// Their own functions may return a value that has both `Deref` and a destructor.
    are_guards: bool,
}

impl<'a> Destructors<'a> {
    pub fn new(crates: &'a [Crate]) -> Self {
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

    pub fn matter_in(&self, krate: &Crate) -> bool {
        self.are_written || self.are_used && !krate.unit.is_published()
    }

    /// Whether the change that `finding` points at in `krate` can be noticed.
    pub fn can_tell(&self, finding: &Finding, krate: &Crate) -> bool {
        self.can_tell_with(finding, krate, |note| Some(note.clone()))
    }

    /// `source` leads from the places in the finding's notes to the crates' own files.
    pub fn can_tell_with(
        &self,
        finding: &Finding,
        krate: &Crate,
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
        finding.lint().change != Change::DropOrder
            || self.matter_in(krate)
            || !krate.unit.is_published()
                && finding
                    .notes
                    .iter()
                    .filter_map(source)
                    .any(is_library_destructor)
    }
}
