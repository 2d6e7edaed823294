//! Where each position lives in a maze's flat arrays, and sets of cells kept as bits.

use crate::shape::position;
use crate::{Pos, Shape, Step};

/// Rows laid end to end, with enough wall between and around them that no step needs an edge test.
#[derive(Clone, Copy, Debug)]
pub(super) struct Board {
    pub shape: Shape,
    /// A multiple of 8, so that each row starts a byte of a bit set.
    pub stride: usize,
    /// The cell of [`Pos::ORIGIN`].
    pub origin: usize,
    pub size: usize,
}

impl Board {
    /// The board for walking `shape` by `steps`, and those steps as offsets.
    pub fn new(shape: Shape, steps: &[Step]) -> (Board, Vec<[usize; 4]>) {
        let (mut rows, mut cols) = (1, 1);
        for step in steps.iter().filter(|&&step| shape.fits(step)) {
            rows = rows.max(step.rows.unsigned_abs() as usize);
            cols = cols.max(step.cols.unsigned_abs() as usize);
        }
        // An odd multiple keeps a column's cells out of one another's cache sets.
        let stride = ((shape.cols + cols).div_ceil(8) | 1) * 8;
        let origin = (rows + 1) * stride;
        let size = stride.checked_mul(shape.rows + 2 * rows + 1);
        let size = size.filter(|&size| size <= u32::MAX as usize);
        let size = size.expect("the maze and its margin exceed 2^32 cells");
        let board = Board {
            shape,
            stride,
            origin,
            size,
        };
        (board, board.offsets(steps))
    }

    pub fn offsets(self, steps: &[Step]) -> Vec<[usize; 4]> {
        let mut groups = vec![[0; 4]; steps.len().div_ceil(4)];
        for (offset, step) in groups.iter_mut().flatten().zip(steps) {
            if self.shape.fits(*step) {
                *offset = (step.rows as isize * self.stride as isize + step.cols as isize) as usize;
            }
        }
        groups
    }

    #[inline]
    #[track_caller]
    pub fn cell(self, pos: Pos) -> usize {
        self.origin + self.shape.offset(pos, self.stride)
    }

    pub fn cells(self, positions: impl IntoIterator<Item = Pos>) -> Vec<u32> {
        let cell = |pos| self.cell(pos) as u32;
        positions.into_iter().map(cell).collect()
    }

    #[inline]
    pub fn position(self, cell: usize) -> Pos {
        position(cell - self.origin, self.stride)
    }

    pub fn subset(self, positions: impl IntoIterator<Item = Pos>) -> Vec<u8> {
        let mut bits = vec![0; self.size / 8];
        for cell in self.cells(positions) {
            bits[cell as usize / 8] |= 1 << (cell % 8);
        }
        bits
    }
}

#[inline]
pub(super) fn has(bits: &[u8], cell: usize) -> bool {
    bits[cell / 8] >> (cell % 8) & 1 != 0
}

/// Gathers bytes that are 0 or 1 into bits. The product lines eight of them up in its top byte.
pub(super) fn pack(bytes: &[u8], bits: &mut [u8]) {
    for (byte, eight) in bits.iter_mut().zip(bytes.chunks_exact(8)) {
        let eight = u64::from_le_bytes(std::array::from_fn(|index| eight[index]));
        *byte = (eight.wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    }
}

/// The inverse of [`pack`]. The product holds eight copies, each shifted one bit further.
pub(super) fn unpack(bits: &[u8], bytes: &mut Vec<u8>) {
    bytes.resize(bits.len() * 8, 0);
    for (&byte, eight) in bits.iter().zip(bytes.chunks_exact_mut(8)) {
        let copies = u64::from(byte).wrapping_mul(0x8040_2010_0804_0201);
        eight.copy_from_slice(&(copies >> 7 & 0x0101_0101_0101_0101).to_be_bytes());
    }
}
