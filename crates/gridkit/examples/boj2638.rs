//! Baekjoon 2638, a flood fill at each turn: cheese melts where the outside air meets two of its sides.
//! <https://www.acmicpc.net/problem/2638>

use gridkit::{grid, input, Maze, Pos, ORTHOGONAL};

const CHEESE: u8 = 1;
const OUTSIDE: u8 = 2;

fn main() {
    input! { mut board: with grid!(u8) }
    let mut hours = 0;
    while board.count(CHEESE) > 0 {
        let air = Maze::unit(&board, ORTHOGONAL, |&cell| cell != CHEESE).reachable([Pos::ORIGIN]);
        air.members().for_each(|pos| board[pos] = OUTSIDE);
        board = board
            .stencil(OUTSIDE, |&cell, near| cell * u8::from(near.count(ORTHOGONAL, OUTSIDE) < 2));
        hours += 1;
    }
    println!("{hours}");
}
