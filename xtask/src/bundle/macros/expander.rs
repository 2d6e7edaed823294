//! Expands one call at a time, within limits that end a runaway recursion.

use super::fragments::unwrap_fragments;
use super::hygiene::Variables;
use super::rules::Macro;
use crate::bundle::ids::SOLVER;
use crate::bundle::syntax::{Edits, Token, TokenId, Tokens};

const DEPTH_LIMIT: usize = 1_024;
const TOKEN_LIMIT: usize = 10_000_000;

/// Each crate, and each function, has an expander and limits of its own.
#[derive(Default)]
pub struct Expander {
    calls: usize,
    tokens: usize,
}

impl Expander {
    /// The rule that a call takes and what that rule writes, or `None` if no rule matches or a
    /// limit is passed. The call lies in the output of `depth` others.
    ///
    /// Fragments such as `$x:expr` stay in invisible brackets, as the next macro would see them.
    pub fn expand(
        &mut self,
        called: &Macro,
        arguments: &[Token],
        depth: usize,
    ) -> Option<(usize, Vec<Token>)> {
        if depth >= DEPTH_LIMIT || self.tokens > TOKEN_LIMIT {
            return None;
        }
        let (rule, output) = called.apply(arguments)?;
        self.calls += 1;
        self.tokens += arguments.len() + output.len();
        Some((rule, output))
    }

    /// The output as plain text that can take the call's place, in code whose tokens have no ids
    /// yet. `surroundings` declares the variables that must not capture the macro's names.
    pub fn expand_as_text(
        &mut self,
        called: &Macro,
        arguments: &[Token],
        depth: usize,
        surroundings: &[Token],
    ) -> Option<Vec<Token>> {
        const OF_THE_CALLER: TokenId = TokenId {
            krate: SOLVER,
            index: 0,
        };
        let mut marked = arguments.to_vec();
        marked.iter_mut().for_each(|token| token.id = OF_THE_CALLER);
        let mut output = unwrap_fragments(&self.expand(called, &marked, depth)?.1, true);
        let is_private = Vec::from_iter(output.iter().map(|token| token.id != OF_THE_CALLER));
        let nested = Vec::from_iter(output.macro_definitions().map(|nested| nested.range));
        for (index, token) in output.iter_mut().enumerate() {
            token.id = TokenId::NONE;
            if token.text == "$crate" && !nested.iter().any(|range| range.contains(&index)) {
                token.text = "crate";
            }
        }
        let mut edits = Edits::default();
        let mut variables = Variables::new(self.calls.to_string());
        variables.separate(&output, |at| is_private[at], surroundings, &mut edits);
        Some(edits.apply(&output))
    }
}
