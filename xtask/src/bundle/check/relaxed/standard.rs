//! Learns what the installed standard library calls its types and functions.
//!
//! Its private paths change in most releases, so none is written here. A small probe that uses only
//! the public API is compiled once for each compiler, and the names are read from the probe's IR:
//!
//! ```text
//! fn io_error(_: io::Error) {}     ->     call @core::ptr::drop_in_place::<std::io::error::Error>
//! ```

use crate::bundle::files::{fingerprint, read_json, write_whole};
use crate::bundle::ir::{self, Program, Symbol, without_arguments};
use crate::bundle::rustc::{Compiled, Compiler, Product};
use crate::bundle::syntax::Edition;
use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Mutex, PoisonError};

const PROBE: &str = include_str!("probe.txt");
const FLAGS: [&str; 4] = [
    "--cap-lints=allow",
    "--crate-type=lib",
    "-Cdebug-assertions=on",
    "-Coverflow-checks=off",
];
/// The probe's own type, which has a destructor.
const OWN: &str = "Main::Own";

/// What a type or a function is for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Role {
    /// A type that owns nothing but memory and its elements, or a private part of one.
    Container,
    SharedPointer,
    Cell,
    SharedBorrow,
    UniqueBorrow,
    Lock,
    IoError,
    String,
    /// A function that only puts a message together, or a type whose methods all do.
    Format,
    Print,
    PrintError,
    Expect,
    /// Starts a panic for a macro that was given a message.
    Panic,
    /// Starts a panic with any value.
    Throw,
    /// Called by a debug build where the program's behaviour is undefined.
    Undefined,
    /// Aborts where a pointer is misused, or where a panic meets another.
    Abort,
    Free,
    Catch,
    /// Tells the program a size.
    Measure,
}

/// Which names to take from a function of the probe.
#[derive(Clone, Copy)]
enum Reading {
    /// The callees that return, apart from destructors.
    Callees,
    /// The same, with the type in the place of each method.
    Owners,
    /// The callees that never return.
    Exits,
    /// The types of its parameters.
    Parameters,
    /// The types of its parameters, and of all that they drop.
    Parts,
    /// The prebuilt functions that it leads to.
    Prebuilt,
}

const READINGS: [(Role, &str, Reading); 19] = [
    (Role::Container, "container", Reading::Parts),
    (Role::SharedPointer, "shared_pointer", Reading::Parameters),
    (Role::Cell, "cell", Reading::Parameters),
    (Role::SharedBorrow, "shared_borrow", Reading::Parameters),
    (Role::UniqueBorrow, "unique_borrow", Reading::Parameters),
    (Role::Lock, "lock", Reading::Parameters),
    (Role::IoError, "io_error", Reading::Parameters),
    (Role::String, "string", Reading::Parameters),
    (Role::Format, "format", Reading::Owners),
    (Role::Print, "print", Reading::Callees),
    (Role::PrintError, "print_error", Reading::Callees),
    (Role::Expect, "expect", Reading::Callees),
    (Role::Panic, "panic", Reading::Exits),
    (Role::Throw, "throw", Reading::Exits),
    (Role::Undefined, "undefined", Reading::Exits),
    (Role::Abort, "abort", Reading::Prebuilt),
    (Role::Free, "free", Reading::Prebuilt),
    (Role::Catch, "catch", Reading::Callees),
    (Role::Measure, "measure", Reading::Callees),
];

/// These roles forbid a difference, so the check would be looser without them. The others only
/// allow one.
const FORBIDDING: [Role; 5] = [
    Role::SharedPointer,
    Role::Cell,
    Role::Free,
    Role::Catch,
    Role::Measure,
];

#[derive(Serialize, Deserialize)]
pub struct Standard {
    /// The path of the compiler's destructor for a type, before and after that type.
    glue: (String, String),
    /// The same for the `drop` method of a type.
    drop_method: (String, String),
    /// How the source paths start of the crates that the library itself uses, such as hashbrown.
    dependencies: BTreeSet<String>,
    /// Paths without their generic arguments.
    names: BTreeMap<Role, BTreeSet<String>>,
}

impl Standard {
    /// The library of `rustc`, for the target that `target_flag` may name. The answer is kept in
    /// `cache`, which is a folder of that compiler's own.
    pub fn of(rustc: &Path, target_flag: Option<String>, cache: &Path) -> Result<&'static Self> {
        // The configurations are checked side by side, and one probe serves them all.
        static PROBING: Mutex<()> = Mutex::new(());
        let _turn = PROBING.lock().unwrap_or_else(PoisonError::into_inner);

        let key = fingerprint((PROBE, include_str!("standard.rs"), &target_flag));
        let file = cache.join(format!("standard-{key:016x}.json"));
        if let Some(known) = read_json(&file) {
            return Ok(Box::leak(known));
        }
        let compiled = Self::compile_probe(rustc, target_flag, cache)?;
        ensure!(compiled.is_success, ir::UNREADABLE);
        let standard = Self::learn(&Program::new(vec![compiled.ir()?])).context(ir::UNREADABLE)?;
        write_whole(&file, &serde_json::to_vec(&standard)?)?;
        Ok(Box::leak(Box::new(standard)))
    }

    pub fn compile_probe(
        rustc: &Path,
        target_flag: Option<String>,
        scratch: &Path,
    ) -> Result<Compiled> {
        let flags = FLAGS.map(str::to_owned).into_iter().chain(target_flag);
        let compiler = Compiler {
            rustc,
            edition: Edition::Edition2018,
            flags: flags.collect(),
            scratch,
        };
        compiler.compile(PROBE, Product::Ir)
    }

    pub fn learn(probe: &Program) -> Result<Self> {
        let function = |name| {
            let found = probe.find(&format!("probe_{name}"));
            found.context("the probe lacks a function")
        };
        let below = probe.reachable(vec![function("destructor")?]).into_iter();
        let mut destructors = below.filter_map(|symbol| {
            let path = symbol.path();
            let (before, after) = path.split_once(OWN)?;
            Some((before.to_owned(), after.to_owned()))
        });
        let mut standard = Self {
            glue: destructors.next().context("the probe drops nothing")?,
            drop_method: destructors.next_back().context("the probe has no `drop`")?,
            dependencies: probe.live().iter().filter_map(dependency).collect(),
            names: BTreeMap::new(),
        };
        for (role, name, reading) in READINGS {
            let names = standard.read(probe, function(name)?, reading);
            let is_missing = names.is_empty() && FORBIDDING.contains(&role);
            ensure!(!is_missing, "the probe's `{name}` shows nothing");
            standard.names.insert(role, names);
        }
        Ok(standard)
    }

    fn read(&self, probe: &Program, function: Symbol, reading: Reading) -> BTreeSet<String> {
        let body = probe.body(function);
        let steps = body.blocks.iter().flat_map(|block| block.windows(2));
        let calls = steps.filter_map(|it| Some((it[0].callee()?, it[1].opcode() == "unreachable")));
        let (exits, returning): (Vec<_>, Vec<_>) = calls.partition(|&(_, is_exit)| is_exit);
        let callees = returning.iter().map(|&(callee, _)| callee);
        // The probe cannot help formatting and panicking in functions that are about something else.
        let is_plain = |function: &Symbol| {
            let path = function.path();
            let is_incidental =
                self.is_method_of(Role::Format, &path) || self.is(Role::Panic, &path);
            !is_incidental && !path.starts_with("llvm.") && self.dropped_type(*function).is_none()
        };
        let plain = callees.clone().filter(is_plain);
        let below = probe.reachable(vec![function]).into_iter();
        let paths: Vec<_> = match reading {
            Reading::Callees => plain.map(Symbol::path).collect(),
            Reading::Owners => plain.map(|callee| owner(&callee.path())).collect(),
            Reading::Exits => exits.iter().map(|(callee, _)| callee.path()).collect(),
            Reading::Parameters => callees.filter_map(|it| self.dropped_type(it)).collect(),
            Reading::Parts => below.filter_map(|it| self.dropped_type(it)).collect(),
            Reading::Prebuilt => below
                .filter(|it| !it.is_defined() && is_plain(it))
                .map(Symbol::path)
                .collect(),
        };
        paths.iter().map(|path| without_arguments(path)).collect()
    }

    /// Whether the function or the type at `path` has this role, whatever its generic arguments.
    pub fn is(&self, role: Role, path: &str) -> bool {
        self.has(role, &without_arguments(path))
    }

    /// Whether the function at `path` belongs to a type with this role, or has the role itself.
    pub fn is_method_of(&self, role: Role, path: &str) -> bool {
        self.has(role, &owner(path))
    }

    fn has(&self, role: Role, name: &str) -> bool {
        (self.names.get(&role)).is_some_and(|names| names.contains(name))
    }

    /// Whether the source of `function` came with the compiler.
    pub fn owns(&self, function: Symbol) -> bool {
        function.is_standard()
            || dependency(&function).is_some_and(|start| self.dependencies.contains(&start))
    }

    /// The type that `function` destroys, if it is a destructor.
    pub fn dropped_type(&self, function: Symbol) -> Option<String> {
        let path = function.path();
        let dropped = between(&path, &self.glue).or(between(&path, &self.drop_method));
        dropped.map(str::to_owned)
    }

    /// Whether `function` is the destructor that the compiler makes for a type. That one runs the
    /// type's own `drop`, if there is one, and then the destructors of its fields.
    pub fn is_glue(&self, function: Symbol) -> bool {
        between(&function.path(), &self.glue).is_some()
    }
}

fn between<'a>(path: &'a str, (before, after): &(String, String)) -> Option<&'a str> {
    path.strip_prefix(before)?.strip_suffix(after)
}

/// `Vec` for `<Vec<u8>>::len` and for `<Vec<u8> as Drop>::drop`. A free function is its own owner.
fn owner(path: &str) -> String {
    let plain = without_arguments(path);
    let mut parts = plain.trim_start_matches('<').split([' ', '>']);
    parts.next().unwrap_or_default().to_owned()
}

/// The path of a function's source file as far as the name of its crate, which tells the standard
/// library's hashbrown from the program's.
fn dependency(function: &Symbol) -> Option<String> {
    let name = function.crate_name().filter(|_| !function.is_standard())?;
    let file = function.location()?.file;
    let (folder, _) = file.to_str()?.rsplit_once(&format!("{name}-"))?;
    Some(format!("{folder}{name}"))
}
