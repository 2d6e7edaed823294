use gridkit::Grid;
use rstest::rstest;

#[allow(dead_code)] // Its `main`.
#[path = "../examples/explain.rs"]
mod explain;

testkit::solver_tests!();

#[rstest]
#[case::already_joined("2 11 01", "0")]
#[case::diagonals_do_not_join("2 10 01", "1")]
#[case::all_black("3 100 000 001", "3")]
#[case::long_way_round_is_free("5 11111 00001 11111 10000 11111", "0")]
fn whitens(#[case] input: &str, #[case] rooms: &str) {
    assert_eq!(solver().run(input).as_deref(), Ok(rooms));
}

#[test]
fn takes_ten_times_the_judges_side() {
    let input = format!(
        "500 1{} {}1",
        "0".repeat(499),
        format!("{} ", "0".repeat(500)).repeat(498) + &"0".repeat(499)
    );
    assert_eq!(solver().run(input).as_deref(), Ok("997"));
}

#[test]
fn outputs_and_errors() {
    insta::assert_snapshot!(solver().transcript(&[
        "1 1",
        "3 110 001 011",
        "",
        "0",
        "2 11",
        "2 11 1",
        "2 11 111",
        "2 12 11",
        "2 01 11",
        "2 11 10",
        "4000000000 1",
    ]));
}

#[test]
fn draws_the_sample() {
    let input = testkit::fixture("p2665/sample_1.in");
    let (_, rows) = input.split_once('\n').unwrap();
    insta::assert_snapshot!(explain::explain(&Grid::from_text(rows)));
}
