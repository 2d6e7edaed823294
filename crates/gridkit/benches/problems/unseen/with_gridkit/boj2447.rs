use gridkit::{input, Grid};

fn main() {
    input! { n: usize }
    let mut stars = Grid::filled((1, 1), b'*');
    while stars.height() < n {
        let side = stars.height();
        stars = Grid::from_fn((3 * side, 3 * side), |pos| {
            let (row, col) = pos.indices();
            if row / side == 1 && col / side == 1 {
                b' '
            } else {
                stars[stars.wrap(pos)]
            }
        });
    }
    println!("{stars}");
}
