//! Turns rustc's lines and columns into offsets.

use std::ops::Range;

/// rustc counts lines and characters from 1, and does not count a byte order mark.
pub struct LineIndex<'a> {
    text: &'a str,
    /// The offset at which each line starts, and then the end of the text.
    starts: Vec<usize>,
}

impl<'a> LineIndex<'a> {
    pub fn new(text: &'a str) -> Self {
        let first = text.len() - text.trim_start_matches('\u{feff}').len();
        let later = text.match_indices('\n').map(|(end, _)| end + 1);
        let starts = [first].into_iter().chain(later).chain([text.len()]);
        Self {
            text,
            starts: starts.collect(),
        }
    }

    /// The bytes of a line, with its line end.
    pub fn line(&self, number: usize) -> Option<Range<usize>> {
        let &[start, end] = self.starts.get(number.checked_sub(1)?..)?.first_chunk()?;
        Some(start..end)
    }

    pub fn offset(&self, line: usize, column: usize) -> Option<usize> {
        let start = self.line(line)?.start;
        let mut letters = self.text[start..].char_indices();
        Some(start + letters.nth(column.checked_sub(1)?)?.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_as_rustc_does() {
        let lines = LineIndex::new("\u{feff}a\r\né = b");
        assert_eq!(
            [0, 1, 2, 3].map(|it| lines.line(it)),
            [None, Some(3..6), Some(6..12), None]
        );
        assert_eq!(
            [lines.offset(1, 1), lines.offset(2, 5), lines.offset(2, 0)],
            [Some(3), Some(11), None]
        );
    }
}
