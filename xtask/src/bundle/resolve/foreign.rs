//! What is known of the names from outside the program, which are not in the index.

use super::index::Namespace;
use super::paths::Import;

/// The language gives these names, and the members of these types, one meaning on every judge.
/// A name that is missing here only makes a bundle larger.
const SAME_EVERYWHERE: &str = "bool char f32 f64 i8 i16 i32 i64 i128 isize str u8 u16 u32 u64 u128 \
    usize Option Some None Result Ok Err";

/// The stable modules within each module of the standard library, from its documentation.
const STANDARD_MODULES: &[(&str, &str)] = &[
    (
        "std core alloc",
        "alloc any arch array ascii borrow boxed cell char clone cmp collections convert default \
         error f32 f64 ffi fmt future hash hint i8 i16 i32 i64 i128 isize iter marker mem net num \
         ops option panic pin prelude primitive ptr rc result slice str string sync task time u8 \
         u16 u32 u64 u128 usize vec",
    ),
    ("std", "backtrace env fs io os path process thread"),
    ("arch", "aarch64 x86 x86_64"),
    (
        "collections",
        "binary_heap btree_map btree_set hash_map hash_set linked_list vec_deque",
    ),
    ("env f32 f64", "consts"),
    ("ffi", "c_str os_str"),
    ("io", "prelude"),
    ("os", "fd linux raw unix windows"),
    ("sync", "atomic mpsc"),
];

fn has(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

pub fn is_same_everywhere(name: &str) -> bool {
    has(SAME_EVERYWHERE, name)
}

impl Import {
    /// Whether this glob, which opens a foreign module, brings in a standard module called `name`.
    /// After `use std::*;`, the module `ops` hides a dependency of that name.
    pub(super) fn brings_standard_module(&self, name: &str, namespace: Namespace) -> bool {
        let opened = self.path.last().name;
        let mut modules = STANDARD_MODULES.iter();
        namespace == Namespace::Type
            && modules.any(|(parents, children)| has(parents, opened) && has(children, name))
    }
}
