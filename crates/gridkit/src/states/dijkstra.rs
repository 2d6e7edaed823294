//! Dijkstra's algorithm.

use super::calendar::Calendar;
use super::space::checked_size;
use super::trail::Trail;
use super::Space;

/// A search in which each move has its own cost, zero included: [`pop`](Dijkstra::pop) a state,
/// then [`push`](Dijkstra::push) each state that it leads to.
///
/// ```
/// use gridkit::{Dijkstra, Pos, Shape, ORTHOGONAL};
///
/// // A step costs 1 and a right turn 10. A state is a position and a facing.
/// let shape = Shape::new(3, 3);
/// let mut search = Dijkstra::new((shape, 4), [(Pos::ORIGIN, 1)]);
/// let mut score = None;
/// while let Some(((pos, facing), cost)) = search.pop() {
///     if pos == shape.last() {
///         score = Some(cost);
///         break;
///     }
///     search.push((pos, (facing + 1) % 4), 10);
///     if shape.contains(pos + ORTHOGONAL[facing]) {
///         search.push((pos + ORTHOGONAL[facing], facing), 1);
///     }
/// }
/// assert_eq!(score, Some(14));
/// ```
///
/// # Cost
/// A move that costs under 64 takes amortised constant time, and a dearer one O(log queue).
/// Memory is eight bytes for each state, and the queue.
///
/// # Panics
/// Every method panics if given a state outside the space.
#[derive(Clone, Debug)]
pub struct Dijkstra<S: Space> {
    space: S,
    /// The complement of each state's best distance, so that untouched memory reads as unreached.
    nearness: Vec<u64>,
    queue: Calendar<S::State>,
    started: bool,
    trail: Trail<S::State>,
}

impl<S: Space> Dijkstra<S> {
    /// A search of `space` with `sources` at distance 0.
    ///
    /// # Panics
    /// If the space has more than 2³¹ states.
    #[track_caller]
    pub fn new(space: S, sources: impl IntoIterator<Item = S::State>) -> Self {
        let mut search = Dijkstra {
            nearness: vec![0; checked_size(&space)],
            space,
            queue: Calendar::new(),
            started: false,
            trail: Trail::new(0),
        };
        sources
            .into_iter()
            .for_each(|source| search.push(source, 0));
        search
    }

    /// Makes [`Dijkstra::path_to`] work, for four bytes a state and a copy of each state popped.
    ///
    /// # Panics
    /// If a state has been popped already.
    #[track_caller]
    pub fn with_parents(mut self) -> Self {
        assert!(!self.started, "with_parents must come before pop");
        self.trail = Trail::new(self.nearness.len());
        self
    }

    /// Starts again from `sources` in the same memory, in time proportional to the space's size.
    pub fn restart(&mut self, sources: impl IntoIterator<Item = S::State>) {
        self.nearness.fill(0);
        self.queue.clear();
        self.trail.clear();
        self.started = false;
        sources.into_iter().for_each(|source| self.push(source, 0));
    }

    /// The next state and its distance. Each comes once, nearest first.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(S::State, u64)> {
        loop {
            let (state, distance) = (self.queue.pop()?, self.queue.now());
            if self.nearness[self.space.index(state)] == !distance {
                self.started = true;
                self.trail.record_pop(state);
                return Some((state, distance));
            }
        }
    }

    /// Adds a move to `state` from the state last popped; `cost` is that move's alone. Before the
    /// first pop, adds a source at distance `cost`.
    ///
    /// # Panics
    /// If the distance would reach `u64::MAX`.
    #[inline(always)]
    #[track_caller]
    pub fn push(&mut self, state: S::State, cost: u64) {
        let distance = self.queue.now().saturating_add(cost);
        assert!(distance < u64::MAX, "a distance overflows u64");
        let index = self.space.index(state);
        if !distance > self.nearness[index] {
            self.nearness[index] = !distance;
            self.queue.push(distance, state);
            self.trail.record_push(index);
        }
    }

    /// The best route found from a source to `goal`, with both ends, or `None` if it has not been
    /// pushed. It is a cheapest one once `goal` has been popped. Takes time in proportion to its
    /// length.
    ///
    /// # Panics
    /// Without [`Dijkstra::with_parents`].
    #[track_caller]
    pub fn path_to(&self, goal: S::State) -> Option<Vec<S::State>> {
        let reached = self.nearness[self.space.index(goal)] != 0;
        self.trail.route(&self.space, goal, reached)
    }
}
