//! Matches a call against the rules of a macro, and writes the output of the first that fits.

use super::fragments::push_fragment;
use crate::bundle::syntax::{
    Edition, MacroDefinition, PrefixEntryPoint, SyntaxKind, T, Token, Tokens, prefix_length,
    synthetic,
};
use rustc_hash::FxHashMap;

pub struct Macro<'a> {
    pub definition: MacroDefinition<'a>,
    /// Whether a matcher asks for `#[doc = ..]`. Any other macro can do without doc comments.
    matches_docs: bool,
    /// The matcher and the transcriber of each rule.
    rules: Vec<(Vec<Piece<'a>>, Vec<Piece<'a>>)>,
}

enum Piece<'a> {
    /// The flag is set if the next token continues an operator, as after the `=` of `=>`.
    Token(&'a Token, bool),
    Group(&'a Token, Vec<Piece<'a>>, &'a Token),
    /// `$name`, with its fragment specifier in a matcher.
    Variable(&'a [Token], &'static str),
    Repetition {
        written: &'a [Token],
        body: Vec<Piece<'a>>,
        separator: &'a [Token],
        operator: SyntaxKind,
    },
}

type Captures<'a> = FxHashMap<&'static str, Capture<'a>>;

enum Capture<'a> {
    One(&'static str, &'a [Token]),
    Many(Vec<Capture<'a>>),
}

impl<'a> Macro<'a> {
    /// `edition` is that of the crate which defines the macro.
    pub fn new(definition: MacroDefinition<'a>, edition: Edition) -> Self {
        let rules = definition.rules().map(|(matcher, body)| {
            let mut matcher = pieces(matcher, true);
            date_specifiers(&mut matcher, edition);
            (matcher, pieces(body, false))
        });
        Self {
            rules: rules.collect(),
            matches_docs: definition
                .rules()
                .any(|(matcher, _)| matcher.has_run(&["[", "doc", "="])),
            definition,
        }
    }

    /// The number of the first rule that matches, and its output.
    pub(super) fn apply(&self, arguments: &[Token]) -> Option<(usize, Vec<Token>)> {
        let spelt = self.matches_docs.then(|| with_doc_attributes(arguments));
        let arguments = spelt.as_deref().unwrap_or(arguments);
        self.rules
            .iter()
            .enumerate()
            .find_map(|(rule, (matcher, transcriber))| {
                let mut captures = Captures::default();
                match_pieces(matcher, arguments, &mut captures).filter(|rest| rest.is_empty())?;
                let mut output = Vec::new();
                transcribe(transcriber, &captures, &mut Vec::new(), &mut output);
                Some((rule, output))
            })
    }
}

/// A doc comment is part of a token's lead here, but reaches a macro as `#[doc = r" text"]`.
fn with_doc_attributes(arguments: &[Token]) -> Vec<Token> {
    let mut spelt = Vec::new();
    for &token in arguments {
        let lines = token
            .lead
            .lines()
            .filter_map(|line| line.trim_start().strip_prefix("///"));
        let before = spelt.len();
        for text in lines.filter(|text| !text.starts_with('/')) {
            let fence = "#".repeat(text.matches(['"', '#']).count());
            spelt.extend(synthetic(format!(" #[doc = r{fence}\"{text}\"{fence}]")));
        }
        spelt.push(token.with_lead(if spelt.len() > before {
            " "
        } else {
            token.lead
        }));
    }
    spelt
}

fn pieces(tokens: &[Token], is_matcher: bool) -> Vec<Piece<'_>> {
    let (mut output, mut index) = (Vec::new(), 0);
    while index < tokens.len() {
        let (piece, end) = variable(tokens, index, is_matcher)
            .or_else(|| repetition(tokens, index, is_matcher))
            .unwrap_or_else(|| {
                let end = tokens.after_tree(index);
                match &tokens[index..end] {
                    [open, inside @ .., close] => {
                        (Piece::Group(open, pieces(inside, is_matcher), close), end)
                    }
                    _ => (
                        Piece::Token(&tokens[index], is_joined(&tokens[index..])),
                        end,
                    ),
                }
            });
        output.push(piece);
        index = end;
    }
    output
}

fn variable(tokens: &[Token], start: usize, is_matcher: bool) -> Option<(Piece<'_>, usize)> {
    let written = tokens.get(start..start + if is_matcher { 4 } else { 2 })?;
    let is_variable =
        written[0].kind == T![$] && (written[1].is_word() || written[1].kind == T![_]);
    is_variable.then(|| {
        (
            Piece::Variable(written, written.text_at(3)),
            start + written.len(),
        )
    })
}

fn repetition(tokens: &[Token], start: usize, is_matcher: bool) -> Option<(Piece<'_>, usize)> {
    /// As in `$(..)..=*`.
    const LONGEST_SEPARATOR: usize = 3;
    let open = (tokens.is(start, "$") && tokens.is(start + 1, "(")).then_some(start + 1)?;
    let after = tokens.after_tree(open);
    let is_operator = |at: usize| matches!(tokens.text_at(at), "*" | "+" | "?");
    let operator = (after..=after + LONGEST_SEPARATOR).find(|&at| is_operator(at))?;
    let piece = Piece::Repetition {
        written: &tokens[start..=operator],
        body: pieces(&tokens[tokens.inside(open)], is_matcher),
        separator: &tokens[after..operator],
        operator: tokens[operator].kind,
    };
    Some((piece, operator + 1))
}

/// Gives each fragment specifier the name that its meaning in `edition` has in the latest one.
fn date_specifiers(matcher: &mut [Piece], edition: Edition) {
    for piece in matcher {
        match piece {
            Piece::Variable(_, specifier) => match *specifier {
                "pat" if edition < Edition::Edition2021 => *specifier = "pat_param",
                "expr" if edition < Edition::Edition2024 => *specifier = "expr_2021",
                _ => {}
            },
            Piece::Group(_, body, _) | Piece::Repetition { body, .. } => {
                date_specifiers(body, edition);
            }
            Piece::Token(..) => {}
        }
    }
}

fn variables(pieces: &[Piece], names: &mut Vec<&'static str>) {
    for piece in pieces {
        match piece {
            Piece::Token(..) => {}
            Piece::Variable(written, _) => names.push(written[1].text),
            Piece::Group(_, body, _) | Piece::Repetition { body, .. } => variables(body, names),
        }
    }
}

/// Whether the first two tokens are one operator, or the start of one.
fn is_joined(tokens: &[Token]) -> bool {
    matches!(tokens, [first, next, ..] if next.lead.is_empty() && first.fuses_with(next))
}

/// Matches a prefix of `input`, and returns the rest.
fn match_pieces<'a>(
    pieces: &[Piece],
    mut input: &'a [Token],
    captures: &mut Captures<'a>,
) -> Option<&'a [Token]> {
    for piece in pieces {
        input = match piece {
            Piece::Token(token, goes_on) => input
                .get(1..)
                .filter(|_| input[0].text == token.text && is_joined(input) == *goes_on)?,
            Piece::Group(open, body, _) => {
                let end = input.is(0, open.text).then(|| input.after_tree(0))?;
                match_pieces(body, input.get(1..end - 1)?, captures)
                    .filter(|rest| rest.is_empty())?;
                &input[end..]
            }
            Piece::Variable(written, specifier) => {
                let (taken, rest) = input.split_at(fragment_length(input, specifier)?);
                captures.insert(written[1].text, Capture::One(specifier, taken));
                rest
            }
            Piece::Repetition {
                body,
                separator,
                operator,
                ..
            } => {
                let mut rounds = Vec::new();
                while *operator != T![?] || rounds.is_empty() {
                    let separator = if rounds.is_empty() { &[] } else { *separator };
                    let mut round = Captures::default();
                    let rest = (input.split_at_checked(separator.len()))
                        .filter(|(start, _)| start.spelling() == separator.spelling())
                        .and_then(|(_, rest)| match_pieces(body, rest, &mut round));
                    match rest {
                        Some(rest) if rest.len() < input.len() => input = rest,
                        _ => break,
                    }
                    rounds.push(round);
                }
                if *operator == T![+] && rounds.is_empty() {
                    return None;
                }
                let mut names = Vec::new();
                variables(body, &mut names);
                for name in names {
                    let each = rounds.iter_mut().filter_map(|round| round.remove(name));
                    captures.insert(name, Capture::Many(each.collect()));
                }
                input
            }
        };
    }
    Some(input)
}

fn fragment_length(input: &[Token], specifier: &str) -> Option<usize> {
    let Some(first) = input.first() else {
        return (specifier == "vis").then_some(0);
    };
    let is_literal =
        |token: &Token| token.kind.is_literal() || matches!(token.text, "true" | "false");
    let entry = match specifier {
        _ if first.is_invisible() && first.text == "<vis>" && specifier == "vis" => {
            return Some(input.after_tree(0));
        }
        "tt" if first.opens() => return Some(input.after_tree(0)),
        "tt" => {
            return Some(
                1 + input
                    .windows(2)
                    .take(2)
                    .take_while(|pair| is_joined(pair))
                    .count(),
            );
        }
        "ident" => return first.is_word().then_some(1),
        "lifetime" => return (first.kind == SyntaxKind::LIFETIME_IDENT).then_some(1),
        "literal" => {
            let visible = input.iter().position(|token| !token.is_invisible())?;
            let at = visible + usize::from(input.is(visible, "-"));
            return is_literal(input.get(at)?).then(|| whole_trees(input, at + 1));
        }
        "block" => PrefixEntryPoint::Block,
        "expr" | "expr_2021" if first.kind == T![let] => return None,
        "expr_2021" if matches!(first.kind, T![_] | T![const]) => return None,
        "expr" | "expr_2021" => PrefixEntryPoint::Expr,
        "item" => PrefixEntryPoint::Item,
        "meta" => PrefixEntryPoint::MetaItem,
        "pat" => PrefixEntryPoint::PatTop,
        "pat_param" => PrefixEntryPoint::Pat,
        "path" => PrefixEntryPoint::Path,
        "stmt" => PrefixEntryPoint::Stmt,
        "ty" => PrefixEntryPoint::Ty,
        "vis" => PrefixEntryPoint::Vis,
        _ => return None,
    };
    let length = prefix_length(input, &entry).filter(|&length| length > 0 || specifier == "vis");
    Some(whole_trees(input, length?))
}

/// Rounds a length up, past the end of any invisible group that it stops in.
fn whole_trees(input: &[Token], length: usize) -> usize {
    let mut ends = [0].into_iter().chain(input.trees().map(|tree| tree.end));
    ends.find(|&end| end >= length).unwrap_or(length)
}

/// The capture of `name` in the current round of each enclosing repetition.
fn current<'c, 'a>(
    captures: &'c Captures<'a>,
    name: &str,
    rounds: &[usize],
) -> Option<&'c Capture<'a>> {
    rounds
        .iter()
        .try_fold(captures.get(name)?, |capture, &round| match capture {
            Capture::Many(each) => each.get(round),
            one => Some(one),
        })
}

fn transcribe(
    pieces: &[Piece],
    captures: &Captures,
    rounds: &mut Vec<usize>,
    output: &mut Vec<Token>,
) {
    for piece in pieces {
        match piece {
            Piece::Token(token, _) => output.push(**token),
            Piece::Group(open, body, close) => {
                output.push(**open);
                transcribe(body, captures, rounds, output);
                output.push(**close);
            }
            Piece::Variable(written, _) => match current(captures, written[1].text, rounds) {
                Some(Capture::One(specifier, tokens)) => {
                    let lead = Some(written[0].lead).filter(|lead| !lead.is_empty());
                    push_fragment(specifier, tokens, lead.unwrap_or(" "), output);
                }
                // The variable belongs to a macro that this macro defines.
                _ => output.extend(*written),
            },
            Piece::Repetition {
                written,
                body,
                separator,
                ..
            } => {
                let mut names = Vec::new();
                variables(body, &mut names);
                let count = names
                    .iter()
                    .find_map(|name| match current(captures, name, rounds)? {
                        Capture::Many(each) => Some(each.len()),
                        Capture::One(..) => None,
                    });
                if count.is_none() {
                    output.extend(*written);
                }
                let start = output.len();
                for round in 0..count.unwrap_or(0) {
                    output.extend(if round == 0 { &[] } else { *separator });
                    rounds.push(round);
                    transcribe(body, captures, rounds, output);
                    rounds.pop();
                }
                // The macro that is given this output may insist on the doc comment.
                let lead = written[0].lead;
                if let Some(first) = output.get_mut(start).filter(|_| lead.contains("///")) {
                    first.lead = lead;
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::macros::unwrap_fragments;
    use rstest::rstest;

    #[rstest]
    #[case::first_match("(a) => { 1 }; ($x:ident) => { 2 }", "b", Some("2"))]
    #[case::operator_or_two_marks("(&&) => { 1 }; (& &) => { 2 }", "& &", Some("2"))]
    #[case::no_match("(a) => { 1 }", "a b", None)]
    #[case::precedence("($x:expr) => { 2 * $x }", "1 + 1", Some("2 * ( 1 + 1 )"))]
    #[case::commas_in_a_type(
        "($($t:ty),* $(,)?) => { $($t);* }",
        "A<B, C>, D,",
        Some("A < B , C > ; D")
    )]
    #[case::nested(
        "($($k:ident: [$($v:tt)*])*) => { $($($k $v)*)* }",
        "a: [1 2] b: []",
        Some("a 1 a 2")
    )]
    #[case::operator_is_one_tree("($a:tt $b:tt) => { $b }", "=> x", Some("x"))]
    #[case::empty_visibility("($v:vis fn $_:tt) => { $v ok }", "fn f", Some("ok"))]
    #[case::doc_comment(r#"(#[doc = r" A"] $x:tt) => { $x }"#, "\n/// A\nb", Some("b"))]
    #[case::inner_macro("($n:ident) => { $n $($x)* }", "m", Some("m $ ( $ x ) *"))]
    fn expands(#[case] rules: &str, #[case] arguments: &str, #[case] expected: Option<&str>) {
        assert_eq!(
            expand(rules, arguments, Edition::LATEST).as_deref(),
            expected
        );
    }

    #[rstest]
    #[case("expr", "_", Edition::Edition2021, Edition::Edition2024)]
    #[case("expr", "const { 1 }", Edition::Edition2021, Edition::Edition2024)]
    #[case("pat", "1 | 2", Edition::Edition2018, Edition::Edition2021)]
    fn fragments_follow_the_edition(
        #[case] specifier: &str,
        #[case] arguments: &str,
        #[case] narrow: Edition,
        #[case] wide: Edition,
    ) {
        let rules = format!("($($x:{specifier}),*) => {{ matched }}");
        assert_eq!(expand(&rules, arguments, narrow), None);
        assert_eq!(expand(&rules, arguments, wide).as_deref(), Some("matched"));
    }

    fn expand(rules: &str, arguments: &str, edition: Edition) -> Option<String> {
        let tokens = synthetic(format!("macro_rules! m {{ {rules} }}"));
        let rules = Macro::new(tokens.macro_definition_at(0)?, edition);
        let output = unwrap_fragments(&rules.apply(&synthetic(arguments))?.1, true);
        Some(output.spelling().join(" "))
    }
}
