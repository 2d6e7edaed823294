//! Dijkstra's algorithm.

use super::calendar::{Calendar, HORIZON};
use super::space::checked_size;
use super::trail::Trail;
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
/// assert_eq!(search.distance((shape.last(), Step::DOWN)), Some(14));
/// ```
///
/// # Cost
/// A move that costs under 64 takes amortised constant time, and a dearer one O(log cost).
/// Memory is a byte for each state, and a queue of the moves that wait.
///
/// # Panics
/// If the space has more than 2³¹ states, or a method is given a state outside it.
#[derive(Clone, Debug)]
pub struct Dijkstra<S: Space, const PARENTS: bool = false, const DISTANCES: bool = PARENTS> {
    space: S,
    tags: Vec<Tag>,
    /// Empty without `DISTANCES`. The complement of each state's best distance, so that untouched
    /// memory reads as unreached.
    nearness: Vec<u64>,
    /// May hold a state more than once; all but the first to come out are skipped.
    queue: Calendar<S::State>,
    trail: Trail<S::State, PARENTS>,
}

/// What a byte can say of a state: [`UNKNOWN`], [`POPPED`], or [`QUEUED`] with the low bits of its
/// distance. That is enough to compare distances within the [`HORIZON`], and so to turn away most
/// of the moves that improve nothing.
type Tag = u8;

const UNKNOWN: Tag = 0;
const POPPED: Tag = 1;
const QUEUED: Tag = 0x80;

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
        self.distance(goal).map(|_| self.trail.route(&self.space, goal))
    }
}

impl<S: Space, const PARENTS: bool> Dijkstra<S, PARENTS, true> {
    /// The least distance found to `state`, or `None` if it has not been pushed, in constant time.
    /// It is final once `state` has been popped.
    #[inline(always)]
    #[track_caller]
    pub fn distance(&self, state: S::State) -> Option<u64> {
        let nearness = self.nearness[self.space.index(state)];
        (nearness != 0).then_some(!nearness)
    }
}

impl<S: Space, const PARENTS: bool, const DISTANCES: bool> Dijkstra<S, PARENTS, DISTANCES> {
    #[inline(always)]
    #[track_caller]
    fn start(space: S, sources: impl IntoIterator<Item = S::State>) -> Self {
        let size = checked_size(&space);
        let (tags, nearness) = (vec![UNKNOWN; size], vec![0; if DISTANCES { size } else { 0 }]);
        let (queue, trail) = (Calendar::new(), Trail::new(size));
        let mut search = Dijkstra { space, tags, nearness, queue, trail };
        search.add_sources(sources);
        search
    }

    /// Starts again from `sources` in the same memory, in time proportional to the space's size.
    #[inline(always)]
    pub fn restart(&mut self, sources: impl IntoIterator<Item = S::State>) {
        self.tags.fill(UNKNOWN);
        self.nearness.fill(0);
        self.queue.clear();
        self.trail.clear();
        self.add_sources(sources);
    }

    #[inline(always)]
    #[track_caller]
    fn add_sources(&mut self, sources: impl IntoIterator<Item = S::State>) {
        for source in sources {
            self.push(source, 0);
        }
    }

    /// The next state and its distance. Each comes once, nearest first.
    #[inline(always)]
    pub fn pop(&mut self) -> Option<(S::State, u64)> {
        loop {
            let state = self.queue.pop()?;
            if std::mem::replace(&mut self.tags[self.space.index(state)], POPPED) != POPPED {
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
        let (index, now) = (self.space.index(state), self.queue.now());
        let improves = if DISTANCES {
            // A distance that overflows passes as the greatest, for the assertion below to catch.
            (!now.saturating_add(cost)).max(1) > self.nearness[index]
        } else {
            let (tag, wait) = (self.tags[index], self.tags[index].wrapping_sub(now as u8) % QUEUED);
            tag != POPPED && (tag == UNKNOWN || cost < wait.into())
        };
        if improves {
            assert!(cost < u64::MAX - now, "a distance overflows u64");
            if DISTANCES {
                self.nearness[index] = !(now + cost);
            } else if cost < HORIZON {
                self.tags[index] = QUEUED | (now + cost) as u8;
            }
            self.queue.push(cost, state);
            self.trail.record_push(index);
        }
    }
}
