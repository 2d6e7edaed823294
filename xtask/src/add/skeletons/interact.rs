//! Plays the judge: what it prints goes to the solution, and what it reads comes from there.
//! A panic rejects the solution and shows the message; returning accepts it.
//!
//! For now, the case's input holds a limit and a secret. The solution is told the limit, may ask
//! `? x` to hear whether the secret is `<`, `=` or `>`, and ends with `! x`.

const QUESTIONS: usize = 30;

fn main() {
    let path = std::env::args().nth(1).unwrap_or_else(|| {
        eprintln!("usage: xtask run PROBLEM/interact -- INPUT");
        std::process::exit(3)
    });
    let input = std::fs::read_to_string(path).unwrap();
    let mut words = input.split_whitespace();
    let mut number = || -> i64 { words.next().expect("more input").parse().unwrap() };
    let (limit, secret) = (number(), number());

    println!("{}", limit);
    for (asked, line) in std::io::stdin().lines().enumerate() {
        let line = line.unwrap();
        let (kind, guess) = line.trim().split_once(' ').expect("`? x` or `! x`");
        let guess: i64 = guess.parse().expect("a number");
        if kind == "!" {
            return assert_eq!(guess, secret, "the answer is wrong");
        }
        assert_eq!(kind, "?");
        assert!(asked < QUESTIONS, "too many questions");
        match secret.cmp(&guess) {
            std::cmp::Ordering::Less => println!("<"),
            std::cmp::Ordering::Equal => println!("="),
            std::cmp::Ordering::Greater => println!(">"),
        }
    }
    panic!("the solution ended without an answer");
}
