//! The workers of a run, and the record of what each has done.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use super::Worker;

/// A device that takes longer to get ready has hung.
const START_LIMIT: Duration = Duration::from_secs(120);

pub(crate) struct Crew<'a> {
    /// What each of the CPU's threads plays with.
    pub(super) cpu: Arc<dyn Worker + 'a>,
    /// In the order of the roster's; `None` for one that never got ready.
    pub(super) devices: Vec<Option<Arc<dyn Worker>>>,
    pub(crate) roster: Roster,
}

/// Who takes part in a run. It outlasts a crew, as in a sweep.
#[derive(Clone, Debug, Default)]
pub(crate) struct Roster {
    pub(crate) uses_cpu: bool,
    pub(crate) cpu_turns: u64,
    pub(crate) devices: Vec<Member>,
    /// What the caller has not been told yet.
    pub(crate) warnings: Vec<String>,
    pub(super) last_drop: String,
}

#[derive(Clone, Debug)]
pub(crate) struct Member {
    pub(crate) name: String,
    pub(crate) turns: u64,
    pub(crate) is_dropped: bool,
}

impl Roster {
    pub(crate) fn new(
        uses_cpu: bool,
        names: impl IntoIterator<Item = String>,
    ) -> Self {
        let member = |name| Member { name, turns: 0, is_dropped: false };
        let devices = names.into_iter().map(member).collect();
        Self { uses_cpu, devices, ..Self::default() }
    }

    pub(super) fn drop_device(&mut self, device: usize, reason: &str) {
        let Member { name, is_dropped, .. } = &mut self.devices[device];
        if !std::mem::replace(is_dropped, true) {
            self.last_drop = format!("{name} is dropped: {reason}");
            self.warnings.push(self.last_drop.clone());
        }
    }

    pub(super) fn has_workers(&self) -> bool {
        self.uses_cpu || self.devices.iter().any(|member| !member.is_dropped)
    }
}

impl<'a> Crew<'a> {
    /// The CPU's threads alone.
    pub(crate) fn new(cpu: Arc<dyn Worker + 'a>) -> Self {
        let roster = Roster::new(true, []);
        Self { cpu, devices: Vec::new(), roster }
    }

    /// Takes on the devices of `roster`, all at once. `start` gets the device
    /// at an index ready, or says why it cannot. The wait ends early if `wait`
    /// breaks, and those that are not ready by then are left out.
    pub(crate) fn with_devices(
        mut self,
        roster: Roster,
        start: impl Fn(usize) -> Result<Arc<dyn Worker>, String>
        + Clone
        + Send
        + 'static,
        mut wait: impl FnMut() -> ControlFlow<()>,
    ) -> Self {
        self.roster = roster;
        self.devices = vec![None; self.roster.devices.len()];
        let starting: Vec<_> = (0..self.devices.len())
            .filter(|&index| !self.roster.devices[index].is_dropped)
            .map(|index| {
                let start = start.clone();
                (index, thread::Builder::new().spawn(move || start(index)))
            })
            .collect();
        let deadline = Instant::now() + START_LIMIT;
        for (index, thread) in starting {
            let is_busy = || thread.as_ref().is_ok_and(|t| !t.is_finished());
            while is_busy() && Instant::now() < deadline {
                if wait().is_break() {
                    return self;
                }
                thread::sleep(Duration::from_millis(2));
            }
            let started = match thread {
                Ok(thread) if thread.is_finished() => {
                    thread.join().unwrap_or(Err("its driver failed".into()))
                }
                Ok(_) => Err("it did not get ready in two minutes".into()),
                Err(error) => Err(format!("it got no thread: {error}")),
            };
            match started {
                Ok(worker) => self.devices[index] = Some(worker),
                Err(reason) => self.roster.drop_device(index, &reason),
            }
        }
        self
    }
}
