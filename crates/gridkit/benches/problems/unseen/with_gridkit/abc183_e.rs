use gridkit::{grid, input, Step};

const M: u64 = 1_000_000_007;

fn main() {
    input! { mut map: with grid!() }
    map[(0, 0)] = b'S';
    let mut ways = 0;
    // The sums of the ways to the cells in sight along the row, the column and the diagonal.
    map.scan([Step::LEFT, Step::UP, Step::UP + Step::LEFT], [0; 3], |&cell, [left, up, corner]| {
        if cell == b'#' {
            return [0; 3];
        }
        let from = [left[0], up[1], corner[2]];
        ways = if cell == b'S' { 1 } else { from.iter().sum::<u64>() % M };
        from.map(|sum| (sum + ways) % M)
    });
    println!("{ways}");
}
