use std::pin::Pin;
use std::sync::{Arc, Mutex, mpsc};
use std::task::{Context, Wake, Waker};
use std::thread::{self, JoinHandle};

use crate::base::{Error, HostSource, Result, lock};

pub type Boxed<T> = Pin<Box<dyn Future<Output = T> + Send>>;

/// Natively, wgpu's own staging is as fast as any.
pub const STAGES_UPLOADS: bool = false;

/// An adapter that has not been asked for its device yet.
pub struct Offer {
    pub adapter: wgpu::Adapter,
}

pub async fn find_adapter() -> Result<Option<Offer>> {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let options =
        wgpu::RequestAdapterOptions { power_preference: wgpu::PowerPreference::HighPerformance, ..Default::default() };
    Ok(instance.request_adapter(&options).await.ok().map(|adapter| Offer { adapter }))
}

impl Offer {
    pub async fn request_device(
        &self,
        wanted: &wgpu::DeviceDescriptor<'_>,
    ) -> std::result::Result<(wgpu::Device, wgpu::Queue), String> {
        self.adapter.request_device(wanted).await.map_err(|error| error.to_string())
    }

    pub fn describe(&self) -> (String, bool) {
        name_and_kind(self.adapter.get_info())
    }

    pub fn has_timestamps(&self) -> bool {
        self.adapter.features().contains(wgpu::Features::TIMESTAMP_QUERY)
    }
}

pub fn has_timestamps(device: &wgpu::Device) -> bool {
    device.features().contains(wgpu::Features::TIMESTAMP_QUERY)
}

/// The adapter's name, and whether it says that it is software.
pub fn describe(device: &wgpu::Device) -> (String, bool) {
    name_and_kind(device.adapter_info())
}

fn name_and_kind(info: wgpu::AdapterInfo) -> (String, bool) {
    (info.name, info.device_type == wgpu::DeviceType::Cpu)
}

/// Natively the system's own watchdog ends a GPU that hangs.
pub async fn within_deadline<T>(_: &str, work: impl Future<Output = Result<T>>) -> Result<T> {
    work.await
}

pub use std::thread::ThreadId;

pub fn thread_id() -> ThreadId {
    thread::current().id()
}

pub fn is_same_buffer(one: &wgpu::Buffer, other: &wgpu::Buffer) -> bool {
    one == other
}

pub fn is_browser(_: &str) -> bool {
    false
}

/// Only a browser throws.
pub fn take_exception() -> Option<Error> {
    None
}

/// Runs `task` as far as it goes. Only a trial keeps it waiting, and the thread that ends the trial then goes on with it.
pub fn settle(task: impl Future<Output = ()> + Send + 'static) {
    struct Task(Mutex<Option<Boxed<()>>>);
    impl Wake for Task {
        fn wake(self: Arc<Self>) {
            let waker = Waker::from(Arc::clone(&self));
            lock(&self.0).take_if(|task| task.as_mut().poll(&mut Context::from_waker(&waker)).is_ready());
        }
    }
    Arc::new(Task(Mutex::new(Some(Box::pin(task))))).wake();
}

pub fn write_buffer(queue: &wgpu::Queue, buffer: &wgpu::Buffer, at: u64, source: &HostSource<'_>) {
    let HostSource::Slice(words) = source;
    queue.write_buffer(buffer, at, bytemuck::cast_slice(words));
}

pub fn write_mapped(buffer: &wgpu::Buffer, source: &HostSource<'_>) -> Option<()> {
    let HostSource::Slice(words) = source;
    buffer.get_mapped_range_mut(..size_of_val(*words) as u64).ok()?.copy_from_slice(bytemuck::cast_slice(words));
    Some(())
}

pub fn mapped_words(view: &wgpu::BufferView) -> HostSource<'_> {
    HostSource::Slice(bytemuck::cast_slice(view))
}

/// wgpu calls back only while somebody polls. A thread does that, so that no future blocks its executor.
pub struct Waiter(Option<(mpsc::Sender<()>, JoinHandle<()>)>);

impl Waiter {
    pub fn new(device: &wgpu::Device, _: &wgpu::Queue) -> Self {
        let (wake, wakings) = mpsc::channel();
        let device = device.clone();
        let poller = thread::spawn(move || {
            while wakings.recv().is_ok() {
                wakings.try_iter().for_each(drop);
                _ = device.poll(wgpu::PollType::wait_indefinitely());
            }
        });
        Self(Some((wake, poller)))
    }

    /// Sees that the callbacks registered so far get called. Keep the result until they have been.
    pub fn watch(&self) -> Watch {
        _ = self.0.as_ref().map(|(wake, _)| wake.send(()));
        Watch
    }
}

/// The thread may hold the last handle on the device. Left to close it while the process exits, it would race the
/// driver's own shutdown.
impl Drop for Waiter {
    fn drop(&mut self) {
        let Some((wake, poller)) = self.0.take() else { return };
        drop(wake);
        if poller.thread().id() != thread::current().id() {
            _ = poller.join();
        }
    }
}

pub struct Watch;

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_thread_has_ended_once_the_waiter_is_dropped() {
        let (engine, _) =
            pollster::block_on(crate::engine::open(false, wgpu::Features::empty(), &Default::default())).unwrap();
        let waiter = Waiter::new(&engine.device, &engine.queue);
        let (report, reports) = mpsc::channel();
        engine.queue.submit([]);
        engine.queue.on_submitted_work_done(move || {
            thread::sleep(std::time::Duration::from_millis(50));
            report.send(()).unwrap();
        });
        waiter.watch();
        drop(waiter);
        assert_eq!(reports.try_recv(), Ok(()));
    }
}
