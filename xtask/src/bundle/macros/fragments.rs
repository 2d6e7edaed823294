//! The invisible brackets that keep a fragment whole in a macro's output, so that `2 * $x` with
//! `1 + 1` for `$x` is four.

use crate::bundle::syntax::{Token, Tokens, synthetic};

/// Adds the `tokens` that a variable captured to `output`, with `lead` before them.
pub fn push_fragment(
    specifier: &str,
    tokens: &[Token],
    lead: &'static str,
    output: &mut Vec<Token>,
) {
    let start = output.len();
    let label = match specifier {
        "tt" | "ident" | "lifetime" => None,
        "expr" | "expr_2021" => Some("<expr>"),
        "vis" => Some("<vis>"),
        _ => Some("<fragment>"),
    };
    output.extend(label.map(|label| Token::new(Token::FRAGMENT_START, label)));
    output.extend(tokens);
    output.extend(label.map(|_| Token::new(Token::FRAGMENT_END, "<end>")));
    if let Some(first) = output.get_mut(start) {
        first.lead = lead;
    }
}

/// Drops the invisible brackets. Around an expression they become parentheses, which keep its
/// precedence. Within the arguments of another call they stay, unless `also_in_arguments` is set.
pub fn unwrap_fragments(tokens: &[Token], also_in_arguments: bool) -> Vec<Token> {
    let inside = tokens.inside_macros();
    let (mut output, mut open) = (Vec::with_capacity(tokens.len()), Vec::new());
    let mut lead = None;
    for (index, token) in tokens.iter().enumerate() {
        if !token.is_invisible() || inside[index] && !also_in_arguments {
            output.push(token.with_lead(lead.take().unwrap_or(token.lead)));
        } else if token.opens() {
            let is_compound = tokens.after_tree(index + 1) + 1 < tokens.after_tree(index);
            let is_cast_before_angle =
                tokens.before(index) == "as" && tokens.is(tokens.after_tree(index), "<");
            let is_element = !inside[index]
                && matches!(tokens.before(index), "(" | "[" | ",")
                && matches!(tokens.text_at(tokens.after_tree(index)), ")" | "]" | ",");
            open.push(
                token.text.starts_with("<expr") && is_compound && !is_element
                    || is_cast_before_angle,
            );
            lead = lead.or(Some(token.lead));
            if open.ends_with(&[true]) {
                output.push(synthetic("(")[0].with_lead(lead.replace("").unwrap_or("")));
            }
        } else if open.pop() == Some(true) {
            output.extend(synthetic(")"));
        }
    }
    output
}
