//! What Dijkstra's algorithm knows of each state, and the moves that wait.

use super::calendar::{Calendar, HORIZON};
use super::recent::Recent;
use super::trail::Trail;

/// What a byte can say of a state, greater for a nearer one: [`UNKNOWN`], [`POPPED`], or between
/// them its distance, counted down from [`AT_EPOCH`]. That is enough for waits under the
/// [`HORIZON`], so one comparison turns away the moves that improve nothing.
type Tag = u8;

const UNKNOWN: Tag = 0;
const AT_EPOCH: Tag = 254;
const POPPED: Tag = 255;

/// How far the search may get past its epoch before tags could run out.
const ERA: u64 = AT_EPOCH as u64 - HORIZON;

#[derive(Clone, Debug)]
pub struct Frontier<State, const PARENTS: bool, const DISTANCES: bool> {
    tags: Vec<Tag>,
    /// The distance from which tags count.
    epoch: u64,
    /// Stands in for tags where a move is too dear for them.
    recent: Recent,
    /// Empty without `DISTANCES`. The complement of each state's best distance, so that untouched
    /// memory reads as unreached.
    nearness: Vec<u64>,
    /// May hold a state more than once; all but the first to come out are skipped.
    queue: Calendar<State>,
    pub trail: Trail<State, PARENTS>,
}

impl<State: Copy, const PARENTS: bool, const DISTANCES: bool> Frontier<State, PARENTS, DISTANCES> {
    #[inline(always)]
    pub fn new(states: usize) -> Self {
        Frontier {
            tags: vec![UNKNOWN; states],
            epoch: 0,
            recent: Recent::new(),
            nearness: vec![0; if DISTANCES { states } else { 0 }],
            queue: Calendar::new(),
            trail: Trail::new(states),
        }
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.tags.fill(UNKNOWN);
        self.epoch = 0;
        self.recent.clear();
        self.nearness.fill(0);
        self.queue.clear();
        self.trail.clear();
    }

    /// Needs `DISTANCES`.
    #[inline(always)]
    pub fn distance(&self, index: usize) -> Option<u64> {
        let nearness = self.nearness[index];
        (nearness != 0).then_some(!nearness)
    }

    /// The nearest state not yet popped. `index` numbers the states.
    #[inline(always)]
    pub fn pop(&mut self, index: impl Fn(State) -> usize) -> Option<(State, u64)> {
        loop {
            if self.queue.is_spent() {
                self.queue.refill()?;
                if !DISTANCES && self.queue.now() - self.epoch > ERA {
                    self.start_epoch(&index);
                }
            }
            let state = self.queue.pop();
            if std::mem::replace(&mut self.tags[index(state)], POPPED) != POPPED {
                self.trail.record_pop(state);
                return Some((state, self.queue.now()));
            }
        }
    }

    #[inline(always)]
    #[track_caller]
    pub fn push(&mut self, index: usize, state: State, cost: u64) {
        let now = self.queue.now();
        let tag = AT_EPOCH.wrapping_sub((now - self.epoch) as u8).wrapping_sub(cost as u8);
        let improves = if DISTANCES {
            // A distance that overflows passes as the greatest, for the assertion below to catch.
            (!now.saturating_add(cost)).max(1) > self.nearness[index]
        } else if cost < HORIZON {
            tag > self.tags[index]
        } else {
            self.tags[index] == UNKNOWN && self.recent.admits(index, now.saturating_add(cost))
        };
        if improves {
            assert!(cost < u64::MAX - now, "a distance overflows u64");
            if DISTANCES {
                self.nearness[index] = !(now + cost);
            } else if cost < HORIZON {
                self.tags[index] = tag;
            }
            self.queue.push(cost, state);
            self.trail.record_push(index);
        }
    }

    /// Counts tags from the current distance. An [`ERA`] is longer than the [`HORIZON`], so this
    /// meets each queued move at most once.
    #[inline(always)]
    fn start_epoch(&mut self, index: impl Fn(State) -> usize) {
        self.epoch = self.queue.now();
        for (wait, state) in self.queue.soon() {
            let tag = &mut self.tags[index(state)];
            *tag = (AT_EPOCH - wait as u8).max(*tag);
        }
    }
}
