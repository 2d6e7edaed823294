//! The macros that read the build's surroundings: `env!` and `option_env!`.
//!
//! Only what Cargo, a build script or Cargo's `[env]` table sets is known here.

use crate::bundle::record::Unit;
use crate::bundle::syntax::{MacroCall, SyntaxKind, Token, Tokens};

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
    match call.name.text {
        "concat" => call
            .arguments
            .comma_separated()
            .iter()
            .map(|part| evaluate(part, unit))
            .collect(),
        "stringify" if call.arguments.len() == 1 => Some(call.arguments[0].text.to_owned()),
        "env" => unit.record.variables.get(&name(&call, unit)?).cloned(),
        _ => None,
    }
}

pub fn is_read_by(call: &MacroCall) -> bool {
    call.is_standard("env") || call.is_standard("option_env")
}

/// The variable that a call of one of these macros asks for, if its argument can be read.
pub fn name(call: &MacroCall, unit: &Unit) -> Option<String> {
    evaluate(call.arguments.first_argument(), unit)
}
