//! What the workers of one run share.
//!
//! They claim chunks in rising order, so what is finished is an unbroken prefix
//! and a few pieces beyond it. Only the prefix is ever reported. A stop, a
//! failure or a kill therefore leaves a run that can be repeated or continued.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use rangemap::RangeSet;

use super::ledger::Ledger;
use super::{Fault, Stream};

/// After a stop, work that is under way gets this long to finish.
const GRACE: Duration = Duration::from_millis(400);

pub(super) struct Job {
    pub(super) stream: Stream,
    state: Mutex<State>,
}

#[derive(Default)]
pub(super) struct State {
    pub(super) unclaimed: RangeSet<u64>,
    pub(super) ledger: Ledger,
    /// The fault of the lowest chunk, which does not depend on timing.
    first_fault: Option<(u64, Fault)>,
    stopped_at: Option<Instant>,
}

impl Job {
    /// There is at least one chunk.
    pub(super) fn new(stream: Stream, chunks: Range<u64>) -> Self {
        let state = State { unclaimed: [chunks].into(), ..State::default() };
        Self { stream, state: Mutex::new(state) }
    }

    pub(super) fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    /// Takes up to `width` of the lowest chunks that nobody is playing.
    pub(super) fn claim(&self, width: usize) -> Option<Range<u64>> {
        let mut state = self.state();
        let Range { start, end } = *state.unclaimed.first()?;
        let chunks = start..end.min(start + width as u64);
        state.stopped_at.is_none().then(|| {
            state.unclaimed.remove(chunks.clone());
            chunks
        })
    }

    /// The chunks that can still be claimed.
    pub(super) fn chunks_left(&self) -> u64 {
        let state = self.state();
        let lengths = state.unclaimed.iter().map(|left| left.end - left.start);
        if state.stopped_at.is_some() { 0 } else { lengths.sum() }
    }

    pub(super) fn fail(&self, chunk: u64, fault: Fault) {
        self.stop();
        let first = &mut self.state().first_fault;
        if first.as_ref().is_none_or(|&(first, _)| chunk < first) {
            *first = Some((chunk, fault));
        }
    }

    pub(super) fn result(&self) -> Result<(), Fault> {
        self.state().first_fault.take().map_or(Ok(()), |(_, fault)| Err(fault))
    }

    pub(super) fn stop(&self) {
        self.state().stopped_at.get_or_insert_with(Instant::now);
    }

    /// Fails once a stopped run no longer waits for work that is under way.
    pub(super) fn check_in(&self) -> Result<(), Fault> {
        match self.state().stopped_at {
            Some(stop) if stop.elapsed() > GRACE => Err(Fault::GivenUp),
            _ => Ok(()),
        }
    }
}

/// Stops the job if its thread is leaving by a panic.
pub(super) struct StopOnPanic<'a>(pub(super) &'a Job);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.stop();
        }
    }
}

/// A panic in a worker leaves what the locks guard whole, so it is ignored.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
