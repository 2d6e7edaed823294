//! Which destructors no program can see, judged from the code that the compiler made for each type.
//!
//! One is unseen if all that it does is free memory and write to the value that it destroys. The
//! standard containers are taken at their word, since they go through pointers to do just that;
//! what they hold is still judged. Anything that is not understood counts as seen.

use super::flow::{Flow, Memory, is_copy, is_synchronising};
use super::holds::{self, Holds};
use crate::bundle::ir::{Instruction, Program, Symbol, Word};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{OnceCell, RefCell};

const GLUE: [&str; 2] = ["core::ptr::drop_in_place::<", "core::ptr::drop_glue::<"];
const DROP: &str = " as core::ops::drop::Drop>::drop";
/// The standard types that own nothing but memory, by how their paths start.
const CONTAINERS: [&str; 13] = [
    "alloc::alloc::",
    "alloc::borrow::",
    "alloc::boxed::",
    "alloc::collections::",
    "alloc::ffi::",
    "alloc::raw_vec::",
    "alloc::string::",
    "alloc::vec::",
    "core::array::",
    "core::option::",
    "core::result::",
    "hashbrown::",
    "std::io::error::",
];

/// The type that `function` destroys, if it is a destructor.
pub fn dropped_type(function: Symbol) -> Option<String> {
    let path = function.path();
    let glued = GLUE
        .iter()
        .find_map(|glue| path.strip_prefix(glue)?.strip_suffix('>'));
    let own = || path.strip_suffix(DROP)?.strip_prefix('<');
    glued.or_else(own).map(str::to_owned)
}

fn is_glue(path: &str) -> bool {
    GLUE.iter().any(|glue| path.starts_with(glue))
}

/// What running a function does, in rising order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    Nothing,
    WritesToArguments,
    Seen,
}

pub struct Destructors<'a> {
    program: &'a Program,
    reachable: OnceCell<Vec<Symbol>>,
    counts_owners: OnceCell<bool>,
    verdicts: RefCell<FxHashMap<Symbol, Option<Holds>>>,
}

impl<'a> Destructors<'a> {
    pub fn new(program: &'a Program) -> Self {
        Self {
            program,
            reachable: OnceCell::new(),
            counts_owners: OnceCell::new(),
            verdicts: RefCell::default(),
        }
    }

    /// Whether `function` is a destructor, and one that may run at any moment without a trace.
    pub fn is_unseen(&self, function: Symbol) -> bool {
        self.releases(function) == Some(Holds::NONE)
    }

    /// What `function` lets go of, if it is a destructor that does no more than that and freeing.
    pub fn releases(&self, function: Symbol) -> Option<Holds> {
        let mut verdicts = self.verdicts.borrow_mut();
        *verdicts.entry(function).or_insert_with(|| {
            let mut search = Search {
                destructors: self,
                pending: vec![function],
                effects: FxHashMap::default(),
                releases: Holds::NONE,
            };
            (dropped_type(function).is_some() && search.finds_nothing()).then_some(search.releases)
        })
    }

    fn reachable(&self) -> &[Symbol] {
        (self.reachable).get_or_init(|| self.program.reachable(self.program.roots()))
    }

    /// Whether code outside `Rc` and `Arc` calls a method of theirs that may look at a count.
    fn counts_owners(&self) -> bool {
        let is_outside = |caller: &&Symbol| {
            let is_shim = || caller.path().contains(" as core::ops::function::Fn");
            !caller.is_standard() || is_shim()
        };
        let mut callers = self.reachable().iter().filter(is_outside);
        callers.any(|&caller| {
            self.program
                .references(caller)
                .into_iter()
                .any(holds::may_count)
        })
    }

    /// The destructors that a `dyn` value may have: any in a vtable.
    fn of_trait_objects(&self, is_error: bool) -> impl Iterator<Item = Symbol> {
        let tables = self
            .reachable()
            .iter()
            .filter(|symbol| symbol.is_constant());
        let tables = tables.map(|&table| self.program.references(table));
        let is_for_error = |method: &Symbol| method.path().contains(" as core::error::Error>");
        tables
            .filter(move |methods| !is_error || methods.iter().any(is_for_error))
            .filter_map(|methods| methods.first().copied().filter(|it| is_glue(&it.path())))
    }
}

/// Goes through all the destructors that one of them runs.
struct Search<'a> {
    destructors: &'a Destructors<'a>,
    pending: Vec<Symbol>,
    effects: FxHashMap<Symbol, Effect>,
    releases: Holds,
}

impl Search<'_> {
    fn finds_nothing(&mut self) -> bool {
        let mut seen = FxHashSet::default();
        while let Some(function) = self.pending.pop() {
            if seen.insert(function) && !self.is_quiet(function) {
                return false;
            }
        }
        true
    }

    /// Judges a destructor, or a function that a container's destructor calls.
    fn is_quiet(&mut self, function: Symbol) -> bool {
        let (path, dropped) = (function.path(), dropped_type(function));
        let guard = dropped.as_deref().and_then(Holds::of_guard);
        if let Some(holds) = guard.filter(|_| function.is_standard()) {
            self.releases = self.releases | holds;
            return true;
        }
        if !function.is_defined() {
            // The standard library has it, so its type is made of standard types alone.
            let dropped = dropped.unwrap_or_default();
            let mut parts =
                dropped.split(|letter: char| !letter.is_alphanumeric() && !"_:".contains(letter));
            let is_plain = parts
                .all(|part| part != "dyn" && (!part.contains("::") || self.is_container(part)));
            if dropped.contains("std::io::error::") {
                self.pending.extend(self.destructors.of_trait_objects(true));
            }
            return is_plain && self.frees_quietly();
        }
        if !function.is_standard()
            || !is_glue(&path)
                && !dropped
                    .as_deref()
                    .is_none_or(|written| self.is_container(written))
        {
            let allowed = dropped.map_or(Effect::Nothing, |_| Effect::WritesToArguments);
            return self.effect(function) <= allowed;
        }
        let body = self.destructors.program.body(function);
        if body
            .instructions()
            .any(|it| it.opcode() == "call" && it.callee().is_none())
        {
            // The only `dyn Error` that most programs drop is the one inside `io::Error`.
            let outermost = path.split_once("dyn ").map(|(_, traits)| traits);
            let is_error = outermost.is_some_and(|traits| traits.starts_with("core::error::Error"));
            self.pending
                .extend(self.destructors.of_trait_objects(is_error));
        }
        self.pending
            .extend(body.instructions().filter_map(Instruction::callee));
        true
    }

    /// `Rc` is one too, whose share matters only to a program that counts owners.
    fn is_container(&mut self, written: &str) -> bool {
        let (destructors, is_shared) = (self.destructors, holds::is_shared_pointer(written));
        if is_shared
            && *destructors
                .counts_owners
                .get_or_init(|| destructors.counts_owners())
        {
            self.releases = self.releases | Holds::OWNER;
        }
        let written = written.trim_start_matches('<');
        is_shared || CONTAINERS.iter().any(|start| written.starts_with(start))
    }

    /// A program's own allocator may count what is freed, also within the standard library.
    fn frees_quietly(&mut self) -> bool {
        let mut roots = self.destructors.program.roots().into_iter();
        let free = roots.find(|root| is_free(*root));
        free.is_none_or(|free| self.effect(free) == Effect::Nothing)
    }

    fn effect(&mut self, function: Symbol) -> Effect {
        if let Some(&known) = self.effects.get(&function) {
            return known;
        }
        // A function that calls itself is taken to write to its arguments.
        self.effects.insert(function, Effect::WritesToArguments);
        let body = self.destructors.program.body(function);
        let flow = Flow::new(&body);
        let mut effect = Effect::Nothing;
        for instruction in body.instructions() {
            effect = effect.max(self.effect_of(instruction, &flow));
            if effect == Effect::Seen {
                break;
            }
        }
        self.effects.insert(function, effect);
        effect
    }

    fn effect_of(&mut self, instruction: &Instruction, flow: &Flow) -> Effect {
        let of_writing = |memory| match memory {
            Memory::Slot(_) => Effect::Nothing,
            Memory::Parameter(_) => Effect::WritesToArguments,
            Memory::Elsewhere => Effect::Seen,
        };
        let written = flow
            .written_by(instruction)
            .map_or(Effect::Nothing, of_writing);
        let callee = match instruction.callee() {
            _ if is_synchronising(instruction) => return Effect::Seen,
            None if instruction.opcode() == "call" => return Effect::Seen,
            Some(callee) if !is_copy(instruction) => callee,
            _ => return written,
        };
        if dropped_type(callee).is_some() {
            self.pending.push(callee);
            return Effect::Nothing;
        }
        if !callee.is_defined() {
            // These abort, and only where a pointer is misused or a panic meets another.
            let aborts = [
                "panic_nounwind",
                "panic_in_cleanup",
                "panic_cannot_unwind",
                "panic_misaligned",
                "panic_null",
            ];
            let path = callee.path();
            let panic = path.strip_prefix("core::panicking::").unwrap_or_default();
            let is_check = aborts.iter().any(|name| panic.starts_with(name));
            let is_arithmetic = callee.name.starts_with("llvm.") && !instruction.has("ptr");
            let is_quiet = is_check || is_arithmetic || is_free(callee);
            return if is_quiet { written } else { Effect::Seen };
        }
        match self.effect(callee) {
            Effect::WritesToArguments => {
                let operands = instruction.operands().into_iter();
                let pointers = operands.filter(|operand| operand[0] == Word::Text("ptr"));
                let pointers = pointers.filter_map(|operand| operand.last().copied());
                let variable =
                    pointers.filter(|word| !matches!(word, Word::Global(it) if it.is_constant()));
                let each = variable.map(|pointer| of_writing(flow.memory(Some(pointer))));
                each.fold(written, Effect::max)
            }
            effect => effect.max(written),
        }
    }
}

fn is_free(function: Symbol) -> bool {
    function.name == "free" || function.name.ends_with("__rust_dealloc")
}
