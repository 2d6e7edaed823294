//! Prints one input. `stress` calls it with a seed, and a size that climbs from 1.

fn main() {
    let argument = |index| -> u64 {
        let word = std::env::args().nth(index).unwrap_or_default();
        word.parse().unwrap_or_else(|_| {
            eprintln!("usage: xtask run PROBLEM/gen -- SEED SIZE");
            std::process::exit(2)
        })
    };
    let (mut random, size) = (Random(argument(1)), argument(2) as i64);

    let count = random.between(1, size);
    let values: Vec<_> = (0..count)
        .map(|_| random.between(1, size).to_string())
        .collect();
    println!("{}", count);
    println!("{}", values.join(" "));
}

/// SplitMix64.
struct Random(u64);

impl Random {
    /// Both ends are included.
    fn between(&mut self, low: i64, high: i64) -> i64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        low + ((bits ^ (bits >> 31)) % (high - low + 1) as u64) as i64
    }
}
