//! Baekjoon 3197, a bottleneck: the day on which two swans can meet as the ice melts.
//! <https://www.acmicpc.net/problem/3197>

use gridkit::{grid, input, Maze, ORTHOGONAL};

fn main() {
    input! { h: usize, w: usize, lake: with grid!(h, w) }
    let water = lake.find_where(|&cell| cell != b'X');
    let thaw = Maze::unit(&lake, ORTHOGONAL, |_| true).distances(water).into_grid(u32::MAX);
    let other_swan = lake.find_all(b'L').last().expect("there are two swans");
    // Water never freezes again, so a binary search finds the first day with a way through.
    let days: Vec<_> = (0..(h + w) as u32).collect();
    let first = days.partition_point(|&day| {
        let water = Maze::unit(&thaw, ORTHOGONAL, |&melts| melts <= day);
        water.distance(lake.find(b'L'), other_swan).is_none()
    });
    println!("{first}");
}
