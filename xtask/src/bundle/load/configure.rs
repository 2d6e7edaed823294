//! Conditional compilation. What Cargo decided is settled here; what depends on the judge's
//! machine or build stays for the judge's compiler.

use super::{Role, unfold};
use crate::bundle::judges;
use crate::bundle::resolve::Unit;
use crate::bundle::syntax::{
    Attribute, Edits, MacroDefinition, Node, SyntaxKind, Token, Tokens, TopEntryPoint, Tree, made,
};
use std::env::consts;
use std::ops::Range;

/// The machines that judges and contestants have. A library's code for any other is dropped.
const PLATFORMS: &[(&str, &[&str])] = &[
    ("target_os", &["linux", "windows", "macos", consts::OS]),
    ("target_arch", &["x86", "x86_64", "aarch64", consts::ARCH]),
    ("target_family", &["unix", "windows"]),
    ("target_env", &["", "gnu", "msvc", "musl"]),
    ("target_pointer_width", &["32", "64"]),
];
const OF_THE_BUILD: &[&str] = &[
    "debug_assertions",
    "overflow_checks",
    "panic",
    "unix",
    "windows",
];
/// They speak to lints, rustdoc and other tools only.
const INERT: &[&str] = &[
    "allow",
    "clippy",
    "deprecated",
    "diagnostic",
    "doc",
    "expect",
    "must_use",
    "rustfmt",
];

/// The `cfg` options that Cargo set for one crate.
pub struct Conditions<'a> {
    set: &'a [String],
}

impl<'a> Conditions<'a> {
    pub fn new(unit: &'a Unit) -> Self {
        Self {
            set: &unit.record.cfgs,
        }
    }

    /// Whether `option`, a `name` or `name = "value"`, is one that Cargo set.
    pub fn is_set(&self, option: &[Token]) -> bool {
        let spelling = match option {
            [name] => name.name().to_owned(),
            [name, _, value] => format!(
                "{}={:?}",
                name.name(),
                value.string_value().unwrap_or_default()
            ),
            _ => return false,
        };
        self.set.contains(&spelling)
    }

    /// Whether Cargo set `name = value` for any value.
    pub fn has_values(&self, name: &str) -> bool {
        let mut names = self.set.iter().filter_map(|option| option.split_once('='));
        names.any(|(known, _)| known == name)
    }

    /// `None` when only the judge's compiler, or a macro's expansion, can tell.
    pub fn decide(&self, predicate: &[Token], role: Role) -> Option<bool> {
        let name = predicate.first()?.name();
        match predicate {
            [_, open, inside @ .., _] if open.opens() => {
                let parts = inside.comma_separated();
                let parts: Vec<_> = parts.iter().map(|part| self.decide(part, role)).collect();
                let any = |wanted: bool| match parts.contains(&Some(wanted)) {
                    true => Some(wanted),
                    false => (!parts.contains(&None)).then_some(!wanted),
                };
                match name {
                    "any" => any(true),
                    "all" => any(false),
                    "not" => any(true).map(|holds| !holds),
                    _ => None,
                }
            }
            _ if predicate.has("$") => None,
            _ if name == "true" || self.is_set(predicate) => Some(true),
            [_, _, value] if name.starts_with("target_") && role == Role::Dependency => {
                let (_, known) = PLATFORMS.iter().find(|(key, _)| *key == name)?;
                (!known.contains(&value.string_value()?.as_str())).then_some(false)
            }
            _ if name.starts_with("target_") || OF_THE_BUILD.contains(&name) => None,
            _ => (!judges::any_sets(name)).then_some(false),
        }
    }

    /// Drops the code that is switched off, tests and the attributes that no longer matter.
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
                .any(|token| matches!(token.text, "#" | "cfg_if"))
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
        } else if self.role == Role::Dependency && node.kind() == SyntaxKind::MACRO_RULES {
            let definition = node.tokens().macro_definitions().next();
            definition.into_iter().for_each(|definition| {
                let start = node.range().start + definition.range.start;
                self.macro_rules(definition, start);
            });
        } else if self.role == Role::Dependency
            && let Some(items) = unfold::cfg_if(node, |predicate| {
                self.conditions.decide(predicate, self.role)
            })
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
                            &made(open),
                            &[meta[0].with_lead("")][..],
                            &meta[1..],
                            &made("]"),
                        ]
                        .concat()
                    };
                    self.reveals_more = true;
                    return self
                        .edits
                        .replace(attribute.range, parts[1..].iter().flat_map(wrap).collect());
                }
                None if owner.kind() == SyntaxKind::MODULE
                    && parts.iter().any(|part| part.is(0, "path")) =>
                {
                    self.reveals_more = true;
                    return self
                        .edits
                        .replace(owner.range(), unfold::conditional_path(owner, &attribute));
                }
                verdict => {
                    verdict.is_some() || parts.iter().skip(1).all(|meta| self.is_spent(meta))
                }
            },
            _ => self.is_spent(attribute.meta),
        };
        if is_dropped {
            self.edits.replace(attribute.range, Vec::new());
        }
    }

    fn is_spent(&self, meta: &[Token]) -> bool {
        match meta.text_at(0) {
            // Its file will not be there, and documents nothing that is still read.
            "doc" if meta.has("!") => true,
            "deny" | "forbid" | "warn" => self.role != Role::Solver,
            // Only a full build raises these, so `--quick` would not notice their return.
            "allow" if meta.has("arithmetic_overflow") || meta.has("unconditional_panic") => false,
            name => self.role == Role::Dependency && INERT.contains(&name),
        }
    }

    /// Takes the tests and docs out of what a macro writes, where that cannot upset its rules.
    fn macro_rules(&mut self, definition: MacroDefinition, start: usize) {
        for (_, transcriber) in definition.rule_ranges() {
            let (body, offset) = (
                &definition.body[transcriber.clone()],
                start + 4 + transcriber.start,
            );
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
                    None if attribute.name() == "doc"
                        || attribute.name() != "allow" && self.is_spent(attribute.meta) =>
                    {
                        start..end
                    }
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
fn owner(attribute: Node) -> Node {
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
