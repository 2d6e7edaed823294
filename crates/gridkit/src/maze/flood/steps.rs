//! The steps of a search, in a form that the compiler can unroll.

use std::mem::take;

pub trait Steps: Copy {
    /// Calls `reach` with each neighbour of `cell`.
    fn around(self, cell: usize, reach: impl FnMut(usize));

    /// Clears each neighbour's byte, and calls `claimed` with the neighbour and what it was.
    #[inline(always)]
    fn claim(self, free: &mut [u8], cell: usize, mut claimed: impl FnMut(usize, u8)) {
        self.around(cell, |neighbor| claimed(neighbor, take(&mut free[neighbor])));
    }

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

    /// All four bytes are read first: a read may have to wait for earlier writes, and where
    /// `claimed` writes depends on the bytes before.
    #[inline(always)]
    fn claim(self, free: &mut [u8], cell: usize, mut claimed: impl FnMut(usize, u8)) {
        let [up, right, down, left] = [cell - self.0, cell + 1, cell + self.0, cell - 1];
        let bytes = [free[up], free[right], free[down], free[left]];
        [free[up], free[right], free[down], free[left]] = [0; 4];
        claimed(up, bytes[0]);
        claimed(right, bytes[1]);
        claimed(down, bytes[2]);
        claimed(left, bytes[3]);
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
