use gridkit::{grid, input, KING};

fn main() {
    input! { map: with grid!() }
    println!("{}", map.islands(KING, |&cell| cell == b'#').groups().len());
}
