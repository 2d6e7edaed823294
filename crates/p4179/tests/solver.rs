use gridkit::Grid;
use rstest::rstest;

#[allow(dead_code)] // Its `main`.
#[path = "../examples/explain.rs"]
mod explain;

testkit::solver_tests!();

#[rstest]
#[case::single_cell("1 1 J", "1")]
#[case::on_the_border_beside_a_fire("1 3 FJF", "1")]
#[case::no_fire("3 4 #### #J.. ####", "3")]
#[case::sealed_in("3 3 ### #J# ###", "IMPOSSIBLE")]
#[case::fire_wins_a_tie("3 3 ##F #J. ###", "IMPOSSIBLE")]
#[case::fire_just_behind("3 5 ##### #FJ.. #####", "3")]
#[case::nearest_exit_burns("3 6 F##### .J.... ######", "5")]
fn escapes(#[case] input: &str, #[case] minute: &str) {
    assert_eq!(solver().run(input).as_deref(), Ok(minute));
}

#[test]
fn runs_for_longer_than_sixteen_bits_count() {
    let wall = "#".repeat(70_002);
    let input = format!("3 70002 {wall} #J{} {wall}", ".".repeat(70_000));
    assert_eq!(solver().run(input).as_deref(), Ok("70001"));
}

#[test]
fn outputs_and_errors() {
    insta::assert_snapshot!(solver().transcript(&[
        "3 3 #.# #J# ###",
        "3 3 #F# #J# ###",
        "2 x",
        "0 5",
        "2 2 J.",
        "2 2 J. .",
        "1 2 J불",
        "1 2 .F",
        "1 2 JJ",
        "1000000 1000000 J",
    ]));
}

fn picture(rows: &str) -> String {
    let map = Grid::from_text(rows);
    explain::explain(&map, map.find(b'J').unwrap()).to_string()
}

#[test]
fn the_published_picture_is_current() {
    let input = testkit::fixture("p4179/near_exits_burn.in");
    assert!(
        picture(input.split_once('\n').unwrap().1) == include_str!("../explain.svg"),
        "redraw it: cargo run -p p4179 --example explain \
         < fixtures/p4179/near_exits_burn.in > crates/p4179/explain.svg"
    );
}

#[test]
fn draws_a_lost_race() {
    assert!(picture("#F# #J# ###").contains("Joe cannot get out."));
}
