//! Plays a range of chunks with a crew.
//!
//! Workers claim ranges in order from the board, so what is finished is an
//! unbroken prefix and a few pieces beyond it. Only the prefix is ever
//! reported. A stop, a failure or a kill therefore leaves a run that can be
//! repeated or continued.

use std::ops::{ControlFlow, Range};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};

use super::board::{Board, Feeder};
use super::threads::{Moment, Rest, Shared, StopOnPanic};
use super::watcher::Watcher;
use super::{Crew, Fault, Progress, Stream, Tally};

/// With two launches in flight, a device plays one while the other's counts
/// are read and checked.
const FEEDERS: usize = 2;

/// The unbroken prefix that was played, and the fault that cut it short.
#[derive(Debug, PartialEq)]
pub(crate) struct Played {
    pub(crate) tally: Tally,
    pub(crate) fault: Option<Fault>,
}

impl Played {
    pub(crate) fn into_result(self) -> Result<Tally, Fault> {
        self.fault.map_or(Ok(self.tally), Err)
    }
}

impl Crew<'_> {
    /// Plays `chunks`, or a prefix of them if `watch` breaks. The calling
    /// thread is one of the workers, and the only one to call `watch`.
    pub(crate) fn drive(
        &mut self,
        stream: Stream,
        chunks: Range<u64>,
        mut watch: impl FnMut(Progress<'_>) -> ControlFlow<()>,
    ) -> Played {
        let board = Board::new(chunks.clone(), self.roster.clone());
        let shared = Arc::new(Shared { stream, board: Mutex::new(board) });
        let mut watcher = Watcher::new(&shared, &chunks, &mut watch);
        let _stop = StopOnPanic(&shared);
        let feeders = self.start_feeders(&shared);
        self.work(&mut watcher);
        // A late launch, whose chunks others have played, can now give up.
        shared.board().stop();
        for (feeder, thread) in feeders {
            // One that is still in a launch may never come back.
            if !shared.board().is_launching(feeder) {
                let _ = thread.join();
            }
        }

        let tally = watcher.look();
        let mut board = shared.board();
        self.roster = board.roster.clone();
        Played { tally, fault: board.take_fault() }
    }

    /// Plays `chunks` on this thread and the CPU, whatever the crew is.
    pub(crate) fn replay(
        &self,
        stream: Stream,
        chunks: Range<u64>,
    ) -> Result<Tally, Fault> {
        self.cpu.play(&stream.open(chunks), &mut || Ok(()))
    }

    fn start_feeders(
        &self,
        shared: &Arc<Shared>,
    ) -> Vec<(Feeder, JoinHandle<()>)> {
        let mut threads = Vec::new();
        for (device, worker) in self.devices.iter().enumerate() {
            let Some(worker) = worker else { continue };
            for number in 0..FEEDERS {
                let feeder = Feeder { device, number };
                let (own, worker) = (Arc::clone(shared), Arc::clone(worker));
                let feed = move || own.feed(feeder, worker);
                match thread::Builder::new().spawn(feed) {
                    Ok(thread) => threads.push((feeder, thread)),
                    Err(error) => {
                        let reason = format!("it got no thread: {error}");
                        shared.board().drop_device(device, &reason);
                    }
                }
            }
        }
        threads
    }

    /// Plays on the CPU's threads, and watches until all work has ended.
    fn work(&self, watcher: &mut Watcher<'_>) {
        let (shared, cpu) = (watcher.shared, &*self.cpu);
        let groups = (watcher.chunks.end - watcher.chunks.start)
            .div_ceil(cpu.width() as u64);
        let wanted = match self.roster.uses_cpu && groups > 1 {
            true => groups.min(rayon::current_num_threads() as u64) - 1,
            false => 0,
        };
        let (started, ended) = (AtomicUsize::new(0), AtomicUsize::new(0));
        with_helpers(wanted as usize, |scope, helpers| {
            let _stop = StopOnPanic(shared);
            for _ in 0..helpers {
                scope.inspect(|scope| {
                    scope.spawn(|_| {
                        started.fetch_add(1, SeqCst);
                        let _count = CountOnDrop(&ended);
                        shared.play(cpu, &mut |_| ());
                    });
                });
            }
            if self.roster.uses_cpu {
                shared.play(cpu, &mut |moment| watcher.attend(moment));
            }
            // Rayon's own wait would take up other jobs, however long. So take
            // back the helpers that never started, and outwait the rest.
            let mut rest = Rest::default();
            while ended.load(SeqCst) < helpers || shared.is_busy() {
                if started.load(SeqCst) < helpers {
                    rayon::yield_local();
                }
                rest.take();
                watcher.attend(Moment::InWork);
            }
        });
    }
}

/// Gives `body` a scope for helpers, and says how many it may start.
///
/// On a pool's thread, the jobs wait in that thread's own queue, from where it
/// can take them back. From outside they would wait behind unrelated work in
/// the global pool, and a stop with them. There they get a pool of their own.
fn with_helpers<'a>(
    wanted: usize,
    body: impl FnOnce(Option<&rayon::Scope<'a>>, usize),
) {
    if wanted == 0 {
        return body(None, 0);
    }
    if rayon::current_thread_index().is_some() {
        return rayon::in_place_scope(|scope| body(Some(scope), wanted));
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(wanted);
    // A trial must fit the caller's stack, and a main thread has this much.
    match pool.stack_size(8 << 20).build() {
        Ok(pool) => pool.in_place_scope(|scope| body(Some(scope), wanted)),
        Err(_) => body(None, 0),
    }
}

struct CountOnDrop<'a>(&'a AtomicUsize);

impl Drop for CountOnDrop<'_> {
    fn drop(&mut self) {
        self.0.fetch_add(1, SeqCst);
    }
}
