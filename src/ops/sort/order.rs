use crate::base::ElementType;
use crate::recording::Param;

/// Maps a key's bits, one to one, to a `u32` whose plain order is the wanted order. `key_order.wgsl` is its twin.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct KeyOrder {
    flip_if_negative: u32,
    flip: u32,
    rotate: u32,
    reverse: u32,
}

const SIGN: u32 = 1 << 31;
/// The NaNs with their sign set would come first. Subtracting their number wraps them round to the end.
const NEGATIVE_NANS: u32 = (1 << 23) - 1;

impl KeyOrder {
    pub(crate) fn new(element: ElementType, descending: bool) -> Self {
        let base = Self { reverse: if descending { u32::MAX } else { 0 }, ..Self::default() };
        match element {
            ElementType::I32 | ElementType::I64 => Self { flip: SIGN, ..base },
            ElementType::F32 | ElementType::F64 => {
                Self { flip_if_negative: !SIGN, flip: SIGN, rotate: NEGATIVE_NANS, ..base }
            }
            _ => base,
        }
    }

    pub(crate) fn reversed(self) -> Self {
        Self { reverse: !self.reverse, ..self }
    }

    #[inline(always)]
    pub(crate) fn encode(self, bits: u32) -> u32 {
        (bits ^ self.sign_mask(bits) ^ self.flip).wrapping_sub(self.rotate) ^ self.reverse
    }

    #[inline(always)]
    pub(crate) fn decode(self, key: u32) -> u32 {
        let bits = (key ^ self.reverse).wrapping_add(self.rotate) ^ self.flip;
        bits ^ self.sign_mask(bits)
    }

    pub(crate) fn is_identity(self) -> bool {
        self == Self::default()
    }

    pub(crate) fn words(self) -> [u32; 4] {
        [self.flip_if_negative, self.flip, self.rotate, self.reverse]
    }

    #[inline(always)]
    fn sign_mask(self, bits: u32) -> u32 {
        (bits.cast_signed() >> 31).cast_unsigned() & self.flip_if_negative
    }
}

impl Param for KeyOrder {
    #[cfg(test)]
    const WGSL: &str = "KeyOrder";

    fn write(self, words: &mut Vec<u32>) {
        words.extend(self.words());
    }
}

/// The same for a 64-bit key, whose low word comes first. `wide/order.wgsl` is its twin.
#[derive(Clone, Copy)]
pub(crate) struct WideOrder {
    is_float: bool,
    is_signed: bool,
    descending: bool,
}

impl WideOrder {
    const SIGN: u64 = 1 << 63;
    const NEGATIVE_NANS: u64 = (1 << 52) - 1;

    pub(crate) fn new(element: ElementType, descending: bool) -> Self {
        Self { is_float: element == ElementType::F64, is_signed: element != ElementType::U64, descending }
    }

    #[inline(always)]
    pub(crate) fn encode(self, [low, high]: [u32; 2]) -> u64 {
        let bits = u64::from(high) << 32 | u64::from(low);
        (bits ^ self.sign_mask(bits) ^ self.flip()).wrapping_sub(self.rotate()) ^ self.reverse()
    }

    #[inline(always)]
    pub(crate) fn decode(self, key: u64) -> [u32; 2] {
        let flipped = (key ^ self.reverse()).wrapping_add(self.rotate()) ^ self.flip();
        let bits = flipped ^ self.sign_mask(flipped);
        [bits as u32, (bits >> 32) as u32]
    }

    #[inline(always)]
    fn sign_mask(self, bits: u64) -> u64 {
        (bits.cast_signed() >> 63).cast_unsigned() & if self.is_float { !Self::SIGN } else { 0 }
    }

    fn flip(self) -> u64 {
        if self.is_signed { Self::SIGN } else { 0 }
    }

    fn rotate(self) -> u64 {
        if self.is_float { Self::NEGATIVE_NANS } else { 0 }
    }

    fn reverse(self) -> u64 {
        if self.descending { u64::MAX } else { 0 }
    }
}
