use proconio::input;

fn best(a: &[Vec<u32>], moves: u32) -> u32 {
    if moves == 0 {
        return *a.iter().flatten().max().unwrap();
    }
    let (n, mut most) = (a.len(), 0);
    for way in 0..4 {
        let at = |i, j| [(i, j), (i, n - 1 - j), (j, i), (n - 1 - j, i)][way];
        let mut b = vec![vec![0; n]; n];
        for i in 0..n {
            let mut free = 0;
            for j in 0..n {
                let (x, y) = at(i, j);
                let tile = a[x][y];
                if tile == 0 {
                    continue;
                }
                let (x, y) = at(i, free);
                if b[x][y] == 0 {
                    b[x][y] = tile;
                    continue;
                }
                free += 1;
                let (x, y) = if b[x][y] == tile { (x, y) } else { at(i, free) };
                b[x][y] += tile;
            }
        }
        most = most.max(best(&b, moves - 1));
    }
    most
}

fn main() {
    input! { n: usize, a: [[u32; n]; n] }
    println!("{}", best(&a, 5));
}
