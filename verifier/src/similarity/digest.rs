//! Quick 64-bit digests. They need not resist collisions: a forged one only makes its own run look like a copy.

/// A digest of two values in order. The mixing function is SplitMix64's.
pub(super) fn pair(first: u64, second: u64) -> u64 {
    let mut mixed = first.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(23) ^ second;
    mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    mixed ^ (mixed >> 31)
}

/// A digest of bytes: FNV-1a.
pub(super) fn bytes(bytes: &[u8]) -> u64 {
    let step = |digest: u64, &byte: &u8| (digest ^ u64::from(byte)).wrapping_mul(0x0100_0000_01b3);
    bytes.iter().fold(0xcbf2_9ce4_8422_2325, step)
}
