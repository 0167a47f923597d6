//! Saves a run now and then on a thread of its own, so that no worker waits
//! for the disk.

use std::thread::{self, Scope, ScopedJoinHandle};
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::run::Run;
use crate::run::file::RunFile;

/// Leaves a slow disk two seconds of the five that a crash may cost.
const INTERVAL: Duration = Duration::from_secs(3);

pub(crate) struct Saver<'scope, 'env> {
    scope: &'scope Scope<'scope, 'env>,
    file: &'env RunFile,
    last_start: Instant,
    saving: Option<ScopedJoinHandle<'scope, Result<()>>>,
    failing: bool,
}

impl<'scope, 'env> Saver<'scope, 'env> {
    pub(crate) fn new(
        scope: &'scope Scope<'scope, 'env>,
        file: &'env RunFile,
    ) -> Self {
        Self {
            scope,
            file,
            last_start: Instant::now(),
            saving: None,
            failing: false,
        }
    }

    /// Starts to save a `snapshot` if that is due. Returns the error of an
    /// earlier save, once for each series of failures.
    pub(crate) fn poll(
        &mut self,
        snapshot: impl FnOnce() -> Run,
    ) -> Option<anyhow::Error> {
        let mut result = self
            .saving
            .take_if(|save| save.is_finished())
            .and_then(|save| save.join().ok());
        if self.saving.is_none() && self.last_start.elapsed() >= INTERVAL {
            let (file, run) = (self.file, snapshot());
            self.last_start = Instant::now();
            match thread::Builder::new()
                .spawn_scoped(self.scope, move || file.save(&run))
            {
                Ok(save) => self.saving = Some(save),
                Err(error) => {
                    result = Some(Err(
                        anyhow::Error::new(error).context("cannot save")
                    ))
                }
            }
        }
        let result = result?;
        let was_failing = std::mem::replace(&mut self.failing, result.is_err());
        result.err().filter(|_| !was_failing)
    }
}
