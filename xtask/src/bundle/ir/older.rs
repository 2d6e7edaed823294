//! The forms that Rust 1.89 writes and later releases do not. AtCoder and Codeforces run it, so
//! contestants pin it. A past release cannot change, so its names are safe to assume.

use super::{Body, Instruction, Location, Symbol, Word, without_arguments};

/// Rust 1.89 writes a `TypeId` as one number, wherever `TypeId::of` is inlined.
pub(super) fn mark_type_id(function: Symbol, body: &mut Body) {
    for instruction in body.blocks.iter_mut().flatten() {
        if let [Word::Text("store"), Word::Text("i128"), Word::Text(id), ..] = instruction.words[..]
            && let location = instruction.location.and_then(|node| function.locate(node))
            && is_in(location, "core/src/any.rs")
        {
            instruction.words[2] = Word::TypeId(id);
        }
    }
}

/// A location's path has the separators of the target.
fn is_in(location: Option<Location>, file: &str) -> bool {
    location.is_some_and(|at| at.file.to_string_lossy().replace('\\', "/").ends_with(file))
}

/// Whether `own` may be a crate's copy of the standard library's `prebuilt` function. Rust 1.89
/// names those without their types: `<&T as Debug>::fmt` for `<&str as Debug>::fmt`.
pub fn is_copy_of(own: Symbol, prebuilt: Symbol) -> bool {
    let (path, theirs) = (own.short_path(), prebuilt.short_path());
    // The function's name, with the trait that it belongs to if there is one.
    let (_, name) =
        (theirs.rsplit_once(" as ").or(theirs.rsplit_once("::"))).unwrap_or(("", &theirs));
    let name = name.split('<').next().unwrap_or(name);
    let is_namesake = path.ends_with(name) || path.contains(&format!("{name}::<"));
    let is_untyped = !prebuilt.is_defined() && prebuilt.name.starts_with("_ZN");
    is_untyped && own.is_defined() && own.is_standard() && is_namesake
}

/// Whether `function` panics with a text. Rust 1.89's `panic!` declares functions on the spot, and
/// takes `begin_panic::<&str>` from the standard library under a name without its type.
pub fn is_panic(function: Symbol) -> bool {
    let name = without_arguments(&function.short_path());
    function.path() == "std::panicking::begin_panic"
        || (matches!(&*name, "panic_cold_display" | "panic_cold_explicit")
            && is_in(function.location(), "core/src/panic.rs"))
}

/// Which word of a call is a format string. Rust 1.89 passes a table of its pieces, before any
/// other constant.
pub fn format_pieces(call: &Instruction) -> Option<usize> {
    (call.words.iter()).position(|word| matches!(word, Word::Global(it) if it.is_constant()))
}
