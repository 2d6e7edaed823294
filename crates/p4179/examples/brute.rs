//! Follows, minute by minute, every cell that burns and every cell where Joe could stand.

use testkit::{cells_with, widened};

pub fn answer(input: &str) -> String {
    let rows: Vec<&str> = input.split_whitespace().skip(2).collect();
    let (inside, floor) = (cells_with(&rows, "#.JF"), cells_with(&rows, ".JF"));
    let (mut joe, mut fire) = (cells_with(&rows, "J"), cells_with(&rows, "F"));
    for minute in 1.. {
        let moves = widened(&joe);
        if !moves.is_subset(&inside) {
            return minute.to_string();
        }
        let burning = &widened(&fire) & &floor;
        let standing = &(&moves & &floor) - &burning;
        if standing == joe && burning == fire {
            break;
        }
        (joe, fire) = (standing, burning);
    }
    "IMPOSSIBLE".to_owned()
}

fn main() {
    testkit::print_answer(answer);
}
