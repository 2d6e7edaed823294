//! The methods that work on every cell at once, against loops that take one cell at a time.

use crate::plain::{for_random_cases, Case};
use gridkit::{Grid, Near, Pos, Shape, Step, KING, ORTHOGONAL};
use std::collections::BTreeMap;

fn numbers(case: &mut Case) -> Grid<u32> {
    Grid::from_fn(case.costs.shape(), |_| case.rng.u32(..1000))
}

/// Tells the order of its values.
fn mix(values: impl IntoIterator<Item = u32>) -> u32 {
    values.into_iter().fold(1, |mixed, value| (mixed * 31 + value) % 10_007)
}

fn check_stencil(grid: &Grid<u32>) {
    let rule =
        |&cell: &u32, near: Near<u32>| mix(KING.iter().map(|&step| near[step]).chain([cell]));
    let around = |pos| KING.iter().map(move |&step| pos + step).chain([pos]);
    let plain = |pos| mix(around(pos).map(|pos| grid.at(pos).unwrap_or(7)));
    assert_eq!(grid.stencil(7, rule), Grid::from_fn(grid.shape(), plain));
}

#[test]
fn stencils_see_each_neighbour() {
    for_random_cases(&[0], |case| check_stencil(&numbers(case)));
}

#[test]
fn stencils_see_across_their_bands() {
    for (height, width) in [(17, 600), (8, 600), (4100, 1)] {
        let mut rng = fastrand::Rng::with_seed(1);
        check_stencil(&Grid::from_fn(Shape::new(height, width), |_| rng.u32(..1000)));
    }
}

#[test]
fn near_values_are_counted_and_summed() {
    let grid = Grid::from(vec![vec![1, 2, 3], vec![2, 5, 6], vec![7, 8, 2]]);
    let facts = grid.stencil(0, |_, near| (near.count(KING, 2), near.sum(ORTHOGONAL, |n| n * 10)));
    assert_eq!((facts[(1, 1)], facts[(0, 0)]), ((3, 180), (2, 40)));
}

/// The result at `pos`, by recursion.
fn scanned(grid: &Grid<u32>, from: [Step; 3], pos: Pos, known: &mut BTreeMap<Pos, u32>) -> u32 {
    let Some(value) = grid.at(pos) else { return 11 };
    if !known.contains_key(&pos) {
        let results = from.map(|step| scanned(grid, from, pos + step, known));
        known.insert(pos, mix(results) + value);
    }
    known[&pos]
}

#[test]
fn scans_agree_with_recursion() {
    for_random_cases(&[0], |case| {
        let grid = numbers(case);
        let [rows, cols] = [(); 2].map(|()| if case.rng.bool() { 1 } else { -1 });
        let allowed = [(rows, -1), (rows, 0), (rows, 1), (0, cols)].map(|(r, c)| Step::new(r, c));
        let from = [(); 3].map(|()| allowed[case.rng.usize(..4)]);
        let known = &mut BTreeMap::new();
        let plain = Grid::from_fn(grid.shape(), |pos| scanned(&grid, from, pos, known));
        assert_eq!(grid.scan(from, 11, |value, results| mix(results) + value), plain);
    });
}

#[test]
fn windows_agree_with_adding_up() {
    for_random_cases(&[0], |case| {
        let (grid, reach) = (numbers(case), case.position() - Pos::ORIGIN);
        let (height, width) = (reach.rows as usize + 1, reach.cols as usize + 1);
        let shape = Shape::new(grid.height() + 1 - height, grid.width() + 1 - width);
        let sums = grid.clone().into_prefix_sums();
        let plain = Grid::from_fn(shape, |pos| sums.sum(pos, pos + reach));
        assert_eq!(grid.into_windows(height, width, |a, b| a + b), plain);
    });
}

#[test]
fn rectangles_are_added_to_each_cell_that_they_cover() {
    for_random_cases(&[0], |case| {
        let rectangles = [(); 4].map(|()| (case.rectangle(), case.rng.i32(-9..9)));
        let rectangles = rectangles.map(|((first, last), amount)| (first, last, amount));
        let total = |Pos { row, col }| {
            let covering = rectangles.iter().filter(|(first, last, _)| {
                (first.row..=last.row).contains(&row) && (first.col..=last.col).contains(&col)
            });
            covering.map(|rectangle| rectangle.2).sum::<i32>()
        };
        let shape = case.costs.shape();
        assert_eq!(Grid::from_rectangles(shape, rectangles), Grid::from_fn(shape, total));
    });
}

#[test]
fn each_line_is_edited_once_and_in_order() {
    for_random_cases(&[0], |case| {
        let (shape, step) = (case.costs.shape(), KING[case.rng.usize(..8)]);
        let (mut grid, mut lines) = (Grid::from_fn(shape, |pos| pos), Vec::new());
        grid.edit_lines(step, |line| {
            lines.push(line.to_vec());
            line.reverse();
        });
        let firsts = shape.positions().filter(|&pos| !shape.contains(pos - step));
        let plain = firsts.map(|first| [first].into_iter().chain(shape.ray(first, step)).collect());
        assert_eq!(lines, plain.collect::<Vec<Vec<_>>>());
        assert!(lines.iter().all(|line| line.iter().map(|&pos| &grid[pos]).eq(line.iter().rev())));
    });
}

#[test]
fn positions_are_ordered_as_by_a_stable_sort() {
    for_random_cases(&[0], |case| {
        let shift = case.rng.u32(..32);
        let grid = Grid::from_fn(case.costs.shape(), |_| case.rng.u32(..) >> shift);
        let mut plain: Vec<_> = grid.positions().collect();
        plain.sort_by_key(|&pos| grid[pos]);
        assert!(grid.positions_by(|&value| value).eq(plain));
    });
}
