//! Cuts what is not needed out of a crate's tokens.

use super::facts::Fact;
use super::walk::Walk;
use crate::bundle::ids::{CrateId, SOLVER};
use crate::bundle::macros::unwrap_fragments;
use crate::bundle::resolve::{Item, ItemId, Kind};
use crate::bundle::syntax::{
    Edits, Node, SyntaxKind, Token, TokenId, Tokens, each_under_attributes, synthetic,
};
use std::ops::Range;

/// The function that the printer defines, and that an emptied body calls.
pub const CUT: &str = "crate::__cut";

/// What is left of a crate; `None` if nothing is.
pub fn remainder(walk: &Walk, krate: CrateId) -> Option<Vec<Token>> {
    let root = ItemId::root(krate);
    walk.facts
        .is_live(root)
        .then(|| cut(walk, root, walk.index.tokens(krate)))
}

/// What is left of the output of a macro call.
pub fn output(walk: &Walk, call: ItemId) -> Vec<Token> {
    let Kind::Expanded(expansion) = &walk.index.items[call].kind else {
        return Vec::new();
    };
    unwrap_fragments(&cut(walk, call, expansion.outputs[0].root.tokens()), true)
}

/// What is left of `macro_rules! name { .. }`.
pub fn definition(walk: &Walk, id: ItemId) -> Vec<Token> {
    let mut edits = Edits::default();
    cut_rules(walk, id, 0, &mut edits);
    let tokens = unwrap_fragments(&edits.apply(walk.index.items[id].node.tokens()), true);
    let definition = tokens.macro_definitions().next();
    tokens[definition.map_or(0..0, |definition| definition.range)].to_vec()
}

/// `start` is where the macro's item stands among the tokens to edit.
fn cut_rules(walk: &Walk, id: ItemId, start: usize, edits: &mut Edits) {
    let Some(definition) = walk.index.items[id].definition() else {
        return;
    };
    let (body, offset) = (definition.body, start + definition.body_range().start);
    let rules = definition.rule_ranges();
    let is_taken = |rule| walk.facts.contains(Fact::Rule(id, rule));
    // A macro cannot be left without a rule.
    let spared = (0..rules.len())
        .min_by_key(|&rule| (!is_taken(rule), rules[rule].1.end - rules[rule].0.start));
    for (rule, (matcher, transcriber)) in rules.into_iter().enumerate() {
        if !is_taken(rule) && spared != Some(rule) {
            let end = transcriber.end + 1;
            edits.remove(offset + matcher.start - 1..offset + end + usize::from(body.is(end, ";")));
        }
    }
}

/// `tokens` are all those of the tree in which the children of `parent` stand.
fn cut(walk: &Walk, parent: ItemId, tokens: &[Token]) -> Vec<Token> {
    let mut pruner = Pruner {
        walk,
        tokens,
        edits: Edits::default(),
    };
    pruner.children(parent);
    pruner.edits.apply(tokens)
}

struct Pruner<'p, 'a> {
    walk: &'p Walk<'a>,
    tokens: &'p [Token],
    edits: Edits,
}

impl Pruner<'_, '_> {
    fn children(&mut self, parent: ItemId) {
        let (index, facts) = (&self.walk.evidence.index, &self.walk.facts);
        // The leaves of a `use` share a node, and so do the traits of a derive.
        let place = |&id: &ItemId| {
            (
                index.items[id].node.range(),
                matches!(index.items[id].kind, Kind::Export(_)),
            )
        };
        for group in index
            .children(parent)
            .chunk_by(|first, second| place(first) == place(second))
        {
            let (id, item) = (group[0], &index.items[group[0]]);
            let live = group
                .iter()
                .filter(|&&id| facts.is_live(id))
                .map(|&id| &index.items[id]);
            match &item.kind {
                Kind::Export(_) => {}
                Kind::Import(_) if item.node.kind() == SyntaxKind::USE => {
                    let leaves: Vec<_> = live.filter_map(|leaf| Some(leaf.import()?.end)).collect();
                    match leaves.is_empty() && index.crate_of(id) == SOLVER {
                        // The solver keeps even the comments above it.
                        true => self.edits.replace(item.node.range(), Vec::new()),
                        false => self.imports(item.node, &leaves),
                    }
                }
                Kind::Derive(_) if group.iter().any(|&id| !facts.is_live(id)) => {
                    self.derives(item.node, live)
                }
                _ if !facts.is_live(id) => self.edits.remove(item.node.range()),
                Kind::Expanded(_) if facts.contains(Fact::Whole(id)) => {}
                Kind::Expanded(_) => self.write_out(id, item),
                Kind::Macro(_) => {
                    cut_rules(self.walk, id, item.node.range().start, &mut self.edits)
                }
                _ if item.body().is_some() && !facts.has_body(id) => self.empty(item),
                _ if self.walk.evidence.instances.stays_out_of_line(id)
                    && index.crate_of(id) != SOLVER =>
                {
                    self.keep_out_of_line(item)
                }
                _ => self.children(id),
            }
        }
    }

    fn imports(&mut self, node: Node, leaves: &[TokenId]) {
        let is_live = |node: &Node| node.tokens().iter().any(|token| leaves.contains(&token.id));
        if !is_live(&node) {
            return self.edits.remove(node.range_with_comma());
        }
        let kept: Vec<_> = node.children().filter(is_live).collect();
        if let (SyntaxKind::USE_TREE_LIST, Some(last)) = (node.kind(), kept.last()) {
            // `a::{b}` reads better as `a::b`, and `{b, c, }` as `{b, c}`.
            let is_single = kept.len() == 1 && !matches!(last.tokens().text_at(0), "self" | "::");
            let close = node.range().end - 1;
            if is_single && node.children().count() > 1 {
                self.edits.remove(node.range().start..last.range().start);
                self.edits.remove(last.range().end..close + 1);
            } else if node.children().last().is_some_and(|end| !is_live(&end)) {
                self.edits
                    .replace(last.range().end..close + 1, synthetic("}"));
            }
        }
        let branches = node.children().filter(|child| {
            matches!(
                child.kind(),
                SyntaxKind::USE_TREE | SyntaxKind::USE_TREE_LIST
            )
        });
        branches.for_each(|branch| self.imports(branch, leaves));
    }

    fn derives<'i>(&mut self, attribute: Node, live: impl Iterator<Item = &'i Item<'i>>) {
        let names = live.filter_map(|derive| match derive.kind {
            Kind::Derive(name) => Some(name),
            _ => None,
        });
        let mut list: Vec<_> = names
            .flat_map(|name| [synthetic(",")[0], name.with_lead(" ")])
            .skip(1)
            .collect();
        match (
            list.first_mut(),
            self.tokens.attribute_at(attribute.range().start),
        ) {
            (Some(first), Some(written)) => {
                first.lead = "";
                self.edits.replace(written.argument_range(), list);
            }
            _ => self.edits.replace(attribute.range(), Vec::new()),
        }
    }

    /// Leaves a function that never runs with its signature.
    fn empty(&mut self, function: &Item) {
        let Some(body) = function.body().filter(|body| body.tokens().len() > 2) else {
            return;
        };
        for hint in function
            .node
            .attributes()
            .filter(|attribute| matches!(attribute.name(), "inline" | "cold"))
        {
            self.edits.replace(hint.range, Vec::new());
        }
        // As one token, the path is safe from the linker, which moves `crate::` into the library.
        let mut call = synthetic("{ path() }");
        call[1].text = CUT;
        self.edits.replace(body.range(), call);
    }

    /// Cargo's build cannot inline a plain function into another crate. In one file rustc could, and
    /// every level of a recursion would then carry the function's frame.
    fn keep_out_of_line(&mut self, function: &Item) {
        if !function.attributes().any(|it| it.meta.has("inline")) {
            let start = function.node.range().start;
            let mut marked = synthetic("#[inline(never)]");
            marked.push(self.tokens[start].with_lead(" "));
            self.edits.replace(start..start + 1, marked);
        }
    }

    fn write_out(&mut self, id: ItemId, call: &Item) {
        let Range { start, end } = call.node.range();
        let conditions = Vec::from_iter(call.conditions().flat_map(|cfg| cfg.as_outer()));
        let mut output = output(self.walk, id);
        if call.node.kind() != SyntaxKind::MACRO_CALL
            && self.tokens.is(end - 1, ";")
            && !output.is(output.len().wrapping_sub(1), ";")
        {
            output.push(self.tokens[end - 1]);
        }
        align(&mut output, self.tokens[start].lead);
        let mut output = each_under_attributes(&conditions, &output);
        output.iter_mut().take(1).for_each(|first| first.lead = "");
        self.edits.replace(start..end, output);
    }
}

/// Moves a macro's output to the indentation of the call, which has `lead` before it.
fn align(output: &mut [Token], lead: &str) {
    let indentation = |lead: &str| lead.rsplit_once('\n').map(|(_, line)| line.len());
    let Some(least) = output
        .iter()
        .filter_map(|token| indentation(token.lead))
        .min()
    else {
        return;
    };
    let wanted = indentation(lead).unwrap_or(0);
    for token in output {
        if let Some((above, line)) = token
            .lead
            .rsplit_once('\n')
            .filter(|(_, line)| line.trim().is_empty())
        {
            token.lead = format!("{above}\n{}", " ".repeat(line.len() - least + wanted)).leak();
        }
    }
}
