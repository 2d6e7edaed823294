//! The seed and the size of each round.

use clap::value_parser;
use std::fmt;
use std::hash::{BuildHasher, RandomState};
use std::sync::LazyLock;

/// Sizes climb to their maximum over this many rounds, then start again.
const SWEEP: u64 = 1000;

/// Short enough to retype, and to fit a C `int` however many rounds follow.
static RANDOM_SEED: LazyLock<u64> =
    LazyLock::new(|| RandomState::new().hash_one(()) % 1_000_000_000);

#[derive(clap::Args)]
pub struct Schedule {
    /// How many inputs to try
    #[arg(long, value_name = "N", default_value_t = SWEEP, value_parser = value_parser!(u64).range(1..))]
    pub rounds: u64,
    /// The first round's seed; each round adds one [default: random]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Let the size climb from 1 to N
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..))]
    max_size: u32,
    /// Use this size in every round, for example to time the largest case
    #[arg(long, value_name = "N", conflicts_with = "max_size")]
    size: Option<u64>,
}

#[derive(Clone, Copy)]
pub struct Round {
    pub index: u64,
    pub seed: u64,
    pub size: u64,
    /// Whether the user fixed the size.
    pub is_fixed: bool,
}

impl Schedule {
    pub fn round(&self, index: u64) -> Round {
        Round {
            index,
            seed: self.seed.unwrap_or(*RANDOM_SEED).wrapping_add(index),
            size: self.size.unwrap_or_else(|| self.climbing_size(index)),
            is_fixed: self.size.is_some(),
        }
    }

    fn climbing_size(&self, index: u64) -> u64 {
        let (sweep, most) = (self.rounds.min(SWEEP), u64::from(self.max_size));
        let step = index % sweep;
        if most <= sweep {
            return 1 + step * most / sweep;
        }
        // With more sizes than rounds, it climbs by a constant factor, so as to miss no small one.
        let progress = step as f64 / (sweep - 1).max(1) as f64;
        (step + 1).max((most as f64).powf(progress).round() as u64)
    }
}

impl fmt::Display for Round {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "seed {} and size {}", self.seed, self.size)
    }
}
