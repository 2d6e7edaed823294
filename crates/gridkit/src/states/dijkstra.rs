//! Dijkstra's algorithm.

use super::frontier::Frontier;
use super::space::checked_size;
use super::Space;

/// A search in which each move has its own cost, zero included: [`pop`](Dijkstra::pop) a state,
/// then [`push`](Dijkstra::push) each state that it leads to.
///
/// ```
/// use gridkit::{Dijkstra, Facings, Pos, Shape, Step};
///
/// // A step costs 1 and a right turn 10. A state is a position and a facing.
/// let shape = Shape::new(3, 3);
/// let mut search = Dijkstra::with_distances((shape, Facings), [(Pos::ORIGIN, Step::RIGHT)]);
/// while let Some(((pos, facing), _cost)) = search.pop() {
///     search.push((pos, facing.turn_right()), 10);
///     if shape.contains(pos + facing) {
///         search.push((pos + facing, facing), 1);
///     }
/// }
/// assert_eq!(search.known_distance((shape.last(), Step::DOWN)), Some(14));
/// ```
///
/// # Cost
/// A move that costs under 64 takes amortised constant time, and a dearer one O(log cost).
/// Memory is a byte for each state, a queue of the moves that wait, and 128 KiB once any move
/// costs 64 or more.
///
/// # Panics
/// If the space has more than 2³¹ states, or a method is given a state outside it.
#[derive(Clone, Debug)]
pub struct Dijkstra<S: Space, const PARENTS: bool = false, const DISTANCES: bool = PARENTS> {
    space: S,
    frontier: Frontier<S::State, PARENTS, DISTANCES>,
}

impl<S: Space> Dijkstra<S> {
    /// A search of `space` with `sources` at distance 0.
    #[inline(always)]
    #[track_caller]
    pub fn new(space: S, sources: impl IntoIterator<Item = S::State>) -> Self {
        Self::start(space, sources)
    }
}

impl<S: Space> Dijkstra<S, false, true> {
    /// Like [`Dijkstra::new`], but remembers distances, for eight more bytes a state.
    #[inline(always)]
    #[track_caller]
    pub fn with_distances(space: S, sources: impl IntoIterator<Item = S::State>) -> Self {
        Self::start(space, sources)
    }
}

impl<S: Space> Dijkstra<S, true> {
    /// Like [`Dijkstra::with_distances`], but also remembers routes, for four more bytes a state
    /// and a copy of each popped.
    #[inline(always)]
    #[track_caller]
    pub fn with_parents(space: S, sources: impl IntoIterator<Item = S::State>) -> Self {
        Self::start(space, sources)
    }

    /// The best route found from a source to `goal`, with both ends, or `None` if it has not been
    /// pushed. It is a cheapest one once `goal` has been popped. Takes time in proportion to its
    /// length.
    #[track_caller]
    pub fn path_to(&self, goal: S::State) -> Option<Vec<S::State>> {
        self.known_distance(goal).map(|_| self.frontier.trail.route(&self.space, goal))
    }
}

impl<S: Space, const PARENTS: bool> Dijkstra<S, PARENTS, true> {
    /// The least distance found to `state`, or `None` if it has not been pushed, in constant time.
    /// It is final once `state` has been popped.
    #[inline(always)]
    #[track_caller]
    pub fn known_distance(&self, state: S::State) -> Option<u64> {
        self.frontier.distance(self.space.index(state))
    }

    /// The same as [`Dijkstra::known_distance`]. Unlike [`Maze::distance`](crate::Maze::distance),
    /// it does not search.
    #[inline(always)]
    #[track_caller]
    pub fn distance(&self, state: S::State) -> Option<u64> {
        self.known_distance(state)
    }
}

impl<S: Space, const PARENTS: bool, const DISTANCES: bool> Dijkstra<S, PARENTS, DISTANCES> {
    #[inline(always)]
    #[track_caller]
    fn start(space: S, sources: impl IntoIterator<Item = S::State>) -> Self {
        // Filled before it joins `space`, so the compiler still knows which shape that is, and can
        // merge the search's bounds checks with the caller's.
        let mut frontier = Frontier::new(checked_size(&space));
        for source in sources {
            frontier.push(space.index(source), source, 0);
        }
        Dijkstra { space, frontier }
    }

    /// Starts again from `sources` in the same memory, in time proportional to the space's size.
    #[inline(always)]
    pub fn restart(&mut self, sources: impl IntoIterator<Item = S::State>) {
        self.frontier.clear();
        for source in sources {
            self.push(source, 0);
        }
    }

    /// The next state and its distance. Each comes once, nearest first.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(S::State, u64)> {
        let space = &self.space;
        self.frontier.pop(move |state| space.index(state))
    }

    /// Adds a move to `state` from the state last popped; `cost` is that move's alone. Before the
    /// first pop, adds a source at distance `cost`.
    ///
    /// # Panics
    /// If the distance would reach `u64::MAX`.
    #[inline(always)]
    #[track_caller]
    pub fn push(&mut self, state: S::State, cost: u64) {
        self.frontier.push(self.space.index(state), state, cost);
    }
}
