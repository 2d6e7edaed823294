use proconio::{input, marker::Bytes};
use std::collections::VecDeque;

const STEPS: [(isize, isize, u8); 4] = [(-1, 0, b'U'), (0, 1, b'R'), (1, 0, b'D'), (0, -1, b'L')];

fn main() {
    input! { h: usize, w: usize, mut map: [Bytes; h] }
    let find = |mark| (0..h).find_map(|r| Some((r, map[r].iter().position(|&cell| cell == mark)?)));
    let (start, goal) = (find(b'A').unwrap(), find(b'B').unwrap());
    map[goal.0][goal.1] = b'.';
    let mut queue = VecDeque::from([start]);
    while let Some((mut r, mut c)) = queue.pop_front() {
        if (r, c) == goal {
            let mut route = Vec::new();
            while (r, c) != start {
                let (dr, dc, letter) = STEPS[usize::from(map[r][c])];
                route.push(letter);
                (r, c) = (r.wrapping_add_signed(-dr), c.wrapping_add_signed(-dc));
            }
            route.reverse();
            return println!("YES\n{}\n{}", route.len(), String::from_utf8_lossy(&route));
        }
        for (step, (dr, dc, _)) in (0..).zip(STEPS) {
            let (r, c) = (r.wrapping_add_signed(dr), c.wrapping_add_signed(dc));
            if r < h && c < w && map[r][c] == b'.' {
                map[r][c] = step;
                queue.push_back((r, c));
            }
        }
    }
    println!("NO");
}
