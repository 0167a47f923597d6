//! The file that `--plot` names.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::run::file::atomic;
use crate::show::visible_path;

#[derive(clap::Args)]
pub(super) struct PlotOption {
    /// Also draw the result
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,
}

/// The plot's path, if one was asked for, found writable before any work.
pub(super) struct PlotFile(Option<PathBuf>);

fn failure(path: &Path) -> String {
    format!("cannot write the plot to {}", visible_path(path))
}

impl PlotOption {
    /// `run_files` are the command's other files, which a plot must not
    /// replace.
    pub(super) fn prepare<'a>(
        &self,
        run_files: impl IntoIterator<Item = &'a PathBuf>,
    ) -> Result<PlotFile> {
        let Some(given) = &self.plot else { return Ok(PlotFile(None)) };
        let check = || {
            let path = atomic::resolve(given)?;
            ensure!(
                given
                    .extension()
                    .is_some_and(|ending| ending.eq_ignore_ascii_case("svg")),
                "plots are SVG, so the name must end in .svg"
            );
            let is_same = |other: &PathBuf| {
                atomic::resolve(other).is_ok_and(|other| other == path)
            };
            ensure!(
                !run_files.into_iter().any(is_same),
                "it is also a run file"
            );
            atomic::check_writable(&path)?;
            Ok(PlotFile(Some(path)))
        };
        check().with_context(|| failure(given))
    }
}

impl PlotFile {
    pub(super) fn write(
        &self,
        draw: impl FnOnce() -> Result<String>,
    ) -> Result<()> {
        let Some(path) = &self.0 else { return Ok(()) };
        draw()
            .and_then(|svg| Ok(atomic::replace(path, &svg)?))
            .with_context(|| failure(path))
    }
}
