//! Numbering states, so that a search needs no hashing.

use crate::{Pos, Shape, Step};

/// A set of states that can be numbered from 0 in constant time.
///
/// | Space | Its states |
/// |---|---|
/// | a `usize`, `n` | `0..n`: keys held, budget spent, facing, layer |
/// | a [`Shape`] | its positions |
/// | a reference to a [`Walled`](crate::Walled) grid | its cells |
/// | [`Bools`] | `false` and `true` |
/// | [`Facings`] | the four orthogonal steps |
/// | a tuple of two to four spaces | tuples of their states |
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

    #[inline(always)]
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

    #[inline(always)]
    #[track_caller]
    fn index(&self, pos: Pos) -> usize {
        self.offset(pos, self.width())
    }
}

/// The [`Space`] of `false` and `true`.
#[derive(Clone, Copy, Debug)]
pub struct Bools;

impl Space for Bools {
    type State = bool;

    #[inline]
    fn size(&self) -> usize {
        2
    }

    #[inline]
    fn index(&self, state: bool) -> usize {
        state.into()
    }
}

/// The [`Space`] of the four [`ORTHOGONAL`](crate::ORTHOGONAL) steps.
#[derive(Clone, Copy, Debug)]
pub struct Facings;

impl Space for Facings {
    type State = Step;

    #[inline]
    fn size(&self) -> usize {
        4
    }

    #[inline(always)]
    #[track_caller]
    fn index(&self, step: Step) -> usize {
        let (rows, cols) = (i64::from(step.rows), i64::from(step.cols));
        assert!(rows.abs() + cols.abs() == 1, "a facing is one step up, right, down or left");
        // Up, left, right and down come to 0, 2, 4 and 6.
        (3 * rows + cols + 3) as usize / 2
    }
}

impl<A: Space, B: Space> Space for (A, B) {
    type State = (A::State, B::State);

    #[inline]
    fn size(&self) -> usize {
        self.0.size().saturating_mul(self.1.size())
    }

    #[inline(always)]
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

    #[inline(always)]
    #[track_caller]
    fn index(&self, (a, b, c): Self::State) -> usize {
        (self.0.index(a) * self.1.size() + self.1.index(b)) * self.2.size() + self.2.index(c)
    }
}

impl<A: Space, B: Space, C: Space, D: Space> Space for (A, B, C, D) {
    type State = (A::State, B::State, C::State, D::State);

    #[inline]
    fn size(&self) -> usize {
        (self.0.size(), self.1.size(), (self.2.size(), self.3.size())).size()
    }

    #[inline(always)]
    #[track_caller]
    fn index(&self, (a, b, c, d): Self::State) -> usize {
        let first_two = self.0.index(a) * self.1.size() + self.1.index(b);
        (first_two * self.2.size() + self.2.index(c)) * self.3.size() + self.3.index(d)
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
