use rstest::rstest;
use std::collections::BTreeMap;

testkit::solver_tests!();

#[rstest]
#[case::least_with_an_answer("9", "10")]
#[case::not_a_multiple_of_nine("1000000000000000000", "-1")]
#[case::eleven_digits("990000", "10001000001")]
#[case::thirty_six_digits("900000000000000000", "100000000000000001000000000000000001")]
fn finds(#[case] difference: &str, #[case] number: &str) {
    assert_eq!(solver().run(difference).as_deref(), Ok(number));
}

/// Reaches the six-digit differences, for which `brute` is too slow.
#[test]
fn agrees_with_a_table_of_all_small_numbers() {
    let by_difference = |number| (number - brute::reverse(number), number);
    let least: BTreeMap<i64, i64> = (0..1_000_000).rev().map(by_difference).collect();
    for (difference, number) in least.range(1..).step_by(17) {
        assert_eq!(solver().run(difference.to_string()), Ok(number.to_string()));
    }
}

#[test]
fn outputs_and_errors() {
    insta::assert_snapshot!(solver().transcript(&[
        "18",
        "15",
        "0",
        "-9",
        "1000000000000000001",
        "nine"
    ]));
}
