//! JOI 2011/2012 qualifier 6, Zig-Zag Numbers:
//! <https://atcoder.jp/contests/joi2012yo/tasks/joi2012yo_f>
//!
//! Count the multiples of M from A to B whose digits rise and fall in turn, modulo 10000.
//!
//! **Idea.** Grow zig-zag tails leftwards, counted by first digit, first move and remainder. A tail
//! that rises from d is d before a tail that falls from a greater digit, so a running sum over the
//! digits gives its counts, and putting d in front only rotates the row of remainders.
//!
//! **Why it is right.** A number below a bound is either shorter, and so a tail by itself, or
//! copies the bound's head and goes on with a tail whose first digit is less than the bound's. No
//! number is counted twice, and the head fixes the tail's first move and remainder.
//!
//! **Cost.** 20 passes over M counts for each digit of B, all in vector instructions, and both
//! bounds share them. Only one length of tail is kept: O(M) memory.

use proconio::input;

const MODULUS: i16 = 10_000;
const MAX_DIVISOR: usize = 1_000_000;
/// Caps the digits of B times M, which the running time follows.
const MAX_WORK: usize = 1_000_000_000;

/// The zig-zag digit strings of one length, counted as `[first digit][remainder]`.
#[derive(Clone)]
struct Tails {
    rising: [Vec<i16>; 10],
    falling: [Vec<i16>; 10],
}

impl Tails {
    /// A lone digit can go on either way.
    fn of_one_digit(divisor: usize) -> Tails {
        let mut rising: [Vec<i16>; 10] = std::array::from_fn(|_| vec![0; divisor]);
        (0..10).for_each(|digit| rising[digit][digit % divisor] = 1);
        let falling = rising.clone();
        Tails { rising, falling }
    }

    /// Becomes `shorter` with one more digit in front, at a `place` worth that much modulo M.
    fn extend(&mut self, shorter: &Tails, place: usize) {
        let divisor = self.rising[0].len();
        let (mut above, mut below) = (vec![0; divisor], vec![0; divisor]);
        for (low, high) in (0..10).zip((0..10).rev()) {
            rotate(&mut self.rising[high], &above, high * place % divisor);
            rotate(&mut self.falling[low], &below, low * place % divisor);
            add(&mut above, &shorter.falling[high]);
            add(&mut below, &shorter.rising[low]);
        }
    }
}

fn rotate(target: &mut [i16], row: &[i16], shift: usize) {
    let (front, back) = row.split_at(row.len() - shift);
    target[..shift].copy_from_slice(back);
    target[shift..].copy_from_slice(front);
}

fn add(sums: &mut [i16], row: &[i16]) {
    for (sum, count) in sums.iter_mut().zip(row) {
        let total = *sum + count;
        *sum = total - MODULUS * i16::from(total >= MODULUS);
    }
}

/// One end of the range.
struct Bound<'a> {
    digits: &'a [u8],
    /// Whether the bound itself counts as below it.
    inclusive: bool,
    /// The remainder of each head of the bound, as far as its heads are zig-zag.
    heads: Vec<usize>,
}

impl Bound<'_> {
    fn new(digits: &[u8], inclusive: bool, divisor: usize) -> Bound<'_> {
        let mut heads = vec![0];
        for (index, &digit) in digits.iter().enumerate() {
            if !may_follow(&digits[..index], digit) {
                break;
            }
            heads.push((heads[index] * 10 + usize::from(digit)) % divisor);
        }
        Bound {
            digits,
            inclusive,
            heads,
        }
    }

    /// The zig-zag multiples below the bound that leave it with one of `tails`, of `length` digits.
    fn count(&self, tails: &Tails, length: usize, place: usize) -> i64 {
        let divisor = tails.rising[0].len();
        let whole = |digit: u8| {
            let falling = if length > 1 {
                tails.falling[usize::from(digit)][0]
            } else {
                0
            };
            i64::from(tails.rising[usize::from(digit)][0] + falling)
        };
        let Some(split) = self.digits.len().checked_sub(length) else {
            return 0;
        };
        let limit = self.digits[split] + u8::from(self.inclusive && length == 1);
        let head = &self.digits[..split];
        let Some(&previous) = head.last() else {
            return (1..limit).map(whole).sum();
        };
        let after_head = |digit: u8| {
            let remainder = self.heads.get(split)? * 10 * place % divisor;
            let rows = if digit < previous {
                &tails.rising
            } else {
                &tails.falling
            };
            let count = rows[usize::from(digit)][(divisor - remainder) % divisor];
            may_follow(head, digit).then_some(i64::from(count))
        };
        (1..10)
            .map(whole)
            .chain((0..limit).filter_map(after_head))
            .sum()
    }
}

fn may_follow(head: &[u8], digit: u8) -> bool {
    match *head {
        [] => true,
        [last] => digit != last,
        [.., before, last] => digit != last && (before < last) == (digit < last),
    }
}

fn count_zigzags(first: &[u8], last: &[u8], divisor: usize) -> i64 {
    let (lower, upper) = (
        Bound::new(first, false, divisor),
        Bound::new(last, true, divisor),
    );
    let mut tails = Tails::of_one_digit(divisor);
    let mut longer = tails.clone();
    let (mut total, mut place) = (0, 1);
    for length in 1..=last.len() {
        total += upper.count(&tails, length, place) - lower.count(&tails, length, place);
        place = place * 10 % divisor;
        longer.extend(&tails, place);
        std::mem::swap(&mut tails, &mut longer);
    }
    total.rem_euclid(MODULUS.into())
}

fn digits(name: &str, number: &str) -> Result<Vec<u8>, String> {
    let number = number.trim_start_matches('0');
    if number.is_empty() || !number.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(format!("{name} must be a positive integer"));
    }
    Ok(number.bytes().map(|byte| byte - b'0').collect())
}

fn main() -> Result<(), String> {
    input! { first: String, last: String, divisor: usize }
    let (first, last) = (digits("A", &first)?, digits("B", &last)?);
    if (first.len(), &first) > (last.len(), &last) {
        return Err("A must not exceed B".into());
    }
    if !(1..=MAX_DIVISOR).contains(&divisor) {
        return Err(format!("M must be from 1 to {MAX_DIVISOR}"));
    }
    if last.len() > MAX_WORK / divisor {
        return Err(format!(
            "too large: the digits of B times M must not exceed {MAX_WORK}"
        ));
    }
    println!("{}", count_zigzags(&first, &last, divisor));
    Ok(())
}
