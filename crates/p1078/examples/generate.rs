//! Random differences of up to three digits. Most are multiples of 9, as every solvable one is.

use testkit::Rng;

pub fn generate(rng: &mut Rng, size: usize) -> String {
    let unit = [1, 9, 9, 90, 99][rng.usize(..5)];
    let most = (size.saturating_mul(50).min(999) / unit).max(1);
    format!("{}\n", unit * rng.usize(1..=most))
}

fn main() {
    testkit::print_generated(generate);
}
