//! Saves a run now and then on a thread of its own, so that no worker waits
//! for the disk.

use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::{Duration, Instant};

use super::RunFile;
use crate::error::Error;
use crate::run::Run;

/// Leaves a slow disk two seconds of the five that a crash may cost.
const INTERVAL: Duration = Duration::from_secs(3);

pub(super) struct Saver<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    file: &'env RunFile,
    last_start: Instant,
    saving: Option<ScopedJoinHandle<'scope, Result<(), Error>>>,
    failing: bool,
}

impl<'scope, 'env> Saver<'scope, 'env> {
    pub(super) fn new(
        scope: &'scope Scope<'scope, 'env>,
        file: &'env RunFile,
    ) -> Self {
        let last_start = Instant::now();
        Self { scope, file, last_start, saving: None, failing: false }
    }

    /// Starts to save `run` if that is due. Returns the error of an earlier
    /// save, once for each series of failures.
    pub(super) fn poll(&mut self, run: &Run) -> Option<Error> {
        let finished = self.saving.take_if(|save| save.is_finished());
        let mut result = finished.and_then(|save| save.join().ok());
        if self.saving.is_none() && self.last_start.elapsed() >= INTERVAL {
            let (file, run) = (self.file, run.clone());
            self.last_start = Instant::now();
            match thread::Builder::new()
                .spawn_scoped(self.scope, move || file.save(&run))
            {
                Ok(save) => self.saving = Some(save),
                Err(error) => {
                    result = Some(Err(file.failure("cannot save", error)))
                }
            }
        }
        let result = result?;
        let was_failing = std::mem::replace(&mut self.failing, result.is_err());
        result.err().filter(|_| !was_failing)
    }
}
