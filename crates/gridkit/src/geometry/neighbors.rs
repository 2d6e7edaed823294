//! The iterator behind [`Shape::neighbors`], which is the inner loop of most programs.

use crate::{Pos, Shape, Step};
use std::slice;

pub struct Neighbors<'a> {
    pub shape: Shape,
    pub pos: Pos,
    pub steps: slice::Iter<'a, Step>,
}

impl Iterator for Neighbors<'_> {
    type Item = Pos;

    /// Finishes with the row before it looks at the column. Adding a whole step invites vector
    /// instructions, whose result is slow to take apart again.
    #[inline(always)]
    fn next(&mut self) -> Option<Pos> {
        loop {
            let step = self.steps.next()?;
            let row = self.pos.row + step.rows;
            if (row as u32) < self.shape.rows {
                let col = self.pos.col + step.cols;
                if (col as u32) < self.shape.cols {
                    return Some(Pos { row, col });
                }
            }
        }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (0, Some(self.steps.len()))
    }

    /// A single loop, which the compiler can unroll for `count`, `sum` and the like.
    #[inline(always)]
    fn fold<B, F: FnMut(B, Pos) -> B>(self, mut folded: B, mut combine: F) -> B {
        for &step in self.steps {
            if self.shape.contains(self.pos + step) {
                folded = combine(folded, self.pos + step);
            }
        }
        folded
    }
}
