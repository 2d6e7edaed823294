//! Tries every x with up to twice as many digits as D.

pub fn answer(input: &str) -> String {
    let difference: i64 = input.trim().parse().expect("D is an integer");
    let end = 100_i64.pow(difference.ilog10() + 1);
    let least = (0..end).find(|&number| number - reverse(number) == difference);
    least.unwrap_or(-1).to_string()
}

pub fn reverse(mut number: i64) -> i64 {
    let mut reversed = 0;
    while number > 0 {
        (number, reversed) = (number / 10, reversed * 10 + number % 10);
    }
    reversed
}

fn main() {
    testkit::print_answer(answer);
}
