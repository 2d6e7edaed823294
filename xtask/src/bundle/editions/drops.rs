//! Edition 2024 drops the temporaries of an `if let` before its `else`, and those of a block's last
//! expression before the block's variables. These rewrites give a temporary its own edition's moment.
//!
//! ```text
//! to 2024     if let P = v { a } else { b }    ->    match v { P => { a } _ => { b } }
//!             f({ last })                      ->    f((last))
//! from 2024   if let P = v { a } else { b }    ->    'x: { if let P = v { break 'x ({ a }) }; { b } }
//!             { ..; last }                     ->    { ..; let value = last; value }
//! ```

use super::Rewrite;
use super::file::{File, IrSite};
use crate::bundle::ir::Location;
use crate::bundle::syntax::{Origin, Token, Tokens};
use std::collections::BTreeSet;
use std::ops::Range;

/// What the IR of Cargo's build says about a function that differs in the bundle.
#[derive(Default)]
pub struct MovedDrops {
    /// Where it makes each temporary whose destructor can be observed.
    pub temporaries: Vec<IrSite>,
    /// The temporaries that have the type at fault, or all of them if that type is not known.
    pub suspects: Vec<IrSite>,
    /// Where each of its instructions is written.
    pub lines: Vec<Location>,
    /// Where the difference is.
    pub origins: Vec<Origin>,
}

/// The rewrites of one file, in one direction.
pub struct Drops<'a> {
    pub file: &'a File,
    pub is_to_2024: bool,
}

/// What the code between two brackets is.
#[derive(PartialEq)]
enum Group {
    Block,
    /// Arguments or a struct's fields, whose temporaries belong to the code around them.
    Operands,
    /// The arms of a `match`, or the body of a macro's rule.
    Other,
}

impl Drops<'_> {
    /// The rewrites of the code around each temporary. An `if let` is rewritten for any of them.
    /// A block is rewritten only for a suspect, since a `let` may change what types are inferred.
    pub fn likely(&self, functions: &[&MovedDrops]) -> Vec<Rewrite> {
        let tokens = |site| self.file.tokens_at(site);
        let all = functions
            .iter()
            .flat_map(|it| &it.temporaries)
            .flat_map(tokens);
        let suspects = functions
            .iter()
            .flat_map(|it| &it.suspects)
            .flat_map(tokens);
        let mut rewrites = self.if_lets(all.filter_map(|at| self.if_let_around(at)));
        rewrites.extend(suspects.flat_map(|at| self.blocks_around(at)));
        rewrites
    }

    /// A temporary that is made in a macro's argument is far from the code that drops it. These
    /// rewrite every `if let` of the functions, and the blocks that end at the differences.
    pub fn unlikely(&self, functions: &[&MovedDrops]) -> Vec<Rewrite> {
        let file = self.file;
        let lines = functions.iter().flat_map(|it| &it.lines);
        let origins = functions.iter().flat_map(|it| &it.origins);
        let here = origins.filter(|it| it.source.path == file.source.path);
        let ends = here.filter_map(|origin| file.token_at(origin.offset as usize));
        let mut rewrites = self.if_lets(lines.flat_map(|line| file.line(line)));
        rewrites.extend(ends.filter_map(|end| self.block_ending_at(end)));
        rewrites
    }

    /// Rewrites each `if let` that starts at one of these tokens, together with the later ones in
    /// its chain of `else`s. They all end at one brace, which can be replaced only once.
    fn if_lets(&self, starts: impl Iterator<Item = usize>) -> Vec<Rewrite> {
        let (file, tokens) = (self.file, &self.file.tokens);
        let firsts = BTreeSet::from_iter(starts).into_iter();
        let rewrites = firsts
            .filter_map(|start| IfLet::at(tokens, start))
            .map(|first| {
                let (mut rewrite, mut closing) = (Vec::new(), "_".to_owned());
                let trees = tokens[first.start..first.end].trees();
                for if_let in trees.filter_map(|tree| IfLet::at(tokens, first.start + tree.start)) {
                    // Only `if` may follow an `else` without braces.
                    let open = if tokens.before(if_let.start) == "else" {
                        "{ "
                    } else {
                        ""
                    };
                    closing += if open.is_empty() { " }" } else { " } }" };
                    rewrite.extend(match self.is_to_2024 {
                        true => if_let.as_match(file, open),
                        false => if_let.without_else(file, open),
                    });
                }
                rewrite.push(file.surround(first.end - 1, &closing));
                rewrite
            });
        rewrites.collect()
    }

    /// The start of the `if let` whose value has the temporary that is made at a token.
    fn if_let_around(&self, at: usize) -> Option<usize> {
        let tokens = &self.file.tokens;
        let mut around = [at].into_iter().chain(self.file.groups_around(at));
        around.find_map(|at| {
            let start = keyword_before(tokens, at)?;
            (at < IfLet::at(tokens, start)?.block.start).then_some(start)
        })
    }

    /// Rewrites each block whose last expression has the temporary that is made at a token.
    fn blocks_around(&self, mut at: usize) -> Vec<Rewrite> {
        let (tokens, mut rewrites) = (&self.file.tokens, Vec::new());
        for open in self.file.groups_around(at) {
            // A condition drops its own temporaries, and so does a rewritten `if let`.
            let ends_here = |keyword: usize| match tokens.text_at(keyword + 1) {
                "let" => !self.is_to_2024 && IfLet::at(tokens, keyword).is_some(),
                _ => matches!(tokens.text_at(keyword), "if" | "while"),
            };
            if keyword_before(tokens, at).is_some_and(ends_here) {
                break;
            }
            if self.group(open) != Group::Operands {
                let block = self
                    .block(open)
                    .filter(|_| at >= last_expression(tokens, open));
                let goes_on = block.is_some() && self.is_to_2024;
                rewrites.extend(block);
                if !goes_on {
                    break;
                }
            }
            at = open;
        }
        rewrites
    }

    /// Rewrites the block that ends at a token, or right after it.
    fn block_ending_at(&self, at: usize) -> Option<Rewrite> {
        let tokens = &self.file.tokens;
        let close = [at, at + 1].into_iter().find(|&it| tokens.is(it, "}"))?;
        self.block(tokens.opener(close)?)
    }

    fn block(&self, open: usize) -> Option<Rewrite> {
        let (file, tokens) = (self.file, &self.file.tokens);
        let (last, close) = (last_expression(tokens, open), tokens.inside(open).end);
        if self.group(open) != Group::Block || last == close {
            return None;
        } else if !self.is_to_2024 {
            let named = file.replace(last..last, "let value = ");
            return Some(vec![named, file.replace(close..close, "; value ")]);
        }
        // A block can only lose its braces, so it must be an operand without statements.
        let is_operand = matches!(
            tokens.before(open),
            "(" | "[" | "{" | "," | "=" | "+" | "-" | "*" | "/" | "%" | "match"
        );
        (is_operand && last == open + 1 && !starts_statement(tokens, close + 1)).then(|| {
            vec![
                file.replace(open..open + 1, "("),
                file.replace(close..close + 1, ")"),
            ]
        })
    }

    fn group(&self, open: usize) -> Group {
        let tokens = &self.file.tokens;
        let inside = &tokens[tokens.inside(open)];
        let is_rules = |outer: usize| tokens.is(outer.wrapping_sub(3), "macro_rules");
        let has_fields =
            inside.is(1, ":") && !inside[0].text.starts_with('\'') || inside.is(1, ",");
        if self.file.groups_around(open).next().is_some_and(is_rules)
            || inside
                .trees()
                .any(|tree| is_pair(inside, tree.start, "=", ">"))
        {
            Group::Other
        } else if !tokens.is(open, "{") || tokens.before(open) == "!" || has_fields {
            Group::Operands
        } else {
            Group::Block
        }
    }
}

/// The `if` or the loop in whose head a token stands, outside any brackets.
fn keyword_before(tokens: &[Token], mut index: usize) -> Option<usize> {
    loop {
        index = index.checked_sub(1)?;
        match tokens[index].text {
            "for" | "if" | "loop" | "while" => return Some(index),
            ")" | "]" => index = tokens.opener(index)?,
            "}" if is_in_head(tokens, index + 1) => index = tokens.opener(index)?,
            "(" | "[" | "{" | "}" | ";" | "," => return None,
            "=" if is_pair(tokens, index, "=", ">") => return None,
            _ => {}
        }
    }
}

/// Whether two marks stand together from a token on, as in `=>` or `..=`.
fn is_pair(tokens: &[Token], at: usize, first: &str, second: &str) -> bool {
    tokens.is(at, first) && tokens.is(at + 1, second) && tokens[at + 1].lead.is_empty()
}

/// Whether a token shows that the brace before it closes a pattern or an operand, and not a body.
fn is_in_head(tokens: &[Token], at: usize) -> bool {
    matches!(tokens.text_at(at), "=" | "in" | "." | "?" | "as" | "{")
}

/// Whether a token that follows a closing brace starts another statement.
fn starts_statement(tokens: &[Token], at: usize) -> bool {
    (tokens.get(at)).is_some_and(|token| token.is_word() && !matches!(token.text, "as" | "else"))
}

/// Where the last expression of a block starts, or else its closing brace.
fn last_expression(tokens: &[Token], open: usize) -> usize {
    let inside = tokens.inside(open);
    let trees = tokens[inside.clone()].trees();
    let trees = trees.map(|tree| (inside.start + tree.start, inside.start + tree.end));
    let ends = trees.filter(|&(first, after)| {
        tokens.is(first, ";") || tokens.is(first, "{") && starts_statement(tokens, after)
    });
    ends.last().map_or(inside.start, |(_, after)| after)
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
        let next = |from: usize, fits: &dyn Fn(&Range<usize>) -> bool| {
            let trees = tokens[from..].trees();
            trees
                .map(|tree| from + tree.start..from + tree.end)
                .find(fits)
        };
        let is_body = |tree: &Range<_>| tokens.is(tree.start, "{") && !is_in_head(tokens, tree.end);
        let is_equals = |tree: &Range<usize>| {
            tokens.is(tree.start, "=") && !is_pair(tokens, tree.start - 1, ".", "=")
        };
        let branch = |keyword: usize| {
            let value = match tokens.is(keyword + 1, "let") {
                true => next(keyword, &is_equals)?.start,
                false => keyword,
            };
            Some((value, next(value, &is_body)?))
        };
        let is_if_let = tokens.is(start, "if") && tokens.is(start + 1, "let");
        let (equals, block) = is_if_let.then(|| branch(start))??;
        let mut end = block.end;
        while tokens.is(end, "else") {
            end = match tokens.is(end + 1, "if") {
                true => branch(end + 1)?.1.end,
                false => tokens.after_tree(end + 1),
            };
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

    /// A `match` keeps its temporaries to its end. The caller closes it.
    fn as_match(&self, file: &File, open: &str) -> Rewrite {
        let pattern = file.start(self.start + 2) as usize..file.start(self.equals) as usize;
        let pattern = &file.source.text[pattern];
        vec![
            file.replace(self.start..self.equals + 1, format!("{open}match")),
            file.replace(
                self.block.start..self.block.start + 1,
                format!("{{ {pattern}=> {{"),
            ),
            file.replace(self.otherwise..self.otherwise + 1, "_ =>"),
        ]
    }

    /// The `if let` becomes a statement of its own, which drops its temporaries before the rest.
    fn without_else(&self, file: &File, open: &str) -> Rewrite {
        let label = format!("'if_let_{}", self.start);
        let mut rewrite = vec![
            file.replace(self.start..self.start + 1, format!("{open}{label}: {{ if")),
            file.replace(
                self.block.start..self.block.start + 1,
                format!("{{ break {label} ({{"),
            ),
            file.replace(self.otherwise..self.otherwise + 1, ") };"),
        ];
        let jumps = (self.block.start..self.end).filter_map(|at| self.label_jump(file, at));
        rewrite.extend(jumps.flatten());
        rewrite
    }

    /// A `break` or `continue` needs a label in order to leave a labelled block.
    fn label_jump(&self, file: &File, at: usize) -> Option<Rewrite> {
        let tokens = &file.tokens;
        let is_jump = matches!(tokens[at].text, "break" | "continue");
        (is_jump && !tokens.text_at(at + 1).starts_with('\'')).then_some(())?;
        let mut heads = file
            .groups_around(at)
            .filter_map(|open| keyword_before(tokens, open));
        let keyword = heads
            .find(|&it| !tokens.is(it, "if"))
            .filter(|&it| it < self.start)?;
        Some(match tokens.before(keyword) {
            ":" => vec![file.surround(at, &format!("_ {}", tokens[keyword - 2].text))],
            _ => vec![
                file.replace(keyword..keyword, format!("'loop_{keyword}: ")),
                file.surround(at, &format!("_ 'loop_{keyword}")),
            ],
        })
    }
}
