//! Judges an output. A panic rejects it and shows the message; returning accepts it.

fn main() {
    let file = |index| {
        let path = std::env::args().nth(index).unwrap_or_else(|| {
            eprintln!("usage: xtask run PROBLEM/check -- INPUT OUTPUT ANSWER");
            std::process::exit(3)
        });
        std::fs::read_to_string(path).unwrap()
    };
    check(&file(1), &file(2), &file(3));
}

/// For now, it wants the answer's words in any order. The answer is empty if the case has none.
fn check(_input: &str, output: &str, answer: &str) {
    if answer.is_empty() {
        eprintln!("this checker cannot yet judge by the input alone");
        std::process::exit(3);
    }
    assert_eq!(sorted_words(output), sorted_words(answer));
}

fn sorted_words(text: &str) -> Vec<&str> {
    let mut words: Vec<_> = text.split_whitespace().collect();
    words.sort_unstable();
    words
}
