//! Finds the tests of default features that the user has not chosen. Such a feature often selects
//! a local test harness, which must not reach the judge unasked.

use super::apply::owner;
use super::{Conditions, name_and_value, reduce};
use crate::bundle::load::{Hazard, Role, Witness};
use crate::bundle::place::Place;
use crate::bundle::syntax::{Attribute, Node, SyntaxKind, Token, Tokens, TopEntryPoint, Tree};
use anyhow::{Result, bail};

impl Conditions<'_> {
    /// Refuses a predicate, in code that stays, if such a feature decides it.
    pub fn ensure_chosen(&self, predicate: &[Token]) -> Result<()> {
        match self.objection(predicate) {
            Some(objection) => bail!(objection),
            None => Ok(()),
        }
    }

    /// The tests among the attributes that [`Self::apply`] is about to settle.
    pub fn unchosen_tests(
        &self,
        tokens: &[Token],
        entry: TopEntryPoint,
        role: Role,
    ) -> Vec<Hazard> {
        if self.unchosen.is_empty() || !tokens.has("feature") {
            return Vec::new();
        }
        let tree = Tree::parse(tokens, entry);
        let attributes = tree.nodes().filter(|node| node.kind() == SyntaxKind::ATTR);
        let tests = attributes.filter_map(|node| {
            let attribute = node.tokens().attribute_at(0)?;
            let objection = self.objection(predicate(&attribute)?)?;
            let mut around = node.ancestors().skip(1);
            if around.any(|node| node.attributes().any(|other| self.is_off_anyway(&other))) {
                return None;
            }
            let is_removed = attribute.name() == "cfg"
                && self.decide(attribute.arguments().first_argument(), role) == Some(false);
            let witness = witness(owner(node), is_removed).filter(|_| role != Role::Solver);
            Some(Hazard {
                witness: witness.unwrap_or(Witness::Crate),
                objection,
            })
        });
        tests.collect()
    }

    fn objection(&self, predicate: &[Token]) -> Option<String> {
        let mut options = predicate.windows(3);
        let (place, feature) =
            options.find_map(|option| Some((option[0].shown_origin(), self.unchosen(option)?)))?;
        self.decide_unchosen(predicate).is_none().then(|| {
            format!(
                "{place}: this code tests the default feature `{feature}`, which may be meant for \
                 your machine alone. Choose:\n  \
                 --no-default-features, or `default-features = false`, bundles without it\n  \
                 --features {feature}, or `features = [{feature:?}]`, bundles with it\n\
                 The settings go under [package.metadata.problem] or [workspace.metadata.problem]"
            )
        })
    }

    /// The feature that `option` names, if it is on and was not chosen.
    fn unchosen(&self, option: &[Token]) -> Option<String> {
        let ("feature", Some(feature)) = name_and_value(option)? else {
            return None;
        };
        (self.unchosen.contains(&feature) && self.is_set(option)).then_some(feature)
    }

    /// What a predicate comes to whichever way the user chooses.
    fn decide_unchosen(&self, predicate: &[Token]) -> Option<bool> {
        let value = |option: &[Token]| {
            (self.value(option, Role::Solver)).filter(|_| self.unchosen(option).is_none())
        };
        reduce(predicate, &value).known()
    }

    fn is_off_anyway(&self, attribute: &Attribute) -> bool {
        match attribute.name() {
            "cfg" => self.decide_unchosen(attribute.arguments().first_argument()) == Some(false),
            name => matches!(name, "test" | "bench"),
        }
    }
}

fn predicate<'a>(attribute: &Attribute<'a>) -> Option<&'a [Token]> {
    matches!(attribute.name(), "cfg" | "cfg_attr").then(|| attribute.arguments().first_argument())
}

/// What survives in a library if the code of `owner` matters.
fn witness(owner: Node, is_removed: bool) -> Option<Witness> {
    use SyntaxKind::{ASSOC_ITEM_LIST, ITEM_LIST, MACRO_ITEMS, USE};
    let is_in = |node: Node, lists: &[SyntaxKind]| {
        (node.parent()).is_some_and(|list| lists.contains(&list.kind()))
    };
    if is_removed && is_in(owner, &[ITEM_LIST, MACRO_ITEMS]) {
        return Some(Witness::Name(owner.name()?.name()));
    }
    let mut around = owner.ancestors().skip(usize::from(is_removed));
    let item = around.find(|&node| is_in(node, &[ASSOC_ITEM_LIST, ITEM_LIST, MACRO_ITEMS]))?;
    let origin = item.tokens().without_attributes().first()?.origin?;
    let place = Place::new(&origin.source.path, origin.offset);
    // Without the feature, a path to `#[cfg(feature = "digits")] mod digits` would not compile, so
    // there is nothing to choose. That is otherwise if the name could mean something else.
    let is_plain_glob =
        |it: Node| it.kind() == USE && it.tokens().has("*") && !it.tokens().has("cfg");
    let is_only_meaning = item.range() == owner.range()
        && !is_removed
        && item.attributes().all(|it| it.name() != "cfg_attr")
        && item.kind() != SyntaxKind::MACRO_RULES
        && !item.tokens().has("macro_use")
        && !item.parent()?.children().any(is_plain_glob);
    Some(match is_only_meaning {
        true => Witness::UnnamedItem(place),
        false => Witness::Token(place),
    })
}
