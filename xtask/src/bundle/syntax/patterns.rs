//! Shapes that can be told from tokens alone, and so also inside macros, where no grammar holds.

use super::{Edits, T, Token, TopEntryPoint, Tree, made};
use std::iter::successors;
use std::ops::Range;

/// `#[meta]` or `#![meta]`.
pub struct Attribute<'a> {
    pub range: Range<usize>,
    pub is_inner: bool,
    pub meta: &'a [Token],
}

impl<'a> Attribute<'a> {
    /// The first word, looking through `unsafe(..)`.
    pub fn name(&self) -> &'static str {
        let skipped = if self.meta.is(0, "unsafe") { 2 } else { 0 };
        self.meta.text_at(skipped)
    }

    /// What stands in the parentheses of `name(..)`.
    pub fn arguments(&self) -> &'a [Token] {
        match self.meta {
            [_, open, inside @ .., _] if open.opens() => inside,
            _ => &[],
        }
    }

    /// The string of `name = ".."`.
    pub fn value(&self) -> Option<String> {
        self.meta.get(2)?.string_value()
    }
}

/// `path::name!(arguments)`.
pub struct MacroCall<'a> {
    pub range: Range<usize>,
    pub path: &'a [Token],
    pub name: &'a Token,
    pub arguments: &'a [Token],
}

impl MacroCall<'_> {
    pub fn argument_range(&self) -> Range<usize> {
        self.range.end - 1 - self.arguments.len()..self.range.end - 1
    }

    /// Whether it calls the standard library's macro of that name, unless that is shadowed.
    pub fn is_standard(&self, name: &str) -> bool {
        let head = self.path.text_at(usize::from(self.path.is(0, "::")));
        self.name.text == name && (self.path.len() == 1 || matches!(head, "std" | "core"))
    }

    /// Puts `output` where the call stood, as one expression or as bare items and statements.
    pub fn replace(&self, tokens: &[Token], output: Vec<Token>, edits: &mut Edits) {
        let Range { start, end } = self.range;
        let is_items = Tree::accepts(&output, TopEntryPoint::MacroItems);
        let is_expression = !is_items && Tree::accepts(&output, TopEntryPoint::Expr);
        let first = tokens.item_start(start);
        let stands_alone = matches!(tokens.before(first), "" | ";" | "{" | "}" | "]")
            && (tokens.is(end, ";") || tokens.is(end - 1, "}"));
        if stands_alone && !is_expression {
            // An attribute on the call holds for each item or statement that it makes.
            let is_ended = is_items || output.is(output.len() - 1, ";");
            edits.replace(
                first..end + usize::from(is_ended && tokens.is(end, ";")),
                each_under_attributes(&tokens[first..start], &output),
            );
        } else if is_expression && (output.after_tree(0) < output.len() || output.is(0, "{")) {
            edits.replace(start..end, [made("("), output, made(")")].concat());
        } else if is_expression
            || is_items
            || Tree::accepts(&output, TopEntryPoint::Type)
            || Tree::accepts(&output, TopEntryPoint::Pattern)
        {
            edits.replace(start..end, output);
        } else {
            edits.replace(start..end, [made("{"), output, made(" }")].concat());
        }
    }
}

/// Items or statements, each with more attributes before it.
pub fn each_under_attributes(attributes: &[Token], list: &[Token]) -> Vec<Token> {
    let mut edits = Edits::default();
    if !attributes.is_empty() {
        let is_items = Tree::accepts(list, TopEntryPoint::MacroItems);
        let tree = Tree::parse(
            list,
            if is_items {
                TopEntryPoint::MacroItems
            } else {
                TopEntryPoint::MacroStmts
            },
        );
        for node in tree.root().children() {
            edits.replace(
                node.range(),
                under_attributes(attributes.to_vec(), node.tokens()),
            );
        }
    }
    edits.apply(list)
}

/// `item` with more attributes before it, on its first line.
pub fn under_attributes(mut attributes: Vec<Token>, item: &[Token]) -> Vec<Token> {
    let first = attributes.len();
    attributes.extend(item);
    attributes[first].lead = " ";
    attributes[0].lead = if item[0].lead.is_empty() {
        "\n"
    } else {
        item[0].lead
    };
    attributes
}

/// `macro_rules! name { rules }`.
pub struct MacroDefinition<'a> {
    pub range: Range<usize>,
    pub name: &'a Token,
    pub body: &'a [Token],
}

impl<'a> MacroDefinition<'a> {
    /// Each rule's matcher and transcriber, as ranges of the body inside their brackets.
    pub fn rule_ranges(&self) -> Vec<(Range<usize>, Range<usize>)> {
        let body = self.body;
        let groups = body.trees().filter(|tree| body[tree.start].opens());
        let groups: Vec<_> = groups.map(|tree| tree.start + 1..tree.end - 1).collect();
        let pairs = groups.chunks_exact(2);
        pairs
            .map(|pair| (pair[0].clone(), pair[1].clone()))
            .collect()
    }

    pub fn rules(&self) -> impl Iterator<Item = (&'a [Token], &'a [Token])> + use<'a> {
        let body = self.body;
        let ranges = self.rule_ranges().into_iter();
        ranges.map(move |(matcher, transcriber)| (&body[matcher], &body[transcriber]))
    }
}

/// Queries on a run of tokens. An index past either end, wrapped or not, holds nothing.
pub trait Tokens: AsRef<[Token]> {
    fn text_at(&self, index: usize) -> &'static str {
        self.as_ref().get(index).map_or("", |token| token.text)
    }

    fn is(&self, index: usize, text: &str) -> bool {
        self.text_at(index) == text
    }

    /// The text of the token before `index`.
    fn before(&self, index: usize) -> &'static str {
        self.text_at(index.wrapping_sub(1))
    }

    fn has(&self, text: &str) -> bool {
        self.as_ref().iter().any(|token| token.text == text)
    }

    fn has_run(&self, texts: &[&str]) -> bool {
        let mut runs = self.as_ref().windows(texts.len());
        runs.any(|run| run.iter().map(|token| token.text).eq(texts.iter().copied()))
    }

    fn spelling(&self) -> Vec<&'static str> {
        self.as_ref().iter().map(|token| token.text).collect()
    }

    /// The index after the token at `start`, or after the whole group that it opens.
    fn after_tree(&self, start: usize) -> usize {
        let (tokens, mut depth) = (self.as_ref(), 0);
        let length = tokens[start..].iter().position(|token| {
            depth += i32::from(token.opens()) - i32::from(token.closes());
            depth <= 0
        });
        length.map_or(tokens.len(), |length| start + length + 1)
    }

    /// The index of the bracket that the one at `close` closes.
    fn opener(&self, close: usize) -> Option<usize> {
        let mut depth = 0;
        self.as_ref()[..=close].iter().rposition(|token| {
            depth += i32::from(token.closes()) - i32::from(token.opens());
            depth <= 0
        })
    }

    /// The top-level tokens and groups.
    fn trees(&self) -> impl Iterator<Item = Range<usize>> {
        let tree = |start| (start < self.as_ref().len()).then(|| start..self.after_tree(start));
        successors(tree(0), move |last| tree(last.end))
    }

    /// The non-empty parts between top-level commas.
    fn comma_separated(&self) -> Vec<&[Token]> {
        let tokens = self.as_ref();
        let commas = self
            .trees()
            .map(|tree| tree.start)
            .filter(|&at| self.is(at, ","));
        let mut start = 0;
        let parts = commas.chain([tokens.len()]);
        let parts = parts.map(|end| &tokens[std::mem::replace(&mut start, end + 1)..end]);
        parts.filter(|part| !part.is_empty()).collect()
    }

    fn attribute_at(&self, start: usize) -> Option<Attribute<'_>> {
        if self.as_ref().get(start)?.kind != T![#] {
            return None;
        }
        let is_inner = self.is(start + 1, "!");
        let open = start + 1 + usize::from(is_inner);
        let end = self.is(open, "[").then(|| self.after_tree(open))?;
        let meta = self.as_ref().get(open + 1..end - 1)?;
        let range = start..end;
        Some(Attribute {
            range,
            is_inner,
            meta,
        })
    }

    /// Every attribute, at any depth.
    fn attributes(&self) -> impl Iterator<Item = Attribute<'_>> {
        (0..self.as_ref().len()).filter_map(|index| self.attribute_at(index))
    }

    /// The run of attributes that starts at `start`.
    fn attributes_from(&self, start: usize) -> impl Iterator<Item = Attribute<'_>> {
        successors(self.attribute_at(start), |last| {
            self.attribute_at(last.range.end)
        })
    }

    /// Where an item starts, with its outer attributes and visibility, given its keyword.
    fn item_start(&self, keyword: usize) -> usize {
        let group_before = |end: usize, close: &str, lead: &str| {
            let open = (self.before(end) == close).then(|| self.opener(end - 1))??;
            (self.before(open) == lead).then(|| open - 1)
        };
        let plain = keyword - usize::from(self.before(keyword) == "pub");
        let start = group_before(keyword, ")", "pub").unwrap_or(plain);
        let starts = successors(Some(start), |&start| group_before(start, "]", "#"));
        starts.last().unwrap_or(start)
    }

    /// The call whose macro is named by the token at `index`.
    fn macro_call_at(&self, index: usize) -> Option<MacroCall<'_>> {
        let tokens = self.as_ref();
        let [name, bang, open, ..] = tokens.get(index..)? else {
            return None;
        };
        if !(bang.kind == T![!] && name.is_identifier() && open.opens()) {
            return None;
        }
        let mut start = index;
        while self.before(start) == "::" {
            let has_segment = start >= 2 && tokens[start - 2].is_path_segment();
            start -= 1 + usize::from(has_segment);
        }
        start -= usize::from(self.before(start) == "$");
        let end = self.after_tree(index + 2);
        Some(MacroCall {
            range: start..end,
            path: &tokens[start..=index],
            name,
            arguments: tokens.get(index + 3..end - 1)?,
        })
    }

    /// Every call, those in the arguments of others included.
    fn macro_calls(&self) -> impl Iterator<Item = MacroCall<'_>> {
        (0..self.as_ref().len()).filter_map(|index| self.macro_call_at(index))
    }

    fn macro_definition_at(&self, start: usize) -> Option<MacroDefinition<'_>> {
        let tokens = self.as_ref();
        if !(tokens.get(start + 1)?.kind == T![!] && self.is(start, "macro_rules")) {
            return None;
        }
        let open = start + 3 + usize::from(self.is(start + 2, "$"));
        let group_end = tokens.get(open)?.opens().then(|| self.after_tree(open))?;
        Some(MacroDefinition {
            range: start..group_end + usize::from(!self.is(open, "{") && self.is(group_end, ";")),
            name: &tokens[open - 1],
            body: tokens.get(open + 1..group_end - 1)?,
        })
    }

    fn macro_definitions(&self) -> impl Iterator<Item = MacroDefinition<'_>> {
        (0..self.as_ref().len()).filter_map(|index| self.macro_definition_at(index))
    }

    /// For each token, whether it lies in a macro's arguments or rules.
    fn inside_macros(&self) -> Vec<bool> {
        let mut inside = vec![false; self.as_ref().len()];
        let mut index = 0;
        while index < inside.len() {
            let call = self.macro_call_at(index).map(|call| call.range.end);
            let end = call.or_else(|| Some(self.macro_definition_at(index)?.range.end));
            if let Some(end) = end {
                inside[index + 3..end].fill(true);
            }
            index = end.unwrap_or(index + 1);
        }
        inside
    }

    /// Whether a transcriber stays valid without `range`: each repetition around it has to keep
    /// a variable to repeat by. The first one of the repetition is taken to be that.
    fn can_spare(&self, range: Range<usize>) -> bool {
        let tokens = self.as_ref();
        let mut repetitions =
            (0..range.start).filter(|&index| self.is(index, "$") && self.is(index + 1, "("));
        repetitions.all(|dollar| {
            let keeps_variable = tokens[dollar + 2..range.start.max(dollar + 2)]
                .windows(2)
                .any(|pair| pair.is(0, "$") && pair[1].is_word());
            keeps_variable || self.after_tree(dollar + 1) <= range.start
        })
    }

    /// Whether the `::` at `index` starts a path, rather than continuing one.
    fn starts_global_path(&self, index: usize) -> bool {
        let tokens = self.as_ref();
        let Some(previous) = index.checked_sub(1).map(|previous| &tokens[previous]) else {
            return true;
        };
        if previous.kind != T![>] {
            return !previous.is_path_segment() && previous.kind != Token::FRAGMENT_END;
        }
        let is_arrow = |at: usize| matches!(self.before(at), "-" | "=");
        if is_arrow(index - 1) {
            return true;
        }
        // `<T>::name` continues a path; `impl<T> ::name` and `a > ::name` do not.
        let (mut at, mut depth) = (index, 0);
        while at > 0 {
            at -= 1;
            match tokens[at].text {
                ")" | "]" => at = self.opener(at).unwrap_or(0),
                "(" | "[" | "{" | "}" | ";" => break,
                ">" if !is_arrow(at) => depth += 1,
                "<" if depth == 1 => return matches!(self.before(at), "impl" | "for"),
                "<" => depth -= 1,
                _ => {}
            }
        }
        true
    }
}

impl Tokens for [Token] {}
