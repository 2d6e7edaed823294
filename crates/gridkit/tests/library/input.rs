use crate::misuse::panic_of;
use gridkit::{grid, pos, try_grid, Grid, Pos};
use proconio::{input, source::line::LineSource};
use rstest::rstest;

#[rstest]
#[case::tidy("2 3\nS.#\n..G\n1 -2 3\n4 5 6\n7\n")]
#[case::untidy("\r\n 2 3 \r\nS.#  \r\n\r\n..G\r\n1\t-2 3 4\r\n5 6 7")]
fn reads_maps_and_tables_and_no_more(#[case] text: &str) {
    input! {
        from LineSource::from(text),
        h: usize, w: usize, map: with grid!(h, w), table: with grid!(h, w, i64), next: u8,
    }
    assert_eq!(map, Grid::from_text("S.#\r\n\r\n..G \r\n"));
    assert_eq!((table, next), (Grid::from(vec![vec![1, -2, 3], vec![4, 5, 6]]), 7));
}

#[rstest]
#[case::empty("0 3", "a 0 x 3 grid is empty")]
#[case::huge("99999 99999 .", "a 99999 x 99999 grid is too large: the limit is 2^30 cells")]
#[case::only_claimed("30000 30000 .", "row 1 has length 1, expected 30000")]
#[case::short("2 2 ..", "row 2 of 2 is missing")]
#[case::sizes_swapped("2 3 .. .. ..", "row 1 has length 2, expected 3")]
fn a_bad_map_names_its_fault(#[case] text: &str, #[case] fault: &str) {
    input! { from LineSource::from(text), h: usize, w: usize, map: with try_grid!(h, w, b".") }
    assert_eq!(map.unwrap_err().to_string(), fault);
    let unchecked = || {
        input! { from LineSource::from(text), h: usize, w: usize, _map: with grid!(h, w) }
    };
    assert_eq!(panic_of(unchecked), fault);
}

#[rstest]
#[case::too_great("1 2 256 4", "row 2, column 1: expected u8, found 256")]
#[case::short("1 2 3", "row 2, column 2: expected u8, found the end of the input")]
fn a_bad_table_names_its_fault(#[case] text: &str, #[case] fault: &str) {
    let read = || {
        input! { from LineSource::from(text), _table: with grid!(2, 2, u8) }
    };
    assert_eq!(panic_of(read), fault);
}

#[test]
fn reads_sizes_and_positions() {
    input! {
        from LineSource::from("1 2 .#  2 1 -5 6  1 2  0 -1"),
        map: with grid!(), table: with grid!(i8), from_one: with pos!(), from_zero: with pos!(0),
    }
    assert_eq!((map, table), (Grid::from_text(".#"), Grid::from(vec![vec![-5], vec![6]])));
    assert_eq!((from_one, from_zero), (Pos::new(0, 1), Pos::new(0, -1)));
}

#[rstest]
#[case::no_size(".#", "the grid's size: expected usize, found .#")]
#[case::half_a_position("1 1 . 4", "a position: expected i32, found the end of the input")]
fn a_bad_size_or_position_names_its_fault(#[case] text: &str, #[case] fault: &str) {
    let read = || {
        input! { from LineSource::from(text), _map: with grid!(), _start: with pos!() }
    };
    assert_eq!(panic_of(read), fault);
}
