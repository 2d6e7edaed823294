//! A guard is a value whose destructor only releases something: a `RefCell`'s borrow, a share of an
//! `Rc`, or a lock. Its destructor may move past any code that cannot ask for that kind of thing.
//!
//! ```text
//! { cell.borrow().size } + 1             the addition cannot tell
//! push(&cell, { cell.borrow().size })    `push` can reach `borrow_mut`
//! ```

use super::standard::{Role, Standard};
use crate::bundle::ir::{Instruction, Program, Symbol, without_arguments};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{OnceCell, RefCell};
use std::ops::BitOrAssign;

/// The public methods of `Rc`, `Arc` and `Weak` that work alike for any number of owners.
const BLIND_TO_OWNERS: [&str; 4] = ["as_ptr", "new", "pin", "ptr_eq"];
/// The public trait methods through which formatting runs the program's own code.
const FORMATTING_METHODS: [&str; 3] = [">::fmt", ">::write_char", ">::write_str"];

/// A set of kinds of guard.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct GuardKinds(u8);

impl GuardKinds {
    pub const NONE: Self = Self(0);
    const SHARED_BORROW: Self = Self(1);
    const UNIQUE_BORROW: Self = Self(2);
    const ANY_BORROW: Self = Self(3);
    pub const OWNER: Self = Self(4);
    const LOCK: Self = Self(8);
    const ALL: Self = Self(15);

    pub fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// The kind of a type, if it is one of the standard library's borrows or locks.
    pub fn of_type(path: &str, standard: &Standard) -> Option<Self> {
        let kinds = [
            (Role::SharedBorrow, Self::SHARED_BORROW),
            (Role::UniqueBorrow, Self::UNIQUE_BORROW),
            (Role::Lock, Self::LOCK),
        ];
        (kinds.into_iter()).find_map(|(role, kind)| standard.is(role, path).then_some(kind))
    }
}

impl BitOrAssign for GuardKinds {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}

/// Whether `function` is an inherent method of `Rc`, `Arc` or `Weak` that may look at a count.
pub fn may_count(function: Symbol, standard: &Standard) -> bool {
    let path = without_arguments(&function.path());
    let is_blind = |(_, name)| BLIND_TO_OWNERS.contains(&name);
    standard.is_method_of(Role::SharedPointer, &path)
        && !path.contains(" as ")
        && !path.rsplit_once(">::").is_some_and(is_blind)
}

/// Tells which kinds of guard some code could notice.
pub struct Observers<'a> {
    program: &'a Program,
    standard: &'a Standard,
    /// The answer for a call of each function.
    calls: RefCell<FxHashMap<Symbol, GuardKinds>>,
    /// The answer for all of the program's formatting methods together.
    formatting: OnceCell<GuardKinds>,
}

impl<'a> Observers<'a> {
    pub fn new(program: &'a Program, standard: &'a Standard) -> Self {
        Self {
            program,
            standard,
            calls: RefCell::default(),
            formatting: OnceCell::new(),
        }
    }

    pub fn noticed_by(&self, instruction: &Instruction) -> GuardKinds {
        if matches!(instruction.opcode(), "ret" | "resume") || is_opaque(instruction) {
            return GuardKinds::ALL;
        }
        let mut kinds = (instruction.callee()).map_or(GuardKinds::NONE, |it| self.call(it));
        // A lock that is still held when a panic starts is poisoned.
        if instruction.unwind.is_some() {
            kinds |= GuardKinds::LOCK;
        }
        kinds
    }

    fn call(&self, callee: Symbol) -> GuardKinds {
        *(self.calls.borrow_mut().entry(callee)).or_insert_with(|| {
            let (mut kinds, formats) = self.below(vec![callee]);
            if formats {
                kinds |= *self.formatting.get_or_init(|| self.formatting());
            }
            kinds
        })
    }

    fn formatting(&self) -> GuardKinds {
        let is_called_back = |path: String| FORMATTING_METHODS.iter().any(|it| path.ends_with(it));
        let defined = self.program.live().iter().filter(|it| it.is_defined());
        let methods = defined.filter(|method| is_called_back(method.path()));
        self.below(methods.copied().collect()).0
    }

    /// What `pending` and all that they call could notice, and whether any may format a value.
    fn below(&self, mut pending: Vec<Symbol>) -> (GuardKinds, bool) {
        let (mut kinds, mut formats, mut seen) = (GuardKinds::NONE, false, FxHashSet::default());
        while let Some(symbol) = pending.pop().filter(|_| kinds != GuardKinds::ALL) {
            if !seen.insert(symbol) {
                continue;
            }
            let path = symbol.path();
            let prints = [Role::Print, Role::PrintError].map(|it| self.standard.is(it, &path));
            // `println!` runs nothing of the program's but its formatting.
            let is_macro = prints.contains(&true) && !path.starts_with('<');
            formats |= !symbol.is_defined() && (is_macro || path.contains("::fmt"));
            let is_unknown = match symbol.is_defined() {
                true => self.program.body(symbol).instructions().any(is_opaque),
                false => !is_macro && may_reach_the_system(&path),
            };
            kinds |= match is_unknown {
                true => GuardKinds::ALL,
                false => self.asked_for(symbol, &path),
            };
            pending.extend(self.program.references(symbol));
        }
        (kinds, formats)
    }

    /// What a method of `RefCell` or `Rc` looks at. A lock needs no such rule: taking one is opaque.
    fn asked_for(&self, function: Symbol, path: &str) -> GuardKinds {
        let is_of_cell = self.standard.is_method_of(Role::Cell, path);
        match path.rsplit("::").next() {
            Some("new") if is_of_cell => GuardKinds::NONE,
            Some("borrow" | "try_borrow") if is_of_cell => GuardKinds::UNIQUE_BORROW,
            _ if is_of_cell => GuardKinds::ANY_BORROW,
            _ if may_count(function, self.standard) => GuardKinds::OWNER,
            _ => GuardKinds::NONE,
        }
    }
}

/// Whether a prebuilt function may do more than compute, as those of `core` and `alloc` cannot
/// unless they are given a trait object.
fn may_reach_the_system(path: &str) -> bool {
    let is_of_c = !path.contains("::") && !path.starts_with("llvm.") && !path.starts_with("mem");
    is_of_c || path.contains("std::") || path.contains("dyn ")
}

/// A call through a pointer, or an exchange with another thread, could notice anything.
fn is_opaque(instruction: &Instruction) -> bool {
    instruction.is_indirect_call() || instruction.is_synchronising()
}
