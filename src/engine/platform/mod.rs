//! What differs between a browser and a native program.

#[cfg(not(browser))]
mod alarm;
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
#[cfg(browser)]
mod tasks;

#[cfg(not(browser))]
pub(crate) use {alarm::Alarm, native::*};
#[cfg(browser)]
pub(crate) use {
    browser::*, deadline::within_deadline, nudge::Waiter, nudge::Watch, request::describe, request::find_adapter,
    request::has_timestamps, tasks::Alarm,
};
#[cfg(library_js)]
pub(crate) use {
    deadline::sleep, request::import::Importer, request::import::import_device, request::offer_requests,
    request::pipeline_later,
};
