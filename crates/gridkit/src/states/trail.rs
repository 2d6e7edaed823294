//! The record from which a search rebuilds routes.

use super::Space;

/// Records nothing until it is started, since it takes far more memory than the search itself.
#[derive(Clone, Debug)]
pub(super) struct Trail<State> {
    /// The states popped so far, in order.
    popped: Vec<State>,
    /// For each state, how many had been popped when it got its best push: 0 for a source.
    parents: Vec<u32>,
}

impl<State: Copy> Trail<State> {
    pub fn new(states: usize) -> Self {
        let (popped, parents) = (Vec::new(), vec![0; states]);
        Trail { popped, parents }
    }

    pub fn clear(&mut self) {
        self.popped.clear();
    }

    #[inline]
    pub fn record_pop(&mut self, state: State) {
        if !self.parents.is_empty() {
            super::append(&mut self.popped, state);
        }
    }

    #[inline]
    pub fn record_push(&mut self, index: usize) {
        if let Some(parent) = self.parents.get_mut(index) {
            *parent = self.popped.len() as u32;
        }
    }

    /// The route to `goal`, provided that the search `reached` it.
    #[track_caller]
    pub fn route(
        &self,
        space: &impl Space<State = State>,
        goal: State,
        reached: bool,
    ) -> Option<Vec<State>> {
        assert!(!self.parents.is_empty(), "path_to needs with_parents");
        let parent = |&state: &State| {
            let popped = self.parents[space.index(state)].checked_sub(1)?;
            Some(self.popped[popped as usize])
        };
        let mut route: Vec<State> =
            std::iter::successors(Some(reached.then_some(goal)?), parent).collect();
        route.reverse();
        Some(route)
    }
}
