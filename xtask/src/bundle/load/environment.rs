//! The macros that read the build's surroundings: `env!` and `option_env!`.

use crate::bundle::record::Unit;
use crate::bundle::syntax::{MacroCall, SyntaxKind, Token, Tokens, made, string_literal};

/// The value of a string literal, or of the macros that build one.
pub fn evaluate(tokens: &[Token], unit: &Unit) -> Option<String> {
    if let [literal] = tokens {
        let is_number =
            literal.kind == SyntaxKind::INT_NUMBER && literal.text.parse::<u64>().is_ok();
        return literal
            .string_value()
            .or(is_number.then(|| literal.text.to_owned()));
    }
    let call = tokens
        .macro_calls()
        .next()
        .filter(|call| call.range.len() == tokens.len())?;
    let parts = call.arguments.comma_separated();
    match call.name.text {
        "concat" => parts.iter().map(|part| evaluate(part, unit)).collect(),
        "stringify" if call.arguments.len() == 1 => Some(call.arguments[0].text.to_owned()),
        "env" => unit
            .record
            .variables
            .get(&evaluate(parts.first()?, unit)?)
            .cloned(),
        _ => None,
    }
}

/// What `call` gave in `unit`, if it is one of these macros and its argument can be read.
pub fn expand(call: &MacroCall, unit: &Unit) -> Option<Vec<Token>> {
    if !call.is_standard("env") && !call.is_standard("option_env") {
        return None;
    }
    let name = evaluate(call.arguments.comma_separated().first()?, unit)?;
    match (call.name.text, unit.record.variables.get(&name)) {
        ("env", value) => Some(string_literal(value?)),
        (_, Some(value)) => Some(made(format!("::std::option::Option::Some({value:?})"))),
        (_, None) => Some(made("::std::option::Option::None::<&'static str>")),
    }
}
