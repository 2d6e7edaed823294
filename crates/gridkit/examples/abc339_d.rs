//! AtCoder ABC339 D, two positions as one state: bring together two players who always step alike.
//! <https://atcoder.jp/contests/abc339/tasks/abc339_d>

use gridkit::{grid, input, Bfs, ORTHOGONAL};

fn main() {
    input! { n: usize, map: with grid!(n, n) }
    let after = |pos, step| match map.get(pos + step) {
        None | Some(b'#') => pos,
        _ => pos + step,
    };
    let players = map.find(b'P').zip(map.find_all(b'P').last());
    let mut bfs = Bfs::new((map.shape(), map.shape()), players);
    while let Some(((first, second), moves)) = bfs.pop() {
        if first == second {
            return println!("{moves}");
        }
        bfs.extend(ORTHOGONAL.iter().map(|&step| (after(first, step), after(second, step))));
    }
    println!("-1");
}
