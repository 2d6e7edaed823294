//! Dijkstra's algorithm.

use super::calendar::Calendar;
use super::marks::Marks;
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
/// Memory is a bit for each state, and a queue of the moves that wait.
///
/// # Panics
/// If the space has more than 2³¹ states, or a method is given a state outside it.
#[derive(Clone, Debug)]
pub struct Dijkstra<S: Space, const PARENTS: bool = false> {
    space: S,
    settled: Marks,
    /// Empty without `PARENTS`. The complement of each state's best distance, so that untouched
    /// memory reads as unreached.
    nearness: Vec<u64>,
    /// Holds a state once for each move to it; all but the first to come out are skipped.
    queue: Calendar<S::State>,

    trail: Trail<S::State, PARENTS>,
}

impl<S: Space> Dijkstra<S> {
    /// A search of `space` with `sources` at distance 0.
    #[inline(always)]
    #[track_caller]
    pub fn new(space: S, sources: impl IntoIterator<Item = S::State>) -> Self {
        Self::start(space, sources)
    }
}

impl<S: Space> Dijkstra<S, true> {
    /// Like [`Dijkstra::new`], but remembers routes, for 12 bytes a state and a copy of each popped.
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
        let reached = self.nearness[self.space.index(goal)] != 0;
        reached.then(|| self.trail.route(&self.space, goal))
    }
}

impl<S: Space, const PARENTS: bool> Dijkstra<S, PARENTS> {
    #[inline(always)]
    #[track_caller]
    fn start(space: S, sources: impl IntoIterator<Item = S::State>) -> Self {
        let size = checked_size(&space);
        let (mut nearness, mut queue) = (vec![0; if PARENTS { size } else { 0 }], Calendar::new());
        for source in sources {
            if let Some(best) = nearness.get_mut(space.index(source)) {
                *best = !0;
            }
            queue.push(0, source);
        }
        Dijkstra { space, settled: Marks::new(size), nearness, queue, trail: Trail::new(size) }
    }

    /// Starts again from `sources` in the same memory, in time proportional to the space's size.
    pub fn restart(&mut self, sources: impl IntoIterator<Item = S::State>) {
        self.settled.clear();
        self.nearness.fill(0);
        self.queue.clear();
        self.trail.clear();

        sources.into_iter().for_each(|source| self.push(source, 0));
    }

    /// The next state and its distance. Each comes once, nearest first.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(S::State, u64)> {
        loop {
            let state = self.queue.pop()?;
            if self.settled.insert(self.space.index(state)) {
                self.trail.record_pop(state);
                return Some((state, self.queue.now()));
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
        if !self.settled.contains(index) {
            self.queue.push(distance, state);
            if PARENTS && !distance > self.nearness[index] {
                self.nearness[index] = !distance;
                self.trail.record_push(index);
            }
        }
    }
}
