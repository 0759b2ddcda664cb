//! Why a shader is refused, and where.

use std::fmt::Display;

use crate::base::Error;
use crate::compiler::front::depth::Excess;
use crate::compiler::interface::{Named, Place};

/// A position in the user's source, in bytes.
pub(super) type Offset = u32;

pub(super) type Outcome<T> = Result<T, Mistake>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Cause {
    Wrong,
    /// Good GLSL that cannot be run.
    Lacking,
    /// A texture, an image or a sampler.
    Unbindable,
    TooLarge {
        value: u64,
        limit: u64,
    },
}

#[derive(Clone, Debug)]
pub(super) struct Mistake {
    cause: Cause,
    text: String,
    at: Option<Offset>,
}

pub(super) fn wrong(message: impl Display) -> Mistake {
    Mistake { cause: Cause::Wrong, text: message.to_string(), at: None }
}

pub(super) fn lacking(what: impl Display) -> Mistake {
    Mistake { cause: Cause::Lacking, text: format!("{what} is not supported"), at: None }
}

pub(super) fn unbindable(name: &str) -> Mistake {
    Mistake { cause: Cause::Unbindable, text: name.into(), at: None }
}

pub(super) fn check_limit(what: &str, value: u64, limit: u64) -> Outcome<()> {
    if value <= limit {
        return Ok(());
    }
    Err(Mistake { cause: Cause::TooLarge { value, limit }, text: what.into(), at: None })
}

impl From<Excess> for Mistake {
    fn from(Excess { at, what, value, limit }: Excess) -> Self {
        Self { cause: Cause::TooLarge { value, limit }, text: what.into(), at: Some(at as Offset) }
    }
}

impl Mistake {
    /// The first position given stays, as it is the innermost.
    pub(super) fn at(self, at: Offset) -> Self {
        Self { at: self.at.or(Some(at)), ..self }
    }

    /// Whether it is harmless in a function that nothing calls.
    pub(super) fn can_wait(&self) -> bool {
        matches!(self.cause, Cause::Lacking | Cause::Unbindable)
    }

    pub(super) fn into_error(self, source: &str) -> Error {
        let place = Place::at(source, self.at.map_or(source.len(), |at| at as usize));
        match self.cause {
            Cause::Unbindable => Named { name: self.text, place }.unbindable(),
            Cause::TooLarge { value, limit } => {
                Error::TooLarge { argument: format!("{} ({place})", self.text), value, limit }
            }
            Cause::Wrong | Cause::Lacking => Error::Compile { message: format!("{place}: {}", self.text) },
        }
    }
}
