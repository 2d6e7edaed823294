//! Changes to a run of tokens that leave the rest of its layout alone.

use super::Token;
use std::cmp::Reverse;
use std::ops::Range;

/// An edit inside the range of another is dropped.
#[derive(Default)]
pub struct Edits {
    list: Vec<(Range<usize>, Change)>,
}

enum Change {
    Replace(Vec<Token>),
    Remove,
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    /// The comments before the range stay.
    pub fn replace(&mut self, range: Range<usize>, tokens: Vec<Token>) {
        self.list.push((range, Change::Replace(tokens)));
    }

    /// Puts `tokens` right after the token before `index`.
    pub fn insert(&mut self, index: usize, tokens: Vec<Token>) {
        self.replace(index..index, tokens);
    }

    /// The comments that belong to the range go with it.
    pub fn remove(&mut self, range: Range<usize>) {
        self.list.push((range, Change::Remove));
    }

    pub fn apply(mut self, tokens: &[Token]) -> Vec<Token> {
        let order = |range: &Range<usize>| (range.start, !range.is_empty(), Reverse(range.end));
        self.list.sort_by_key(|(range, _)| order(range));
        let mut output = Vec::with_capacity(tokens.len());
        // The lead of `tokens[next]`, as the edits so far have left it.
        let lead_at = |index: usize| tokens.get(index).map_or("", |token| token.lead);
        let (mut next, mut lead) = (0, lead_at(0));
        let mut append = |run: &[Token], lead| {
            output.extend(run.first().map(|first| first.with_lead(lead)));
            output.extend(run.iter().skip(1));
        };
        for (range, change) in self.list {
            if range.start < next {
                continue;
            }
            if range.start > next {
                append(&tokens[next..range.start], lead);
                lead = lead_at(range.start);
            }
            next = range.end;
            match change {
                Change::Replace(new) if range.is_empty() => {
                    append(&new, new.first().map_or("", |first| first.lead));
                }
                Change::Replace(new) if new.is_empty() => lead = joined(lead, lead_at(next)),
                Change::Replace(new) => {
                    append(&new, joined(lead, new[0].lead));
                    lead = lead_at(next);
                }
                Change::Remove => lead = around_removal(lead, lead_at(next)),
            }
        }
        append(&tokens[next..], lead);
        output
    }
}

fn joined(first: &'static str, second: &'static str) -> &'static str {
    match second.trim_start() {
        "" => first,
        comments => [first, comments].concat().leak(),
    }
}

/// What is left of the leads `before` and `after` a removed range. A comment belongs to the range
/// if it stands right above it or at the end of its last line, and a doc comment always does.
fn around_removal(before: &'static str, after: &'static str) -> &'static str {
    let (Some(line_end), Some(after_line_end)) = (before.find('\n'), after.find('\n')) else {
        return match after.contains('\n') {
            true => after,
            false => before.rfind("///").map_or(before, |_| " "),
        };
    };
    let (mut kept, mut offset) = (line_end, 0);
    for line in before.split_inclusive('\n') {
        let text = line.trim();
        if text.starts_with("///") || text.starts_with("/**") {
            kept = kept.min(offset);
            break;
        }
        offset += line.len();
        if line.ends_with('\n') && (text.is_empty() || text.starts_with("//!")) {
            kept = offset - 1;
        }
    }
    // Cutting by lines is not safe within a block comment.
    let head = Some(before[..kept].trim_end()).filter(|head| !head.contains("/*"));
    let tail = if after[..after_line_end].contains("/*") {
        "\n"
    } else {
        &after[after_line_end..]
    };
    let blank = before[..kept].ends_with('\n') && !tail.starts_with("\n\n");
    match (head.unwrap_or(""), blank) {
        ("", false) => tail,
        (head, _) => [head, if blank { "\n" } else { "" }, tail].concat().leak(),
    }
}
