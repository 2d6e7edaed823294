//! Advent of Code 2024, day 16, a facing: the cheapest way through a maze where turning is dear,
//! and the cells on any such way.
//! <https://adventofcode.com/2024/day/16>

use gridkit::{grid, input, Bfs, Dijkstra, Facings, Grid, Step, ORTHOGONAL};

fn main() {
    input! { map: with grid!(..) }
    let (start, end) = (map.find(b'S').expect("an S"), map.find(b'E').expect("an E"));
    let space = (map.shape(), Facings);
    let moves = |pos, facing: Step, ahead| {
        [
            ((ahead, facing), 1),
            ((pos, facing.turn_left()), 1000),
            ((pos, facing.turn_right()), 1000),
        ]
    };

    let mut search = Dijkstra::with_distances(space, [(start, Step::RIGHT)]);
    let best = loop {
        let ((pos, facing), score) = search.pop().expect("E can be reached");
        if pos == end {
            break score;
        }
        for (next, cost) in moves(pos, facing, pos + facing) {
            if map[next.0] != b'#' {
                search.push(next, cost);
            }
        }
    };

    // Walk back from the end along the moves that lose nothing.
    let mut seats = Grid::filled(map.shape(), false);
    let ends = ORTHOGONAL.iter().map(|&facing| (end, facing));
    let mut back =
        Bfs::new(space, ends.filter(|&state| search.known_distance(state) == Some(best)));
    while let Some(((pos, facing), _)) = back.pop() {
        seats[pos] = true;
        let score = search.known_distance((pos, facing));
        for (before, cost) in moves(pos, facing, pos - facing) {
            if search.known_distance(before).map(|so_far| so_far + cost) == score {
                back.push(before);
            }
        }
    }
    println!("{best}\n{}", seats.count(true));
}
