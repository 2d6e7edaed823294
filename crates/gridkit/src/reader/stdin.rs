//! Standard input, split into words.
//!
//! The words come from a copy of the standard library's buffer. That buffer gives up only the bytes
//! that have been used, so any other reader can go on from where the last `input!` stopped.

use std::convert::TryInto;
use std::io::{stdin, BufRead, StdinLock};
use std::sync::{Mutex, MutexGuard};

/// proconio's `input!`, with a faster source of standard input. Import it in place of
/// `proconio::input`. Your crate still needs proconio, from version 0.5 on, which does the parsing.
///
/// ```no_run
/// use gridkit::{grid, input};
/// use proconio::marker::Usize1;
///
/// input! { h: usize, w: usize, heights: with grid!(h, w, u32) }
/// input! { queries: [(Usize1, Usize1)] }
/// ```
///
/// The source never waits for more than the word that it needs, so it suits interactive problems
/// too. Spaces and ASCII control characters, such as tabs and line breaks, separate the words.
///
/// # Panics
/// If standard input cannot be read or is not UTF-8. It also panics if proconio's own reader has
/// been used before, or if any other reader has been used since the last `input!`.
#[macro_export]
macro_rules! input {
    (from $source:expr, $($rest:tt)*) => {
        proconio::input! { from $source, $($rest)* }
    };
    ($($rest:tt)*) => {
        let mut words = $crate::reader::Words::lock(proconio::STDIN_SOURCE.get().is_some());
        let source = {
            struct StdinWords<'a>(&'a mut $crate::reader::Words);
            impl proconio::source::Source<::std::io::Empty> for StdinWords<'_> {
                #[inline(always)]
                fn next_token(&mut self) -> Option<&str> {
                    self.0.next_word()
                }
                fn is_empty(&mut self) -> bool {
                    self.0.seek().is_none()
                }
            }
            StdinWords(&mut words)
        };
        proconio::input! { from source, $($rest)* }
        words.unlock();
    };
}

/// Whole words from standard input.
struct Batch {
    /// Ends in eight spaces, so that eight bytes can be loaded from anywhere in a word.
    text: String,
    used: usize,
    /// The place in `text` where the standard library's buffer starts, and where it would end.
    buffer: (usize, usize),
}

static BATCH: Mutex<Batch> = Mutex::new(Batch { text: String::new(), used: 0, buffer: (0, 0) });

/// The sole right to read standard input.
pub struct Words(MutexGuard<'static, Batch>, StdinLock<'static>);

impl Words {
    /// Panics if words are missing because another reader has taken them.
    #[inline]
    #[track_caller]
    pub fn lock(proconio_has_read: bool) -> Words {
        let (batch, mut stdin) = (BATCH.lock().unwrap(), stdin().lock());
        let left = batch.buffer.1 - batch.buffer.0;
        assert!(
            !proconio_has_read && (left == 0 || arrived(&mut stdin).len() == left),
            "another reader has taken standard input: use gridkit's `input!` everywhere or nowhere"
        );
        Words(batch, stdin)
    }

    /// Leaves the rest of the input to the next reader.
    #[inline]
    pub fn unlock(mut self) {
        let (start, end) = self.0.buffer;
        self.0.buffer.0 = self.0.used.max(start).min(end);
        self.1.consume(self.0.buffer.0 - start);
    }

    /// Takes the next word, if there is one.
    #[inline(always)]
    pub fn next_word(&mut self) -> Option<&str> {
        const ONES: u64 = u64::MAX / 255;
        let start = self.seek()?;
        let (Batch { text, used, .. }, mut end) = (&mut *self.0, start);
        loop {
            let eight = u64::from_le_bytes(text.as_bytes()[end..end + 8].try_into().ok()?);
            // The first blank is the first byte whose top bit the subtraction turns on.
            let blanks = eight.wrapping_sub(33 * ONES) & !eight & (128 * ONES);
            if blanks != 0 {
                end += blanks.trailing_zeros() as usize / 8;
                *used = end + 1;
                return Some(&text[start..end]);
            }
            end += 8;
        }
    }

    /// Where in the batch the next word starts, if there is one.
    #[inline(always)]
    pub fn seek(&mut self) -> Option<usize> {
        let mut start = self.0.used;
        loop {
            match self.0.text.as_bytes().get(start) {
                Some(0..=b' ') => start += 1,
                Some(_) => return Some(start),
                None => start = self.next_batch().then_some(0)?,
            }
        }
    }

    /// Copies what has arrived, up to its last blank. Returns whether there was anything.
    #[cold]
    fn next_batch(&mut self) -> bool {
        let (Words(batch, stdin), mut bytes) = (self, Vec::new());
        stdin.consume(batch.text.len().saturating_sub(batch.buffer.0 + 8));
        let buffer = loop {
            let (start, new) = (bytes.len(), arrived(stdin));
            let last_blank = new.iter().rposition(|&byte| byte <= b' ');
            bytes.extend_from_slice(&new[..last_blank.map_or(new.len(), |blank| blank + 1)]);
            if new.is_empty() || last_blank.is_some() {
                break (start, start + new.len());
            }
            stdin.consume(bytes.len() - start);
        };
        bytes.extend_from_slice(b"        ");
        let text = String::from_utf8(bytes).expect("standard input is not UTF-8");
        **batch = Batch { text, used: 0, buffer };
        buffer.1 > 0
    }
}

#[inline]
fn arrived<'a>(stdin: &'a mut StdinLock) -> &'a [u8] {
    stdin.fill_buf().expect("standard input cannot be read")
}
