//! Prints the right answer in the plainest way, however slowly. For now, the sum of the values.

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut words = input.split_whitespace();
    let mut number = || -> i64 { words.next().expect("more input").parse().unwrap() };

    let count = number();
    let values: Vec<_> = (0..count).map(|_| number()).collect();
    println!("{}", values.iter().sum::<i64>());
}
