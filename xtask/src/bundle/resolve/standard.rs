//! What the standard library's documentation says of its traits. A gap here costs a few bytes or
//! another run of the compiler.

use crate::bundle::syntax::Token;

pub struct Trait {
    pub name: &'static str,
    /// What an impl of it asks of the same type.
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
    // Those of `fmt` and of `io`.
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

/// They change what a type is, whether or not anything calls them.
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

/// A part of the path of every standard collection.
pub const COLLECTIONS: &str = "::collections::";

/// What the standard collections ask of their keys. Which of their methods ask differs by release:
/// `BinaryHeap::new` needs `Ord` in Rust 1.89, and does not in 1.95.
pub const ASKED_OF_KEYS: &[&str] = &["Hash", "Ord"];

/// The standard modules whose only traits with methods are in the prelude.
pub const WITHOUT_TRAITS: &[&str] = &[
    "alloc",
    "array",
    "atomic",
    "binary_heap",
    "boxed",
    "btree_map",
    "btree_set",
    "cell",
    "cmp",
    "collections",
    "hash_map",
    "hash_set",
    "iter",
    "marker",
    "mem",
    "num",
    "option",
    "ptr",
    "rc",
    "result",
    "slice",
    "str",
    "string",
    "sync",
    "thread",
    "time",
    "vec",
    "vec_deque",
    "x86",
    "x86_64",
];

/// Common types in the other modules.
pub const PLAIN_TYPES: &[&str] = &[
    "Bound",
    "BufReader",
    "BufWriter",
    "Formatter",
    "Infallible",
    "Range",
    "Stdin",
];

pub fn find(name: &str) -> Option<&'static Trait> {
    TRAITS.iter().find(|known| known.name == name)
}

/// All the methods of a standard trait, if they are known.
pub fn methods(name: &str) -> Option<Vec<&'static str>> {
    match operator_method(name) {
        Some(method) => Some(vec![method]),
        None => find(name).and_then(|known| Some([known.required, known.provided?].concat())),
    }
}

/// Whether every release of the standard library calls the same impls of this trait. Its generic
/// code has no operator among its bounds, and cannot make a conversion's result in any other way.
pub fn is_called_alike(name: &str) -> bool {
    operator_method(name).is_some() || matches!(name, "From" | "TryFrom")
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
