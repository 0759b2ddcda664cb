//! Calls back a little later, natively, where no caller ever yields.

use std::sync::{Mutex, mpsc};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::base::lock;

const DELAY: Duration = Duration::from_millis(1);

type Ring = Box<dyn FnOnce() + Send>;

/// Its thread starts on first use.
#[derive(Default)]
pub struct Alarm(Mutex<Option<(mpsc::Sender<Ring>, JoinHandle<()>)>>);

impl Alarm {
    pub fn set(&self, ring: impl FnOnce() + Send + 'static) {
        let start = || {
            let (sender, rings) = mpsc::channel::<Ring>();
            let ring_late = move || {
                for ring in rings {
                    thread::sleep(DELAY);
                    ring();
                }
            };
            (sender, thread::spawn(ring_late))
        };
        _ = lock(&self.0).get_or_insert_with(start).0.send(Box::new(ring));
    }

    /// Waits for the last ring. That borrows the device, and must not be left to close it while the process exits.
    pub fn stop(&self) {
        let Some((sender, ringer)) = lock(&self.0).take() else { return };
        drop(sender);
        if ringer.thread().id() != thread::current().id() {
            _ = ringer.join();
        }
    }
}
