//! Run files on disk.

pub(crate) mod atomic;
pub(crate) mod decode;
mod format;
mod lock;
pub(crate) mod saver;

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use self::lock::Lock;
use super::Run;
use crate::run::file::decode::read_limited;
use crate::show::visible_path;

/// Reads a run file without locking it. A save is atomic, so this is safe
/// while the run goes on.
pub(crate) fn read_run(path: &Path) -> Result<Run> {
    format::from_json(&read_limited(File::open(path)?)?)
}

/// A run file that this process alone may write.
pub(crate) struct RunFile {
    /// The name as the user gave it, for messages.
    pub(crate) name: String,
    path: PathBuf,
    _lock: Option<Lock>,
}

impl RunFile {
    /// Locks the file, and reads the run in it if it exists.
    pub(crate) fn open(path: &Path) -> Result<(Self, Option<Run>)> {
        let name = visible_path(path);
        let open = || -> Result<_> {
            let path = atomic::resolve(path)?;
            let lock = Lock::beside(&path)?;
            let stored =
                path.try_exists()?.then(|| read_run(&path)).transpose()?;
            Ok((Self { name: name.clone(), path, _lock: lock }, stored))
        };
        open().with_context(|| format!("cannot use {name} as the run file"))
    }

    pub(crate) fn save(&self, run: &Run) -> Result<()> {
        atomic::replace(&self.path, &format::to_json(run)?)
            .with_context(|| format!("cannot save {}", self.name))
    }

    /// Saves `run` to `path`, unless that would lose work that is there.
    pub(crate) fn supersede(path: &Path, run: &Run) -> Result<()> {
        let (file, stored) = Self::open(path)?;
        if let Some(stored) = stored {
            let refusal = format!("will not replace {}", file.name);
            if let Some(difference) = stored.difference(run) {
                bail!("{refusal}: it is of a different run ({difference})");
            }
            ensure!(
                run.done.includes(&stored.done),
                "{refusal}: it has chunks that the merged files lack"
            );
        }
        file.save(run)
    }
}
