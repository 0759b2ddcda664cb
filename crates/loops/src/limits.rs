//! The limits that docs/loops.md states.

pub const SOURCE_BYTES: usize = 65_536;
pub const NESTING: usize = 200;
/// WGSL promises 127 levels of braces, and Chromium counts an `if` as two.
pub const SHADER_NESTING: usize = 60;
/// Statements and expressions, with every helper written out where it is called.
pub const OPERATIONS: usize = 20_000;
/// Tests of the device's values, early returns among them, around a parallel loop.
pub const GUARDS: usize = 32;
pub const LOCAL_ELEMENTS: usize = 512;
/// Turns of all the loops within one thread. A thread cannot be split for the watchdog.
pub const THREAD_TURNS: f64 = (1 << 24) as f64;
/// Turns of a loop that has one thread, while the rest of the GPU waits.
pub const SERIAL_TURNS: f64 = (1 << 20) as f64;
pub const THREADS: f64 = (1u32 << 31) as f64 - 1.0;
pub const LAUNCHES: usize = 10_000;
/// Steps of the compiler's own work on one call.
pub const EFFORT: usize = 12_000_000;
/// Words of a launch's uniform. WGSL promises 1,023 members, and one is the first workgroup's number.
pub const PARAMS: usize = 1022;
