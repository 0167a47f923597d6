//! Everything that plays a run.

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

#[cfg(feature = "gpu")]
use super::devices::Devices;
use super::job::Job;
use super::{Fault, Stream, Tally, Worker, cpu};

/// The CPU's threads, and any devices.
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

    /// How many chunks a thread plays at once.
    pub fn width(&self) -> usize {
        self.cpu.width()
    }

    /// Plays `chunks` on this thread alone, and reads no clock. `None` if a
    /// trial fails.
    pub fn play_here(
        &self,
        stream: Stream,
        chunks: Range<u64>,
    ) -> Option<Tally> {
        let mut tally = Tally::default();
        for group in stream.open(chunks).chunks(self.width()) {
            tally.absorb(&self.cpu.play(group, &mut || Ok(())).ok()?);
        }
        Some(tally)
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
