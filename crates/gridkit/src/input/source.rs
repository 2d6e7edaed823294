//! Standard input, split into words.
//!
//! `input!` keeps its source until the end of the block, so several can be alive at once. They
//! share one place in the input, and each holds the batch of words that it last looked at.

use std::cell::RefCell;
use std::convert::TryInto;
use std::io::{stdin, BufRead};
use std::rc::Rc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::Mutex;

/// A faster source of standard input for proconio's `input!`, from version 0.5 on.
///
/// ```no_run
/// use gridkit::{grid, stdin};
/// use proconio::input;
///
/// input! { from stdin!(), h: usize, w: usize, heights: with grid!(h, w, u32) }
/// input! { from stdin!(), queries: [(usize, usize)] }
/// ```
///
/// Each use continues where the last one stopped. The source never waits for more than the word
/// that it needs, so it suits interactive problems too. Spaces and ASCII control characters, such
/// as tabs and line breaks, separate the words.
///
/// **Write `from stdin!()` in every `input!` of a program, or in none.** This source and
/// proconio's own each read ahead, so neither sees what the other has taken.
///
/// # Panics
/// If standard input cannot be read, or is not UTF-8.
#[macro_export]
macro_rules! stdin {
    () => {{
        struct Source($crate::input::Words);
        impl proconio::source::Source<::std::io::Empty> for Source {
            #[inline(always)]
            fn next_token(&mut self) -> Option<&str> {
                self.0.next_word()
            }
            fn is_empty(&mut self) -> bool {
                self.0.seek().is_none()
            }
        }
        Source($crate::input::Words::recent())
    }};
}

/// How many bytes of all the batches have been used.
static USED: AtomicUsize = AtomicUsize::new(0);
/// The offset and the text of the batch that was read last.
static LATEST: Mutex<(usize, String)> = Mutex::new((0, String::new()));

thread_local! {
    /// A new source starts from this copy, which saves it taking a lock.
    static RECENT: RefCell<Words> = RefCell::new(Words { offset: 0, text: "".into() });
}

/// A batch of whole words from standard input.
#[derive(Clone)]
pub struct Words {
    /// The total length of the earlier batches.
    offset: usize,
    /// Ends in eight spaces, so that eight bytes can be loaded from anywhere in a word.
    text: Rc<str>,
}

impl Words {
    /// The batch that this thread last looked at.
    #[inline]
    pub fn recent() -> Words {
        RECENT.with_borrow(Words::clone)
    }

    /// Takes the next word, if there is one.
    #[inline(always)]
    pub fn next_word(&mut self) -> Option<&str> {
        const ONES: u64 = u64::MAX / 255;
        let start = self.seek()?;
        let mut end = start;
        loop {
            let eight = u64::from_le_bytes(self.text.as_bytes()[end..end + 8].try_into().ok()?);
            // The first blank is the first byte whose top bit the subtraction turns on.
            let blanks = eight.wrapping_sub(33 * ONES) & !eight & (128 * ONES);
            if blanks != 0 {
                end += blanks.trailing_zeros() as usize / 8;
                USED.store(self.offset + end + 1, Relaxed);
                return Some(&self.text[start..end]);
            }
            end += 8;
        }
    }

    /// Where in `text` the next word starts, if there is one.
    #[inline(always)]
    pub fn seek(&mut self) -> Option<usize> {
        let mut start = USED.load(Relaxed) - self.offset;
        loop {
            match self.text.as_bytes().get(start) {
                Some(0..=b' ') => start += 1,
                Some(_) => return Some(start),
                None => start = self.advance()?,
            }
        }
    }

    /// Moves on to a later batch, and returns where its unused part starts.
    #[cold]
    fn advance(&mut self) -> Option<usize> {
        let (offset, text) = &mut *LATEST.lock().unwrap();
        if *offset + text.len() == self.offset + self.text.len() {
            (*offset, *text) = (*offset + text.len(), read_batch()?);
            USED.store(*offset, Relaxed);
        }
        *self = Words { offset: *offset, text: text[..].into() };
        RECENT.set(self.clone());
        Some(USED.load(Relaxed) - self.offset)
    }
}

/// What has arrived, up to its last blank, or `None` at the end of the input.
fn read_batch() -> Option<String> {
    let (mut stdin, mut bytes) = (stdin().lock(), Vec::new());
    loop {
        let arrived = stdin.fill_buf().expect("standard input cannot be read");
        let last_blank = arrived.iter().rposition(|&byte| byte <= b' ');
        let length = last_blank.map_or(arrived.len(), |blank| blank + 1);
        bytes.extend_from_slice(&arrived[..length]);
        stdin.consume(length);
        if length == 0 || last_blank.is_some() {
            let text = std::str::from_utf8(&bytes).expect("standard input is not UTF-8");
            return (!text.is_empty()).then(|| [text, "        "].concat());
        }
    }
}
