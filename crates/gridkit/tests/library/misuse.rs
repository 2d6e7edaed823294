//! Every mistake ends in a message that names it, never in another cell's value.

use gridkit::{
    Bfs, BitGrid, Dijkstra, Facings, Grid, GridError, Maze, Moves, Picture, Pos, Shape, Step,
    UnionFind, ORTHOGONAL,
};
use std::panic::{catch_unwind, AssertUnwindSafe};

pub fn panic_of<T>(mistake: impl FnOnce() -> T) -> String {
    let payload = catch_unwind(AssertUnwindSafe(mistake)).err().expect("a panic");
    let literal = payload.downcast_ref::<&str>().map(|text| text.to_string());
    literal.or(payload.downcast_ref().cloned()).expect("a message")
}

#[test]
fn a_position_outside_the_grid() {
    let mut grid = Grid::filled(Shape::new(2, 3), 0);
    let mut maze = Maze::new(&grid, ORTHOGONAL, |_| Some(1));
    for outside in [Pos::new(0, 3), Pos::new(1, -1), Pos::new(2, 0), Pos::new(-1, 0)] {
        let (inside, shape) = (Pos::ORIGIN, grid.shape());
        let messages = [
            panic_of(|| grid[outside]),
            panic_of(|| grid[outside] = 1),
            panic_of(|| maze.set(outside, None)),
            panic_of(|| maze.distance([outside], inside)),
            panic_of(|| maze.path([inside], outside)),
            panic_of(|| maze.race([inside], [outside], [])),
            panic_of(|| maze.distances_into(&mut Default::default(), [inside], [outside])),
            panic_of(|| maze.distances([inside]).get(outside)),
            panic_of(|| grid.components(ORTHOGONAL, |_, _| true).label(outside)),
            panic_of(|| maze.territories([inside]).get(outside)),
            panic_of(|| Moves::new(&grid, |_| true).distance([outside], inside)),
            panic_of(|| Moves::new(&grid, |_| true).fewest([inside], outside, 0)),
            panic_of(|| grid.swap(inside, outside)),
            panic_of(|| grid.cropped(inside, outside)),
            panic_of(|| grid.clone().into_prefix_sums().sum(outside, shape.last())),
            panic_of(|| Bfs::new(shape, [outside])),
            panic_of(|| Picture::new(shape).route(&[outside], "red")),
            panic_of(|| maze.within([outside], 1)),
            panic_of(|| grid.walled(0).cell(outside)),
            panic_of(|| BitGrid::empty(shape)[outside]),
            panic_of(|| BitGrid::empty(shape).set(outside, true)),
            panic_of(|| UnionFind::new(shape).add(outside, ORTHOGONAL)),
            panic_of(|| UnionFind::new(shape).connected(inside, outside)),
            panic_of(|| Grid::from_rectangles(shape, [(inside, outside, 1)])),
        ];
        assert_eq!(messages, [(); 24].map(|()| format!("{outside:?} is outside the 2 x 3 grid")));
    }
}

#[test]
fn other_panics() {
    let (grid, start) = (Grid::filled(Shape::new(2, 2), 0), [Pos::ORIGIN]);
    let floor = || Moves::new(&grid, |_| true);
    let messages = [
        panic_of(|| Shape::new(0, 3)),
        panic_of(|| Shape::new(usize::MAX, 2)).replace(&usize::MAX.to_string(), "MAX"),
        panic_of(|| Shape::new(1, 1).ray(Pos::ORIGIN, Step::new(0, 0))),
        panic_of(|| Bfs::new((2, 3), [(0, 3)])),
        panic_of(|| Bfs::new((usize::MAX, 2), [])),
        panic_of(|| Dijkstra::new((1 << 11, 1 << 11, 1 << 11), [])),
        panic_of(|| {
            let mut search = Dijkstra::new(2, []);
            search.push(0, 2);
            search.pop();
            search.push(1, u64::MAX - 1);
        }),
        panic_of(|| floor().step(ORTHOGONAL, 1 << 31).distance(start, grid.last())),
        panic_of(|| {
            let far = floor().smash(&[Step::DOWN], (1 << 31) - 1).distances(start);
            far.clone() + far.clone() + far
        }),
        panic_of(|| floor().distances(start) + Default::default()),
        panic_of(|| floor().fewest(start, grid.last(), 16_001)),
        panic_of(|| floor().slide(ORTHOGONAL, 2, 1).fewest(start, grid.last(), 1)),
        panic_of(|| {
            Maze::unit(&grid, &[], |_| true)
                .with_portals(&grid.padded(0), |_| None)
                .distances(start)
        }),
        panic_of(|| Bfs::new(Facings, [Step::new(1, 1)])),
        panic_of(|| Step::new(1, 1).letter()),
        panic_of(|| Pos::new(0, -1).indices()),
        panic_of(|| grid[(0, usize::MAX - 1)]),
        panic_of(|| grid.cropped((0, 1), (1, 0))),
        panic_of(|| grid.islands(ORTHOGONAL, |_| false).label(Pos::ORIGIN)),
        panic_of(|| Grid::from(vec![vec![1, 2], vec![3]])),
    ];
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn panics_of_whole_grid_methods() {
    let (grid, other) = (Grid::filled(Shape::new(2, 3), 0), Grid::filled(Shape::new(3, 2), 0));
    let scan = |from: [Step; 2]| grid.scan(from, 0, |_, _| 0);
    let messages = [
        panic_of(|| grid.row(2)),
        panic_of(|| grid.zip_map(&other, |a, b| a + b)),
        panic_of(|| grid.to_bits(|_| true) & other.to_bits(|_| true)),
        panic_of(|| grid.islands(ORTHOGONAL, |_| true).fold(&other, 0, |a, b| a + b)),
        panic_of(|| grid.stencil(0, |_, near| near[Step::UP * 2])),
        panic_of(|| scan([Step::UP, Step::DOWN])),
        panic_of(|| scan([Step::LEFT, Step::RIGHT])),
        panic_of(|| scan([Step::UP, Step::UP * 2])),
        panic_of(|| scan([Step::UP, Step::new(0, 0)])),
        panic_of(|| grid.clone().into_windows(0, 1, i32::min)),
        panic_of(|| grid.clone().into_windows(1, 4, i32::min)),
        panic_of(|| grid.clone().edit_lines(Step::new(0, 0), |_| ())),
        panic_of(|| Step::UP * usize::MAX),
    ];
    insta::assert_snapshot!(messages.join("\n"));
}

#[test]
fn a_step_through_the_wall() {
    let walled = Grid::filled(Shape::new(4, 4), 0).walled(1);
    let corner = walled.cell(Pos::ORIGIN);
    let jump = panic_of(|| walled.step(corner, Step::LEFT * 3));
    assert_eq!(jump, "a step could jump the wall, which is two cells thick");
    let onward = panic_of(|| walled.step(walled.step(corner, Step::LEFT), Step::LEFT));
    assert_eq!(onward, "a step starts in the wall");
}

#[test]
fn a_distance_too_great_for_u32() {
    let line = Grid::filled(Shape::new(1, 17_000_000), ());
    let maze = Maze::new(&line, ORTHOGONAL, |_| Some(255));
    let message = panic_of(|| maze.distance([Pos::ORIGIN], line.shape().last()));
    assert_eq!(message, "a distance overflows u32");
}

#[test]
fn errors() {
    let parse = |text: &str| Grid::parse(Shape::new(2, 2), b".#", text.lines());
    let results: [Result<Grid<u8>, GridError>; 7] = [
        Grid::from_rows(Vec::<Vec<u8>>::new()),
        Grid::from_rows([[]]),
        Grid::from_rows([vec![1, 2], vec![3, 4], vec![5]]),
        parse(".."),
        parse("..\n..."),
        parse("..\n.x"),
        parse("벽\n.."),
    ];
    insta::assert_snapshot!(results.map(|result| result.unwrap_err().to_string()).join("\n"));
}
