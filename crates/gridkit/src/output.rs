//! Printing many numbers fast.

use std::io::{stdout, Write};

/// Prints each of `lines` on a line of its own, several times as fast as `println!`. The parts of
/// a tuple or a slice are separated by spaces.
///
/// ```
/// use gridkit::print_lines;
///
/// print_lines((1..=3).map(|n| n * n).collect()); // "1", "4" and "9"
/// print_lines(vec![("Case", 1), ("Case", 2)]); // "Case 1" and "Case 2"
/// ```
///
/// The lines all exist before the call and are all written when it returns, so they keep their
/// order with those of `println!`.
///
/// # Panics
/// If standard output cannot be written, as `println!` does.
#[inline]
pub fn print_lines(lines: Vec<impl Print>) {
    const BATCH: usize = 1 << 16;
    let write = |text: &[u8]| stdout().write_all(text).expect("standard output cannot be written");
    let mut text = Vec::new();
    for line in &lines {
        line.append_to(&mut text);
        text.push(b'\n');
        if text.len() >= BATCH {
            write(&text);
            text.clear();
        }
    }
    write(&text);
}

/// What [`print_lines`] can print: integers, characters and strings, and slices, pairs and triples
/// of them. For anything else, pass a `String` from `format!`.
pub trait Print {
    /// Adds this value to the end of `text`, in UTF-8.
    fn append_to(&self, text: &mut Vec<u8>);
}

const EIGHT_DIGITS: u64 = 100_000_000;

/// The eight digits of `number`, one in each byte, with the first in the lowest.
#[inline(always)]
fn digits(number: u64) -> u64 {
    // Each line splits all the groups of digits in two at once, dividing by a product and a shift.
    let fours = (number / 10_000) | (number % 10_000) << 32;
    let high = ((fours * 10_486) >> 20) & 0x7f_0000_007f;
    let twos = high | (fours - high * 100) << 16;
    let high = ((twos * 103) >> 10) & 0xf_000f_000f_000f;
    high | (twos - high * 10) << 8
}

/// Adds all but the first `skipped` of eight `digits`, with no branch on how many that is.
#[inline(always)]
fn append_digits(digits: u64, skipped: u32, text: &mut Vec<u8>) {
    let characters = (digits | u64::from_le_bytes([b'0'; 8])) >> (8 * skipped);
    let length = text.len() + 8 - skipped as usize;
    text.extend_from_slice(&characters.to_le_bytes());
    text.truncate(length);
}

#[inline(always)]
fn append_number(number: u64, text: &mut Vec<u8>) {
    if number < EIGHT_DIGITS {
        let digits = digits(number);
        append_digits(digits, (digits | 1 << 56).trailing_zeros() / 8, text);
    } else {
        append_long_number(number, text);
    }
}

fn append_long_number(number: u64, text: &mut Vec<u8>) {
    append_number(number / EIGHT_DIGITS, text);
    append_digits(digits(number % EIGHT_DIGITS), 0, text);
}

macro_rules! print_integers {
    ($($integer:ty),*) => {$(
        impl Print for $integer {
            #[inline(always)]
            fn append_to(&self, text: &mut Vec<u8>) {
                if (*self as i128) < 0 {
                    text.push(b'-');
                }
                append_number(self.abs_diff(0) as u64, text);
            }
        }
    )*};
}

print_integers!(u8, u16, u32, u64, usize, i8, i16, i32, i64, isize);

impl Print for str {
    #[inline]
    fn append_to(&self, text: &mut Vec<u8>) {
        text.extend_from_slice(self.as_bytes());
    }
}

impl Print for String {
    #[inline]
    fn append_to(&self, text: &mut Vec<u8>) {
        self[..].append_to(text);
    }
}

impl Print for char {
    #[inline]
    fn append_to(&self, text: &mut Vec<u8>) {
        self.encode_utf8(&mut [0; 4]).append_to(text);
    }
}

impl<T: Print + ?Sized> Print for &T {
    #[inline(always)]
    fn append_to(&self, text: &mut Vec<u8>) {
        T::append_to(self, text);
    }
}

impl<T: Print> Print for [T] {
    fn append_to(&self, text: &mut Vec<u8>) {
        for part in self {
            part.append_to(text);
            text.push(b' ');
        }
        text.truncate(text.len() - usize::from(!self.is_empty()));
    }
}

impl<T: Print> Print for Vec<T> {
    fn append_to(&self, text: &mut Vec<u8>) {
        self[..].append_to(text);
    }
}

impl<A: Print, B: Print> Print for (A, B) {
    #[inline]
    fn append_to(&self, text: &mut Vec<u8>) {
        self.0.append_to(text);
        text.push(b' ');
        self.1.append_to(text);
    }
}

impl<A: Print, B: Print, C: Print> Print for (A, B, C) {
    #[inline]
    fn append_to(&self, text: &mut Vec<u8>) {
        (&self.0, (&self.1, &self.2)).append_to(text);
    }
}
