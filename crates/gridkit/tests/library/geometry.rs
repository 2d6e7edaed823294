use gridkit::{Grid, Pos, Shape, Step, KING, KNIGHT, ORTHOGONAL};
use rstest::rstest;

#[rstest]
#[case::orthogonal(ORTHOGONAL, &[(-1, 0), (0, 1), (1, 0), (0, -1)])]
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
fn padding_and_rotation() {
    let grid = Grid::from_rows([[1, 2, 3], [4, 5, 6]]).unwrap();
    assert_eq!(grid.padded(0).to_text(), "0 0 0 0 0\n0 1 2 3 0\n0 4 5 6 0\n0 0 0 0 0\n");
    assert_eq!(grid.rotated().rotated().to_text(), "6 5 4\n3 2 1\n");
}

#[rstest]
fn find_all_crosses_its_blocks(#[values(1, 7, 63, 64, 200)] period: i32) {
    let grid = Grid::from_fn(Shape::new(9, 137), |pos| (pos.row * 137 + pos.col) % period == 0);
    assert!(grid.find_all(true).eq(grid.shape().positions().filter(|&pos| grid[pos])));
}
