use gridkit::{grid, input, Grid, ORTHOGONAL};

fn main() {
    input! { map: with grid!() }
    let rooms = map.islands(ORTHOGONAL, |&cell| cell == b'0');
    let mut met = vec![];
    let answer = Grid::from_fn(map.shape(), |pos| {
        if map[pos] == b'0' {
            return b'0';
        }
        let mut total = 1;
        met.clear();
        for room in map.neighbors(pos, ORTHOGONAL).filter_map(|next| rooms.get(next)) {
            if !met.contains(&room) {
                met.push(room);
                total += rooms.groups()[room].size;
            }
        }
        b'0' + (total % 10) as u8
    });
    println!("{answer}");
}
