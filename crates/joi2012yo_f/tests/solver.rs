use rstest::rstest;

testkit::solver_tests!();

#[rstest]
#[case::one_digit_numbers_count_once("1 9 1", "9")]
#[case::equal_neighbours_never_count("88 88 1", "0")]
#[case::both_ends_count("120 121 1", "2")]
#[case::divisor_beyond_the_range("1 99 500", "0")]
#[case::leading_zeros_are_ignored("0100 0200 5", "13")]
fn counts(#[case] input: &str, #[case] count: &str) {
    assert_eq!(solver().run(input).as_deref(), Ok(count));
}

#[test]
fn outputs_and_errors() {
    let too_much_work = format!("1 1{} 1000000", "0".repeat(1000));
    assert!(solver()
        .run(too_much_work)
        .is_err_and(|message| message.contains("too large")));
    insta::assert_snapshot!(solver().transcript(&[
        "1 100 1",
        "1 100 0",
        "1 100 99999999999",
        "20 19 1",
        "100 99 1",
        "0 5 1",
        "-1 5 1",
        "1 1e9 1",
        "1 5",
    ]));
}
