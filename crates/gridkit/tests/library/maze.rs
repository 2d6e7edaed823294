use crate::plain::{for_random_cases, route_cost};
use gridkit::{Distances, Grid, Maze, Pos, Shape, Step, ORTHOGONAL};
use rstest::rstest;
use std::collections::BTreeMap;

const UNIT: &[u8] = &[1];
const ZERO_ONE: &[u8] = &[0, 1];
const WEIGHTED: &[u8] = &[0, 1, 2, 3, 7, 8, 255];

#[rstest]
fn distances_and_routes(#[values(UNIT, ZERO_ONE, WEIGHTED)] costs: &[u8]) {
    for_random_cases(costs, |case| {
        let (maze, sources) = (case.maze(), case.sources.clone());
        let expected = case.distances(&sources);
        assert!(maze.distances(sources.clone()).iter().eq(expected.clone()));
        for _ in 0..8 {
            let goal = case.position();
            let expected = expected.get(&goal).copied();
            assert_eq!(maze.distance(sources.clone(), goal), expected, "to {goal:?}");
            let cost = |route: Vec<Pos>| {
                route_cost(&route, &sources, goal, |pos| case.moves(pos).collect())
            };
            assert_eq!(maze.path(sources.clone(), goal).map(cost), expected);
        }
    });
}

#[rstest]
fn fields_stop_at_the_nearest_goal(#[values(UNIT, ZERO_ONE, WEIGHTED)] costs: &[u8]) {
    for_random_cases(costs, |case| {
        let (goals, mut expected) = (case.positions(), case.distances(&case.sources));
        if let Some(&limit) = goals.iter().filter_map(|goal| expected.get(goal)).min() {
            expected.retain(|_, distance| *distance <= limit);
        }
        let mut field = Distances::default();
        case.maze().distances_into(&mut field, case.sources.clone(), goals);
        assert_eq!(field.iter().collect::<BTreeMap<_, _>>(), expected);
    });
}

#[rstest]
fn a_race_agrees_with_two_fields(#[values(UNIT, ZERO_ONE, WEIGHTED)] costs: &[u8]) {
    for_random_cases(costs, |case| {
        let (chasers, goals) = (case.positions(), [case.positions(), case.positions()].concat());
        let (mut won, chased) = (case.distances(&case.sources), case.distances(&chasers));
        won.retain(|pos, far| {
            goals.contains(pos) && !matches!(chased.get(pos), Some(rival) if rival <= far)
        });
        let found = case.maze().race(case.sources.clone(), chasers, goals);
        assert_eq!(found.map(|(_, far)| far), won.values().min().copied());
        assert_eq!(found.map(|(_, far)| far), found.map(|(goal, _)| won[&goal]));
    });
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
