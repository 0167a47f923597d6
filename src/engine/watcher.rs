//! The calling thread's second job: it reports progress and minds the devices.

use std::ops::{ControlFlow, Range};
use std::time::{Duration, Instant};

use super::threads::{Moment, Shared};
use super::{Pace, Progress, Tally};

/// The first look at a run waits for the caller's first piece of work, but no
/// longer than this.
const FIRST_LOOK: Duration = Duration::from_millis(250);

pub(super) struct Watcher<'a> {
    pub(super) shared: &'a Shared,
    pub(super) chunks: &'a Range<u64>,
    watch: &'a mut dyn FnMut(Progress<'_>) -> ControlFlow<()>,
    pace: Pace,
    last_look: Instant,
    has_looked: bool,
}

impl<'a> Watcher<'a> {
    pub(super) fn new(
        shared: &'a Shared,
        chunks: &'a Range<u64>,
        watch: &'a mut dyn FnMut(Progress<'_>) -> ControlFlow<()>,
    ) -> Self {
        let (pace, last_look) = (Pace::default(), Instant::now());
        Self { shared, chunks, watch, pace, last_look, has_looked: false }
    }

    pub(super) fn attend(&mut self, moment: Moment) {
        let is_early = !self.has_looked
            && moment == Moment::InWork
            && self.last_look.elapsed() < FIRST_LOOK;
        if !is_early && self.pace.is_due() {
            self.look();
        }
    }

    pub(super) fn look(&mut self) -> Tally {
        // A process that was suspended must not blame its devices for that.
        let time = self.last_look.elapsed().min(Duration::from_secs(1));
        (self.last_look, self.has_looked) = (Instant::now(), true);
        let mut board = self.shared.board();
        board.supervise(time);
        let tally = board.ledger.prefix(self.chunks.start);
        let warnings = &std::mem::take(&mut board.roster.warnings);
        drop(board);
        let target = self.shared.stream.turns.within(self.chunks);
        if (self.watch)(Progress { tally: &tally, target, warnings }).is_break()
        {
            self.shared.board().stop();
        }
        tally
    }
}
