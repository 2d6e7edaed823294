//! Sets of cells, one bit to a cell.

pub fn of(cells: &[u32], size: usize) -> Vec<u8> {
    let mut bits = vec![0; size / 8];
    for &cell in cells {
        bits[cell as usize / 8] |= 1 << (cell % 8);
    }
    bits
}

#[inline]
pub fn has(bits: &[u8], cell: usize) -> bool {
    bits[cell / 8] >> (cell % 8) & 1 != 0
}

/// The first eight of `bytes`, lowest first.
#[inline]
pub fn word(bytes: &[u8]) -> u64 {
    u64::from_le_bytes(std::array::from_fn(|index| bytes[index]))
}

/// Gathers bytes that are 0 or 1 into bits. The product lines eight of them up in its top byte.
#[inline]
pub fn pack(bytes: &[u8], bits: &mut [u8]) {
    for (byte, eight) in bits.iter_mut().zip(bytes.chunks_exact(8)) {
        *byte = (word(eight).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u8;
    }
}

/// The inverse of [`pack`]. The product holds eight copies, each shifted one bit further.
pub fn unpack(bits: &[u8], bytes: &mut Vec<u8>) {
    bytes.resize(bits.len() * 8, 0);
    for (&byte, eight) in bits.iter().zip(bytes.chunks_exact_mut(8)) {
        let copies = u64::from(byte).wrapping_mul(0x8040_2010_0804_0201);
        eight.copy_from_slice(&(copies >> 7 & 0x0101_0101_0101_0101).to_be_bytes());
    }
}

/// Calls `found` with the index of each 1 among `bytes`, which are 0 or 1 and come in whole 64s.
/// Unlike a test of each byte, this mispredicts at most once in 64.
#[inline]
pub fn for_each_one(bytes: &[u8], mut found: impl FnMut(usize)) {
    for (index, block) in bytes.chunks_exact(64).enumerate() {
        let mut bits = [0; 8];
        pack(block, &mut bits);
        let mut word = u64::from_le_bytes(bits);
        while word != 0 {
            found(index * 64 + word.trailing_zeros() as usize);
            word &= word - 1;
        }
    }
}
