//! One token, and the lexer that makes them.

use super::{Edition, Origin, SyntaxKind, T};
use crate::bundle::ids::CrateId;
use crate::bundle::place::Place;
use ra_ap_parser::LexedStr;
use rustc_literal_escaper::unescape_str;
use unicode_normalization::UnicodeNormalization;

/// Names a token across stages: its crate, and its index there once loaded.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TokenId {
    pub krate: CrateId,
    pub index: u32,
}

impl TokenId {
    pub const NONE: Self = Self {
        krate: CrateId::NONE,
        index: u32::MAX,
    };
}

/// How much of a token's spelling a macro may observe.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quoting {
    Unquoted,
    /// An argument of a macro that may match doc comments.
    Documented,
    /// An argument of a macro that may both run and stringify it.
    Echoed,
    /// An argument of `stringify!` itself.
    Stringified,
}

/// Punctuation is one character a token, apart from `::`. `$crate` is one token too.
#[derive(Clone, Copy)]
pub struct Token {
    pub kind: SyntaxKind,
    pub text: &'static str,
    /// The white space and comments before the token.
    pub lead: &'static str,
    /// `None` for a token that the bundler wrote.
    pub origin: Option<Origin>,
    pub id: TokenId,
    pub quoting: Quoting,
}

impl Token {
    /// The invisible brackets that keep a fragment such as `$t:ty` whole in an expansion.
    pub const FRAGMENT_START: SyntaxKind = SyntaxKind::TOMBSTONE;
    pub const FRAGMENT_END: SyntaxKind = SyntaxKind::EOF;

    pub fn new(kind: SyntaxKind, text: &'static str) -> Self {
        Self {
            kind,
            text,
            lead: "",
            origin: None,
            id: TokenId::NONE,
            quoting: Quoting::Unquoted,
        }
    }

    pub fn with_lead(self, lead: &'static str) -> Self {
        Self { lead, ..self }
    }

    /// An identifier without its `r#`.
    pub fn name(&self) -> &'static str {
        self.text.strip_prefix("r#").unwrap_or(self.text)
    }

    pub fn is_identifier(&self) -> bool {
        self.kind == SyntaxKind::IDENT
    }

    pub fn is_word(&self) -> bool {
        self.is_identifier() || self.kind.is_keyword(Edition::LATEST)
    }

    pub fn is_path_segment(&self) -> bool {
        self.is_identifier() || matches!(self.kind, T![self] | T![super] | T![crate] | T![Self])
    }

    pub fn is_invisible(&self) -> bool {
        self.kind == Self::FRAGMENT_START || self.kind == Self::FRAGMENT_END
    }

    pub fn opens(&self) -> bool {
        matches!(self.kind, T!['('] | T!['['] | T!['{']) || self.kind == Self::FRAGMENT_START
    }

    pub fn closes(&self) -> bool {
        matches!(self.kind, T![')'] | T![']'] | T!['}']) || self.kind == Self::FRAGMENT_END
    }

    /// Whether the two marks read as one operator when nothing parts them.
    pub fn fuses_with(&self, next: &Self) -> bool {
        const PAIRS: &str =
            "<< >> <= >= == != && || += -= *= /= %= ^= &= |= -> => <- .. :: // /* ##";
        let (&[.., first], &[second, ..]) = (self.text.as_bytes(), next.text.as_bytes()) else {
            return false;
        };
        let pair = [first, second];
        self.kind.is_punct()
            && self.kind != T![::]
            && next.kind.is_punct()
            && (pair == *b".=" || PAIRS.as_bytes().chunks(3).any(|known| known[..2] == pair))
    }

    /// The value of a string literal.
    pub fn string_value(&self) -> Option<String> {
        if self.kind != SyntaxKind::STRING {
            return None;
        }
        let inner = self
            .text
            .get(self.text.find('"')? + 1..self.text.rfind('"')?)?;
        if self.text.starts_with('r') {
            return Some(inner.to_owned());
        }
        let mut value = String::new();
        unescape_str(inner, |_, character| value.extend(character.ok()));
        Some(value)
    }

    /// Whether the token was read from that place.
    pub fn is_at(&self, place: &Place) -> bool {
        (self.origin).is_some_and(|it| it.offset == place.offset && it.source.path == place.file)
    }

    /// Where to point a message about this token.
    pub fn shown_origin(&self) -> String {
        Origin::show(self.origin)
    }
}

/// Splits `text` into tokens, asking `origin` about each one's offset. The second result is the
/// white space and comments after the last token.
pub fn lex(
    text: &'static str,
    edition: Edition,
    mut origin: impl FnMut(usize) -> Option<Origin>,
) -> (Vec<Token>, &'static str) {
    // rustc reads CRLF as LF, even inside a string literal.
    let has_returns = text.contains('\r');
    let slice = |start: usize, end: usize| match &text[start..end] {
        piece if has_returns && piece.contains('\r') => &*piece.replace("\r\n", "\n").leak(),
        piece => piece,
    };
    let lexed = LexedStr::new(edition, text);
    let mut tokens: Vec<Token> = Vec::with_capacity(lexed.len() / 2);
    let mut end = 0;
    for index in 0..lexed.len() {
        let (kind, range) = (lexed.kind(index), lexed.text_range(index));
        if kind.is_trivia() {
            continue;
        }
        match (tokens.last_mut(), kind) {
            (_, SyntaxKind::SHEBANG) => {}
            (Some(last), T![:]) if last.kind == T![:] && end == range.start => {
                (last.kind, last.text) = (T![::], "::");
            }
            (Some(last), T![crate]) if last.kind == T![$] => {
                (last.kind, last.text) = (T![crate], "$crate");
            }
            _ => tokens.push(Token {
                lead: slice(end, range.start),
                origin: origin(range.start),
                ..Token::new(kind, normalised(kind, slice(range.start, range.end)))
            }),
        }
        end = range.end;
    }
    (tokens, slice(end, text.len()))
}

/// rustc reads every name in Unicode's composed form.
fn normalised(kind: SyntaxKind, text: &'static str) -> &'static str {
    match kind {
        SyntaxKind::IDENT | SyntaxKind::LIFETIME_IDENT if !text.is_ascii() => {
            text.nfc().collect::<String>().leak()
        }
        _ => text,
    }
}

/// Synthetic tokens: text that the bundler writes itself, with no origin.
pub fn synthetic(text: impl Into<String>) -> Vec<Token> {
    lex(text.into().leak(), Edition::Edition2021, |_| None).0
}

pub fn string_literal(value: &str) -> Vec<Token> {
    synthetic(format!("{value:?}"))
}
