use crate::plain::{
    assert_nearest_first, for_random_cases, random_steps, route_cost, shortest, Case,
};
use gridkit::{Moves, Pos, Step};

/// Random moves, as gridkit holds them and as a plain list.
struct Rules {
    moves: Moves,
    /// Each step with its reach, whether it may land on a wall, and its cost.
    plain: Vec<(Step, usize, bool, u32)>,
}

impl Rules {
    fn random(case: &mut Case, reaches: &[usize]) -> Rules {
        let (mut moves, mut plain) = (Moves::new(&case.costs, Option::is_some), Vec::new());
        let rng = &mut case.rng;
        for _ in 0..rng.usize(1..=3) {
            let (steps, cost) = (random_steps(rng), [0, 0, 1, 1, 2, 7, 1000][rng.usize(..7)]);
            let reach = reaches[rng.usize(..reaches.len())];
            let smashes = reach == 1 && rng.u8(..3) == 0;
            moves = match (reach, smashes) {
                (1, true) => moves.smash(&steps, cost),
                (1, false) => moves.step(&steps, cost),
                _ => moves.slide(&steps, reach, cost),
            };
            plain.extend(steps.iter().map(|&step| (step, reach, smashes, cost)));
        }
        Rules { moves, plain }
    }

    fn from(&self, case: &Case, pos: Pos) -> Vec<(Pos, u32)> {
        let mut ends = Vec::new();
        for &(step, reach, smashes, cost) in self.plain.iter().filter(|rule| rule.0.manhattan() > 0)
        {
            let line = case.costs.ray(pos, step).take(reach);
            let line = line.take_while(|&to| smashes || case.costs[to].is_some());
            ends.extend(line.map(|to| (to, cost)));
        }
        ends
    }
}

#[test]
fn distances_and_routes_agree_with_a_plain_search() {
    for_random_cases(&[1], |case| {
        let rules = Rules::random(case, &[1, 1, 1, 1, 0, 2, 5, usize::MAX]);
        let (moves, sources, mut visited) = (&rules.moves, case.sources.clone(), Vec::new());
        let expected = shortest(&sources, |pos| rules.from(case, pos));
        assert!(moves.distances(sources.clone()).iter().eq(expected.clone()));
        moves.explore(sources.clone(), |pos, far| visited.push((pos, far)));
        assert_nearest_first(visited, &expected);
        for _ in 0..4 {
            let goal = case.position();
            let expected = expected.get(&goal).copied();
            assert_eq!(moves.distance(sources.clone(), goal), expected, "to {goal:?}");
            let cost =
                |route: Vec<Pos>| route_cost(&route, &sources, goal, |pos| rules.from(case, pos));
            assert_eq!(moves.path(sources.clone(), goal).map(cost), expected);
        }
    });
}

#[test]
fn a_budget_agrees_with_a_layer_for_each_amount() {
    for_random_cases(&[1], |case| {
        let (rules, budget) = (Rules::random(case, &[1]), case.rng.u32(..5));
        let starts: Vec<_> = case.sources.iter().map(|&pos| (pos, budget)).collect();
        let layers = shortest(&starts, |(pos, left)| {
            let affordable = |(to, cost)| Some(((to, left.checked_sub(cost)?), 1));
            rules.from(case, pos).into_iter().filter_map(affordable).collect()
        });
        for _ in 0..8 {
            let goal = case.position();
            let expected = (0..=budget).filter_map(|left| layers.get(&(goal, left))).min().copied();
            assert_eq!(rules.moves.fewest(case.sources.clone(), goal, budget as usize), expected);
        }
    });
}

#[test]
fn the_greatest_budget_is_spent_to_the_last() {
    let line = gridkit::Grid::filled(gridkit::Shape::new(1, 16_002), ());
    let moves = Moves::new(&line, |_| false).smash(&[Step::RIGHT], 1);
    let fewest = |col| moves.fewest([Pos::ORIGIN], Pos::new(0, col), 16_000);
    assert_eq!([fewest(16_000), fewest(16_001)], [Some(16_000), None]);
}
