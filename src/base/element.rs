/// The type of an array's numbers, where it is only known at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(wire, derive(serde::Serialize, serde::Deserialize))]
pub enum ElementType {
    F32,
    U32,
    I32,
    F64,
    U64,
    I64,
}

impl ElementType {
    #[cfg(library_js)]
    pub(crate) const ALL: [Self; 6] = [Self::F32, Self::U32, Self::I32, Self::F64, Self::U64, Self::I64];

    pub(crate) fn is_wide(self) -> bool {
        matches!(self, Self::F64 | Self::U64 | Self::I64)
    }

    /// Transfers and shaders move 32-bit words.
    pub(crate) fn words(self) -> usize {
        1 + usize::from(self.is_wide())
    }

    pub(crate) fn name(self) -> &'static str {
        ["f32", "u32", "i32", "f64", "u64", "i64"][self as usize]
    }

    /// JavaScript's typed array.
    pub(crate) fn class(self) -> &'static str {
        ["Float32Array", "Uint32Array", "Int32Array", "Float64Array", "BigUint64Array", "BigInt64Array"][self as usize]
    }
}

/// All that an array is, apart from its bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub element: ElementType,
    pub length: usize,
}

impl Shape {
    pub(crate) fn of<T: Number>(length: usize) -> Self {
        Self { element: T::TYPE, length }
    }

    pub(crate) fn of_words(element: ElementType, words: usize) -> Self {
        Self { element, length: words / element.words() }
    }

    pub(crate) fn bytes(self) -> u64 {
        4 * self.length as u64 * self.element.words() as u64
    }

    pub(crate) fn words(self) -> usize {
        self.length * self.element.words()
    }
}

/// A type that can be a sort's key, or be gathered: an [`Element`], `f64`, `u64` or `i64`.
///
/// Calls that would take their type from a literal such as `1.0` accept only an [`Element`], so that it means `f32`. Each
/// has a twin for any `Number`, whose name ends in `_wide`.
pub trait Number: sealed::Typed + bytemuck::Pod + Send + Sync {}

/// A type that every operation takes: `f32`, `u32` or `i32`.
pub trait Element: Number {}

impl Element for f32 {}
impl Element for u32 {}
impl Element for i32 {}

mod sealed {
    pub trait Typed {
        const TYPE: super::ElementType;
    }
}

macro_rules! numbers {
    ($($number:ty => $variant:ident),*) => {$(
        impl Number for $number {}
        impl sealed::Typed for $number {
            const TYPE: ElementType = ElementType::$variant;
        }
    )*};
}
numbers!(f32 => F32, u32 => U32, i32 => I32, f64 => F64, u64 => U64, i64 => I64);
