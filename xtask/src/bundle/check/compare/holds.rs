//! Destructors that only let go of something: a `RefCell`'s borrow, a share of an `Rc`, or a lock.
//! One of these may move past any code that could not have asked for the same kind of thing.
//!
//! ```text
//! { cell.borrow().size } + 1         the addition cannot tell
//! push(&cell, { cell.borrow().size })    `push` can reach `borrow_mut`
//! ```

use super::flow::is_synchronising;
use crate::bundle::ir::{Instruction, Program, Symbol};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{OnceCell, RefCell};
use std::ops::BitOr;

const SHARED_POINTERS: [&str; 2] = ["alloc::rc::", "alloc::sync::"];
/// The methods of those that work alike for any number of owners.
const BLIND_TO_OWNERS: [&str; 4] = ["as_ptr", "new", "pin", "ptr_eq"];
const LOCK_GUARDS: [&str; 5] = [
    "MutexGuard",
    "ReentrantLockGuard",
    "RwLockReadGuard",
    "RwLockWriteGuard",
    "StdinLock",
];
/// The standard library's own code that calls nothing of the program's but its formatting.
const PRINTERS: [&str; 2] = ["std::io::stdio::_eprint", "std::io::stdio::_print"];

/// A set of kinds of things held.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Holds(u8);

impl Holds {
    pub const NONE: Self = Self(0);
    const SHARED_BORROW: Self = Self(1);
    const UNIQUE_BORROW: Self = Self(2);
    pub const OWNER: Self = Self(4);
    const LOCK: Self = Self(8);
    const ALL: Self = Self(15);

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// What a standard guard holds, by its type as written.
    pub fn of_guard(written: &str) -> Option<Self> {
        let path = written.split('<').next()?;
        let is_lock = |name| path.starts_with("std::") && LOCK_GUARDS.contains(&name);
        match path {
            "core::cell::BorrowRef" => Some(Self::SHARED_BORROW),
            "core::cell::BorrowRefMut" => Some(Self::UNIQUE_BORROW),
            _ => path
                .rsplit("::")
                .next()
                .is_some_and(is_lock)
                .then_some(Self::LOCK),
        }
    }
}

impl BitOr for Holds {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

pub fn is_shared_pointer(written: &str) -> bool {
    let written = written.trim_start_matches('<');
    SHARED_POINTERS
        .iter()
        .any(|module| written.starts_with(module))
}

/// Whether it is a method of `Rc`, `Arc` or `Weak` itself that may look at a count.
pub fn may_count(function: Symbol) -> bool {
    let path = function.path();
    let method = path
        .rsplit_once(">::")
        .filter(|(_, name)| !name.starts_with('<'));
    let is_of_trait = function.name.starts_with("_RNvX") || function.name.starts_with("_RINvX");
    is_shared_pointer(&path)
        && !is_of_trait
        && method.is_none_or(|(_, name)| !BLIND_TO_OWNERS.contains(&name))
}

/// Tells which kinds of hold some code could notice.
pub struct Observers<'a> {
    program: &'a Program,
    /// For a call of each function.
    calls: RefCell<FxHashMap<Symbol, Holds>>,
    /// For any of the program's `fmt` methods.
    formatting: OnceCell<Holds>,
}

impl<'a> Observers<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self {
            program,
            calls: RefCell::default(),
            formatting: OnceCell::new(),
        }
    }

    pub fn of(&self, instruction: &Instruction) -> Holds {
        // A lock that is still held when a panic starts is poisoned.
        let poisons = if instruction.unwind.is_some() {
            Holds::LOCK
        } else {
            Holds::NONE
        };
        let own = match instruction.callee() {
            _ if matches!(instruction.opcode(), "ret" | "resume") => Holds::ALL,
            Some(callee) => *(self.calls.borrow_mut().entry(callee)).or_insert_with(|| {
                let (holds, formats) = self.below(vec![callee]);
                holds
                    | if formats {
                        self.formatting()
                    } else {
                        Holds::NONE
                    }
            }),
            None => of_unknown(instruction),
        };
        own | poisons
    }

    fn formatting(&self) -> Holds {
        *self.formatting.get_or_init(|| {
            let mut methods = self.program.reachable(self.program.roots());
            let is_called_back =
                |path: String| path.ends_with(">::fmt") || path.contains(" as core::fmt::Write>");
            methods.retain(|method| method.is_defined() && is_called_back(method.path()));
            self.below(methods).0
        })
    }

    /// What `pending` and all that they call could notice, and whether any may format a value.
    fn below(&self, mut pending: Vec<Symbol>) -> (Holds, bool) {
        let (mut holds, mut formats, mut seen) = (Holds::NONE, false, FxHashSet::default());
        while let Some(symbol) = pending.pop().filter(|_| holds != Holds::ALL) {
            if !seen.insert(symbol) {
                continue;
            }
            let path = symbol.path();
            if !symbol.is_defined() {
                let prints = PRINTERS.contains(&&*path);
                formats |= prints || path.contains("::fmt");
                let is_of_system =
                    !path.contains("::") && !path.starts_with("llvm.") && !path.starts_with("mem");
                let is_opaque =
                    is_of_system || path.contains("std::") && !prints || path.contains("dyn ");
                if is_opaque && path != "rust_eh_personality" {
                    return (Holds::ALL, formats);
                }
            }
            if let Some(known) = of_standard(symbol, &path) {
                holds = holds | known;
            }
            let body = self.program.body(symbol);
            holds = body
                .instructions()
                .map(of_unknown)
                .fold(holds, Holds::bitor);
            pending.extend(self.program.references(symbol));
        }
        (holds, formats)
    }
}

/// What the standard library's own source of `function` looks at.
fn of_standard(function: Symbol, path: &str) -> Option<Holds> {
    let is_of_cell = path.starts_with("<core::cell::RefCell<");
    let method = path.rsplit("::").next()?;
    match method {
        "new" if is_of_cell => None,
        "borrow" | "try_borrow" if is_of_cell => Some(Holds::UNIQUE_BORROW),
        _ if is_of_cell => Some(Holds::SHARED_BORROW | Holds::UNIQUE_BORROW),
        _ if may_count(function) => Some(Holds::OWNER),
        // These may have any of the above inlined.
        _ => (function.is_standard()
            && (path.contains("std::thread::")
                || path.contains("std::sync::")
                || path.contains("std::io::stdio::Std")))
        .then_some(Holds::ALL),
    }
}

/// A call through a pointer, or a word with another thread, could be anything.
fn of_unknown(instruction: &Instruction) -> Holds {
    let is_indirect = instruction.opcode() == "call" && instruction.callee().is_none();
    match is_indirect || is_synchronising(instruction) {
        true => Holds::ALL,
        false => Holds::NONE,
    }
}
