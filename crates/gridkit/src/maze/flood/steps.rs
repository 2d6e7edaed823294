//! The steps of a search, in a form that the compiler can unroll.

pub trait Steps: Copy {
    /// Calls `reach` with each neighbour of `cell`.
    fn around(self, cell: usize, reach: impl FnMut(usize));

    fn count(self) -> usize;
}

/// The four orthogonal steps on a board with this stride.
#[derive(Clone, Copy)]
pub struct Cross(pub usize);

impl Steps for Cross {
    #[inline(always)]
    fn around(self, cell: usize, mut reach: impl FnMut(usize)) {
        for neighbor in [cell - self.0, cell + 1, cell + self.0, cell - 1] {
            reach(neighbor);
        }
    }

    fn count(self) -> usize {
        4
    }
}

/// Any steps, as offsets that wrap.
impl Steps for &[usize] {
    #[inline(always)]
    fn around(self, cell: usize, reach: impl FnMut(usize)) {
        self.iter().map(|&step| cell.wrapping_add(step)).for_each(reach);
    }

    fn count(self) -> usize {
        self.len()
    }
}
