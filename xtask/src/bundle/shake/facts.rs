//! What is known to be needed, and what follows from that, in time linear in the number of rules.

use crate::bundle::resolve::{ItemId, Part};
use rustc_hash::FxHashMap;
use std::collections::VecDeque;

/// How much the compiler has told about a piece of code. Less knowledge keeps more.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Debug)]
pub enum Code {
    /// Every function that it can call is among the instances.
    Traced,
    /// It never runs, but has to compile: it needs the signatures of all that it may call.
    Idle,
    /// It was not compiled here, and may run on the judge: it needs all that it may call, whole.
    Unseen,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub enum Fact {
    /// Such code needs the item, or for a function its signature.
    Needed(ItemId, Code),
    /// The function keeps its body, which is such code.
    Body(ItemId, Code),
    /// Nothing is cut from the item.
    Whole(ItemId),
    /// A call takes this rule of this macro.
    Rule(ItemId, usize),
    /// Such code mentions a member of this name.
    Named(&'static str, Code),
    /// Traced code mentions a member of this name, and yet no instance has it.
    Unexplained(&'static str),
    /// An impl within some code, which is not in the index, may define a member of this name.
    Defined(&'static str),
    /// A path leads through a type or trait of the first name to a member of the second.
    Inherent(&'static str, &'static str),
    /// It is reached through a value, or through a type that cannot be told.
    Associated(&'static str),
    /// A member of this name may be missing on the judge, so that another is found.
    Contested(&'static str),
    /// A type of this name that is not the program's is in use.
    Foreign(&'static str),
    /// A bound can be met in this way, by its place in the list of them.
    Proof(usize),
}

impl Fact {
    pub fn live(item: ItemId) -> Self {
        Self::Needed(item, Code::Traced)
    }

    /// That a part of an item is kept, as such code.
    pub fn about(item: ItemId, part: Part, code: Code) -> Self {
        match part {
            Part::Signature => Self::Needed(item, code),
            Part::Body => Self::Body(item, code),
        }
    }

    /// The same for code that is better known, which follows from it.
    fn weaker(self) -> Option<Self> {
        let lower = |code| match code {
            Code::Traced => None,
            Code::Idle => Some(Code::Traced),
            Code::Unseen => Some(Code::Idle),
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
    news: VecDeque<Fact>,
}

impl Facts {
    /// Learns `conclusion` once all of the `premises` hold.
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
        if self.holds(fact) {
            return;
        }
        let mut pending = vec![(fact, self.current)];
        while let Some((fact, cause)) = pending.pop() {
            if self.holds(fact) {
                continue;
            }
            self.known.insert(fact, cause);
            self.news.push_back(fact);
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

    pub fn holds(&self, fact: Fact) -> bool {
        self.known.contains_key(&fact)
    }

    pub fn is_live(&self, item: ItemId) -> bool {
        self.holds(Fact::live(item))
    }

    pub fn has_body(&self, function: ItemId) -> bool {
        self.holds(Fact::Body(function, Code::Traced))
    }

    pub fn cause(&self, fact: Fact) -> Option<Fact> {
        self.known.get(&fact).copied().flatten()
    }

    pub fn count(&self) -> usize {
        self.known.len()
    }

    /// A fact that has not been acted on yet.
    pub fn next_news(&mut self) -> Option<Fact> {
        self.current = self.news.pop_front();
        self.current
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn concludes_only_from_all_premises() {
        let mut facts = Facts::default();
        let [traced, foreign] = [Fact::Named("a", Code::Traced), Fact::Foreign("b")];
        facts.when([traced, foreign], Fact::Foreign("c"));
        facts.learn(Fact::Named("a", Code::Unseen));
        assert!(facts.holds(traced) && !facts.holds(Fact::Foreign("c")));
        facts.learn(foreign);
        assert!(facts.holds(Fact::Foreign("c")));
    }
}
