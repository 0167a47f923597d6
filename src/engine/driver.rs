//! Plays a range of chunks on the caller's rayon pool.
//!
//! Workers claim groups of chunks in order from one atomic counter, and each
//! finishes what it has claimed. So no worker waits for another, and a run
//! that is stopped has played an unbroken prefix of its range.

use std::collections::BTreeMap;
use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::{Chunk, Pace, Progress, Stream, Tally};
use crate::error::Error;

/// Hands `play` groups of up to `width` chunks, and sums what it returns.
///
/// The calling thread is one of the workers, and the only one to call `watch`.
pub(crate) fn drive(
    stream: Stream,
    chunks: Range<u64>,
    width: usize,
    play: impl Fn(&[Chunk]) -> Result<Tally, Error> + Sync,
    mut watch: impl FnMut(Progress<'_>) -> ControlFlow<()>,
) -> Result<Tally, Error> {
    let target = stream.turns.within(&chunks);
    let queue = Queue {
        next: AtomicU64::new(chunks.start),
        end: chunks.end,
        width: width as u64,
    };
    let ledger = Mutex::new(Ledger::default());
    let work = |between_groups: &mut dyn FnMut()| {
        // A worker leaves at the end, on an error or by a panic in `play`.
        // In each case the others have no reason to go on.
        let _close = CloseOnDrop(&queue);
        while let Some(group) = queue.claim() {
            match play(&stream.open(group.clone())) {
                Ok(tally) => lock(&ledger).enter(group, tally),
                Err(error) => return lock(&ledger).fail(group.start, error),
            }
            between_groups();
        }
    };

    let groups = (chunks.end - chunks.start).div_ceil(queue.width);
    let workers = groups.min(rayon::current_num_threads() as u64);
    rayon::in_place_scope(|scope| {
        for _ in 1..workers {
            scope.spawn(|_| work(&mut || ()));
        }
        let mut pace = Pace::default();
        work(&mut || {
            if pace.is_due() {
                let tally = &lock(&ledger).prefix(chunks.start);
                if watch(Progress { tally, target }).is_break() {
                    queue.close();
                }
            }
        });
    });

    let mut ledger = lock(&ledger);
    if let Some((_, error)) = ledger.first_error.take() {
        return Err(error);
    }
    let tally = ledger.prefix(chunks.start);
    let _ = watch(Progress { tally: &tally, target });
    Ok(tally)
}

fn lock(ledger: &Mutex<Ledger>) -> MutexGuard<'_, Ledger> {
    ledger.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The chunks that no worker has claimed yet.
struct Queue {
    next: AtomicU64,
    end: u64,
    width: u64,
}

impl Queue {
    fn claim(&self) -> Option<Range<u64>> {
        let start = self.next.fetch_add(self.width, Relaxed);
        (start < self.end).then(|| start..self.end.min(start + self.width))
    }

    fn close(&self) {
        self.next.store(self.end, Relaxed);
    }
}

struct CloseOnDrop<'a>(&'a Queue);

impl Drop for CloseOnDrop<'_> {
    fn drop(&mut self) {
        self.0.close();
    }
}

/// The work that is finished.
#[derive(Default)]
struct Ledger {
    /// Unbroken runs of chunks: start → (end, counts). Neighbours are joined,
    /// so there is at most one entry per worker, plus one.
    runs: BTreeMap<u64, (u64, Tally)>,
    first_error: Option<(u64, Error)>,
}

impl Ledger {
    fn enter(&mut self, mut chunks: Range<u64>, mut tally: Tally) {
        if let Some((end, later)) = self.runs.remove(&chunks.end) {
            chunks.end = end;
            tally.absorb(&later);
        }
        match self.runs.range_mut(..chunks.start).next_back() {
            Some((_, (end, earlier))) if *end == chunks.start => {
                *end = chunks.end;
                earlier.absorb(&tally);
            }
            _ => {
                self.runs.insert(chunks.start, (chunks.end, tally));
            }
        }
    }

    /// Keeps the lowest chunk's error, which does not depend on timing.
    fn fail(&mut self, chunk: u64, error: Error) {
        if self.first_error.as_ref().is_none_or(|&(first, _)| chunk < first) {
            self.first_error = Some((chunk, error));
        }
    }

    fn prefix(&self, start: u64) -> Tally {
        self.runs
            .get(&start)
            .map(|(_, tally)| tally.clone())
            .unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_prefix_waits_for_a_slow_group_and_entries_stay_few() {
        let one = || Tally::from_counts([(0, 1)]);
        let mut ledger = Ledger::default();
        ledger.enter(10..11, one());
        for chunk in (12..50).chain((50..100).rev()) {
            ledger.enter(chunk..chunk + 1, one());
            assert!(ledger.runs.len() <= 3);
        }
        assert_eq!(ledger.prefix(10).total(), 1);
        ledger.enter(11..12, one());
        assert_eq!(ledger.prefix(10).total(), 90);
    }
}
