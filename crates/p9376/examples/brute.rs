//! Tries ever larger sets of doors.

use testkit::{cells_with, fewest_doors, widened};

pub fn answer(input: &str) -> String {
    let mut tokens = input.split_whitespace().skip(1);
    let mut answers = String::new();
    while let Some(height) = tokens.next() {
        let height = height.parse().expect("a map starts with its height");
        let rows: Vec<&str> = tokens.by_ref().skip(1).take(height).collect();
        let floor = &widened(&widened(&cells_with(&rows, ".*#$"))) - &cells_with(&rows, "*#");
        let (doors, prisoners) = (cells_with(&rows, "#"), cells_with(&rows, "$"));
        answers += &format!("{}\n", fewest_doors(&floor, &doors, (-1, 0), &prisoners));
    }
    answers
}

fn main() {
    testkit::print_answer(answer);
}
