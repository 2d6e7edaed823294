//! Gives a procedural macro's recorded output back what being plain tokens has cost it.

use crate::bundle::editions::Replacement;
use crate::bundle::record::probe::Piece;
use crate::bundle::syntax::{Source, SyntaxKind, T, Token, TopEntryPoint, Tree, synthetic};
use rustc_hash::FxHashMap;

/// How the probe writes the ends of an invisible group.
const GROUP_START: &str = "<none";
const GROUP_END: &str = "none>";

/// Whether an operator stands beside an invisible group, such as `$value:expr` makes, that has
/// one too. rustc heeds such a group only if the macro never looked inside, which cannot be told.
pub fn has_unknown_precedence(pieces: &[Piece]) -> bool {
    use SyntaxKind::{BIN_EXPR, CAST_EXPR, CLOSURE_EXPR, PREFIX_EXPR, RANGE_EXPR, REF_EXPR};
    let text = |index: usize| pieces.get(index).map_or("", |piece| piece.text.as_str());
    let mut open = Vec::new();
    (0..pieces.len()).any(|end| {
        open.extend((text(end) == GROUP_START).then_some(end));
        let Some(start) = open.pop_if(|_| text(end) == GROUP_END) else {
            return false;
        };
        let inside = synthetic(
            pieces[start..end]
                .iter()
                .filter(|piece| is_visible(piece))
                .flat_map(Piece::spelling)
                .collect::<String>(),
        );
        let tree = Tree::parse(&inside, TopEntryPoint::Expr);
        let follows_operator = match (text(start.wrapping_sub(2)), text(start.wrapping_sub(1))) {
            ("=" | "!" | "<" | ">", "=") => true,
            ("=", ">") => false,
            (_, mark) => mark.len() == 1 && "+-*/%&|^!<>.".contains(mark),
        };
        let is_last = matches!(
            text(end + 1),
            "" | ")" | "]" | "}" | "{" | "," | ";" | "else" | GROUP_END
        );
        match tree
            .nodes()
            .next()
            .filter(|_| tree.error.is_none())
            .map(|node| node.kind())
        {
            Some(BIN_EXPR | CAST_EXPR | CLOSURE_EXPR | RANGE_EXPR) => follows_operator || !is_last,
            Some(PREFIX_EXPR | REF_EXPR) => matches!(text(end + 1), "." | "?" | "[" | "("),
            _ => false,
        }
    })
}

fn is_visible(piece: &Piece) -> bool {
    !matches!(piece.text.as_str(), GROUP_START | GROUP_END)
}

/// The macro saw the user's code before its edition fixes, so they are made again here.
pub fn with_fixes(pieces: &[Piece], fixes: &[&Replacement], source: &Source) -> Vec<Piece> {
    let mut output = Vec::new();
    let mut last_end = None;
    for piece in pieces.iter().filter(|piece| is_visible(piece)) {
        let is_passed_on = |&offset: &u32| {
            source
                .text
                .get(offset as usize..)
                .is_some_and(|rest| rest.starts_with(&piece.text))
        };
        let Some(start) = piece.offset.filter(is_passed_on) else {
            output.push(piece.clone());
            continue;
        };
        let end = start + piece.text.len() as u32;
        // An insertion between two tokens that touch must not be made for both.
        let is_before = |fix: &&&Replacement| {
            fix.start.offset == start && (fix.end > start || last_end != Some(start))
        };
        output.extend(
            fixes
                .iter()
                .filter(is_before)
                .map(|fix| made_piece(&fix.text)),
        );
        if !fixes
            .iter()
            .any(|fix| (fix.start.offset..fix.end).contains(&start))
        {
            output.push(piece.clone());
        }
        let after = fixes
            .iter()
            .filter(|fix| (fix.start.offset, fix.end) == (end, end));
        output.extend(after.map(|fix| made_piece(&fix.text)));
        last_end = Some(end);
    }
    output
}

fn made_piece(text: &str) -> Piece {
    Piece {
        text: text.to_owned(),
        offset: None,
        is_joint: false,
        hygiene: 0,
    }
}

/// The tokens that the macro passed on from `input` get back their spacing, and the names that
/// hygiene has given them. Generated ones get one statement a line.
pub fn restore_input(tokens: &mut [Token], input: &[Token]) {
    let renamed = input
        .iter()
        .filter_map(|token| Some((token.origin?, token.text)));
    let renamed = renamed.filter(|(origin, text)| !origin.text_after().starts_with(text));
    let renamed: FxHashMap<_, _> = renamed
        .map(|(origin, text)| (origin.offset, text))
        .collect();
    for token in tokens.iter_mut().filter(|token| token.is_identifier()) {
        let name = token.origin.and_then(|origin| renamed.get(&origin.offset));
        token.text = name
            .filter(|name| {
                name.rsplit_once('_')
                    .is_some_and(|(old, _)| old == token.text)
            })
            .unwrap_or(&token.text);
    }
    lay_out(tokens, input);
}

fn lay_out(tokens: &mut [Token], input: &[Token]) {
    let key = |token: &Token| Some((token.origin?.offset, token.text));
    let pairs = input
        .windows(2)
        .filter_map(|pair| Some((key(&pair[1])?, (key(&pair[0]), pair[1].lead))));
    let mut written: FxHashMap<_, _> = pairs.collect();
    let mut open = Vec::new();
    for index in 0..tokens.len() {
        let token = tokens[index];
        if token.closes() {
            open.pop();
        }
        let depth = open.iter().filter(|&&kind| kind == T!['{']).count();
        let in_block = open.last().is_none_or(|&kind| kind == T!['{']);
        if token.opens() {
            open.push(token.kind);
        }
        let Some(previous) = index.checked_sub(1).map(|index| tokens[index]) else {
            continue;
        };
        let breaks = match (previous.text, token.text) {
            ("{", "}") | ("}", "," | ";" | ")" | "." | "else") => false,
            (_, "}") => true,
            ("{" | "}" | ";", _) => in_block,
            _ => false,
        };
        let hugs = matches!(
            previous.text,
            "(" | "[" | "." | "::" | "&" | "#" | "$" | "<"
        ) || matches!(token.text, ")" | "]" | "," | ";" | "." | "?" | ":" | ">")
            || previous.is_identifier() && matches!(token.text, "(" | "!" | "<" | "::")
            || matches!(
                (previous.text, token.text),
                ("!", "(" | "[") | (">", "::" | "(")
            );
        tokens[index].lead = match key(&token).and_then(|key| written.remove(&key)) {
            Some((neighbour, lead)) if neighbour == key(&previous) || lead.contains('\n') => lead,
            _ if token.lead.is_empty() => "",
            _ if breaks => format!("\n{}", "    ".repeat(depth)).leak(),
            _ if hugs
                && !previous.fuses_with(&token)
                && !(previous.kind.is_literal() && token.text == ".") =>
            {
                ""
            }
            _ => " ",
        };
    }
}
