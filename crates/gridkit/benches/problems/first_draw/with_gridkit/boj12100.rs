//! Baekjoon 12100, the game 2048: the greatest tile after five moves.

use gridkit::{Grid, ORTHOGONAL, grid, input};

fn slide(line: &mut [u32]) {
    let mut free = 0;
    for place in 0..line.len() {
        let tile = std::mem::take(&mut line[place]);
        if tile != 0 {
            let merges = line[free] == tile;
            free += usize::from(line[free] != 0);
            line[free - usize::from(merges)] += tile;
        }
    }
}

fn best(board: &Grid<u32>, moves: u32) -> u32 {
    if moves == 0 {
        return board.max();
    }
    let after = |&step| {
        let mut board = board.clone();
        board.edit_lines(step, slide);
        best(&board, moves - 1)
    };
    ORTHOGONAL.iter().map(after).max().unwrap()
}

fn main() {
    input! { n: usize, board: with grid!(n, n, u32) }
    println!("{}", best(&board, 5));
}
