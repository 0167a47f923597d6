//! Keeps two processes from playing the same run file.
//!
//! Each save renames a new file over the run file, which would lose a lock on
//! it. So the lock is on a file beside it. The system lets go of the lock when
//! its process ends, however that happens.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use super::FileError;
use super::atomic::hidden_prefix;

pub(super) struct Lock {
    path: PathBuf,
    file: File,
}

impl Lock {
    /// Returns `None` where no lock can be had: on a file system without
    /// locks, or in a directory that nobody can save to anyway.
    pub(super) fn beside(run_file: &Path) -> Result<Option<Self>, FileError> {
        let mut name = hidden_prefix(run_file);
        name.push("lock");
        let path = run_file.with_file_name(name);
        loop {
            let Some(file) = open(&path) else { return Ok(None) };
            // On NFS a file that is open only for reading can take only a
            // shared lock, which still excludes its owner's.
            let taken = file.try_lock().or_else(|error| match error {
                TryLockError::WouldBlock => Err(error),
                TryLockError::Error(_) => file.try_lock_shared(),
            });
            match taken {
                Ok(()) if is_at(&file, &path) => {
                    return Ok(Some(Self { path, file }));
                }
                // The last holder removed the file after we had opened it.
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => return Err(FileError::Locked),
                Err(TryLockError::Error(_)) => return Ok(None),
            }
        }
    }
}

/// Windows cannot lock a file that is open only to append, and NFS needs it
/// open for writing. Another user's lock file may only be readable.
fn open(path: &Path) -> Option<File> {
    let mut options = File::options();
    options.read(true).write(true).create(true).truncate(false);
    options.open(path).or_else(|_| File::open(path)).ok()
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

#[cfg(test)]
mod tests {
    use std::io::{Read, Seek, Write};

    use super::*;

    #[test]
    fn the_handle_reads_and_writes_in_place_as_every_system_needs() {
        let directory = tempfile::tempdir().unwrap();
        let run_file = directory.path().join("run.json");
        let mut lock = Lock::beside(&run_file).unwrap().unwrap();
        for text in ["ab", "c"] {
            lock.file.write_all(text.as_bytes()).unwrap();
            lock.file.rewind().unwrap();
        }
        let mut text = String::new();
        lock.file.read_to_string(&mut text).unwrap();
        assert_eq!(text, "cb");
        assert!(matches!(Lock::beside(&run_file), Err(FileError::Locked)));
    }
}
