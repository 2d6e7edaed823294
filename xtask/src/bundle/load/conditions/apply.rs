//! Applies conditional compilation, and drops tests and the attributes that no longer matter.

use super::{Conditions, Reduced, Role, desugar, reduce};
use crate::bundle::syntax::{
    Attribute, Edits, MacroDefinition, Node, SyntaxKind, Token, Tokens, TopEntryPoint, Tree,
    synthetic,
};

use std::ops::Range;

/// The attributes that speak only to lints, to other tools or to other crates.
const INERT: &[&str] = &[
    "allow",
    "automatically_derived",
    "clippy",
    "deprecated",
    "diagnostic",
    "doc",
    "expect",
    "must_use",
    "non_exhaustive",
    "rustfmt",
];

impl Conditions<'_> {
    /// Macro arguments and rules are left for when it is known which crate expands them.
    pub fn apply(
        &self,
        mut tokens: Vec<Token>,
        entry: fn() -> TopEntryPoint,
        role: Role,
    ) -> Vec<Token> {
        loop {
            if !tokens
                .iter()
                .any(|token| matches!(token.text, "#" | "cfg_if" | "cfg_select"))
            {
                return tokens;
            }
            let tree = Tree::parse(&tokens, entry());
            let mut pass = Pass {
                conditions: self,
                role,
                tokens: &tokens,
                edits: Edits::default(),
                reveals_more: false,
            };
            tree.nodes().for_each(|node| pass.visit(node));
            let reveals_more = pass.reveals_more;
            tokens = pass.edits.apply(&tokens);
            if !reveals_more {
                return tokens;
            }
        }
    }

    /// Whether a procedural macro ran for one of `tokens`, so that they held in Cargo's build.
    fn calls_procedural_macro(&self, tokens: &[Token]) -> bool {
        (tokens.iter()).any(|token| self.expansions.iter().any(|run| token.is_at(&run.site)))
    }
}

struct Pass<'a> {
    conditions: &'a Conditions<'a>,
    role: Role,
    tokens: &'a [Token],
    edits: Edits,
    /// Whether the edits bring out attributes that need another pass.
    reveals_more: bool,
}

impl Pass<'_> {
    fn visit(&mut self, node: Node) {
        if node.kind() == SyntaxKind::ATTR
            && let Some(attribute) = self.tokens.attribute_at(node.range().start)
        {
            self.attribute(attribute, owner(node));
        } else if node.kind() == SyntaxKind::TUPLE_EXPR {
            // Should only its last element stay, that needs a comma to remain a tuple.
            let has_attribute = |element: Node| element.tokens().is(0, "#");
            let close = node.range().end - 1;
            if node.children().any(has_attribute)
                && !node.children().last().is_some_and(has_attribute)
                && self.tokens.before(close) != ","
            {
                self.edits.insert(close, synthetic(","));
            }
        } else if self.role == Role::Dependency && node.kind() == SyntaxKind::MACRO_RULES {
            let tokens = self.tokens;
            if let Some(definition) = node.range().find_map(|at| tokens.macro_definition_at(at)) {
                let is_exported = tokens.export_attribute(&definition).is_some();
                self.macro_rules(&definition, is_exported);
            }
        } else if let Some(items) = desugar::selection(node, self.role, |predicate| {
                self.conditions.decide(predicate, self.role)
            })
            // Linking asks about an unchosen feature, if the call is still there.
            && self.conditions.ensure_chosen(node.tokens()).is_ok()
        {
            self.edits.replace(node.range(), items);
            self.reveals_more = true;
        }
    }

    fn attribute(&mut self, attribute: Attribute, owner: Node) {
        let parts = attribute.arguments().comma_separated();
        let verdict = || self.conditions.decide(parts.first()?, self.role);
        let is_dropped = match attribute.name() {
            "test" | "bench" if attribute.meta.len() == 1 => {
                return self.edits.remove(owner.range());
            }
            "cfg" => match verdict() {
                Some(false) => return self.edits.remove(owner.range_with_comma()),
                verdict => verdict.is_some(),
            },
            "cfg_attr" => match verdict() {
                Some(true) => {
                    let open = if attribute.is_inner { "#![" } else { " #[" };
                    let wrap = |meta: &&[Token]| {
                        [
                            &synthetic(open),
                            &[meta[0].with_lead("")][..],
                            &meta[1..],
                            &synthetic("]"),
                        ]
                        .concat()
                    };
                    self.reveals_more = true;
                    return self
                        .edits
                        .replace(attribute.range, parts[1..].iter().flat_map(wrap).collect());
                }
                None if owner.kind() == SyntaxKind::MODULE
                    && parts.iter().any(|part| part.is(0, "path"))
                    || self.conditions.calls_procedural_macro(attribute.meta) =>
                {
                    self.reveals_more = true;
                    return self
                        .edits
                        .replace(owner.range(), desugar::cfg_attr(owner, &attribute));
                }
                verdict => {
                    verdict.is_some() || parts.iter().skip(1).all(|meta| self.is_spent(meta))
                }
            },
            _ => self.is_spent(attribute.meta),
        };
        if is_dropped {
            self.edits.replace(attribute.range, Vec::new());
        } else if self.role == Role::Dependency && attribute.name().starts_with("cfg") {
            self.shorten(&attribute);
        }
    }

    /// Takes the options that are known out of a predicate that stays.
    fn shorten(&mut self, attribute: &Attribute) {
        let predicate = attribute.arguments().first_argument();
        let value = |option: &[Token]| self.conditions.value(option, self.role);
        if let Reduced::Open(rest) = reduce(predicate, &value)
            && rest.len() < predicate.len()
        {
            let start = attribute.argument_range().start;
            self.edits.replace(start..start + predicate.len(), rest);
        }
    }

    fn is_spent(&self, meta: &[Token]) -> bool {
        match meta.text_at(0) {
            // `#[doc = include_str!(..)]` names a file that the judge does not have.
            "doc" if meta.has("!") => true,
            "deny" | "forbid" | "warn" => self.role != Role::Solver,
            // Only a full build raises these, so `--quick` would not notice their return.
            "allow" if meta.has("arithmetic_overflow") || meta.has("unconditional_panic") => false,
            name => self.role == Role::Dependency && INERT.contains(&name),
        }
    }

    /// An exported macro's output stands in other crates, with their lints and conditions.
    fn is_spent_in_rules(&self, attribute: &Attribute, is_exported: bool) -> bool {
        let verdict = || {
            self.conditions
                .decide(attribute.arguments().first_argument(), self.role)
        };
        match attribute.name() {
            "doc" => true,
            "allow" | "cfg_attr" if is_exported => false,
            "cfg_attr" => verdict() == Some(false),
            _ => self.is_spent(attribute.meta),
        }
    }

    /// Takes the tests and docs out of what a macro writes, where that cannot upset its rules.
    fn macro_rules(&mut self, definition: &MacroDefinition, is_exported: bool) {
        for (offset, body) in definition.transcribers() {
            let is_argument = body.inside_macros();
            for attribute in body
                .attributes()
                .filter(|attribute| !is_argument[attribute.range.start])
            {
                let Range { start, end } = attribute.range;
                let is_test = matches!(
                    attribute.meta.spelling()[..],
                    ["test"] | ["cfg", "(", "test", ")"]
                );
                let keyword = body
                    .attributes_from(start)
                    .last()
                    .map_or(end, |last| last.range.end);
                let mut item = body[keyword..]
                    .trees()
                    .filter(|_| is_test && matches!(body.text_at(keyword), "fn" | "mod"));
                let dropped = match item
                    .find(|tree| matches!(body.text_at(keyword + tree.start), "{" | ";"))
                {
                    Some(last) => body.item_start(start)..keyword + last.end,
                    None if self.is_spent_in_rules(&attribute, is_exported) => start..end,
                    None => continue,
                };
                if body.can_spare(dropped.clone()) {
                    self.edits
                        .remove(offset + dropped.start..offset + dropped.end);
                }
            }
        }
    }
}

/// The item, statement or list element that an attribute stands on.
pub fn owner(attribute: Node) -> Node {
    let mut owner = attribute.parent().unwrap_or(attribute);
    while let Some(parent) = owner.parent().filter(|parent| parent.parent().is_some()) {
        let is_body = matches!(
            (owner.kind(), parent.kind()),
            (
                SyntaxKind::ITEM_LIST | SyntaxKind::ASSOC_ITEM_LIST | SyntaxKind::EXTERN_ITEM_LIST,
                _
            ) | (SyntaxKind::BLOCK_EXPR, SyntaxKind::FN)
        );
        if !is_body && parent.range().start != owner.range().start {
            break;
        }
        owner = parent;
    }
    owner
}
