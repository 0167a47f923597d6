//! What a worker's thread does, on the CPU or in front of a device.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use super::board::{Board, Feeder};
use super::{Fault, Stream, Worker};

/// What every thread of a run has in front of it.
pub(super) struct Shared {
    pub(super) stream: Stream,
    pub(super) board: Mutex<Board>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Moment {
    InWork,
    AfterWork,
}

impl Shared {
    pub(super) fn board(&self) -> MutexGuard<'_, Board> {
        self.board.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn is_busy(&self) -> bool {
        let board = self.board();
        board.is_open() || board.awaits_a_launch()
    }

    /// The life of one of the CPU's threads.
    pub(super) fn play(
        &self,
        worker: &dyn Worker,
        attend: &mut dyn FnMut(Moment),
    ) {
        // If a trial panics, the others have no reason to go on.
        let _stop = StopOnPanic(self);
        let mut rest = Rest::default();
        loop {
            let mut board = self.board();
            let Some(chunks) = board.claim(worker.width()) else {
                if !board.is_open() {
                    return;
                }
                drop(board);
                rest.take();
                attend(Moment::InWork);
                continue;
            };
            drop(board);
            let mut pulse = || {
                attend(Moment::InWork);
                given_up_if(self.board().has_given_up())
            };
            let group = self.stream.open(chunks.clone());
            let result = worker.play(&group, &mut pulse);
            self.board().finish(chunks, result);
            attend(Moment::AfterWork);
        }
    }

    /// The life of a thread that feeds a device.
    pub(super) fn feed(&self, feeder: Feeder, worker: Arc<dyn Worker>) {
        let mut rest = Rest::default();
        loop {
            let (width, patience) = (worker.width(), worker.patience());
            let mut board = self.board();
            if !board.is_open()
                || board.roster.devices[feeder.device].is_dropped
            {
                return;
            }
            let chunks = board.launch(feeder, width, patience);
            drop(board);
            let Some(chunks) = chunks else {
                rest.take();
                continue;
            };
            let mut pulse = || given_up_if(self.board().has_given_up());
            let launch = || worker.play(&self.stream.open(chunks), &mut pulse);
            let result = catch_unwind(AssertUnwindSafe(launch))
                .unwrap_or(Err(Fault::Device("its driver failed".into())));
            if result.is_err() {
                // Releasing a device in an unknown state may block or crash.
                std::mem::forget(Arc::clone(&worker));
            }
            self.board().land(feeder, result);
        }
    }
}

fn given_up_if(condition: bool) -> Result<(), Fault> {
    if condition { Err(Fault::GivenUp) } else { Ok(()) }
}

/// Sleeps that start short and grow, for a thread with nothing to do.
#[derive(Default)]
pub(super) struct Rest(Duration);

impl Rest {
    pub(super) fn take(&mut self) {
        let longer = self.0 + self.0 / 4 + Duration::from_micros(10);
        self.0 = longer.min(Duration::from_millis(4));
        thread::sleep(self.0);
    }
}

/// Stops the run if its thread is leaving by a panic.
pub(super) struct StopOnPanic<'a>(pub(super) &'a Shared);

impl Drop for StopOnPanic<'_> {
    fn drop(&mut self) {
        if thread::panicking() {
            self.0.board().stop();
        }
    }
}
