//! Keeps a macro's own names apart from its caller's variables, once its output is plain text.
//!
//! ```text
//! the rule     { let n = 1; scale(Size { n }, $value) }
//! the call     let (n, scale) = (2, 3); m!(n)
//! the output   { let n_1 = 1; self::scale(Size { n: n_1 }, n) }
//! ```

use crate::bundle::syntax::{
    Edits, Node, SyntaxKind, Token, Tokens, TopEntryPoint, Tree, format_captures, synthetic,
};
use rustc_hash::FxHashSet;

/// The variables and labels that belong to one expansion.
pub struct Variables {
    /// Makes the new names unique.
    stamp: String,
    declared: FxHashSet<&'static str>,
    renamed: FxHashSet<&'static str>,
}

impl Variables {
    pub fn new(stamp: String) -> Self {
        Self {
            stamp,
            declared: FxHashSet::default(),
            renamed: FxHashSet::default(),
        }
    }

    /// Respells the names in `output` that the caller's code could now meet. `is_private` tells the
    /// macro's own tokens by index, and `surroundings` is the code before the call.
    pub fn separate(
        &mut self,
        output: &[Token],
        is_private: impl Fn(usize) -> bool,
        surroundings: &[Token],
        edits: &mut Edits,
    ) {
        let opened = with_arguments_as_code(output);
        let tree = Tree::parse(&opened, TopEntryPoint::MacroStmts);
        let own = Vec::from_iter((0..output.len()).filter(|&at| is_private(at)));
        let mut capturing = self.declare(&tree, output, &is_private);
        let mut free = self.free_names(&tree, output, &own);
        if free.iter().any(|name| surroundings.has(name)) {
            capturing.extend(variables_of(surroundings));
        }
        free.retain(|name| capturing.contains(name));

        let (fields, shorthands) = fields(&tree);
        let calls: Vec<_> = output.macro_calls().collect();
        for index in calls.iter().filter_map(|call| call.format_string()) {
            if is_private(index) {
                edits.replace(index..index + 1, vec![self.reformatted(output[index])]);
            }
        }
        let quoted = calls.iter().filter(|call| call.is_standard("stringify"));
        let quoted: FxHashSet<_> = quoted.flat_map(|call| call.argument_range()).collect();
        for index in own {
            let token = output[index].with_lead("");
            if !may_be_variable(output, index) || fields.contains(&index) || quoted.contains(&index)
            {
                continue;
            }
            let mut spelling = match token.name() {
                name if self.renamed.contains(name) => vec![Token {
                    text: self.new_name(name).leak(),
                    ..token
                }],
                name if free.contains(name) => [synthetic("self::"), vec![token]].concat(),
                _ => continue,
            };
            // `S { ref n }` becomes `S { n: ref n_1 }`.
            let shorthand = shorthands.iter().find(|it| it.range().end == index + 1);
            let start = shorthand.map_or(index, |field| field.range().start);
            if shorthand.is_some() {
                spelling[0].lead = " ";
                let modes = output[start..index].iter().map(|mode| mode.with_lead(" "));
                spelling = [vec![token], synthetic(":"), modes.collect(), spelling].concat();
            }
            edits.replace(start..index + 1, spelling);
        }
    }

    /// Sorts the macro's own variables by whether they need a new name, and returns the caller's.
    fn declare(
        &mut self,
        tree: &Tree,
        output: &[Token],
        is_private: impl Fn(usize) -> bool,
    ) -> FxHashSet<&'static str> {
        let callers = (0..output.len()).filter(|&at| !is_private(at));
        let shared = FxHashSet::from_iter(callers.flat_map(|at| names(&output[at])));
        let mut capturing = FxHashSet::default();
        for (index, outlives) in declarations(tree) {
            let name = output[index].name();
            if !is_private(index) {
                capturing.insert(name);
            } else if outlives || shared.contains(name) {
                self.renamed.insert(name);
            } else {
                self.declared.insert(name);
            }
        }
        capturing
    }

    fn new_name(&self, name: &str) -> String {
        format!("{name}_{}", self.stamp)
    }

    fn reformatted(&self, string: Token) -> Token {
        let mut text = string.text.to_owned();
        for capture in format_captures(string.text).into_iter().rev() {
            let name = &string.text[capture.clone()];
            if self.renamed.contains(name) {
                text.replace_range(capture, &self.new_name(name));
            }
        }
        Token {
            text: text.leak(),
            lead: "",
            ..string
        }
    }

    /// The functions that the macro names, and that no variable of the caller's may hide.
    fn free_names(&self, tree: &Tree, output: &[Token], own: &[usize]) -> FxHashSet<&'static str> {
        let paths = tree
            .nodes()
            .filter(|node| node.kind() == SyntaxKind::PATH_EXPR);
        let words = paths.map(Node::range).filter(|range| range.len() == 1);
        let mut free: FxHashSet<_> = words
            .filter(|word| own.binary_search(&word.start).is_ok())
            .map(|word| output[word.start].name())
            .filter(|name| !self.declared.contains(name) && !name.starts_with(char::is_uppercase))
            .collect();
        // Another macro may make a variable of its argument.
        let is_argument = output.inside_macros();
        for &index in own {
            if is_argument[index] && !output.is(index + 1, "(") {
                free.remove(output[index].name());
            }
        }
        free
    }
}

/// `tokens` with each macro call as a tuple, an array or a block, so that the parser looks inside.
fn with_arguments_as_code(tokens: &[Token]) -> Vec<Token> {
    let mut opened = tokens.to_vec();
    for call in tokens.macro_calls() {
        let open = call.argument_range().start - 1;
        for token in &mut opened[call.range.start..open] {
            token.kind = Token::FRAGMENT_START;
        }
    }
    opened
}

/// The names that a token may stand for.
fn names(token: &Token) -> Vec<&'static str> {
    let text = token.text;
    match token.kind {
        SyntaxKind::STRING => Vec::from_iter(format_captures(text).into_iter().map(|at| &text[at])),
        _ => vec![token.name()],
    }
}

/// Where variables and labels are declared, and for each whether it outlives the code.
fn declarations(tree: &Tree) -> Vec<(usize, bool)> {
    let statements = tree.root().children();
    let patterns = statements
        .filter(|node| node.kind() == SyntaxKind::LET_STMT)
        .filter_map(|statement| {
            statement
                .children()
                .find(|node| node.kind() != SyntaxKind::ATTR)
        });
    let outliving: FxHashSet<_> = patterns.flat_map(Node::range).collect();
    let declared = tree.nodes().filter_map(|node| match node.kind() {
        SyntaxKind::IDENT_PAT => Some(node.child(SyntaxKind::NAME)?.range().start),
        SyntaxKind::LABEL => Some(node.range().start),
        _ => None,
    });
    declared
        .filter(|&index| !tree.tokens[index].name().starts_with(char::is_uppercase))
        .map(|index| (index, outliving.contains(&index)))
        .collect()
}

/// The variables that patterns declare, or that a macro may, as in `input! { name: u8 }`.
fn variables_of(code: &[Token]) -> Vec<&'static str> {
    let opened = with_arguments_as_code(code);
    let declared = declarations(&Tree::parse(&opened, TopEntryPoint::MacroStmts));
    let is_argument = code.inside_macros();
    let typed = (0..code.len()).filter(|&index| is_argument[index] && code.is(index + 1, ":"));
    let indices = declared.into_iter().map(|(index, _)| index).chain(typed);
    indices.map(|index| code[index].name()).collect()
}

/// Whether the word at `index` is neither a member's name, nor an item's, nor part of a path.
fn may_be_variable(tokens: &[Token], index: usize) -> bool {
    let is_member = tokens.before(index) == "." && tokens.before(index - 1) != ".";
    let is_item = matches!(tokens.before(index), "::" | "fn")
        || tokens.is(index + 1, "::")
        || tokens.macro_call_at(index).is_some();
    !is_member && !is_item
}

/// Where fields are named, and the shorthand fields, whose one word is a variable too.
fn fields<'a>(tree: &'a Tree) -> (FxHashSet<usize>, Vec<Node<'a>>) {
    let (mut named, mut shorthands) = (FxHashSet::default(), Vec::new());
    for node in tree.nodes() {
        let name = match node.kind() {
            SyntaxKind::RECORD_FIELD => node.child(SyntaxKind::NAME),
            SyntaxKind::RECORD_EXPR_FIELD | SyntaxKind::RECORD_PAT_FIELD => {
                node.child(SyntaxKind::NAME_REF)
            }
            _ => continue,
        };
        match name {
            Some(name) => _ = named.insert(name.range().start),
            None => shorthands.extend(node.children().last()),
        }
    }
    (named, shorthands)
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    /// The caller's tokens are those between `«` and `»`.
    #[rstest]
    #[case::apart("", "{ let n = 1; n + «m» }", "{ let n = 1; n + m }")]
    #[case::clash("", "{ let n = 1; s.n + n + «n» }", "{ let n_1 = 1; s.n + n_1 + n }")]
    #[case::outliving("", "let n = 1; «f»(n);", "let n_1 = 1; f(n_1);")]
    #[case::shorthand("", "let n = 1; vec![S { n }];", "let n_1 = 1; vec![S { n: n_1 }];")]
    #[case::shorthand_pattern("", "let S { ref n } = s;", "let S { n: ref n_1 } = s;")]
    #[case::closure_in_arguments("", "m!(|n| n + «n»)", "m!(|n_1| n_1 + n)")]
    #[case::strings(
        "",
        r#"let n = 1; print!("{n:n$} {{n}} {} {}", "{n}", stringify!(n));"#,
        r#"let n_1 = 1; print!("{n_1:n_1$} {{n}} {} {}", "{n}", stringify!(n));"#
    )]
    #[case::hidden_function("fn g(f: u8) {", "f(h(«f»))", "self::f(h(f))")]
    #[case::hidden_by_macro("fn g() { input! { f: u8 }", "x.map(f)", "x.map(self::f)")]
    #[case::hidden_by_argument("", "{ let «f» = 1; f() }", "{ let f = 1; self::f() }")]
    #[case::constant(
        "fn g() { m!(N: u8);",
        "{ const N: u8 = 1; N }",
        "{ const N: u8 = 1; N }"
    )]
    #[case::only_used_nearby("fn g() { x.map(drop);", "drop(y)", "drop(y)")]
    #[case::made_by_macro("fn g(n: u8) {", "{ read!(n); n }", "{ read!(n); n }")]
    fn separates(#[case] surroundings: &str, #[case] output: &str, #[case] expected: &str) {
        let (mut tokens, mut is_private) = (Vec::new(), Vec::new());
        for (position, piece) in output.split(['«', '»']).enumerate() {
            tokens.extend(synthetic(piece));
            is_private.resize(tokens.len(), position % 2 == 0);
        }
        let (mut variables, mut edits) = (Variables::new("1".into()), Edits::default());
        variables.separate(
            &tokens,
            |index| is_private[index],
            &synthetic(surroundings),
            &mut edits,
        );
        assert_eq!(
            edits.apply(&tokens).spelling(),
            synthetic(expected).spelling()
        );
    }
}
