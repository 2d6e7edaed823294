use gridkit::{grid, input, KING};

fn main() {
    input! { mut seats: with grid!(..) }
    loop {
        let next = seats.stencil(b'.', |&seat, near| match (seat, near.count(KING, b'#')) {
            (b'L', 0) => b'#',
            (b'#', 4..) => b'L',
            _ => seat,
        });
        if next == seats {
            break;
        }
        seats = next;
    }
    println!("{}", seats.count(b'#'));
}
