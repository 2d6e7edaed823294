use crate::plain::for_random_cases;
use gridkit::{Grid, Maze, Pos, Shape, Step, ORTHOGONAL};

const VALUES: &[u8] = &[0, 1, 2, 200];

#[test]
fn finding_agrees_with_a_scan() {
    for_random_cases(VALUES, |case| {
        let grid = &case.costs;
        assert!(grid.iter().eq(grid.positions().map(|pos| (pos, &grid[pos.indices()]))));
        assert!(grid.values().eq(grid.iter().map(|(_, value)| value)));
        for value in [None, Some(2), Some(3)] {
            let scan = || grid.positions().filter(|&pos| grid[pos] == value);
            assert!(grid.find_all(value).eq(scan()));
            assert_eq!(grid.find(value), scan().next());
            assert_eq!(grid.count(value), scan().count());
        }
        let bytes = grid.map(|_| u8::MAX - case.rng.u8(..9));
        assert_eq!(Some(&bytes.min()), bytes.values().min());
        assert_eq!(Some(&bytes.max()), bytes.values().max());
        assert_eq!(bytes.sum(), bytes.values().map(|&byte| i64::from(byte)).sum::<i64>());
    });
}

#[test]
fn reshaping_moves_every_cell() {
    for_random_cases(VALUES, |case| {
        let (grid, Pos { row: bottom, col: right }) = (&case.costs, case.costs.last());
        let check = |moved: Grid<_>, to: &dyn Fn(i32, i32) -> (i32, i32)| {
            assert_eq!(moved.area(), grid.area());
            for (Pos { row, col }, value) in grid.iter() {
                assert_eq!(moved[Pos::new(to(row, col).0, to(row, col).1)], *value);
            }
        };
        check(grid.transposed(), &|row, col| (col, row));
        check(grid.rotated(), &|row, col| (col, bottom - row));
        check(grid.flipped_vertically(), &|row, col| (bottom - row, col));
        check(grid.flipped_horizontally(), &|row, col| (row, right - col));
        let framed = grid.padded(Some(9));
        assert!(framed.find_all(Some(9)).eq(framed.border()));
        assert_eq!(&framed.cropped((1, 1), grid.last() + Step::new(1, 1)), grid);
    });
}

#[test]
fn prefix_sums_agree_with_adding_up() {
    for_random_cases(VALUES, |case| {
        let grid = case.costs.map(|value| u32::from(value.unwrap_or(7)));
        let sums = grid.clone().into_prefix_sums();
        for _ in 0..8 {
            let (first, last) = case.rectangle();
            assert_eq!(sums.sum(first, last), grid.cropped(first, last).values().sum());
        }
    });
}

#[test]
fn folding_routes_agrees_with_a_table() {
    for_random_cases(VALUES, |case| {
        // Tells its three arguments apart.
        let combine = |cell: &Option<u8>, above: u32, left: u32| {
            (u32::from(cell.unwrap_or(7)) + 3 * above + 5 * left) % 10_007
        };
        let mut table = case.costs.map(|_| 0);
        for (pos, cell) in case.costs.iter() {
            let value = |step| table.get(pos + step).copied().unwrap_or(11);
            let above = if pos == Pos::ORIGIN { 13 } else { value(Step::UP) };
            table[pos] = combine(cell, above, value(Step::LEFT));
        }
        assert_eq!(case.costs.fold_routes(13, 11, combine), table[table.last()]);
    });
}

#[test]
fn editing() {
    let mut map = Grid::filled(Shape::new(2, 3), '.');
    map.fill('o');
    *map.get_mut(Pos::ORIGIN).unwrap() = 'é';
    map.rows_mut().last().unwrap()[0] = 'b';
    map.swap(Pos::ORIGIN, map.last());
    assert_eq!(map.get_mut(Pos::new(0, 3)), None);
    assert_eq!(map.to_string(), "ooo\nboé");
}

#[test]
fn rows_and_pairs_of_grids() {
    let mut table = Grid::from(vec![vec![1, 2, 3], vec![4, 5, 6]]);
    table.values_mut().for_each(|value| *value *= 10);
    table.rows_mut().skip(1).for_each(<[_]>::reverse);
    assert_eq!((table.height(), table.width(), table.row(1)), (2, 3, &[60, 50, 40][..]));
    assert_eq!((table.at((1, 0)), table.at((0, 3))), (Some(60), None));
    let gaps = table.zip_map(&table.flipped_vertically(), |a, b| a - b);
    assert_eq!(gaps, Grid::from(vec![vec![-50, -30, -10], vec![50, 30, 10]]));
}

/// A parameter that took any `Into<Pos>` would leave these calls with no type to convert to.
#[test]
fn tuples_may_be_converted_in_the_call() {
    let (map, start, goal) = (Grid::from_text(".. .o"), (0, 0), (1, 1));
    assert_eq!(map.get(goal.into()), Some(&b'o'));
    assert_eq!(
        Maze::unit(&map, ORTHOGONAL, |_| true).distance([start.into()], goal.into()),
        Some(2)
    );
}
