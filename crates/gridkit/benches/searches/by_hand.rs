//! What a practised contestant would type: one flat array with a border of wall, no edge tests, and
//! the standard queue for the job.

use crate::boards::Rows;
use crate::{Rule, BUDGET, TURN};
use std::cmp::Reverse;
use std::collections::{BinaryHeap, VecDeque};

const WALL: u8 = u8::MAX;

struct Flat {
    cells: Vec<u8>,
    stride: usize,
    start: usize,
    goal: usize,
}

fn flatten(rows: &Rows, rule: impl Rule) -> Flat {
    let stride = rows[0].len() + 1;
    let mut cells = vec![WALL; (rows.len() + 2) * stride];
    for (line, row) in cells.chunks_mut(stride).skip(1).zip(rows) {
        for (cell, value) in line.iter_mut().zip(row) {
            *cell = rule(value).unwrap_or(WALL);
        }
    }
    let (start, goal) = (stride, cells.len() - stride - 2);
    Flat { cells, stride, start, goal }
}

fn around(cell: usize, stride: usize) -> [usize; 4] {
    [cell - stride, cell + 1, cell + stride, cell - 1]
}

/// Walls off each cell as it is reached, and stops when `visit` says so.
fn breadth_first(flat: &mut Flat, mut visit: impl FnMut(usize, u32) -> bool) -> Option<u64> {
    let (cells, stride) = (&mut flat.cells[..], flat.stride);
    let mut queue = VecDeque::from([(flat.start as u32, 0)]);
    cells[flat.start] = WALL;
    while let Some((cell, distance)) = queue.pop_front() {
        if visit(cell as usize, distance) {
            return Some(distance.into());
        }
        for next in around(cell as usize, stride) {
            if cells[next] != WALL {
                cells[next] = WALL;
                queue.push_back((next as u32, distance + 1));
            }
        }
    }
    None
}

pub fn distance(rows: &Rows, rule: impl Rule) -> Option<u64> {
    let mut flat = flatten(rows, rule);
    let goal = flat.goal;
    breadth_first(&mut flat, |cell, _| cell == goal)
}

pub fn field(rows: &Rows, rule: impl Rule) -> Option<u64> {
    let mut flat = flatten(rows, rule);
    let mut field = vec![0; flat.cells.len()];
    breadth_first(&mut flat, |cell, distance| {
        field[cell] = distance + 1;
        false
    });
    std::hint::black_box(field)[flat.goal].checked_sub(1).map(u64::from)
}

pub fn zero_one(rows: &Rows, rule: impl Rule) -> Option<u64> {
    let Flat { mut cells, stride, start, goal } = flatten(rows, rule);
    let mut queue = VecDeque::from([(start as u32, 0_u32)]);
    cells[start] = WALL;
    while let Some((cell, distance)) = queue.pop_front() {
        if cell as usize == goal {
            return Some(distance.into());
        }
        for next in around(cell as usize, stride) {
            match cells[next] {
                0 => queue.push_front((next as u32, distance)),
                1 => queue.push_back((next as u32, distance + 1)),
                _ => continue,
            }
            cells[next] = WALL;
        }
    }
    None
}

/// A heap entry is the distance and the cell in one integer.
pub fn weighted(rows: &Rows, rule: impl Rule) -> Option<u64> {
    let Flat { mut cells, stride, start, goal } = flatten(rows, rule);
    let mut heap = BinaryHeap::from([Reverse(start as u64)]);
    cells[start] = WALL;
    while let Some(Reverse(entry)) = heap.pop() {
        let (distance, cell) = (entry >> 32, entry as u32 as usize);
        if cell == goal {
            return Some(distance);
        }
        for next in around(cell, stride) {
            if cells[next] != WALL {
                heap.push(Reverse((distance + u64::from(cells[next])) << 32 | next as u64));
                cells[next] = WALL;
            }
        }
    }
    None
}

pub fn budget(rows: &Rows) -> Option<u64> {
    let flat = flatten(rows, |&cell: &u8| Some(u8::from(cell == 0)));
    let mut seen = vec![false; flat.cells.len() * (BUDGET + 1)];
    let mut queue = VecDeque::from([(flat.start as u32, 0_u32, 0_u32)]);
    seen[flat.start * (BUDGET + 1)] = true;
    while let Some((cell, broken, distance)) = queue.pop_front() {
        if cell as usize == flat.goal {
            return Some(distance.into());
        }
        for next in around(cell as usize, flat.stride) {
            let broken = broken as usize + usize::from(flat.cells[next]);
            if broken <= BUDGET && !seen[next * (BUDGET + 1) + broken] {
                seen[next * (BUDGET + 1) + broken] = true;
                queue.push_back((next as u32, broken as u32, distance + 1));
            }
        }
    }
    None
}

pub fn facing(rows: &Rows, rule: impl Rule) -> Option<u64> {
    let flat = flatten(rows, rule);
    let mut best = vec![u32::MAX; flat.cells.len() * 4];
    let mut heap = BinaryHeap::from([Reverse(flat.start as u64 * 4)]);
    best[flat.start * 4] = 0;
    while let Some(Reverse(entry)) = heap.pop() {
        let (distance, state) = ((entry >> 32) as u32, entry as u32 as usize);
        if distance > best[state] {
            continue;
        }
        if state / 4 == flat.goal {
            return Some(distance.into());
        }
        let mut push = |state: usize, cost: u32| {
            if distance + cost < best[state] {
                best[state] = distance + cost;
                heap.push(Reverse(u64::from(distance + cost) << 32 | state as u64));
            }
        };
        push(state & !3 | ((state + 1) % 4), TURN);
        push(state & !3 | ((state + 3) % 4), TURN);
        let ahead = around(state / 4, flat.stride)[state % 4];
        if flat.cells[ahead] != WALL {
            push(ahead * 4 + state % 4, flat.cells[ahead].into());
        }
    }
    None
}

/// Labels and measures every region of floor and of wall, and returns their number.
pub fn components(rows: &Rows) -> Option<u64> {
    let Flat { mut cells, stride, .. } = flatten(rows, |&cell: &u8| Some(u8::from(cell == 0)));
    let (mut labels, mut sizes, mut stack) = (vec![0; cells.len()], Vec::new(), Vec::new());
    for first in 0..cells.len() {
        let kind = std::mem::replace(&mut cells[first], WALL);
        if kind == WALL {
            continue;
        }
        let mut size = 0;
        stack.push(first as u32);
        while let Some(cell) = stack.pop() {
            labels[cell as usize] = sizes.len() as u32;
            size += 1;
            for next in around(cell as usize, stride) {
                if cells[next] == kind {
                    cells[next] = WALL;
                    stack.push(next as u32);
                }
            }
        }
        sizes.push(size);
    }
    Some(std::hint::black_box((labels, sizes)).1.len() as u64)
}
