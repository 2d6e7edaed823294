//! Writes a problem's title and address into the template, where it has `{{title}}` and `{{url}}`.
//!
//! Both come from a web page, so each is escaped for the comment or the string that holds it.

use crate::settings::Settings;
use anyhow::{Result, bail};
use cargo_metadata::camino::Utf8Path;
use ra_ap_parser::{Edition, LexedStr, SyntaxKind};

const PLACEHOLDERS: [&str; 2] = ["{{title}}", "{{url}}"];

pub fn fill(path: &Utf8Path, text: &str, settings: &Settings) -> Result<String> {
    if !PLACEHOLDERS.iter().any(|key| text.contains(key)) {
        return Ok(text.into());
    }
    let values = [&settings.title, &settings.url].map(|value| one_line(value.as_deref()));
    let text = without_empty_comments(text, &values);
    match path.extension() {
        Some("rs") => in_rust(&text, &values),
        Some("toml") => Ok(replace(&text, &values, |value| {
            escape(value, "\"'\\", |code| format!("\\u{code:04x}"))
        })),
        _ => Ok(replace(&text, &values, str::to_owned)),
    }
}

/// rustc refuses the characters that change the direction of text, even in a comment.
fn one_line(value: Option<&str>) -> String {
    let is_shown = |letter: &char| {
        !letter.is_control() && !matches!(letter, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
    };
    value.unwrap_or_default().chars().filter(is_shown).collect()
}

/// Drops each line comment that holds nothing but a placeholder with no value.
fn without_empty_comments(text: &str, values: &[String; 2]) -> String {
    let is_empty = |line: &str| {
        let comment = line.trim().strip_prefix("//");
        let comment = comment.map(|comment| comment.trim_start_matches(['/', '!', ' ']));
        (PLACEHOLDERS.iter().zip(values))
            .any(|(&key, value)| comment == Some(key) && value.is_empty())
    };
    let kept: String = text
        .split_inclusive('\n')
        .filter(|line| !is_empty(line))
        .collect();
    match kept.len() < text.len() {
        true => kept.trim_start_matches(['\r', '\n']).into(),
        false => kept,
    }
}

fn in_rust(text: &str, values: &[String; 2]) -> Result<String> {
    let (tokens, mut filled) = (LexedStr::new(Edition::CURRENT, text), String::new());
    for index in 0..tokens.len() {
        let token = tokens.text(index);
        filled += &match tokens.kind(index) {
            SyntaxKind::COMMENT if token.starts_with("//") => replace(token, values, str::to_owned),
            // Block comments nest, so a `/` is kept apart from any `*`.
            SyntaxKind::COMMENT => replace(token, values, |value| {
                let value = value.replace("*/", "* /").replace("/*", "/ *");
                let gap = |is_needed| if is_needed { " " } else { "" };
                let ends = [value.starts_with(['/', '*']), value.ends_with(['/', '*'])];
                format!("{}{value}{}", gap(ends[0]), gap(ends[1]))
            }),
            SyntaxKind::STRING => replace(token, values, |value| {
                escape(value, "\"\\", |code| format!("\\u{{{code:x}}}"))
            }),
            _ if PLACEHOLDERS.iter().any(|key| token.contains(key)) => {
                bail!("`{token}` has a placeholder, but is neither a comment nor a plain string")
            }
            _ => token.into(),
        };
    }
    Ok(filled)
}

/// One pass, so that a value which spells a placeholder stays as it is.
fn replace(text: &str, [title, url]: &[String; 2], spell: impl Fn(&str) -> String) -> String {
    let parts = text.split(PLACEHOLDERS[0]);
    let parts = parts.map(|part| part.replace(PLACEHOLDERS[1], &spell(url)));
    Vec::from_iter(parts).join(&spell(title))
}

fn escape(value: &str, special: &str, spell: impl Fn(u32) -> String) -> String {
    let spelt = value.chars().map(|letter| match special.contains(letter) {
        true => spell(letter.into()),
        false => letter.into(),
    });
    spelt.collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use rstest::rstest;

    #[rstest]
    #[case::comment(
        "a.rs",
        "// {{title}}\nx",
        "\"미로\"\r\nfn f() {}",
        "// \"미로\"fn f() {}\nx"
    )]
    #[case::block("a.rs", "/*{{title}}*/", "*/ a /*/", "/* * / a / * / */")]
    #[case::string("a.rs", "\"// {{title}}\"", "\"\\", "\"// \\u{22}\\u{5c}\"")]
    #[case::code("a.rs", "fn f() {{title}}", "x", "fn f() {{title}}")]
    #[case::once("a.rs", "// {{title}}", "{{url}}", "// {{url}}")]
    #[case::no_url("a.rs", "//! {{url}}\r\n\r\nuse a; // {{title}}", "T", "use a; // T")]
    #[case::manifest("a.toml", "a = \"{{title}}\"", "\"\n[lib]", "a = \"\\u0022[lib]\"")]
    fn a_title_stays_text(
        #[case] path: &str,
        #[case] text: &str,
        #[case] title: &str,
        #[case] expected: &str,
    ) {
        let settings = Settings {
            title: Some(title.into()),
            ..Settings::default()
        };
        assert_eq!(fill(path.into(), text, &settings).unwrap(), expected);
    }
}
