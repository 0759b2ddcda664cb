//! A dispatch's uniform, from a Rust struct that a test holds against the shader's `Params`.

#[derive(Clone, Debug, Default)]
pub(crate) struct Params {
    /// What follows `first_group`.
    pub words: Vec<u32>,
    /// Each field's name, WGSL type and place in `words`.
    #[cfg(test)]
    pub fields: Vec<(&'static str, &'static str, usize)>,
}

pub(crate) trait Param {
    #[cfg(test)]
    const WGSL: &str = "u32";

    fn write(self, words: &mut Vec<u32>);
}

impl Param for u32 {
    fn write(self, words: &mut Vec<u32>) {
        words.push(self);
    }
}

impl Param for bool {
    fn write(self, words: &mut Vec<u32>) {
        words.push(self.into());
    }
}

impl Param for f32 {
    #[cfg(test)]
    const WGSL: &str = "f32";

    fn write(self, words: &mut Vec<u32>) {
        words.push(self.to_bits());
    }
}

/// Declares a struct that converts to [`Params`].
macro_rules! params {
    (struct $name:ident { $($field:ident: $type:ty),* $(,)? }) => {
        struct $name {
            $($field: $type),*
        }

        impl From<$name> for $crate::recording::Params {
            fn from(values: $name) -> Self {
                use $crate::recording::Param;
                let mut params = Self::default();
                $(
                    #[cfg(test)]
                    params.fields.push((stringify!($field), <$type>::WGSL, params.words.len()));
                    values.$field.write(&mut params.words);
                )*
                params
            }
        }
    };
}
pub(crate) use params;
