use crate::plain::{assert_nearest_first, for_random_cases, route_cost, shortest};
use gridkit::{Bfs, Bools, Dijkstra, Facings, Pos, Shape, Space, Step, ORTHOGONAL};
use rstest::rstest;

#[test]
fn bfs_agrees_with_a_plain_search() {
    for_random_cases(&[1], |case| {
        let mut bfs = Bfs::with_parents(case.costs.shape(), case.sources.clone());
        for _ in 0..2 {
            let (goal, mut popped) = (case.position(), Vec::new());
            while let Some((pos, steps)) = bfs.pop() {
                popped.push((pos, steps));
                case.moves(pos).for_each(|(next, _)| bfs.push(next));
            }
            let expected = case.distances(&case.sources);
            assert_nearest_first(popped, &expected);
            let cost = |route: Vec<Pos>| {
                route_cost(&route, &case.sources, goal, |pos| case.moves(pos).collect())
            };
            assert_eq!(bfs.path_to(goal).map(cost), expected.get(&goal).copied());
            bfs.push(goal); // A restart must forget what was never popped.
            case.sources = case.positions();
            bfs.restart(case.sources.clone());
        }
    });
}

#[test]
fn dijkstra_agrees_with_a_plain_search() {
    for_random_cases(&[0, 1, 2, 9, 255], |case| {
        let mut search = Dijkstra::with_parents(case.costs.shape(), case.sources.clone());
        for scale in [1, 1 << 40] {
            let (goal, mut popped) = (case.position(), Vec::new());
            // The cost depends on both ends, so a later push can improve on an earlier one.
            let moves = |from: Pos| -> Vec<(Pos, u32)> {
                let factor = (from.row * 7 + from.col) as u32 % 5;
                case.moves(from).map(|(to, cost)| (to, cost * factor)).collect()
            };
            while let Some((pos, distance)) = search.pop() {
                popped.push((pos, (distance / scale) as u32));
                moves(pos)
                    .iter()
                    .for_each(|&(next, cost)| search.push(next, u64::from(cost) * scale));
            }
            let expected = shortest(&case.sources, moves);
            assert_nearest_first(popped, &expected);
            let cost = |route: Vec<Pos>| route_cost(&route, &case.sources, goal, moves);
            assert_eq!(search.path_to(goal).map(cost), expected.get(&goal).copied());
            search.push(goal, 3);
            case.sources = case.positions();
            search.restart(case.sources.clone());
        }
    });
}

#[test]
fn bfs_knows_distances_during_and_after_a_search() {
    for_random_cases(&[1], |case| {
        let mut bfs = Bfs::with_distances(case.costs.shape(), case.positions());
        bfs.pop();
        bfs.push(case.position());
        bfs.restart(case.sources.clone());
        let expected = case.distances(&case.sources);
        while let Some((pos, _)) = bfs.pop() {
            bfs.extend(case.moves(pos).map(|(next, _)| next));
            assert!(case.moves(pos).all(|(next, _)| bfs.distance(next) == Some(expected[&next])));
        }
        for pos in case.costs.positions() {
            assert_eq!(bfs.distance(pos), expected.get(&pos).copied());
            assert_eq!(bfs.reached(pos), expected.contains_key(&pos));
        }
    });
}

/// The costs fall within the smallest ring, on both sides of its limit, and far beyond it.
#[rstest]
fn dijkstra_without_parents_agrees_too(#[values(2, 7, 64, 130, 5000, 300_000)] bound: u32) {
    for_random_cases(&[0, 1, 2, 9, 255], |case| {
        let moves = |from: Pos| -> Vec<(Pos, u32)> {
            let factor = (from.row * 7919 + from.col * 31) as u32;
            case.moves(from).map(|(to, cost)| (to, (cost + 1) * factor % bound)).collect()
        };
        let expected = shortest(&case.sources, moves);
        let mut bare = Dijkstra::new(case.costs.shape(), []);
        bare.push(Pos::ORIGIN, bound.into()); // A restart must forget it.
        bare.restart(case.sources.clone());
        let mut popped = Vec::new();
        while let Some((pos, distance)) = bare.pop() {
            popped.push((pos, distance as u32));
            moves(pos).iter().for_each(|&(next, cost)| bare.push(next, cost.into()));
        }
        assert_nearest_first(popped, &expected);

        let mut search = Dijkstra::with_distances(case.costs.shape(), case.sources.clone());
        while let Some((pos, distance)) = search.pop() {
            assert_eq!(search.distance(pos), Some(distance));
            moves(pos).iter().for_each(|&(next, cost)| search.push(next, cost.into()));
        }
        let far = |pos| expected.get(&pos).map(|&far| u64::from(far));
        assert!(case.costs.positions().all(|pos| search.distance(pos) == far(pos)));
    });
}

/// Long routes outlast many epochs, and there are more states than the cache of dear moves holds.
#[rstest]
fn dijkstra_agrees_on_long_routes(#[values(2, 64, 70, 400, 100_000)] bound: u32) {
    let shape = Shape::new(40, 400);
    let moves = |from: Pos| -> Vec<(Pos, u32)> {
        let mixed = |to| (shape.index(from) * 31 + shape.index(to)) as u32;
        let cost = |to| (mixed(to).wrapping_mul(2_654_435_761) >> 8) % bound;
        shape.neighbors(from, ORTHOGONAL).map(|to| (to, cost(to))).collect()
    };
    let mut search = Dijkstra::new(shape, []);
    for source in [Pos::ORIGIN, shape.last()] {
        search.restart([source]);
        let mut popped = Vec::new();
        while let Some((pos, distance)) = search.pop() {
            popped.push((pos, distance as u32));
            moves(pos).iter().for_each(|&(next, cost)| search.push(next, cost.into()));
        }
        assert_nearest_first(popped, &shortest(&[source], moves));
    }
}

#[test]
fn four_part_states_with_a_facing_and_a_flag() {
    let (shape, mut numbers) = (Shape::new(2, 3), Vec::new());
    let space = (shape, Facings, 3, Bools);
    for pos in shape.positions() {
        for (&facing, key) in ORTHOGONAL.iter().flat_map(|step| (0..3).map(move |key| (step, key)))
        {
            numbers.extend([false, true].map(|flag| space.index((pos, facing, key, flag))));
        }
    }
    numbers.sort_unstable();
    assert!(numbers.into_iter().eq(0..space.size()));
}

#[test]
fn a_push_before_the_first_pop_adds_a_source() {
    let mut search = Dijkstra::with_parents(3, []);
    search.push(2, u64::MAX - 1);
    search.push(1, 5);
    assert_eq!(
        [search.pop(), search.pop(), search.pop()],
        [Some((1, 5)), Some((2, u64::MAX - 1)), None]
    );
    assert_eq!(search.path_to(2), Some(vec![2]));
}

#[test]
fn spaces_number_their_states_one_to_one() {
    let (shape, mut numbers) = (Shape::new(2, 3), Vec::new());
    for layer in 0..4 {
        for pos in shape.positions() {
            for key in 0..5 {
                numbers.push((4, shape, 5).index((layer, pos, key)));
                assert_eq!(numbers.last(), Some(&(4, (shape, 5)).index((layer, (pos, key)))));
            }
        }
    }
    assert!(numbers.into_iter().eq(0..(4, shape, 5).size()));
}

#[test]
fn a_walled_grid_steps_as_positions_do() {
    for_random_cases(&[0, 1, 2], |case| {
        let (mut walled, steps) = (case.costs.walled(Some(9)), Step::square(2));
        for pos in [Pos::ORIGIN, case.costs.last(), case.position()] {
            let cell = walled.cell(pos);
            for (next, &step) in walled.neighbors(cell, &steps).zip(&steps) {
                assert_eq!(walled.step(cell, step), next);
                assert_eq!(walled[next], case.costs.at(pos + step).unwrap_or(Some(9)));
                assert_eq!(walled.pos(next), case.costs.contains(pos + step).then_some(pos + step));
            }
        }
        let first = walled.cell(Pos::ORIGIN);
        walled[first] = Some(5);
        assert_eq!(walled[first], Some(5));
    });
}

#[test]
fn a_large_space_is_marked_as_a_small_one_is() {
    for size in [1 << 21, (1 << 21) + 1] {
        let states = [0, 31, 32, size - 1];
        let mut bfs = Bfs::new(size, [1]);
        bfs.restart(states.into_iter().chain(states));
        assert!(std::iter::from_fn(|| bfs.pop()).eq(states.map(|state| (state, 0))));
        assert!(bfs.reached(size - 1) && !bfs.reached(1));
    }
}
