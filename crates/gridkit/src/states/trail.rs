//! The record from which a search rebuilds routes.

use super::{append, Space};

/// Records only if `ON`, since it takes more memory and time than the search itself.
#[derive(Clone, Debug)]
pub struct Trail<State, const ON: bool> {
    /// The states popped so far, in order.
    popped: Vec<State>,
    /// For each state, how many had been popped when it got its best push: 0 for a source.
    parents: Vec<u32>,
}

impl<State: Copy, const ON: bool> Trail<State, ON> {
    #[inline(always)]
    pub fn new(states: usize) -> Self {
        let (popped, parents) = (Vec::new(), vec![0; if ON { states } else { 0 }]);
        Trail { popped, parents }
    }

    pub fn clear(&mut self) {
        self.popped.clear();
    }

    #[inline(always)]
    pub fn record_pop(&mut self, state: State) {
        if ON {
            append(&mut self.popped, state);
        }
    }

    #[inline(always)]
    pub fn record_push(&mut self, index: usize) {
        if ON {
            self.parents[index] = self.popped.len() as u32;
        }
    }

    /// The route to `goal`, which must have been pushed.
    pub fn route(&self, space: &impl Space<State = State>, goal: State) -> Vec<State> {
        let parent = |&state: &State| {
            let popped = self.parents[space.index(state)].checked_sub(1)?;
            Some(self.popped[popped as usize])
        };
        let mut route: Vec<State> = std::iter::successors(Some(goal), parent).collect();
        route.reverse();
        route
    }
}
