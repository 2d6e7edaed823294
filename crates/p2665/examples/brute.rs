//! Tries ever larger sets of black rooms.

use testkit::{cells_with, fewest_doors};

pub fn answer(input: &str) -> String {
    let rows: Vec<&str> = input.split_whitespace().skip(1).collect();
    let last = rows.len() as i32 - 1;
    let (white, black) = (cells_with(&rows, "1"), cells_with(&rows, "0"));
    fewest_doors(&white, &black, (0, 0), &[(last, last)].into()).to_string()
}

fn main() {
    testkit::print_answer(answer);
}
