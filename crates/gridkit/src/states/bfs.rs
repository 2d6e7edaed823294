//! Breadth-first search.

use super::marks::Marks;
use super::space::checked_size;
use super::trail::Trail;
use super::{append, Space};

/// A search in which every move costs 1: [`pop`](Bfs::pop) a state, then [`push`](Bfs::push) each
/// state that it leads to.
///
/// ```
/// use gridkit::{Bfs, Grid, Pos, ORTHOGONAL};
///
/// // Walk to the far end, breaking at most one wall. A state is a position and the walls broken.
/// let map = Grid::from_rows([*b".#.#.", *b"...#."])?;
/// let mut bfs = Bfs::with_parents((map.shape(), 2), [(Pos::ORIGIN, 0)]);
/// while let Some(((pos, broken), _steps)) = bfs.pop() {
///     for next in map.neighbors(pos, ORTHOGONAL) {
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
/// `pop` and `push` take amortised constant time. Memory is the queue, and a mark for each state: a
/// byte in a space of up to 2²¹ states, and a bit in a larger one.
///
/// # Panics
/// If the space has more than 2³¹ states, or a method is given a state outside it.
#[derive(Clone, Debug)]
pub struct Bfs<S: Space, const PARENTS: bool = false, const DISTANCES: bool = false> {
    space: S,
    seen: Marks,
    /// The states at the current distance, of which `head` have been popped.
    level: Vec<S::State>,
    head: usize,
    next: Vec<S::State>,
    /// How many levels have been started.
    levels: u32,
    /// Empty without `DISTANCES`, and meaningful only where `seen`.
    distances: Vec<u32>,
    trail: Trail<S::State, PARENTS>,
}

impl<S: Space> Bfs<S> {
    /// A search of `space` with `sources` at distance 0.
    #[inline(always)]
    #[track_caller]
    pub fn new(space: S, sources: impl IntoIterator<Item = S::State>) -> Self {
        Self::start(space, sources)
    }
}

impl<S: Space> Bfs<S, false, true> {
    /// Like [`Bfs::new`], but remembers distances, for four bytes a state.
    #[inline(always)]
    #[track_caller]
    pub fn with_distances(space: S, sources: impl IntoIterator<Item = S::State>) -> Self {
        Self::start(space, sources)
    }

    /// The distance to `state`, or `None` if it has not been pushed, in constant time.
    #[inline(always)]
    #[track_caller]
    pub fn known_distance(&self, state: S::State) -> Option<u32> {
        self.reached(state).then(|| self.distances[self.space.index(state)])
    }

    /// The same as [`Bfs::known_distance`]. Unlike [`Maze::distance`](crate::Maze::distance), it
    /// does not search.
    #[inline(always)]
    #[track_caller]
    pub fn distance(&self, state: S::State) -> Option<u32> {
        self.known_distance(state)
    }
}

impl<S: Space> Bfs<S, true> {
    /// Like [`Bfs::new`], but remembers routes, for four bytes a state and a copy of each popped.
    #[inline(always)]
    #[track_caller]
    pub fn with_parents(space: S, sources: impl IntoIterator<Item = S::State>) -> Self {
        Self::start(space, sources)
    }

    /// A shortest route from a source to `goal`, with both ends, or `None` if it has not been
    /// pushed. Takes time in proportion to the route's length.
    #[track_caller]
    pub fn path_to(&self, goal: S::State) -> Option<Vec<S::State>> {
        self.reached(goal).then(|| self.trail.route(&self.space, goal))
    }
}

impl<S: Space, const PARENTS: bool, const DISTANCES: bool> Bfs<S, PARENTS, DISTANCES> {
    #[inline(always)]
    #[track_caller]
    fn start(space: S, sources: impl IntoIterator<Item = S::State>) -> Self {
        let size = checked_size(&space);
        // Filled before they join `space`, which can then stay in registers.
        let (mut seen, mut next) = (Marks::new(size), Vec::new());
        for source in sources {
            if seen.insert(space.index(source)) {
                next.push(source);
            }
        }
        let (distances, trail) = (vec![0; if DISTANCES { size } else { 0 }], Trail::new(size));
        Bfs { space, seen, level: Vec::new(), head: 0, next, levels: 0, distances, trail }
    }

    /// Whether `state` has been pushed, in constant time.
    #[inline(always)]
    #[track_caller]
    pub fn reached(&self, state: S::State) -> bool {
        self.seen.contains(self.space.index(state))
    }

    /// Starts again from `sources` in the same memory, in time proportional to the space's size.
    #[inline(always)]
    pub fn restart(&mut self, sources: impl IntoIterator<Item = S::State>) {
        self.seen.clear();
        self.level.clear();
        self.next.clear();
        self.trail.clear();
        (self.head, self.levels) = (0, 0);
        self.extend(sources);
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
        if self.seen.insert(index) {
            append(&mut self.next, state);
            self.trail.record_push(index);
            if DISTANCES {
                self.distances[index] = self.levels;
            }
        }
    }
}

/// Pushes each of the states.
impl<S: Space, const PARENTS: bool, const DISTANCES: bool> Extend<S::State>
    for Bfs<S, PARENTS, DISTANCES>
{
    #[inline(always)]
    fn extend<I: IntoIterator<Item = S::State>>(&mut self, states: I) {
        // Unlike a `for` loop, this lets the compiler unroll the steps to a cell's neighbours.
        states.into_iter().for_each(
            #[inline(always)]
            |state| self.push(state),
        );
    }
}
