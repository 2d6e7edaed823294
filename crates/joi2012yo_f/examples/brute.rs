//! Looks at every number from A to B.

pub fn answer(input: &str) -> String {
    proconio::input! {
        from proconio::source::once::OnceSource::from(input),
        first: u64,
        last: u64,
        divisor: u64,
    }
    let wanted =
        |number: &u64| number.rem_euclid(divisor) == 0 && is_zigzag(number.to_string().as_bytes());
    ((first..=last).filter(wanted).count() % 10_000).to_string()
}

fn is_zigzag(digits: &[u8]) -> bool {
    digits.windows(2).all(|pair| pair[0] != pair[1])
        && digits
            .windows(3)
            .all(|three| (three[0] < three[1]) != (three[1] < three[2]))
}

fn main() {
    testkit::print_answer(answer);
}
