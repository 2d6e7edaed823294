//! Baekjoon 1078, Reverse Distance: <https://www.acmicpc.net/problem/1078>
//!
//! Find the least x with x - reverse(x) = D.
//!
//! **Idea.** Fix the length of x and pair its digits from the outside in. A pair at the places
//! `high` and `low` (powers of ten) whose digits differ by `gap` adds `gap * (high - low)` to
//! x - reverse(x). So find each gap in turn, and give each pair the least digits with that gap.
//!
//! **Why it is right.** Inner pairs add multiples of `10 * low`, so the digit of the remainder at
//! `low` fixes the gap modulo 10. Together they add less than `high - low`, so the gap has the
//! remainder's sign. That leaves one gap, and one candidate for each length.
//!
//! **How long x can be.** With k pairs, the least positive difference comes from a gap of 1 and
//! then gaps of -9, and is at least 9 * 10^(k-1), or 99 * 10^(k-1) around a middle digit. So x has
//! at most twice as many digits as D. D = 900000 needs all twelve.
//!
//! **Cost.** O(log² D) time and constant memory.

use proconio::input;

/// Keeps the longest candidate, of 38 digits, within `i128`.
const MAX_DIFFERENCE: i128 = 10_i128.pow(18);

fn least_number(difference: i128) -> Option<i128> {
    let longest = 2 * (difference.ilog10() + 1);
    (2..=longest).find_map(|length| least_of_length(difference, length))
}

fn least_of_length(difference: i128, length: u32) -> Option<i128> {
    let (mut high, mut low) = (10_i128.pow(length - 1), 1);
    let (mut remainder, mut number) = (difference, 0);
    while high > low {
        let gap = remainder.signum() * (-remainder.abs() / low).rem_euclid(10);
        let leading = low == 1;
        let high_digit = gap.max(i128::from(leading));
        number += high_digit * high + (high_digit - gap) * low;
        remainder -= gap * (high - low);
        (high, low) = (high / 10, low * 10);
    }
    (remainder == 0).then_some(number)
}

fn main() -> Result<(), &'static str> {
    input! { difference: i128 }
    if !(1..=MAX_DIFFERENCE).contains(&difference) {
        return Err("D must be from 1 to 10^18");
    }
    println!("{}", least_number(difference).unwrap_or(-1));
    Ok(())
}
