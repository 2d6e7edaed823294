//! Glob imports from crates that are not bundled, and so not in the index. A module that such a
//! glob brings in hides a dependency of the same name.

use super::index::{Index, ItemId};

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

impl Index<'_> {
    /// Whether `glob`, which opens a foreign module, brings in a standard module called `name`.
    pub fn brings_standard_module(&self, glob: ItemId, name: &str) -> bool {
        let Some(import) = self.items[glob].import() else {
            return false;
        };
        let has = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
        let opened = import.path.last().name;
        STANDARD_MODULES
            .iter()
            .any(|(parents, children)| has(parents, opened) && has(children, name))
    }
}
