use crate::plain::for_random_cases;
use gridkit::{Pos, Shape, Step, DIAGONAL, KING, KNIGHT, ORTHOGONAL};
use rstest::rstest;
use std::collections::HashSet;

#[rstest]
#[case::orthogonal(ORTHOGONAL, &[(-1, 0), (0, 1), (1, 0), (0, -1)])]
#[case::diagonal(DIAGONAL, &[(-1, 1), (1, 1), (1, -1), (-1, -1)])]
#[case::king(KING, &[(-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1)])]
#[case::knight(KNIGHT, &[(-2, 1), (-1, 2), (1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1)])]
fn steps_go_clockwise(#[case] steps: &[Step], #[case] expected: &[(i32, i32)]) {
    assert!(steps.iter().map(|step| (step.rows, step.cols)).eq(expected.iter().copied()));
    assert!(steps.iter().all(|step| step.turn_right().turn_left() == *step));
}

#[rstest]
fn the_border_is_where_a_step_can_leave(
    #[values(1, 2, 5)] rows: usize,
    #[values(1, 2, 4)] cols: usize,
) {
    let shape = Shape::new(rows, cols);
    let can_leave = |&pos: &Pos| shape.neighbors(pos, ORTHOGONAL).count() < 4;
    assert!(shape.border().eq(shape.positions().filter(can_leave)));
    assert!(shape.border().eq(shape.positions().filter(|&pos| shape.on_border(pos))));
    assert!(!shape.on_border(Pos::new(0, -1)));
}

#[test]
fn rays_stop_at_the_edge_and_wrapping_crosses_it() {
    let shape = Shape::new(3, 5);
    assert!(shape.ray(Pos::ORIGIN, Step::new(1, 2)).eq([Pos::new(1, 2), Pos::new(2, 4)]));
    assert_eq!(shape.ray(Pos::ORIGIN, Step::UP).next(), None);
    assert_eq!(shape.wrap(Pos::new(-4, 11)), Pos::new(2, 1));
}

#[test]
fn neighbours_come_with_their_steps_and_in_pairs() {
    for_random_cases(&[1], |case| {
        let (shape, steps) = (case.costs.shape(), &case.steps);
        let inside = |&(_, to): &(Pos, Pos)| shape.contains(to);
        let by_step = |&step| shape.positions().map(move |pos| (pos, pos + step)).filter(inside);
        assert!(shape.pairs(steps).eq(steps.iter().flat_map(by_step)));
        for pos in shape.border() {
            let all = steps.iter().map(|&step| (step, pos + step));
            assert!(shape.steps_from(pos, steps).eq(all.filter(|next| shape.contains(next.1))));
        }
    });
}

#[test]
fn letters_name_the_orthogonal_steps() {
    assert_eq!(ORTHOGONAL.iter().map(|step| step.letter()).collect::<String>(), "URDL");
    for letters in ["URDL", "^>v<"] {
        assert!(letters.chars().filter_map(Step::from_letter).eq(ORTHOGONAL.iter().copied()));
    }
    assert_eq!(Step::from_letter(b'.'), None);
}

#[test]
fn squares_and_diamonds_of_steps() {
    let set = |steps: &[Step]| steps.iter().copied().collect::<HashSet<_>>();
    assert_eq!(set(&Step::square(1)), set(KING));
    assert_eq!(set(&Step::diamond(1)), set(ORTHOGONAL));
    assert_eq!(Step::square(0), []);
}

#[test]
fn a_step_is_repeated_by_any_integer() {
    assert_eq!((Step::UP * 2).turn_right(), Step::RIGHT * 2_usize);
    assert_eq!(Step::new(1, 2) * -3_i64, Step::new(-3, -6));
}
