/// The type of an array's numbers, where it is only known at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ElementType {
    /// 32-bit floats.
    F32,
    /// Unsigned 32-bit integers.
    U32,
    /// Signed 32-bit integers.
    I32,
}

impl ElementType {
    #[cfg(target_arch = "wasm32")]
    pub(crate) const ALL: [Self; 3] = [Self::F32, Self::U32, Self::I32];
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
