//! Nothing obliges a browser to settle a promise.

use std::future::poll_fn;
use std::pin::{Pin, pin};
use std::task::Poll;

use js_sys::Promise;
use wasm_bindgen_futures::JsFuture;

use super::nudge::set_timeout;
use crate::base::{Error, Result};

/// www/library/deadline.ts has the same.
const SECONDS: u32 = 15;

/// Gives `work` up, as `Unsupported`, if `who` keeps it waiting too long.
pub async fn within_deadline<T>(who: &str, work: impl Future<Output = Result<T>>) -> Result<T> {
    let (mut work, mut alarm) = (pin!(work), None);
    poll_fn(|context| match work.as_mut().poll(context) {
        Poll::Pending => alarm.get_or_insert_with(|| ring(who)).as_mut().poll(context).map(Err),
        done => done,
    })
    .await
}

fn ring(who: &str) -> Pin<Box<dyn Future<Output = Error> + '_>> {
    Box::pin(async move {
        // A second at a time, so that a busy thread or a sleeping machine uses up only one.
        for _ in 0..SECONDS {
            _ = sleep(1000).await;
        }
        Error::unsupported(format_args!("{who} gave no answer in {SECONDS} s"))
    })
}

pub fn sleep(milliseconds: u32) -> JsFuture {
    JsFuture::from(Promise::new(&mut |wake, _| set_timeout(&wake, milliseconds)))
}
