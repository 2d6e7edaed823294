use gridkit::{grid, input, Bfs, Bools, Step};

fn main() {
    input! { map: with grid!() }
    let start = map.find(b'S').unwrap();
    let map = map.walled(b'#');
    let mut bfs = Bfs::new((&map, Bools), [false, true].map(|across| (map.cell(start), across)));
    while let Some(((cell, across), steps)) = bfs.pop() {
        if map[cell] == b'G' {
            return println!("{steps}");
        }
        let step = if across { Step::RIGHT } else { Step::DOWN };
        for next in map.neighbors(cell, &[step, -step]) {
            if map[next] != b'#' {
                bfs.push((next, !across));
            }
        }
    }
    println!("-1");
}
