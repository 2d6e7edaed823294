//! Kattis Ocean Currents, a cost for each move: drifting with a cell's current is free, and any
//! other of the eight steps costs 1.
//! <https://open.kattis.com/problems/oceancurrents>

use gridkit::{grid, input, pos, Dijkstra, KING};

const SHORE: u8 = b'#';

fn main() {
    input! { lake: with grid!(), trips: usize }
    let lake = lake.walled(SHORE);
    for _ in 0..trips {
        input! { start: with pos!(), goal: with pos!() }
        let mut search = Dijkstra::new(&lake, [lake.cell(start)]);
        while let Some((cell, energy)) = search.pop() {
            if cell == lake.cell(goal) {
                println!("{energy}");
                break;
            }
            if lake[cell] != SHORE {
                // The digits number the currents as `KING` does its steps.
                for (next, current) in lake.neighbors(cell, KING).zip(b'0'..) {
                    search.push(next, u64::from(current != lake[cell]));
                }
            }
        }
    }
}
