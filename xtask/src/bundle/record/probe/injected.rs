// The probe appends this module to a procedural macro crate, of any edition and maybe `no_std`.

extern crate proc_macro;
extern crate std;

pub use self::proc_macro::TokenStream;
use self::proc_macro::{Delimiter, Spacing, Span, TokenTree};
use self::std::cell::Cell;
use self::std::prelude::v1::*;

std::thread_local!(static IS_RUNNING: Cell<bool> = Cell::new(false));

/// Prints one line of JSON about a macro's run on standard error, and passes its output on.
pub fn report<F>(mark: &str, label: &str, inputs: &[TokenStream], run: F) -> TokenStream
where
    F: FnOnce() -> TokenStream,
{
    // One macro may call another as a plain function.
    if IS_RUNNING.with(|flag| flag.replace(true)) {
        return run();
    }
    let output = run();
    IS_RUNNING.with(|flag| flag.set(false));

    let site = Span::call_site();
    let (mut words, mut pieces) = (String::new(), Vec::new());
    for input in inputs {
        collect_words(input.clone(), &mut words);
    }
    collect_pieces(output.clone(), &mut pieces);
    std::eprintln!(
        "\n{}{{\"label\":{},\"file\":{},\"site\":[{},{}],\"hygiene\":{},\"input\":{},\"output\":[{}]}}",
        mark,
        label,
        quoted(&site.local_file().unwrap_or_default().to_string_lossy()),
        site.line(),
        site.column(),
        hygiene(Span::mixed_site()),
        quoted(&words),
        pieces.join(",")
    );
    output
}

/// Skips attributes, which reach a macro in another form than they were written in.
fn collect_words(stream: TokenStream, words: &mut String) {
    let mut in_attribute = false;
    for tree in stream {
        let text = match tree {
            TokenTree::Group(ref group) => {
                if !in_attribute {
                    collect_words(group.stream(), words);
                }
                String::new()
            }
            ref token => token.to_string(),
        };
        in_attribute = text == "#" || in_attribute && text == "!";
        words.extend(text.chars().filter(|letter| letter.is_alphanumeric()));
    }
}

fn collect_pieces(stream: TokenStream, pieces: &mut Vec<String>) {
    for tree in stream {
        let span = tree.span();
        let start = (span.line(), span.column());
        match tree {
            TokenTree::Group(group) => {
                let (open, close) = match group.delimiter() {
                    Delimiter::Parenthesis => ("(", ")"),
                    Delimiter::Bracket => ("[", "]"),
                    Delimiter::Brace => ("{", "}"),
                    Delimiter::None => ("<none", "none>"),
                };
                let end = (span.end().line(), span.end().column() - 1);
                pieces.push(piece(open, span, start, false));
                collect_pieces(group.stream(), pieces);
                pieces.push(piece(close, span, end, false));
            }
            TokenTree::Punct(mark) => {
                let is_joint = mark.spacing() == Spacing::Joint;
                pieces.push(piece(&mark.to_string(), span, start, is_joint));
            }
            token => pieces.push(piece(&token.to_string(), span, start, false)),
        }
    }
}

fn piece(text: &str, span: Span, position: (usize, usize), is_joint: bool) -> String {
    let same_file = span.local_file() == Span::call_site().local_file();
    let (line, column) = if same_file { position } else { (0, 0) };
    std::format!(
        "[{},[{},{}],{},{}]",
        quoted(text),
        line,
        column,
        is_joint,
        hygiene(span)
    )
}

/// Spans cannot be compared on stable Rust, but their debug forms start with `#` and a number
/// that tells who may see a name.
fn hygiene(span: Span) -> u32 {
    let form = std::format!("{:?}", span);
    let number = form.trim_start_matches('#').split(' ').next();
    number.and_then(|number| number.parse().ok()).unwrap_or(0)
}

fn quoted(text: &str) -> String {
    let escape = |letter: char| {
        if letter < ' ' || letter == '"' || letter == '\\' {
            std::format!("\\u{:04x}", letter as u32)
        } else {
            letter.to_string()
        }
    };
    std::format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
