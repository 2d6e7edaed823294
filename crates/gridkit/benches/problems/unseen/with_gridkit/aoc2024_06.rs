use gridkit::{grid, input, Grid, Pos, ORTHOGONAL};

/// The headings in which the guard crosses each cell, or `None` if she walks in a loop.
fn patrol(map: &Grid<u8>, mut pos: Pos) -> Option<Grid<u8>> {
    let mut seen = Grid::filled(map.shape(), 0);
    let mut k = 0;
    while seen[pos] >> k & 1 == 0 {
        seen[pos] |= 1 << k;
        match map.at(pos + ORTHOGONAL[k]) {
            None => return Some(seen),
            Some(b'#') => k = (k + 1) % 4,
            _ => pos += ORTHOGONAL[k],
        }
    }
    None
}

fn main() {
    input! { mut map: with grid!(..) }
    let start = map.find(b'^').unwrap();
    let mut count = 0;
    for (pos, &headings) in patrol(&map, start).unwrap().iter() {
        if headings != 0 && pos != start {
            map[pos] = b'#';
            count += patrol(&map, start).is_none() as u32;
            map[pos] = b'.';
        }
    }
    println!("{count}");
}
