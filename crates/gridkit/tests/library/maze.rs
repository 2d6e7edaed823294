use crate::plain::{assert_nearest_first, for_random_cases, route_cost, shortest, Case};
use gridkit::{Costs, Grid, Maze, Pos, Shape, Step, ORTHOGONAL};
use rstest::rstest;
use std::collections::BTreeSet;

const UNIT: &[u8] = &[1];
const ZERO_ONE: &[u8] = &[0, 1];
const WEIGHTED: &[u8] = &[0, 1, 2, 3, 7, 8, 255];

#[rstest]
fn a_maze_of_any_costs(#[values(UNIT, ZERO_ONE, &[1, 9], WEIGHTED)] costs: &[u8]) {
    for_random_cases(costs, |case| check_every_query(&case.maze(), case));
}

#[test]
fn a_unit_maze() {
    for_random_cases(UNIT, |case| {
        let mut maze = Maze::unit(&case.costs, &case.steps, Option::is_some);
        let (pos, open) = (case.position(), case.rng.bool());
        maze.set_open(pos, open);
        case.costs[pos] = open.then_some(1);
        check_every_query(&maze, case);
    });
}

#[test]
fn a_zero_one_maze() {
    for_random_cases(ZERO_ONE, |case| {
        let maze =
            Maze::zero_one(&case.costs, &case.steps, Option::is_some, |&cost| cost == Some(1));
        check_every_query(&maze, case);
    });
}

fn check_every_query(maze: &Maze<impl Costs>, case: &mut Case) {
    check_distances_and_routes(maze, case);
    check_field_until_goals(maze, case);
    check_race(maze, case);
    check_territories(maze, case);
}

fn check_distances_and_routes(maze: &Maze<impl Costs>, case: &mut Case) {
    let (sources, mut visited) = (case.sources.clone(), Vec::new());
    let (field, expected) = (maze.distances(sources.clone()), case.distances(&sources));
    assert!(field.iter().eq(expected.clone()));
    assert_eq!(field.to_grid().map(|far| far.unwrap_or(77)), field.into_grid(77));
    maze.explore(sources.clone(), |pos, far| visited.push((pos, far)));
    assert_nearest_first(visited, &expected);
    for _ in 0..8 {
        let goal = case.position();
        let expected = expected.get(&goal).copied();
        assert_eq!(maze.distance(sources.clone(), goal), expected, "to {goal:?}");
        let cost =
            |route: Vec<Pos>| route_cost(&route, &sources, goal, |pos| case.moves(pos).collect());
        assert_eq!(maze.path(sources.clone(), goal).map(cost), expected);
    }
}

fn check_field_until_goals(maze: &Maze<impl Costs>, case: &mut Case) {
    let (goals, mut expected) = (case.positions(), case.distances(&case.sources));
    if let Some(&limit) = goals.iter().filter_map(|goal| expected.get(goal)).min() {
        expected.retain(|_, distance| *distance <= limit);
    }
    assert!(maze.distances_until(case.sources.clone(), goals).iter().eq(expected));
}

fn check_race(maze: &Maze<impl Costs>, case: &mut Case) {
    let (mut chasers, goals) = (case.positions(), [case.positions(), case.positions()].concat());
    if case.rng.u8(..8) == 0 {
        chasers.extend(case.costs.positions().take(case.costs.area() / 3));
    }
    let (mut won, chased) = (case.distances(&case.sources), case.distances(&chasers));
    won.retain(|pos, far| !matches!(chased.get(pos), Some(rival) if rival <= far));
    let best = goals.iter().filter_map(|goal| won.get(goal)).min().copied();

    let found = maze.race(case.sources.clone(), chasers.clone(), goals.clone());
    assert_eq!(found.map(|(_, far)| far), best);
    assert!(found.iter().all(|(goal, far)| goals.contains(goal) && won[goal] == *far));

    let cost = |route: Vec<Pos>| {
        let goal = route[route.len() - 1];
        assert!(goals.contains(&goal) && route.iter().all(|pos| won.contains_key(pos)));
        route_cost(&route, &case.sources, goal, |pos| case.moves(pos).collect())
    };
    assert_eq!(maze.race_path(case.sources.clone(), chasers, goals.clone()).map(cost), best);
}

fn check_territories(maze: &Maze<impl Costs>, case: &mut Case) {
    let (sources, all_one) = (&case.sources, case.costs.values().flatten().all(|&cost| cost == 1));
    let fields: Vec<_> =
        sources.iter().map(|&source| (source, case.distances(&[source]))).collect();
    let territories = maze.territories(sources.clone());
    for pos in case.costs.positions() {
        let offers = fields.iter().filter_map(|(source, field)| Some((*source, *field.get(&pos)?)));
        let (found, first) = (territories.get(pos), offers.clone().min_by_key(|offer| offer.1));
        assert_eq!(found.map(|found| found.1), first.map(|first| first.1));
        assert!(found.iter().all(|&found| offers.clone().any(|offer| offer == found)));
        assert!(!all_one || found == first, "the earlier source wins {pos:?}");
    }
    let pairs = case.costs.pairs(&case.steps).map(|(a, b)| (a.min(b), a.max(b)));
    let meeting = |(a, b)| {
        let ((first, near), (second, far)) = territories.get(a).zip(territories.get(b))?;
        (first != second).then_some((first, second, u64::from(near + far)))
    };
    let pairs: BTreeSet<_> = pairs.collect();
    let mut lists =
        [pairs.into_iter().filter_map(meeting).collect(), Vec::from_iter(territories.meetings())];
    lists.iter_mut().for_each(|list| list.sort());
    assert_eq!(lists[0], lists[1]);
}

#[test]
fn portals_agree_with_extra_moves() {
    for_random_cases(UNIT, |case| {
        let (rarity, mut rng) = (case.rng.usize(8..200), case.rng.fork());
        let channels =
            Grid::from_fn(case.costs.shape(), |_| Some(rng.usize(..rarity)).filter(|&n| n < 3));
        let channel = |pos: Pos| case.costs[pos].and(channels[pos]);
        let portals: Vec<_> = channels.positions().filter(|&pos| channel(pos).is_some()).collect();
        let expected = shortest(&case.sources, |from| {
            let ends = portals.iter().filter(|&&to| channel(to) == channel(from));
            ends.map(|&to| (to, 1)).chain(case.moves(from)).collect()
        });
        let maze = Maze::unit(&case.costs, &case.steps, Option::is_some);
        let maze = maze.with_portals(&channels, |&channel| channel);
        assert!(maze.distances(case.sources.clone()).iter().eq(expected.clone()));
        let goal = case.position();
        assert_eq!(maze.distance(case.sources.clone(), goal), expected.get(&goal).copied());
    });
}

#[test]
fn fields_add_up_where_both_reached() {
    for_random_cases(WEIGHTED, |case| {
        // Other steps give the second maze another layout.
        let first = case.maze().distances(case.sources.clone());
        let second =
            Maze::unit(&case.costs, ORTHOGONAL, Option::is_some).distances(case.positions());
        let expected = Grid::from_fn(first.shape(), |pos| Some(first.get(pos)? + second.get(pos)?));
        assert_eq!((first + second).to_grid(), expected);
    });
}

/// A route's marks keep only the low bits of a distance.
#[test]
fn a_route_longer_than_a_byte_counts() {
    let shape = Shape::new(2, 700);
    let maze = Maze::unit(&Grid::filled(shape, ()), ORTHOGONAL, |_| true);
    let route = maze.path([Pos::ORIGIN], shape.last()).unwrap();
    assert_eq!((route[0], Step::spell(&route).len()), (Pos::ORIGIN, 700));
}

#[rstest]
fn edited_mazes_and_reused_fields(#[values(UNIT, ZERO_ONE)] costs: &[u8]) {
    let used = Maze::new(&Grid::filled(Shape::new(9, 9), ()), ORTHOGONAL, |_| Some(1));
    for_random_cases(costs, |case| {
        let (mut maze, mut field) = (case.maze(), used.distances([Pos::ORIGIN]));
        for cost in [None, Some(1), Some(200), Some(0)] {
            let (pos, sources) = (case.position(), case.positions());
            maze.set(pos, cost);
            case.costs[pos] = cost;
            maze.distances_into(&mut field, sources.clone(), []);
            assert!(field.iter().eq(case.distances(&sources)));
        }
    });
}

/// Levels too wide, and searches too long, for the queue's first allocation.
#[rstest]
fn wide_frontiers(#[values(1, 3)] cost: u8) {
    let shape = Shape::new(40, 3000);
    let maze = Maze::new(&Grid::filled(shape, ()), ORTHOGONAL, |_| Some(cost));
    let field = maze.distances(shape.positions().take(3000));
    assert!(shape.positions().all(|pos| field.get(pos) == Some(pos.row as u32 * u32::from(cost))));
    assert_eq!(
        maze.distances(shape.positions()).iter().filter(|cell| cell.1 == 0).count(),
        shape.area()
    );
}

#[test]
fn steps_longer_than_the_grid_lead_nowhere() {
    let steps = [Step::new(i32::MIN, 0), Step::new(0, i32::MAX), Step::new(0, 2), Step::DOWN];
    let maze = Maze::new(&Grid::filled(Shape::new(2, 2), ()), &steps, |_| Some(1));
    assert_eq!(maze.distances([Pos::ORIGIN]).to_text(), "0 .\n1 .\n");
}

#[test]
fn within_holds_the_cells_that_are_near_enough() {
    for costs in [&[1][..], &[0, 1], &[0, 1, 7]] {
        for_random_cases(costs, |case| {
            let limit = [case.rng.u32(..4), case.rng.u32(..40), u32::MAX][case.rng.usize(..3)];
            let near = case.distances(&case.sources).into_iter().filter(|cell| cell.1 <= limit);
            let within = case.maze().within(case.sources.clone(), limit);
            assert!(within.members().eq(near.map(|cell| cell.0)));
        });
    }
}

#[test]
fn a_flood_fill_holds_the_cells_that_have_a_distance() {
    for_random_cases(&[0, 1, 7], |case| {
        let reached = case.maze().reachable(case.sources.clone());
        assert!(reached.members().eq(case.distances(&case.sources).into_keys()));
    });
}

#[test]
fn a_flood_fill_follows_long_runs_both_ways() {
    let mut rng = fastrand::Rng::with_seed(1);
    for width in 120..200 {
        let open = Grid::from_fn((2, width), |_| rng.u8(..12) > 0);
        let (maze, start) = (Maze::unit(&open, ORTHOGONAL, |&open| open), Pos::new(1, 100));
        assert_eq!(maze.reachable([start]), maze.within([start], u32::MAX));
    }
}

#[test]
fn a_flood_fill_follows_narrow_passages_to_their_end() {
    let open = Grid::from_fn((500, 70), |pos| pos.col % 2 == 0 || (pos.row, pos.col) == (499, 1));
    let reached = Maze::unit(&open, ORTHOGONAL, |&open| open).reachable([Pos::ORIGIN]);
    assert!(reached.members().eq(open.find_all(true).filter(|pos| pos.col <= 2)));
}
