//! Finds the destructors that no program can observe, from the code that the compiler made for each
//! type.
//!
//! A destructor is unobservable if it only frees memory and writes to the value that it destroys.
//! The standard containers are trusted to do just that, although they go through pointers; their
//! elements are still examined. Anything that is not understood counts as observable.

use super::guards::{self, GuardKinds};
use super::standard::{Role, Standard};
use crate::bundle::ir::{Flow, Instruction, Memory, Program, Symbol, Word};
use crate::bundle::ir::{without_arguments, without_modules};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{OnceCell, RefCell};

/// What running a function does, in rising order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effect {
    Nothing,
    WritesToArguments,
    Observable,
}

/// A vtable's destructor, and the trait of each of its methods.
type Vtable = (Option<Symbol>, Vec<String>);

pub struct Destructors<'a> {
    program: &'a Program,
    standard: &'a Standard,
    counts_owners: OnceCell<bool>,
    vtables: OnceCell<Vec<Vtable>>,
    verdicts: RefCell<FxHashMap<Symbol, Option<GuardKinds>>>,
}

impl<'a> Destructors<'a> {
    pub fn new(program: &'a Program, standard: &'a Standard) -> Self {
        Self {
            program,
            standard,
            counts_owners: OnceCell::new(),
            vtables: OnceCell::new(),
            verdicts: RefCell::default(),
        }
    }

    /// Whether `function` is a destructor, and one that may run at any moment without a trace.
    pub fn is_unobservable(&self, function: Symbol) -> bool {
        self.releases(function) == Some(GuardKinds::NONE)
    }

    /// The guards that `function` releases, if it is a destructor that does no more than that and
    /// freeing memory.
    pub fn releases(&self, function: Symbol) -> Option<GuardKinds> {
        let mut verdicts = self.verdicts.borrow_mut();
        *verdicts.entry(function).or_insert_with(|| {
            self.standard.dropped_type(function)?;
            let mut search = Search {
                destructors: self,
                standard: self.standard,
                pending: vec![function],
                effects: FxHashMap::default(),
                releases: GuardKinds::NONE,
            };
            search.finds_nothing().then_some(search.releases)
        })
    }

    /// Whether the program itself calls a method of `Rc` or `Arc` that may look at a count.
    fn counts_owners(&self) -> bool {
        // A method that is passed as a function is called by a standard shim.
        let is_outside = |caller: &&Symbol| {
            !self.standard.owns(**caller) || caller.short_path().contains(" as Fn")
        };
        *self.counts_owners.get_or_init(|| {
            let callers = self.program.live().iter().filter(is_outside);
            let mut callees = callers.flat_map(|&caller| self.program.references(caller));
            callees.any(|callee| guards::may_count(callee, self.standard))
        })
    }

    fn vtables(&self) -> &[Vtable] {
        self.vtables.get_or_init(|| {
            let constants = self.program.live().iter().filter(|it| it.is_constant());
            let tables = constants.map(|&table| {
                let entries = self.program.references(table);
                let glue = entries.first().filter(|&&it| self.standard.is_glue(it));
                let traits = entries.iter().filter_map(|&method| trait_of(method));
                (glue.copied(), traits.collect())
            });
            tables.collect()
        })
    }

    /// The destructors of the vtables that have a method of a trait that `fits`, if any vtable has.
    fn of_trait(&self, fits: impl Fn(&String) -> bool) -> Option<Vec<Symbol>> {
        let tables = self.vtables().iter();
        let tables = Vec::from_iter(tables.filter(|(_, traits)| traits.iter().any(&fits)));
        (!tables.is_empty()).then(|| tables.iter().filter_map(|(glue, _)| *glue).collect())
    }

    /// The destructors that the `dyn` values in the type or function at `path` may have.
    fn of_trait_objects(&self, path: &str) -> Vec<Symbol> {
        let each = path.split("dyn ").skip(1).map(|bounds| {
            let is_path = |letter: char| letter.is_alphanumeric() || "_:".contains(letter);
            let mut words = bounds.split(|letter| !is_path(letter));
            let name = words.find(|word| word.contains("::"))?;
            // The vtable of a `Fn` or a `FnMut` names the closure itself, except for `FnOnce`.
            let is_call = matches!(&*without_modules(name), "Fn" | "FnMut");
            self.of_trait(|other| other == name || is_call && other.ends_with("::FnOnce"))
        });
        match each.collect::<Option<Vec<_>>>() {
            Some(known) if !known.is_empty() => known.concat(),
            // A trait without methods leaves no mark on its vtables.
            _ => self.vtables().iter().filter_map(|(it, _)| *it).collect(),
        }
    }
}

/// `core::ops::Add` for `<Big as core::ops::Add<u8>>::add`.
fn trait_of(method: Symbol) -> Option<String> {
    let path = without_arguments(&method.path());
    let (name, rest) = path.rsplit_once(" as ")?.1.split_once('>')?;
    (!rest.contains("{closure")).then(|| name.to_owned())
}

/// Goes through all the destructors that one of them runs.
struct Search<'a> {
    destructors: &'a Destructors<'a>,
    standard: &'a Standard,
    pending: Vec<Symbol>,
    effects: FxHashMap<Symbol, Effect>,
    releases: GuardKinds,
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
        let (standard, dropped) = (self.standard, self.standard.dropped_type(function));
        if let Some(kind) = (dropped.as_ref()).and_then(|it| GuardKinds::of_type(it, standard)) {
            self.releases |= kind;
            return true;
        }
        let is_io_error = |path: &String| standard.is(Role::IoError, path);
        if !function.is_defined() || dropped.as_ref().is_some_and(is_io_error) {
            let path = function.path();
            let arguments = path.strip_prefix('<').and_then(|rest| rest.split_once('<'));
            let arguments = arguments.and_then(|(_, rest)| rest.rsplit_once('>'));
            let types = dropped.as_deref().or(arguments.map(|(types, _)| types));
            return self.are_containers(types.unwrap_or_default()) && self.frees_quietly();
        }
        let is_trusted = standard.owns(function)
            && (standard.is_glue(function)
                || dropped.as_ref().is_none_or(|it| self.is_container(it)));
        if !is_trusted {
            let allowed = dropped.map_or(Effect::Nothing, |_| Effect::WritesToArguments);
            return self.effect(function) <= allowed;
        }
        let body = self.destructors.program.body(function);
        if body.instructions().any(Instruction::is_indirect_call) {
            let objects = self.destructors.of_trait_objects(&function.path());
            self.pending.extend(objects);
        }
        (self.pending).extend(body.instructions().filter_map(Instruction::callee));
        true
    }

    /// Whether all the types in a text are containers. This judges code that is not examined.
    fn are_containers(&mut self, types: &str) -> bool {
        let is_path = |letter: char| letter.is_alphanumeric() || "_:".contains(letter);
        types.split(|letter| !is_path(letter)).all(|word| {
            if self.standard.is(Role::IoError, word) {
                // An `io::Error` may own any other error.
                let errors = self.destructors.of_trait(|name| name.ends_with("::Error"));
                self.pending.extend(errors.unwrap_or_default());
                return true;
            }
            word != "dyn" && (!word.contains("::") || self.is_container(word))
        })
    }

    /// `Rc` is a container too, and its share matters only to a program that counts owners.
    fn is_container(&mut self, path: &str) -> bool {
        if self.standard.is(Role::SharedPointer, path) && self.destructors.counts_owners() {
            self.releases |= GuardKinds::OWNER;
        }
        self.standard.is(Role::Container, path)
    }

    fn is_free(&self, function: Symbol) -> bool {
        function.name == "free" || self.standard.is(Role::Free, &function.path())
    }

    /// A program's own allocator may count what is freed, also within the standard library.
    fn frees_quietly(&mut self) -> bool {
        let mut roots = self.destructors.program.roots().into_iter();
        let free = roots.find(|&root| self.is_free(root));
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
            if effect == Effect::Observable {
                break;
            }
        }
        self.effects.insert(function, effect);
        effect
    }

    fn effect_of(&mut self, instruction: &Instruction, flow: &Flow) -> Effect {
        if instruction.is_synchronising() || instruction.is_indirect_call() {
            return Effect::Observable;
        }
        let written = (flow.written_by(instruction)).map_or(Effect::Nothing, of_writing);
        let Some(callee) = instruction.callee().filter(|_| !instruction.is_copy()) else {
            return written;
        };
        if self.standard.dropped_type(callee).is_some() {
            self.pending.push(callee);
            return Effect::Nothing;
        }
        if !callee.is_defined() {
            let is_quiet = match callee.name.starts_with("llvm.") {
                true => !instruction.has("ptr"),
                false => self.standard.is(Role::Abort, &callee.path()) || self.is_free(callee),
            };
            return if is_quiet {
                written
            } else {
                Effect::Observable
            };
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

fn of_writing(memory: Memory) -> Effect {
    match memory {
        Memory::Slot(_) => Effect::Nothing,
        Memory::Parameter(_) => Effect::WritesToArguments,
        Memory::Elsewhere => Effect::Observable,
    }
}
