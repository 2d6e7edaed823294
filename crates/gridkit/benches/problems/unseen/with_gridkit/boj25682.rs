use gridkit::{grid, input, Grid};

fn main() {
    input! { h: usize, w: usize, k: usize, board: with grid!(h, w) }
    let wrong = Grid::from_fn((h, w), |pos| {
        i32::from((board[pos] == b'B') == ((pos.row + pos.col) % 2 == 0))
    });
    let repaints = wrong.into_windows(k, k, |a, b| a + b);
    println!("{}", repaints.min().min((k * k) as i32 - repaints.max()));
}
