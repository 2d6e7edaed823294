use gridkit::{grid, input, pos, Moves, ORTHOGONAL};

fn main() {
    input! { map: with grid!(), start: with pos!(), goal: with pos!() }
    let kicks: Vec<_> = ORTHOGONAL.iter().flat_map(|&step| [step, step * 2]).collect();
    let moves = Moves::new(&map, |&cell| cell == b'.').step(ORTHOGONAL, 0).smash(&kicks, 1);
    println!("{}", moves.distance([start], goal).unwrap());
}
