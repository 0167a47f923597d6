//! Files that are replaced whole or not at all.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

/// The file that `path` stands for, which need not exist yet. A rename must
/// replace that file, and never a link to it, a device or a pipe.
pub(crate) fn resolve(path: &Path) -> io::Result<PathBuf> {
    let names_a_directory =
        path.to_string_lossy().ends_with(std::path::is_separator);
    match fs::metadata(path) {
        Ok(found) if found.is_file() => fs::canonicalize(path),
        Err(error) if error.kind() != io::ErrorKind::NotFound => Err(error),
        Err(_) if !names_a_directory => {
            let path = std::path::absolute(path)?;
            let directory = fs::canonicalize(path.parent().unwrap_or(&path))?;
            match fs::read_link(&path) {
                Ok(target) => resolve(&directory.join(target)),
                Err(_) => {
                    Ok(directory.join(path.file_name().unwrap_or_default()))
                }
            }
        }
        _ => Err(io::Error::other("it is not a regular file")),
    }
}

/// Fails if [`replace`] would, as far as that can be told without writing.
pub(crate) fn check_writable(path: &Path) -> io::Result<()> {
    if path.exists() {
        fs::File::options().append(true).open(path)?;
    }
    AtomicWriteFile::open(path)?.discard()
}

/// Writes a new file, syncs it, and renames it to `path`.
pub(crate) fn replace(path: &Path, contents: &str) -> io::Result<()> {
    let mut file = AtomicWriteFile::open(path)?;
    file.write_all(contents.as_bytes())?;
    file.commit()
}
