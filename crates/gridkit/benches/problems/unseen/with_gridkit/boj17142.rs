use gridkit::{grid, input, Maze, ORTHOGONAL};

fn main() {
    input! { n: usize, m: u32, lab: with grid!(n, n, u8) }
    let viruses: Vec<_> = lab.find_all(2).collect();
    let maze = Maze::unit(&lab, ORTHOGONAL, |&cell| cell != 1);
    let masks = (0..1u32 << viruses.len()).filter(|mask| mask.count_ones() == m);
    let times = masks.filter_map(|mask| {
        let active = (0..viruses.len()).filter(|k| mask >> k & 1 == 1).map(|k| viruses[k]);
        let field = maze.distances(active);
        lab.find_all(0).try_fold(0, |time, pos| Some(field.get(pos)?.max(time)))
    });
    println!("{}", times.min().map_or(-1, i64::from));
}
