//! Finds the constants that choose among branches. rustc compiles no function for the arm that a
//! constant rules out, so the IR says nothing about what that arm calls.
//!
//! ```text
//! if WIDE { fast(n) } else { slow(n) }       chosen by `WIDE`
//! let mode = T::MODE; match mode { .. }      chosen by every constant called `MODE`
//! pick::<{ c_long::BITS }>()                 chosen by something outside the program
//! if n > LIMIT { .. }                        chosen when the program runs
//! ```

use super::mentions::{Mentions, Within};
use super::{Piece, Reader};
use crate::bundle::resolve::item::Kind;
use crate::bundle::resolve::lookup::{Owner, Target};
use crate::bundle::resolve::paths::{Path, Segment};
use crate::bundle::resolve::{ConstantChoice, Form, Inputs, ItemId, Namespace, standard};
use crate::bundle::syntax::SyntaxKind::*;
use crate::bundle::syntax::{Node, Token, Tokens};
use rustc_hash::FxHashMap;

struct Finder<'r, 'a> {
    reader: &'r Reader<'a>,
    pieces: &'r [Piece<'r>],
    /// Whether the item as a whole is a `const`, a `static` or a `const fn`.
    is_in_constant: bool,
    /// The code's own `const` items, and the variables that only copy a constant.
    constants: FxHashMap<&'static str, Vec<Node<'r>>>,
    /// The `N` of `const N: usize`.
    parameters: Vec<&'static str>,
}

/// Fills in what the reader's references say about constants.
pub(super) fn note(reader: &mut Reader, pieces: &[Piece]) {
    let item = &reader.index.items[reader.source.item];
    let roots = || pieces.iter().flat_map(|piece| piece.roots.iter().copied());
    let nodes = Vec::from_iter(roots().flat_map(Node::subtree));
    let finder = Finder::new(reader, pieces, &nodes);
    let choices = nodes.iter().flat_map(|&node| finder.choices(node));
    let choices = Vec::from_iter(choices.map(|(constant, form)| ConstantChoice {
        form,
        inputs: finder.inputs([constant]),
        calls: calls_under(constant),
    }));
    let has_discriminant = |it: &Node| it.kind() == VARIANT && it.tokens().has("=");
    let value = match finder.is_in_constant || item.node.kind() == TYPE_ALIAS {
        true => finder.inputs(roots()),
        false => finder.inputs(nodes.iter().copied().filter(has_discriminant)),
    };
    (reader.found.value, reader.found.choices) = (value, choices);
}

impl<'r, 'a> Finder<'r, 'a> {
    fn new(reader: &'r Reader<'a>, pieces: &'r [Piece<'r>], nodes: &[Node<'r>]) -> Self {
        let item = &reader.index.items[reader.source.item];
        let container = item.container.map(|id| reader.index.items[id].node);
        let generic = container
            .into_iter()
            .chain([item.node])
            .chain(nodes.iter().copied());
        let parameters = generic
            .filter_map(|it| it.child(GENERIC_PARAM_LIST))
            .flat_map(Node::children);
        let parameters = parameters
            .filter(|it| it.kind() == CONST_PARAM)
            .filter_map(Node::name);
        let mut finder = Self {
            reader,
            pieces,
            is_in_constant: item.is_const_fn() || matches!(item.node.kind(), CONST | STATIC),
            constants: FxHashMap::default(),
            parameters: parameters.map(Token::name).collect(),
        };
        for &node in nodes.iter().filter(|node| node.kind() == CONST) {
            let name = node.name().map_or("_", Token::name);
            finder.constants.entry(name).or_default().push(node);
        }
        for (name, value) in single_assignments(nodes) {
            if finder.is_constant(value) || finder.is_evaluated(value) {
                finder.constants.entry(name).or_default().push(value);
            }
        }
        finder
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
            BIN_EXPR if matches!(node.operator().as_deref(), Some("&&" | "||")) => parts.collect(),
            CONST_ARG if node.parent().is_some_and(|it| it.kind() != ARRAY_TYPE) => {
                return all(last, Form::Embedded);
            }
            CONST_ARG => return all(last, Form::Length),
            ARRAY_EXPR if is_repetition(node) => return all(last, Form::Length),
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
                [word] if self.reader.variables.contains(word.name()) => {
                    self.parameters.contains(&word.name()) || self.names_constant(expression)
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
        let is_its = move |piece: &&Piece| piece.value_of.map(<[_]>::as_ptr) == arguments;
        self.pieces
            .iter()
            .filter(is_its)
            .map(|piece| piece.roots[0])
    }

    /// Whether `node`, which may also be a variable or a type, is a path to a `const` item.
    fn names_constant(&self, node: Node) -> bool {
        let path = Path::leading(node.tokens());
        let found = self.reader.resolve(&path, Namespace::Value);
        let mut targets = found.own_targets();
        targets.any(|item| self.reader.index.items[item].node.kind() == CONST)
            || self.constants.contains_key(node.tokens().text_at(0))
    }

    fn inputs(&self, code: impl IntoIterator<Item = Node<'r>>) -> Inputs {
        let (mut inputs, mut added) = (Inputs::default(), Vec::new());
        code.into_iter()
            .for_each(|it| self.add_inputs(it, &mut inputs, &mut added));
        inputs
    }

    /// `added` are the code's own constants that have been added already.
    fn add_inputs(&self, code: Node<'r>, inputs: &mut Inputs, added: &mut Vec<&'static str>) {
        let path = match code.kind() {
            ATTR | VISIBILITY => return,
            MACRO_CALL => {
                return (self.outputs_of(code)).for_each(|it| self.add_inputs(it, inputs, added));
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
            if let Some(values) = self.constants.get(name).filter(|_| !added.contains(&name)) {
                added.push(name);
                values
                    .iter()
                    .for_each(|&it| self.add_inputs(it, inputs, added));
            }
        }
        code.children()
            .for_each(|child| self.add_inputs(child, inputs, added));
    }

    /// Returns whether the path is only a variable.
    fn add_path(&self, path: &Path, inputs: &mut Inputs) -> bool {
        let (index, head) = (self.reader.index, path.segments[0].name);
        let [value, other] =
            [Namespace::Value, Namespace::Type].map(|it| self.reader.resolve(path, it));
        let is_local = self.reader.variables.contains(head) || self.constants.contains_key(head);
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
            .any(|it| standard::is_same_everywhere(it.name));
        inputs.has_foreign |= items.is_empty() && !is_variable && !is_fixed;
        inputs
            .items
            .extend(items.iter().chain(&value.via).chain(&other.via));
        let is_parameter = self.parameters.contains(&head);
        inputs.has_parameter |= is_parameter;
        is_variable && items.is_empty() && !is_parameter
    }
}

/// The variables that get only one value, which rustc then puts in their place: `let a = X;`, and
/// also `let mut a = X;` or `let a; a = X;`.
fn single_assignments<'r>(nodes: &[Node<'r>]) -> Vec<(&'static str, Node<'r>)> {
    let assigns = |it: &str| it.ends_with('=') && !matches!(it, "==" | "!=" | "<=" | ">=");
    let all = Vec::from_iter(nodes.iter().filter_map(|&node| {
        let is_let = node.kind() == LET_STMT;
        let is_assignment = is_let || node.operator().is_some_and(|it| assigns(&it));
        let mut parts = is_assignment.then(|| operands(node))?;
        let (target, value) = (parts.next()?, parts.last()?);
        let is_immutable = is_let && target.tokens().len() == 1;
        // A type is no value: `let a: u8;`.
        let has_value = !is_let
            || node
                .tokens()
                .before(value.range().start - node.range().start)
                == "=";
        match target.tokens() {
            [name] | [Token { text: "mut", .. }, name] if has_value => {
                Some((name.name(), value, is_immutable))
            }
            _ => None,
        }
    }));
    let is_single = |name| all.iter().filter(|it| it.0 == name && !it.2).count() == 1;
    let single = all
        .iter()
        .filter(|&&(name, _, is_immutable)| is_immutable || is_single(name));
    single.map(|&(name, value, _)| (name, value)).collect()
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

/// Whether an array is written as `[value; length]`.
fn is_repetition(array: Node) -> bool {
    let elements = &array.tokens()[array.tokens().inside(0)];
    elements.trees().any(|tree| elements.is(tree.start, ";"))
}

fn is_callee(path: Node) -> bool {
    path.parent().is_some_and(|it| it.kind() == CALL_EXPR)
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
