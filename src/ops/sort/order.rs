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
            ElementType::U32 => base,
            ElementType::I32 => Self { flip: SIGN, ..base },
            ElementType::F32 => Self { flip_if_negative: !SIGN, flip: SIGN, rotate: NEGATIVE_NANS, ..base },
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
