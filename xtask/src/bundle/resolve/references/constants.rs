//! Finds the constants that choose among branches. rustc compiles no function for the arm that a
//! constant rules out, so the IR says nothing about what that arm calls.
//!
//! ```text
//! if WIDE { fast(n) } else { slow(n) }       chosen by `WIDE`
//! let mode = T::MODE; match mode { .. }      chosen by every constant called `MODE`
//! pick::<{ c_long::BITS }>()                 chosen by something outside the program
//! if n > LIMIT { .. }                        chosen when the program runs
//! ```

use super::Part;
use super::mentions::{Mentions, Within};
use super::reader::{Piece, Reader};
use crate::bundle::resolve::foreign;
use crate::bundle::resolve::index::{ItemId, Namespace};
use crate::bundle::resolve::item::Kind;
use crate::bundle::resolve::lookup::{Owner, Target};
use crate::bundle::resolve::paths::{Path, Segment};
use crate::bundle::resolve::types::parameter_names;
use crate::bundle::syntax::SyntaxKind::*;
use crate::bundle::syntax::{Node, Token, Tokens, TopEntryPoint, Tree};
use rustc_hash::{FxHashMap, FxHashSet};

/// A constant that chooses a branch, an element or an instance.
pub struct Choice {
    pub form: Form,
    pub inputs: Inputs,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Form {
    /// `if WIDE`: a branch tests the constant itself.
    Tested,
    /// `if BITS == 64`, or `TABLE[INDEX]`.
    Computed,
    /// `pick::<WIDE>()`, or a pattern: the constant is evaluated before any code is made.
    Embedded,
}

/// What the value of some constant code depends on.
#[derive(Default)]
pub struct Inputs {
    /// The program's items that the code may name, and the imports that lead there.
    pub items: Vec<ItemId>,
    /// Whether it names something outside the program that the language does not fix, as `c_long`.
    pub has_foreign: bool,
    /// The last word of each path that stands for a constant.
    pub names: Vec<&'static str>,
}

struct Finder<'r, 'a> {
    reader: &'r Reader<'a>,
    /// Whether the item as a whole is a `const`, a `static` or a `const fn`.
    is_in_constant: bool,
    variables: FxHashSet<&'static str>,
    /// The code's own `const` items, and the variables that only copy a constant.
    constants: FxHashMap<&'static str, Vec<Node<'r>>>,
    /// What macros write, by the address of the call's arguments.
    outputs: Vec<(*const Token, Node<'r>)>,
}

/// Fills in what the reader's references say about constants.
pub fn note(reader: &mut Reader, pieces: &[Piece]) {
    let item = &reader.index.items[reader.source.item];
    let added = pieces[1..].iter();
    let trees = Vec::from_iter(added.map(|it| Tree::parse(it.tokens, TopEntryPoint::MacroStmts)));
    let is_body = reader.source.part == Part::Body;
    let own = item.node.children().filter(|child| match child.kind() {
        ASSOC_ITEM_LIST | ATTR => false,
        kind => is_body == (item.is_function() && kind == BLOCK_EXPR),
    });
    let roots = Vec::from_iter(own.chain(trees.iter().map(Tree::root)));
    let nodes = || roots.iter().flat_map(|root| root.subtree());

    let mut finder = Finder::new(reader, pieces, &trees);
    finder.declare(&Vec::from_iter(nodes()));
    let (mut value, mut choices, mut calls) = (Inputs::default(), Vec::new(), Vec::new());
    for node in nodes() {
        for (constant, form) in finder.choices(node) {
            let mut inputs = Inputs::default();
            finder.add_inputs(constant, &mut inputs, &mut Vec::new());
            choices.push(Choice { form, inputs });
            calls.extend(calls_under(constant));
        }
    }
    if finder.is_in_constant || item.node.kind() == TYPE_ALIAS {
        let code = roots.iter();
        code.for_each(|&root| finder.add_inputs(root, &mut value, &mut Vec::new()));
    } else if item.node.kind() == ENUM {
        let discriminants = nodes().filter(|it| it.kind() == VARIANT && it.tokens().has("="));
        discriminants.for_each(|it| finder.add_inputs(it, &mut value, &mut Vec::new()));
    }
    (reader.found.value, reader.found.choices) = (value, choices);
    reader.found.branch_calls = calls;
}

impl<'r, 'a> Finder<'r, 'a> {
    fn new(reader: &'r Reader<'a>, pieces: &[Piece], trees: &'r [Tree]) -> Self {
        let item = &reader.index.items[reader.source.item];
        let outputs = pieces[1..].iter().zip(trees);
        let outputs =
            outputs.filter_map(|(piece, tree)| Some((piece.value_of?.as_ptr(), tree.root())));
        let container = item.container.map(|id| reader.index.items[id].node);
        let parameters = item.node.child(PARAM_LIST).into_iter();
        let patterns = parameters.flat_map(Node::subtree).filter_map(Node::name);
        let mut variables = reader.variables.clone();
        variables.extend(patterns.map(Token::name).chain(["self", "Self"]));
        variables.extend(
            container
                .into_iter()
                .chain([item.node])
                .flat_map(parameter_names),
        );
        Self {
            reader,
            is_in_constant: item.is_const_fn() || matches!(item.node.kind(), CONST | STATIC),
            variables,
            constants: FxHashMap::default(),
            outputs: outputs.collect(),
        }
    }

    /// Learns the variables and constants among `nodes`.
    fn declare(&mut self, nodes: &[Node<'r>]) {
        for &node in nodes {
            match (node.kind(), node.name().map(Token::name)) {
                (IDENT_PAT | TYPE_PARAM | CONST_PARAM, Some(name)) => {
                    _ = self.variables.insert(name)
                }
                (CONST, Some(name)) => self.constants.entry(name).or_default().push(node),
                _ => {}
            }
        }
        for &statement in nodes.iter().filter(|node| node.kind() == LET_STMT) {
            let pattern = statement
                .child(IDENT_PAT)
                .filter(|it| it.tokens().len() == 1);
            if let (Some(pattern), Some(value)) = (pattern, operands(statement).last())
                && value.range() != pattern.range()
                && (self.is_constant(value) || self.is_evaluated(statement))
            {
                let name = pattern.tokens()[0].name();
                self.constants.entry(name).or_default().push(value);
            }
        }
    }

    /// The constants by which `node` chooses.
    fn choices(&self, node: Node<'r>) -> Vec<(Node<'r>, Form)> {
        let all = |nodes: Vec<_>, form| Vec::from_iter(nodes.into_iter().map(|it| (it, form)));
        let mut parts = operands(node);
        let last = Vec::from_iter(operands(node).take_while(|it| it.kind() != LET_ELSE).last());
        let mut tested = match node.kind() {
            IF_EXPR | WHILE_EXPR | MATCH_EXPR | MATCH_GUARD => Vec::from_iter(parts.next()),
            LET_EXPR => last,
            LET_STMT if node.child(LET_ELSE).is_some() => last,
            BIN_EXPR if is_lazy(node) => parts.collect(),
            CONST_ARG => return all(last, Form::Embedded),
            ARRAY_EXPR if is_repeat(node) => return all(last, Form::Embedded),
            TYPE_ARG if self.names_constant(node) => return all(vec![node], Form::Embedded),
            INDEX_EXPR if self.is_evaluated(node) => return all(last, Form::Computed),
            // A `const fn` may branch on its parameters.
            ARG_LIST if self.is_evaluated(node) => return all(parts.collect(), Form::Computed),
            _ => return Vec::new(),
        };
        tested.retain(|&it| self.is_constant(it) || self.is_evaluated(it));
        let mut choices = Vec::from_iter(tested.iter().map(|&it| (it, form(it))));
        if !tested.is_empty() && matches!(node.kind(), MATCH_EXPR | LET_EXPR | LET_STMT) {
            let arms = node
                .child(MATCH_ARM_LIST)
                .map(|list| Vec::from_iter(list.children()));
            let arms = arms.unwrap_or(vec![node]).into_iter();
            choices.extend(arms.filter_map(|arm| Some((operands(arm).next()?, Form::Embedded))));
        }
        choices
    }

    /// Whether the compiler knows the value of `expression` without calling a function.
    fn is_constant(&self, expression: Node<'r>) -> bool {
        let mut parts = operands(expression);
        match expression.kind() {
            LITERAL => true,
            BLOCK_EXPR if is_const_block(expression) => true,
            PATH_EXPR => match expression.tokens() {
                [word] if self.variables.contains(word.name()) => {
                    self.constants.contains_key(word.name()) || self.names_constant(expression)
                }
                _ => true,
            },
            MACRO_CALL => self.outputs_of(expression).any(|it| self.is_constant(it)),
            CAST_EXPR | FIELD_EXPR | EXPR_STMT => {
                parts.next().is_some_and(|it| self.is_constant(it))
            }
            BLOCK_EXPR | STMT_LIST | MACRO_STMTS | MACRO_EXPR => {
                parts.last().is_some_and(|it| self.is_constant(it))
            }
            BIN_EXPR | INDEX_EXPR | PAREN_EXPR | PREFIX_EXPR | REF_EXPR | TUPLE_EXPR => {
                parts.all(|it| self.is_constant(it))
            }
            _ => false,
        }
    }

    /// Whether the compiler evaluates `node`.
    fn is_evaluated(&self, node: Node) -> bool {
        let verdict = node.ancestors().find_map(|around| match around.kind() {
            CONST | STATIC | CONST_ARG => Some(true),
            BLOCK_EXPR if is_const_block(around) => Some(true),
            FN => Some(around.has_qualifier("const")),
            CLOSURE_EXPR => Some(false),
            _ => None,
        });
        verdict.unwrap_or(self.is_in_constant)
    }

    fn outputs_of(&self, call: Node) -> impl Iterator<Item = Node<'r>> {
        let arguments = call
            .tokens()
            .macro_calls()
            .next()
            .map(|it| it.arguments.as_ptr());
        let outputs = self
            .outputs
            .iter()
            .filter(move |it| Some(it.0) == arguments);
        outputs.map(|it| it.1)
    }

    /// Whether `node`, which may also be a variable or a type, is a path to a `const` item.
    fn names_constant(&self, node: Node) -> bool {
        let path = Path::leading(node.tokens());
        let found = self.reader.resolve(&path, Namespace::Value);
        let mut targets = found.own_targets();
        targets.any(|item| self.reader.index.items[item].node.kind() == CONST)
            || self.constants.contains_key(node.tokens().text_at(0))
    }

    /// `open` are the code's own constants that have been added already.
    fn add_inputs(&self, code: Node<'r>, inputs: &mut Inputs, open: &mut Vec<&'static str>) {
        let path = match code.kind() {
            ATTR | VISIBILITY => return,
            MACRO_CALL => {
                return (self.outputs_of(code)).for_each(|it| self.add_inputs(it, inputs, open));
            }
            IDENT_PAT => Some(Path::new(code.child(NAME).map_or(&[], Node::tokens))),
            PATH if code.parent().is_none_or(|it| it.kind() != PATH) => Some(spelling(code)),
            _ => None,
        };
        if let Some(path) = path.filter(|path| !path.segments.is_empty()) {
            let name = path.segments[0].name;
            let is_variable = self.add_path(&path, inputs);
            let is_value = code
                .parent()
                .is_some_and(|it| it.kind() == PATH_EXPR && !is_callee(it));
            inputs
                .names
                .extend((is_value && !is_variable).then_some(path.last().name));
            if let Some(values) = self.constants.get(name).filter(|_| !open.contains(&name)) {
                open.push(name);
                values
                    .iter()
                    .for_each(|&it| self.add_inputs(it, inputs, open));
            }
        }
        code.children()
            .for_each(|child| self.add_inputs(child, inputs, open));
    }

    /// Returns whether the path is only a variable.
    fn add_path(&self, path: &Path, inputs: &mut Inputs) -> bool {
        let (index, head) = (self.reader.index, path.segments[0].name);
        let [value, other] =
            [Namespace::Value, Namespace::Type].map(|it| self.reader.resolve(path, it));
        let is_local = self.variables.contains(head) || self.constants.contains_key(head);
        let is_variable = is_local && path.segments.len() == 1;
        let is_meant = |&item: &ItemId| !is_variable || index.items[item].node.kind() == CONST;
        let mut items = Vec::from_iter(
            value
                .own_targets()
                .chain(other.own_targets())
                .filter(is_meant),
        );
        if items.is_empty() && !value.targets.contains(&Target::Foreign) {
            for &(owner, name) in &value.members {
                let namesakes = index.evaluated_members.get(name).into_iter().flatten();
                items.extend(namesakes.filter(|&&member| may_belong(self.reader, member, owner)));
            }
        }
        let is_fixed = path
            .segments
            .iter()
            .any(|it| foreign::is_same_everywhere(it.name));
        inputs.has_foreign |= items.is_empty() && !is_variable && !is_fixed;
        inputs
            .items
            .extend(items.iter().chain(&value.via).chain(&other.via));
        is_variable && items.is_empty()
    }
}

/// Whether `owner::name` may mean `member`, which has that name.
fn may_belong(reader: &Reader, member: ItemId, owner: Owner) -> bool {
    let is_type = |&item: &ItemId| matches!(reader.index.items[item].kind, Kind::Type(_));
    match (owner, reader.index.self_type(member).filter(is_type)) {
        (Owner::Item(owner), Some(own)) if is_type(&owner) => owner == own,
        _ => true,
    }
}

/// The path without its generic arguments. `<T as Trait>::NAME` counts as `T::NAME`.
fn spelling(path: Node) -> Path {
    let prefixes = std::iter::successors(Some(path), |path| path.child(PATH));
    let words = prefixes.filter_map(|prefix| {
        let mut tokens = prefix.child(PATH_SEGMENT)?.tokens().iter();
        tokens.find(|token| token.is_path_segment())
    });
    let mut segments = Vec::from_iter(words.map(Segment::of));
    segments.reverse();
    Path {
        is_global: path.tokens().is(0, "::"),
        segments,
    }
}

fn operands<'r>(node: Node<'r>) -> impl Iterator<Item = Node<'r>> {
    (node.children()).filter(|child| !matches!(child.kind(), ATTR | LABEL))
}

fn form(condition: Node) -> Form {
    match condition.kind() {
        BIN_EXPR | CALL_EXPR | METHOD_CALL_EXPR => Form::Computed,
        PAREN_EXPR | PREFIX_EXPR => operands(condition).last().map_or(Form::Tested, form),
        _ => Form::Tested,
    }
}

fn is_callee(path: Node) -> bool {
    path.parent().is_some_and(|it| it.kind() == CALL_EXPR)
}

/// Whether `node` is `a && b` or `a || b`.
fn is_lazy(node: Node) -> bool {
    let left = node.children().next().map_or(0, |left| left.tokens().len());
    let operator = node.tokens()[left..].first_chunk::<2>();
    operator.is_some_and(|[one, other]| matches!((one.text, other.text), ("&", "&") | ("|", "|")))
}

/// Whether `array` is `[value; length]`.
fn is_repeat(array: Node) -> bool {
    let first = array.children().next();
    first.is_some_and(|first| array.tokens().is(1 + first.tokens().len(), ";"))
}

fn is_const_block(node: Node) -> bool {
    node.kind() == BLOCK_EXPR && node.tokens().is(0, "const")
}

/// The methods that the arms of an `if` call, where `condition` is a bare constant that decides it.
fn calls_under(condition: Node) -> Vec<&'static str> {
    let is_bare =
        matches!(condition.kind(), PATH_EXPR | PREFIX_EXPR) || condition.tokens().is(0, "false");
    let mut around = condition.ancestors().skip(1);
    let branch = around.find(|it| !matches!(it.kind(), BIN_EXPR | PAREN_EXPR | PREFIX_EXPR));
    let Some(branch) = branch.filter(|branch| is_bare && branch.kind() == IF_EXPR) else {
        return Vec::new();
    };
    let mentions = Mentions::scan(branch.tokens(), None, Within::default());
    let paths = mentions.paths.iter().map(|(path, _)| path);
    let qualified = paths
        .filter(|it| it.segments.len() > 1)
        .map(|it| it.last().name);
    let looped = branch.tokens().has("for").then_some("next");
    (mentions
        .members
        .iter()
        .copied()
        .chain(qualified)
        .chain(looped))
    .collect()
}
