//! Keeps two processes from playing the same run file.
//!
//! Each save renames a new file over the run file, which would lose a lock on
//! it. So the lock is on a file beside it. The system lets go of the lock when
//! its process ends, however that happens.

use std::ffi::OsString;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail};

pub(super) struct Lock {
    path: PathBuf,
    file: File,
}

impl Lock {
    /// Returns `None` where no lock can be had: on a file system without
    /// locks, or in a directory that nobody can save to anyway.
    pub(super) fn beside(run_file: &Path) -> Result<Option<Self>> {
        let mut name = OsString::from(".");
        name.push(run_file.file_name().unwrap_or_default());
        name.push(".lock");
        let path = run_file.with_file_name(name);
        loop {
            let opened = File::options().create(true).append(true).open(&path);
            // Another user's lock file can be read, and that is enough.
            let Ok(file) = opened.or_else(|_| File::open(&path)) else {
                return Ok(None);
            };
            match file.try_lock() {
                Ok(()) if is_at(&file, &path) => {
                    return Ok(Some(Self { path, file }));
                }
                // The last holder removed the file after we had opened it.
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => {
                    bail!(
                        "another pigsim process is using it and holds its lock"
                    )
                }
                Err(TryLockError::Error(_)) => return Ok(None),
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // Only on Unix can the next holder tell that its file was removed.
        if cfg!(unix) && is_at(&self.file, &self.path) {
            let _ = fs::remove_file(&self.path);
        }
    }
}

#[cfg(unix)]
fn is_at(file: &File, path: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;

    match (file.metadata(), fs::metadata(path)) {
        (Ok(open), Ok(named)) => open.ino() == named.ino(),
        (_, Err(error)) => error.kind() != std::io::ErrorKind::NotFound,
        (Err(_), Ok(_)) => true,
    }
}

#[cfg(not(unix))]
fn is_at(_: &File, _: &Path) -> bool {
    true
}
