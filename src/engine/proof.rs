//! Tries each kernel on a known answer, just ahead of its first use with such options. Nothing waits for the trial but a read.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock};

use futures_channel::oneshot;
use wgpu::BufferUsages;

use super::Work;
use super::buffers::Owned;
use super::download::{read_mapped, unreadable};
use super::faults::{Doing, Health};
use crate::base::{Error, HostSource, Result, lock};
use crate::recording::{KnownAnswer, Setting, Trial};

/// Set to the reason, once a kernel has failed its trial.
pub(crate) type Distrust = Arc<OnceLock<String>>;

pub(super) struct Proof {
    trial: Trial,
    setting: Setting,
    untried: Mutex<Option<KnownAnswer>>,
    /// Spoilt by a failure, and read by all work that is queued before the trial has passed.
    pub health: Health,
    has_passed: AtomicBool,
    pub distrust: Option<Distrust>,
}

impl Proof {
    pub(super) fn has_passed(&self) -> bool {
        self.has_passed.load(Relaxed)
    }

    pub(super) fn conclude(&self, failure: Option<Error>) {
        let reason = match failure {
            None => return self.has_passed.store(true, Relaxed),
            Some(error @ Error::WrongResult { .. }) => error.to_string(),
            Some(error @ Error::Compile { .. }) => {
                format!("the kernel {} failed its self-check: {error}", self.trial.name)
            }
            // No fault of the kernel's.
            Some(_) => return,
        };
        _ = self.distrust.as_ref().map(|distrust| distrust.set(reason));
    }
}

impl Work<'_> {
    /// The proof of an equal trial, or else that of this one. It has been run, or is now.
    pub(super) fn proof(&mut self, trial: Trial, setting: Setting, distrust: Option<&Distrust>) -> Result<Arc<Proof>> {
        let proof = self.prepare_proof(trial, setting, distrust)?;
        let answer = lock(&proof.untried).take();
        answer.into_iter().for_each(|answer| self.prove(answer, Arc::clone(&proof)));
        Ok(proof)
    }

    pub(super) fn prepare_proof(
        &mut self,
        trial: Trial,
        setting: Setting,
        distrust: Option<&Distrust>,
    ) -> Result<Arc<Proof>> {
        let is_equal = |proof: &&Arc<Proof>| proof.setting == setting && trial.small.equals(&*proof.trial.small);
        if let Some(proof) = self.state.programs.proofs.iter().find(is_equal) {
            return Ok(Arc::clone(proof));
        }
        let distrust = distrust.filter(|_| trial.is_tuned).cloned();
        let (health, has_passed) = Default::default();
        let untried = Mutex::new(Some(trial.answer(setting)?));
        let proof = Arc::new(Proof { trial, setting, untried, health, has_passed, distrust });
        self.state.programs.proofs.push(Arc::clone(&proof));
        Ok(proof)
    }

    /// The trial is a submission of its own, so that its failure spoils only what its kernels go on to compute.
    fn prove(&mut self, KnownAnswer { arguments, expected }: KnownAnswer, proof: Arc<Proof>) {
        self.send();
        let program = self.compile(proof.trial.record(proof.setting), None);
        let (notes, name) = (self.state.observer.notes.take(), proof.trial.name);

        // Not from the pool, where these would only take room.
        let mut buffers = Vec::new();
        for contents in &arguments {
            let allocation = self.allocate(contents.items::<u8>().len() as u64, BufferUsages::empty(), None);
            self.write_buffer(&allocation.buffer, 0, &HostSource::Slice(contents.items()));
            buffers.push(allocation);
        }
        for bytes in &program.scratch {
            buffers.push(self.allocate(*bytes, BufferUsages::empty(), None));
        }
        let bound = self.bind(program, buffers);
        self.encode(&bound, 0);

        let bytes = expected.iter().map(|output| output.items::<u8>().len() as u64).sum();
        let staging = Owned(self.create_buffer(bytes, BufferUsages::MAP_READ | BufferUsages::COPY_DST, None));
        let mut wanted = Vec::<u32>::new();
        for (output, allocation) in expected.iter().zip(&bound.buffers[arguments.len() - expected.len()..]) {
            let (at, bytes) = (4 * wanted.len() as u64, output.items::<u8>().len() as u64);
            self.encoder().copy_buffer_to_buffer(&allocation.buffer, 0, &staging.0, at, bytes);
            wanted.extend(output.items::<u32>());
        }
        self.submit();
        bound.buffers.iter().for_each(|allocation| allocation.buffer.destroy());

        let ((answer, outcome), buffer) = (oneshot::channel(), staging.0.clone());
        let judge = move |mapped: std::result::Result<(), _>| {
            let mut compare = |found: &HostSource<'_>| match found.to_vec()? == wanted {
                true => Ok(()),
                false => Err(Error::WrongResult { kernel: name.into() }),
            };
            let staging = &staging;
            _ = answer
                .send(mapped.map_err(|_| unreadable()).and_then(|()| read_mapped(&staging.0, bytes, &mut compare)));
        };
        self.guarded(Doing::Running, |_| buffer.map_async(wgpu::MapMode::Read, .., judge));
        self.engine.waiter.watch();
        self.state.unsent.events.trial(proof, outcome);
        self.send();
        self.state.observer.notes = notes;
    }
}
