//! `pigsim check`

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Result, ensure};

use super::reference::AssignmentOptions;
use crate::cli::classroom::check::{
    Assignment, MAX_TURNS, Submission, Verdict, diagnose,
};
use crate::cli::meter::Meter;
use crate::cli::report::{CheckReport, FileError, ListFormat};
use crate::cli::text::count;
use crate::cli::{Status, output, pool};
use crate::engine::Turns;
use crate::run::file::decode::read_limited;
use crate::show::visible;

#[derive(clap::Args)]
pub(in crate::cli) struct Args {
    /// The programs' outputs; - is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// The count that the programs were given, up to 10^8 [default: the answer
    /// that a pasted terminal session shows]
    #[arg(long, value_name = "N", value_parser = turns)]
    turns: Option<Turns>,
    /// Pass identical bytes only, as diff would
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    assignment: AssignmentOptions,
    /// How to print the result
    #[arg(long, value_name = "F", default_value = "table")]
    format: ListFormat,
    /// Show no progress
    #[arg(long, short)]
    quiet: bool,
}

fn turns(text: &str) -> Result<Turns> {
    Ok(Turns::new(count::in_range(
        text,
        "the number of turns to check",
        1,
        MAX_TURNS,
    )?)?)
}

fn is_stdin(path: &Path) -> bool {
    path.as_os_str() == "-"
}

pub(in crate::cli) fn run(args: Args) -> Result<Status> {
    ensure!(
        args.files.iter().filter(|path| is_stdin(path)).count() <= 1,
        "standard input (-) can be read only once"
    );
    let options = &args.assignment;
    options.check()?;
    let assignment = Assignment {
        edition: options.edition,
        libc: options.libc,
        seed: options.seed(),
        hold: options.hold,
        turns: args.turns,
        newlines: options.newlines,
    };
    pool::start(None, args.quiet)?;

    let (mut submissions, mut errors) = (Vec::new(), Vec::new());
    for path in &args.files {
        let file = path.to_string_lossy().into_owned();
        match read(path).and_then(|bytes| {
            Submission::read(file.clone(), &bytes, &assignment)
        }) {
            Ok(submission) => submissions.push(submission),
            Err(error) => {
                errors.push(FileError { file, message: format!("{error:#}") })
            }
        }
    }
    let meter = Mutex::new(Meter::start(args.quiet).for_short_waits());
    let files = diagnose(submissions, &assignment, move |done, total| {
        if let Ok(mut meter) = meter.try_lock() {
            meter.update(done as f64, total as f64);
        }
    });

    let report = CheckReport { files, errors };
    output::print(|out| report.write(out, args.format))?;
    for FileError { file, message } in &report.errors {
        output::note(format!(
            "error: cannot check {}: {message}",
            visible(file)
        ));
    }
    let worst_to_pass =
        if args.strict { Verdict::Identical } else { Verdict::Equivalent };
    Ok(if !report.errors.is_empty() {
        Status::Failed
    } else if report
        .files
        .iter()
        .all(|finding| finding.verdict <= worst_to_pass)
    {
        Status::Done
    } else {
        Status::Different
    })
}

fn read(path: &Path) -> Result<Vec<u8>> {
    Ok(if is_stdin(path) {
        read_limited(io::stdin())?
    } else {
        read_limited(File::open(path)?)?
    })
}
