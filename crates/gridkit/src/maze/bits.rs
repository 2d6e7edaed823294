//! Sets of cells, one bit to a cell.

pub(super) fn of(cells: &[u32], size: usize) -> Vec<u8> {
    let mut bits = vec![0; size / 8];
    for &cell in cells {
        bits[cell as usize / 8] |= 1 << (cell % 8);
    }
    bits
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
