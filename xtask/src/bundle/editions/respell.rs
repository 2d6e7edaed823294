//! The forms that rustc's lints do not rewrite, spelt so that they mean the same in a bundle.

use crate::bundle::syntax::{
    Edition, Edits, MacroCall, SyntaxKind, T, Token, Tokens, format_captures, synthetic,
};

/// In edition 2015, imports and paths with a leading `::` start at the crate's root.
pub fn anchor_paths(tokens: &[Token]) -> Vec<Token> {
    let mut edits = Edits::default();
    for (index, token) in tokens.iter().enumerate() {
        if token.kind == T![use] {
            anchor_import(tokens, index + 1, &mut edits);
        } else if token.kind == T![::] && tokens.starts_global_path(index) {
            let next = tokens.get(index + 1);
            let is_path =
                next.is_some_and(|next| next.is_identifier() || tokens.before(index) == "use");
            if is_path && !matches!(tokens.text_at(index + 1), "std" | "core") {
                edits.replace(index..index + 1, synthetic("crate::"));
            }
        }
    }
    edits.apply(tokens)
}

fn anchor_import(tokens: &[Token], start: usize, edits: &mut Edits) {
    let Some(&head) = tokens.get(start) else {
        return;
    };
    if head.kind == T!['{'] {
        let inside = start + 1..tokens.after_tree(start) - 1;
        let trees = tokens[inside.clone()]
            .trees()
            .map(|tree| inside.start + tree.start);
        for branch in trees.filter(|&at| matches!(tokens.before(at), "{" | ",")) {
            anchor_import(tokens, branch, edits);
        }
    } else if (head.is_identifier() || head.kind == T![*]) && !matches!(head.text, "std" | "core") {
        edits.replace(
            start..start + 1,
            [synthetic("crate::"), vec![head.with_lead("")]].concat(),
        );
    }
}

/// Migrates the rules of macros, such as `$x:pat` to `$x:pat_param`. The lints see a macro's rules
/// only where its own crate calls it.
pub fn migrate_macro_rules(tokens: &[Token], from: Edition, to: Edition) -> Vec<Token> {
    let crosses = |edition: Edition| from < edition && edition <= to;
    let (mut edits, mut done) = (Edits::default(), 0);
    for definition in tokens.macro_definitions() {
        for index in definition.range.start.max(done)..definition.range.end {
            let is_lone_variable =
                |arguments: &[Token]| arguments.len() == 2 && arguments.is(0, "$");
            match tokens[index].text {
                "pat"
                    if crosses(Edition::Edition2021)
                        && tokens.before(index) == ":"
                        && tokens.is(index.wrapping_sub(3), "$") =>
                {
                    edits.replace(index..index + 1, synthetic("pat_param"));
                }
                "panic" if crosses(Edition::Edition2021) => {
                    if let Some(call) = tokens
                        .macro_call_at(index)
                        .filter(|call| is_lone_variable(call.arguments))
                    {
                        edits.insert(call.argument_range().start, synthetic("\"{}\","));
                    }
                }
                "extern" if crosses(Edition::Edition2024) && tokens.before(index) != "unsafe" => {
                    let has_abi = tokens[index + 1].kind == SyntaxKind::STRING;
                    if tokens.is(index + 1 + usize::from(has_abi), "{") {
                        edits.replace(index..index + 1, synthetic("unsafe extern"));
                    }
                }
                _ => {}
            }
        }
        done = done.max(definition.range.end);
    }
    edits.apply(tokens)
}

/// Spells `panic!("{x}")` as `panic!("{0}", format_args!("{x}"))` for edition 2018, which would not
/// format the message. rustc flattens the two into the same code.
pub fn format_panic_messages(tokens: &[Token]) -> Vec<Token> {
    let mut edits = Edits::default();
    for call in tokens.macro_calls() {
        if let Some(message) = unformatted_message(tokens, &call) {
            let mut start = synthetic("\"{0}\", format_args!(");
            start.push(tokens[message].with_lead(""));
            edits.replace(message..message + 1, start);
            edits.insert(call.argument_range().end, synthetic(")"));
        }
    }
    edits.apply(tokens)
}

/// The index of a message that captures a name, if edition 2018 would not capture it.
fn unformatted_message(tokens: &[Token], call: &MacroCall) -> Option<usize> {
    let names = ["assert", "debug_assert", "panic", "unreachable"];
    names.iter().find(|name| call.is_standard(name))?;
    let message = call.format_string()?;
    let has_values = message + 2 < call.argument_range().end;
    // `unreachable!` builds its message with `concat!`, through which no name is captured.
    let is_formatted = has_values && !call.is_standard("unreachable");
    (!is_formatted && !format_captures(tokens[message].text).is_empty()).then_some(message)
}
