use proconio::{input, marker::Bytes, marker::Usize1};

fn main() {
    input! { h: usize, w: usize, from: (Usize1, Usize1), to: (Usize1, Usize1), mut map: [Bytes; h] }
    map[from.0][from.1] = b'#';
    let (mut level, mut spells) = (vec![from], 0);
    while !level.is_empty() {
        let mut head = 0;
        while let Some(&(r, c)) = level.get(head) {
            if (r, c) == to {
                return println!("{spells}");
            }
            head += 1;
            for (r, c) in [(r.wrapping_sub(1), c), (r, c + 1), (r + 1, c), (r, c.wrapping_sub(1))] {
                if r < h && c < w && map[r][c] == b'.' {
                    map[r][c] = b'#';
                    level.push((r, c));
                }
            }
        }
        for (r, c) in std::mem::take(&mut level) {
            for r in r.max(2) - 2..(r + 3).min(h) {
                for c in c.max(2) - 2..(c + 3).min(w) {
                    if map[r][c] == b'.' {
                        map[r][c] = b'#';
                        level.push((r, c));
                    }
                }
            }
        }
        spells += 1;
    }
    println!("-1");
}
