//! What is open at each token of a walk: modules, blocks, and the arguments and rules of macros.

use super::{Module, T, Token, Tokens};

#[derive(Clone)]
pub enum Bracket<'a> {
    Module(Module<'a>),
    /// Any other pair of braces.
    Block,
    /// The brackets of a call of the macro with this name.
    MacroArguments(&'static str),
    MacroRules,
    Other,
}

/// The caller passes each token in order, and may skip whole groups.
pub struct Nesting<'a> {
    tokens: &'a [Token],
    open: Vec<Bracket<'a>>,
    /// The bracket that a `mod`, a call or a definition has announced, by its index.
    announced: Option<(usize, Bracket<'a>)>,
    /// Where the latest item of a module starts.
    item_start: usize,
}

impl<'a> Nesting<'a> {
    pub fn new(tokens: &'a [Token]) -> Self {
        Self {
            tokens,
            open: Vec::new(),
            announced: None,
            item_start: 0,
        }
    }

    /// Moves past the token at `index`, and returns the bracket that it closes.
    pub fn pass(&mut self, index: usize) -> Option<Bracket<'a>> {
        let (tokens, token) = (self.tokens, &self.tokens[index]);
        let closed = token.closes().then(|| self.open.pop()).flatten();
        if token.opens() {
            self.open.push(match self.announced.take() {
                Some((at, bracket)) if at == index => bracket,
                _ if token.kind == T!['{'] => Bracket::Block,
                _ => Bracket::Other,
            });
        } else if let Some(module) = tokens.module_at(index) {
            self.announced = Some((module.name_index() + 1, Bracket::Module(module)));
        } else if token.kind == T![!] && index > 0 && tokens[index - 1].is_identifier() {
            self.announced = Some(match tokens.before(index) {
                "macro_rules" => (tokens.after_name(index + 1), Bracket::MacroRules),
                name => (index + 1, Bracket::MacroArguments(name)),
            });
        }
        let is_among_items = matches!(self.open.last(), None | Some(Bracket::Module(_)));
        if is_among_items && matches!(token.kind, T![;] | T!['{'] | T!['}']) {
            self.item_start = index + 1;
        }
        closed
    }

    /// Outermost first.
    pub fn modules(&self) -> impl DoubleEndedIterator<Item = &Module<'a>> {
        self.open.iter().filter_map(|bracket| match bracket {
            Bracket::Module(module) => Some(module),
            _ => None,
        })
    }

    pub fn is_in_block(&self) -> bool {
        (self.open.iter()).any(|bracket| matches!(bracket, Bracket::Block))
    }

    pub fn is_in_arguments(&self) -> bool {
        self.callees().next().is_some()
    }

    /// The macros whose arguments are open.
    pub fn callees(&self) -> impl Iterator<Item = &'static str> {
        self.open.iter().filter_map(|bracket| match *bracket {
            Bracket::MacroArguments(name) => Some(name),
            _ => None,
        })
    }

    pub fn is_in_rules(&self) -> bool {
        (self.open.iter()).any(|bracket| matches!(bracket, Bracket::MacroRules))
    }

    /// What stands before `index` in its item, and so declares every variable that is in scope.
    pub fn item_before(&self, index: usize) -> &'a [Token] {
        &self.tokens[self.item_start.min(index)..index]
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::bundle::syntax::synthetic;
    use rstest::rstest;

    #[rstest]
    #[case("mod a { mod b {} mod c; mod d { here } }", "a d", "")]
    #[case("mod a { fn f() { if !{ here } {} } }", "a", "block")]
    #[case("m! { mod a { here } }", "a", "arguments")]
    #[case("macro_rules! $m { () => (mod $a { here }) }", "a", "rules")]
    fn tells_what_is_open(#[case] text: &str, #[case] modules: &str, #[case] within: &str) {
        let tokens = synthetic(text);
        let mut nesting = Nesting::new(&tokens);
        for index in (0..).take_while(|&index| !tokens.is(index, "here")) {
            nesting.pass(index);
        }
        let names: Vec<_> = nesting.modules().map(|module| module.name().text).collect();
        assert_eq!(names.join(" "), modules);
        assert_eq!(nesting.is_in_block(), within == "block");
        assert_eq!(nesting.is_in_arguments(), within == "arguments");
        assert_eq!(nesting.is_in_rules(), within == "rules");
    }
}
