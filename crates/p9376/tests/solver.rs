use gridkit::{Grid, Pos};
use rstest::rstest;

#[allow(dead_code)] // Its `main`.
#[path = "../examples/explain.rs"]
mod explain;

testkit::solver_tests!();

#[rstest]
#[case::both_on_the_border("2 2 $* *$", "0")]
#[case::separate_ways_out("3 5 ***** #$*$# *****", "2")]
#[case::meeting_on_a_door("3 5 **#** *$#$* *****", "2")]
#[case::one_leaves_through_the_other("3 6 ****** *$##$# ******", "3")]
#[case::sharing_beats_each_shortest_way(
    "5 9 ********* ###$#$### ****#**** ****#**** ****#****",
    "4"
)]
fn opens(#[case] map: &str, #[case] doors: &str) {
    assert_eq!(solver().run(format!("1 {map}")).as_deref(), Ok(doors));
}

#[test]
fn outputs_and_errors() {
    insta::assert_snapshot!(solver().transcript(&[
        "2 2 2 $$ .. 3 4 *#** *$$* ****",
        "1 2 2 $. ..",
        "1 2 2 $$ $.",
        "1 3 4 $*** **$* ****",
        "1 3 4 **** *$$* ****",
        "2 2 2 $$ .. 2 2 $$ .",
        "1 2 2 $$",
        "1 2 2 $$ .x",
        "1 99999999999 2 $$",
        "99999999999 2 2 $$ ..",
    ]));
}

#[test]
fn draws_one_map_of_the_sample() {
    let input = testkit::fixture("p9376/sample_1.in");
    let (_, rows) = input.split_once("9 9").unwrap();
    let map = Grid::from_text(rows).padded(b'.');
    let prisoners: Vec<Pos> = map.find_all(b'$').collect();
    let ends = [prisoners[0], prisoners[1], Pos::ORIGIN];
    let name = explain::name(3, 3).unwrap();
    insta::assert_snapshot!(explain::explain(&map, ends, &name).unwrap());
    assert!(explain::name(4, 3).is_err());
}
