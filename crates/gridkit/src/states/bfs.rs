//! Breadth-first search.

use super::space::checked_size;
use super::trail::Trail;
use super::Space;

/// A search in which every move costs 1: [`pop`](Bfs::pop) a state, then [`push`](Bfs::push) each
/// state that it leads to.
///
/// ```
/// use gridkit::{Bfs, Grid, Pos, ORTHOGONAL};
///
/// // Walk to the far end, breaking at most one wall. A state is a position and the walls broken.
/// let map = Grid::from_rows([*b".#.#.", *b"...#."])?;
/// let mut bfs = Bfs::new((map.shape(), 2), [(Pos::ORIGIN, 0)]).with_parents();
/// while let Some(((pos, broken), _steps)) = bfs.pop() {
///     for next in map.shape().neighbors(pos, ORTHOGONAL) {
///         let broken = broken + usize::from(map[next] == b'#');
///         if broken < 2 {
///             bfs.push((next, broken));
///         }
///     }
/// }
/// assert_eq!(bfs.path_to((Pos::new(0, 4), 1)).map(|route| route.len()), Some(7));
/// # Ok::<(), gridkit::GridError>(())
/// ```
///
/// # Cost
/// `pop` and `push` take amortised constant time. Memory is a byte for each state, and the queue.
///
/// # Panics
/// Every method panics if given a state outside the space.
#[derive(Clone, Debug)]
pub struct Bfs<S: Space> {
    space: S,
    seen: Vec<bool>,
    /// The states at the current distance, of which `head` have been popped.
    level: Vec<S::State>,
    head: usize,
    next: Vec<S::State>,
    /// How many levels have been started.
    levels: u32,
    trail: Trail<S::State>,
}

impl<S: Space> Bfs<S> {
    /// A search of `space` with `sources` at distance 0.
    ///
    /// # Panics
    /// If the space has more than 2³¹ states.
    #[track_caller]
    #[inline(always)]
    pub fn new(space: S, sources: impl IntoIterator<Item = S::State>) -> Self {
        let mut bfs = Bfs {
            seen: vec![false; checked_size(&space)],
            space,
            level: Vec::new(),
            head: 0,
            next: Vec::new(),
            levels: 0,
            trail: Trail::new(0),
        };
        sources.into_iter().for_each(|source| bfs.push(source));
        bfs
    }

    /// Makes [`Bfs::path_to`] work, for four bytes a state and a copy of each state popped.
    ///
    /// # Panics
    /// If a state has been popped already.
    #[track_caller]
    pub fn with_parents(mut self) -> Self {
        assert!(self.levels == 0, "with_parents must come before pop");
        self.trail = Trail::new(self.seen.len());
        self
    }

    /// Starts again from `sources` in the same memory, in time proportional to the space's size.
    pub fn restart(&mut self, sources: impl IntoIterator<Item = S::State>) {
        self.seen.fill(false);
        self.level.clear();
        self.next.clear();
        self.trail.clear();
        (self.head, self.levels) = (0, 0);
        sources.into_iter().for_each(|source| self.push(source));
    }

    /// The next state and its distance. Each comes once, in the order of its first push.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(S::State, u32)> {
        if self.head == self.level.len() {
            self.next.first()?;
            std::mem::swap(&mut self.level, &mut self.next);
            self.next.clear();
            (self.head, self.levels) = (0, self.levels + 1);
        }
        let state = self.level[self.head];
        self.head += 1;
        self.trail.record_pop(state);
        Some((state, self.levels - 1))
    }

    /// Adds a move to `state` from the state last popped, unless it has been pushed before.
    /// Before the first pop, adds a source.
    #[inline(always)]
    #[track_caller]
    pub fn push(&mut self, state: S::State) {
        let index = self.space.index(state);
        if !self.seen[index] {
            self.seen[index] = true;
            super::append(&mut self.next, state);
            self.trail.record_push(index);
        }
    }

    /// A shortest route from a source to `goal`, with both ends, or `None` if it has not been
    /// pushed. Takes time in proportion to the route's length.
    ///
    /// # Panics
    /// Without [`Bfs::with_parents`].
    #[track_caller]
    pub fn path_to(&self, goal: S::State) -> Option<Vec<S::State>> {
        let reached = self.seen[self.space.index(goal)];
        self.trail.route(&self.space, goal, reached)
    }
}
