use proconio::{input, marker::Bytes};
use std::collections::VecDeque;

fn main() {
    input! { n: usize, rows: [Bytes; n] }
    let (map, area) = (rows.concat(), n * n);
    let after =
        |at: usize| {
            let (r, c) = (at / n, at % n);
            [(r.wrapping_sub(1), c), (r, c + 1), (r + 1, c), (r, c.wrapping_sub(1))]
                .map(|(r, c)| if r < n && c < n && rows[r][c] != b'#' { r * n + c } else { at })
        };
    let after: Vec<_> = (0..area).map(after).collect();
    let players: Vec<_> = (0..area).filter(|&at| map[at] == b'P').collect();
    let mut seen = vec![false; area * area];
    let mut queue = VecDeque::from([(players[0], players[1], 0)]);
    while let Some((first, second, moves)) = queue.pop_front() {
        if first == second {
            return println!("{moves}");
        }
        for (first, second) in after[first].into_iter().zip(after[second]) {
            if !seen[first * area + second] {
                seen[first * area + second] = true;
                queue.push_back((first, second, moves + 1));
            }
        }
    }
    println!("-1");
}
