//! What differs between a browser and a native program.

#[cfg(browser)]
mod browser;
#[cfg(browser)]
mod deadline;
#[cfg(not(browser))]
mod native;
#[cfg(browser)]
mod nudge;
#[cfg(browser)]
mod request;

#[cfg(not(browser))]
pub(crate) use native::*;
#[cfg(browser)]
pub(crate) use {
    browser::*, deadline::within_deadline, nudge::Waiter, nudge::Watch, request::describe, request::find_adapter,
};
