//! Random ranges of up to 18 digits, short enough to walk through.

use testkit::Rng;

pub fn generate(rng: &mut Rng, size: usize) -> String {
    // A bound that is zig-zag for most of its length makes the solver follow it far.
    let mut last = rng.u64(1..=9);
    let mut rising = rng.bool();
    for _ in 1..rng.usize(1..=size.min(18)) {
        let digit = last % 10;
        last = last * 10 + rng.u64(if rising { digit..=9 } else { 0..=digit });
        rising = !rising;
    }
    let most = 10_u64.pow(rng.u32(..=4));
    let first = last.saturating_sub(rng.u64(..=2 * most)).max(1);
    let divisor = rng.usize(1..=size.min(500));
    format!("{first}\n{last}\n{divisor}\n")
}

fn main() {
    testkit::print_generated(generate);
}
