//! Random cases, and a search too plain to be wrong.

use fastrand::Rng;
use gridkit::{Grid, Maze, Pos, Shape, Step, KING, KNIGHT, ORTHOGONAL};
use std::collections::{BTreeMap, BTreeSet};

#[derive(Debug)]
pub struct Case {
    pub costs: Grid<Option<u8>>,
    pub steps: Vec<Step>,
    pub sources: Vec<Pos>,
    pub rng: Rng,
}

/// Runs `check` on seeded cases with cells that cost one of `costs`, and shows any that fails.
pub fn for_random_cases(costs: &[u8], check: impl Fn(&mut Case)) {
    struct Witness(u64, Case);
    impl Drop for Witness {
        fn drop(&mut self) {
            if std::thread::panicking() {
                eprintln!("seed {}: {:?}", self.0, self.1);
            }
        }
    }
    for seed in 0..500 {
        check(&mut Witness(seed, Case::random(Rng::with_seed(seed), costs)).1);
    }
}

impl Case {
    fn random(mut rng: Rng, costs: &[u8]) -> Case {
        // Mostly small; else wider than a machine word, or a corridor.
        let (rows, cols) = [(8, 8), (8, 8), (20, 20), (6, 200), (60, 2), (1, 60)][rng.usize(..6)];
        let shape = Shape::new(rng.usize(1..=rows), rng.usize(1..=cols));
        let walls = [0, 10, 25, 40][rng.usize(..4)];
        let costs = Grid::from_fn(shape, |_| {
            (rng.u8(..100) >= walls).then(|| costs[rng.usize(..costs.len())])
        });
        let steps = random_steps(&mut rng);
        let mut case = Case { costs, steps, sources: Vec::new(), rng };
        case.sources = case.positions();
        case
    }

    pub fn position(&mut self) -> Pos {
        let last = self.costs.shape().last();
        Pos::new(self.rng.i32(0..=last.row), self.rng.i32(0..=last.col))
    }

    /// A top left and a bottom right.
    pub fn rectangle(&mut self) -> (Pos, Pos) {
        let (a, b) = (self.position(), self.position());
        (Pos::new(a.row.min(b.row), a.col.min(b.col)), Pos::new(a.row.max(b.row), a.col.max(b.col)))
    }

    /// Usually one; perhaps none, a wall, or the same one twice.
    pub fn positions(&mut self) -> Vec<Pos> {
        let count = [0, 1, 1, 1, 1, 1, 2, 5][self.rng.usize(..8)];
        (0..count).map(|_| self.position()).collect()
    }

    pub fn maze(&self) -> Maze {
        Maze::new(&self.costs, &self.steps, |&cost| cost)
    }

    pub fn moves(&self, from: Pos) -> impl Iterator<Item = (Pos, u32)> + '_ {
        let ends = self.steps.iter().map(move |&step| from + step);
        ends.filter_map(|to| Some((to, u32::from((*self.costs.get(to)?)?))))
    }

    pub fn distances(&self, sources: &[Pos]) -> BTreeMap<Pos, u32> {
        shortest(sources, |from| self.moves(from).collect())
    }
}

pub fn random_steps(rng: &mut Rng) -> Vec<Step> {
    match rng.u8(..7) {
        0 => KING.to_vec(),
        1 => KNIGHT.to_vec(),
        2 => (0..rng.usize(..7)).map(|_| Step::new(rng.i32(-3..=3), rng.i32(-3..=3))).collect(),
        3 => vec![Step::DOWN, Step::LEFT, Step::new(rng.i32(-9..=9), rng.i32(-150..=150))],
        _ => ORTHOGONAL.to_vec(),
    }
}

pub fn shortest<S: Copy + Ord>(
    sources: &[S],
    moves: impl Fn(S) -> Vec<(S, u32)>,
) -> BTreeMap<S, u32> {
    let mut waiting: BTreeSet<(u32, S)> = sources.iter().map(|&state| (0, state)).collect();
    let mut settled = BTreeMap::new();
    while let Some((distance, pos)) = waiting.pop_first() {
        settled.entry(pos).or_insert_with(|| {
            waiting.extend(moves(pos).iter().map(|&(to, cost)| (distance + cost, to)));
            distance
        });
    }
    settled
}

/// Checks that `visited` holds each cell of `expected` once, nearest first.
pub fn assert_nearest_first(mut visited: Vec<(Pos, u32)>, expected: &BTreeMap<Pos, u32>) {
    assert!(visited.windows(2).all(|pair| pair[0].1 <= pair[1].1));
    visited.sort();
    assert!(visited.into_iter().eq(expected.clone()));
}

/// The cost of `route`, which must lead from one of `sources` to `goal` by `moves`.
pub fn route_cost(
    route: &[Pos],
    sources: &[Pos],
    goal: Pos,
    moves: impl Fn(Pos) -> Vec<(Pos, u32)>,
) -> u32 {
    assert!(sources.contains(&route[0]), "{route:?} has no source");
    assert_eq!(route.last(), Some(&goal));
    let cost = |pair: &[Pos]| {
        let legal = moves(pair[0]).into_iter().filter(|step| step.0 == pair[1]);
        legal.map(|step| step.1).min().expect("a legal move")
    };
    route.windows(2).map(cost).sum()
}
