use proconio::input;

fn draw(s: &mut [Vec<u8>], i: usize, j: usize, n: usize) {
    if n == 1 {
        s[i][j] = b'*';
        return;
    }
    let m = n / 3;
    for k in (0..9).filter(|&k| k != 4) {
        draw(s, i + k / 3 * m, j + k % 3 * m, m);
    }
}

fn main() {
    input! { n: usize }
    let mut s = vec![vec![b' '; n]; n];
    draw(&mut s, 0, 0, n);
    println!("{}", String::from_utf8(s.join(&b'\n')).unwrap());
}
