//! AtCoder ABC339 D, two positions as one state: bring together two players who always step alike.
//! <https://atcoder.jp/contests/abc339/tasks/abc339_d>

use gridkit::{grid, input, Bfs, Grid, ORTHOGONAL};

fn main() {
    input! { n: usize, map: with grid!(n, n) }
    // Working out each cell's four moves in advance keeps the walls out of the search.
    let after =
        |pos, step| if map.at(pos + step).unwrap_or(b'#') == b'#' { pos } else { pos + step };
    let moves =
        Grid::from_fn(map.shape(), |pos| [0, 1, 2, 3].map(|way| after(pos, ORTHOGONAL[way])));
    let players = map.find(b'P').zip(map.find_all(b'P').last());
    let mut bfs = Bfs::new((map.shape(), map.shape()), players);
    while let Some(((first, second), turns)) = bfs.pop() {
        if first == second {
            return println!("{turns}");
        }
        bfs.extend((0..4).map(|way| (moves[first][way], moves[second][way])));
    }
    println!("-1");
}
