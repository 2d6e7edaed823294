//! The score that a scorer gives to an output.

use serde::Serialize;
use std::fmt;
use std::ops::Add;

/// Whole scores stay exact, as a heuristic contest's total can be too large for an `f64`.
#[derive(Clone, Copy, Serialize)]
#[serde(untagged)]
pub enum Score {
    Whole(i128),
    Real(f64),
}

impl Score {
    /// Reads a text that is one number.
    pub fn parse(text: &str) -> Option<Self> {
        let real = || {
            text.trim()
                .parse()
                .ok()
                .filter(|&real| f64::is_finite(real))
        };
        let whole = text.trim().parse().ok().map(Self::Whole);
        whole.or_else(|| real().map(Self::Real))
    }

    /// The last `Score = N` in either stream, or else the number that is the last line of `output`.
    pub fn find(output: &str, errors: &str) -> Option<Self> {
        let stated = |line: &str| {
            let (label, number) = line.split_once(['=', ':'])?;
            Self::parse(number).filter(|_| label.trim().eq_ignore_ascii_case("score"))
        };
        let stated = errors.lines().chain(output.lines()).rev().find_map(stated);
        stated.or_else(|| Self::parse(output.trim_end().lines().last()?))
    }

    pub fn value(self) -> f64 {
        match self {
            Self::Whole(whole) => whole as f64,
            Self::Real(real) => real,
        }
    }
}

impl Add for Score {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        match (self, other) {
            (Self::Whole(a), Self::Whole(b)) => Self::Whole(a.saturating_add(b)),
            _ => Self::Real(self.value() + other.value()),
        }
    }
}

impl fmt::Display for Score {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match *self {
            Self::Whole(whole) => whole.fmt(formatter),
            // Twelve digits hide the rounding errors of a sum.
            Self::Real(real) => (format!("{real:.11e}").parse().unwrap_or(real)).fmt(formatter),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Score;
    use rstest::rstest;

    #[rstest]
    #[case("Score = 12\r\n", "", Some("12"))]
    #[case("", "Score = 1\nScore = 2\nNumber of moves = 9\n", Some("2"))]
    #[case("7\n", "Score = 3", Some("3"))]
    #[case("valid\n0.50\n\n", "a remark", Some("0.5"))]
    #[case("Usage: vis <input> <output>", "12", None)]
    #[case("Score = NaN", "", None)]
    fn finds_a_score(#[case] output: &str, #[case] errors: &str, #[case] score: Option<&str>) {
        let found = Score::find(output, errors).map(|score| score.to_string());
        assert_eq!(found.as_deref(), score);
    }

    #[rstest]
    #[case("9007199254740993", "2", "9007199254740995")]
    #[case("0.1", "0.2", "0.3")]
    fn adds_exactly(#[case] a: &str, #[case] b: &str, #[case] sum: &str) {
        let [a, b] = [a, b].map(|text| Score::parse(text).unwrap());
        assert_eq!((a + b).to_string(), sum);
    }
}
