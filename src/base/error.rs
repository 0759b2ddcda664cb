use std::fmt::Display;

/// The result of any call in this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a call failed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// This browser or machine lacks what was asked for.
    #[error("{reason}")]
    Unsupported {
        /// What is missing.
        reason: String,
    },
    /// An argument has a value that makes no sense.
    #[error("{argument} is {found}; expected {expected}")]
    InvalidArgument {
        /// The argument's name.
        argument: String,
        /// Its value.
        found: String,
        /// What would have been accepted.
        expected: String,
    },
    /// A size is past one of the device's limits. Nothing was allocated.
    #[error("{argument} is {value}, past the limit of {limit}")]
    TooLarge {
        /// What was measured.
        argument: String,
        /// The size asked for.
        value: u64,
        /// The greatest size allowed.
        limit: u64,
    },
    /// A shader or its pipeline did not compile.
    #[error("a shader did not compile: {message}")]
    Compile {
        /// The compiler's words.
        message: String,
    },
    /// An allocation failed. The device still works.
    #[error("out of memory: could not allocate {bytes} bytes")]
    OutOfMemory {
        /// The size of the allocation.
        bytes: u64,
    },
    /// The device ended without being asked to. Open a new one.
    #[error("the device was lost: {message}")]
    DeviceLost {
        /// The driver's words.
        message: String,
    },
    /// A device or an array was used after its `destroy`.
    #[error("{what} was destroyed")]
    Destroyed {
        /// Which one.
        what: String,
    },
    /// The GPU refused work that this crate thought valid.
    #[error("the GPU refused the work: {message}")]
    Internal {
        /// The driver's words.
        message: String,
    },
    /// A kernel failed its known answer on this device, so nothing that it computed is given out.
    #[error("the kernel {kernel} gave a wrong result in its self-check")]
    WrongResult {
        /// Its name.
        kernel: String,
    },
    /// A failure that has crossed from JavaScript, or from another wasm file.
    #[cfg(browser)]
    #[doc(hidden)]
    #[error("{message}")]
    Relayed { code: &'static str, message: String },
}

impl Error {
    /// The `code` that this error has in JavaScript.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Unsupported { .. } => "unsupported",
            Self::InvalidArgument { .. } => "invalid-argument",
            Self::TooLarge { .. } => "too-large",
            Self::Compile { .. } => "compile",
            Self::OutOfMemory { .. } => "out-of-memory",
            Self::DeviceLost { .. } => "device-lost",
            Self::Destroyed { .. } => "destroyed",
            Self::Internal { .. } | Self::WrongResult { .. } => "internal",
            #[cfg(browser)]
            Self::Relayed { code, .. } => code,
        }
    }

    /// The reverse of [`code`](Self::code).
    #[cfg(library_js)]
    pub(crate) fn relayed(code: &str, message: String) -> Self {
        let codes =
            ["unsupported", "invalid-argument", "too-large", "compile", "out-of-memory", "device-lost", "destroyed"];
        Self::Relayed { code: codes.into_iter().find(|known| *known == code).unwrap_or("internal"), message }
    }

    pub(crate) fn invalid(argument: impl Display, found: impl Display, expected: impl Display) -> Self {
        Self::InvalidArgument {
            argument: argument.to_string(),
            found: found.to_string(),
            expected: expected.to_string(),
        }
    }

    pub(crate) fn unsupported(reason: impl Display) -> Self {
        Self::Unsupported { reason: reason.to_string() }
    }

    pub(crate) fn destroyed(what: impl Display) -> Self {
        Self::Destroyed { what: what.to_string() }
    }

    pub(crate) fn check_limit(argument: impl Display, value: u64, limit: u64) -> Result<()> {
        if value > limit {
            return Err(Self::TooLarge { argument: argument.to_string(), value, limit });
        }
        Ok(())
    }
}

/// Where `name` is among `names`, or an error that lists them.
pub(crate) fn position(argument: &str, name: &str, names: &[&str]) -> Result<usize> {
    let unknown = || Error::invalid(argument, format_args!("\"{name}\""), format_args!("one of {}", names.join(", ")));
    names.iter().position(|known| *known == name).ok_or_else(unknown)
}
