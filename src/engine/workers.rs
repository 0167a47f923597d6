//! Everything that plays a run.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

#[cfg(feature = "gpu")]
use super::devices::Devices;
use super::job::Job;
use super::{Fault, Stream, Tally, Worker, cpu};

pub struct Workers<'a> {
    /// What each of the CPU's threads plays with.
    pub(crate) cpu: Arc<dyn Worker + 'a>,
    #[cfg(feature = "gpu")]
    pub(crate) devices: Option<Devices>,
}

impl<'a> Workers<'a> {
    /// The CPU's threads alone.
    pub(crate) fn new(cpu: Arc<dyn Worker + 'a>) -> Self {
        Self {
            cpu,
            #[cfg(feature = "gpu")]
            devices: None,
        }
    }

    /// Plays `chunks`, of which there is at least one, until `watch` breaks.
    /// `watch` sees the counts of the finished prefix, for the last time when
    /// all work has ended, and any new warnings.
    pub(crate) fn play(
        &self,
        stream: Stream,
        chunks: Range<u64>,
        mut watch: impl FnMut(&Tally, &[String]) -> ControlFlow<()>,
    ) -> Result<(), Fault> {
        let job = Arc::new(Job::new(stream, chunks.clone()));
        let mut report = |warnings: &[String]| {
            let prefix = job.state().ledger.prefix(chunks.start);
            if watch(&prefix, warnings).is_break() {
                job.stop();
            }
        };
        #[cfg(feature = "gpu")]
        if let Some(devices) = &self.devices {
            return devices.play(&job, &*self.cpu, report);
        }
        cpu::play(&job, &*self.cpu, || report(&[]));
        report(&[]);
        job.result()
    }
}
