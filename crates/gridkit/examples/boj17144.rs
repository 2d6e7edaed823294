//! Baekjoon 17144, a stencil: dust spreads to its neighbours, and then a purifier blows it round
//! two rings.
//! <https://www.acmicpc.net/problem/17144>

use gridkit::{grid, input, Step, ORTHOGONAL};

/// Dust enters neither the purifier nor the walls of the room.
const SOLID: i16 = -1;

fn main() {
    input! { h: usize, w: usize, seconds: usize, mut room: with grid!(h, w, i16) }
    let purifier: Vec<_> = room.find_all(SOLID).collect();
    for _ in 0..seconds {
        room = room.stencil(SOLID, |&dust, near| {
            let gain = |other| if dust.min(other) == SOLID { 0 } else { other / 5 - dust / 5 };
            dust + near.sum(ORTHOGONAL, gain)
        });
        for (mut pos, away) in [(purifier[0], Step::UP), (purifier[1], Step::DOWN)] {
            let mut carried = 0;
            for step in [Step::RIGHT, away, Step::LEFT, -away] {
                while let Some(dust @ 0..) = room.get_mut(pos + step) {
                    std::mem::swap(dust, &mut carried);
                    pos += step;
                }
            }
        }
    }
    // The purifier's two cells count -1 each.
    println!("{}", room.sum() + 2);
}
