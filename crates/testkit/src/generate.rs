//! The pieces of a problem's `generate` and `brute` examples.

use crate::Rng;
use std::{env, io, process};

/// Makes a valid input. Sizes start at 1, and each generator caps them at what its brute force
/// can take.
pub type Generator = fn(&mut Rng, usize) -> String;

/// The `main` of a generator, which is run as `generate SEED SIZE`.
pub fn print_generated(generate: Generator) {
    let numbers: Result<Vec<u64>, _> = env::args().skip(1).map(|word| word.parse()).collect();
    let Ok(&[seed, size @ 1..=u64::MAX]) = numbers.as_deref() else {
        eprintln!("usage: generate SEED SIZE, two integers with SIZE at least 1");
        process::exit(2);
    };
    print!("{}", generate(&mut Rng::with_seed(seed), size as usize));
}

/// The `main` of a program that is a function of its whole input.
pub fn print_answer(answer: fn(&str) -> String) {
    let input = io::read_to_string(io::stdin()).expect("the input is text");
    println!("{}", answer(&input).trim_end());
}

/// Rows of cells drawn evenly from `alphabet`; repeat a byte to make it commoner.
pub fn random_rows(rng: &mut Rng, rows: usize, cols: usize, alphabet: &[u8]) -> Vec<Vec<u8>> {
    let mut row = || {
        (0..cols)
            .map(|_| alphabet[rng.usize(..alphabet.len())])
            .collect()
    };
    (0..rows).map(|_| row()).collect()
}

/// Rows of cells as lines of input.
pub fn text(rows: &[Vec<u8>]) -> String {
    String::from_utf8_lossy(&rows.join(&b'\n')).into_owned() + "\n"
}
