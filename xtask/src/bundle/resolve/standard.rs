//! What the standard library's documentation says of its traits and modules, which are not in the
//! index. A gap in these tables costs a few bytes or another run of the compiler, because the check
//! compiles every cut.

use super::Namespace;
use super::paths::Import;
use super::types::{Bound, Type};
use crate::bundle::syntax::Token;

pub struct Trait {
    pub name: &'static str,
    /// What an impl of the trait asks of the same type.
    pub supertraits: &'static [&'static str],
    /// The methods that have no default.
    pub required: &'static [&'static str],
    /// The other methods, unless they are too many to list.
    pub provided: Option<&'static [&'static str]>,
}

const fn known(
    name: &'static str,
    supertraits: &'static [&'static str],
    required: &'static [&'static str],
    provided: Option<&'static [&'static str]>,
) -> Trait {
    Trait {
        name,
        supertraits,
        required,
        provided,
    }
}

#[rustfmt::skip]
const TRAITS: &[Trait] = &[
    known("Binary", &[], &["fmt"], Some(&[])),
    known("Borrow", &[], &["borrow"], Some(&[])),
    known("BorrowMut", &["Borrow"], &["borrow_mut"], Some(&[])),
    known("BufRead", &["Read"], &["consume", "fill_buf"], Some(&["lines", "read_line", "read_until", "skip_until", "split"])),
    known("BuildHasher", &[], &["build_hasher"], Some(&["hash_one"])),
    known("Clone", &[], &["clone"], Some(&["clone_from"])),
    known("Copy", &["Clone"], &[], Some(&[])),
    known("Debug", &[], &["fmt"], Some(&[])),
    known("Default", &[], &["default"], Some(&[])),
    known("Deref", &[], &["deref"], Some(&[])),
    known("DerefMut", &["Deref"], &["deref_mut"], Some(&[])),
    known("Display", &[], &["fmt"], Some(&[])),
    known("DoubleEndedIterator", &["Iterator"], &["next_back"], None),
    known("Eq", &["PartialEq"], &[], Some(&[])),
    known("Error", &["Debug", "Display"], &[], Some(&["cause", "description", "source"])),
    known("ExactSizeIterator", &["Iterator"], &[], Some(&["len"])),
    known("FromIterator", &[], &["from_iter"], Some(&[])),
    known("FromStr", &[], &["from_str"], Some(&[])),
    known("FusedIterator", &["Iterator"], &[], Some(&[])),
    known("GlobalAlloc", &[], &["alloc", "dealloc"], Some(&["alloc_zeroed", "realloc"])),
    known("Hash", &[], &["hash"], Some(&["hash_slice"])),
    known("Hasher", &[], &["finish", "write"], None),
    known("Index", &[], &["index"], Some(&[])),
    known("IndexMut", &["Index"], &["index_mut"], Some(&[])),
    known("IntoIterator", &[], &["into_iter"], Some(&[])),
    known("Iterator", &[], &["next"], None),
    known("Ord", &["Eq", "PartialOrd"], &["cmp"], Some(&["clamp", "max", "min"])),
    known("PartialEq", &[], &["eq"], Some(&["ne"])),
    known("PartialOrd", &["PartialEq"], &["partial_cmp"], Some(&["ge", "gt", "le", "lt"])),
    known("Product", &[], &["product"], Some(&[])),
    known("Read", &[], &["read"], None),
    known("Sum", &[], &["sum"], Some(&[])),
    known("TryFrom", &[], &["try_from"], Some(&[])),
    known("TryInto", &[], &["try_into"], Some(&[])),
    // Both `fmt::Write` and `io::Write`.
    known("Write", &[], &["flush", "write", "write_str"], Some(&["by_ref", "write_all", "write_char", "write_fmt", "write_vectored"])),
];

/// Each operator, with its trait and that trait's method.
#[rustfmt::skip]
const OPERATORS: &[[&str; 3]] = &[
    ["+", "Add", "add"], ["+=", "AddAssign", "add_assign"],
    ["-", "Sub", "sub"], ["-=", "SubAssign", "sub_assign"], ["-", "Neg", "neg"],
    ["*", "Mul", "mul"], ["*=", "MulAssign", "mul_assign"],
    ["/", "Div", "div"], ["/=", "DivAssign", "div_assign"],
    ["%", "Rem", "rem"], ["%=", "RemAssign", "rem_assign"],
    ["&", "BitAnd", "bitand"], ["&=", "BitAndAssign", "bitand_assign"],
    ["|", "BitOr", "bitor"], ["|=", "BitOrAssign", "bitor_assign"],
    ["^", "BitXor", "bitxor"], ["^=", "BitXorAssign", "bitxor_assign"],
    ["<<", "Shl", "shl"], ["<<=", "ShlAssign", "shl_assign"],
    [">>", "Shr", "shr"], [">>=", "ShrAssign", "shr_assign"],
    ["!", "Not", "not"],
];

/// The traits that the compiler itself derives.
pub const BUILT_IN_DERIVES: &[&str] = &[
    "Clone",
    "Copy",
    "Debug",
    "Default",
    "Eq",
    "Hash",
    "Ord",
    "PartialEq",
    "PartialOrd",
];

/// The traits that change what a type is, whether or not anything calls them.
pub const INTRINSIC: &[&str] = &[
    "Copy",
    "Drop",
    "RefUnwindSafe",
    "Send",
    "Sync",
    "Unpin",
    "UnwindSafe",
];

/// Standard code that uses the first of a pair tends to ask for the second, and then not to call it.
pub const COMPANIONS: &[[&str; 2]] = &[
    ["DoubleEndedIterator", "ExactSizeIterator"],
    ["Hash", "Eq"],
    ["Iterator", "FusedIterator"],
    ["PartialEq", "Eq"],
    ["PartialOrd", "Ord"],
];

/// The standard modules whose only traits with methods are in the prelude, or in [`TRAITS`].
const WITHOUT_TRAITS: &str = "alloc array atomic binary_heap boxed btree_map btree_set cell cmp \
    collections hash_map hash_set iter marker mem num option ptr rc result slice str string sync \
    thread time vec vec_deque x86 x86_64";

/// Common types in the other modules.
const PLAIN_TYPES: &str = "Bound BufReader BufWriter Formatter Infallible Range Stdin";

/// The aliases whose meaning differs among the judges' systems, with all their meanings.
pub const C_TYPES: &[(&str, [&str; 2])] =
    &[("c_long", ["i32", "i64"]), ("c_ulong", ["u32", "u64"])];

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

pub fn find(name: &str) -> Option<&'static Trait> {
    TRAITS.iter().find(|known| known.name == name)
}

/// The methods that importing `module::name` brings into scope, if they are known.
pub fn methods(module: &str, name: &str) -> Option<Vec<&'static str>> {
    let of_trait = match operator_method(name) {
        Some(method) => Some(vec![method]),
        None => find(name).and_then(|known| Some([known.required, known.provided?].concat())),
    };
    of_trait.or((has(WITHOUT_TRAITS, module) || has(PLAIN_TYPES, name)).then(Vec::new))
}

/// What the standard library's own impls ask, for `bound` to hold by one of them.
pub fn implied_bounds(bound: &Bound) -> Vec<Bound> {
    let Bound {
        self_type,
        trait_ref,
    } = bound;
    let same_type = |name| vec![Bound::standard(self_type.clone(), name)];
    let converse = |name| {
        let trait_ref = Type::foreign(name, vec![self_type.clone()]);
        vec![Bound::new(
            bound.trait_ref.arguments()[0].clone(),
            &trait_ref,
        )]
    };
    match (trait_ref.name(), self_type.name()) {
        ("Into", _) => converse("From"),
        ("TryInto", _) => converse("TryFrom"),
        ("IntoIterator", _) if self_type.item().is_some() => same_type("Iterator"),
        ("ToOwned", _) => same_type("Clone"),
        ("ToString", _) => same_type("Display"),
        (_, "PhantomData" | "*" | "NonNull")
        | ("Clone" | "Copy", "&" | "Arc" | "Rc")
        | ("Default", "Option" | "Vec") => Vec::new(),
        // A standard type mostly has a standard trait if its parts do.
        (name, _) if self_type.item().is_none() && find(name).is_some() => {
            let parts = self_type.arguments().iter();
            parts
                .map(|part| Bound::standard(part.clone(), name))
                .collect()
        }
        _ => Vec::new(),
    }
}

pub fn operator_method(name: &str) -> Option<&'static str> {
    let operator = OPERATORS.iter().find(|[_, own, _]| *own == name);
    operator.map(|[.., method]| *method)
}

pub fn operator_methods(operator: String) -> impl Iterator<Item = &'static str> {
    let used = OPERATORS.iter().filter(move |[own, ..]| *own == operator);
    used.map(|[.., method]| *method)
}

/// The methods that the operators among `tokens` may call.
pub fn operator_calls(tokens: &[Token]) -> impl Iterator<Item = &'static str> {
    // Each mark of an operator is a token.
    let mut written = String::new();
    for token in tokens {
        written += if token.kind.is_punct() {
            token.text
        } else {
            " "
        };
    }
    let used = OPERATORS
        .iter()
        .filter(move |[operator, ..]| written.contains(operator));
    used.map(|[.., method]| *method)
}
