use crate::plain::{for_random_cases, route_cost, shortest};
use gridkit::{Bfs, Dijkstra, Pos, Shape, Space};
use std::collections::BTreeMap;

/// Checks that `popped` holds each state of `expected` once, nearest first.
fn assert_pops(mut popped: Vec<(Pos, u32)>, expected: &BTreeMap<Pos, u32>) {
    assert!(popped.windows(2).all(|pair| pair[0].1 <= pair[1].1));
    popped.sort();
    assert!(popped.into_iter().eq(expected.clone()));
}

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
            assert_pops(popped, &expected);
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
            assert_pops(popped, &expected);
            let cost = |route: Vec<Pos>| route_cost(&route, &case.sources, goal, moves);
            assert_eq!(search.path_to(goal).map(cost), expected.get(&goal).copied());
            search.push(goal, 3);
            case.sources = case.positions();
            search.restart(case.sources.clone());
        }
    });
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
