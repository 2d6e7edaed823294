//! Runs a program on text and checks what it prints.

use crate::{Generator, Rng};
use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

/// An executable that reads standard input.
pub struct Program(PathBuf);

impl Program {
    /// The executable at `path`.
    pub fn new(path: impl Into<PathBuf>) -> Program {
        Program(path.into())
    }

    /// The program's output, or its message if it fails, with the ends trimmed.
    pub fn run(&self, input: impl AsRef<[u8]>) -> Result<String, String> {
        let mut child = Command::new(&self.0)
            .env("RUST_BACKTRACE", "0")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .expect("the program starts");
        let (mut stdin, input) = (child.stdin.take().expect("stdin is piped"), input.as_ref());
        let output = std::thread::scope(|scope| {
            // A program that refuses its input may exit before it has read it all.
            scope.spawn(move || stdin.write_all(input).ok());
            child.wait_with_output().expect("the program ends")
        });
        if output.status.success() {
            return Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned());
        }
        assert!(output.stdout.is_empty(), "a failed run printed an answer");
        let message = String::from_utf8_lossy(&output.stderr);
        // A panic's first and last lines differ from one machine to the next.
        let stable = |line: &&str| !line.starts_with("thread '") && !line.starts_with("note: ");
        Err(message.lines().filter(stable).collect())
    }

    /// Each input with what the program makes of it, for a snapshot.
    pub fn transcript(&self, inputs: &[&str]) -> String {
        let entry = |input| match self.run(input) {
            Ok(output) => format!("{input:?}\n    prints {output:?}\n"),
            Err(message) => format!("{input:?}\n    fails: {message}\n"),
        };
        inputs.iter().map(entry).collect()
    }

    /// Checks every input in `fixtures/<folder>` that has an answer, both as it is and as an untidy
    /// editor would save it.
    pub fn assert_fixtures(&self, folder: &str) {
        let mut checked = 0;
        for entry in fs::read_dir(fixtures().join(folder)).expect("the fixtures exist") {
            let case = entry.expect("the folder is readable").path();
            let answer = ["out", "ans"].map(|extension| case.with_extension(extension));
            let answer = answer.iter().find(|path| path.exists());
            let (Some(answer), true) = (answer, case.extension() == Some("in".as_ref())) else {
                continue;
            };
            let (input, expected) = (read(&case), Ok(tokens(&read(answer))));
            let untidy = input.trim_end().replace('\n', " \r\n\r\n");
            for input in [input, untidy] {
                let output = self.run(input).map(|output| tokens(&output));
                assert_eq!(output, expected, "on {}", case.display());
            }
            checked += 1;
        }
        assert!(checked > 0, "fixtures/{folder} holds no answers");
    }

    /// Checks the program against `reference` on seeded inputs of growing size.
    pub fn assert_agrees(&self, generate: Generator, reference: fn(&str) -> String) {
        let mut answers = BTreeSet::new();
        for seed in 0..300 {
            let size = 1 + seed as usize / 15;
            let input = generate(&mut Rng::with_seed(seed), size);
            let expected = reference(&input).trim().to_owned();
            let output = self.run(&input);
            assert_eq!(
                output.as_ref(),
                Ok(&expected),
                "seed {seed}, size {size}:\n{input}"
            );
            answers.insert(expected);
        }
        assert!(answers.len() >= 5, "the inputs are too alike: {answers:?}");
    }
}

/// The text of the file at `path` under `fixtures/`.
pub fn fixture(path: &str) -> String {
    read(&fixtures().join(path))
}

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures")
}

fn read(path: &Path) -> String {
    let bytes = fs::read(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()));
    encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n")
}

fn tokens(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}
