//! What the workers of one run share: which chunks are still to play, which
//! are out on devices, and which are finished. It starts no thread and reads
//! no clock but for a stop.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::time::{Duration, Instant};

use super::crew::Roster;
use super::ledger::Ledger;
use super::{Fault, Tally};

/// After a stop, work that is under way gets this long to finish.
const GRACE: Duration = Duration::from_millis(400);
/// A device that is this many times later than its patience allows has hung.
const HUNG: u32 = 15;

/// One of the threads that feed a device.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Feeder {
    pub(super) device: usize,
    pub(super) number: usize,
}

/// Chunks that a device is playing.
struct Launch {
    /// `None` once they have gone back to the queue.
    chunks: Option<Range<u64>>,
    age: Duration,
    patience: Duration,
}

pub(super) struct Board {
    /// The ranges that nobody is playing: start → end. The lowest is served
    /// first, so one that comes back does not hold the prefix up for long.
    queue: BTreeMap<u64, u64>,
    launches: HashMap<Feeder, Launch>,
    stopped_at: Option<Instant>,
    /// The fault of the lowest chunk, which does not depend on timing.
    first_fault: Option<(u64, Fault)>,
    pub(super) ledger: Ledger,
    pub(super) roster: Roster,
}

impl Board {
    pub(super) fn new(chunks: Range<u64>, roster: Roster) -> Self {
        let mut board = Self {
            queue: BTreeMap::new(),
            launches: HashMap::new(),
            stopped_at: None,
            first_fault: None,
            ledger: Ledger::default(),
            roster,
        };
        board.give_back(Some(chunks).filter(|chunks| !chunks.is_empty()));
        board
    }

    fn give_back(&mut self, chunks: Option<Range<u64>>) {
        self.queue.extend(chunks.map(|chunks| (chunks.start, chunks.end)));
    }

    /// Takes up to `width` chunks from the queue.
    pub(super) fn claim(&mut self, width: usize) -> Option<Range<u64>> {
        if self.stopped_at.is_some() {
            return None;
        }
        let (start, end) = self.queue.pop_first()?;
        let cut = end.min(start + width as u64);
        self.give_back((cut < end).then_some(cut..end));
        Some(start..cut)
    }

    /// Takes the result of a worker on the CPU, whose fault ends the run.
    pub(super) fn finish(
        &mut self,
        chunks: Range<u64>,
        result: Result<Tally, Fault>,
    ) {
        match result {
            Ok(tally) => {
                self.roster.cpu_turns += tally.total();
                self.ledger.enter(chunks, tally);
            }
            Err(Fault::GivenUp) => {}
            Err(fault) => self.fail(chunks.start, fault),
        }
    }

    fn fail(&mut self, chunk: u64, fault: Fault) {
        if self.first_fault.as_ref().is_none_or(|&(first, _)| chunk < first) {
            self.first_fault = Some((chunk, fault));
        }
        self.stop();
    }

    pub(super) fn take_fault(&mut self) -> Option<Fault> {
        self.first_fault.take().map(|(_, fault)| fault)
    }

    /// Claims chunks for a device.
    pub(super) fn launch(
        &mut self,
        feeder: Feeder,
        width: usize,
        patience: Duration,
    ) -> Option<Range<u64>> {
        let chunks = self.claim(width)?;
        let launch = Launch {
            chunks: Some(chunks.clone()),
            age: Duration::ZERO,
            patience,
        };
        self.launches.insert(feeder, launch);
        Some(chunks)
    }

    /// Takes the result of a launch, whose fault ends only its device.
    pub(super) fn land(
        &mut self,
        feeder: Feeder,
        result: Result<Tally, Fault>,
    ) {
        let chunks = self.launches.remove(&feeder).and_then(|l| l.chunks);
        match (result, chunks) {
            (Ok(tally), Some(chunks)) => {
                self.roster.devices[feeder.device].turns += tally.total();
                self.ledger.enter(chunks, tally);
            }
            (Err(Fault::Device(reason)), chunks) => {
                self.give_back(chunks);
                self.drop_device(feeder.device, &reason);
            }
            (_, chunks) => self.give_back(chunks),
        }
    }

    /// Trusts nothing more from `device`, not even what it is playing now.
    pub(super) fn drop_device(&mut self, device: usize, reason: &str) {
        self.roster.drop_device(device, reason);
        for (feeder, launch) in &mut self.launches {
            if feeder.device == device
                && let Some(chunks) = launch.chunks.take()
            {
                self.queue.insert(chunks.start, chunks.end);
            }
        }
    }

    /// Lets `time` pass for each launch. The CPU takes over one that is late,
    /// and a device that has hung is dropped.
    pub(super) fn supervise(&mut self, time: Duration) {
        let mut hung = Vec::new();
        for (feeder, launch) in &mut self.launches {
            launch.age += time;
            if launch.age > HUNG * launch.patience {
                hung.push((feeder.device, launch.age.as_secs()));
            } else if launch.age > launch.patience
                && self.roster.uses_cpu
                && let Some(chunks) = launch.chunks.take()
            {
                self.queue.insert(chunks.start, chunks.end);
            }
        }
        for (device, seconds) in hung {
            let reason = format!("it has not answered for {seconds} s");
            self.drop_device(device, &reason);
        }
        if !self.roster.has_workers() && !self.queue.is_empty() {
            let last = self.roster.last_drop.clone();
            self.fail(u64::MAX, Fault::NoWorkerLeft(last));
        }
    }

    pub(super) fn stop(&mut self) {
        self.stopped_at.get_or_insert_with(Instant::now);
    }

    /// Whether there are chunks to claim, or some could still come back.
    pub(super) fn is_open(&self) -> bool {
        self.stopped_at.is_none()
            && (!self.queue.is_empty() || self.awaits_a_launch())
    }

    pub(super) fn awaits_a_launch(&self) -> bool {
        !self.has_given_up()
            && self.launches.values().any(|launch| launch.chunks.is_some())
    }

    pub(super) fn is_launching(&self, feeder: Feeder) -> bool {
        self.launches.contains_key(&feeder)
    }

    pub(super) fn has_given_up(&self) -> bool {
        self.stopped_at.is_some_and(|stop| stop.elapsed() > GRACE)
    }
}
