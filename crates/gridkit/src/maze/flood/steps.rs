//! The steps of a search, in a form that the compiler can unroll.

pub trait Steps: Copy {
    /// The neighbours of `cell`.
    fn around(self, cell: usize) -> impl IntoIterator<Item = usize>;

    fn count(self) -> usize;
}

/// The four orthogonal steps on a board with this stride.
#[derive(Clone, Copy)]
pub struct Cross(pub usize);

impl Steps for Cross {
    #[inline(always)]
    fn around(self, cell: usize) -> impl IntoIterator<Item = usize> {
        [cell - self.0, cell + 1, cell + self.0, cell - 1]
    }

    fn count(self) -> usize {
        4
    }
}

/// Any steps, as offsets that wrap.
impl Steps for &[usize] {
    #[inline(always)]
    fn around(self, cell: usize) -> impl IntoIterator<Item = usize> {
        self.iter().map(move |&step| cell.wrapping_add(step))
    }

    fn count(self) -> usize {
        self.len()
    }
}
