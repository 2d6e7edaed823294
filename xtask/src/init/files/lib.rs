//! Your own library. A bundle takes only the parts that its program uses.

/// The greatest common divisor. This is an example; replace it with your own code.
pub fn gcd(a: u64, b: u64) -> u64 {
    if b == 0 { a } else { gcd(b, a % b) }
}
