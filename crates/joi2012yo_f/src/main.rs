//! JOI 2011/2012 qualifier 6, Zig-Zag Numbers:
//! <https://atcoder.jp/contests/joi2012yo/tasks/joi2012yo_f>
//!
//! Count the multiples of M from A to B whose digits rise and fall in turn, modulo 10000.
//!
//! **Idea.** Grow zig-zag tails leftwards, counted by first digit and remainder. A tail that rises
//! from d is d before a tail that falls from a greater digit, so its counts are a running sum over
//! the digits. Falling tails need no table: they are rising ones with each digit d turned to 9 - d.
//!
//! **Why it is right.** A number below a bound is either shorter, and so a tail by itself, or
//! copies the bound's head and goes on with a tail whose first digit is less than the bound's. No
//! number is counted twice, and the head fixes the tail's first move and remainder.
//!
//! **Cost.** Nine passes over M counts for each digit of B, all in vector instructions and shared
//! by both bounds. Only two lengths of tail are kept: O(M) memory.

use proconio::input;

const MODULUS: i16 = 10_000;
const MAX_DIVISOR: usize = 1_000_000;
/// Caps the digits of B times M, which the running time follows.
const MAX_WORK: usize = 1_000_000_000;

/// The zig-zag digit strings of one length.
#[derive(Clone)]
struct Tails {
    length: usize,
    divisor: usize,
    /// What a first digit of 1 is worth, modulo M.
    place: usize,
    /// `rests[d][column(r)]` counts the tails that rise from d and whose other digits leave r.
    rests: [Vec<i16>; 10],
}

impl Tails {
    /// A lone digit counts as both rising and falling.
    fn of_one_digit(divisor: usize) -> Tails {
        let mut row = vec![0; divisor];
        row[0] = 1;
        let rests = std::array::from_fn(|_| row.clone());
        Tails {
            length: 1,
            divisor,
            place: 1,
            rests,
        }
    }

    /// Turning the digits negates remainders, so rows run backwards at every other length. That
    /// makes one length's rows plain rotations of the last's.
    fn column(&self, remainder: usize) -> usize {
        let remainder = remainder % self.divisor;
        if self.length % 2 == 1 || remainder == 0 {
            remainder
        } else {
            self.divisor - remainder
        }
    }

    fn rising(&self, digit: usize, remainder: usize) -> i16 {
        self.rests[digit][self.column(remainder + digit * (self.divisor - self.place))]
    }

    fn falling(&self, digit: usize, remainder: usize) -> i16 {
        self.rests[9 - digit][self.turned_column(digit, remainder)]
    }

    /// Where a tail that starts with `digit` is counted once each of its digits is turned.
    fn turned_column(&self, digit: usize, remainder: usize) -> usize {
        self.column((digit + 1) * self.place + self.divisor - 1 - remainder)
    }

    /// Becomes `shorter` with one more digit in front.
    ///
    /// A tail that rises from d is d before a falling tail that starts higher, so row d is row
    /// d + 1 plus the falling tails that start with d + 1. Those are a row of `shorter`, rotated.
    /// With M = 7, from one digit to two:
    ///
    /// ```text
    ///                            column    0 1 2 3 4 5 6
    ///     any one-digit row, unrotated     1 0 0 0 0 0 0
    ///     row 9: nothing rises from 9      0 0 0 0 0 0 0
    ///     + the tail 9: rotated left by 2  0 0 0 0 0 1 0
    ///     row 8: 89                        0 0 0 0 0 1 0
    ///     + the tail 8: rotated left by 1  0 0 0 0 0 0 1
    ///     row 7: 78 and 79                 0 0 0 0 0 1 1
    /// ```
    ///
    /// Two-digit rows run backwards, so 9, which leaves 2, is counted in column 7 - 2 = 5.
    fn extend(&mut self, shorter: &Tails) {
        (self.length, self.place) = (shorter.length + 1, shorter.place * 10 % self.divisor);
        self.rests[9].fill(0);
        for digit in (1..10).rev() {
            // `shorter.falling(digit, r)` for every r is one row, rotated.
            let (front, back) = shorter.rests[9 - digit].split_at(shorter.turned_column(digit, 0));
            let (lower, upper) = self.rests.split_at_mut(digit);
            let (sums, above, cut) = (&mut lower[digit - 1], &upper[0], back.len());
            add(&mut sums[..cut], &above[..cut], back);
            add(&mut sums[cut..], &above[cut..], front);
        }
    }
}

fn add(sums: &mut [i16], first: &[i16], second: &[i16]) {
    for (sum, (a, b)) in sums.iter_mut().zip(first.iter().zip(second)) {
        *sum = a + b - MODULUS * i16::from(a + b >= MODULUS);
    }
}

/// One end of the range.
struct Bound<'a> {
    digits: &'a [usize],
    /// Whether the bound itself counts as below it.
    inclusive: bool,
    /// The remainder of each head of the bound, as far as its heads are zig-zag.
    heads: Vec<usize>,
}

impl Bound<'_> {
    fn new(digits: &[usize], inclusive: bool, divisor: usize) -> Bound<'_> {
        let mut heads = vec![0];
        for (index, &digit) in digits.iter().enumerate() {
            if !may_follow(&digits[..index], digit) {
                break;
            }
            heads.push((heads[index] * 10 + digit) % divisor);
        }
        Bound {
            digits,
            inclusive,
            heads,
        }
    }

    /// The zig-zag multiples below the bound that part from it with one of `tails`.
    fn count(&self, tails: &Tails) -> i64 {
        let Some(split) = self.digits.len().checked_sub(tails.length) else {
            return 0;
        };
        let whole = |digit| match tails.length {
            1 => tails.rising(digit, 0),
            _ => tails.rising(digit, 0) + tails.falling(digit, 0),
        };
        let limit = self.digits[split] + usize::from(self.inclusive && tails.length == 1);
        let (head, divisor) = (&self.digits[..split], tails.divisor);
        let Some(&previous) = head.last() else {
            return (1..limit).map(whole).map(i64::from).sum();
        };
        let wanted = self
            .heads
            .get(split)
            .map(|head| (divisor - head) * 10 * tails.place % divisor);
        let after_head = |digit| {
            let count = if digit < previous {
                Tails::rising
            } else {
                Tails::falling
            };
            wanted
                .filter(|_| may_follow(head, digit))
                .map(|wanted| count(tails, digit, wanted))
        };
        let counts = (1..10).map(whole).chain((0..limit).filter_map(after_head));
        counts.map(i64::from).sum()
    }
}

fn may_follow(head: &[usize], digit: usize) -> bool {
    match *head {
        [] => true,
        [last] => digit != last,
        [.., before, last] => digit != last && (before < last) == (digit < last),
    }
}

fn count_zigzags(first: &[usize], last: &[usize], divisor: usize) -> i64 {
    let (lower, upper) = (
        Bound::new(first, false, divisor),
        Bound::new(last, true, divisor),
    );
    let mut tails = Tails::of_one_digit(divisor);
    let mut longer = tails.clone();
    let mut total = 0;
    while tails.length <= last.len() {
        total += upper.count(&tails) - lower.count(&tails);
        longer.extend(&tails);
        std::mem::swap(&mut tails, &mut longer);
    }
    total.rem_euclid(MODULUS.into())
}

fn digits(name: &str, number: &str) -> Result<Vec<usize>, String> {
    let number = number.trim_start_matches('0');
    if number.is_empty() || !number.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(format!("{name} must be a positive integer"));
    }
    Ok(number.bytes().map(|byte| (byte - b'0').into()).collect())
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
