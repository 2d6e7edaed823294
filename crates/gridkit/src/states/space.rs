//! Numbering states, so that a search needs no hashing.

use crate::{Pos, Shape};

/// A set of states that can be numbered from 0 in constant time.
///
/// | Space | Its states |
/// |---|---|
/// | a `usize`, `n` | `0..n`: keys held, budget spent, facing, layer |
/// | a [`Shape`] | its positions |
/// | a pair or triple of spaces | pairs or triples of their states |
///
/// ```
/// use gridkit::{Pos, Shape, Space};
///
/// let facings = (Shape::new(2, 3), 4);
/// assert_eq!(facings.size(), 24);
/// assert_eq!(facings.index((Pos::new(1, 2), 3)), 23);
/// ```
pub trait Space {
    /// One state.
    type State: Copy;

    /// The number of states, or `usize::MAX` if there are more. A search takes up to 2³¹.
    fn size(&self) -> usize;

    /// The number of `state`, which is below [`Space::size`] and shared with no other state.
    ///
    /// # Panics
    /// If `state` is not in the space.
    fn index(&self, state: Self::State) -> usize;
}

impl Space for usize {
    type State = usize;

    #[inline]
    fn size(&self) -> usize {
        *self
    }

    #[inline]
    #[track_caller]
    fn index(&self, state: usize) -> usize {
        if state >= *self {
            outside(state, *self);
        }
        state
    }
}

#[cold]
#[track_caller]
fn outside(state: usize, size: usize) -> ! {
    panic!("state {} is outside 0..{}", state, size)
}

impl Space for Shape {
    type State = Pos;

    #[inline]
    fn size(&self) -> usize {
        self.area()
    }

    #[inline]
    #[track_caller]
    fn index(&self, pos: Pos) -> usize {
        self.offset(pos, self.cols)
    }
}

impl<A: Space, B: Space> Space for (A, B) {
    type State = (A::State, B::State);

    #[inline]
    fn size(&self) -> usize {
        self.0.size().saturating_mul(self.1.size())
    }

    #[inline]
    #[track_caller]
    fn index(&self, (a, b): Self::State) -> usize {
        self.0.index(a) * self.1.size() + self.1.index(b)
    }
}

impl<A: Space, B: Space, C: Space> Space for (A, B, C) {
    type State = (A::State, B::State, C::State);

    #[inline]
    fn size(&self) -> usize {
        (self.0.size(), (self.1.size(), self.2.size())).size()
    }

    #[inline]
    #[track_caller]
    fn index(&self, (a, b, c): Self::State) -> usize {
        (self.0.index(a) * self.1.size() + self.1.index(b)) * self.2.size() + self.2.index(c)
    }
}

/// The size of `space`, which keeps distances and state numbers within `u32`.
#[inline(always)]
#[track_caller]
pub fn checked_size(space: &impl Space) -> usize {
    let size = space.size();
    assert!(size <= 1 << 31, "the space has more than 2^31 states");
    size
}
