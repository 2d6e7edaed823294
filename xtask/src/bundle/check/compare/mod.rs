//! Walks two programs from `main` in step, and pairs what they call by where they call it. No path
//! has to be mapped: a function is the same as another if it does the same.
//!
//! Each pair of functions has to pass one of these, from the strictest on:
//!
//! | Test | Lets through | For |
//! |---|---|---|
//! | [`lockstep`] | Other names and panic locations | Any function |
//! | The same, on each one's [`essence`] | Freeing memory at another moment, or letting go of [`holds`] unnoticed; text for standard error | Any function |
//! | [`outline`] | Other loads and stores | One that handles a closure whose edition changed |
//! | [`references`] | All but what it calls | The standard library's, given such a closure or a type's name |

mod closures;
mod destructors;
mod essence;
mod flow;
mod holds;
mod lockstep;
mod messages;
mod outline;
mod references;
#[cfg(test)]
mod tests;
mod volatile;

pub use closures::Closures;
pub use destructors::dropped_type;

use crate::bundle::ir::{Body, Instruction, Program, Symbol, Word};
use destructors::Destructors;
use essence::Essence;
use holds::Observers;
use lockstep::{Bijection, Matcher};
use rustc_hash::{FxHashMap, FxHashSet};
use std::cell::{OnceCell, RefCell};

/// Something of Cargo's build, then its counterpart in the bundle.
pub type Both<T> = [T; 2];

/// Two things that have to be the same for the code that names them to be.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Link {
    Symbols(Both<Symbol>),
    TypeIds(Both<&'static str>),
}

/// The debug information nodes of the instructions at fault, or of those that made a link.
pub type Nodes = Both<Option<&'static str>>;

#[derive(Clone)]
pub enum Mismatch {
    Instructions(Box<Both<Instruction>>),
    Constants(Both<Symbol>, Nodes),
    /// One static or type of either program stands for two of the other.
    Identity,
    /// Only one of the programs has this.
    Unpaired(Symbol),
    Whole,
}

/// One step on the way from a root to a difference.
#[derive(Clone, Copy)]
pub struct Step {
    pub symbols: Both<Symbol>,
    /// Where the step before refers to them.
    pub from: Nodes,
}

pub struct Divergence {
    pub mismatch: Mismatch,
    /// The symbols that differ, then each pair that led to them.
    pub trail: Vec<Step>,
}

pub struct Side<'a> {
    program: &'a Program,
    destructors: Destructors<'a>,
    observers: Observers<'a>,
}

pub struct Comparison<'a> {
    sides: Both<Side<'a>>,
    /// The bundle again, with each line elsewhere.
    shifted: Option<&'a Program>,
    closures: Closures<'a>,
    catches_panics: OnceCell<bool>,
    constants: RefCell<FxHashMap<Both<Symbol>, Option<Vec<Link>>>>,
}

type Outcome = Result<Vec<(Link, Nodes)>, Mismatch>;

impl<'a> Comparison<'a> {
    pub fn new(
        programs: Both<&'a Program>,
        shifted: Option<&'a Program>,
        closures: Closures<'a>,
    ) -> Self {
        Self {
            sides: programs.map(|program| Side {
                program,
                destructors: Destructors::new(program),
                observers: Observers::new(program),
            }),
            shifted,
            closures,
            catches_panics: OnceCell::new(),
            constants: RefCell::default(),
        }
    }

    pub fn differences(&self) -> Vec<Divergence> {
        let programs = self.sides.each_ref().map(|side| side.program);
        let (roots, unpaired) = references::by_name(programs.map(Program::roots));
        let whole = |mismatch| Divergence {
            mismatch,
            trail: Vec::new(),
        };
        let mut differences = Vec::from_iter(
            unpaired
                .concat()
                .into_iter()
                .map(Mismatch::Unpaired)
                .map(whole),
        );
        if roots.is_empty() || programs[0].assembly() != programs[1].assembly() {
            differences.push(whole(Mismatch::Whole));
        }

        let mut seen: FxHashSet<_> = roots.iter().copied().map(Link::Symbols).collect();
        // Each pair to compare, with the position here of the pair that led to it.
        let first = |symbols| {
            (
                Step {
                    symbols,
                    from: [None; 2],
                },
                None,
            )
        };
        let mut steps: Vec<(Step, Option<usize>)> = roots.into_iter().map(first).collect();
        let (mut statics, mut type_ids) = (Bijection::default(), Bijection::default());
        for position in 0.. {
            let Some(&(Step { symbols, .. }, _)) = steps.get(position) else {
                break;
            };
            let is_static = symbols[0].is_defined() && !symbols[0].is_function();
            let (links, mut mismatch) = match self.symbols(symbols) {
                Ok(_) if is_static && !statics.bind(symbols) => {
                    (Vec::new(), Some(Mismatch::Identity))
                }
                Ok(links) => (links, None),
                // Going on by names finds more that can be repaired in one round.
                Err(mismatch) => (references::likely(self, symbols), Some(mismatch)),
            };
            for (link, from) in links.into_iter().filter(|&(link, _)| seen.insert(link)) {
                match link {
                    Link::Symbols(symbols) => steps.push((Step { symbols, from }, Some(position))),
                    Link::TypeIds(ids) if type_ids.bind(ids) => {}
                    Link::TypeIds(_) => mismatch = Some(Mismatch::Identity),
                }
            }
            let trail = std::iter::successors(Some(position), |&position| steps[position].1);
            differences.extend(mismatch.map(|mismatch| Divergence {
                mismatch,
                trail: trail.map(|position| steps[position].0).collect(),
            }));
        }
        differences
    }

    fn symbols(&self, symbols: Both<Symbol>) -> Outcome {
        let [cargo, bundle] = symbols;
        let outcome = match cargo.is_defined() && bundle.is_defined() {
            true => self.definitions(symbols),
            // One crate may have its own copy of what another takes from the standard library.
            false if cargo.name == bundle.name || cargo.path() == bundle.path() => Ok(Vec::new()),
            false if cargo.is_copy_of(bundle) || bundle.is_copy_of(cargo) => Ok(Vec::new()),
            false => Err(Mismatch::Whole),
        };
        let is_unseen = |side: usize| self.sides[side].destructors.is_unseen(symbols[side]);
        outcome.or_else(|mismatch| {
            (is_unseen(0) && is_unseen(1))
                .then(Vec::new)
                .ok_or(mismatch)
        })
    }

    fn definitions(&self, symbols: Both<Symbol>) -> Outcome {
        let bodies = self.bodies(symbols);
        let exact = Matcher::new(self, bodies.each_ref()).exact();
        if exact.is_ok() || !symbols.iter().all(|symbol| symbol.is_function()) {
            return exact;
        }
        let unwinds = *self.catches_panics.get_or_init(|| self.catches_panics());
        let [cargo, bundle] = bodies;
        let essences = [(cargo, 0), (bundle, 1)]
            .map(|(body, side)| Essence::of(body, &self.sides[side].destructors, unwinds));
        let bodies = essences.each_ref().map(|essence| &essence.body);
        let mut links =
            Matcher::of_essences(self, bodies)
                .exact()
                .or_else(
                    |mismatch| match symbols.iter().all(|symbol| symbol.is_standard()) {
                        true => references::compare(self, symbols).ok_or(mismatch),
                        false => outline::compare(self, symbols, bodies).unwrap_or(Err(mismatch)),
                    },
                )?;
        let (formatters, _) = references::by_name(essences.map(|essence| essence.formatters));
        links.extend(
            formatters
                .into_iter()
                .map(|pair| (Link::Symbols(pair), [None; 2])),
        );
        Ok(links)
    }

    fn bodies(&self, [cargo, bundle]: Both<Symbol>) -> Both<Body> {
        let mut body = self.sides[1].program.body(bundle);
        if let Some(shifted) = self.shifted {
            volatile::mask(&mut body, bundle, self.sides[1].program, shifted);
        }
        [self.sides[0].program.body(cargo), body]
    }

    /// What has to hold for two pieces of constant data to be the same; `None` if they are not.
    fn constants(&self, symbols: Both<Symbol>) -> Option<Vec<Link>> {
        if let Some(known) = self.constants.borrow().get(&symbols) {
            return known.clone();
        }
        let bodies = self.bodies(symbols);
        let links = match are_panic_locations(&bodies) {
            true => Some(Vec::new()),
            // A vtable holds the size of its closure.
            false => (Matcher::new(self, bodies.each_ref()).exact().ok())
                .or_else(|| references::compare_vtables(self, symbols)),
        };
        let links = links.map(|links| links.into_iter().map(|(link, _)| link).collect());
        self.constants.borrow_mut().insert(symbols, links.clone());
        links
    }

    /// Threads catch them too. Whatever does so, does it through this intrinsic's wrapper.
    fn catches_panics(&self) -> bool {
        let program = self.sides[0].program;
        let reachable = program.reachable(program.roots());
        (reachable.iter())
            .any(|symbol| symbol.name == "__rust_try" || symbol.name.contains("catch_unwind"))
    }
}

/// Whether each is a pointer to the name of a source file, then its length, a line and a column.
/// An included file may have any name, and the bundle has only one.
fn are_panic_locations(constants: &Both<Body>) -> bool {
    let [cargo, bundle] = constants.each_ref().map(|Body { header, .. }| {
        let arrays = header.words.iter().filter(|&&word| word == Word::Text("x"));
        match Vec::from_iter(header.globals())[..] {
            [file] if arrays.count() == 2 => file.string(),
            _ => None,
        }
    });
    cargo.is_some_and(|name| name.ends_with('\0'))
        && bundle.is_some_and(|name| name.ends_with(".rs\0"))
}
