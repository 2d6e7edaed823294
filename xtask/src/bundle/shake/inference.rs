//! Draws every conclusion from a set of [`Rule`]s, in time linear in their size.

use super::rules::{Fact, Rule};
use crate::bundle::names::ItemId;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
pub struct Facts {
    known: FxHashSet<Fact>,
    /// Each rule's item, and how many of its facts are still missing.
    rules: Vec<(ItemId, usize)>,
    waiting: FxHashMap<Fact, Vec<usize>>,
    unvisited: Vec<ItemId>,
}

impl Facts {
    pub fn new(rules: Vec<Rule>) -> Self {
        let mut facts = Self::default();
        let (certain, pending): (Vec<_>, Vec<_>) =
            rules.into_iter().partition(|rule| rule.facts.is_empty());
        for (index, rule) in pending.into_iter().enumerate() {
            facts.rules.push((rule.item, rule.facts.len()));
            for fact in rule.facts {
                facts.waiting.entry(fact).or_default().push(index);
            }
        }
        facts.keep(certain.into_iter().map(|rule| rule.item));
        facts
    }

    pub fn keep(&mut self, items: impl IntoIterator<Item = ItemId>) {
        items
            .into_iter()
            .for_each(|item| self.learn(Fact::Live(item)));
    }

    pub fn learn(&mut self, fact: Fact) {
        let mut news = vec![fact];
        while let Some(fact) = news.pop() {
            if !self.known.insert(fact) {
                continue;
            }
            if let Fact::Live(item) = fact {
                self.unvisited.push(item);
            }
            for rule in self.waiting.remove(&fact).unwrap_or_default() {
                let (item, missing) = &mut self.rules[rule];
                *missing -= 1;
                news.extend((*missing == 0).then_some(Fact::Live(*item)));
            }
        }
    }

    pub fn holds(&self, fact: Fact) -> bool {
        self.known.contains(&fact)
    }

    pub fn is_live(&self, item: ItemId) -> bool {
        self.holds(Fact::Live(item))
    }

    /// A live item whose own code has not been read yet.
    pub fn next_unvisited(&mut self) -> Option<ItemId> {
        self.unvisited.pop()
    }
}
