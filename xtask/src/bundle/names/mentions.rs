//! Lists the names that a piece of code mentions. It reads tokens, not a tree, so that macro
//! rules and arguments count like any other code.

use super::paths::{Import, Path, imports};
use crate::bundle::syntax::{SyntaxKind, T, Token, TokenId, Tokens};

/// A path, and the closing brace of the `mod` within the code that it stands in, if any.
pub type Located<T> = (T, Option<TokenId>);

#[derive(Default)]
pub struct Mentions {
    pub paths: Vec<Located<Path>>,
    pub calls: Vec<Located<Path>>,
    pub imports: Vec<Located<Import>>,
    /// `.name(..)`.
    pub methods: Vec<&'static str>,
    /// `<..>::name`, and the members that impls within the code define.
    pub members: Vec<&'static str>,
    /// The paths among macro arguments, which a macro may splice into other paths.
    pub arguments: Vec<Path>,
    /// The `a::b` of `a::b::$name`.
    pub prefixes: Vec<Path>,
    /// Whether it builds paths, method calls or macro calls out of macro variables.
    pub splices: bool,
    /// The names of the modules and macros that it declares.
    pub modules: Vec<&'static str>,
    pub macros: Vec<&'static str>,
    pub declares_alias: bool,
    pub has_impl: bool,
}

impl Mentions {
    /// Adds what `tokens` mention, apart from the name `own` that they declare.
    pub fn scan(&mut self, tokens: &[Token], own: Option<TokenId>) {
        let tokens: Vec<Token> = tokens
            .iter()
            .filter(|token| !token.is_invisible())
            .copied()
            .collect();
        let is_argument = tokens.inside_macros();
        // The inline modules that are open, by the index of their closing brace.
        let mut modules: Vec<usize> = Vec::new();
        let mut index = 0;
        while let Some(token) = tokens.get(index) {
            modules.pop_if(|&mut close| close <= index);
            let module = modules.last().map(|&close| tokens[close].id);
            let mut next = index + 1;
            match token.kind {
                T![$] if tokens.get(next).is_some_and(Token::is_word) => {
                    next += 1;
                    self.variable(&tokens, index);
                }
                T![$] if tokens.is(next, "(") => self.repetition(&tokens, index),
                SyntaxKind::IDENT if token.text == "macro_rules" => {
                    self.macros.push(tokens.text_at(index + 2))
                }
                T![impl] => self.has_impl = true,
                T![mod] => {
                    let open = next + 1 + usize::from(tokens.is(next, "$"));
                    self.modules.push(tokens.text_at(next));
                    modules.extend(tokens.is(open, "{").then(|| tokens.after_tree(open) - 1));
                }
                T![use] if !tokens.is(next, "<") => {
                    let length = tokens[next..]
                        .iter()
                        .take_while(|token| !matches!(token.text, ";" | ")" | "]"))
                        .count();
                    let tree = &tokens[next..next + length];
                    let lift = |import: Import| {
                        (
                            Import {
                                path: import.path.lifted(modules.len()),
                                ..import
                            },
                            module,
                        )
                    };
                    self.imports.extend(imports(tree).into_iter().map(lift));
                    if tree.has("$") {
                        self.splices = true;
                        self.prefixes
                            .extend(imports(tree).into_iter().map(|import| import.path));
                        let words = tokens.iter().filter(|token| token.is_identifier());
                        self.arguments
                            .extend(words.map(|word| Path::bare(word.name())));
                    }
                }
                T![type] => {
                    self.declares_alias |= tokens.is(next + 1, "=") || tokens.is(next + 1, "<")
                }
                SyntaxKind::STRING if token.text.contains('{') => {
                    self.paths
                        .extend(captures(token.text).map(|name| (Path::bare(name), module)));
                }
                _ if Some(token.id) == own => {}
                _ if token.is_path_segment()
                    || token.kind == T![::] && tokens.starts_global_path(index) =>
                {
                    let (end, path) = self.path(&tokens, index);
                    next = end;
                    if let Some(path) = path.map(|path| path.lifted(modules.len())) {
                        if is_argument[index] {
                            self.arguments.push(path.clone());
                        }
                        match (tokens.text_at(end), tokens.text_at(end + 1)) {
                            ("!", "(" | "[" | "{" | "$") => self.calls.push((path, module)),
                            ("::", "$") => self.prefixes.push(path),
                            _ => self.paths.push((path, module)),
                        }
                    }
                }
                _ => {}
            }
            index = next;
        }
    }

    fn variable(&mut self, tokens: &[Token], dollar: usize) {
        self.splices |=
            is_name_position(tokens, dollar) || matches!(tokens.text_at(dollar + 2), "::" | "!");
    }

    fn repetition(&mut self, tokens: &[Token], dollar: usize) {
        // What follows is a separator or the operator, and then maybe the rest of a path.
        let after = tokens.after_tree(dollar + 1);
        self.splices |= is_name_position(tokens, dollar)
            || (after..after + 2).any(|at| matches!(tokens.text_at(at), "::" | "!" | "."));
    }

    /// Reads the path at `start`, unless it is a member's name; also returns where it ends.
    fn path(&mut self, tokens: &[Token], start: usize) -> (usize, Option<Path>) {
        let mut end = start + usize::from(tokens.is(start, "::"));
        if !tokens.get(end).is_some_and(Token::is_path_segment) {
            return (end.max(start + 1), None);
        }
        let name = tokens[end].name();
        end += 1;
        match tokens.before(start) {
            "." if tokens.before(start - 1) != "." => {
                if !matches!(tokens.text_at(end), "." | "," | ";" | "=" | "[") {
                    self.methods.push(name);
                }
                return (end, None);
            }
            "::" | "fn" => {
                self.members.push(name);
                if tokens.before(start) == "::" {
                    self.arguments.push(Path::bare(name));
                }
                return (end, None);
            }
            "const" => self.members.push(name),
            _ => {}
        }
        while tokens.is(end, "::") && tokens.get(end + 1).is_some_and(Token::is_path_segment) {
            end += 2;
        }
        (end, Some(Path::new(&tokens[start..end])))
    }
}

/// Whether what stands at `index` becomes the name of a member, or the tail of a path.
fn is_name_position(tokens: &[Token], index: usize) -> bool {
    match tokens.before(index) {
        "." => tokens.before(index - 1) != ".",
        before => matches!(before, "::" | "fn" | "const"),
    }
}

/// The names that a format string may capture: `{name}`, and `name$` as a width or precision.
fn captures(literal: &'static str) -> impl Iterator<Item = &'static str> {
    // A `}` right after the colon is a fill character.
    let end = |rest: &str| {
        rest.match_indices('}')
            .map(|(at, _)| at)
            .find(|&at| !rest[at + 1..].starts_with(['<', '^', '>']))
    };
    let placeholders = literal
        .split('{')
        .skip(1)
        .map(move |rest| &rest[..end(rest).unwrap_or(rest.len())]);
    placeholders.flat_map(|placeholder| {
        let words = placeholder.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        words
            .map(|word| word.trim_start_matches('0'))
            .filter(|word| !word.is_empty())
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::made;

    fn spelt(path: &Path) -> String {
        path.segments
            .iter()
            .map(|segment| segment.name)
            .collect::<Vec<_>>()
            .join("::")
    }

    #[test]
    fn lists_the_leaves_of_an_import() {
        let leaves = imports(&made("a::{self, b::{c as d, *}, e as _}"));
        let leaves: Vec<_> = leaves
            .iter()
            .map(|leaf| format!("{} as {}", spelt(&leaf.path), leaf.name))
            .collect();
        assert_eq!(leaves, ["a as a", "a::b::c as d", "a::b as *", "a::e as _"]);
    }

    #[test]
    fn tells_paths_from_members_and_calls() {
        let mut mentions = Mentions::default();
        mentions.scan(
            &made(r#"a::b::<T>::new().field.run(0..END, m!("{X:W$}"))"#),
            None,
        );
        let paths: Vec<_> = mentions.paths.iter().map(|(path, _)| spelt(path)).collect();
        assert_eq!(paths, ["a::b", "T", "END", "X", "W"]);
        assert_eq!(
            (mentions.members, mentions.methods),
            (vec!["new"], vec!["run"])
        );
        assert_eq!(spelt(&mentions.calls[0].0), "m");
    }
}
