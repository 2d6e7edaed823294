//! What is known to be needed, and what follows from that, in time linear in the number of rules.

use crate::bundle::resolve::{Header, ItemId, Part, Type};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// How much the builds have shown of what a piece of code calls. Each level keeps more than the one
/// before. A fact has the level of the code that gives rise to it: `Needed(item, Runs)` says that
/// running code needs `item`, not that `item` runs.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Code {
    /// Every function that the code can call is among the instances.
    Runs,
    /// The code never runs. To compile, it needs the signatures of all that it may call.
    CompilesOnly,
    /// The code may run on the judge, and no build shows what it calls there. It needs all that it
    /// may call, with the bodies.
    Untraced,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Fact {
    /// Code at this level needs the item, or for a function its signature.
    Needed(ItemId, Code),
    /// The function keeps its body, which is code at this level.
    Body(ItemId, Code),
    /// Nothing is cut from the item.
    Whole(ItemId),
    /// The constants that choose among this code's branches may have other values on the judge.
    OtherArms(ItemId, Part),
    /// A call takes this rule of this macro.
    Rule(ItemId, usize),
    /// Code at this level names this member in any way: `a.len()`, `Row::len`, or `a + b` for `add`.
    Named(&'static str, Code),
    /// The member is named after a type or a trait of the program: `Row::len`.
    OfOwner(&'static str, &'static str),
    /// The member is named after a value, or after a type that cannot be told: `a.len()`.
    OfAnyOwner(&'static str),
    /// Code names this member of a trait, and has the trait in scope.
    InScope(ItemId),
    /// A method that running code calls and the IR lacks, such as one in `if false`.
    WithoutInstance(&'static str),
    /// An impl within a function, which is not in the index, may define this member.
    Defined(&'static str),
    /// A member of this name may be missing on the judge, so that a call finds another.
    MayBeAbsent(&'static str),
    /// A type of this name, from outside the program, is in use.
    ForeignType(&'static str),
    /// An impl meets a bound. The number is an index into the trait solver's proofs.
    Proof(usize),
}

impl Fact {
    pub fn live(item: ItemId) -> Self {
        Self::Needed(item, Code::Runs)
    }

    /// The fact that a part of an item is kept, as code at this level.
    pub fn about(item: ItemId, part: Part, code: Code) -> Self {
        match part {
            Part::Signature => Self::Needed(item, code),
            Part::Body => Self::Body(item, code),
        }
    }

    /// The fact that a type is in use, unless it is a form such as `&T`.
    pub fn use_of(used: &Type) -> Option<Self> {
        let foreign = used.is_nominal().then(|| Self::ForeignType(used.name()));
        used.item().map(Self::live).or(foreign)
    }

    /// The facts that the trait and all the types of an impl are in use.
    pub fn all_in_use(header: &Header) -> impl Iterator<Item = Self> {
        let types = header.types().filter_map(Self::use_of);
        types.chain(header.own_trait().map(Self::live))
    }

    /// The same fact for code that is better known, which follows from this one.
    fn weaker(self) -> Option<Self> {
        let lower = |code| match code {
            Code::Runs => None,
            Code::CompilesOnly => Some(Code::Runs),
            Code::Untraced => Some(Code::CompilesOnly),
        };
        match self {
            Self::Needed(item, code) => Some(Self::Needed(item, lower(code)?)),
            Self::Body(item, code) => Some(Self::Body(item, lower(code)?)),
            Self::Named(name, code) => Some(Self::Named(name, lower(code)?)),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct Facts {
    /// Each fact, with the one that first led to it. A root has none.
    known: FxHashMap<Fact, Option<Fact>>,
    /// The cause of whatever is learnt now.
    pub current: Option<Fact>,
    /// Each rule's conclusion, and how many of its premises are still missing.
    rules: Vec<(Fact, usize)>,
    waiting: FxHashMap<Fact, Vec<usize>>,
    unvisited: VecDeque<Fact>,
}

impl Facts {
    /// Learns `conclusion` once all of the `premises` are known.
    pub fn when(&mut self, premises: impl IntoIterator<Item = Fact>, conclusion: Fact) {
        let mut missing = 0;
        for premise in premises
            .into_iter()
            .filter(|premise| !self.known.contains_key(premise))
        {
            self.waiting
                .entry(premise)
                .or_default()
                .push(self.rules.len());
            missing += 1;
        }
        match missing {
            0 => self.learn(conclusion),
            _ => self.rules.push((conclusion, missing)),
        }
    }

    pub fn learn(&mut self, fact: Fact) {
        if self.contains(fact) {
            return;
        }
        let mut pending = vec![(fact, self.current)];
        while let Some((fact, cause)) = pending.pop() {
            if self.contains(fact) {
                continue;
            }
            self.known.insert(fact, cause);
            self.unvisited.push_back(fact);
            pending.extend(fact.weaker().map(|weaker| (weaker, Some(fact))));
            for rule in self.waiting.remove(&fact).unwrap_or_default() {
                let (conclusion, missing) = &mut self.rules[rule];
                *missing -= 1;
                pending.extend((*missing == 0).then_some((*conclusion, Some(fact))));
            }
        }
    }

    pub fn need(&mut self, items: impl IntoIterator<Item = ItemId>, code: Code) {
        self.extend(items.into_iter().map(|item| Fact::Needed(item, code)));
    }

    pub fn extend(&mut self, facts: impl IntoIterator<Item = Fact>) {
        facts.into_iter().for_each(|fact| self.learn(fact));
    }

    pub fn contains(&self, fact: Fact) -> bool {
        self.known.contains_key(&fact)
    }

    pub fn is_live(&self, item: ItemId) -> bool {
        self.contains(Fact::live(item))
    }

    pub fn has_body(&self, function: ItemId) -> bool {
        self.contains(Fact::Body(function, Code::Runs))
    }

    pub fn cause(&self, fact: Fact) -> Option<Fact> {
        self.known.get(&fact).copied().flatten()
    }

    pub fn count(&self) -> usize {
        self.known.len()
    }

    /// A fact that has not been acted on yet.
    pub fn next_unvisited(&mut self) -> Option<Fact> {
        self.current = self.unvisited.pop_front();
        self.current
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn concludes_only_from_all_premises() {
        let mut facts = Facts::default();
        let [traced, foreign] = [Fact::Named("a", Code::Runs), Fact::ForeignType("b")];
        facts.when([traced, foreign], Fact::ForeignType("c"));
        facts.learn(Fact::Named("a", Code::Untraced));
        assert!(facts.contains(traced) && !facts.contains(Fact::ForeignType("c")));
        facts.learn(foreign);
        assert!(facts.contains(Fact::ForeignType("c")));
    }
}
