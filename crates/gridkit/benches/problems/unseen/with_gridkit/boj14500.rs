use gridkit::{grid, input, Step};

fn main() {
    input! { mut paper: with grid!(u32) }
    let mut best = 0;
    // Transposing and flipping in turn gives all eight orientations.
    for turn in 0..8 {
        for shape in [
            [(0, 0), (0, 1), (0, 2), (0, 3)],
            [(0, 0), (0, 1), (1, 0), (1, 1)],
            [(0, 0), (1, 0), (2, 0), (2, 1)],
            [(0, 0), (1, 0), (1, 1), (2, 1)],
            [(0, 0), (0, 1), (0, 2), (1, 1)],
        ] {
            for pos in paper.positions() {
                let cells = shape.iter().map(|&(rows, cols)| paper.at(pos + Step::new(rows, cols)));
                best = best.max(cells.sum::<Option<u32>>().unwrap_or(0));
            }
        }
        paper = if turn % 2 == 0 { paper.transposed() } else { paper.flipped_vertically() };
    }
    println!("{best}");
}
