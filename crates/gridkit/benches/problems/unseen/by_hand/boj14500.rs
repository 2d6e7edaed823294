use proconio::input;

fn main() {
    input! { h: usize, w: usize, a: [[u32; w]; h] }
    let mut best = 0;
    for mut shape in [
        [(0, 0), (0, 1), (0, 2), (0, 3)],
        [(0, 0), (0, 1), (1, 0), (1, 1)],
        [(0, 0), (1, 0), (2, 0), (2, 1)],
        [(0, 0), (1, 0), (1, 1), (2, 1)],
        [(0, 0), (0, 1), (0, 2), (1, 1)],
    ] {
        // Transposing and flipping in turn gives all eight orientations.
        for turn in 0..8 {
            let rows = shape.iter().map(|p| p.0).max().unwrap();
            let cols = shape.iter().map(|p| p.1).max().unwrap();
            for i in 0..h - rows {
                for j in 0..w - cols {
                    best = best.max(shape.iter().map(|&(x, y)| a[i + x][j + y]).sum());
                }
            }
            shape = shape.map(|(x, y)| if turn % 2 == 0 { (y, x) } else { (rows - x, y) });
        }
    }
    println!("{best}");
}
