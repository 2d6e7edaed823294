//! The functions that the program can reach, as the IR lists them.

use super::{Build, Graph};
use crate::bundle::{files, ir};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::PathBuf;

/// A stack slot of at most this many bytes ends up in registers.
const SMALL_SLOT: u64 = 32;
/// A frame is large from this many bytes, in the function and in all that could be inlined into it.
const LARGE_FRAME: u64 = 128;

/// A function or closure that the program can reach, with its type parameters filled in.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Instance {
    /// Where it is written: in a macro's rules if it comes from there, and at a built-in derive.
    pub file: PathBuf,
    pub line: u32,
    /// Such as `<kit::Big as core::ops::arith::Add<u32>>::add`.
    pub symbol: String,
    /// Whether it has a large frame, and runs below a recursive function.
    pub would_swell_recursion: bool,
}

impl Graph {
    /// Every function that runs in some build, the standard library's generic ones included.
    pub fn instances(&self) -> Vec<Instance> {
        let mut known = FxHashMap::default();
        let mut canonical = |file| {
            let entry = known.entry(file);
            PathBuf::clone(entry.or_insert_with_key(|file| files::canonical(file)))
        };
        let large = large_frames_below_recursion(&self.builds[0]);
        let reachable = self.builds.iter().flat_map(|build| build.program.live());
        let instances = reachable.filter_map(|function| {
            Some(Instance {
                would_swell_recursion: large.contains(function),
                ..Instance::with(*function, &mut canonical)?
            })
        });
        instances.collect()
    }
}

impl Instance {
    pub fn of(function: ir::Symbol) -> Option<Self> {
        Self::with(function, files::canonical)
    }

    fn with(function: ir::Symbol, mut canonical: impl FnMut(PathBuf) -> PathBuf) -> Option<Self> {
        let location = function.location()?;
        Some(Self {
            file: canonical(location.file),
            line: location.line,
            symbol: function.path(),
            would_swell_recursion: false,
        })
    }
}

fn large_frames_below_recursion(build: &Build) -> FxHashSet<ir::Symbol> {
    let references = |&symbol: &ir::Symbol| (symbol, build.program.references(symbol));
    let callees: FxHashMap<_, _> = build.program.live().iter().map(references).collect();
    let has_large_frame = |&function: &ir::Symbol| {
        let (mut seen, mut pending, mut bytes) = (FxHashSet::default(), vec![function], 0);
        while let Some(next) = pending.pop().filter(|_| bytes < LARGE_FRAME) {
            bytes += next
                .stack_slots()
                .filter(|&it| it > SMALL_SLOT)
                .sum::<u64>();
            pending.extend(callees[&next].iter().filter(|&&callee| seen.insert(callee)));
        }
        bytes >= LARGE_FRAME
    };
    let below = on_or_below_a_cycle(&callees).filter(|symbol| !symbol.is_standard());
    below.filter(has_large_frame).collect()
}

/// The functions that are left once each one without callers has been taken away, again and again.
/// A vtable is never taken away, since a recursion through it shows no call.
fn on_or_below_a_cycle(
    callees: &FxHashMap<ir::Symbol, Vec<ir::Symbol>>,
) -> impl Iterator<Item = ir::Symbol> {
    let mut callers = FxHashMap::<_, usize>::default();
    for &callee in callees.values().flatten() {
        *callers.entry(callee).or_default() += 1;
    }
    let mut free: Vec<_> = callees
        .keys()
        .filter(|it| !callers.contains_key(it))
        .collect();
    while let Some(symbol) = free.pop() {
        for callee in &callees[symbol] {
            let count = callers.entry(*callee).or_default();
            *count -= 1;
            free.extend((*count == 0 && callee.is_function()).then_some(callee));
        }
    }
    (callers.into_iter())
        .filter_map(|(symbol, count)| (count > 0 && symbol.is_function()).then_some(symbol))
}
