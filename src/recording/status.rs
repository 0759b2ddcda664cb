//! What a plain loop says of its own run. www/library/loops/protocol.ts gives the words.

use crate::base::Error;

pub(crate) const STATUS_WORDS: usize = 8;

pub(crate) type Status = [u32; STATUS_WORDS];

/// The errors that a status may name. In a message, "{}" stands for the fault's value.
#[derive(PartialEq)]
pub(crate) struct Faults(pub Vec<Error>);

impl Faults {
    pub(crate) fn named_by(&self, status: &Status) -> Option<Error> {
        let Some(Error::Relayed { code, message }) = self.0.get(status[0].checked_sub(1)? as usize) else {
            return Some(Error::relayed("invalid-argument", "a loop met a value that is out of its range".into()));
        };
        // As JavaScript writes it.
        let value = js_sys::Number::from(number(status, 2)).to_string_with_radix(10).map(String::from);
        Some(Error::Relayed { code, message: message.replace("{}", &value.unwrap_or_default()) })
    }
}

pub(crate) fn returned(status: &Status) -> Option<f64> {
    (status[1] == 1).then(|| number(status, 4))
}

fn number(status: &Status, at: usize) -> f64 {
    bytemuck::cast([status[at], status[at + 1]])
}
