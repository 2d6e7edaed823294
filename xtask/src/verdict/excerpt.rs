//! Cuts long texts down to what fits on a screen, and makes them safe to print. Each is indented.

use super::panics;
use crate::runner::Spool;
use anyhow::Result;

const LINES: usize = 20;
const ERROR_LINES: usize = 40;
const WIDTH: usize = 200;
/// How much is read from each end of a text.
const BYTES: u64 = 64 << 10;

pub fn whole(text: &Spool) -> Result<String> {
    let text = text.head(u64::MAX)?;
    Ok(text
        .lines()
        .map(|line| indented(line, usize::MAX))
        .collect())
}

/// The first and the last lines.
pub fn of(text: &Spool) -> Result<String> {
    let head = text.head(BYTES)?;
    let mut lines: Vec<_> = head.lines().collect();
    let is_all = text.size()? <= BYTES;
    if is_all && lines.len() <= LINES {
        return Ok(join(&lines));
    }
    lines.truncate(LINES / 2);
    lines.push("...");
    // The tail starts within a line, which may be one that is shown already.
    let tail = text.tail(BYTES.min(text.size()? - if is_all { 0 } else { BYTES }))?;
    let last: Vec<_> = tail.lines().skip(1).collect();
    lines.extend(&last[last.len().saturating_sub(LINES / 2)..]);
    Ok(join(&lines))
}

pub fn of_spooled_errors(errors: &Spool) -> Result<String> {
    Ok(of_errors(&errors.tail(BYTES)?))
}

/// The last lines, or those around the last panic if a long backtrace follows it.
pub fn of_errors(errors: &str) -> String {
    let is_shown =
        |line: &&str| !line.is_empty() && !line.starts_with("note: run with `RUST_BACKTRACE");
    let lines: Vec<_> = errors.lines().filter(is_shown).collect();
    let panic = lines.iter().rposition(|line| line.contains(panics::MARK));
    let end = panic.map_or(lines.len(), |panic| {
        (panic + ERROR_LINES / 2).min(lines.len())
    });
    let start = end.saturating_sub(ERROR_LINES);
    let dots = |is_cut: bool| if is_cut { "  ...\n" } else { "" };
    format!(
        "{}{}{}",
        dots(start > 0),
        join(&lines[start..end]),
        dots(end < lines.len())
    )
}

fn join(lines: &[&str]) -> String {
    lines.iter().map(|line| indented(line, WIDTH)).collect()
}

fn indented(line: &str, width: usize) -> String {
    let line = line.trim_ascii_end();
    let (shown, rest) = line.split_at(line.floor_char_boundary(width));
    let dots = if rest.is_empty() { "" } else { "..." };
    format!("  {}{dots}\n", printable(shown.as_bytes()))
}

/// Spells out the characters that would steer a terminal or hide in it.
pub fn printable(bytes: &[u8]) -> String {
    let mut text = String::new();
    for character in String::from_utf8_lossy(bytes).chars() {
        match character {
            '\t' | '\\' | '\'' | '"' => text.push(character),
            _ => text.extend(character.escape_debug()),
        }
    }
    text
}
