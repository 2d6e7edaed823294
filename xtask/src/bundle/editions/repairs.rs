//! The rewrites that rustc does not offer. They work on tokens, so also in a macro's rules.

use super::{Replacement, Rewrite};
use crate::bundle::place::Place;
use crate::bundle::syntax::{Edition, Origin, Source, T, Token, Tokens, lex};
use std::ops::Range;

/// A source file as it is on disk.
struct File {
    source: &'static Source,
    tokens: Vec<Token>,
}

impl File {
    fn new(source: &'static Source) -> Self {
        let text = source.text.trim_start_matches('\u{feff}');
        let origin = |offset| {
            let offset = (offset + source.text.len() - text.len()) as u32;
            Some(Origin { source, offset })
        };
        let (tokens, _) = lex(text, Edition::Edition2018, origin);
        Self { source, tokens }
    }

    fn start(&self, index: usize) -> u32 {
        self.tokens[index].origin.map_or(0, |origin| origin.offset)
    }

    /// The token that a byte is in or after.
    fn token_at(&self, offset: u32) -> Option<usize> {
        (0..self.tokens.len()).rfind(|&index| self.start(index) <= offset)
    }

    /// A block's temporaries are dropped at its end, or at the token before.
    fn closing_brace(&self, at: usize) -> Option<usize> {
        [at, at + 1]
            .into_iter()
            .find(|&close| self.tokens.is(close, "}"))
    }

    /// `text` for the tokens in `range`, or before the token at which an empty one is.
    fn replace(&self, range: Range<usize>, text: impl Into<String>) -> Replacement {
        let (file, offset) = (self.source.path.clone(), self.start(range.start));
        let last = range.clone().next_back();
        Replacement {
            start: Place { file, offset },
            end: last.map_or(offset, |last| {
                self.start(last) + self.tokens[last].text.len() as u32
            }),
            text: text.into(),
        }
    }

    /// `text` for the token at `index`, which takes the place of its `_`.
    fn surround(&self, index: usize, text: &str) -> Replacement {
        self.replace(
            index..index + 1,
            text.replacen('_', self.tokens[index].text, 1),
        )
    }
}

/// `a.into_iter()` as `(&a).into_iter()`, given the place of the method's name.
pub fn borrow_receiver(method: &Place) -> Option<Rewrite> {
    let file = File::new(Source::read(&method.file).ok()?);
    let (tokens, dot) = (&file.tokens, file.token_at(method.offset)?.checked_sub(1)?);
    let mut start = dot;
    // Back over each link of the chain: `name`, `name::<T>(..)`, `name![..]`, `[..]`, `?`.
    while let Some(last) = start.checked_sub(1) {
        let is_joined = matches!(tokens.text_at(start), "." | "::" | "(" | "[" | "?" | "!");
        start = match tokens[last].kind {
            T![')'] | T![']'] if is_joined => tokens.opener(last)?,
            T![.] if tokens.before(last) != "." => last,
            T![::] | T![?] | T![$] => last,
            T![!] if last > 0 && tokens[last - 1].is_identifier() => last,
            T![>] if tokens.is(start, "(") || tokens.is(start, "::") => {
                let turbofish =
                    (1..last).rfind(|&at| tokens.is(at, "<") && tokens.before(at) == "::");
                turbofish? - 1
            }
            kind if is_joined && (tokens[last].is_path_segment() || kind.is_literal()) => last,
            _ => break,
        };
    }
    (tokens.is(dot, ".") && start < dot).then(|| {
        vec![
            file.replace(start..start, "(&"),
            file.replace(dot..dot + 1, ")."),
        ]
    })
}

/// `+ use<'a, T>` as `+ 'a`, which says more and is usually true.
pub fn outlive_instead(replacement: &mut Replacement) {
    let captured = replacement.text.strip_prefix(" + use<");
    let mut names = captured
        .into_iter()
        .flat_map(|list| list.split([',', '>', ' ']));
    if let Some(lifetime) = names.find(|name| name.starts_with('\'')) {
        replacement.text = format!(" + {lifetime}");
    }
}

/// Edition 2024 drops the temporaries of an `if let` before its `else`, and those of a block's
/// last expression before its variables. These undo that for the code around `origin`.
pub fn drops(origin: Origin, own: Edition, bundle: Edition) -> Vec<Rewrite> {
    let file = File::new(origin.source);
    let Some(at) = file
        .token_at(origin.offset)
        .filter(|_| own.at_least_2024() != bundle.at_least_2024())
    else {
        return Vec::new();
    };
    if let Some(rewrite) = without_braces(&file, at).filter(|_| bundle.at_least_2024()) {
        return vec![rewrite];
    }
    let mut around = (0..=at)
        .rev()
        .filter_map(|start| IfLet::at(&file.tokens, start));
    let if_let = around.find(|it| it.end >= at);
    match (if_let, bundle.at_least_2024()) {
        (if_let, true) => Vec::from_iter(if_let.map(|it| it.as_match(&file))),
        (Some(if_let), false) if at <= if_let.otherwise + 1 && !if_let.holds(at) => {
            vec![if_let.without_else(&file)]
        }
        (_, false) => Vec::from_iter(named_tail(&file, at)),
    }
}

/// The tokens of `if let pattern = value { .. } else ..`.
struct IfLet {
    start: usize,
    equals: usize,
    block: Range<usize>,
    /// The `else`.
    otherwise: usize,
    end: usize,
}

impl IfLet {
    fn at(tokens: &[Token], start: usize) -> Option<Self> {
        let next = |from: usize, text: &str| {
            let tree = tokens[from..]
                .trees()
                .find(|tree| tokens.is(from + tree.start, text))?;
            Some(from + tree.start..from + tree.end)
        };
        let branch = |keyword: usize| {
            let value = match tokens.is(keyword + 1, "let") {
                true => next(keyword, "=")?.start,
                false => keyword,
            };
            Some((value, next(value, "{")?))
        };
        let is_if_let = tokens.is(start, "if") && tokens.is(start + 1, "let");
        let (equals, block) = is_if_let.then(|| branch(start))??;
        let mut end = block.end;
        while tokens.is(end, "else") {
            end = branch(end + usize::from(tokens.is(end + 1, "if")))?.1.end;
        }
        let otherwise = block.end;
        (end > otherwise).then_some(Self {
            start,
            equals,
            block,
            otherwise,
            end,
        })
    }

    /// Whether a token is strictly within the first branch.
    fn holds(&self, index: usize) -> bool {
        (self.block.start + 1..self.block.end - 1).contains(&index)
    }

    /// `match value { pattern => { .. } _ => .. }` keeps its temporaries to its end.
    fn as_match(&self, file: &File) -> Rewrite {
        let pattern = file.start(self.start + 2) as usize..file.start(self.equals) as usize;
        let pattern = &file.source.text[pattern];
        let (open, close) = self.braces(file);
        vec![
            file.replace(self.start..self.equals + 1, format!("{open}match")),
            file.replace(
                self.block.start..self.block.start + 1,
                format!("{{ {pattern}=> {{"),
            ),
            file.replace(self.otherwise..self.otherwise + 1, "_ =>"),
            file.surround(self.end - 1, &format!("_ }}{close}")),
        ]
    }

    /// `'rest: { if let pattern = value { break 'rest { .. } }; .. }` has ended them by the rest.
    fn without_else(&self, file: &File) -> Rewrite {
        let (open, close) = self.braces(file);
        let label = format!("'if_let_{}", self.start);
        vec![
            file.replace(self.start..self.start + 1, format!("{open}{label}: {{ if")),
            file.replace(
                self.block.start..self.block.start + 1,
                format!("{{ break {label} ({{"),
            ),
            file.replace(self.otherwise..self.otherwise + 1, ") };"),
            file.surround(self.end - 1, &format!("_ }}{close}")),
        ]
    }

    /// Only `if` may follow an `else` without them.
    fn braces(&self, file: &File) -> (&'static str, &'static str) {
        match file.tokens.before(self.start) {
            "else" => ("{ ", " }"),
            _ => ("", ""),
        }
    }
}

/// `{ last }` as `(last)`, for an operand that ends at `at` and has no statements.
fn without_braces(file: &File, at: usize) -> Option<Rewrite> {
    let tokens = &file.tokens;
    let close = file.closing_brace(at)?;
    let open = tokens.opener(close)?;
    let inside = &tokens[tokens.inside(open)];
    let is_operand = matches!(
        tokens.before(open),
        "(" | "[" | "{" | "," | "=" | "+" | "-" | "*" | "/" | "%" | "match"
    );
    (is_operand && inside.trees().all(|tree| !inside.is(tree.start, ";"))).then(|| {
        vec![
            file.replace(open..open + 1, "("),
            file.replace(close..close + 1, ")"),
        ]
    })
}

/// `{ ..; last }` as `{ ..; let value = last; value }`, for the block that ends at `at`.
fn named_tail(file: &File, at: usize) -> Option<Rewrite> {
    let tokens = &file.tokens;
    let close = file.closing_brace(at)?;
    let inside = tokens.inside(tokens.opener(close)?);
    let ends_statement = |tree: &Range<usize>| {
        let (first, after) = (inside.start + tree.start, inside.start + tree.end);
        let starts_another =
            tokens[after].is_word() && !matches!(tokens[after].text, "as" | "else");
        tokens.is(first, ";") || tokens.is(first, "{") && starts_another
    };
    let last = tokens[inside.clone()].trees().filter(ends_statement).last();
    let tail = inside.start + last.map_or(0, |last| last.end);
    (tail < close).then(|| {
        vec![
            file.replace(tail..tail, "let value = "),
            file.surround(close, "; value _"),
        ]
    })
}
