/// The type of an array's numbers, where it is only known at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(wire, derive(serde::Serialize, serde::Deserialize))]
pub enum ElementType {
    F32,
    U32,
    I32,
}

impl ElementType {
    #[cfg(library_js)]
    pub(crate) const ALL: [Self; 3] = [Self::F32, Self::U32, Self::I32];

    /// A multiple of 4, as WebGPU copies nothing smaller.
    pub(crate) fn bytes(self) -> u64 {
        match self {
            Self::F32 | Self::U32 | Self::I32 => 4,
        }
    }

    pub(crate) fn name(self) -> &'static str {
        ["f32", "u32", "i32"][self as usize]
    }

    /// JavaScript's typed array.
    pub(crate) fn class(self) -> &'static str {
        ["Float32Array", "Uint32Array", "Int32Array"][self as usize]
    }
}

/// All that an array is, apart from its bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shape {
    pub element: ElementType,
    pub length: usize,
}

impl Shape {
    pub(crate) fn of<T: Element>(length: usize) -> Self {
        Self { element: T::TYPE, length }
    }

    pub(crate) fn bytes(self) -> u64 {
        self.length as u64 * self.element.bytes()
    }

    /// Transfers move 32-bit words.
    pub(crate) fn words(self) -> usize {
        (self.bytes() / 4) as usize
    }
}

/// A type that arrays can hold: `f32`, `u32` or `i32`.
pub trait Element: sealed::Typed + bytemuck::Pod + Send + Sync {}

mod sealed {
    pub trait Typed {
        const TYPE: super::ElementType;
    }
}

macro_rules! elements {
    ($($number:ty => $variant:ident),*) => {$(
        impl Element for $number {}
        impl sealed::Typed for $number {
            const TYPE: ElementType = ElementType::$variant;
        }
    )*};
}
elements!(f32 => F32, u32 => U32, i32 => I32);
